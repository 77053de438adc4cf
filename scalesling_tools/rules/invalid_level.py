"""The file cannot be read as a level.

## What it measures
Whether the file parses, and whether every value has one clear meaning. A missing key, an unknown type, a size of
zero, a repeated key or id, `042` (octal to some loaders) and merge-conflict markers are all refused. The file is
left untouched, and the other levels are still checked.

## Why it matters
The game either fails to load the level or guesses, and the player gets a fort that nobody built.

## Example
```yaml
objects:
  - {type: wood, x: 400, y: 580, widht: 40, h: 40}
```

## Cure
The message gives the line and the cause. Define the game's own types under `types` in the config.
```yaml
objects:
  - {type: wood, x: 400, y: 580, w: 40, h: 40}
```

## Limits
Only the first problem in a file is reported. This rule cannot be waived.
"""

from scalesling_tools.model.finding import Severity
from scalesling_tools.rules.rule import Concern, Rule

RULE = Rule("invalid-level", Severity.ERROR, __doc__, Concern.CHECKING)

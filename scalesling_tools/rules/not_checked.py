"""A check reached no answer for this level.

## What it measures
Whether every measurement finished. It fires when a solver gives up, when the process checking the level dies,
and for a level with `joints`, which are not modelled.

## Why it matters
A level that was never checked must not look like one that passed.

## Example
```yaml
objects:
  - {id: crate, type: wood, x: 500, y: 300, w: 40, h: 40}
joints:
  - {type: rope, a: crate, from: [500, 280], to: [500, 100]}
```

## Cure
Where a solver gave up, fix the level's other findings and look for extreme sizes or densities. For a level with
joints, run `overlaps` and `stars`, or make the jointed objects static.
```yaml
objects:
  - {id: crate, type: wood, x: 500, y: 300, w: 40, h: 40, static: true}
```

## Limits
This rule cannot be waived.
"""

from scalesling_tools.model.finding import Severity
from scalesling_tools.rules.rule import Rule

RULE = Rule("not-checked", Severity.ERROR, __doc__)

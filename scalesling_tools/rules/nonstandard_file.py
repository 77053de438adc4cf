"""The file was read, but the game's own loader may refuse it or read it otherwise.

## What it measures
The liberties taken in reading: a comment or trailing comma in JSON, a number in quotes, `Wood` for `wood`, a key
one typo from an optional one, and layouts that the Science Birds loader rejects.

## Why it matters
The level passes here and fails in the game, or a misspelt `angle` leaves a ramp lying flat.

## Example
```yaml
objects:
  - {type: platform, x: 400, y: 500, w: 200, h: 16, angel: 20}
```

## Cure
Write what the message suggests. If the game does accept the form, turn the rule off in the config.
```yaml
objects:
  - {type: platform, x: 400, y: 500, w: 200, h: 16, angle: 20}
```

## Limits
A liberty that recurs in a file is reported at its first place only.
"""

from collections.abc import Iterator

from scalesling_tools.model.evidence import Remark
from scalesling_tools.model.finding import Severity
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.rules.rule import Concern, Family, Fault, Rule


def check(inspection: Inspection) -> Iterator[Fault]:
    level = inspection.level
    waiving = [item for item in level.objects if item.allow]
    for note in level.format_notes:
        owners = tuple(item for item in waiving if item.origin.span.holds(note.span))
        objects = (note.about,) if note.about else ()
        yield Fault(note.span, note.message, note.cure, objects, evidence=Remark(note.about), also_about=owners)


RULE: Rule = Rule("nonstandard-file", Severity.WARNING, __doc__, Concern.FILE, check, tuple(Family))

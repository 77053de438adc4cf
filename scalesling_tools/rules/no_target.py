"""There is a launcher, and nothing to hit.

## What it measures
Whether any object is a `target`, as a troll is.

## Why it matters
The level is won before the first shot, or never.

## Example
```yaml
scalesling: 2
launcher: {x: 100, y: 500}
objects:
  - {type: wood, x: 600, y: 580, w: 40, h: 40}
```

## Cure
Add a target, or give its type `target: true` in the config.
```yaml
scalesling: 2
launcher: {x: 100, y: 500}
objects:
  - {type: troll, x: 600, y: 573}
```

## Limits
A Science Birds level has its slingshot in the file, and is judged only if the config gives a `projectile` or names this
rule. A level that lacks an unread object is not judged.
"""

from collections.abc import Iterator

from scalesling_tools.model.finding import Severity
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.rules.rule import Concern, Family, Fault, Rule


def check(inspection: Inspection) -> Iterator[Fault]:
    level, launcher = inspection.level, inspection.level.launcher
    if not launcher or any(piece.region for piece in level.unread) or any(item.target for item in level.objects):
        return
    if not launcher.implied or level.settings.projectile or RULE.name in level.settings.rules:
        cure = "add one, or give its type `target: true` in scalesling.yaml"
        yield Fault(launcher.span, "the level has a launcher, and no target", cure)


RULE: Rule = Rule("no-target", Severity.WARNING, __doc__, Concern.GAME, check, (Family.SOLVE,))

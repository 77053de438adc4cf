"""An object starts outside the world.

## What it measures
The `distance` from the level's `bounds` to each object that lies wholly beyond them. It is an error where the level
or the config gives `bounds`, and for a target. Otherwise, where they are only the size of a Tiled map, it is a warning.

## Why it matters
The player can never see it or hit it, or the game destroys it at once. If it is a target, the level cannot be won,
or is won by itself.

## Example
```yaml
scalesling: 2
bounds: {left: 0, right: 1280}
objects:
  - {id: guard, type: troll, x: 6600, y: 573}
```

## Cure
Correct the position, which often has a digit too many.
```yaml
scalesling: 2
bounds: {left: 0, right: 1280}
objects:
  - {id: guard, type: troll, x: 660, y: 573}
```

## Limits
A static that is no target and scores nothing may lie outside, as walls do.
"""

import math
from collections.abc import Iterator

from scalesling_tools.geometry.layout import solid_of
from scalesling_tools.model import wording
from scalesling_tools.model.finding import Severity
from scalesling_tools.model.numbers import rounded
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.rules.rule import Concern, Family, Fault, Rule


def check(inspection: Inspection) -> Iterator[Fault]:
    level, world = inspection.level, inspection.layout.world
    if world is None or level.world is None:
        return
    for item in level.objects:
        if item.loose or item.target or item.points:
            across, down = world.gap_to(solid_of(item).bounds)
            if distance := math.hypot(across, down):
                yield Fault(
                    item.origin.span,
                    f"{item.label} starts {wording.length(level, distance)} past the edge of the "
                    + ("map" if level.world.implied else "world"),
                    f"move it more than {wording.shift(level, (-across, -down))}",
                    (item.name,),
                    {"distance": rounded(distance)},
                    measure=rounded(distance),
                    harmless=level.world.implied and not item.target and RULE.name not in level.settings.rules,
                )


RULE: Rule = Rule("out-of-bounds", Severity.ERROR, __doc__, Concern.PLACEMENT, check, (Family.OVERLAPS,))

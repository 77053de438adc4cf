"""Something still moves when the simulated time is up.

## What it measures
Each loose object's speed over the last tenth of a second. It fires once a level, above a fortieth of the level's
median block size a second: 1 px/s for 40 px blocks.

## Why it matters
The drift measured so far is not the end of it. A troll that creeps along a shelf falls off while the player aims.

## Example
This shelf slopes by a tenth of a degree: too little to roll the troll 12 px in four seconds, but it never stops.
```yaml
objects:
  - {type: platform, x: 400, y: 508, w: 200, h: 16, angle: 0.1}
  - {type: troll, x: 400, y: 473}
```

## Cure
Level the surface or add a stop. `scalesling settle --seconds 20` shows where the movement ends.
```yaml
objects:
  - {type: platform, x: 400, y: 508, w: 200, h: 16}
  - {type: troll, x: 400, y: 473}
```

## Limits
Circles meet no rolling resistance in the simulation, so one that has been set rolling on the flat keeps going.
"""

from collections.abc import Iterator

from scalesling_tools.inspection.inspection import Inspection
from scalesling_tools.model import wording
from scalesling_tools.model.finding import Severity
from scalesling_tools.model.numbers import in_full, rounded
from scalesling_tools.rules.rule import Concern, Family, Fault, Rule


def check(inspection: Inspection) -> Iterator[Fault]:
    level, scene, tracks = inspection.level, inspection.scene, inspection.settling.run.tracks
    moving = [
        index
        for index in sorted(tracks, key=lambda index: -rounded(tracks[index].speed))
        if tracks[index].speed > scene.tolerances.visible_speed
        and index not in inspection.settling.run.cut_short
        and not inspection.waived(RULE.name, [scene.item(index)])
    ]
    if not moving:
        return
    items = [scene.item(index) for index in moving]
    fastest = tracks[moving[0]]
    message = f"{items[0].label} still moves at {wording.length(level, fastest.speed)}/s"
    message += f" after {in_full(scene.limits.seconds)} s"
    if len(items) > 1:
        message += f"; so {'does' if len(items) == 2 else 'do'} {wording.listed(item.label for item in items[1:])}"
    # Where the level drifts, that finding has the cure.
    drifts = inspection.settling.run.peak_drift > scene.limits.drift
    cure = "" if drifts else "level what it rests on; `scalesling settle --seconds 20` shows where it ends"
    yield Fault(
        items[0].origin.span,
        message,
        cure,
        tuple(item.name for item in items),
        {"speed": rounded(fastest.speed)},
        evidence=inspection.movement_of(moving),
    )


RULE: Rule = Rule("not-at-rest", Severity.WARNING, __doc__, Concern.MOVEMENT, check, (Family.SETTLE,))

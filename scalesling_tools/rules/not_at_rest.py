"""Something still moves when the simulated time is up.

## What it measures
Each loose object's speed over the last tenth of a second. It fires once a level, above a fortieth of the level's
median block size a second: 1 px/s for 40 px blocks.

## Why it matters
The drift measured so far is not the end of it. A troll that creeps along a shelf falls off while the player aims.
Where a longer run shows a sure collapse, `drift` reports that. So it does for anything that is on its way out of
the world. A late fall that may be chance is reported here.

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

import math
from collections.abc import Iterator, Sequence

from scalesling_tools.model import wording
from scalesling_tools.model.finding import Severity
from scalesling_tools.model.numbers import in_full, rounded
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.rules.drift import fall_in_words
from scalesling_tools.rules.motion_causes import explain_motion
from scalesling_tools.rules.rule import Concern, Family, Fault, Rule, bodies_in, fault_of


def check(inspection: Inspection) -> Iterator[Fault]:
    layout, run = inspection.layout, inspection.settling.run
    for index, track in run.tracks.items():
        is_moving = track.speed > layout.tolerances.visible_speed and index not in run.cut_short
        goes_on = track.peak <= layout.limits.drift and inspection.aftermath.goes_too_far(index)
        if (is_moving and not _stays_put(inspection, index)) or goes_on or may_fall_later(inspection, index):
            yield fault_of(layout.item(index))


def _stays_put(inspection: Inspection, index: int) -> bool:
    """Whether the game was followed on, and this body only rocked in its place, as Matter's many-sided circles do."""
    recorded, layout = inspection.level.recorded, inspection.layout
    if not recorded or recorded.times[-1] <= layout.limits.seconds + 1:
        return False
    poses = recorded.poses[layout.item(index).name]
    return all(math.dist(pose[:2], poses[0][:2]) <= layout.limits.drift for pose in poses)


def may_fall_later(inspection: Inspection, index: int) -> bool:
    return index in inspection.aftermath.falls and index not in inspection.fallen


def combine(inspection: Inspection, faults: Sequence[Fault]) -> Iterator[Fault]:
    level, layout, tracks = inspection.level, inspection.layout, inspection.settling.run.tracks
    moving = sorted(bodies_in(inspection, faults), key=lambda index: (-rounded(tracks[index].speed), index))
    moving.sort(key=lambda index: not may_fall_later(inspection, index))
    items = [layout.item(index) for index in moving]
    fastest = tracks[moving[0]]
    message = f"{items[0].label} still moves at {wording.length(level, fastest.speed)}/s"
    message += f" after {in_full(layout.limits.seconds)} s"
    if falls := may_fall_later(inspection, moving[0]):
        message += f", and {fall_in_words(inspection, inspection.aftermath.falls[moving[0]])}"
    if len(items) > 1:
        message += f"; {wording.listed(item.label for item in items[1:])} {'moves' if len(items) == 2 else 'move'} too"
    island = inspection.island_of[moving[0]]
    drifts = any(tracks[index].peak > layout.limits.drift or index in inspection.fallen for index in island)
    cure = (
        explain_motion(inspection, moving).cure
        if drifts and not falls
        else "level what it rests on; `scalesling settle --seconds 20` shows where it ends"
    )
    yield Fault(
        items[0].origin.span,
        message,
        cure,
        tuple(item.name for item in items),
        {"speed": rounded(fastest.speed)},
        evidence=inspection.movement_of(moving),
    )


RULE: Rule = Rule("not-at-rest", Severity.WARNING, __doc__, Concern.MOVEMENT, check, (Family.SETTLE,), combine=combine)

"""Settling alone destroys something.

## What it measures
The closing `speed` of each impact in the simulation, along the contact's normal, against the `breaks_at` of the
objects in it. A drop of 10 px lands at 141 px/s. Under `--run` it fires on whatever the game itself destroys.

## Why it matters
The fort shatters, or a target dies, before the first shot.

## Example
```yaml
scalesling: 2
objects:
  - {id: post, type: ice, x: 400, y: 560, w: 40, h: 80, breaks_at: 100}
  - {id: roof, type: stone, x: 400, y: 502, w: 60, h: 16}
```

## Cure
Close the gap that it falls through. `scalesling fix --lower` does.
```yaml
scalesling: 2
objects:
  - {id: post, type: ice, x: 400, y: 560, w: 40, h: 80, breaks_at: 100}
  - {id: roof, type: stone, x: 400, y: 512, w: 60, h: 16}
```

## Limits
The simulation goes on as if nothing had broken, so what would follow from the break is not reported.
"""

from collections.abc import Iterator

from scalesling_tools.model import wording
from scalesling_tools.model.finding import Offer, Severity
from scalesling_tools.model.numbers import in_full, rounded, shown
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.rules.rule import Concern, Family, Fault, Rule


def check(inspection: Inspection) -> Iterator[Fault]:
    level, layout = inspection.level, inspection.layout
    for index, (speed, other) in inspection.broken.items():
        item = layout.item(index)
        if level.recorded:
            when = level.recorded.destroyed_at(item.name) or 0
            message = f"the game destroys {item.label} {shown(when)} s after the level opens, before any shot"
            yield Fault(item.origin.span, message, "close the gap or end the fall that it dies of", (item.name,))
            continue
        yield Fault(
            item.origin.span,
            f"{item.label} breaks as the level opens: it meets {layout.bodies[other].label} at "
            f"{wording.length(level, speed, item.breaks_at)}/s, and breaks at {in_full(item.breaks_at or 0)}",
            "close the gap or end the fall that causes the impact",
            (item.name,),
            {"speed": rounded(speed)},
            measure=rounded(speed),
            offer=Offer.LOWER,
        )


RULE: Rule = Rule("breaks-at-load", Severity.ERROR, __doc__, Concern.DAMAGE, check, (Family.SETTLE,))

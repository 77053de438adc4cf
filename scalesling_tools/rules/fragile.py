"""A structure stands, but only just.

## What it measures
The tilt margin: the largest angle by which gravity can lean, to the worse side, while static equilibrium still
exists. It fires once a structure, under `limits.tilt` degrees, and names the object that goes first.

## Why it matters
A game's engine is less exact than statics. The smaller the margin, the likelier it is that the engine's own
jitter brings the fort down before the player does.

## Example
A 10 × 300 pole has a margin of atan(10 / 300), or 1.9°.
```yaml
objects:
  - {id: pole, type: wood, x: 400, y: 450, w: 10, h: 300}
```

## Cure
Widen the object or its footing, lower its load, or brace it.
```yaml
objects:
  - {id: pole, type: wood, x: 400, y: 450, w: 20, h: 300}
```

## Limits
An unstable balance, such as a ball on a ball or a crate on top of a rod, has a margin of 0. Otherwise round bodies
count as not rolling, and jointed ones as staying put. A structure that does not stand has no margin.
Nor is it measured for one structure of over 1,200 blocks, or of over 350 that is proved not to be fragile.
"""

from collections.abc import Iterator

from scalesling_tools.model.finding import Severity
from scalesling_tools.model.numbers import in_full
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.rules.rule import Concern, Family, Fault, Rule


def check(inspection: Inspection) -> Iterator[Fault]:
    limit = inspection.layout.limits.tilt
    for tilt in inspection.tilts:
        item = inspection.layout.item(tilt.body)
        if tilt.degrees < limit:
            side, margin = "right" if tilt.towards_right else "left", round(tilt.degrees, 2)
            message = f"{item.label} gives way if gravity leans {margin:g}° to the {side} (limit {in_full(limit)}°)"
            cure = f"widen its footing, lower its load, or brace it on the {side}"
            if tilt.unstable:
                message = f"{item.label} is in an unstable balance, which the slightest push upsets: its margin is 0°"
                cure = "give it a flat to rest on, or hold it from both sides"
            yield Fault(
                item.origin.span,
                message,
                cure,
                (item.name,),
                {"tilt_margin": margin},
                measure=round(limit - margin, 2),
            )


RULE: Rule = Rule("fragile", Severity.WARNING, __doc__, Concern.MARGIN, check, (Family.SUPPORTS,))

"""No forces can hold an object where it is.

## What it measures
Static equilibrium of the whole structure, with friction. Objects are first landed across small gaps, and may
rock onto a support just below, as long as nothing moves more than `limits.drift`. The finding names the object
that gives way, not what stands on it. `overhang` is how far its centre of mass, with all that it alone
carries, lies beyond its support.

## Why it matters
The fort falls by itself: at once, or, where the overhang is small, just as the player takes aim.

## Example
A 130 px beam on one post has its centre of mass 39 px beyond the support.
```yaml
objects:
  - {id: post, type: wood, x: 400, y: 576, w: 16, h: 48}
  - {id: beam, type: wood, x: 447, y: 544, w: 130, h: 16}
```

## Cure
Add a support under the free end, move the object or its load, or add a counterweight. For something that
slides or rolls, flatten the slope or add a stop.
```yaml
objects:
  - {id: post, type: wood, x: 400, y: 576, w: 16, h: 48}
  - {id: far-post, type: wood, x: 494, y: 576, w: 16, h: 48}
  - {id: beam, type: wood, x: 447, y: 544, w: 130, h: 16}
```

## Limits
In a structure with an overlap, only an object that would fall however the overlaps were parted, and that does fall
in the simulation, is named. Statics knows no momentum, and lets friction
jam a block that fits its place exactly; `drift` catches what that lets through.
"""

import math
from collections.abc import Iterator

from scalesling_tools.model import wording
from scalesling_tools.model.evidence import Overhang
from scalesling_tools.model.finding import Severity
from scalesling_tools.model.numbers import rounded, shown
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.statics.results import Failure, Unsupported
from scalesling_tools.rules.rule import Concern, Family, Fault, Remedy, Rule


def check(inspection: Inspection) -> Iterator[Fault]:
    for found in inspection.unsupported:
        item, disturbed = inspection.layout.item(found.body), found.body in inspection.support.disturbed
        yield Fault(
            item.origin.span,
            *_message_and_cure(inspection, found),
            objects=(item.name,),
            data={"overhang": rounded(found.overhang)},
            measure=rounded(found.overhang),
            evidence=Overhang(found.overhang, found.centre, found.base, found.towards_right, disturbed),
        )


def _message_and_cure(inspection: Inspection, found: Unsupported) -> tuple[str, str]:
    level, bodies = inspection.level, inspection.layout.bodies
    label = bodies[found.body].label
    supports = wording.listed(bodies[index].label for index in found.supports) or "what is below it"
    load = wording.listed(bodies[index].label for index in found.load)
    side, back = ("right", "left") if found.towards_right else ("left", "right")
    overhang = wording.length(level, found.overhang)
    slope = f"{found.slope:.{1 if found.slope >= 1 else 2}f}".rstrip("0").removesuffix(".")

    match found.failure:
        case Failure.ROLLS:
            if not load or (found.slope and found.overhang):
                message = f"{label} rolls {side} off {supports}, which meets it at a slope of {slope}°"
            else:
                message = f"{label} is pushed along {supports} by {load}, and rolls"
            return message, "put it on a level surface, or put a stop beside it"
        case Failure.SLIDES:
            grip = math.degrees(math.atan(found.friction))
            if found.slope > grip:
                why = f"the slope is {slope}°, and a friction of {shown(found.friction)} holds up to {grip:.1f}°"
                return f"{label} slides on {supports}: {why}", "flatten the slope, or put a stop below it"
            why = f"a friction of {shown(found.friction)} cannot hold it there"
            return f"{label} slips on {supports}: {why}", "stand it more upright, or put a stop at its foot"
        case Failure.TIPS:
            subject = f"{label}, with {load} on it," if load else label
            message = f"{subject} has its centre of mass {overhang} beyond its support, {supports}"
            cure = f"add a support under its {side} end, or move it more than {overhang} to the {back}"
        case Failure.SWINGS:
            beside = f": its centre of mass is {overhang} to one side of them" if found.overhang else ""
            message = f"{label} is not held in place by its joints{beside}"
            joints = [link.joint for link in inspection.layout.links if found.body in link.ends]
            if all(joint.is_axis_lock for joint in joints):
                return f"{label} turns, since only its position is frozen", "freeze its rotation too, or balance it"
            if len(joints) == 1 and (free := joints[0].why_free):
                return (
                    f"{message}, and {free.cause} ({wording.line(level, free.span)})",
                    f"{free.cure}; or add a support",
                )
            return message, "add a joint or a support, or type it where it would hang"
        case Failure.PUSHED if not load:
            message, cure = f"{label} cannot stand on {supports}", f"brace it on the {side}, or widen its footing"
        case Failure.PUSHED:
            message = f"{label} cannot stand on {supports} under the push of {load}"
            cure = f"brace it on the {side}, or take that load off it"
    if found.too_low:
        gap = wording.length(level, found.too_low.gap)
        cure = f"add a support under its {side} end: {bodies[found.too_low.body].label} is {gap} too low to be one"
    return message, cure


RULE: Rule = Rule(
    "unsupported",
    Severity.ERROR,
    __doc__,
    Concern.SUPPORT,
    check,
    (Family.SUPPORTS,),
    remedy=Remedy.POST,
    implies_motion=True,
)

"""At rest, a joint carries more than its strength.

## What it measures
The force and torque in each joint at rest, against its `strength`, or in Unity its Break Force and Break Torque.
A motor that is too weak for its load counts too. Loads come from static equilibrium where the level is typed at rest,
and else from the second half of the simulation. Forces are in mass × length a second squared: a 40 px wooden crate
weighs 1,600,000.

## Why it matters
The game breaks the joint as the level opens, and the bridge or the hanging crate comes down by itself.

## Example
```yaml
objects:
  - {id: crate, type: wood, x: 500, y: 300, w: 40, h: 40}
joints:
  - {type: rope, a: crate, from: [500, 280], to: [500, 100], strength: 1520000}
```

## Cure
Raise the strength, lighten the load, or share it. A flat deck or a level rope multiplies its load many times
over; triangles do not.
```yaml
objects:
  - {id: crate, type: wood, x: 500, y: 300, w: 40, h: 40}
joints:
  - {type: rope, a: crate, from: [500, 280], to: [500, 100], strength: 1680000}
```

## Limits
Where joints could share a load in several ways, the kindest is taken, and the jolt of the first steps is not counted.
For a Unity level, a joint that only breaks in Box2D is a warning, if Box2D is installed.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from scalesling_tools.geometry.links import WORLD
from scalesling_tools.model import wording
from scalesling_tools.model.finding import Severity, SharedCause
from scalesling_tools.model.numbers import rounded, shown
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.rules.rule import Concern, Family, Fault, Rule


def check(inspection: Inspection) -> Iterator[Fault]:
    layout = inspection.layout
    for rank, overload in inspection.overloads.items():
        link = layout.links[rank]
        ends = [layout.item(index) for index in link.ends if index != WORLD]
        subject = f"the {link.joint.type} on {wording.listed(item.label for item in ends)}"
        load = shown(overload.load) if overload.measure == "force" else f"a torque of {shown(overload.load)}"
        strength = "its strength" if overload.breaks else "its motor's strength"
        message = (
            f"{subject} carries {load} at rest, {shown(overload.share, 1)} times {strength} of {shown(overload.limit)}"
        )
        island = {layout.item(index).name for index in inspection.island_of.get(link.first, ())}
        if falling := next((name for name in inspection.falls_once_broken if name in island), None):
            message += f"; it breaks, and {inspection.level.by_name[falling].label} falls"
        yield Fault(
            link.joint.origin.span,
            message,
            f"raise {strength}, or lighten or share the load",
            tuple(item.name for item in ends),
            {overload.measure: rounded(overload.load)},
            measure=rounded(overload.share),
            also_about=(link.joint,),
        )
    for rank in sorted(inspection.joints_broken_in_box2d):
        link = layout.links[rank]
        ends = [layout.item(index) for index in link.ends if index != WORLD]
        yield Fault(
            link.joint.origin.span,
            f"the {link.joint.type} on {wording.listed(item.label for item in ends)} breaks as the level opens, "
            "in Box2D in every order of creation that was tried",
            "raise its Break Force and Break Torque, or close the gaps and overlaps around it",
            tuple(item.name for item in ends),
            harmless=True,
            also_about=(link.joint,),
        )


def combine(inspection: Inspection, faults: Sequence[Fault]) -> Iterator[Fault]:
    if len(faults) > 2 or (len(faults) > 1 and all(fault.harmless for fault in faults)):
        worst = max(faults, key=lambda fault: fault.measure or 0)
        shared = SharedCause(
            f"{len(faults)} joints are overloaded; at worst, {worst.message}",
            "brace the structure with triangles, or raise the strengths",
            worst.span,
        )
        faults = [replace(fault, shared_cause=shared) for fault in faults]
    yield from faults


RULE: Rule = Rule(
    "joint-overload", Severity.ERROR, __doc__, Concern.SUPPORT, check, (Family.SUPPORTS,), combine=combine
)

"""At rest, a joint carries more than its strength.

## What it measures
The force in each joint at rest, against its `strength`: from static equilibrium where the level is typed at rest,
and else from the second half of the simulation. Forces are
in mass × length a second squared: a 40 px wooden crate weighs 1,600,000.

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
The jolt of the first steps is not counted, so leave a margin if the game breaks joints on it. Where joints could
share a load in several ways, the kindest is taken. A weld's twisting moment is not counted.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from scalesling_tools.model import wording
from scalesling_tools.model.finding import Severity, SharedCause
from scalesling_tools.model.numbers import rounded, shown
from scalesling_tools.model.tolerances import UNBALANCED_SHARE
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.rules.rule import Concern, Family, Fault, Rule


def check(inspection: Inspection) -> Iterator[Fault]:
    if not any(joint.strength for joint in inspection.level.joints):
        return
    by_index = {item.index: item for item in inspection.level.objects}
    for rank, force in inspection.joint_forces.items():
        joint = inspection.layout.links[rank].joint
        ends = [by_index[index] for index in (joint.a, joint.b) if index is not None]
        if joint.strength and force > joint.strength * (1 + UNBALANCED_SHARE):
            share = force / joint.strength
            yield Fault(
                joint.origin.span,
                f"the {joint.type} on {wording.listed(item.label for item in ends)} carries {shown(force)} at rest, "
                f"{shown(share, 1)} times its strength of {shown(joint.strength)}",
                "raise its strength, or lighten or share the load",
                tuple(item.name for item in ends),
                {"force": rounded(force)},
                measure=rounded(share),
                also_about=(joint,),
            )


def combine(inspection: Inspection, faults: Sequence[Fault]) -> Iterator[Fault]:
    if len(faults) > 2:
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

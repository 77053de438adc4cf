"""A heavy object rests on a much lighter one, or hangs from it.

## What it measures
Each object's own mass against that of each loose object that it rests on, or that a joint has it hang from.
It fires above `limits.mass_ratio`.

## Why it matters
Game engines solve contacts in a few passes, which cannot carry a large weight through a small one. The light
block is squeezed or shoots out, and a light chain stretches, although statics says that all is well.

## Example
The stone is 60 times as heavy as the chip under it.
```yaml
objects:
  - {id: chip, type: wood, x: 400, y: 596, w: 40, h: 8}
  - {id: boulder, type: stone, x: 400, y: 552, w: 80, h: 80}
```

## Cure
Make the lower block larger or denser, or the upper one lighter.
```yaml
objects:
  - {id: chip, type: stone, x: 400, y: 596, w: 40, h: 8}
  - {id: boulder, type: stone, x: 400, y: 552, w: 80, h: 80}
```

## Limits
Only two objects in contact are compared, so the summed weight of a tall fort does not count.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from scalesling_tools.model import wording
from scalesling_tools.model.finding import Severity
from scalesling_tools.model.numbers import in_full, rounded, shown
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.rules.rule import Concern, Family, Fault, Rule, grouped


def check(inspection: Inspection) -> Iterator[Fault]:
    layout, limit = inspection.layout, inspection.layout.limits.mass_ratio
    yield from across_joints(inspection)
    for index, supports in inspection.support.rests_on.items():
        heavy = layout.item(index)
        under = [layout.item(other) for other in supports if layout.bodies[other].loose]
        for light in sorted(under, key=lambda item: item.mass):
            if (ratio := rounded(heavy.mass / light.mass)) <= limit:
                break
            yield Fault(
                heavy.origin.span,
                f"{heavy.label} is {shown(ratio, limit)} times as heavy as {wording.located(inspection.level, light)}, "
                f"which it rests on (limit {in_full(limit)})",
                f"make {light.label} larger or denser, or {heavy.label} lighter",
                (heavy.name, light.name),
                {"ratio": ratio},
                measure=ratio,
            )


def across_joints(inspection: Inspection) -> Iterator[Fault]:
    """Find extreme mass ratios across joints.

    A light body that only dangles from a heavy one carries nothing, so it must have a second joint.
    """
    layout, limit = inspection.layout, inspection.layout.limits.mass_ratio
    joints = Counter(end for link in layout.links for end in link.ends)
    for ends in (link.ends for link in layout.links if {*link.ends} <= {*layout.movable}):
        carrier, load = sorted(ends, key=lambda index: layout.item(index).mass)
        light, heavy = layout.item(carrier), layout.item(load)
        is_hanging = joints[carrier] > 1 and not inspection.support.rests_on.get(load)
        if is_hanging and (ratio := rounded(heavy.mass / light.mass)) > limit:
            yield Fault(
                heavy.origin.span,
                f"{heavy.label} is {shown(ratio, limit)} times as heavy as {wording.located(inspection.level, light)}, "
                f"which it hangs from (limit {in_full(limit)}), so an engine lets the joints stretch",
                f"make {light.label} and its like denser, or {heavy.label} lighter",
                (heavy.name, light.name),
                {"ratio": ratio},
                measure=ratio,
            )


def combine(inspection: Inspection, faults: Sequence[Fault]) -> Iterator[Fault]:
    return (lightest for lightest, *_ in grouped(faults, lambda fault: fault.objects[0]).values())


RULE: Rule = Rule("mass-ratio", Severity.WARNING, __doc__, Concern.MARGIN, check, (Family.SUPPORTS,), combine=combine)

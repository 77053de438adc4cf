"""Parts that have nothing below them, and whether anything else holds them."""

import math
from collections.abc import Iterator, Mapping

from scalesling_tools.geometry.broad_phase import Pair, connected_groups
from scalesling_tools.geometry.scene import Scene
from scalesling_tools.statics.equilibrium import holds
from scalesling_tools.statics.landing import Gaps, gaps_below
from scalesling_tools.statics.results import Below, Floating
from scalesling_tools.statics.structure import Structure

Hanging = Mapping[int, Below | None]
"""Each part with nothing in reach below it, and what it would land on in the end."""


def hanging_parts(scene: Scene, gaps: Gaps) -> Hanging:
    """Jointed parts hang as a group, named by its lowest, if nothing holds any of them."""
    hanging = {index for index, belows in gaps.items() if not belows and index not in scene.jointed}
    anchored = {end for link in scene.links for end, other in (link.ends, link.ends[::-1]) if other not in gaps}
    for group in connected_groups(scene.jointed & gaps.keys(), (link.ends for link in scene.links)):
        members = set(group)
        if anchored.isdisjoint(group) and all(below.part in members for index in group for below in gaps[index]):
            hanging.add(group[0])
    far_gaps = gaps_below(scene, hanging, math.inf) if hanging else {}
    return {index: min(belows, default=None) for index, belows in far_gaps.items()}


def floating_parts(structure: Structure, hanging: Hanging) -> list[Floating]:
    """The hanging parts that their neighbours do not grip.

    Equilibrium alone would let any two walls squeeze a block that merely fits between them. A grip is real only
    if the neighbours need the block there: without it, they would move.
    """
    adrift = {index for index in structure.loose if index in hanging}
    between = {index for index in adrift if len({contact.other for contact in structure.touching[index]}) > 1}
    rest = structure.with_loose(structure.loose - (adrift - between))
    if between and holds(rest):
        adrift -= {index for index in between if not holds(rest.without(_with_all_above(rest, index)))}
    return [Floating(index, hanging[index]) for index in sorted(adrift)]


def floating_regardless(structure: Structure, hanging: Hanging, overlaps: Mapping[Pair, float]) -> Iterator[Floating]:
    """The parts of a structure that would hang in the air however its overlaps were parted."""
    lodged = {index for pair in overlaps if not all(index in hanging for index in pair) for index in pair}
    reach = structure.scene.limits.drift + sum(overlaps.values())
    for index in sorted(structure.loose - lodged):
        if index in hanging and ((below := hanging[index]) is None or below.gap > reach):
            yield Floating(index, below)


def _with_all_above(structure: Structure, base: int) -> set[int]:
    group = {base}
    for index in reversed(structure.top_down()):
        if not group.isdisjoint(structure.rests_on[index]):
            group.add(index)
    return group

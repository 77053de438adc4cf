"""Bodies that have nothing below them, and whether anything else holds them."""

import math
from collections.abc import Iterator, Mapping

from scalesling_tools.geometry.broad_phase import Pair
from scalesling_tools.geometry.scene import Scene
from scalesling_tools.statics.equilibrium import holds
from scalesling_tools.statics.landing import Gaps, gaps_below
from scalesling_tools.statics.results import Below, Floating
from scalesling_tools.statics.structure import Structure

Hanging = Mapping[int, Below | None]
"""Each body with nothing in reach below it, and what it would land on in the end."""


def hanging_bodies(scene: Scene, gaps: Gaps) -> Hanging:
    """Bodies that lie on or are joined to only each other, as a ball in a cup is, hang as one, named by the lowest."""
    leans_on = {index: {below.body for below in belows} for index, belows in gaps.items()}
    for link in scene.links:
        for end, other in (link.ends, link.ends[::-1]):
            if end in leans_on:
                leans_on[end].add(other)
    groups = list(_dead_ends(leans_on))
    far_gaps = gaps_below(scene, {index for group in groups for index in group}, math.inf) if groups else {}
    outside = ([below for index in group for below in far_gaps[index] if below.body not in group] for group in groups)
    return {min(group): min(belows, default=None) for group, belows in zip(groups, outside, strict=True)}


def _dead_ends(leans_on: Mapping[int, set[int]]) -> Iterator[set[int]]:
    """The smallest groups that lean on nothing outside themselves. A body that is no key is fixed."""
    carries: dict[int, set[int]] = {}
    for index, others in leans_on.items():
        for other in others:
            carries.setdefault(other, set()).add(index)
    left = leans_on.keys() - _reached(carries.keys() - leans_on.keys(), carries)
    while left:
        start = min(left)
        while beyond := (group := _reached({start}, leans_on)) - (above := _reached({start}, carries)):
            start = min(beyond)
        yield group
        left -= above


def _reached(starts: set[int], steps: Mapping[int, set[int]]) -> set[int]:
    reached, edge = set(starts), starts
    while edge := {other for index in edge for other in steps.get(index, ())} - reached:
        reached |= edge
    return reached


def floating_bodies(structure: Structure, hanging: Hanging) -> list[Floating]:
    """The hanging bodies that their neighbours do not grip.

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
    """The bodies of a structure that would hang in the air however its overlaps were parted."""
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

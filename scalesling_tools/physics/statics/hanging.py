"""Finds the bodies that have nothing below them, and whether anything else holds them."""

import math
from collections.abc import Collection, Iterator, Mapping

from scalesling_tools.geometry.broad_phase import Pair
from scalesling_tools.geometry.layout import Layout
from scalesling_tools.geometry.poses import Bounds
from scalesling_tools.physics.statics.equilibrium import holds
from scalesling_tools.physics.statics.landing import Gaps, gaps_below
from scalesling_tools.physics.statics.results import Below, Floating
from scalesling_tools.physics.statics.structure import Structure

Hanging = Mapping[int, Below | None]
"""Each body with nothing in reach below it, and what it would land on in the end."""


def hanging_bodies(layout: Layout, gaps: Gaps) -> tuple[Hanging, set[int]]:
    """The bodies that hang, and all that nothing fixed holds up, which includes what stands on them.

    Bodies that lie on or are joined to only each other, as a ball in a cup is, hang as one, named by the lowest.
    """
    leans_on = {index: {below.body for below in belows} for index, belows in gaps.items()}
    for link in (link for link in layout.links if not link.joint.lets_fall):
        for end, other in (link.ends, link.ends[::-1]):
            if end in leans_on:
                leans_on[end].add(other)
    carries: dict[int, set[int]] = {}
    for index, others in leans_on.items():
        for other in others:
            carries.setdefault(other, set()).add(index)
    ungrounded = leans_on.keys() - _reached(carries.keys() - leans_on.keys(), carries)
    groups = list(_dead_ends(set(ungrounded), leans_on, carries))
    far_gaps = gaps_below(layout, {index for group in groups for index in group}, math.inf) if groups else {}
    outside = ([below for index in group for below in far_gaps[index] if below.body not in group] for group in groups)
    return {min(group): min(belows, default=None) for group, belows in zip(groups, outside, strict=True)}, ungrounded


def _dead_ends(left: set[int], leans_on: Mapping[int, set[int]], carries: Mapping[int, set[int]]) -> Iterator[set[int]]:
    """The smallest groups among these bodies that lean on nothing outside themselves."""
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


def floating_once_parted(
    structure: Structure, hanging: Hanging, ungrounded: Collection[int], overlaps: Mapping[Pair, float]
) -> Iterator[tuple[Floating, bool]]:
    """The bodies that may hang once a structure's overlaps are parted, and whether each does however that is done."""
    layout = structure.layout
    boxes = {index: layout.bodies[index].solid.bounds for pair in overlaps for index in pair}
    for index in sorted(structure.loose & hanging.keys()):
        own, below = layout.bodies[index].solid.bounds, hanging[index]
        firm = {
            other: depth
            for pair, depth in overlaps.items()
            for other in pair
            if index in pair and other != index and other not in ungrounded
        }
        # One that is a little way into the top of something was meant to lie on it, and one between two is wedged.
        sides = {boxes[other].left > own.left for other in firm if boxes[other].bottom > own.bottom}
        if len(sides) > 1 or any(
            own.bottom - boxes[other].top <= layout.limits.drift or _is_buried(own, boxes[other]) for other in firm
        ):
            continue
        # Parting may push it down, and lift what is under it.
        under = [
            depth
            for pair, depth in overlaps.items()
            if any(boxes[neighbour].top >= own.bottom and _in_line(boxes[neighbour], own) for neighbour in pair)
        ]
        yield Floating(index, below), below is None or below.gap > layout.limits.drift + sum(firm.values()) + sum(under)


def _is_buried(own: Bounds, other: Bounds) -> bool:
    return other.left < (own.left + own.right) / 2 < other.right and own.bottom < other.bottom


def _in_line(first: Bounds, second: Bounds) -> bool:
    return first.left < second.right and second.left < first.right


def _with_all_above(structure: Structure, base: int) -> set[int]:
    group = {base}
    for index in reversed(structure.top_down()):
        if not group.isdisjoint(structure.rests_on[index]):
            group.add(index)
    return group

"""Chooses which of a structure's faults to name as the cause of its collapse."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from scalesling_tools.geometry.layout import Layout
from scalesling_tools.geometry.overlaps import Overlap
from scalesling_tools.physics.statics.results import Floating, Unsupported
from scalesling_tools.physics.statics.structure import Structure

# Where only overlaps can be to blame, those that are at least this share as deep as the deepest.
_TELLING_DEPTH = 0.5


class Causes(NamedTuple):
    """The faults that bring a structure down, by kind."""

    unsupported: list[Unsupported]
    floating: list[Floating]
    overlaps: list[Overlap]


def causes_of(
    layout: Layout,
    structures: Sequence[Structure],
    fallen: Collection[int],
    missing: Sequence[Unsupported],
    faults: Causes,
) -> Causes:
    """The gravest of one island's faults, near what fell. `missing` are those that no tidying would cure.

    Lesser faults are left out, since whatever is near a collapse gets knocked down by it.
    """
    stricken = {
        index for structure in structures if not structure.loose.isdisjoint(fallen) for index in structure.loose
    }
    hovers = [found for found in faults.floating if found.body in stricken]
    # There is room for a whole block under these, so one is probably missing.
    high = [found for found in hovers if not found.below or found.below.gap > layout.tolerances.block_size]
    inside = [overlap for overlap in faults.overlaps if overlap.mover in stricken]
    buried = [overlap for overlap in inside if overlap.depth > layout.tolerances.block_size]
    if missing or high or buried:
        return Causes(list(missing), high, buried)
    tipping = [found for found in faults.unsupported if found.body in stricken]
    if tipping or hovers:
        return Causes([found for found in tipping if found.body in fallen] or tipping, hovers, [])
    if inside:
        least = _TELLING_DEPTH * max(overlap.depth for overlap in inside)
        deep = [overlap for overlap in inside if overlap.depth >= least]
        return Causes([], [], [overlap for overlap in deep if not set(overlap.pair).isdisjoint(fallen)] or deep)
    return faults._replace(overlaps=[])

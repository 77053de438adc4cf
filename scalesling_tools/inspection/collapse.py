"""Whether a level collapses, and which of its faults bring it down."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from scalesling_tools.geometry.overlaps import Overlap
from scalesling_tools.geometry.scene import Scene
from scalesling_tools.inspection.settling import Settling
from scalesling_tools.simulation.results import Motion
from scalesling_tools.statics.results import Floating, Unsupported
from scalesling_tools.statics.structure import Structure

# Where only overlaps can be to blame, those that are at least this share as deep as the deepest.
_TELLING_DEPTH = 0.5


class Causes(NamedTuple):
    unsupported: list[Unsupported]
    floating: list[Floating]
    overlaps: list[Overlap]


def fallen_bodies(scene: Scene, settling: Settling) -> list[int]:
    """Those that, at any time, went past the limits of a collapse. The furthest gone comes first."""
    fall, tracks = scene.limits.fall * scene.tolerances.block_size, settling.run.tracks

    def has_fallen(index: int) -> bool:
        track = tracks[index]
        if settling.motions[index] is Motion.LEFT:
            return True
        if scene.bodies[index].solid.figure.is_round:
            return track.peak_drop > fall
        return track.peak_turn > scene.limits.turn or track.peak_shift > fall

    return sorted(filter(has_fallen, tracks), key=lambda index: -round(tracks[index].peak, 6))


def causes_of(
    scene: Scene,
    structures: Sequence[Structure],
    fallen: Collection[int],
    missing: Sequence[Unsupported],
    faults: Causes,
) -> Causes:
    """The gravest faults of the structures in which something fell. `missing` are those that no tidying would cure.

    Lesser faults are left out, since whatever is near a collapse gets knocked down by it.
    """
    stricken = {index for whole in structures if not whole.loose.isdisjoint(fallen) for index in whole.loose}
    hovers = [found for found in faults.floating if found.body in stricken]
    # There is room for a whole block under these, so one is probably missing.
    high = [found for found in hovers if not found.below or found.below.gap > scene.tolerances.block_size]
    inside = [overlap for overlap in faults.overlaps if overlap.mover in stricken]
    buried = [overlap for overlap in inside if overlap.depth > scene.tolerances.block_size]
    if missing or high or buried:
        return Causes(list(missing), high, buried)
    tipping = [found for found in faults.unsupported if found.body in stricken]
    if tipping or hovers:
        return Causes([found for found in tipping if found.body in fallen] or tipping, hovers, [])
    if inside:
        least = _TELLING_DEPTH * max(overlap.depth for overlap in inside)
        deep = [overlap for overlap in inside if overlap.depth >= least]
        return Causes([], [], [each for each in deep if not set(each.pair).isdisjoint(fallen)] or deep)
    return faults._replace(overlaps=[])

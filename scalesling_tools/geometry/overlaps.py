"""Every pair of a layout's solids that interpenetrates."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from scalesling_tools.geometry.broad_phase import Pair, near_pairs
from scalesling_tools.geometry.layout import Layout
from scalesling_tools.geometry.penetration import way_out
from scalesling_tools.model.shapes import Vec
from scalesling_tools.model.tolerances import ROUNDING

# Past these a level is a heap: every size read twice too large makes only about four overlaps an object.
_MOST_OVERLAPS = 2000
_MOST_OVERLAPS_EACH = 5
_TESTS_PER_OVERLAP = 10
_SAMPLE = 20


@dataclass(frozen=True, slots=True)
class Overlap:
    """Two bodies that overlap, and the shortest move of `mover` that parts them."""

    mover: int
    """The body to look at: the loose one, or of two the later in the file."""
    other: int
    way_out: Vec
    """The shortest move of `mover` that parts them."""

    @property
    def pair(self) -> Pair:
        return self.mover, self.other

    @property
    def depth(self) -> float:
        return math.hypot(*self.way_out)


def is_pasted_twice(layout: Layout, overlap: Overlap) -> bool:
    """Whether two bodies that can move are the same shape in the same place, but for an editor's rounding."""
    first, second = (layout.bodies[index].solid for index in overlap.pair)
    touch, other = layout.tolerances.touch, layout.bodies[overlap.other].item
    if not (
        other and other.loose and first.figure == second.figure and math.dist(first.centre, second.centre) <= touch
    ):
        return False
    corners = [solid.pose.to_level(solid.figure.outline) for solid in (first, second)]
    return all(any(math.dist(own, corner) <= touch for corner in corners[1]) for own in corners[0])


def lie_side_by_side(layout: Layout, overlap: Overlap) -> bool:
    """Whether two loose bodies are at one height, with their centres clear of each other."""
    first, second = (layout.bodies[index].solid.bounds for index in overlap.pair)
    shared = min(first.right, second.right) - max(first.left, second.left)
    is_level = max(abs(first.top - second.top), abs(first.bottom - second.bottom)) <= layout.limits.overlap
    narrowest = min(first.right - first.left, second.right - second.left)
    return is_level and layout.bodies[overlap.other].loose and shared < narrowest / 2


class Overlaps(NamedTuple):
    """The overlaps of a layout. It is not `complete` if there were too many to list."""

    found: list[Overlap]
    complete: bool
    """False for a heap, of which only a sample is given."""


def find_overlaps(layout: Layout) -> Overlaps:
    """Overlaps of any depth, except between two statics or two jointed bodies, which may overlap."""
    bodies, movable = layout.bodies, set(layout.movable)
    most = _MOST_OVERLAPS + _MOST_OVERLAPS_EACH * len(bodies)
    found: list[Overlap] = []
    tested = 0
    # Boxes that only touch cannot overlap, and in a sound level that is nearly all of them.
    for first, second in near_pairs([body.solid.bounds for body in bodies], -ROUNDING * layout.tolerances.block_size):
        loose = [index for index in (first, second) if index in movable]
        if not loose or layout.passes(first, second):
            continue
        tested += 1
        if len(found) > most or tested > _TESTS_PER_OVERLAP * most:
            return Overlaps(found[:_SAMPLE], complete=False)
        if move := way_out(bodies[first].solid, bodies[second].solid):
            if max(loose, key=lambda index: layout.item(index).index) == first:
                found.append(Overlap(first, second, move))
            else:
                found.append(Overlap(second, first, (-move[0], -move[1])))
    return Overlaps(sorted(found, key=lambda overlap: sorted(overlap.pair)), complete=True)

"""Ways to part the overlaps of one structure, likeliest first."""

import math
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from scalesling_tools.fixes.least_movement import Parting, least_movement
from scalesling_tools.fixes.plan import Plan, is_rotated, why_rotated_stays
from scalesling_tools.fixes.scope import RepairScope
from scalesling_tools.fixes.wrong_sizes import unlike_its_twin
from scalesling_tools.geometry.layout import Layout
from scalesling_tools.geometry.overlaps import Overlap, is_pasted_twice, lie_side_by_side
from scalesling_tools.geometry.penetration import way_out
from scalesling_tools.model.moves import ValueKey
from scalesling_tools.model.shapes import Box, Edges, Terrain, Vec
from scalesling_tools.model.tolerances import SMALLEST_BLOCK_IN_PIXELS
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.statics.landing import gaps_below

_HALVINGS = 24
# A body moves at most this many times the deepest overlap, or else all of them laid end to end, as in a sunk stack.
_MOST_DEPTHS = 4
# In drift limits, the deepest overlap that is parted unasked: 120 px by default, which is three usual blocks.
_DEEPEST = 10


def obstacle(plan: Plan, layout: Layout, overlap: Overlap, scope: RepairScope) -> str | None:
    """Why this overlap cannot be fixed automatically, if it cannot."""
    if is_pasted_twice(layout, overlap):
        return "the two are identical and in one place, which is a paste error: neither is moved or deleted"
    items = [item for index in (overlap.mover, overlap.other) if (item := layout.bodies[index].item)]
    if not any(map(plan.can_move, items)):
        rotated = next((item for item in items if item.loose and is_rotated(item)), items[0])
        return why_rotated_stays(rotated)
    if _is_too_deep(layout, overlap, scope):
        return "the overlap is too deep to fix automatically; pass `--max-move N`"
    vertical = abs(overlap.way_out[1]) > abs(overlap.way_out[0]) and not lie_side_by_side(layout, overlap)
    return next(
        filter(None, (unlike_its_twin(plan.original, layout, index) for index in overlap.pair if vertical)), None
    )


def _is_too_deep(layout: Layout, overlap: Overlap, scope: RepairScope) -> bool:
    return scope.max_move is None and overlap.depth > _DEEPEST * layout.limits.drift


def separations(
    plan: Plan, inspection: Inspection, scope: RepairScope, locked: Collection[ValueKey], most_ways: int
) -> Iterator[Plan]:
    """Yield plans that part a structure's overlaps.

    `inspection` is of one structure. `locked` names coordinates that cannot be written.
    """
    layout = inspection.layout
    kept = {
        index
        for overlap in inspection.faulty_overlaps
        if is_pasted_twice(layout, overlap) or _is_too_deep(layout, overlap, scope)
        for index in overlap.pair
    }
    free = {
        (index, axis)
        for index in layout.movable
        for axis, key in enumerate("xy")
        if plan.can_move(item := layout.item(index)) and index not in kept and (item.index, key) not in locked
    }
    overlaps = [overlap for overlap in inspection.faulty_overlaps if not obstacle(plan, layout, overlap, scope)]
    if not overlaps:
        return
    options = [_partings(layout, overlap) for overlap in overlaps]
    gaps = gaps_below(layout, layout.loose, layout.limits.drift)
    hovering = {index for index, belows in gaps.items() if belows and min(belows).gap > layout.tolerances.touch}

    # A move far longer than the overlaps builds a different level; it does not undo a slip of the finger.
    depths = [
        choices[0].distance if lie_side_by_side(layout, overlap) else overlap.depth + layout.physics.resting_gap
        for overlap, choices in zip(overlaps, options, strict=True)
    ]
    furthest = max(_MOST_DEPTHS * max(depths), sum(depths)) + _grids(layout, overlaps)[0] * len(depths)
    furthest = furthest if scope.max_move is None else math.inf
    tried = []
    for partings, still in islice(_ways(options), most_ways):
        for grid in _grids(layout, overlaps):
            moves = least_movement(
                layout, partings, {freedom for freedom in free if freedom[0] != still}, hovering, grid
            )
            if moves and moves not in tried and all(math.hypot(*move) <= furthest for move in moves.values()):
                tried.append(moves)
                yield plan.with_moves({layout.item(index).index: move for index, move in moves.items()})


def _ways(options: Sequence[Sequence[Parting]]) -> Iterator[tuple[list[Parting], int | None]]:
    """How each pair parts, and a body to hold still: the least overlap, then the other block, then the other axis."""
    least = [choices[0] for choices in options]
    yield least, None
    for still in dict.fromkeys(body for parting in least for body in parting[:2]):
        yield least, still
    for rank, choices in enumerate(options):
        for other in choices[1:]:
            yield [*least[:rank], other, *least[rank + 1 :]], None
    for rank, choices in enumerate(options):
        for other, still in ((parting, body) for parting in choices[1:] for body in parting[:2]):
            yield [*least[:rank], other, *least[rank + 1 :]], still
    if len(options) > 1:
        yield [choices[min(1, len(choices) - 1)] for choices in options], None


def _grids(layout: Layout, overlaps: Sequence[Overlap]) -> list[float]:
    fine = 10.0**-layout.tolerances.decimals
    items = [layout.item(index) for overlap in overlaps for index in overlap.pair if layout.bodies[index].loose]
    whole = any(item.x % 1 == 0 and item.y % 1 == 0 for item in items)
    return [1.0, fine] if whole and layout.tolerances.block_size >= SMALLEST_BLOCK_IN_PIXELS else [fine]


def _partings(layout: Layout, overlap: Overlap) -> list[Parting]:
    """The shorter way out along each axis: shortest first, or across first for two that lie side by side.

    Nothing is pushed out under the ground or terrain.
    """
    mover, other = overlap.pair
    item = layout.bodies[other].item
    floor = item is None or isinstance(item.shape, Terrain | Edges)
    axes: list[list[Vec]] = [[(0, -1)] if floor else [(0, -1), (0, 1)]]
    axes = [[(1, 0), (-1, 0)], *axes] if item else axes
    shortest = [
        min((Parting(mover, other, way, _distance_out(layout, overlap, way)) for way in ways), key=_length)
        for ways in axes
    ]
    return shortest if lie_side_by_side(layout, overlap) else sorted(shortest, key=_length)


def _length(parting: Parting) -> float:
    return round(parting.distance, 9)


def _distance_out(layout: Layout, overlap: Overlap, way: Vec) -> float:
    bodies = [layout.bodies[index] for index in overlap.pair]
    mover, other = (body.solid for body in bodies)
    a, b = mover.bounds, other.bounds
    clear = {(1, 0): b.right - a.left, (-1, 0): a.right - b.left, (0, 1): b.bottom - a.top, (0, -1): a.bottom - b.top}[
        int(way[0]), int(way[1])
    ]
    if any(body.item and (is_rotated(body.item) or not isinstance(body.item.shape, Box)) for body in bodies):
        inside, reach = 0.0, overlap.depth
        # Beyond the first free place in a concave solid, there may be more of it.
        while reach < clear and way_out(mover.moved(way[0] * reach, way[1] * reach), other):
            inside, reach = reach, reach + min(reach, mover.figure.reach / 2)
        clear = min(clear, reach)
        for _ in range(_HALVINGS):
            middle = (inside + clear) / 2
            if way_out(mover.moved(way[0] * middle, way[1] * middle), other):
                inside = middle
            else:
                clear = middle
    return clear + layout.physics.resting_gap

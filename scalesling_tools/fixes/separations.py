"""Ways to part the overlaps of one structure, likeliest first."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from scalesling_tools.fixes.least_movement import Parting, least_movement
from scalesling_tools.fixes.misfits import unlike_its_twin
from scalesling_tools.fixes.plan import Plan, is_rotated
from scalesling_tools.geometry.overlaps import Overlap, is_pasted_twice
from scalesling_tools.geometry.penetration import way_out
from scalesling_tools.geometry.scene import Scene
from scalesling_tools.inspection.inspection import Inspection
from scalesling_tools.model.shapes import Box, Vec
from scalesling_tools.model.tolerances import SMALLEST_BLOCK_IN_PIXELS
from scalesling_tools.model.writer import ValueKey
from scalesling_tools.statics.landing import gaps_below

_HALVINGS = 24


def obstacle(plan: Plan, scene: Scene, overlap: Overlap) -> str | None:
    """Why this overlap is for the author to part, whatever else moves."""
    if is_pasted_twice(scene, overlap):
        return "the two are identical and in one place, which is a paste error: neither is moved or deleted"
    items = [item for index in (overlap.mover, overlap.other) if (item := scene.bodies[index].item)]
    if not any(map(plan.can_move, items)):
        rotated = next((item for item in items if item.loose and is_rotated(item)), items[0])
        return f"{rotated.label} is rotated, and a rotated block is never moved"
    vertical = abs(overlap.way_out[1]) > abs(overlap.way_out[0])
    return next(
        filter(None, (unlike_its_twin(plan.original, scene, index) for index in overlap.pair if vertical)), None
    )


def separations(plan: Plan, inspection: Inspection, locked: Collection[ValueKey], most_ways: int) -> Iterator[Plan]:
    """`inspection` is of one structure. `locked` names coordinates that cannot be written."""
    scene = inspection.scene
    twins = {
        index for overlap in inspection.faulty_overlaps if is_pasted_twice(scene, overlap) for index in overlap.pair
    }
    free = {
        (index, axis)
        for index in scene.loose
        for axis, key in enumerate("xy")
        if plan.can_move(item := scene.item(index)) and index not in twins and (item.index, key) not in locked
    }
    overlaps = [overlap for overlap in inspection.faulty_overlaps if not obstacle(plan, scene, overlap)]
    if not overlaps:
        return
    options = [_partings(scene, overlap) for overlap in overlaps]
    gaps = gaps_below(scene, scene.loose, scene.limits.drift)
    hovering = {index for index, belows in gaps.items() if belows and min(belows).gap > scene.tolerances.touch}

    tried = []
    for partings, still in islice(_ways(options), most_ways):
        for grid in _grids(scene, overlaps):
            moves = least_movement(
                scene, partings, {freedom for freedom in free if freedom[0] != still}, hovering, grid
            )
            if moves and moves not in tried:
                tried.append(moves)
                yield plan.with_moves({scene.item(index).index: move for index, move in moves.items()})


def _ways(options: Sequence[Sequence[Parting]]) -> Iterator[tuple[list[Parting], int | None]]:
    """How each pair parts, and a body to hold still: the least overlap, then the other block, then the other axis."""
    least = [choices[0] for choices in options]
    yield least, None
    for still in dict.fromkeys(body for parting in least for body in parting[:2]):
        yield least, still
    for rank, choices in enumerate(options):
        for other in choices[1:]:
            yield [*least[:rank], other, *least[rank + 1 :]], None
    if len(options) > 1:
        yield [choices[min(1, len(choices) - 1)] for choices in options], None


def _grids(scene: Scene, overlaps: Sequence[Overlap]) -> list[float]:
    fine = 10.0**-scene.tolerances.decimals
    items = [scene.item(index) for overlap in overlaps for index in overlap.pair if scene.bodies[index].loose]
    whole = any(item.x % 1 == 0 and item.y % 1 == 0 for item in items)
    return [1.0, fine] if whole and scene.tolerances.block_size >= SMALLEST_BLOCK_IN_PIXELS else [fine]


def _partings(scene: Scene, overlap: Overlap) -> list[Parting]:
    """The shorter way out along each axis, shortest first. The ground is only ever left upwards."""
    mover, other = overlap.pair
    axes: list[list[Vec]] = [[(1, 0), (-1, 0)], [(0, -1), (0, 1)]] if scene.bodies[other].item else [[(0, -1)]]
    shortest = [
        min((Parting(mover, other, way, _distance_out(scene, overlap, way)) for way in ways), key=_length)
        for ways in axes
    ]
    shortest.sort(key=_length)
    # Going right over or past a neighbour builds a different level; it does not undo a slip of the finger.
    furthest = max(scene.limits.drift, min(scene.tolerances.block_size, 4 * overlap.depth), 2 * shortest[0].distance)
    return [parting for parting in shortest if parting.distance <= furthest]


def _length(parting: Parting) -> float:
    return round(parting.distance, 9)


def _distance_out(scene: Scene, overlap: Overlap, way: Vec) -> float:
    bodies = [scene.bodies[index] for index in overlap.pair]
    mover, other = (body.solid for body in bodies)
    a, b = mover.bounds, other.bounds
    clear = {(1, 0): b.right - a.left, (-1, 0): a.right - b.left, (0, 1): b.bottom - a.top, (0, -1): a.bottom - b.top}[
        int(way[0]), int(way[1])
    ]
    if any(body.item and (is_rotated(body.item) or not isinstance(body.item.shape, Box)) for body in bodies):
        inside = 0.0
        for _ in range(_HALVINGS):
            middle = (inside + clear) / 2
            if way_out(mover.moved(way[0] * middle, way[1] * middle), other):
                inside = middle
            else:
                clear = middle
    return clear + scene.physics.resting_gap

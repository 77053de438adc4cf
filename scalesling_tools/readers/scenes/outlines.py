"""Turns an editor's collision shapes into the parts of a body."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from scalesling_tools.config.fields.fields import SMALLEST_SIZE
from scalesling_tools.geometry import polygons
from scalesling_tools.geometry.figures import edge_part, figure_of
from scalesling_tools.geometry.poses import Bounds, Pose
from scalesling_tools.geometry.solids import place
from scalesling_tools.geometry.transforms import Affine
from scalesling_tools.model.shapes import Box, Capsule, Circle, Compound, Edges, Part, Polygon, Shape, Vec
from scalesling_tools.readers.scenes.projects import MissingError

MOST_POINTS = 5000
# Cutting up an outline with more corners than this is left to a library.
_MOST_SIMPLE = 64
# In a loose body an edge needs some thickness, or it would sink into its neighbours. This share of the body is unseen.
_LOOSE_EDGE = 0.01


SLIVER = "has an outline that crosses itself in one small loop, which is left out"
SLIVER_CURE = "delete the points that make the loop"


def filled(paths: Sequence[Sequence[Vec]]) -> list[Part]:
    """Turn closed paths into solid parts. A path inside another is a hole. Raises MissingError."""
    _check_size(sum(map(len, paths)))
    outlines = [outline for path in paths if len(path) >= 3 and len(outline := polygons.tidy(path)) >= 3]
    if len(outlines) == 1 and len(outlines[0]) <= _MOST_SIMPLE and not polygons.crosses_itself(outlines[0]):
        parts: list[Part] | None = [Part(Polygon(outlines[0]))]
    elif outlines:
        from scalesling_tools.geometry.regions import triangles_within

        triangles = triangles_within(outlines)
        parts = None if triangles is None else [Part(Polygon(piece)) for piece in polygons.joined(triangles)]
    else:
        return []
    if parts is None:
        raise MissingError("its outline crosses itself", Bounds.around([point for path in outlines for point in path]))
    return parts


def has_crossed_sliver(paths: Sequence[Sequence[Vec]]) -> bool:
    """Whether `filled` left out a small loop where one of these paths crosses itself."""
    return any(_crosses_itself(polygons.tidy(path)) for path in paths if len(path) > 3)


@lru_cache(maxsize=256)
def _crosses_itself(outline: polygons.Outline) -> bool:
    if len(outline) <= _MOST_SIMPLE:
        return polygons.crosses_itself(outline)
    from scalesling_tools.geometry.regions import is_simple

    return not is_simple(outline)


def placed_region(failure: MissingError, frame: Affine) -> Bounds | Vec:
    """Where a shape that was not read may be: its region in the level if that is known, or else its body's origin."""
    if not (box := failure.region):
        return frame.origin
    return Bounds.around([frame.point((x, y)) for x in (box.left, box.right) for y in (box.top, box.bottom)])


def chained(points: Sequence[Vec]) -> list[Part]:
    _check_size(len(points))
    return [Part(Edges(tuple(points)))] if len(set(points)) > 1 else []


def rounded_edge(start: Vec, end: Vec, radius: float) -> Part:
    bar = edge_part(start, end, 2 * radius)
    return replace(bar, shape=Capsule(math.dist(start, end) + 2 * radius, 2 * radius))


def shape_of(parts: Sequence[Part], loose: bool, centre: Vec | None = None) -> Shape | None:
    """Combine parts into a body's shape.

    None if the parts have no size. `centre` is that of its mass, where the engine has its own idea of it.
    """
    parts = list(filter(has_size, parts))
    if not parts:
        return None
    if loose and any(isinstance(part.shape, Edges) for part in parts):
        thickness = _LOOSE_EDGE * 2 * figure_of(Compound(tuple(parts))).reach
        parts = [piece for part in parts for piece in _thickened(part, thickness)]
    first, *others = parts
    plain = not others and replace(
        first, x=round(first.x, 7), y=round(first.y, 7), angle=round(first.angle, 5)
    ) == Part(first.shape)
    if plain and (centre is None or math.dist(centre, figure_of(first.shape).centroid) < SMALLEST_SIZE):
        return first.shape
    return Compound(tuple(parts), centre)


def region_of(parts: Sequence[Part]) -> Bounds | None:
    solids = [place(figure_of(part.shape), Pose(part.x, part.y, part.angle)) for part in parts if has_size(part)]
    return Bounds.union([solid.bounds for solid in solids]) if solids else None


def has_size(part: Part) -> bool:
    match part.shape:
        case Box(w, h) | Capsule(w, h):
            return min(w, h) >= SMALLEST_SIZE
        case Circle(r):
            return r >= SMALLEST_SIZE
        case Polygon(vertices):
            return len(polygons.tidy(vertices)) >= 3 and abs(polygons.signed_area(vertices)) >= SMALLEST_SIZE**2
        case Edges(points):
            return sum(map(math.dist, points, points[1:])) >= SMALLEST_SIZE


def _thickened(part: Part, thickness: float) -> list[Part]:
    if not isinstance(part.shape, Edges):
        return [part]
    ends = pairwise(Pose(part.x, part.y, part.angle).to_level(part.shape.points))
    return [replace(edge_part(*pair, thickness), friction=part.friction) for pair in ends if pair[0] != pair[1]]


def _check_size(points: int) -> None:
    if points > MOST_POINTS:
        raise MissingError(f"its outline has more than {MOST_POINTS:,} points")


def bounds_of(shape: Shape, pose: Pose) -> Bounds:
    return place(figure_of(shape), pose).bounds

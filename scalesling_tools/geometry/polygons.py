"""Simple polygons: area, centre of mass, validity, and cutting a concave one into convex pieces."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from scalesling_tools.model.shapes import Vec
from scalesling_tools.model.tolerances import ROUNDING

# An outline that fills less of its hull than this has limbs, and not mere dents.
_SOLID_SHARE = 0.75

Outline = tuple[Vec, ...]


def edges(points: Sequence[Vec]) -> Iterator[tuple[Vec, Vec]]:
    return zip(points, (*points[1:], points[0]), strict=True)


def around_circle(centre: Vec, radius: float, sides: int) -> Outline:
    angles = (math.tau * step / sides for step in range(sides))
    return tuple((centre[0] + radius * math.cos(angle), centre[1] + radius * math.sin(angle)) for angle in angles)


def turn(a: Vec, b: Vec, c: Vec) -> float:
    """Twice the signed area of a triangle: positive where it is wound clockwise on screen."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def signed_area(points: Sequence[Vec]) -> float:
    return sum(turn(points[0], a, b) for a, b in edges(points)) / 2


def centroid(points: Sequence[Vec]) -> Vec:
    apex = points[0]
    total = x = y = 0.0
    for a, b in edges(points):
        weight = turn(apex, a, b)
        total += weight
        x += weight * (apex[0] + a[0] + b[0])
        y += weight * (apex[1] + a[1] + b[1])
    return x / (3 * total), y / (3 * total)


def gyration_squared(points: Sequence[Vec]) -> float:
    """The moment of inertia of a uniform plate about its centroid, divided by its mass."""
    cx, cy = centroid(points)
    total = moment = 0.0
    for (ax, ay), (bx, by) in edges([(x - cx, y - cy) for x, y in points]):
        weight = ax * by - ay * bx
        total += weight
        moment += weight * (ax * ax + ay * ay + ax * bx + ay * by + bx * bx + by * by)
    return moment / (6 * total)


def tidy(points: Sequence[Vec]) -> Outline:
    """The same outline wound clockwise on screen, without repeated points or points along a straight edge."""
    kept = list(points)
    flat = _flatness(points)
    index = unchanged = 0
    while len(kept) >= 3 and unchanged < len(kept):
        index %= len(kept)
        if abs(turn(kept[index - 1], kept[index], kept[(index + 1) % len(kept)])) <= flat:
            del kept[index]
            unchanged = 0
        else:
            index += 1
            unchanged += 1
    return tuple(kept if signed_area(kept) > 0 else reversed(kept))


def crosses_itself(outline: Outline) -> bool:
    """Whether two edges of a tidy outline that are not neighbours cross or touch."""
    sides = list(edges(outline))
    return any(
        _segments_meet(*sides[first], *sides[second])
        for first in range(len(sides))
        for second in range(first + 2, len(sides) - (first == 0))
    )


def convex_hull(points: Sequence[Vec]) -> Outline:
    """The convex hull, wound clockwise on screen. It uses Andrew's monotone chain."""

    def chain(ordered: Sequence[Vec]) -> list[Vec]:
        kept: list[Vec] = []
        for point in ordered:
            while len(kept) > 1 and turn(kept[-2], kept[-1], point) <= 0:
                kept.pop()
            kept.append(point)
        return kept[:-1]

    ordered = sorted(set(points))
    return (*chain(ordered), *chain(ordered[::-1]))


def narrowest_width(outline: Outline) -> float:
    """The narrowest width across the hull. For a concave outline, it is at most the mean width of its limbs."""
    hull = convex_hull(outline)
    across = min(max(turn(a, b, point) for point in hull) / math.dist(a, b) for a, b in edges(hull))
    limbs = 2 * signed_area(outline) / sum(math.dist(a, b) for a, b in edges(outline))
    thin_limbed = signed_area(outline) < _SOLID_SHARE * signed_area(hull)
    return min(across, limbs) if thin_limbed else across


@lru_cache(maxsize=1024)
def convex_pieces(outline: Outline) -> tuple[Outline, ...]:
    """Cuts a tidy outline into convex pieces."""
    if _is_convex(outline):
        return (outline,)
    import shapely  # Slow to import, and most outlines are convex.

    cut = shapely.constrained_delaunay_triangles(shapely.make_valid(shapely.Polygon(outline), method="structure"))
    corners = shapely.get_coordinates(shapely.orient_polygons(cut)).reshape(-1, 4, 2)[:, :3].tolist()
    triangles = (tuple((x, y) for x, y in triangle) for triangle in corners)
    return joined(triangle for triangle in triangles if turn(*triangle) > _flatness(outline))


def joined(triangles: Iterable[Outline]) -> tuple[Outline, ...]:
    """Merge neighbouring triangles wherever the result stays convex."""
    pieces = dict(enumerate(triangles))
    owner = {edge: key for key, piece in pieces.items() for edge in edges(piece)}
    for start, end in [edge for edge in owner if edge < edge[::-1] and edge[::-1] in owner]:
        kept, absorbed = owner[start, end], owner[end, start]
        both = _starting_at(pieces[kept], end)[:-1] + _starting_at(pieces[absorbed], start)[:-1]
        if kept != absorbed and _is_convex(both):
            pieces[kept] = both
            del pieces[absorbed]
            owner.update(dict.fromkeys(edges(both), kept))
    return tuple(pieces.values())


def _flatness(points: Sequence[Vec]) -> float:
    """The `turn` below which three of these points lie on one line."""
    x, y = points[0]
    return ROUNDING * max((px - x) ** 2 + (py - y) ** 2 for px, py in points)


def _is_convex(outline: Outline) -> bool:
    return all(turn(outline[i - 2], outline[i - 1], outline[i]) >= 0 for i in range(len(outline)))


def _starting_at(outline: Outline, point: Vec) -> Outline:
    index = outline.index(point)
    return outline[index:] + outline[:index]


def _segments_meet(a: Vec, b: Vec, c: Vec, d: Vec) -> bool:
    for axis in (0, 1):
        if max(a[axis], b[axis]) < min(c[axis], d[axis]) or max(c[axis], d[axis]) < min(a[axis], b[axis]):
            return False
    return turn(a, b, c) * turn(a, b, d) <= 0 and turn(c, d, a) * turn(c, d, b) <= 0

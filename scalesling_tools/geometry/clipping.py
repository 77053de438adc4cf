"""The region that two solids share, for drawing."""

from collections.abc import Iterator

from scalesling_tools.geometry.polygons import Outline, around_circle, edges, turn
from scalesling_tools.geometry.solids import Piece, Solid, near_pieces
from scalesling_tools.model.shapes import Vec

_DISC_SIDES = 48


def shared_regions(first: Solid, second: Solid) -> Iterator[Outline]:
    """Sutherland-Hodgman clipping of each pair of convex pieces."""
    for a, b in near_pieces(first, second, 0):
        region = outline_of(a)
        for start, end in edges(outline_of(b)):
            region = region and _inside_edge(region, start, end)
        if len(region) >= 3:
            yield region


def _inside_edge(region: Outline, start: Vec, end: Vec) -> Outline:
    kept = []
    for p, q in edges(region):
        side_p, side_q = turn(start, end, p), turn(start, end, q)
        if side_p >= 0:
            kept.append(p)
        if side_p * side_q < 0:
            share = side_p / (side_p - side_q)
            kept.append((p[0] + share * (q[0] - p[0]), p[1] + share * (q[1] - p[1])))
    return tuple(kept)


def outline_of(piece: Piece) -> Outline:
    return around_circle(piece.points[0], piece.radius, _DISC_SIDES) if piece.radius else piece.points

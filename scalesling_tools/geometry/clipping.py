"""The region that two solids share, for drawing."""

import math
from collections.abc import Iterator

from scalesling_tools.geometry.polygons import Outline, edges, turn
from scalesling_tools.geometry.solids import Piece, Solid

_DISC_SIDES = 48


def shared_regions(first: Solid, second: Solid) -> Iterator[Outline]:
    """Sutherland-Hodgman clipping of each pair of convex pieces."""
    for a in first.pieces:
        for b in (b for b in second.pieces if a.bounds.near(b.bounds, 0)):
            region = list(_outline(a))
            for start, end in edges(_outline(b)):
                kept = []
                for p, q in edges(region) if region else ():
                    side_p, side_q = turn(start, end, p), turn(start, end, q)
                    if side_p >= 0:
                        kept.append(p)
                    if side_p * side_q < 0:
                        share = side_p / (side_p - side_q)
                        kept.append((p[0] + share * (q[0] - p[0]), p[1] + share * (q[1] - p[1])))
                region = kept
            if len(region) >= 3:
                yield tuple(region)


def _outline(piece: Piece) -> Outline:
    if not piece.radius:
        return piece.points
    (x, y), turns = piece.points[0], (math.tau * step / _DISC_SIDES for step in range(_DISC_SIDES))
    return tuple((x + piece.radius * math.cos(angle), y + piece.radius * math.sin(angle)) for angle in turns)

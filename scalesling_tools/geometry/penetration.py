"""How deep two solids lie in each other: the length of the shortest move that parts them.

For convex shapes that is the separating-axis distance. For a concave one, leaving one piece may mean
entering another, so the move is sought outside every pair of pieces at once.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations

from scalesling_tools.geometry.polygons import Outline, around_circle, convex_hull, edges
from scalesling_tools.geometry.poses import Bounds
from scalesling_tools.geometry.separation import nearest_on_segment, separation
from scalesling_tools.geometry.solids import Piece, Solid, near_pieces, piece_of
from scalesling_tools.model.shapes import Vec
from scalesling_tools.model.tolerances import ROUNDING

_ORIGIN = (0.0, 0.0)
# With more pairs than this in reach, the deepest pair gives the depth, which may understate it.
_MOST_PIECE_PAIRS = 400
_MOST_PIECES = 48
_DISC_SIDES = 32
Segment = tuple[Vec, Vec]


def way_out(first: Solid, second: Solid) -> Vec | None:
    """The shortest move of `first` that ends its overlap with `second`; None if there is no overlap."""
    if first.grid and not second.grid:
        move = way_out(second, first)
        return move and (-move[0], -move[1])
    noise = ROUNDING * (min(first.figure.reach, second.figure.reach) + min(_far(first), _far(second)))
    move = _deepest_piece_move(first, second, noise)
    if move is None or len(first.pieces) == len(second.pieces) == 1:
        return move
    if _deepest_piece_move(first.moved(*move), second, noise) is None:
        return move
    if (
        len(first.pieces) * len(second.pieces) > _MOST_PIECE_PAIRS
        or len(first.pieces) + len(second.pieces) > _MOST_PIECES
    ):
        return _nearby_way_out(first, second, math.hypot(*move), noise) or move
    if first.is_ball and not second.figure.welded:
        return _disc_way_out(first, second, noise)
    if second.is_ball and not first.figure.welded:
        dx, dy = _disc_way_out(second, first, noise)
        return -dx, -dy
    enough = _hull_move(first, second)
    return _polygon_way_out(near_pieces(first, second, math.hypot(*enough)), math.hypot(*enough), noise) or enough


def _nearby_way_out(first: Solid, second: Solid, least: float, noise: float) -> Vec | None:
    """The shortest move out, searching outwards among many pieces. None if too many come in reach."""
    reach = least
    while len(pairs := near_pieces(first, second, reach := 2 * reach)) <= _MOST_PIECE_PAIRS:
        if move := _polygon_way_out(pairs, reach, noise):
            return move
    return None


def _corners(piece: Piece) -> Outline:
    """A disc as a polygon that just holds it."""
    if not piece.radius:
        return piece.points
    return around_circle(piece.points[0], piece.radius / math.cos(math.pi / _DISC_SIDES), _DISC_SIDES)


def _far(solid: Solid) -> float:
    """A length for scaling tolerances.

    Coordinates lose precision with their distance from the origin, though far slower than ROUNDING.
    """
    return math.hypot(*solid.centre) / 1000


def _deepest_piece_move(first: Solid, second: Solid, noise: float) -> Vec | None:
    distance, (nx, ny) = min(
        (separation(a, b) for a, b in near_pieces(first, second, -noise)),
        default=(0.0, _ORIGIN),
    )
    return (-distance * nx, -distance * ny) if distance < -noise else None


def _hull_move(first: Solid, second: Solid) -> Vec:
    """A move that is sure to be enough: the one that parts the convex hulls."""
    hulls = [
        solid.pieces[0]
        if len(solid.pieces) == 1
        else piece_of(convex_hull([corner for piece in solid.pieces for corner in _corners(piece)]))
        for solid in (first, second)
    ]
    distance, (nx, ny) = separation(*hulls)
    return -distance * nx, -distance * ny


def _polygon_way_out(pairs: Sequence[tuple[Piece, Piece]], reach: float, noise: float) -> Vec | None:
    """The point nearest the origin outside the Minkowski differences of the pairs, if it is within reach."""
    best = None
    blocked_moves = [
        piece_of(convex_hull([(bx - ax, by - ay) for ax, ay in _corners(a) for bx, by in _corners(b)]))
        for a, b in pairs
    ]
    borders = sorted(
        (math.hypot(*nearest_on_segment(_ORIGIN, *border)), border)
        for region in blocked_moves
        for border in edges(region.points)
    )
    for distance, border in borders:
        if distance >= reach:
            break
        for stretch in _uncovered(border, blocked_moves, noise):
            if math.hypot(*(move := nearest_on_segment(_ORIGIN, *stretch))) < reach:
                best, reach = move, math.hypot(*move)
    return best


def _uncovered(segment: Segment, regions: list[Piece], noise: float) -> list[Segment]:
    """The stretches of a segment that lie inside none of the regions."""
    bounds = Bounds.around(segment)
    stretches = [(0.0, 1.0)]
    for region in regions:
        if not region.bounds.near(bounds, 0):
            continue
        enter, leave = _inside(segment, region, noise)
        if enter < leave:
            remains = [((low, min(high, enter)), (max(low, leave), high)) for low, high in stretches]
            stretches = [(low, high) for halves in remains for low, high in halves if low <= high]
            if not stretches:
                break
    (x, y), (end_x, end_y) = segment
    dx, dy = end_x - x, end_y - y
    return [((x + low * dx, y + low * dy), (x + high * dx, y + high * dy)) for low, high in stretches]


def _inside(segment: Segment, region: Piece, noise: float) -> tuple[float, float]:
    """The shares of a segment's length between which its line is inside a convex region."""
    (x, y), (end_x, end_y) = segment
    enter, leave = -math.inf, math.inf
    for (px, py), (nx, ny) in zip(region.points, region.normals, strict=True):
        outside = (x - px) * nx + (y - py) * ny + noise
        rate = (end_x - x) * nx + (end_y - y) * ny
        if rate < 0:
            enter = max(enter, -outside / rate)
        elif rate > 0:
            leave = min(leave, -outside / rate)
        elif outside >= 0:
            return math.inf, -math.inf
    return enter, leave


def _disc_way_out(disc: Solid, polygon: Solid, noise: float) -> Vec:
    """The nearest free place, among those where the disc touches the outline once or twice."""
    best = _hull_move(disc, polygon)
    (x, y), radius = disc.centre, disc.figure.radius
    enough = math.hypot(*best)
    outline = tuple((px - x, py - y) for px, py in polygon.pose.to_level(polygon.figure.outline))
    corners = [corner for corner in outline if math.hypot(*corner) <= enough + radius]
    lines = [
        ((nx, ny), start[0] * nx + start[1] * ny + radius)
        for (start, end), (nx, ny) in zip(edges(outline), piece_of(outline).normals, strict=True)
        if math.hypot(*nearest_on_segment(_ORIGIN, start, end)) <= enough + radius
    ]
    for distance, move in sorted((math.hypot(*move), move) for move in _touching(lines, corners, radius)):
        if distance >= enough:
            break
        if _deepest_piece_move(disc.moved(*move), polygon, noise) is None:
            return move
    return best


def _touching(lines: list[tuple[Vec, float]], corners: list[Vec], radius: float) -> Iterator[Vec]:
    """Yield the places where a disc just touches an outline.

    Candidate centres: on the lines (normal, offset) and the circles about the corners, and where they meet.
    """
    for (nx, ny), offset in lines:
        yield nx * offset, ny * offset
        for x, y in corners:
            yield from _line_meets_circle((nx, ny), offset, (x, y), radius)
    for x, y in corners:
        share = 1 - radius / (math.hypot(x, y) or math.inf)
        yield x * share, y * share
    for ((ax, ay), a_offset), ((bx, by), b_offset) in combinations(lines, 2):
        if abs(determinant := ax * by - ay * bx) > ROUNDING:
            yield (a_offset * by - b_offset * ay) / determinant, (ax * b_offset - bx * a_offset) / determinant
    for a, b in combinations(corners, 2):
        apart = math.dist(a, b)
        nx, ny = (b[0] - a[0]) / apart, (b[1] - a[1]) / apart
        yield from _line_meets_circle((nx, ny), a[0] * nx + a[1] * ny + apart / 2, a, radius)


def _line_meets_circle(normal: Vec, offset: float, centre: Vec, radius: float) -> Iterator[Vec]:
    (nx, ny), (x, y) = normal, centre
    across = offset - x * nx - y * ny
    if abs(across) <= radius:
        half_chord = math.sqrt(radius * radius - across * across)
        for along in (half_chord, -half_chord):
            yield x + across * nx - along * ny, y + across * ny + along * nx

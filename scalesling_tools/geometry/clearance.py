"""How far one solid can drop straight down before it lands on another."""

import math

from scalesling_tools.geometry.polygons import edges
from scalesling_tools.geometry.separation import face_distances
from scalesling_tools.geometry.solids import Piece, Solid
from scalesling_tools.model.shapes import Vec
from scalesling_tools.model.tolerances import WALL_SLOPE, Tolerances


def clearance(upper: Solid, lower: Solid, tolerances: Tolerances) -> float:
    """The drop until the two are the resting gap apart: 0 if they already are, infinite for a miss.

    Brushing down the side of a wall is a miss.
    """
    drop = math.inf
    for a in upper.pieces:
        for b in lower.pieces_near(a.bounds._replace(bottom=math.inf)) if lower.grid else lower.pieces:
            bearing = min(a.bounds.right - b.bounds.left, b.bounds.right - a.bounds.left)
            if bearing > tolerances.touch and a.bounds.top < b.bounds.bottom:
                drop = min(drop, _piece_clearance(a, b, tolerances))
    return drop


def _piece_clearance(upper: Piece, lower: Piece, tolerances: Tolerances) -> float:
    if upper.radius:
        return _disc_travel(upper, lower, 1, tolerances)
    if lower.radius:
        return _disc_travel(lower, upper, -1, tolerances)
    if upper.is_square_on and lower.is_square_on and upper.bounds.bottom <= lower.bounds.top:
        return max(0.0, lower.bounds.top - upper.bounds.bottom - tolerances.resting_gap)
    # Each face gives a distance, and the rate at which a drop closes it.
    faces = [
        (distance, sign * ny)
        for polygon, other, sign in ((lower, upper, -1), (upper, lower, 1))
        for distance, (_, ny) in zip(face_distances(polygon, other), polygon.normals, strict=True)
    ]
    parting = min(max(faces)[0], 0) - tolerances.touch
    if any(rate <= WALL_SLOPE and distance >= parting for distance, rate in faces):
        return math.inf
    return max(0.0, *((distance - tolerances.resting_gap) / rate for distance, rate in faces if rate > WALL_SLOPE))


def _disc_travel(disc: Piece, target: Piece, down: int, tolerances: Tolerances) -> float:
    """How far a disc goes, down (1) or up (-1), before it meets a piece."""
    x, y = disc.points[0]
    radius = disc.radius + target.radius + tolerances.resting_gap
    hits = [_travel_to_circle((x, y), corner, radius, down) for corner in target.points]
    if not target.radius:
        for ((ax, ay), (bx, _)), (nx, ny) in zip(edges(target.points), target.normals, strict=True):
            if -down * ny > WALL_SLOPE and min(ax, bx) <= x - nx * radius <= max(ax, bx):
                hits.append(((x - ax) * nx + (y - ay) * ny - radius) / (-down * ny))
    # A hit well behind the disc is on something that it has already passed.
    first = min(hits)
    return math.inf if first < -disc.radius else max(0.0, first)


def _travel_to_circle(point: Vec, centre: Vec, radius: float, down: int) -> float:
    rise_squared = radius * radius - (point[0] - centre[0]) ** 2
    ahead = down * (centre[1] - point[1])
    if rise_squared <= (WALL_SLOPE * radius) ** 2 or ahead <= 0:
        return math.inf
    return ahead - math.sqrt(rise_squared)

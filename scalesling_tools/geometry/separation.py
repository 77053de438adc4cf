"""The signed distance between two convex pieces: negative where they overlap."""

import math
from typing import NamedTuple

from scalesling_tools.geometry.polygons import edges
from scalesling_tools.geometry.solids import Piece
from scalesling_tools.model.shapes import Vec


class Separation(NamedTuple):
    distance: float
    normal: Vec
    """The way that the first piece must move to get further from the second."""


def separation(first: Piece, second: Piece) -> Separation:
    """The signed distance between two pieces, and its direction.

    Exact, except that two polygons nearest at their corners may be further apart than this says.
    """
    if first.radius:
        distance, normal = _from_piece(first.points[0], second)
        return Separation(distance - first.radius, normal)
    if second.radius:
        distance, (nx, ny) = _from_piece(second.points[0], first)
        return Separation(distance - second.radius, (-nx, -ny))
    distances = face_distances(second, first) + face_distances(first, second)
    best = max(range(len(distances)), key=distances.__getitem__)
    if best < len(second.normals):
        return Separation(distances[best], second.normals[best])
    nx, ny = first.normals[best - len(second.normals)]
    return Separation(distances[best], (-nx, -ny))


def face_distances(polygon: Piece, other: Piece) -> list[float]:
    """For each face of a polygon, how far outside it the other's nearest corner lies."""
    points = other.points
    return [
        min([(x - px) * nx + (y - py) * ny for x, y in points])
        for (px, py), (nx, ny) in zip(polygon.points, polygon.normals, strict=True)
    ]


def nearest_on_segment(point: Vec, start: Vec, end: Vec) -> Vec:
    dx, dy = end[0] - start[0], end[1] - start[1]
    along = ((point[0] - start[0]) * dx + (point[1] - start[1]) * dy) / (dx * dx + dy * dy or math.inf)
    along = min(1.0, max(0.0, along))
    return start[0] + along * dx, start[1] + along * dy


def _from_piece(point: Vec, piece: Piece) -> Separation:
    x, y = point
    if piece.radius:
        nearest, fallback = piece.points[0], (0.0, -1.0)
    else:
        outside, fallback = max(
            ((x - px) * nx + (y - py) * ny, (nx, ny))
            for (px, py), (nx, ny) in zip(piece.points, piece.normals, strict=True)
        )
        if outside <= 0:
            return Separation(outside, fallback)
        nearest = min(
            (nearest_on_segment(point, start, end) for start, end in edges(piece.points)),
            key=lambda candidate: math.dist(candidate, point),
        )
    distance = math.dist(nearest, point)
    normal = ((x - nearest[0]) / distance, (y - nearest[1]) / distance) if distance else fallback
    return Separation(distance - piece.radius, normal)

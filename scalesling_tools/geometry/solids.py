"""A shape put in its place: convex pieces in level coordinates."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from scalesling_tools.geometry import polygons
from scalesling_tools.geometry.figures import Figure
from scalesling_tools.geometry.polygons import Outline
from scalesling_tools.geometry.poses import Bounds, Pose
from scalesling_tools.model.settings import DriftOf
from scalesling_tools.model.shapes import Vec


class Piece(NamedTuple):
    """A convex polygon, or a disc: one point with a radius and no normals."""

    points: Outline
    normals: Outline
    """Outward and of unit length; normal i belongs to the edge that starts at point i."""
    radius: float
    bounds: Bounds
    is_square_on: bool
    """Whether it is a box that fills its bounds."""
    friction: float | None = None
    """None leaves it to the body."""


@dataclass(frozen=True, slots=True)
class Solid:
    figure: Figure
    pose: Pose
    pieces: tuple[Piece, ...]
    centre: Vec
    """The centre of mass."""
    bounds: Bounds

    @property
    def is_ball(self) -> bool:
        return self.figure.is_ball

    def moved(self, dx: float, dy: float, degrees: float = 0) -> "Solid":
        """Shifted, and turned about its centre of mass."""
        turned = Pose(self.centre[0] + dx, self.centre[1] + dy, self.pose.angle + degrees)
        ((x, y),) = turned.to_level([(-self.figure.centroid[0], -self.figure.centroid[1])])
        return place(self.figure, Pose(x, y, turned.angle))


def place(figure: Figure, pose: Pose) -> Solid:
    pieces = tuple([piece_of(pose.to_level(points), radius, friction) for points, radius, friction in figure.pieces])
    bounds = pieces[0].bounds if len(pieces) == 1 else Bounds.union([piece.bounds for piece in pieces])
    return Solid(figure, pose, pieces, pose.to_level([figure.centroid])[0], bounds)


def near_pieces(first: Solid, second: Solid, margin: float) -> list[tuple[Piece, Piece]]:
    """Each piece of one with each piece of the other that it may come within a margin of."""
    return [(a, b) for a in first.pieces for b in second.pieces if a.bounds.near(b.bounds, margin)]


def piece_of(points: Outline, radius: float = 0, friction: float | None = None) -> Piece:
    normals = []
    if not radius:
        for (ax, ay), (bx, by) in polygons.edges(points):
            length = math.hypot(bx - ax, by - ay) or math.inf
            normals.append(((by - ay) / length, (ax - bx) / length))
    return Piece(
        points,
        tuple(normals),
        radius,
        Bounds.around(points, radius),
        len(normals) == 4 and not any(nx * ny for nx, ny in normals),
        friction,
    )


def displacement(figure: Figure, start: Pose, end: Pose, measured: DriftOf = DriftOf.CORNERS) -> float:
    """How far the furthest-moved corner went, or the centre: a circle has nothing else."""
    if measured is DriftOf.CENTRES:
        return math.hypot(end.x - start.x, end.y - start.y)
    return max(map(math.dist, start.to_level(figure.outline), end.to_level(figure.outline)))

"""A shape put in its place: convex pieces in level coordinates."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from scalesling_tools.geometry import polygons
from scalesling_tools.geometry.figures import Figure
from scalesling_tools.geometry.piece_grid import PieceGrid
from scalesling_tools.geometry.polygons import Outline, around_circle
from scalesling_tools.geometry.poses import Bounds, Pose
from scalesling_tools.model.settings import DriftOf
from scalesling_tools.model.shapes import Vec

_MOST_PIECES_WITHOUT_A_GRID = 64

_DISC_SIDES = 48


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
    """A figure placed in the level."""

    figure: Figure
    pose: Pose
    pieces: tuple[Piece, ...]
    centre: Vec
    """The centre of mass."""
    bounds: Bounds
    grid: PieceGrid | None = field(default=None, compare=False, repr=False)

    def pieces_near(self, box: Bounds) -> Sequence[Piece]:
        """Every piece that meets a box, and perhaps a few others."""
        return [self.pieces[rank] for rank in self.grid.near(box)] if self.grid else self.pieces

    @property
    def is_ball(self) -> bool:
        return self.figure.is_ball

    def moved(self, dx: float, dy: float, degrees: float = 0) -> "Solid":
        """A copy that is shifted, and turned about its centre of mass."""
        turned = Pose(self.centre[0] + dx, self.centre[1] + dy, self.pose.angle + degrees)
        ((x, y),) = turned.to_level([(-self.figure.centroid[0], -self.figure.centroid[1])])
        return place(self.figure, Pose(x, y, turned.angle))


def place(figure: Figure, pose: Pose) -> Solid:
    pieces = tuple([piece_of(pose.to_level(points), radius, friction) for points, radius, friction in figure.pieces])
    bounds = pieces[0].bounds if len(pieces) == 1 else Bounds.union([piece.bounds for piece in pieces])
    grid = PieceGrid([piece.bounds for piece in pieces]) if len(pieces) > _MOST_PIECES_WITHOUT_A_GRID else None
    return Solid(figure, pose, pieces, pose.to_level([figure.centroid])[0], bounds, grid)


def near_pieces(first: Solid, second: Solid, margin: float) -> list[tuple[Piece, Piece]]:
    """Each piece of one with each piece of the other that it may come within a margin of."""
    if not (first.grid or second.grid):
        return [(a, b) for a in first.pieces for b in second.pieces if a.bounds.near(b.bounds, margin)]
    return [
        (a, b)
        for a in first.pieces_near(second.bounds.grown(abs(margin)))
        for b in second.pieces_near(a.bounds.grown(abs(margin)))
        if a.bounds.near(b.bounds, margin)
    ]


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


def outline_of(piece: Piece) -> Outline:
    return around_circle(piece.points[0], piece.radius, _DISC_SIDES) if piece.radius else piece.points

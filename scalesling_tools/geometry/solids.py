"""A shape put in its place: convex pieces in level coordinates."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from scalesling_tools.geometry import polygons
from scalesling_tools.geometry.polygons import Outline
from scalesling_tools.model.settings import DriftOf
from scalesling_tools.model.shapes import Box, Circle, Compound, Part, Polygon, Shape, Vec
from scalesling_tools.model.tolerances import QUARTER_TURN_SLACK, ROUND_FILL

_QUARTER_TURNS = ((1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0))


class Pose(NamedTuple):
    """Where a shape's own origin is, and its angle in degrees clockwise."""

    x: float
    y: float
    angle: float

    def to_level(self, points: Sequence[Vec]) -> Outline:
        cos, sin = _rotation(self.angle)
        return tuple([(self.x + x * cos - y * sin, self.y + x * sin + y * cos) for x, y in points])

    def to_local(self, points: Sequence[Vec]) -> Outline:
        return Pose(0, 0, -self.angle).to_level([(x - self.x, y - self.y) for x, y in points])


class Bounds(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @staticmethod
    def around(points: Sequence[Vec], margin: float = 0) -> "Bounds":
        xs, ys = zip(*points, strict=True)
        return Bounds(min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin)

    @staticmethod
    def union(boxes: Sequence["Bounds"]) -> "Bounds":
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return Bounds(min(lefts), min(tops), max(rights), max(bottoms))

    def grown(self, margin: float) -> "Bounds":
        return Bounds(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def near(self, other: "Bounds", margin: float) -> bool:
        return (
            self.left - margin <= other.right
            and other.left - margin <= self.right
            and self.top - margin <= other.bottom
            and other.top - margin <= self.bottom
        )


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


class Convex(NamedTuple):
    """A piece before it is placed."""

    points: Outline
    radius: float = 0
    friction: float | None = None


@dataclass(frozen=True, slots=True)
class Figure:
    """What is known about a shape before it is placed."""

    outline: Outline
    """The corners, and the centre of any circle. They are in order around it unless it is `welded`."""
    pieces: tuple[Convex, ...]
    radius: float
    """Of a ball, and otherwise 0."""
    area: float
    centroid: Vec
    gyration_squared: float
    reach: float
    """From the centroid to the furthest point."""
    thickness: float
    """Its narrowest width."""
    welded: bool = False
    """Whether it is made of several shapes."""

    @property
    def is_ball(self) -> bool:
        """Whether it is one circle about its centre of mass, so that turning changes nothing."""
        return self.radius > 0

    @property
    def is_round(self) -> bool:
        """Whether it rolls rather than topples, as a ball or an octagon does."""
        return self.area > ROUND_FILL * math.pi * self.reach**2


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


@lru_cache(maxsize=4096)
def figure_of(shape: Shape) -> Figure:
    match shape:
        case Circle(r):
            centre = (0.0, 0.0)
            return Figure((centre,), (Convex((centre,), r),), r, math.pi * r * r, centre, r * r / 2, r, 2 * r)
        case Box(w, h):
            corners = ((-w / 2, -h / 2), (w / 2, -h / 2), (w / 2, h / 2), (-w / 2, h / 2))
            return Figure(
                corners, (Convex(corners),), 0, w * h, (0, 0), (w * w + h * h) / 12, math.hypot(w, h) / 2, min(w, h)
            )
        case Polygon(vertices):
            outline = polygons.tidy(vertices)
            centre = polygons.centroid(outline)
            return Figure(
                outline,
                tuple(map(Convex, polygons.convex_pieces(outline))),
                0,
                polygons.signed_area(outline),
                centre,
                polygons.gyration_squared(outline),
                max(math.dist(centre, corner) for corner in outline),
                polygons.narrowest_width(outline),
            )
        case Compound(parts):
            return _welded(parts)


def _welded(parts: Sequence[Part]) -> Figure:
    """As in an engine, the mass of a place where two parts overlap counts twice."""
    placed = [(part, figure_of(part.shape), Pose(part.x, part.y, part.angle)) for part in parts]
    pieces = tuple(
        Convex(pose.to_level(piece.points), piece.radius, part.friction)
        for part, figure, pose in placed
        for piece in figure.pieces
    )
    masses = [part.density * figure.area for part, figure, _ in placed]
    centres = [pose.to_level([figure.centroid])[0] for _, figure, pose in placed]
    x, y = (fmean([centre[axis] for centre in centres], masses) for axis in (0, 1))
    spreads = [
        figure.gyration_squared + math.dist(centre, (x, y)) ** 2
        for (_, figure, _), centre in zip(placed, centres, strict=True)
    ]
    return Figure(
        outline=tuple(dict.fromkeys(point for piece in pieces for point in piece.points)),
        pieces=pieces,
        radius=0,
        area=sum(figure.area for _, figure, _ in placed),
        centroid=(x, y),
        gyration_squared=fmean(spreads, masses),
        reach=max(math.dist(point, (x, y)) + piece.radius for piece in pieces for point in piece.points),
        thickness=min(figure.thickness for _, figure, _ in placed),
        welded=True,
    )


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


def is_upright(degrees: float) -> bool:
    """Whether an angle is a quarter turn, or so near one that it only swaps a box's sides."""
    return abs(math.remainder(degrees, 90)) <= QUARTER_TURN_SLACK


def _rotation(degrees: float) -> Vec:
    """Cosine and sine, exact at quarter turns so that an upended plank has no float noise."""
    if degrees % 90 == 0:
        return _QUARTER_TURNS[int(degrees // 90) % 4]
    radians = math.radians(degrees)
    return math.cos(radians), math.sin(radians)

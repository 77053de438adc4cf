"""What is known about a shape before it is placed: its convex pieces, area, centre of mass and inertia."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from scalesling_tools.geometry import polygons
from scalesling_tools.geometry.polygons import Outline, around_circle, convex_hull
from scalesling_tools.geometry.poses import Bounds, Pose
from scalesling_tools.model.shapes import (
    Box,
    Capsule,
    Circle,
    Compound,
    Edges,
    Part,
    Polygon,
    Shape,
    Simple,
    Terrain,
    Vec,
)
from scalesling_tools.model.tolerances import ROUND_FILL, ROUNDING

# An edge is a box this thin, in its chain's lengths: far too thin to measure, and far thicker than rounding.
_EDGE_THICKNESS = 1e-7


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
    """The radius of a ball. Any other figure has 0."""
    area: float
    centroid: Vec
    gyration_squared: float
    reach: float
    """The distance from the centroid to the furthest point."""
    thickness: float
    """Its narrowest width."""
    welded: bool = False
    """Whether it is made of several shapes."""
    hull_area: float | None = None
    """The area of the hull of a compound figure, which may be hollow or have no area at all."""

    @property
    def size(self) -> float:
        """The side of a square as large as it looks."""
        return math.sqrt(self.hull_area or self.area)

    @property
    def is_disc(self) -> bool:
        """Whether it is one circle, wherever its centre of mass is."""
        return len(self.pieces) == 1 and self.pieces[0].radius > 0

    @property
    def is_ball(self) -> bool:
        """Whether it is one circle about its centre of mass, so that turning changes nothing."""
        return self.radius > 0

    @property
    def is_round(self) -> bool:
        """Whether it rolls rather than topples, as a ball or an octagon does."""
        return self.is_disc or self.size**2 > ROUND_FILL * math.pi * self.reach**2


def figure_of(shape: Shape) -> Figure:
    return _of_terrain(shape) if isinstance(shape, Terrain) else _of_shape(shape)


@lru_cache(maxsize=4096)
def _of_shape(shape: Simple | Compound) -> Figure:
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
            # A shape that a size or a scale has stretched to a sliver would be tidied away.
            outline = outline if len(outline) >= 3 else polygons.convex_hull(vertices)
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
        case Capsule(w, h):
            return _capsule(w, h)
        case Edges(points):
            thickness = _EDGE_THICKNESS * sum(map(math.dist, points, points[1:]))
            chain = _welded([edge_part(start, end, thickness) for start, end in pairwise(points) if start != end])
            return replace(chain, outline=points, thickness=0)
        case Compound(parts, centre_of_mass):
            return _welded(parts, centre_of_mass)


def edge_part(start: Vec, end: Vec, thickness: float) -> Part:
    dx, dy = end[0] - start[0], end[1] - start[1]
    degrees = math.degrees(math.atan2(dy, dx))
    return Part(Box(math.hypot(dx, dy), thickness), start[0] + dx / 2, start[1] + dy / 2, degrees)


def _capsule(w: float, h: float) -> Figure:
    r, straight = min(w, h) / 2, abs(w - h)
    if straight <= ROUNDING * r:
        return figure_of(Circle(r))
    box, (x, y) = (Box(straight, h), (straight / 2, 0.0)) if w > h else (Box(w, straight), (0.0, straight / 2))
    middle, ends = box.w * box.h, math.pi * r * r
    spread_of_ends = r * r / 2 + straight**2 / 4 + 4 * r * straight / (3 * math.pi)
    return replace(
        _welded([Part(box), Part(Circle(r), x, y), Part(Circle(r), -x, -y)]),
        area=middle + ends,
        centroid=(0, 0),
        gyration_squared=fmean([(box.w**2 + box.h**2) / 12, spread_of_ends], [middle, ends]),
        thickness=2 * r,
    )


@lru_cache(maxsize=8)
def _of_terrain(terrain: Terrain) -> Figure:
    """The figure of a terrain. It never moves, so its bounding box stands in for its outline."""
    left, top, right, bottom = Bounds.around([point for border in terrain.borders for point in border])
    box = figure_of(Polygon(((left, top), (right, top), (right, bottom), (left, bottom))))
    return replace(box, pieces=tuple(map(Convex, terrain.pieces)), thickness=terrain.thickness, welded=True)


def _welded(parts: Sequence[Part], centre_of_mass: Vec | None = None) -> Figure:
    """The figure of several parts. As in an engine, mass counts twice where parts overlap."""
    placed = [(part, figure_of(part.shape), Pose(part.x, part.y, part.angle)) for part in parts]
    pieces = tuple(
        Convex(pose.to_level(piece.points), piece.radius, part.friction)
        for part, figure, pose in placed
        for piece in figure.pieces
    )
    masses = [(part.density or 1) * figure.area for part, figure, _ in placed]
    centres = [pose.to_level([figure.centroid])[0] for _, figure, pose in placed]
    x, y = centre_of_mass or (fmean([centre[axis] for centre in centres], masses) for axis in (0, 1))
    (first, radius, _), *others = pieces
    is_ball = not others and math.dist(first[0], (x, y)) <= ROUNDING * radius
    rims = (around_circle(points[0], radius, 16) if radius else points for points, radius, _ in pieces)
    spreads = [
        figure.gyration_squared + math.dist(centre, (x, y)) ** 2
        for (_, figure, _), centre in zip(placed, centres, strict=True)
    ]
    return Figure(
        outline=tuple(dict.fromkeys(point for piece in pieces for point in piece.points)),
        pieces=pieces,
        radius=radius if is_ball else 0,
        area=sum(figure.area for _, figure, _ in placed),
        centroid=(x, y),
        gyration_squared=fmean(spreads, masses),
        reach=max(math.dist(point, (x, y)) + piece.radius for piece in pieces for point in piece.points),
        thickness=min(figure.thickness for _, figure, _ in placed),
        welded=True,
        hull_area=None if is_ball else polygons.signed_area(convex_hull([point for rim in rims for point in rim])),
    )

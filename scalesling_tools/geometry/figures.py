"""What is known about a shape before it is placed: its convex pieces, area, centre of mass and inertia."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from scalesling_tools.geometry import polygons
from scalesling_tools.geometry.polygons import Outline
from scalesling_tools.geometry.poses import Pose
from scalesling_tools.model.shapes import Box, Circle, Compound, Part, Polygon, Shape, Vec
from scalesling_tools.model.tolerances import ROUND_FILL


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

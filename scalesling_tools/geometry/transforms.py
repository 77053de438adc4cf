"""Shapes under an editor's transforms, which may stretch, mirror and skew them."""

import math
from dataclasses import replace
from typing import NamedTuple, cast

from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.geometry.polygons import Outline, around_circle, convex_hull
from scalesling_tools.geometry.poses import Pose
from scalesling_tools.geometry.solids import place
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

ELLIPSE_SIDES = 32
# Editors save a few digits, so a right angle or an even scale may be out by this share.
_SLACK = 1e-4


class Affine(NamedTuple):
    """A 2D transform: where the x axis, the y axis and the origin go."""

    across: Vec = (1, 0)
    down: Vec = (0, 1)
    origin: Vec = (0, 0)

    @staticmethod
    def of(pose: Pose, scale: Vec = (1, 1)) -> "Affine":
        across, down = Pose(0, 0, pose.angle).to_level([(scale[0], 0), (0, scale[1])])
        return Affine(across, down, (pose.x, pose.y))

    def vector(self, step: Vec) -> Vec:
        (ax, ay), (dx, dy), (x, y) = self.across, self.down, step
        return ax * x + dx * y, ay * x + dy * y

    def point(self, point: Vec) -> Vec:
        x, y = self.vector(point)
        return self.origin[0] + x, self.origin[1] + y

    def __matmul__(self, inner: "Affine") -> "Affine":
        return Affine(self.vector(inner.across), self.vector(inner.down), self.point(inner.origin))

    @property
    def determinant(self) -> float:
        return self.across[0] * self.down[1] - self.across[1] * self.down[0]

    @property
    def scale(self) -> Vec:
        return math.hypot(*self.across), math.hypot(*self.down)

    @property
    def pose(self) -> Pose:
        return Pose(*self.origin, round(math.degrees(math.atan2(self.across[1], self.across[0])), 9) + 0.0)

    def inverse(self) -> "Affine":
        (ax, ay), (dx, dy), area = self.across, self.down, self.determinant
        linear = Affine((dy / area, -ay / area), (-dx / area, ax / area))
        return linear._replace(origin=linear.vector((-self.origin[0], -self.origin[1])))


def transformed(part: Part, outer: Affine) -> Part:
    """A part under a transform. A box, circle or capsule stays one where it can, and else becomes a polygon."""
    whole = outer @ Affine.of(Pose(part.x, part.y, part.angle))
    across, down = whole.scale
    square = abs(abs(whole.determinant) - across * down) <= _SLACK**2 * across * down
    even = square and math.isclose(across, down, rel_tol=_SLACK)
    shape: Simple
    match part.shape:
        case Box(w, h) if square:
            shape = Box(w * across, h * down)
        case Circle(r) if even:
            shape = Circle(r * across)
        case Capsule(w, h) if even:
            shape = Capsule(w * across, h * down)
        case Edges(points):
            return replace(part, shape=Edges(tuple(map(whole.point, points))), x=0, y=0, angle=0)
        case _:
            return replace(part, shape=Polygon(tuple(map(whole.point, _corners(part.shape)))), x=0, y=0, angle=0)
    x, y, angle = whole.pose
    return replace(part, shape=shape, x=x, y=y, angle=0 if isinstance(shape, Circle) else math.remainder(angle, 180))


def _corners(shape: Simple) -> Outline:
    if isinstance(shape, Polygon):
        return shape.vertices
    rims = (around_circle(points[0], r, ELLIPSE_SIDES) if r else points for points, r, _ in figure_of(shape).pieces)
    return convex_hull([point for rim in rims for point in rim])


def centred(shape: Shape) -> tuple[Shape, Vec]:
    """The shape moved so that its bounding box is centred on the origin, and where that centre was."""
    if isinstance(shape, Terrain | Box | Circle | Capsule):
        return shape, (0, 0)
    left, top, right, bottom = place(figure_of(shape), Pose(0, 0, 0)).bounds
    x, y = (left + right) / 2, (top + bottom) / 2
    if isinstance(shape, Edges):
        return shape, (0, 0)
    if isinstance(shape, Polygon):
        return Polygon(tuple((px - x, py - y) for px, py in shape.vertices)), (x, y)
    first, *others = shape.parts
    if not others and shape.centre is None and first == Part(first.shape, first.x, first.y):
        inner, (x, y) = centred(first.shape)
        return inner, (first.x + x, first.y + y)
    parts = tuple(replace(part, x=part.x - x, y=part.y - y) for part in shape.parts)
    return Compound(parts, shape.centre and (shape.centre[0] - x, shape.centre[1] - y)), (x, y)


def upside_down(shape: Shape) -> Shape:
    """Flips a shape from a file in which y points up."""
    match shape:
        case Polygon(points) | Edges(points):
            return type(shape)(tuple((x, 0.0 - y) for x, y in points))
        case Compound(parts):
            mirrored = (
                replace(part, shape=cast(Simple, upside_down(part.shape)), y=0.0 - part.y, angle=0.0 - part.angle)
                for part in parts
            )
            return Compound(tuple(mirrored))
    return shape

"""Where something is: its pose, and the box around it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from scalesling_tools.geometry.polygons import Outline
from scalesling_tools.model.shapes import Vec
from scalesling_tools.model.tolerances import QUARTER_TURN_SLACK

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

    def gap_to(self, other: "Bounds") -> Vec:
        """How far another box lies beyond this one, across and down."""
        return (
            max(0, other.left - self.right) + min(0, other.right - self.left),
            max(0, other.top - self.bottom) + min(0, other.bottom - self.top),
        )

    def holds(self, other: "Bounds") -> bool:
        return Bounds.union([self, other]) == self

    def grown(self, margin: float) -> "Bounds":
        return Bounds(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def near(self, other: "Bounds", margin: float) -> bool:
        return (
            self.left - margin <= other.right
            and other.left - margin <= self.right
            and self.top - margin <= other.bottom
            and other.top - margin <= self.bottom
        )


def is_upright(degrees: float) -> bool:
    """Whether an angle is a quarter turn, or so near one that it only swaps a box's sides."""
    return abs(math.remainder(degrees, 90)) <= QUARTER_TURN_SLACK


def _rotation(degrees: float) -> Vec:
    """Cosine and sine, exact at quarter turns so that an upended plank has no float noise."""
    if degrees % 90 == 0:
        return _QUARTER_TURNS[int(degrees // 90) % 4]
    radians = math.radians(degrees)
    return math.cos(radians), math.sin(radians)

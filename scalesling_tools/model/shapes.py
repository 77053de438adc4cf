"""Outlines, about an object's own position and before its rotation."""

from dataclasses import dataclass

Vec = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Box:
    w: float
    h: float


@dataclass(frozen=True, slots=True)
class Circle:
    r: float


@dataclass(frozen=True, slots=True)
class Polygon:
    """A simple polygon, convex or not, wound either way."""

    vertices: tuple[Vec, ...]


Shape = Box | Circle | Polygon

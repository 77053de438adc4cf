"""Outlines, about an object's own position and before its rotation."""

from collections.abc import Callable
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


def shape_keys(shape: Shape, number: Callable[[float], float]) -> dict[str, object]:
    """A shape as the native format has it, with each length passed through `number`."""
    match shape:
        case Box(w, h):
            return {"w": number(w), "h": number(h)}
        case Circle(r):
            return {"r": number(r)}
        case Polygon(vertices):
            return {"vertices": [[number(x), number(y)] for x, y in vertices]}

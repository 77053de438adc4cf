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


Simple = Box | Circle | Polygon


@dataclass(frozen=True, slots=True)
class Part:
    """One of a body's shapes, placed in the body's own frame."""

    shape: Simple
    x: float = 0
    y: float = 0
    angle: float = 0
    density: float = 1
    """Only its ratio to that of the other parts matters here: the object has the mass."""
    friction: float | None = None
    """None leaves it to the object."""


@dataclass(frozen=True, slots=True)
class Compound:
    """Several shapes that move as one rigid body. They may overlap."""

    parts: tuple[Part, ...]


Shape = Simple | Compound


def shape_keys(shape: Shape, number: Callable[[float], float]) -> dict[str, object]:
    """A shape as the native format has it, with each length passed through `number`."""
    match shape:
        case Box(w, h):
            return {"w": number(w), "h": number(h)}
        case Circle(r):
            return {"r": number(r)}
        case Polygon(vertices):
            return {"vertices": [[number(x), number(y)] for x, y in vertices]}
        case Compound(parts):
            places = ({"x": number(part.x), "y": number(part.y), "angle": number(part.angle)} for part in parts)
            return {"parts": [at | shape_keys(part.shape, number) for at, part in zip(places, parts, strict=True)]}

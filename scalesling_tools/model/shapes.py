"""The shapes that an object can have, about its own position and before its rotation."""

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


@dataclass(frozen=True, slots=True)
class Capsule:
    """A box whose two shorter sides are rounded off in full."""

    w: float
    h: float


@dataclass(frozen=True, slots=True)
class Edges:
    """An open chain of points, with no thickness."""

    points: tuple[Vec, ...]


Simple = Box | Circle | Polygon | Capsule | Edges


@dataclass(frozen=True, slots=True)
class Part:
    """One of a body's shapes, placed in the body's own frame."""

    shape: Simple
    x: float = 0
    y: float = 0
    angle: float = 0
    density: float | None = None
    friction: float | None = None
    """None leaves either to the object."""


@dataclass(frozen=True, slots=True)
class Compound:
    """Several shapes that move as one rigid body. They may overlap."""

    parts: tuple[Part, ...]
    centre: Vec | None = None
    """The centre of mass, where an engine does not take that from the shapes."""


@dataclass(frozen=True, slots=True, eq=False)
class Terrain:
    """The solid tiles of a layer, united."""

    borders: tuple[tuple[Vec, ...], ...]
    """A hole's runs the other way round."""
    pieces: tuple[tuple[Vec, ...], ...]
    thickness: float
    """The thickness of its thinnest tile."""


Shape = Simple | Compound | Terrain


def parts_of(shape: Shape) -> tuple[Part, ...]:
    if isinstance(shape, Terrain):
        return tuple(Part(Polygon(piece)) for piece in shape.pieces)
    return shape.parts if isinstance(shape, Compound) else (Part(shape),)


def described(shape: Shape, number: Callable[[float], str]) -> str:
    match shape:
        case Box(w, h) | Capsule(w, h):
            return f"{'box' if isinstance(shape, Box) else 'capsule'} {number(w)} x {number(h)}"
        case Circle(r):
            return f"circle r {number(r)}"
        case Polygon(vertices):
            return f"polygon of {len(vertices)}"
        case Edges(points):
            return f"chain of {len(points)}"
        case Compound(parts):
            return f"{len(parts)} parts"
        case Terrain():
            return "terrain"


def shape_keys(shape: Shape, number: Callable[[float], float]) -> dict[str, object]:
    """A shape as the native format has it, with each length passed through `number`."""
    match shape:
        case Box(w, h):
            return {"w": number(w), "h": number(h)}
        case Circle(r):
            return {"r": number(r)}
        case Polygon(vertices):
            return {"vertices": [[number(x), number(y)] for x, y in vertices]}
        case Capsule(w, h):
            return {"shape": "capsule", "w": number(w), "h": number(h)}
        case Edges(points):
            return {"edges": [[number(x), number(y)] for x, y in points]}
        case Compound() | Terrain():
            parts = parts_of(shape)
            places = ({"x": number(part.x), "y": number(part.y), "angle": number(part.angle)} for part in parts)
            return {"parts": [at | shape_keys(part.shape, number) for at, part in zip(places, parts, strict=True)]}

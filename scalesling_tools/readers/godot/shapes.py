"""Godot's collision shapes."""

import math
from typing import Any

from scalesling_tools.geometry.polygons import convex_hull
from scalesling_tools.model.shapes import Box, Capsule, Circle, Part
from scalesling_tools.readers.godot.resources import Values
from scalesling_tools.readers.scenes.outlines import chained, filled
from scalesling_tools.readers.scenes.projects import MissingError

# How long and how deep an endless boundary is made: far beyond any level, and still exact in floats.
_BOUNDARY = 100_000, 10_000


def parts_of_node(node: Values, version: int) -> list[Part]:
    """Of a CollisionShape2D or CollisionPolygon2D, in its own space. Raises MissingError."""
    if node.kind == "CollisionPolygon2D":
        points = node.points("polygon")
        return chained([*points, *points[:1]]) if node.number("build_mode") == 1 else filled([points])
    shape = node.resource("shape")
    return parts_of_shape(shape, version) if shape else []


def parts_of_shape(shape: Values, version: int) -> list[Part]:
    radius = abs(shape.number("radius", 10))
    match shape.kind:
        case "RectangleShape2D":
            across, down = shape.pair("extents", (10, 10))
            return [Part(Box(*map(abs, shape.pair("size", (2 * across, 2 * down)))))]
        case "CircleShape2D":
            return [Part(Circle(radius))]
        case "CapsuleShape2D":
            height = shape.number("height", 20) + 2 * radius if version == 3 else shape.number("height", 30)
            return [Part(Capsule(2 * radius, max(height, 2 * radius)))]
        case "SegmentShape2D":
            return chained([shape.pair("a"), shape.pair("b", (0, 10))])
        case "ConvexPolygonShape2D":
            return filled([convex_hull(shape.points("points"))])
        case "ConcavePolygonShape2D":
            ends = shape.points("segments")
            return [part for pair in zip(ends[::2], ends[1::2], strict=False) for part in chained(pair)]
        case "LineShape2D" | "WorldBoundaryShape2D":
            nx, ny = shape.pair("normal", (0, -1))
            out = (shape.number("distance", shape.number("d")) - _BOUNDARY[1] / 2) / (math.hypot(nx, ny) or 1)
            return [Part(Box(*_BOUNDARY), nx * out, ny * out, math.degrees(math.atan2(nx, -ny)))]
    raise MissingError(f"a {shape.kind} is not modelled")


def surface_of(owner: Values, key: str) -> dict[str, Any]:
    """Native values for the physics material under a key."""
    material = owner.resource(key) or owner
    bounce = material.number("bounce")
    return {
        "friction": abs(material.number("friction", 1)),
        "rough": material.flag("rough"),
        "bounce": -bounce if material.flag("absorbent") else bounce,
    }

"""Reads Godot's collision shapes and physics materials."""

import math
from collections.abc import Iterable
from itertools import product
from statistics import fmean
from typing import Any

from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.geometry.polygons import convex_hull
from scalesling_tools.geometry.poses import Bounds, Pose
from scalesling_tools.geometry.solids import place
from scalesling_tools.geometry.transforms import transformed
from scalesling_tools.model.shapes import Box, Capsule, Circle, Part, Polygon, Vec
from scalesling_tools.readers.godot.properties import unread_keys
from scalesling_tools.readers.godot.resources import PropertySet
from scalesling_tools.readers.godot.tree import SceneNode
from scalesling_tools.readers.scenes.contents import not_modelled
from scalesling_tools.readers.scenes.outlines import chained, filled, has_size, region_of
from scalesling_tools.readers.scenes.projects import MissingError

# How long and how deep an endless boundary is made: far beyond any level, and still exact in floats.
_BOUNDARY = 100_000, 10_000
_BOX_GROWTH = 0.05
SHAPE_NODES = ("CollisionShape2D", "CollisionPolygon2D")


def parts_of_node(node: PropertySet, version: int) -> list[Part]:
    """The parts of a CollisionShape2D or CollisionPolygon2D, in its own space. Raises MissingError."""
    if node.kind == "CollisionPolygon2D":
        points = node.points("polygon")
        return chained([*points, *points[:1]]) if node.number("build_mode") == 1 else filled([points])
    shape = node.resource("shape")
    return parts_of_shape(shape, version) if shape else []


def parts_of_shape(shape: PropertySet, version: int) -> list[Part]:
    if keys := list(unread_keys(shape)):
        raise MissingError(not_modelled(keys))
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
            out = shape.number("distance", shape.number("d")) - _BOUNDARY[1] / 2 / (math.hypot(nx, ny) or 1)
            return [Part(Box(*_BOUNDARY), nx * out, ny * out, math.degrees(math.atan2(nx, -ny)))]
    raise MissingError(f"a {shape.kind} is not modelled")


def surface_of(owner: PropertySet, key: str) -> dict[str, Any]:
    """Native values for the physics material under a key."""
    material = owner.resource(key) or owner
    if material is not owner and (keys := list(unread_keys(material))):
        raise MissingError(not_modelled(keys))
    bounce = material.number("bounce")
    return {
        "friction": abs(material.number("friction", 1)),
        "rough": material.flag("rough"),
        "bounce": -bounce if material.flag("absorbent") else bounce,
    }


def centre_of_mass(nodes: Iterable[SceneNode]) -> Vec:
    """The centre of mass as Godot 4 finds it: the mean of the shapes' origins, weighted by their bounding boxes."""
    origins, areas = [], []
    for node in nodes:
        for part in filter(has_size, parts_of_node(node, 4)):
            whole = place(figure_of(part.shape), Pose(part.x, part.y, part.angle))
            for own in [piece.bounds for piece in whole.pieces] if isinstance(part.shape, Polygon) else [whole.bounds]:
                box = Bounds.around([node.world.point(corner) for corner in product(own[::2], own[1::2])])
                w, h = box.right - box.left, box.bottom - box.top
                origins.append(node.local.origin)
                areas.append((w + _BOX_GROWTH * (w + h)) * (h + _BOX_GROWTH * (w + h)))
    x, y = (fmean([origin[axis] for origin in origins], areas) if sum(areas) else 0 for axis in (0, 1))
    return x, y


def region_of_shapes(nodes: Iterable[SceneNode], version: int) -> Bounds | None:
    shapes = (node for node in nodes if node.kind in SHAPE_NODES)
    return region_of([transformed(part, shape.world) for shape in shapes for part in parts_of_node(shape, version)])

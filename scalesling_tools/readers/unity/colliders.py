"""Unity's 2D colliders."""

from collections.abc import Sequence
from itertools import pairwise

from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.geometry.polygons import around_circle, convex_hull
from scalesling_tools.geometry.transforms import Affine, transformed
from scalesling_tools.model.shapes import Box, Capsule, Circle, Part, Polygon, Vec
from scalesling_tools.readers.scenes.outlines import chained, filled, rounded_edge
from scalesling_tools.readers.scenes.projects import MissingError
from scalesling_tools.readers.unity.assets import Thing

_CORNER_SIDES = 16


def parts_of_collider(collider: Thing, frame: Affine) -> list[Part]:
    """`frame` takes its game object's space, with y down, to its body's. Raises MissingError."""
    x, y = _point(collider, "m_Offset")
    frame = frame @ Affine(origin=(x, y))
    (across, down), rounding = frame.scale, collider.number("m_EdgeRadius")
    w, h = map(abs, collider.pair("m_Size", 1))
    match collider.kind:
        case "BoxCollider2D":
            box = transformed(Part(Box(w, h)), frame)
            if rounding <= 0:
                return [box]
            corners = map(frame.point, figure_of(Box(w, h)).outline)
            rims = [point for corner in corners for point in around_circle(corner, rounding, _CORNER_SIDES)]
            return [Part(Polygon(convex_hull(rims)))]
        case "CircleCollider2D":
            return [Part(Circle(collider.number("m_Radius", 0.5) * max(across, down)), *frame.origin)]
        case "CapsuleCollider2D":
            w, h = w * across, h * down
            return [
                Part(Capsule(max(w, h), h) if collider.number("m_Direction") else Capsule(w, max(w, h)), *frame.pose)
            ]
        case "PolygonCollider2D":
            return filled([_path(collider, path, frame) for path in collider.members("m_Points.m_Paths")])
        case "EdgeCollider2D":
            return _edges(_path(collider, "m_Points", frame), rounding)
        case "CompositeCollider2D":
            paths = [_path(collider, path, frame) for path in collider.members("m_CompositePaths.m_Paths")]
            if collider.number("m_GeometryType"):
                return filled(paths)
            return [part for path in paths for part in _edges([*path, *path[:1]], rounding)]
    raise MissingError(f"a {collider.kind} is not modelled")


def _point(collider: Thing, path: str) -> Vec:
    x, y = collider.pair(path)
    return x, 0.0 - y


def _path(collider: Thing, path: str, frame: Affine) -> list[Vec]:
    return [frame.point(_point(collider, member)) for member in collider.members(path)]


def _edges(points: Sequence[Vec], rounding: float) -> list[Part]:
    chain = chained(points)
    return [rounded_edge(*ends, rounding) for ends in pairwise(points)] if chain and rounding > 0 else chain

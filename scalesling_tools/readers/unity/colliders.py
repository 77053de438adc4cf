"""Turns Unity's 2D colliders into the parts of a body."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import pairwise

from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.geometry.polygons import around_circle, convex_hull
from scalesling_tools.geometry.poses import Bounds
from scalesling_tools.geometry.transforms import Affine, transformed
from scalesling_tools.model.shapes import Box, Capsule, Circle, Part, Polygon, Vec
from scalesling_tools.readers.scenes.outlines import chained, filled, has_crossed_sliver, region_of, rounded_edge
from scalesling_tools.readers.scenes.projects import MissingError
from scalesling_tools.readers.unity.assets import UnityObject
from scalesling_tools.readers.unity.hierarchy import GameObject
from scalesling_tools.readers.unity.tiling import tiling_of

_CORNER_SIDES = 16


def parts_of_collider(collider: UnityObject, frame: Affine, sprite: UnityObject | None) -> list[Part]:
    """Return a collider's solid parts.

    `frame` takes its game object's space, with y down, to its body's. Raises MissingError.
    """
    if collider.kind == "CompositeCollider2D":
        # Its paths are saved at their size in the world.
        frame = Affine.of(frame.pose)
    axes = tiling_of(collider, sprite)
    x, y = (0, 0) if axes else _point(collider, "m_Offset")
    frame = frame @ Affine(origin=(x, y))
    (across, down), rounding = frame.scale, collider.number("m_EdgeRadius")
    w, h = map(abs, collider.pair("m_Size", 1))
    match collider.kind:
        case "BoxCollider2D":
            if not axes:
                return [_box(w, h, frame, rounding)]
            columns, rows = (
                axis.spans(at - size / 2, at + size / 2)
                for axis, at, size in zip(axes, collider.pair("m_Offset"), (w, h), strict=True)
            )
            return [
                _box(
                    right - left,
                    top - bottom,
                    frame @ Affine(origin=((left + right) / 2, -(bottom + top) / 2)),
                    rounding,
                )
                for left, right in columns
                for bottom, top in rows
            ]
        case "PolygonCollider2D" if axes:
            if any(axis.repeats for axis in axes):
                raise MissingError("Auto Tiling of a polygon is not modelled")
            (x, y), saved = collider.pair("m_Offset"), collider.members("m_Points.m_Paths")
            outlines = ([collider.pair(member) for member in collider.members(path)] for path in saved)
            return filled(
                [
                    [frame.point((axes[0].stretched(px + x), -axes[1].stretched(py + y))) for px, py in outline]
                    for outline in outlines
                ]
            )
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


def has_sliver(collider: UnityObject) -> bool:
    paths = collider.members("m_Points.m_Paths") if collider.kind == "PolygonCollider2D" else ()
    return has_crossed_sliver([_path(collider, path, Affine()) for path in paths])


def uncut_region(collider: UnityObject, node: GameObject) -> Bounds | None:
    """For an Auto Tiling box that is larger than its tile: all that it would cover if it were not cut to fit."""
    axes = tiling_of(collider, node.component("SpriteRenderer")) if collider.kind == "BoxCollider2D" else []
    offset, size = collider.pair("m_Offset"), [abs(side) for side in collider.pair("m_Size", 1)]
    if not any(
        axis.overhangs(at - side / 2, at + side / 2) for axis, at, side in zip(axes, offset, size, strict=False)
    ):
        return None
    w, h = (side + abs(axis.new - axis.old) for axis, side in zip(axes, size, strict=True))
    x, y = (at + (0.5 - axis.pivot) * (axis.new - axis.old) for axis, at in zip(axes, offset, strict=True))
    return region_of([transformed(Part(Box(w, h), x, -y), node.world)])


def _box(w: float, h: float, frame: Affine, rounding: float) -> Part:
    if rounding <= 0:
        return transformed(Part(Box(w, h)), frame)
    corners = map(frame.point, figure_of(Box(w, h)).outline)
    return Part(
        Polygon(convex_hull([point for corner in corners for point in around_circle(corner, rounding, _CORNER_SIDES)]))
    )


def _point(collider: UnityObject, path: str) -> Vec:
    x, y = collider.pair(path)
    return x, 0.0 - y


def _path(collider: UnityObject, path: str, frame: Affine) -> list[Vec]:
    return [frame.point(_point(collider, member)) for member in collider.members(path)]


def _edges(points: Sequence[Vec], rounding: float) -> list[Part]:
    chain = chained(points)
    return [rounded_edge(*ends, rounding) for ends in pairwise(points)] if chain and rounding > 0 else chain


def region_of_colliders(node: GameObject, colliders: Iterable[UnityObject]) -> Bounds | None:
    sprite = node.component("SpriteRenderer")
    with suppress(MissingError):
        return region_of([part for thing in colliders for part in parts_of_collider(thing, node.world, sprite)])
    return None

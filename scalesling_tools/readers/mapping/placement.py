"""Converts a record's position to the native frame: axes, anchors, angles and half-extents."""

import math
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from scalesling_tools.config.mapping import ANCHORS, CENTROID
from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.geometry.poses import Bounds, Pose
from scalesling_tools.geometry.solids import place
from scalesling_tools.geometry.transforms import ELLIPSE_SIDES, centred
from scalesling_tools.model.shapes import Box, Capsule, Circle, Edges, Polygon, Shape, Vec
from scalesling_tools.readers.writer import Frame


class Placed(NamedTuple):
    """A record's pose and shape in the native frame."""

    pose: Pose
    shape: Shape
    frame: Frame
    """The way back."""


def placed(values: Mapping[str, Any], shape: Shape, frame: Mapping[str, Any], y_up: bool, offset: Vec) -> Placed:
    """A record's native pose and shape. `shape` is in full sizes, with y down."""
    down = -1 if y_up else 1
    # A positive angle turns x towards y, unless the mapping says otherwise.
    sense = {"clockwise": 1, "counter-clockwise": -1}.get(frame.get("turn", ""), down)
    degrees = 180 / math.pi if frame.get("angles") == "radians" else 1
    angle, back = sense * values.get("angle", 0.0) * degrees + 0.0, Frame(down, sense / degrees)
    if "x2" in values and "y2" in values:
        values = {axis: (values.get(axis, 0) + values[f"{axis}2"]) / 2 for axis in "xy"}
        frame = {**frame, "anchor": "centre"}
    origin = Pose(values.get("x", 0.0) + offset[0], down * values.get("y", 0.0) + offset[1] + 0.0, angle)

    anchor = frame.get("anchor", "centre")
    if not isinstance(shape, Box | Circle) or anchor == CENTROID:
        shape, middle = centred(_outline(shape, frame) if isinstance(shape, Box | Circle) else shape)
        arm = figure_of(shape).centroid if anchor == CENTROID else (-middle[0], -middle[1])
        return Placed(Pose(*origin.to_level([(-arm[0], -arm[1])])[0], angle), shape, back._replace(arm=arm))

    w, h = (shape.w, shape.h) if isinstance(shape, Box) else (2 * shape.r, 2 * shape.r)
    across, below = ANCHORS[anchor]
    about = origin._replace(angle=0)
    if frame.get("pivot") == "anchor":
        about, back = origin, back._replace(arm=(across * w, below * h))
    return Placed(Pose(*about.to_level([(-across * w, -below * h)])[0], angle), _outline(shape, frame), back)


def _outline(shape: Box | Circle, frame: Mapping[str, Any]) -> Shape:
    if isinstance(shape, Circle):
        return _regular(frame["sides"], shape.r, shape.r, flat_down=True) if "sides" in frame else shape
    across, down = shape.w / 2, shape.h / 2
    match frame.get("shape"):
        case "triangle":
            return Polygon(((-across, down), (across, down), (0, -down)))
        case "ellipse" | "capsule" if across == down:
            return Circle(across)
        case "ellipse":
            return _regular(ELLIPSE_SIDES, across, down, flat_down=False)
        case "capsule":
            return Capsule(shape.w, shape.h)
    return shape


def _regular(sides: int, across: float, down: float, flat_down: bool) -> Polygon:
    turns = [math.pi / 2 + (2 * step + flat_down) * math.pi / sides for step in range(sides)]
    return Polygon(tuple((across * math.cos(turn), down * math.sin(turn)) for turn in turns))


def sized(outline: Polygon | Edges, w: float | None, h: float | None) -> Shape:
    """An outline, stretched about its x, y until it is this wide and high."""
    points = outline.vertices if isinstance(outline, Polygon) else outline.points
    left, top, right, bottom = Bounds.around(points)
    across, down = (size / extent if size and extent else 1 for size, extent in ((w, right - left), (h, bottom - top)))
    return type(outline)(tuple((x * across, y * down) for x, y in points))


def cells_of(first: Pose, shape: Shape, columns: int, rows: int, y_up: bool) -> Iterator[tuple[str, Pose]]:
    """What to add to each cell's name, and its pose. A grid runs along the file's own axes, with no gaps."""
    if columns == rows == 1:
        yield "", first
        return
    left, top, right, bottom = place(figure_of(shape), Pose(0, 0, 0)).bounds
    for row in range(rows):
        for column in range(columns):
            step = column * (right - left), row * (top - bottom if y_up else bottom - top)
            yield f"[{column},{row}]", Pose(*first.to_level([step])[0], first.angle)

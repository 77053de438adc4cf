"""From a record's own frame to the native one: axes, anchors, angles and half-extents."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from scalesling_tools.geometry.poses import Bounds, Pose
from scalesling_tools.model.shapes import Box, Circle, Compound, Polygon, Shape, Vec
from scalesling_tools.readers.mapping.language import ANCHORS
from scalesling_tools.readers.writer import Frame

_ELLIPSE_SIDES = 32
# In a quarter of the outline.
_CAPSULE_STEPS = 8


class Placed(NamedTuple):
    pose: Pose
    shape: Shape
    frame: Frame
    """The way back."""


def placed(values: Mapping[str, Any], shape: Shape, frame: Mapping[str, Any], y_up: bool, offset: Vec) -> Placed:
    """`shape` is in full sizes, with any vertices in the file's own axes."""
    down = -1 if y_up else 1
    # A positive angle turns x towards y, unless the mapping says otherwise.
    sense = {"clockwise": 1, "counter-clockwise": -1}.get(frame.get("turn", ""), down)
    degrees = 180 / math.pi if frame.get("angles") == "radians" else 1
    angle, back = sense * values.get("angle", 0.0) * degrees + 0.0, Frame(down, sense / degrees)
    origin = Pose(values.get("x", 0.0) + offset[0], down * values.get("y", 0.0) + offset[1] + 0.0, angle)

    if isinstance(shape, Compound):
        return Placed(origin, shape, back)
    if isinstance(shape, Polygon):
        corners = [(x, down * y) for x, y in shape.vertices]
        left, top, right, bottom = Bounds.around(corners)
        middle = (left + right) / 2, (top + bottom) / 2
        shape = Polygon(tuple((x - middle[0], y - middle[1]) for x, y in corners))
        return Placed(Pose(*origin.to_level([middle])[0], angle), shape, back._replace(arm=(-middle[0], -middle[1])))

    w, h = (shape.w, shape.h) if isinstance(shape, Box) else (2 * shape.r, 2 * shape.r)
    across, below = ANCHORS[frame.get("anchor", "centre")]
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
            return _regular(_ELLIPSE_SIDES, across, down, flat_down=False)
        case "capsule":
            return _capsule(across, down)
    return shape


def _regular(sides: int, across: float, down: float, flat_down: bool) -> Polygon:
    turns = [math.pi / 2 + (2 * step + flat_down) * math.pi / sides for step in range(sides)]
    return Polygon(tuple((across * math.cos(turn), down * math.sin(turn)) for turn in turns))


def _capsule(across: float, down: float) -> Polygon:
    radius = min(across, down)
    corners = []
    for quarter, (right, below) in enumerate(((1, 1), (-1, 1), (-1, -1), (1, -1))):
        for step in range(_CAPSULE_STEPS + 1):
            turn = (quarter + step / _CAPSULE_STEPS) * math.pi / 2
            corners.append(
                (right * (across - radius) + radius * math.cos(turn), below * (down - radius) + radius * math.sin(turn))
            )
    return Polygon(tuple(corners))

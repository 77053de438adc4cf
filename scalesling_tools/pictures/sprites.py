"""The objects and joints of a level, as things to draw."""

from typing import NamedTuple

from scalesling_tools.geometry.figures import Figure, figure_of
from scalesling_tools.geometry.polygons import Outline, around_circle
from scalesling_tools.geometry.poses import Pose
from scalesling_tools.model.level import Joint, LevelObject
from scalesling_tools.model.shapes import Vec
from scalesling_tools.pictures.view import View, path_through

# Each look has its own pattern as well as its own colour.
_LOOKS = {
    "target": ("troll", "pig", "foe", "target", "enemy", "basic"),
    "airship": ("airship",),
    "tnt": ("tnt",),
    "stone": ("stone", "rock", "metal", "iron"),
    "ice": ("ice", "glass"),
    "wood": ("wood", "plank", "crate"),
}


class Sprite(NamedTuple):
    index_in_file: int
    title: str
    look: str
    path: str
    """About its own origin, in the picture's scale."""
    x: float
    y: float
    angle: float
    size: float
    """Half of its smaller side."""


class Tie(NamedTuple):
    """A joint. The replay moves each end with its body; -1 is the world."""

    kind: str
    start: Vec
    end: Vec
    a: int
    b: int


def sprite_of(item: LevelObject, view: View, pose: Pose | None = None) -> Sprite:
    figure, pose = figure_of(item.shape), pose or Pose(item.x, item.y, item.angle)
    title = item.label if item.type in item.label else f"{item.label} ({item.type})"
    size = round(figure.thickness * view.scale / 2, 1)
    return Sprite(
        item.index, title, look_of(item), _path(figure, view.scale), *view.point(pose[:2]), round(pose.angle, 2), size
    )


def tie_of(joint: Joint, view: View) -> Tie:
    return Tie(joint.type, view.point(joint.start), view.point(joint.end), joint.a, -1 if joint.b is None else joint.b)


def look_of(item: LevelObject) -> str:
    if item.sensor:
        return "water"
    words = f"{item.material or ''} {item.type}".lower()
    look = next((look for look, keys in _LOOKS.items() if any(key in words for key in keys)), "plain")
    return "static" if item.static and look not in ("airship", "target") else look


def _path(figure: Figure, scale: float) -> str:
    return "".join(_contour_path(points, radius, scale) for points, radius in _contours(figure))


def _contours(figure: Figure) -> list[tuple[Outline, float]]:
    if figure.welded:
        return [(piece.points, piece.radius) for piece in figure.pieces]
    return [(figure.outline, figure.radius)]


def _contour_path(points: Outline, radius: float, scale: float) -> str:
    scaled = [(round(x * scale, 1), round(y * scale, 1)) for x, y in points]
    if not radius:
        return path_through(scaled)
    ((x, y),), r = scaled, round(radius * scale, 1)
    return f"M{x - r:g} {y:g}a{r:g} {r:g} 0 1 0 {2 * r:g} 0a{r:g} {r:g} 0 1 0 {-2 * r:g} 0Z"


def rough_outlines(item: LevelObject) -> list[Outline]:
    """In level coordinates, with a circle as a twelve-sided figure: enough for a thumbnail."""
    pose = Pose(item.x, item.y, item.angle)
    return [
        pose.to_level(around_circle(points[0], radius, 12) if radius else points)
        for points, radius in _contours(figure_of(item.shape))
    ]

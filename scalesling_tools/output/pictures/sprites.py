"""The objects and joints of a level, as things to draw."""

from typing import NamedTuple

from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.geometry.polygons import Outline, around_circle, convex_hull
from scalesling_tools.geometry.poses import Pose
from scalesling_tools.geometry.solids import outline_of, place
from scalesling_tools.model.objects import Joint, LevelObject
from scalesling_tools.model.shapes import Compound, Edges, Polygon, Shape, Terrain, Vec
from scalesling_tools.output.pictures.view import View, path_through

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
    """One object, ready to draw."""

    index_in_file: int
    title: str
    look: str
    path: str
    """Its outline about its own origin, in the picture's scale."""
    x: float
    y: float
    angle: float
    size: float
    """Half of its smaller side."""


class JointSprite(NamedTuple):
    """One joint, ready to draw. The replay moves each end with its body; -1 is the world."""

    kind: str
    start: Vec
    end: Vec
    a: int
    b: int


def sprite_of(item: LevelObject, view: View, pose: Pose | None = None, is_unread: bool = False) -> Sprite:
    figure, pose = figure_of(item.shape), pose or Pose(item.x, item.y, item.angle)
    title = item.label if item.type in item.label else f"{item.label} ({item.type})"
    if item.held:
        title += f", held: {item.held}"
    elif is_unread:
        title += ", not fully read"
    look = "unread" if is_unread and not item.held else look_of(item)
    size = round(figure.thickness * view.scale / 2, 1)
    return Sprite(item.index, title, look, _path(item, view.scale), *view.point(pose[:2]), round(pose.angle, 2), size)


def joint_sprite_of(joint: Joint, view: View) -> JointSprite:
    return JointSprite(
        joint.type, view.point(joint.start), view.point(joint.end), joint.a, -1 if joint.b is None else joint.b
    )


def look_of(item: LevelObject) -> str:
    if item.sensor or item.held:
        return "held" if item.held else "water"
    if isinstance(item.shape, Edges):
        return "edges"
    words = f"{item.material or ''} {item.type}".lower()
    look = next((look for look, keys in _LOOKS.items() if any(key in words for key in keys)), "plain")
    look = "target" if item.target and look != "airship" else look
    return "static" if item.static and look not in ("airship", "target") else look


def _path(item: LevelObject, scale: float) -> str:
    return "".join(_contour_path(points, radius, scale) for points, radius in _contours(item.shape))


def _contours(shape: Shape) -> list[tuple[Outline, float]]:
    if isinstance(shape, Terrain):
        return [(border, 0) for border in shape.borders]
    if isinstance(shape, Compound):
        placed = ((Pose(part.x, part.y, part.angle), _contours(part.shape)) for part in shape.parts)
        found = [(pose.to_level(points), radius) for pose, contours in placed for points, radius in contours]
        if len(found) < 2 or not all(isinstance(part.shape, Polygon) for part in shape.parts):
            return found
        from scalesling_tools.geometry.regions import united  # Slow to import.

        # These are most likely one outline, which a reader has cut up.
        return [(border, 0) for border in united([points for points, _ in found])[0]]
    if isinstance(shape, Edges):
        return [((*shape.points, *shape.points[-2:0:-1]), 0)]
    figure = figure_of(shape)
    if figure.welded:
        return [
            (convex_hull([point for piece in place(figure, Pose(0, 0, 0)).pieces for point in outline_of(piece)]), 0)
        ]
    return [(figure.outline, figure.radius)]


def _contour_path(points: Outline, radius: float, scale: float) -> str:
    scaled = [(round(x * scale, 2), round(y * scale, 2)) for x, y in points]
    if not radius:
        return path_through(scaled)
    ((x, y),), r = scaled, round(radius * scale, 2)
    return f"M{x - r:g} {y:g}a{r:g} {r:g} 0 1 1 {2 * r:g} 0a{r:g} {r:g} 0 1 1 {-2 * r:g} 0Z"


def rough_outlines(item: LevelObject) -> list[Outline]:
    """An object's outlines for a thumbnail, in level coordinates. A circle gets twelve sides."""
    pose = Pose(item.x, item.y, item.angle)
    return [
        pose.to_level(around_circle(points[0], radius, 12) if radius else points)
        for points, radius in _contours(item.shape)
    ]

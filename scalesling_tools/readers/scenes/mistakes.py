"""Finds the setup mistakes that show in a scene's bodies, whichever editor made it."""

import math
from collections.abc import Sequence

from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.geometry.polygons import convex_hull, edges, turn
from scalesling_tools.geometry.poses import Bounds, Pose
from scalesling_tools.geometry.solids import outline_of, place
from scalesling_tools.model import wording
from scalesling_tools.model.level import ANYWHERE, SetupKind
from scalesling_tools.model.numbers import shown
from scalesling_tools.model.roles import names_one_of
from scalesling_tools.model.shapes import Compound
from scalesling_tools.readers.scenes.contents import SceneBody, SceneContents
from scalesling_tools.readers.scenes.outlines import bounds_of

_FLOOR_WORDS = ("ground", "floor", "terrain")
# A collider is grossly unlike its drawing if one is this many times as wide or as high as the other.
_GROSS = 2
# A centre of mass is on the edge if it is within this share of the body's size from it.
_ON_EDGE = 0.02
_UNPLACED = Pose(0, 0, 0)


def is_floor(path: Sequence[str]) -> bool:
    return any(names_one_of(name, _FLOOR_WORDS) for name in path[-2:])


def stands_on(own: Bounds, under: Bounds) -> bool:
    """Whether the first is over the second, or sunk into it."""
    return own._replace(top=(own.top + own.bottom) / 2, bottom=math.inf).near(under, 0)


def note_mistakes(contents: SceneContents, loose: Sequence[SceneBody], fixed: Sequence[SceneBody]) -> None:
    boxes = {body: bounds_of(body.shape, body.pose) for body in (*loose, *fixed)}
    for body in loose:
        _note_drawing(contents, body, loose)
        _note_centre(contents, body)
    unfloored = [body for body in loose if not any(stands_on(boxes[body], boxes[other]) for other in fixed)]
    for path, mistake in contents.not_solid:
        region = Bounds(*mistake.region or ANYWHERE)
        over = [body for body in loose if stands_on(boxes[body], region) and body.path != path[: len(body.path)]]
        resting = [body for body in over if abs(boxes[body].bottom - region.top) < figure_of(body.shape).size / 2]
        if falling := resting or [body for body in over if is_floor(path) and body in unfloored]:
            contents.unread.append((path, mistake, [body.node for body in falling]))
    if loose_floors := [body for body in unfloored if is_floor(body.path[-1:])]:
        for body in loose_floors:
            _note_floor(contents, body, "is a loose body, so it falls too", contents.words.make_static, body.node)
    elif unfloored and len(unfloored) == len(loose):
        fort = Bounds.union([boxes[body] for body in loose])
        for body in (body for body in fixed if is_floor(body.path)):
            unit, box = contents.settings.unit, boxes[body]
            where = (
                f"{shown(fort.bottom - box.top)} {unit} too high"
                if box.left < fort.right and fort.left < box.right
                else "to one side"
            )
            _note_floor(contents, body, f"is {where} to hold anything up", "move it under the fort", region=ANYWHERE)


def _note_floor(contents: SceneContents, body: SceneBody, what: str, cure: str, *nodes: object, **more: object) -> None:
    contents.note_mistake(SetupKind.FLOOR, body.path, what, cure, body.span, *nodes, only_as_cause=True, **more)


def _sides(box: Bounds) -> tuple[float, float]:
    return box.right - box.left, box.bottom - box.top


def _is_unlike(body: SceneBody) -> bool:
    if not body.drawing:
        return False
    solid, (drawn, is_exact) = bounds_of(body.shape_at_load or body.shape, _UNPLACED), body.drawing
    pairs = zip(_sides(solid), _sides(drawn), strict=True)
    return not solid.near(drawn, 0) or any(
        own > _GROSS * seen or (is_exact and seen > _GROSS * own) for own, seen in pairs
    )


def _note_drawing(contents: SceneContents, body: SceneBody, loose: Sequence[SceneBody]) -> None:
    if not (body.drawing and _is_unlike(body)):
        return
    solid, drawn, cure = bounds_of(body.shape, _UNPLACED), body.drawing.bounds, contents.words.fit_shape
    what = "collides as {} × {} but is drawn {} × {}".format(*map(shown, (*_sides(solid), *_sides(drawn))))
    sharing = (other for other in loose if body.shape_id and other.shape_id == body.shape_id)
    if not solid.near(drawn, 0):
        what = "has its collider in one place and its drawing in another"
    elif owners := ["/".join(other.path) for other in sharing if other.drawing and not _is_unlike(other)]:
        what, cure = (
            f"{what}: it shares the shape of {wording.listed(owners[:1])}",
            f"choose Make Unique on its Shape, and {cure}",
        )
    contents.note_mistake(SetupKind.MISMATCH, body.path, what, cure, body.shape_span or body.span, body.node)


def _note_centre(contents: SceneContents, body: SceneBody) -> None:
    if not (isinstance(body.shape, Compound) and body.shape.centre) or body.values.get("fixed_rotation"):
        return
    figure, centre = figure_of(body.shape), body.shape.centre
    hull = convex_hull([point for piece in place(figure, _UNPLACED).pieces for point in outline_of(piece)])
    depth, margin = min(turn(a, b, centre) / math.dist(a, b) for a, b in edges(hull)), _ON_EDGE * figure.size
    if depth < margin:
        at_corner = any(math.dist(centre, corner) < 2 * margin for corner in hull)
        where = "outside its shape" if depth < -margin else "at a corner of its shape" if at_corner else "on its edge"
        why, _, cure = contents.words.centre_mass.partition("; ")
        what, span = f"has its centre of mass {where}, since {why}", body.shape_span or body.span
        # An origin at the foot of a block is a habit of many artists, and only makes it steadier.
        is_often_meant = depth >= -margin and not at_corner
        contents.note_mistake(SetupKind.MISMATCH, body.path, what, cure, span, body.node, only_as_cause=is_often_meant)

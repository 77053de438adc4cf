"""A recording as a level. Nothing here knows which kind of game wrote it."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from scalesling_tools.fields.fields import SMALLEST_SIZE
from scalesling_tools.geometry import polygons
from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.geometry.polygons import around_circle, convex_hull
from scalesling_tools.geometry.poses import Bounds, Pose
from scalesling_tools.model.errors import NotRunError
from scalesling_tools.model.level import GROUND_NAME, Level, Notation
from scalesling_tools.model.objects import JointType, Spring
from scalesling_tools.model.properties import DEFAULTS, Filter
from scalesling_tools.model.recording import Recorded
from scalesling_tools.model.roles import looks_like_target, looks_thrown
from scalesling_tools.model.settings import FrictionMix, Physics, Profile, Settings
from scalesling_tools.model.shapes import Box, Circle, Part, Polygon, Vec
from scalesling_tools.model.source import FILE_START, Source
from scalesling_tools.model.tolerances import SMALLEST_BLOCK_IN_PIXELS
from scalesling_tools.readers.format import LevelFile
from scalesling_tools.readers.recording.format import read_recording
from scalesling_tools.readers.recording.places import Maker, Places
from scalesling_tools.readers.scenes.assembly import assemble
from scalesling_tools.readers.scenes.contents import EditorWords, Hold, SceneBody, SceneContents, SceneJoint
from scalesling_tools.readers.scenes.outlines import chained, rounded_edge, shape_of
from scalesling_tools.syntax.nodes import ReadError

_ROUND_SIDES = 8
_WORDS = EditorWords("make it static", "give it a solid shape", "resize its shape")
Values = Mapping[str, Any]


class Capture(NamedTuple):
    """What came of starting the game for one level."""

    text: str
    """Its recording."""
    folder: Path
    """That the paths in it are relative to."""
    name: str | None = None


def read(file: LevelFile, capture: Capture, typed: Level | None) -> Level:
    """`typed` is the level as its own file has it, if it has one, which knows the lines. Raises NotRunError."""
    places, context = Places(capture.folder, file.source, file.files), file.context()
    try:
        given = read_recording(capture.text, context)
    except ReadError as failure:
        line, _ = Source("", capture.text).position(failure.span.start)
        raise NotRunError(file.source, f"line {line} of the game's recording is wrong: {failure.cause}") from None
    if error := given.get("error"):
        span = next((place.span for frame in error.get("stack", ()) if (place := places.of(frame))), FILE_START)
        raise NotRunError(file.files.sources.get(span.file, file.source), error["message"], span)
    if cause := _why_unusable(given):
        raise NotRunError(file.source, cause)
    across, down = given["gravity"]
    up = -1 if down < 0 else 1
    contents = _contents(given, math.hypot(across, down), up, places.makers(given["bodies"]), typed)
    level, bodies, _, _ = assemble(file, contents, context, up < 0, None)
    names = {body.node: item.name for body, item in zip(bodies, level.objects, strict=True) if item.loose}
    if not names:
        raise NotRunError(file.source, "the game made no loose body, other than what it throws")
    poses = {name: _poses(given, rank, up) for rank, name in names.items()}
    times = [0, *(frame["time"] for frame in given["frames"])]
    # The game's own run is the answer, so nothing is unread, and a guess from the bodies alone adds nothing.
    return replace(
        level,
        unread=(),
        mistakes=typed.mistakes if typed else (),
        notation=Notation(up < 0, misreadings=(), from_editor=bool(typed), dragged=bool(typed)),
        recorded=Recorded(given.get("engine", "the game"), given.get("version", ""), times, poses),
    )


def _why_unusable(given: Values) -> str | None:
    if missing := [key for key in ("gravity", "bodies", "frames") if not given.get(key)]:
        return f"the game's recording has no `{missing[0]}`"
    times, count = [frame["time"] for frame in given["frames"]], len(given["bodies"])
    if sorted(times) != times or any(len(frame["poses"]) != count for frame in given["frames"]):
        return "the frames of the game's recording must be in order, each with a pose or null for every body"
    if any(max(joint["a"], joint.get("b", 0)) >= count for joint in given.get("joints", ())):
        return "a joint in the game's recording names a body that is not there"
    return (
        "the game's gravity does not point straight up or down"
        if abs(given["gravity"][0]) > abs(given["gravity"][1]) / 1e3
        else None
    )


def _pose(x: float, y: float, angle: float, up: int) -> Pose:
    return Pose(x, up * y + 0.0, up * math.degrees(angle) + 0.0)


def _poses(given: Values, rank: int, up: int) -> list[Pose]:
    body = given["bodies"][rank]
    seen = takewhile(bool, (frame["poses"][rank] for frame in given["frames"]))
    return [_pose(x, y, angle, up) for x, y, angle in ((body["x"], body["y"], body.get("angle", 0)), *seen)]


def _contents(given: Values, gravity: float, up: int, makers: Sequence[Maker], typed: Level | None) -> SceneContents:
    def pushes(own: Filter, other: Filter) -> bool:
        return (
            bool(own.mask & other.category or other.mask & own.category)
            if given.get("either_mask")
            else own.meets(other)
        )

    physics = Physics(
        gravity or Physics().gravity,
        given.get("friction_mix", FrictionMix.SQRT),
        resting_gap=given.get("resting_gap", 0),
    )
    contents = SceneContents(Settings(profile=Profile.PLAYABLE, physics=physics, stars=None, types={}), pushes, _WORDS)
    names = [body.get("name", maker.name) for body, maker in zip(given["bodies"], makers, strict=True)]
    names = [name.capitalize() if name == GROUND_NAME and not typed else name for name in names]
    counts, seen, by_rank = Counter(names), Counter[str](), dict[int, SceneBody]()
    for rank, (values, maker, name) in enumerate(zip(given["bodies"], makers, names, strict=True)):
        seen[name] += 1
        known = typed.by_name.get(name) if typed else None
        path = tuple(name.split("/")) if counts[name] == 1 or known else (f"{name} {seen[name]}",)
        if body := _body(rank, values, path, maker, up, gravity):
            by_rank[rank] = body
            if known:
                body.span, body.kinds, body.prefab, body.is_hidden = (
                    known.origin.span,
                    (known.type,),
                    known.type,
                    known.origin.hidden,
                )
                body.hold = body.hold or (Hold.SLING if known.held and known.ghost and body.loose else None)
            contents.bodies.append(body)
    for values in given.get("joints", ()):
        ends, points = (
            (by_rank.get(values["a"]), by_rank.get(values.get("b", -1))),
            [(x, up * y) for x, y in (values["from"], values["to"])],
        )
        if ends[0] is None:
            ends, points = ends[::-1], points[::-1]
        if ends[0] and ends[0] is not ends[1]:
            contents.joints.append(_joint(values, (ends[0], ends[1]), (points[0], points[1])))
    sizes = [figure_of(body.shape).size for body in contents.bodies if body.loose]
    if sizes and median(sizes) < SMALLEST_BLOCK_IN_PIXELS:
        contents.settings = replace(contents.settings, unit="m")
    return contents


def _body(rank: int, given: Values, path: tuple[str, ...], maker: Maker, up: int, gravity: float) -> SceneBody | None:
    solid = [shape for shape in given["shapes"] if not shape.get("sensor")]
    is_loose, centre = bool(given.get("frozen")) or not given.get("static"), given.get("centre")
    parts = [
        part for shape in solid for part in _parts([(x, up * y) for x, y in shape["points"]], shape.get("radius", 0))
    ]
    if not (shape := shape_of(parts, is_loose, (centre and is_loose and (centre[0], up * centre[1])) or None)):
        return None
    first, is_thrown = solid[0], looks_thrown(*path[-1:], *maker.kinds)
    values = {key: given[key] for key in ("fixed_rotation", "linear_drag", "angular_drag") if key in given}
    values |= {
        "static": not (is_loose or is_thrown),
        "mass": given.get("mass") or None,
        "friction": abs(first.get("friction", DEFAULTS["friction"])),
        "bounce": abs(first.get("bounce", 0)),
        "gravity_scale": given.get("gravity_scale", 1) if gravity else 0,
    }
    meets = Filter(first.get("category", 1) % 2**32, first.get("mask", -1) % 2**32, first.get("group", 0))
    pose = _pose(given["x"], given["y"], given.get("angle", 0), up)
    hold = Hold.FROZEN if given.get("static") and not values["static"] else Hold.SLING if is_thrown else None
    kind = maker.kinds[0] if maker.kinds else None
    return SceneBody(rank, path, maker.kinds, kind, maker.span or FILE_START, pose, shape, values, meets, hold=hold)


def _parts(points: Sequence[Vec], radius: float) -> list[Part]:
    if len(set(points)) < 2:
        return [Part(Circle(radius), *point) for point in points[:1]]
    if len(set(points)) == 2:
        start, end = dict.fromkeys(points)
        return [rounded_edge(start, end, radius)] if radius else chained([start, end])
    box = Bounds.around(points)
    w, h = box.right - box.left, box.bottom - box.top
    outline = convex_hull(
        [each for point in points for each in around_circle(point, radius, _ROUND_SIDES)] if radius else points
    )
    if not radius and math.isclose(abs(polygons.signed_area(outline)), w * h, rel_tol=1e-6):
        return [Part(Box(round(w, 6), round(h, 6)), (box.left + box.right) / 2, (box.top + box.bottom) / 2)]
    return [Part(Polygon(outline))]


def _joint(given: Values, ends: tuple[SceneBody, SceneBody | None], points: tuple[Vec, Vec]) -> SceneJoint:
    kind, apart = JointType(given["type"]), math.dist(*points)
    loose = [end for end in ends if end and end.loose]
    # Whatever a game calls it, a ball on a lone spring is in the sling.
    if (
        kind is JointType.SPRING
        and len(loose) == 1
        and figure_of(loose[0].shape).is_round
        and not looks_like_target(*loose[0].path, *loose[0].kinds)
    ):
        loose[0].hold, loose[0].kinds = Hold.SLING, (*loose[0].kinds, "projectile")
    slack = given.get("length", apart) - apart if kind in (JointType.ROPE, JointType.SPRING) else 0
    spring = Spring(given["stiffness"], 0) if kind is JointType.SPRING and given.get("stiffness") else None
    kind = JointType.ROD if kind is JointType.SPRING and not spring else kind
    kind = JointType.HINGE if kind is JointType.ROD and apart < SMALLEST_SIZE else kind
    points = (points[0], points[0]) if kind.is_pin else points
    slack = slack if spring else max(slack, 0) * (kind is JointType.ROPE)
    return SceneJoint(
        None, ends[0].path, ends[0].span, ends, kind, points, slack, collide=given.get("collide", False), spring=spring
    )

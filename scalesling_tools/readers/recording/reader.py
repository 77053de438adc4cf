"""Reads a recording as a level. Nothing here depends on which kind of game wrote it."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from scalesling_tools.config.config import Config
from scalesling_tools.config.fields.fields import SMALLEST_SIZE
from scalesling_tools.geometry import polygons
from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.geometry.polygons import around_circle, convex_hull
from scalesling_tools.geometry.poses import Bounds, Pose
from scalesling_tools.model.errors import NotRunError
from scalesling_tools.model.level import GROUND_NAME, Level, Notation, SetupNote, UnreadNote, Writer
from scalesling_tools.model.objects import JointType, Spring
from scalesling_tools.model.properties import DEFAULTS, Filter
from scalesling_tools.model.recording import Hurt, Recorded, Screenshot
from scalesling_tools.model.settings import FrictionMix, Physics, Profile, Settings
from scalesling_tools.model.shapes import Box, Circle, Part, Polygon, Vec
from scalesling_tools.model.source import FILE_START, Source, Span
from scalesling_tools.model.tolerances import SMALLEST_BLOCK_IN_PIXELS
from scalesling_tools.readers.format import LevelFile
from scalesling_tools.readers.recording.asked import as_maker, mismatch_of, with_stars
from scalesling_tools.readers.recording.format import read_recording
from scalesling_tools.readers.recording.holding import HoldDetector
from scalesling_tools.readers.recording.places import Maker, Places
from scalesling_tools.readers.scenes.assembly import assemble
from scalesling_tools.readers.scenes.contents import EditorWords, SceneBody, SceneContents, SceneJoint
from scalesling_tools.readers.scenes.outlines import bounds_of, chained, rounded_edge, shape_of
from scalesling_tools.readers.tracing.traces import Trace
from scalesling_tools.readers.tracing.writer import TracedWriter
from scalesling_tools.syntax.nodes import ReadError

_ROUND_SIDES = 8
_SLIGHT_SLANT = 1e-3
_MOST_WARNINGS = 5
_WORDS = EditorWords("make it static", "give it a solid shape", "resize its shape")
Values = Mapping[str, Any]


class Capture(NamedTuple):
    """What came of starting the game for one level."""

    recording: "str | Values"
    """Text if the game's own recorder wrote it."""
    folder: Path
    """That the paths in it are relative to."""
    seconds: float
    """How long a level is judged for. The recording may go on."""
    name: str | None = None
    is_opening: bool = False
    """Whether it is only whatever level the game opens with."""
    found: Values | None = None
    """The keys of `run` that were found by trying, if the config did not give the way in."""
    run: Mapping[str, Any] = {}
    """How to enter this level again."""
    trace: Trace = Trace()


def read(file: LevelFile, capture: Capture, typed: Level | None, upright: bool = True) -> Level:
    """Read a recording as a level.

    `typed` is the level as its own file has it, if it has one, which knows the lines. Raises NotRunError.

    A world whose gravity is slanted is turned until that points down, unless `upright` is false.
    """
    places = Places(capture.folder, file.source, file.files)
    if absent := next((piece for piece in (typed.unread if typed else ()) if piece.is_lost), None):
        raise NotRunError(file.files.sources.get(absent.span.file, file.source), absent.message, absent.span)
    given = _checked(file, capture, places)
    level = _level(file, given, capture, places, typed, upright)
    retries = []
    for retry in given.get("retries", ()):
        # The same bodies come in the same order, and so from the same records.
        same = capture if len(retry["bodies"]) == len(given["bodies"]) else capture._replace(trace=Trace())
        with suppress(NotRunError):
            retries.append((retry["when"], _level(file, retry, same, places, typed, upright)))
    return replace(level, retries=retries)


def _level(
    file: LevelFile, given: Values, capture: Capture, places: Places, typed: Level | None, upright: bool
) -> Level:
    (across, down), trace = given["gravity"], capture.trace
    up = -1 if down < 0 else 1
    is_turned = upright and abs(across) > abs(down) * _SLIGHT_SLANT
    if is_turned:
        given = _turned(given, math.atan2(up * across, abs(down)))
    makers = [
        as_maker(file, maker, trace.bodies.get(rank)) for rank, maker in enumerate(places.makers(given["bodies"]))
    ]
    contents = _contents(given, math.hypot(across, down), up, makers, typed, capture.seconds)
    level, bodies, _, _ = assemble(file, contents, file.context(), up < 0, None)
    items = {body.node: item for body, item in zip(bodies, level.objects, strict=True)}
    lost = tuple(_lost_bodies(given, up, makers, typed, file.config))
    poses = {item.name: _poses(given, rank, up) for rank, item in items.items() if item.loose}
    if not (poses or lost):
        raise NotRunError(file.source, "the game made no loose body, other than what it holds still")
    ranks = {item.name: rank for rank, item in items.items()}
    times = [0, *(frame["time"] for frame in given["frames"])]
    engine = given.get("engine", "the game"), given.get("version", "")
    mismatches = {
        item.name: found
        for rank, item in items.items()
        if (found := mismatch_of(item, given["bodies"][rank], trace.bodies.get(rank), places, up))
    }
    hurts = [
        Hurt(items[hurt["body"]].name if "body" in hurt else None, hurt["name"], hurt["before"], hurt["after"])
        for hurt in given.get("hurts", ())
        if hurt.get("body") in (None, *items)
    ]
    screenshot = None
    if (shot := given.get("screenshot")) and not is_turned:
        (left, top), (right, bottom) = shot["top_left"], shot["bottom_right"]
        screenshot = (
            Screenshot(shot["image"], (left, up * top), (right, up * bottom)) if up * (bottom - top) > 0 else None
        )
    # The game's own run is the answer, so a guess from the bodies or the scene adds nothing.
    level = replace(
        level,
        stars=typed.stars if typed else None,
        shots=typed.shots if typed else None,
        landmarks={name: (x, up * y) for name, (x, y) in trace.landmarks.items()},
        unread=tuple(_survived(warning, places) for warning in given.get("warnings", ())[:_MOST_WARNINGS]),
        mistakes=(*lost, *(mistake for mistake in (typed.mistakes if typed else ()) if not mistake.is_lost)),
        notation=Notation(up < 0, misreadings=(), from_editor=bool(typed), dragged=bool(typed)),
        writer=Writer() if is_turned else TracedWriter(trace, list(items)),
        recorded=Recorded(*engine, times, poses, capture.is_opening, mismatches, hurts, ranks, screenshot),
    )
    return with_stars(file, level, trace, [item for rank, item in items.items() if rank in trace.bodies])


def _checked(file: LevelFile, capture: Capture, places: Places) -> Values:
    given = capture.recording
    if isinstance(text := given, str):
        try:
            given = read_recording(text, file.context())
        except ReadError as failure:
            line, _ = Source("", text).position(failure.span.start)
            raise NotRunError(file.source, f"line {line} of the game's recording is wrong: {failure.cause}") from None
    assert not isinstance(given, str)
    if error := given.get("error"):
        span = _span_of(error, places)
        raise NotRunError(file.files.sources.get(span.file, file.source), error["message"], span)
    if cause := _why_unusable(given):
        raise NotRunError(file.source, cause)
    return given


def _span_of(error: Values, places: Places) -> Span:
    return next((place.span for frame in error.get("stack", ()) if (place := places.of(frame))), FILE_START)


def _survived(error: Values, places: Places) -> UnreadNote:
    cure = "the game went on, but may have built only part of the level: fix that error"
    return UnreadNote(error["message"], cure, _span_of(error, places), region=None)


def _lost_bodies(
    given: Values, up: int, makers: Sequence[Maker], typed: Level | None, config: Config
) -> Iterator[SetupNote]:
    """The loose bodies that have no solid shape, and that the recording shows falling past everything."""
    lowest = max(up * body["y"] for body in given["bodies"])
    known = [mistake for mistake in (typed.mistakes if typed else ()) if mistake.is_lost]
    for rank, (body, maker) in enumerate(zip(given["bodies"], makers, strict=True)):
        name, is_solid = body.get("name", maker.name), any(not shape.get("sensor") for shape in body["shapes"])
        if is_solid or body.get("static") or not body.get("drawn", True) or config.skips(name, *name.split("/")):
            continue
        way = _poses(given, rank, up)
        if len(way) > 2 and way[-1].y > max(lowest, way[-2].y):
            what, cure = f"{name} has no solid shape, so it falls out of the world", "give it a collider that is solid"
            in_scene = (mistake for mistake in known if f"{mistake.name}/".startswith(f"{name}/"))
            yield next(in_scene, SetupNote(what, cure, maker.span or FILE_START, name, region=None, is_lost=True))


def _turned(given: Values, radians: float) -> Values:
    """The same recording, with the whole world turned about its origin."""

    def point(x: float, y: float) -> list[float]:
        return [x * math.cos(radians) - y * math.sin(radians), x * math.sin(radians) + y * math.cos(radians)]

    def pose(x: float, y: float, angle: float) -> list[float]:
        return [*point(x, y), angle + radians]

    bodies = [
        {**body, **dict(zip(("x", "y", "angle"), pose(body["x"], body["y"], body.get("angle", 0)), strict=True))}
        for body in given["bodies"]
    ]
    joints = [{**joint, "from": point(*joint["from"]), "to": point(*joint["to"])} for joint in given.get("joints", ())]
    frames = [{**frame, "poses": [seen and pose(*seen) for seen in frame["poses"]]} for frame in given["frames"]]
    return {**given, "bodies": bodies, "joints": joints, "frames": frames}


def _why_unusable(given: Values) -> str | None:
    if missing := [key for key in ("gravity", "bodies", "frames") if not given.get(key)]:
        return f"the game's recording has no `{missing[0]}`"
    times, count = [frame["time"] for frame in given["frames"]], len(given["bodies"])
    if sorted(times) != times or any(len(frame["poses"]) != count for frame in given["frames"]):
        return "the frames of the game's recording must be in order, each with a pose or null for every body"
    if any(max(joint["a"], joint.get("b", 0)) >= count for joint in given.get("joints", ())):
        return "a joint in the game's recording names a body that is not there"
    return None


def _pose(x: float, y: float, angle: float, up: int) -> Pose:
    return Pose(x, up * y + 0.0, up * math.degrees(angle) + 0.0)


def _poses(given: Values, rank: int, up: int) -> list[Pose]:
    """Return a body's pose in each frame for as long as it lasted, holding its first pose until it is released."""
    body, seen = given["bodies"][rank], [frame["poses"][rank] for frame in given["frames"]]
    start = body["x"], body["y"], body.get("angle", 0)
    waiting = sum(1 for _ in takewhile(lambda pose: not pose, seen)) if body.get("frozen") else 0
    return [_pose(x, y, angle, up) for x, y, angle in (*[start] * (waiting + 1), *takewhile(bool, seen[waiting:]))]


def _contents(
    given: Values, gravity: float, up: int, makers: Sequence[Maker], typed: Level | None, seconds: float
) -> SceneContents:
    def pushes(own: Filter, other: Filter) -> bool:
        return (
            bool(own.mask & other.category or other.mask & own.category)
            if given.get("either_mask")
            else own.meets(other)
        )

    physics = Physics(
        gravity or Physics().gravity,
        FrictionMix(given.get("friction_mix", FrictionMix.SQRT)),
        resting_gap=given.get("resting_gap", 0),
    )
    contents = SceneContents(Settings(profile=Profile.PLAYABLE, physics=physics, stars=None, types={}), pushes, _WORDS)
    contents.is_recorded = True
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
                body.values["points"] = known.points
            contents.bodies.append(body)
    anchors: dict[SceneBody, Vec] = {}
    for values in given.get("joints", ()):
        ends, points = (
            (by_rank.get(values["a"]), by_rank.get(values.get("b", -1))),
            [(x, up * y) for x, y in (values["from"], values["to"])],
        )
        if ends[0] is None:
            ends, points = ends[::-1], points[::-1]
        if ends[0] and ends[0] is not ends[1]:
            contents.joints.append(_joint(values, (ends[0], ends[1]), (points[0], points[1])))
            loose = [rank for rank, end in enumerate(ends) if end and end.loose]
            if values["type"] == JointType.SPRING and len(loose) == 1:
                anchors[ends[loose[0]] or ends[0]] = points[1 - loose[0]]
    count = 1 + sum(frame["time"] <= seconds for frame in given["frames"])
    ways = {body: _poses(given, body.node, up)[:count] for body in contents.bodies if body.loose}
    floor = max((bounds_of(body.shape, body.pose).bottom for body in contents.bodies), default=0)
    evidence = HoldDetector(ways, count, floor)
    for body in ways:
        body.hold = evidence.hold_of(body, given["bodies"][body.node], anchors.get(body))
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
    first = solid[0]
    values = {key: given[key] for key in ("fixed_rotation", "linear_drag", "angular_drag", "asleep") if key in given}
    values |= {
        "static": not is_loose,
        "mass": given.get("mass") or None,
        "friction": abs(first.get("friction", DEFAULTS["friction"])),
        "bounce": abs(first.get("bounce", 0)),
        "gravity_scale": given.get("gravity_scale", 1) if gravity else 0,
    }
    meets = Filter(first.get("category", 1) % 2**32, first.get("mask", -1) % 2**32, first.get("group", 0))
    pose = _pose(given["x"], given["y"], given.get("angle", 0), up)
    kind, span = maker.kinds[0] if maker.kinds else None, maker.span or FILE_START
    return SceneBody(
        rank, path, maker.kinds, kind, span, pose, shape, values, meets, maker.typed, is_shared=maker.is_shared
    )


def _parts(points: Sequence[Vec], radius: float) -> list[Part]:
    if len(set(points)) < 2:
        return [Part(Circle(radius), *point) for point in points[:1]]
    if len(set(points)) == 2:
        start, end = dict.fromkeys(points)
        return [rounded_edge(start, end, radius)] if radius else chained([start, end])
    box = Bounds.around(points)
    w, h = box.right - box.left, box.bottom - box.top
    outline = convex_hull(
        [corner for point in points for corner in around_circle(point, radius, _ROUND_SIDES)] if radius else points
    )
    if not radius and math.isclose(abs(polygons.signed_area(outline)), w * h, rel_tol=1e-6):
        return [Part(Box(round(w, 6), round(h, 6)), (box.left + box.right) / 2, (box.top + box.bottom) / 2)]
    return [Part(Polygon(outline))]


def _joint(given: Values, ends: tuple[SceneBody, SceneBody | None], points: tuple[Vec, Vec]) -> SceneJoint:
    kind, apart = JointType(given["type"]), math.dist(*points)
    slack = given.get("length", apart) - apart if kind in (JointType.ROPE, JointType.SPRING) else 0
    spring = Spring(given["stiffness"], 0) if kind is JointType.SPRING and given.get("stiffness") else None
    kind = JointType.ROD if kind is JointType.SPRING and not spring else kind
    kind = JointType.HINGE if kind is JointType.ROD and apart < SMALLEST_SIZE else kind
    points = (points[0], points[0]) if kind.is_pin else points
    slack = slack if spring else max(slack, 0) * (kind is JointType.ROPE)
    return SceneJoint(
        None, ends[0].path, ends[0].span, ends, kind, points, slack, collide=given.get("collide", False), spring=spring
    )

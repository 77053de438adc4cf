"""From the bodies and joints that a scene holds to a level."""

import math
import operator
import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from scalesling_tools.config.config import Config
from scalesling_tools.fields.fields import Context
from scalesling_tools.geometry.layout import block_size, solid_of
from scalesling_tools.geometry.poses import Pose
from scalesling_tools.model.level import ANYWHERE, GROUND_NAME, Level, Notation, Quirk, Region, Unread
from scalesling_tools.model.numbers import in_full
from scalesling_tools.model.objects import Joint, JointType, LevelObject
from scalesling_tools.model.properties import Filter
from scalesling_tools.model.settings import ObjectType, Settings, layered
from scalesling_tools.model.shapes import Shape, Vec
from scalesling_tools.model.source import FILE_START, Origin, Span
from scalesling_tools.model.tolerances import USUAL_BLOCK
from scalesling_tools.model.wording import skip_advice
from scalesling_tools.readers.format import LevelFile
from scalesling_tools.readers.objects import make_object

_TRAILING_NUMBER = re.compile(r"(?<=\D)[ _-]*\(?\d+\)?$")


@dataclass(eq=False)
class SceneBody:
    node: Any
    """Whatever the format's writer needs."""
    path: tuple[str, ...]
    kinds: tuple[str, ...]
    """The names of its prefabs, its own first, and then of its groups or tag."""
    prefab: str | None
    span: Span
    pose: Pose
    shape: Shape
    values: dict[str, Any]
    """Its properties, by their keys in a native level."""
    layers: Hashable
    scripted: bool = False
    carrier: "SceneBody | None" = None
    """The nearest loose body among its ancestors."""
    shape_at_load: Shape | None = None

    @property
    def loose(self) -> bool:
        return not self.values["static"]


class SceneJoint(NamedTuple):
    node: Any
    path: tuple[str, ...]
    span: Span
    ends: tuple[SceneBody, SceneBody | None]
    type: JointType | None
    """None for a kind that is not modelled."""
    points: tuple[Vec, Vec] = ((0, 0), (0, 0))
    slack: float = 0
    strength: float | None = None
    why_not: str = ""
    """What is not modelled of it, if anything. A joint that has a type holds all the same."""


@dataclass
class SceneContents:
    settings: Settings
    collide: Callable[[Any, Any], bool]
    """Takes the layers of two bodies."""
    bodies: list[SceneBody] = field(default_factory=list)
    joints: list[SceneJoint] = field(default_factory=list)
    root_offset: Vec | None = None
    """The position of the scene's one root, if that is not the origin."""
    unread: list[tuple[tuple[str, ...], Unread, Sequence[Any]]] = field(default_factory=list)
    """Each with the path by which it can be skipped, and the nodes of the bodies that it changes."""

    def note(self, path: tuple[str, ...], what: str, span: Span, *nodes: Any, at: Vec | Region | None = None) -> None:
        """`at` is the region of what it adds, or a point if its size is unknown. With neither, it could be anywhere."""
        name = "/".join(path)
        cure = f"correct that, or if it holds nothing up, {skip_advice(name)}" if path else ""
        region = None if nodes else ANYWHERE
        if at:
            region = (*at, *at) if len(at) == 2 else at
        message, is_point = f"{name or 'the scene'} is not fully read: {what}", len(at or ()) == 2
        self.unread.append(
            (path, Unread(message, cure, span, name or None, region=region, size_unknown=is_point), nodes)
        )

    def note_one_way(self, path: tuple[str, ...], span: Span, node: Any) -> None:
        self.note(path, "it is solid from one side only, which is not modelled", span, node)


class Assembled(NamedTuple):
    level: Level
    bodies: list[SceneBody]
    joints: list[SceneJoint]
    skipped: list[SceneBody]


def assemble(file: LevelFile, contents: SceneContents, context: Context, y_up: bool) -> Assembled:
    config = file.config

    def is_kept(path: tuple[str, ...]) -> bool:
        return not config.skips(*path, *("/".join(path[:steps]) for steps in range(2, len(path) + 1)))

    bodies = [body for body in contents.bodies if is_kept(body.path)]
    index_of = {body: index for index, body in enumerate(bodies)}
    settings, filters = config.over(contents.settings), _filters(bodies, contents.collide)
    names: Counter[str] = Counter({GROUND_NAME: 1})
    objects = tuple(_object(body, index_of, names, filters[body], settings) for body in bodies)
    joints = []
    for joint in contents.joints:
        ends = [index_of.get(end) for end in joint.ends if end]
        items = [objects[end] for end in ends if end is not None]
        if (
            None in ends
            or not is_kept(joint.path)
            or any(item.ghost for item in items)
            or not any(item.loose for item in items)
        ):
            continue
        if joint.type:
            joints.append(joint)
        if joint.why_not:
            contents.note(joint.path, joint.why_not, joint.span, *(end.node for end in joint.ends if end))
    unread = [
        replace(
            omission, objects=frozenset(objects[index].name for body, index in index_of.items() if body.node in nodes)
        )
        for path, omission, nodes in contents.unread
        if is_kept(path)
    ]
    level = Level(
        source=file.source,
        settings=_in_proportion(contents.settings, objects, config),
        name=None,
        ground=None,
        objects=objects,
        joints=tuple(_joint(index, joint, index_of) for index, joint in enumerate(joints)),
        quirks=(*context.found, *_jumps(objects)),
        notation=Notation(y_up, misreadings=()),
        unread=tuple(dict.fromkeys(unread)),
    )
    if any(item.loose for item in objects) and not (unread or has_floor(level) or "scenery" in config.values):
        message = "the scene has nothing to stand on, so its floor must come from another scene or a script"
        cure = "check the scene that holds this one, or give the floor under `scenery` in scalesling.yaml"
        level = replace(level, unread=(Unread(message, cure, FILE_START),))
    if contents.root_offset and "scenery" in config.values:
        x, y = contents.root_offset
        question = (
            f"its root is at ({in_full(x)}, {in_full(-y if y_up else y)}), and the script that adds the scene to the "
            "game may overwrite that. Does it? If so, set it to 0 here; if not, set it to 0 and move its children"
        )
        level = replace(level, open_question=question)
    return Assembled(level, bodies, joints, [body for body in contents.bodies if body not in index_of])


def _jumps(objects: Sequence[LevelObject]) -> Iterator[Quirk]:
    noticeable = block_size(objects) / 10
    for item in objects:
        if shape := item.origin.shape_at_load:
            jump = max(map(abs, map(operator.sub, solid_of(item).bounds, solid_of(replace(item, shape=shape)).bounds)))
            if jump > noticeable:
                message = f"{item.label} is mirrored, which the engine undoes as the level opens, so its shape jumps"
                yield Quirk(message, "mirror its sprite and its shape, and not the body", item.origin.span)


def has_floor(level: Level) -> bool:
    """Whether something fixed lies under, or holds, some loose body."""
    fixed = [solid_of(item).bounds for item in level.objects if item.static and item.origin.carrier is None]
    return any(joint.b is None or level.objects[joint.b].static for joint in level.joints) or any(
        own._replace(bottom=math.inf).near(under, 0)
        for item in level.objects
        if item.loose and (own := solid_of(item).bounds)
        for under in fixed
    )


def _object(
    body: SceneBody, index_of: Mapping[SceneBody, int], names: Counter[str], meets: Filter, settings: Settings
) -> LevelObject:
    name = "/".join(body.path)
    names[name] += 1
    while names[name] > 1:
        names[name := f"{name}#{names[name]}"] += 1
    words = (*body.kinds, body.path[-1], plain := _TRAILING_NUMBER.sub("", body.path[-1]))
    matched = {
        kind: given
        for kind, given in settings.types.items()
        if any(fnmatchcase(word.lower(), kind.lower()) for word in words)
    }
    kind = next((kind for kind in reversed(matched) if "*" not in kind), body.prefab or plain)
    values = layered(body.values, meets._asdict(), body.pose._asdict(), *(each.given for each in matched.values()))
    values |= {"id": name, "type": kind}
    carrier = index_of.get(body.carrier) if body.carrier else None
    origin = Origin(body.span, scripted=body.scripted, carrier=carrier, shape_at_load=body.shape_at_load)
    item = make_object(index_of[body], values, body.shape, origin, replace(settings, types={kind: ObjectType()}))
    ghost = item.loose and not (meets.mask or item.gravity_scale)
    return replace(item, ghost=ghost, rough=values.get("rough", False), friction_mix=values.get("friction_mix"))


def _filters(bodies: Sequence[SceneBody], collide: Callable[[Any, Any], bool]) -> dict[SceneBody, Filter]:
    """Each engine has its own rule for layers, so bodies that meet the same others get a bit of their own."""
    kinds = list(dict.fromkeys((body.layers, body.loose) for body in bodies))

    def meet(first: tuple[Any, bool], second: tuple[Any, bool]) -> bool:
        return not (first[1] or second[1]) or collide(first[0], second[0])

    rows = {kind: tuple(meet(kind, other) for other in kinds) for kind in kinds}
    bits = {row: 1 if all(row) else 2 << rank for rank, row in enumerate(dict.fromkeys(rows.values()))}
    filters = {}
    for kind, row in rows.items():
        mask = sum({bits[rows[other]] for other, met in zip(kinds, row, strict=True) if met})
        filters[kind] = Filter() if all(row) else Filter(bits[row], mask and mask | 1)
    return {body: filters[body.layers, body.loose] for body in bodies}


def _joint(index: int, joint: SceneJoint, index_of: Mapping[SceneBody, int]) -> Joint:
    assert joint.type
    (a, b), (start, end) = joint.ends, joint.points
    if b and not a.loose:
        (a, b), (start, end) = (b, a), (end, start)
    ends = index_of[a], index_of[b] if b else None
    return Joint(index, joint.type, *ends, start, end, joint.slack, joint.strength, frozenset(), Origin(joint.span))


def _in_proportion(settings: Settings, objects: Sequence[LevelObject], config: Config) -> Settings:
    if "pixels_per_unit" in config.values:
        scale = config.values["pixels_per_unit"]
        limits = settings.limits if settings.unit == "px" else settings.limits.per_pixel(1 / scale)
    else:
        scale = USUAL_BLOCK / block_size(objects)
        limits = settings.limits.per_pixel(1 / scale)
    return replace(config.over(replace(settings, limits=limits)), pixels_per_unit=scale)

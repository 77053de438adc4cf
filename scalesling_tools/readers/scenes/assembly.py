"""Builds a level from the bodies and joints that were read from a scene."""

import operator
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from fractions import Fraction
from typing import Any, NamedTuple

from scalesling_tools.config.config import HELD_BY_CONFIG, Config
from scalesling_tools.config.fields.fields import Context
from scalesling_tools.geometry.broad_phase import connected_groups
from scalesling_tools.geometry.layout import block_size, solid_of
from scalesling_tools.geometry.poses import Bounds
from scalesling_tools.model.level import (
    GROUND_NAME,
    FormatNote,
    Host,
    Level,
    Notation,
    SetupKind,
    SetupNote,
    UnreadNote,
)
from scalesling_tools.model.numbers import in_full
from scalesling_tools.model.objects import Joint, LevelObject
from scalesling_tools.model.properties import Filter
from scalesling_tools.model.roles import without_number
from scalesling_tools.model.settings import ObjectType, Settings, layered
from scalesling_tools.model.source import FILE_START, Origin, Span
from scalesling_tools.model.tolerances import USUAL_BLOCK
from scalesling_tools.readers.format import LevelFile
from scalesling_tools.readers.objects import make_object
from scalesling_tools.readers.scenes.contents import NodePath, SceneBody, SceneContents, SceneJoint
from scalesling_tools.readers.scenes.holding import holds_of
from scalesling_tools.readers.scenes.mistakes import note_mistakes, stands_on
from scalesling_tools.readers.scenes.passing import filters_of, passing_pairs


class Assembled(NamedTuple):
    """A level built from a scene, with the scene's bodies and joints that it came from."""

    level: Level
    bodies: list[SceneBody]
    joints: list[SceneJoint]
    skipped: list[SceneBody]


def assemble(file: LevelFile, contents: SceneContents, context: Context, y_up: bool, host: Host | None) -> Assembled:
    """Build the level, and map its objects and joints back to those of the scene."""
    config = file.config

    def is_kept(path: NodePath) -> bool:
        return not config.skips(*path, *("/".join(path[:steps]) for steps in range(2, len(path) + 1)))

    bodies = [body for body in contents.bodies if is_kept(body.path)]
    index_of = {body: index for index, body in enumerate(bodies)}
    settings, filters = config.over(contents.settings), filters_of(bodies, contents)
    names: Counter[str] = Counter({GROUND_NAME: 1})
    exported = config.values.get("exported", {})
    for body in bodies if "points" in exported else ():
        if numbers := contents.points_of(body.node, exported["points"]):
            body.values["points"] = Fraction(numbers[0])
    holds = holds_of(contents, bodies, config)
    item_of = {body: _object(body, index_of, names, filters[body], holds.get(body, {}), settings) for body in bodies}
    for body in _weightless_links(contents.joints, item_of):
        if not holds.get(body, {}).get("ghost"):
            item_of[body] = replace(item_of[body], ghost=False)
    present = [body for body in bodies if not item_of[body].ghost]
    for body, other in passing_pairs(present, contents):
        item_of[body] = replace(item_of[body], passes=item_of[body].passes | {item_of[other].name})
    fixed = [body for body in present if not (item_of[body].loose or body.carrier)]
    note_mistakes(contents, [body for body in bodies if item_of[body].loose and not body.is_hidden], fixed)
    _note_doubts(contents, [item for item in item_of.values() if item.loose])
    joints = _joints(contents, item_of, [joint for joint in contents.joints if is_kept(joint.path)])
    objects, notes = tuple(item_of.values()), _notes([pair for pair in contents.unread if is_kept(pair[0])], item_of)
    level = Level(
        source=file.source,
        settings=_in_proportion(contents.settings, objects, config),
        name=None,
        ground=None,
        objects=objects,
        joints=tuple(_joint(index, joint, index_of) for index, joint in enumerate(joints)),
        format_notes=(*context.found, *_jumps(objects)),
        notation=Notation(y_up, misreadings=(), from_editor=True, dragged=True),
        unread=tuple(piece for piece in notes if not isinstance(piece, SetupNote)),
        mistakes=tuple(note for note in notes if isinstance(note, SetupNote)),
        host=host,
        shots=next((int(float(text)) or None for text in contents.shots_in(exported.get("shots", ""))), None),
        landmarks=contents.landmarks,
        damage_of=lambda item: contents.damage_of(bodies[item.index].node),
        stars=contents.stars_in(exported["stars"])
        if "stars" in exported and any(item.points for item in objects)
        else None,
    )
    is_explained = level.unread or has_lost_its_floor(level) or "scenery" in config.values
    if any(item.loose for item in objects) and not (is_explained or has_floor(level)):
        message = "the scene has nothing to stand on, so its floor must come from another scene or a script"
        cure = "name the scene that has the floor under `host` in scalesling.yaml, or use `scalesling check --run`"
        level = replace(level, unread=(UnreadNote(message, cure, FILE_START),))
    is_placed_blind = "scenery" in config.values or (host and host.at is None and "host" in config.values)
    if contents.root_offset and is_placed_blind:
        x, y = contents.root_offset
        question = (
            f"its root is at ({in_full(x)}, {in_full(-y if y_up else y)}), and the script that adds the scene to the "
            "game may overwrite that. Say where it goes, with `host: {scene: …, at: [x, y]}`, or set it to 0"
        )
        level = replace(level, open_question=question)
    return Assembled(level, bodies, joints, [body for body in contents.bodies if body not in index_of])


def has_floor(level: Level) -> bool:
    """Whether something fixed lies under, or holds, some loose body."""
    fixed = [
        solid_of(item).bounds
        for item in level.objects
        if not (item.loose or item.ghost) and item.origin.carrier is None
    ]
    joints = (joint for joint in level.joints if not joint.lets_fall)
    return any(joint.b is None or not level.objects[joint.b].loose for joint in joints) or any(
        stands_on(solid_of(item).bounds, under) for item in level.objects if item.loose for under in fixed
    )


def has_lost_its_floor(level: Level) -> bool:
    return any(
        mistake.only_as_cause and (mistake.region or mistake.kind is SetupKind.FLOOR) for mistake in level.mistakes
    )


def _weightless_links(joints: Sequence[SceneJoint], item_of: Mapping[SceneBody, LevelObject]) -> list[SceneBody]:
    """Find the bodies that weigh nothing and collide with nothing, but link two other bodies."""
    ghosts = {body: item.index for body, item in item_of.items() if item.ghost}
    pairs = [joint.ends for joint in joints if not joint.is_axis_lock]
    links = [(ghosts[a], ghosts[b]) for a, b in pairs if a and b and a in ghosts and b in ghosts]
    found = []
    for group in connected_groups(ghosts.values(), links):
        chain = [body for body, index in ghosts.items() if index in group]
        ends = {end for pair in pairs if any(body in pair for body in chain) for end in pair if end not in chain}
        if len({end.carrier or end if end else None for end in ends}) > 1:
            found += chain
    return found


def _note_doubts(contents: SceneContents, loose: Sequence[LevelObject]) -> None:
    boxes = [solid_of(item).bounds for item in loose] if contents.doubts else []
    regions: dict[tuple[NodePath, str, Span], list[Bounds]] = {}
    for path, what, span, region in contents.doubts:
        if any(box.near(region, 0) for box in boxes):
            regions.setdefault((path, what, span), []).append(region)
    for (path, what, span), near in regions.items():
        contents.note(path, what, span, at=Bounds.union(near), may_skip=False)


def _joints(
    contents: SceneContents, item_of: Mapping[SceneBody, LevelObject], joints: Sequence[SceneJoint]
) -> list[SceneJoint]:
    """Return the joints that hold something, and note what is not modelled of them."""
    kept = []
    for joint in joints:
        items = [item_of.get(end) for end in joint.ends if end]
        if all(item and not item.ghost for item in items) and any(item and item.loose for item in items):
            if joint.why_not:
                nodes = (end.node for end in joint.ends if end)
                contents.note(joint.path, joint.why_not, joint.why_not_span or joint.span, *nodes)
            if joint.ends[1] and not (items[0] and items[0].loose) and not joint.groove:
                joint = joint.seen_from_other_end()._replace(ends=(joint.ends[1], joint.ends[0]))
            kept += [joint] if joint.type else []
    return kept


def _notes(
    noted: Sequence[tuple[NodePath, UnreadNote, Sequence[Any]]], item_of: Mapping[SceneBody, LevelObject]
) -> list[UnreadNote]:
    """Attach object names to the notes. A mistake in a prefab is noted once, however often the prefab is used."""
    notes: dict[object, UnreadNote] = {}
    for _, note, nodes in noted:
        items = [item for body, item in item_of.items() if body.node in nodes]
        is_set_aside = (
            item.held and (item.ghost or (item.held == HELD_BY_CONFIG and not note.region)) for item in items
        )
        if items and all(is_set_aside):
            continue
        # To skip a body that was read would take it out from under whatever rests on it.
        note = replace(note, objects=frozenset(item.name for item in items), skip_if="" if items else note.skip_if)
        key = (note.span, note.kind) if isinstance(note, SetupNote) else note
        first = notes.get(key, note)
        notes[key] = replace(first, objects=first.objects | note.objects)
    return list(notes.values())


def _jumps(objects: Sequence[LevelObject]) -> Iterator[FormatNote]:
    noticeable = block_size(objects) / 10
    for item in objects:
        if (shape := item.origin.shape_at_load) and item.loose:
            jump = max(map(abs, map(operator.sub, solid_of(item).bounds, solid_of(replace(item, shape=shape)).bounds)))
            if jump > noticeable:
                message = f"{item.label} is mirrored, which the engine undoes as the level opens, so its shape jumps"
                yield FormatNote(
                    message, "mirror its sprite and its shape, and not the body", item.origin.span, item.name
                )


def _object(
    body: SceneBody,
    index_of: Mapping[SceneBody, int],
    names: Counter[str],
    meets: Filter,
    hold: Mapping[str, Any],
    settings: Settings,
) -> LevelObject:
    name = "/".join(body.path)
    names[name] += 1
    while names[name] > 1:
        names[name := f"{name}#{names[name]}"] += 1
    words = (*body.kinds, body.path[-1], plain := without_number(body.path[-1]))
    matched = {
        kind: given
        for kind, given in settings.types.items()
        if any(fnmatchcase(word.lower(), kind.lower()) for word in words)
    }
    kind = next((kind for kind in reversed(matched) if "*" not in kind), body.prefab or plain)
    given = (object_type.given for object_type in matched.values())
    values = layered(body.values, hold, meets._asdict(), body.pose._asdict(), *given, {"id": name, "type": kind})
    origin = Origin(
        body.span,
        body.typed,
        scripted=hold.get("scripted", False),
        hidden=body.is_hidden,
        is_shared=body.is_shared,
        x_span=body.x_span,
        carrier=index_of.get(body.carrier) if body.carrier else None,
        shape_at_load=body.shape_at_load,
        home=body.home,
        waits_for_start=hold.get("waits_for_start", False),
    )
    item = make_object(index_of[body], values, body.shape, origin, replace(settings, types={kind: ObjectType()}))
    return replace(
        item,
        ghost=item.loose and (hold.get("ghost") or not (meets.mask or item.gravity_scale)),
        held=hold.get("held") if item.loose else None,
        rough=values.get("rough", False),
        friction_mix=values.get("friction_mix"),
    )


def _joint(index: int, joint: SceneJoint, index_of: Mapping[SceneBody, int]) -> Joint:
    assert joint.type
    first, second = joint.ends
    return Joint(
        index=index,
        type=joint.type,
        a=index_of[first],
        b=index_of[second] if second else None,
        start=joint.points[0],
        end=joint.points[1],
        slack=joint.slack,
        strength=joint.strength,
        allow=frozenset(),
        origin=Origin(joint.span),
        collide=joint.collide,
        spring=joint.spring,
        groove=joint.groove,
        break_torque=joint.break_torque,
        motor=joint.motor,
        turn_limits=joint.turn_limits,
        is_axis_lock=joint.is_axis_lock,
        why_free=joint.why_free,
    )


def _in_proportion(settings: Settings, objects: Sequence[LevelObject], config: Config) -> Settings:
    if "pixels_per_unit" in config.values:
        scale = config.values["pixels_per_unit"]
        limits = settings.limits if settings.unit == "px" else settings.limits.per_pixel(1 / scale)
    else:
        scale = USUAL_BLOCK / block_size(objects)
        limits = settings.limits.per_pixel(1 / scale)
    return replace(config.over(replace(settings, limits=limits)), pixels_per_unit=scale)

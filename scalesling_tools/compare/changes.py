"""Lists what an edit did to one level: its objects, its joints and its settings."""

from collections.abc import Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple

from scalesling_tools.compare.pairing import ObjectPairing, pose_of, properties_of, shape_of
from scalesling_tools.compare.snapshots import Snapshot, in_words
from scalesling_tools.geometry.poses import Pose
from scalesling_tools.model import wording
from scalesling_tools.model.numbers import shown
from scalesling_tools.model.objects import Joint, LevelObject
from scalesling_tools.model.shapes import Vec, described

_JOINT_VALUES = ("slack", "strength", "break_torque", "motor", "turn_limits", "spring", "collide", "allow")


class ChangeKind(StrEnum):
    ADDED = "added"
    REMOVED = "removed"
    MOVED = "moved"
    CHANGED = "changed"


class LevelChange(NamedTuple):
    """One thing that an edit added, removed, moved or changed."""

    kind: ChangeKind
    name: str
    """Of the object, joint or setting, for programs."""
    label: str
    """The same, for people."""
    detail: str
    line: tuple[str, int] | None = None
    """Its file and line in the new version."""
    old: LevelObject | None = None
    new: LevelObject | None = None


def changes_between(before: Snapshot, after: Snapshot) -> list[LevelChange]:
    pairing = ObjectPairing(before, after)
    changes = [_added(after, item) for item in pairing.added]
    changes += [
        LevelChange(ChangeKind.REMOVED, item.name, item.label, _summary(before, item), old=item)
        for item in pairing.removed
    ]
    for old, new in sorted(pairing.pairs, key=lambda pair: pair[1].index):
        details = {ChangeKind.MOVED: _move(before, old, after, new), ChangeKind.CHANGED: _edit(old, new, after)}
        line = after.lines[new.origin.span]
        changes += [
            LevelChange(kind, new.name, new.label, text, line, old, new) for kind, text in details.items() if text
        ]
    changes += _joint_changes(before, after, {old.index: new.index for old, new in pairing.pairs})
    if before.is_read and after.is_read:
        differences = _differences(before.settings, after.settings).items()
        changes += [LevelChange(ChangeKind.CHANGED, name, name, text) for name, text in differences]
    return sorted(changes, key=lambda change: list(ChangeKind).index(change.kind))


def _differences(old: Mapping[str, str], new: Mapping[str, str]) -> dict[str, str]:
    values = {name: (old.get(name, "none"), new.get(name, "none")) for name in sorted({*old, *new})}
    return {name: f"{first} → {second}" for name, (first, second) in values.items() if first != second}


def _summary(level: Snapshot, item: LevelObject) -> str:
    y = -item.y if level.y_up else item.y
    return f"{described(item.shape, shown)} at {shown(item.x)}, {shown(y)}"


def _added(level: Snapshot, item: LevelObject) -> LevelChange:
    detail = _summary(level, item)
    if item.index in level.rests_on:
        detail += f"; it rests on {_supports(level, item)}"
    return LevelChange(ChangeKind.ADDED, item.name, item.label, detail, level.lines[item.origin.span], new=item)


def _supports(level: Snapshot, item: LevelObject) -> str:
    return wording.listed(level.rests_on[item.index]) or "nothing"


def _move(before: Snapshot, old: LevelObject, after: Snapshot, new: LevelObject) -> str:
    """How far an object went, and what it now rests on. Empty if it is where it was."""
    if pose_of(old) == pose_of(new):
        return ""
    parts = []
    if pose_of(old)[:2] != pose_of(new)[:2]:
        parts.append(wording.shift_in(after.report.unit or "", (new.x - old.x, new.y - old.y)))
    if turn := round((new.angle - old.angle + 180) % 360 - 180, 3):
        parts.append(f"turned {shown(abs(turn))}° {'clockwise' if turn > 0 else 'anticlockwise'}")
    text = ", and ".join(parts)
    if new.index in after.rests_on and before.rests_on.get(old.index) != after.rests_on[new.index]:
        text += f"; it now rests on {_supports(after, new)}"
        if old.index in before.rests_on:
            text += f" (before: {_supports(before, old)})"
    return text


def _edit(old: LevelObject, new: LevelObject, after: Snapshot) -> str:
    """Describe what changed about an object, apart from its position. Empty if nothing did."""
    differences = _differences(properties_of(old), properties_of(new))
    is_reshaped = shape_of(old.shape) != shape_of(new.shape)
    # Size, density and mass go together, so one of those that differ follows from the others.
    is_mass_typed = after.report.from_editor
    if is_reshaped != ("mass" in differences and "density" in differences):
        follows = "density" if "mass" not in differences or (is_mass_typed and not is_reshaped) else "mass"
        differences.pop(follows, None)
    parts = [f"{name} {text}" for name, text in differences.items()]
    if is_reshaped:
        first, second = described(old.shape, in_words), described(new.shape, in_words)
        parts.insert(0, "its outline" if first == second else f"{first} → {second}")
    is_only_renamed = after.report.from_editor and old.id != new.id and not parts
    if old.type != new.type and not is_only_renamed:
        parts.insert(0, f"type {old.type} → {new.type}")
    return ", ".join(parts)


def _joint_changes(before: Snapshot, after: Snapshot, new_index: Mapping[int, int]) -> Iterator[LevelChange]:
    """Yield the joints that were added, removed or changed.

    Two joints are the same one if they are of one type, and join the same objects.
    """
    waiting: dict[object, list[Joint]] = {}
    for joint in before.joints:
        ends = new_index.get(joint.a, "gone"), None if joint.b is None else new_index.get(joint.b, "gone")
        waiting.setdefault((joint.type, *ends), []).append(joint)
    edited = []
    for joint in after.joints:
        olds = waiting.get((joint.type, joint.a, joint.b), [])
        if same := next((old for old in olds if _values_of(before, old) == _values_of(after, joint)), None):
            olds.remove(same)
        else:
            edited.append((joint, olds))
    for joint, olds in edited:
        name, line = _joint_name(after, joint), after.lines[joint.origin.span]
        if olds:
            differences = _differences(_values_of(before, olds.pop(0)), _values_of(after, joint))
            yield LevelChange(ChangeKind.CHANGED, name, name, ", ".join(map(" ".join, differences.items())), line)
        else:
            yield LevelChange(ChangeKind.ADDED, name, name, "", line)
    for name in (_joint_name(before, joint) for olds in waiting.values() for joint in olds):
        yield LevelChange(ChangeKind.REMOVED, name, name, "")


def _joint_name(level: Snapshot, joint: Joint) -> str:
    first = level.objects[joint.a].label
    if joint.is_axis_lock:
        return f"the frozen axis of {first}"
    return f"{joint.type} from {first} to {'the world' if joint.b is None else level.objects[joint.b].label}"


def _values_of(level: Snapshot, joint: Joint) -> dict[str, str]:
    """A joint's values in words.

    Each anchor is given about its own object, so a joint that moves with its objects has not changed.
    """

    def anchor(point: Vec, index: int | None) -> Vec:
        if index is not None:
            item = level.objects[index]
            (point,) = Pose(item.x, item.y, item.angle).to_local([point])
        return round(point[0], 3), round(-point[1] if level.y_up else point[1], 3)

    values = {name: getattr(joint, name) for name in _JOINT_VALUES}
    if not joint.is_axis_lock:
        values |= {"first anchor": anchor(joint.start, joint.a), "second anchor": anchor(joint.end, joint.b)}
    return {name: in_words(value) for name, value in values.items()}

"""Reads a game's own joint records, by converting them to native ones."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import cast

from scalesling_tools.config.mapping import JOINT_KINDS, JOINT_POINTS, JointRule, ValueSource
from scalesling_tools.geometry.poses import Pose
from scalesling_tools.model.objects import Joint, LevelObject
from scalesling_tools.model.source import Origin, Typed
from scalesling_tools.readers.mapping.paths import NamedNode, meets, records_at
from scalesling_tools.readers.mapping.values import ValueReader
from scalesling_tools.readers.mapping.writer import Placement
from scalesling_tools.readers.native.joints import read_joint
from scalesling_tools.readers.objects import typed
from scalesling_tools.syntax.nodes import Items, ReadError, Scalar, Table


@dataclass
class MappedJoints:
    """Reads the joint records of one level."""

    values: ValueReader
    y_up: bool
    objects: Sequence[LevelObject]
    placements: Sequence[Placement]
    skipped: Collection[str]
    local: set[int] = field(default_factory=set)
    """The joints whose points are given about their objects, and so follow them by themselves."""

    def read(self, rules: Sequence[JointRule], root: NamedNode) -> tuple[Joint, ...]:
        joints: list[Joint] = []
        by_name = {item.name: item for item in self.objects}
        for path in dict.fromkeys(rule.list_path for rule in rules):
            for found in records_at(root.node, path):
                rule = next((rule for rule in rules if rule.list_path == path and meets(found, rule.where)), None)
                if rule is None:
                    raise ReadError("no rule under `joints` fits this record; add one", found.node.span)
                if not rule.skip and (joint := self._joint(len(joints), rule, found, by_name)):
                    self.local.update([joint.index] if rule.local else [])
                    joints.append(joint)
        return tuple(joints)

    def _joint(self, index: int, rule: JointRule, found: NamedNode, by_name: Mapping[str, LevelObject]) -> Joint | None:
        span, table = found.node.span, Table(found.node.span, {})
        words = {
            key: self.values.read(cast(ValueSource, rule.values[key]), found, key, kind).value
            for key, kind in JOINT_KINDS.items()
        }
        if words["a"] in self.skipped or words["b"] in self.skipped:
            return None
        for end in "ab":
            # Many games give a body's place in their list.
            if words[end] not in by_name and str(words[end]).isdigit() and int(words[end]) < len(self.objects):
                words[end] = self.objects[int(words[end])].name
        for key, word in words.items():
            if word is not None:
                table.add(Scalar(span, key), Scalar(span, str(word)))
        typed_points: dict[str, Typed] = {}
        for key in JOINT_POINTS:
            owner, axes = (
                by_name.get(words["b" if key == "to" else "a"]),
                self.values.point(rule.values[key], found, key),
            )
            typed_points |= {
                f"{key}.{axis}": typed(node) for axis, (_, node) in enumerate(axes) if isinstance(node, Scalar)
            }
            point = (axes[0].value, -axes[1].value if self.y_up else axes[1].value) if axes else None
            if owner and rule.local:
                arm_x, arm_y = self.placements[owner.index].frame.arm
                x, y = point or (0, 0)
                (point,) = Pose(owner.x, owner.y, owner.angle).to_level([(x + arm_x, y + arm_y)])
            if point:
                table.add(Scalar(span, key), Items(span, [Scalar(span, repr(float(value))) for value in point]))
        return replace(read_joint(index, table, by_name, self.values.context), origin=Origin(span, typed_points))

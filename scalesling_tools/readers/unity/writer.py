"""Writing positions and rotations into a Unity scene, as overrides where an object is part of an instance."""

import math
from collections.abc import Iterable, Sequence
from typing import cast

from scalesling_tools.geometry.transforms import Affine
from scalesling_tools.model.moves import UnwritableError
from scalesling_tools.model.numbers import in_full
from scalesling_tools.model.source import Edit
from scalesling_tools.readers.scenes.writer import SceneWriter, Step
from scalesling_tools.readers.unity.assets import Membership, Thing, either, guid_in, id_in, node_at, tables_at
from scalesling_tools.readers.unity.hierarchy import GameObject
from scalesling_tools.syntax.editor import insertion
from scalesling_tools.syntax.nodes import Items, Node, Table, text_of
from scalesling_tools.syntax.unity import UnityDocument

# A float holds no more.
_QUATERNION_DECIMALS = 8
# As a share of a body's size: a change of shape that keeps it within touching of where it was planned.
_SLIGHT_SHEAR = 1e-3


class UnityWriter(SceneWriter):
    def frames_of(self, node: GameObject) -> tuple[Affine, Affine]:
        return node.parent.world if node.parent else Affine(), node.world

    def ancestors_of(self, node: GameObject) -> Iterable[GameObject]:
        return node.ancestors()

    def is_instance(self, node: GameObject) -> bool:
        return node.transform.adopted_by is not None

    def written(self, steps: Sequence[Step]) -> list[Edit]:
        edits: list[Edit] = []
        added: dict[UnityDocument, str] = {}
        for step in steps:
            transform: Thing = step.node.transform
            if step.node.placed_at:
                raise UnwritableError(f"the game places {step.node.path[-1]} itself")
            across, down = step.node.parent.world.scale if step.node.parent else (1, 1)
            if abs(math.radians(step.turn) * (across - down)) > _SLIGHT_SHEAR * max(across, down):
                raise UnwritableError(f"turning {step.node.path[-1]} would shear it, since its parent is stretched")
            for path, number in _numbers(step).items():
                # The old format has both the transform and the instance's override of it.
                if transform.document.source.path == self.editor.source.path:
                    edits.append(self._set(node_at(transform.document.root, path), number, step.node))
                if member := transform.member:
                    if entry := _override(member, path):
                        edits.append(self._set(entry.get("value"), number, step.node))
                    else:
                        added[member.instance] = added.get(member.instance, "") + self._entry(member, path, number)
        return edits + [self._appended(instance, lines) for instance, lines in added.items()]

    def _set(self, node: Node | None, number: float, owner: GameObject) -> Edit:
        if not text_of(node) or node is None:
            raise UnwritableError(f"the transform of {'/'.join(owner.path)} is incomplete")
        return Edit(node.span, in_full(number))

    def _entry(self, member: Membership, path: str, number: float) -> str:
        prefab = cast(Table, either(member.instance.root, "m_SourcePrefab", "m_ParentPrefab"))
        lines = (
            f"    - target: {{fileID: {member.source_id}, guid: {guid_in(prefab)}, type: {prefab.text_at('type')}}}",
            f"      propertyPath: {path}",
            f"      value: {in_full(number)}",
            "      objectReference: {fileID: 0}",
        )
        return "".join(self.editor.newline + line for line in lines)

    def _appended(self, instance: UnityDocument, lines: str) -> Edit:
        entries = node_at(instance.root, "m_Modification.m_Modifications")
        if not isinstance(entries, Items):
            raise UnwritableError("a prefab instance has no list of modifications")
        if entries.items:
            return insertion(self.editor.line_end(entries.span.end), lines)
        return Edit(entries.span._replace(start=len(self.editor.text[: entries.span.start].rstrip())), lines)


def _override(member: Membership, path: str) -> Table | None:
    entries = reversed(tables_at(member.instance.root, "m_Modification.m_Modifications"))
    return next(
        (
            each
            for each in entries
            if (id_in(each.get("target")), each.text_at("propertyPath")) == (member.source_id, path)
        ),
        None,
    )


def _numbers(step: Step) -> dict[str, float]:
    node: GameObject = step.node
    numbers = {
        f"{node.position_key}.{axis}": round(old + shift, step.decimals + 1)
        for axis, old, shift in zip(
            "xy", node.transform.pair(node.position_key), (step.shift[0], -step.shift[1]), strict=True
        )
        if shift
    }
    if step.turn:
        (x, y, z, w), half = node.rotation, math.radians(-step.turn) / 2
        cos, sin = math.cos(half), math.sin(half)
        turned = cos * x - sin * y, cos * y + sin * x, cos * z + sin * w, cos * w - sin * z
        for axis, part in zip("xyzw", turned, strict=True):
            # What is left of a turn that was undone is the rounding of that turn.
            part = (
                round(part)
                if abs(part - round(part)) < 2e-6 * (1 - abs(round(part)))
                else round(part, _QUATERNION_DECIMALS)
            )
            if part != node.transform.number(path := f"m_LocalRotation.{axis}"):
                numbers[path] = part
    return numbers

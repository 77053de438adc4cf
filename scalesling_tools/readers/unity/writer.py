"""Writes positions and rotations into a Unity scene, as overrides where an object is part of a prefab instance."""

import math
import re
from collections.abc import Iterable, Sequence
from itertools import count
from typing import cast

from scalesling_tools.geometry.transforms import Affine
from scalesling_tools.model.moves import UnwritableError
from scalesling_tools.model.numbers import in_full
from scalesling_tools.model.source import Edit, Source
from scalesling_tools.readers.scenes.writer import NodeMove, SceneWriter
from scalesling_tools.readers.unity.assets import Membership, UnityObject, either, guid_in, id_in, node_at, tables_at
from scalesling_tools.readers.unity.hierarchy import GameObject
from scalesling_tools.syntax.editor import edited, insertion
from scalesling_tools.syntax.nodes import Items, Node, Table, text_of
from scalesling_tools.syntax.unity import UnityDocument, parse_unity
from scalesling_tools.syntax.yaml import in_one_line

# A float holds no more.
_QUATERNION_DECIMALS = 8
# As a share of a body's size: a change of shape that keeps it within touching of where it was planned.
_SLIGHT_SHEAR = 1e-3
_CHILDREN_OR_ROOTS = re.compile(r"m_(?:Children|Roots):(?:\r?\n  - \{fileID: -?\d+\})+")


class UnityWriter(SceneWriter):
    """Edits a .unity or .prefab file."""

    def frames_of(self, node: GameObject) -> tuple[Affine, Affine]:
        return node.parent.world if node.parent else Affine(), node.world

    def ancestors_of(self, node: GameObject) -> Iterable[GameObject]:
        return node.ancestors()

    def is_instance(self, node: GameObject) -> bool:
        return node.transform.adopted_by is not None

    def written(self, steps: Sequence[NodeMove]) -> list[Edit]:
        edits: list[Edit] = []
        added: dict[UnityDocument, str] = {}
        for step in steps:
            transform: UnityObject = step.node.transform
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
                        added[member.instance] = added.get(member.instance, "") + self._entry(
                            member, path, in_full(number)
                        )
        return edits + [self._appended(instance, lines) for instance, lines in added.items()]

    def duplicated(self, node: GameObject, name: str) -> list[Edit]:
        """Another instance of the same prefab, with the same overrides, listed under the same parent."""
        member, text = node.transform.member, self.editor.text
        outer = node.parent and node.parent.transform.member
        is_inside = outer and member and outer.instance is member.instance
        if is_inside or not (member and node.thing.member and member.instance.kind == "PrefabInstance"):
            raise UnwritableError(
                f"{node.path[-1]} is no instance of a prefab, and only such a post is added to a scene"
            )
        instance, newline = member.instance, self.editor.newline
        used = {document.id for document in parse_unity(self.editor.source)}
        new_id = next(number for number in count(instance.id + 1) if used.isdisjoint((number, number + 1)))
        end = _document_end(text, instance.heading.start)
        copy = Source("", text[:end])
        renaming = _override(node.thing.member, "m_Name")
        if renaming and (value := renaming.get("value")):
            rename = Edit(value.span._replace(file=""), in_one_line(name))
        else:
            rename = self._appended(instance, self._entry(node.thing.member, "m_Name", in_one_line(name)))
        added = edited(copy, [rename]).text[instance.heading.start :].replace(f"&{instance.id}", f"&{new_id}", 1)
        handle, listing = self._listing(member, new_id)
        return [insertion(end, newline + added + handle), *listing]

    def _listing(self, member: Membership, new_id: int) -> tuple[str, list[Edit]]:
        """The stub of a new instance's transform, if the old one has one, and its line among children or roots."""
        text, handle, new_ids = self.editor.text, "", {member.instance.id: new_id}
        for stub in parse_unity(self.editor.source):
            is_own = stub.stripped and id_in(stub.root.get("m_PrefabInstance")) == member.instance.id
            if is_own and id_in(stub.root.get("m_CorrespondingSourceObject")) == member.source_id:
                new_ids[stub.id] = new_id + 1
                handle = self.editor.newline + text[stub.heading.start : _document_end(text, stub.heading.start)]
                handle = handle.replace(f"&{stub.id}", f"&{new_id + 1}", 1)
                handle = handle.replace(f"{{fileID: {member.instance.id}}}", f"{{fileID: {new_id}}}")
        edits = []
        for listed in _CHILDREN_OR_ROOTS.finditer(text):
            for old, new in new_ids.items():
                if f"{{fileID: {old}}}" in listed[0]:
                    edits.append(insertion(listed.end(), f"{self.editor.newline}  - {{fileID: {new}}}"))
        return handle, edits

    def _set(self, node: Node | None, number: float, owner: GameObject) -> Edit:
        if not text_of(node) or node is None:
            raise UnwritableError(f"the transform of {'/'.join(owner.path)} is incomplete")
        return Edit(node.span, in_full(number))

    def _entry(self, member: Membership, path: str, value: str) -> str:
        prefab = cast(Table, either(member.instance.root, "m_SourcePrefab", "m_ParentPrefab"))
        lines = (
            f"    - target: {{fileID: {member.source_id}, guid: {guid_in(prefab)}, type: {prefab.text_at('type')}}}",
            f"      propertyPath: {path}",
            f"      value: {value}",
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


def _document_end(text: str, start: int) -> int:
    """Return the offset just before the line end of a document's last line."""
    following = text.find("\n--- ", start)
    return len(text[: following if following >= 0 else None].rstrip("\r\n"))


def _override(member: Membership, path: str) -> Table | None:
    entries = reversed(tables_at(member.instance.root, "m_Modification.m_Modifications"))
    return next(
        (
            entry
            for entry in entries
            if (id_in(entry.get("target")), entry.text_at("propertyPath")) == (member.source_id, path)
        ),
        None,
    )


def _numbers(step: NodeMove) -> dict[str, float]:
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

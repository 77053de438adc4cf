"""Loads a Unity project's assets, and expands a scene's prefabs with every override applied."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path, PurePath
from typing import NamedTuple, cast

from scalesling_tools.config.fields.fields import NUMBER, Context
from scalesling_tools.files.disk import exists
from scalesling_tools.files.folders import UNITY_SETTINGS, paths_by_id, root_of
from scalesling_tools.files.reads import ANY_FILE, depend_on
from scalesling_tools.files.sources import Files
from scalesling_tools.model.shapes import Vec
from scalesling_tools.model.source import Source, Span
from scalesling_tools.readers.scenes.outlines import MOST_POINTS
from scalesling_tools.readers.scenes.projects import (
    AbsentError,
    MissingError,
    NoMetaFilesError,
    check_expansion,
    source_within,
)
from scalesling_tools.syntax.nodes import Items, Node, Table, text_of
from scalesling_tools.syntax.unity import UnityDocument, parse_unity

_GUID = re.compile(rb"guid: ([0-9a-f]{32})")
_TEXT_ASSETS = (".prefab", ".physicsmaterial2d")
# A model is instanced as a prefab is, and has no 2D colliders.
_MODELS = (".fbx", ".obj", ".blend", ".psb", ".ase", ".aseprite")
_METAS = tuple(f"{suffix}.meta" for suffix in (*_TEXT_ASSETS, *_MODELS, ".cs"))
_INSTANCES = ("PrefabInstance", "Prefab")
TRANSFORMS = ("Transform", "RectTransform")
_READ = ("GameObject", "MonoBehaviour", "Canvas", "SpriteRenderer", "Grid", "Tilemap", *TRANSFORMS)
_STEP = re.compile(r"Array\.data\[(\d{1,9})\]|[^.]+")
_ID_BITS = 2**63 - 1
_WHOLE = re.compile(r"-?\d{1,20}")
ObjectsById = dict[int, "UnityObject"]


def id_in(reference: Node | None) -> int:
    text = reference.text_at("fileID") if isinstance(reference, Table) else ""
    return int(text) if _WHOLE.fullmatch(text) else 0


def guid_in(reference: Node | None) -> str:
    return reference.text_at("guid") if isinstance(reference, Table) else ""


@lru_cache(maxsize=4096)
def _steps(path: str) -> list[int | str]:
    return [step[0] if step[1] is None else int(step[1]) for step in _STEP.finditer(path)]


def node_at(node: Node | None, path: str) -> Node | None:
    for step in _steps(path):
        if isinstance(step, int):
            node = node.items[step] if isinstance(node, Items) and step < len(node.items) else None
        else:
            node = node.get(step) if isinstance(node, Table) else None
    return node


def tables_at(node: Node, path: str) -> list[Table]:
    found = node_at(node, path)
    return [item for item in found.items if isinstance(item, Table)] if isinstance(found, Items) else []


def either(table: Table, *keys: str) -> Node | None:
    """The first of a key's names, old and new."""
    return next(filter(None, map(table.get, keys)), None)


class Membership(NamedTuple):
    """How an object belongs to an instance in the level's own file."""

    instance: UnityDocument
    source: "int | UnityDocument"
    """Its id in the prefab, or in the old format the document that has that."""

    @property
    def source_id(self) -> int:
        return self.source if isinstance(self.source, int) else id_in(self.source.root.get("m_PrefabParentObject"))


@dataclass(eq=False)
class UnityObject:
    """A game object, a component or an asset, with its overrides applied."""

    document: UnityDocument
    scope: ObjectsById
    overrides: dict[str, tuple[Table, ObjectsById]] = field(default_factory=dict)
    prefabs: list[str] = field(default_factory=list)
    """The prefabs that it came with, outermost first."""
    member: Membership | None = None
    adopted_by: tuple[Node | None, ObjectsById] | None = None
    """For the root of an instance, its parent."""
    removed: bool = False

    @property
    def kind(self) -> str:
        return self.document.kind

    def node(self, path: str) -> Node | None:
        return self.overrides[path][0].get("value") if path in self.overrides else node_at(self.document.root, path)

    def number(self, path: str, default: float = 0) -> float:
        node = self.node(path)
        return default if not text_of(node) else NUMBER.read(cast(Node, node), path, Context())

    def span_of(self, path: str) -> Span:
        """Where a value is set, in whichever file, or else the object's heading."""
        return node.span if (node := self.node(path)) else self.document.heading

    def bits(self, path: str) -> int:
        text = text_of(self.node(path))
        return int(text) if _WHOLE.fullmatch(text) else 0

    def pair(self, path: str, default: float = 0) -> Vec:
        return self.number(f"{path}.x", default), self.number(f"{path}.y", default)

    def members(self, path: str) -> Iterator[str]:
        """The paths of an array's members."""
        node = node_at(self.document.root, path)
        size = f"{path}.Array.size"
        count = self.number(size) if size in self.overrides else len(node.items) if isinstance(node, Items) else 0
        return (f"{path}.Array.data[{rank}]" for rank in range(min(int(count), MOST_POINTS + 1)))

    def reference(self, path: str) -> tuple[Node | None, ObjectsById]:
        if path in self.overrides:
            entry, scope = self.overrides[path]
            return entry.get("objectReference"), scope
        return self.adopted_by if path == "m_Father" and self.adopted_by else (self.node(path), self.scope)

    def links_somewhere(self, path: str) -> bool:
        return bool(self._plain_link(path) != 0 and id_in(self.reference(path)[0]))

    def _plain_link(self, path: str) -> int | None:
        return None if path in self.overrides or self.adopted_by else self.document.link(path)

    def linked(self, path: str) -> "UnityObject | None":
        if (plain := self._plain_link(path)) is not None:
            return self.scope.get(plain)
        reference, scope = self.reference(path)
        return None if guid_in(reference) else scope.get(id_in(reference))


class Unexpanded(NamedTuple):
    """A prefab instance that could not be expanded, and why."""

    why: MissingError
    name: str
    parent: tuple[Node | None, ObjectsById]
    span: Span
    position: Vec | None = None
    """In its parent's space, with y down, if the level's own file places it."""


class UnityProject:
    """A Unity project's settings, and the assets and prefabs loaded from it."""

    def __init__(self, scene: Source, files: Files) -> None:
        self.root, self.disk = project_root(Path(scene.path)), files
        self.found = exists(self.root / UNITY_SETTINGS)
        self._sizes: dict[str, int] = {}
        self.things: list[UnityObject] = []
        self.unexpanded: list[Unexpanded] = []
        self._count(scene, [scene.path])
        self._expand(scene, None)

    def settings(self, name: str) -> UnityObject | None:
        """Load one file of ProjectSettings. Raises MissingError."""
        path = self.root / UNITY_SETTINGS / f"{name}.asset"
        return self._first_in(source_within(self.root, path, self.disk)) if self.disk.exists(path) else None

    def asset(self, reference: Node | None) -> UnityObject | None:
        """Load the asset that a reference points at. Raises MissingError."""
        source = self._source(guid_in(reference), "physics material") if guid_in(reference) else None
        return self._first_in(source) if source else None

    def _first_in(self, source: Source) -> UnityObject:
        if documents := parse_unity(source):
            return UnityObject(documents[0], {})
        raise _empty_file_error(source)

    def _source(self, guid: str, what: str) -> Source | None:
        if (path := asset_paths(self.root).get(guid)) is None:
            depend_on(self.root / ANY_FILE)
            if other := paths_by_id(self.root, (".meta",), _GUID).get(guid):
                raise MissingError(f"its {what} is made by importing `{other.name}`, which is not read")
            if not asset_paths(self.root):
                raise NoMetaFilesError("the project has no .meta files, by which Unity finds its assets")
            raise AbsentError(f"no {what} in the project has the guid {guid}")
        depend_on(Path(f"{path}.meta"))
        return source_within(self.root, path, self.disk) if path.suffix.lower() in _TEXT_ASSETS else None

    def _instances(self, source: Source) -> Iterator[tuple[UnityDocument, str, bool]]:
        """Yield each prefab instance, its prefab's guid, and whether the old format wrote it out in full."""
        documents = parse_unity(source)
        instances = [
            unity_document
            for unity_document in documents
            if unity_document.kind in _INSTANCES and not unity_document.stripped
        ]
        old = any(instance.kind == "Prefab" for instance in instances)
        full = {
            unity_document.link("m_PrefabInternal")
            for unity_document in documents
            if old and unity_document.kind in TRANSFORMS and not unity_document.stripped
        }
        for document in instances:
            if guid := guid_in(either(document.root, "m_SourcePrefab", "m_ParentPrefab")):
                yield document, guid, document.id in full

    def _count(self, source: Source, chain: list[str]) -> int:
        """Count a scene's expanded objects without building them, so that a runaway scene is refused at once."""
        if source.path not in self._sizes:
            total = len(parse_unity(source))
            for instance, guid, written_out in self._instances(source):
                with suppress(MissingError):
                    if not written_out and (prefab := self._source(guid, "prefab")):
                        check_expansion(total, longer := [*chain, prefab.path], instance.heading)
                        total += self._count(prefab, longer)
                check_expansion(total, chain, instance.heading)
            self._sizes[source.path] = total
        return self._sizes[source.path]

    def _expand(self, source: Source, placed_by: Span | None) -> ObjectsById:
        """Build a file's objects, with its prefabs expanded.

        `placed_by` is the instance in the level's own file that this is part of.
        """
        scope: ObjectsById = {}
        documents = parse_unity(source)
        for document in documents:
            if not document.stripped and _matters(document.kind):
                scope[document.id] = UnityObject(document, scope)
        own = list(scope.values())
        self.things += own
        inner_scopes, members = {}, dict[int, list[UnityObject]]()
        for thing in (thing for thing in own if thing.kind in TRANSFORMS):
            members.setdefault(thing.document.link("m_PrefabInternal") or 0, []).append(thing)
        for instance, guid, written_out in self._instances(source):
            if written_out:
                self._adopt(instance, guid, members[instance.id])
            else:
                inner_scopes[instance.id] = self._instantiate(instance, guid, scope, placed_by)
        for handle in documents:
            if handle.stripped and _matters(handle.kind):
                inner = inner_scopes.get(id_in(either(handle.root, "m_PrefabInstance", "m_PrefabInternal")), {})
                if found := inner.get(
                    id_in(either(handle.root, "m_CorrespondingSourceObject", "m_PrefabParentObject"))
                ):
                    scope[handle.id] = found
        return scope

    def _adopt(self, instance: UnityDocument, guid: str, own: Sequence[UnityObject]) -> None:
        path = asset_paths(self.root).get(guid)
        for thing in own:
            thing.member = Membership(instance, thing.document)
            thing.prefabs += [path.stem] if path else []

    def _instantiate(
        self, instance: UnityDocument, guid: str, scope: ObjectsById, placed_by: Span | None
    ) -> ObjectsById:
        parent = node_at(instance.root, "m_Modification.m_TransformParent"), scope
        changes = tables_at(instance.root, "m_Modification.m_Modifications")
        first_thing, first_unexpanded = len(self.things), len(self.unexpanded)
        try:
            prefab = self._source(guid, "prefab")
            inner = self._expand(prefab, placed_by or instance.heading) if prefab else {}
            if prefab and not inner:
                raise _empty_file_error(prefab)
        except MissingError as failure:
            given = {change.text_at("propertyPath"): change.get("value") for change in reversed(changes)}
            x, y = (
                NUMBER.read(node, "value", Context())
                if text_of(node := given.get(f"m_LocalPosition.{axis}")) and node
                else None
                for axis in "xy"
            )
            name, position = text_of(given.get("m_Name")), None if x is None or y is None or placed_by else (x, -y)
            self.unexpanded.append(
                Unexpanded(failure, name or "a prefab instance", parent, placed_by or instance.heading, position)
            )
            return {}
        for rank, unexpanded in enumerate(self.unexpanded[first_unexpanded:], first_unexpanded):
            self.unexpanded[rank] = unexpanded if id_in(unexpanded.parent[0]) else unexpanded._replace(parent=parent)
        for thing in self.things[first_thing:]:
            if thing.kind in TRANSFORMS and prefab:
                thing.prefabs.insert(0, PurePath(prefab.path).stem)
                thing.adopted_by = thing.adopted_by if id_in(thing.reference("m_Father")[0]) else parent
        for source_id, thing in inner.items():
            scope.setdefault((instance.id ^ source_id) & _ID_BITS, thing)
            if not (thing.member and thing.member.instance is instance):
                thing.member = Membership(instance, source_id)
        for change in changes:
            # Like the engine, this drops an override of an object that no longer exists.
            if target := inner.get(id_in(change.get("target"))):
                target.overrides[change.text_at("propertyPath")] = change, scope
        for key in ("m_RemovedComponents", "m_RemovedGameObjects"):
            for gone in filter(
                None, (inner.get(id_in(table)) for table in tables_at(instance.root, f"m_Modification.{key}"))
            ):
                gone.removed = True
        return inner


def _empty_file_error(source: Source) -> MissingError:
    return MissingError(f"`{PurePath(source.path).name}` holds no object")


def _matters(kind: str) -> bool:
    return kind in _READ or kind.endswith(("2D", "Collider"))


def project_root(scene: Path) -> Path:
    return root_of(scene, UNITY_SETTINGS) or root_of(scene, "Assets") or scene.parent


def asset_paths(root: Path) -> dict[str, Path]:
    """Map each asset's guid to its path."""
    return paths_by_id(root, _METAS, _GUID)


def picture_and_tile_paths(root: Path) -> dict[str, Path]:
    """Map the guid of each picture and tile to its path."""
    return paths_by_id(root, (".asset.meta", ".png.meta", ".jpg.meta", ".psd.meta"), _GUID)

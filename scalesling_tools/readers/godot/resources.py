"""Loads a Godot project's files, and the resources and values in them."""

import os
import re
from pathlib import Path, PurePath
from typing import Any, Self

from scalesling_tools.config.fields.fields import LARGEST_NUMBER
from scalesling_tools.files.disk import bytes_of, is_file
from scalesling_tools.files.folders import GODOT_PROJECT, folders_above, id_of, is_within, paths_by_id, root_of
from scalesling_tools.files.sources import Files
from scalesling_tools.model.shapes import Vec
from scalesling_tools.model.source import Source, Span
from scalesling_tools.readers.scenes.projects import MissingError, as_fault_of_project, source_within
from scalesling_tools.syntax.godot import Constructor, Section, parse_godot, value_in
from scalesling_tools.syntax.nodes import ReadError

_UID = re.compile(rb'^(?:\[gd_\w+ [^\]]*uid=")?(uid://\w+)')
_RESOURCE_PATH = re.compile(rb'path="res://([^"\0]+)"')
_MOST_TRIED = 20
_TEXT_SUFFIXES = (".tscn", ".tres", ".escn")


class PropertySet:
    """The properties of a node or a resource. Each may come from another file, and refers to that file's resources."""

    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.typed: dict[str, tuple[GodotFile, Span]] = {}

    def take(self, file: "GodotFile", section: Section) -> Self:
        self.typed.update((key, (file, span)) for key, span in section.values.items())
        return self

    def get(self, key: str, default: Any = None) -> Any:
        if key not in self.typed:
            return default
        file, span = self.typed[key]
        return value_in(file.source, span)

    def number(self, key: str, default: float = 0) -> float:
        value = self.get(key, float(default))
        return self._checked(key, [float(value) if isinstance(value, bool) else value], "a number")[0]

    def flag(self, key: str, default: bool = False) -> bool:
        return bool(self.number(key, default))

    def numbers(self, key: str, most: float = LARGEST_NUMBER) -> list[float]:
        value = self.get(key, [])
        return self._checked(
            key, value.arguments if isinstance(value, Constructor) else value, "a list of numbers", most
        )

    def points(self, key: str) -> list[Vec]:
        numbers = self.numbers(key)
        return list(zip(numbers[::2], numbers[1::2], strict=False))

    def pair(self, key: str, default: Vec = (0, 0)) -> Vec:
        if key not in self.typed:
            return default
        if len(numbers := self.numbers(key)) != 2:
            raise ReadError(f"`{key}` must be a Vector2", self.typed[key][1])
        return numbers[0], numbers[1]

    def resource(self, key: str, value: Any = None) -> "PropertySet | None":
        """The resource under a key, or the one that `value` refers to. Raises MissingError."""
        value = value or self.get(key)
        return None if value is None else self.typed[key][0].resource(value)

    def path_at(self, key: str) -> str:
        """The node path under a key, if it holds one."""
        value = self.get(key)
        is_path = isinstance(value, Constructor) and value.name == "NodePath" and value.arguments
        return str(value.arguments[0]) if is_path else ""

    def file_at(self, key: str) -> Path | None:
        """Where the external resource under a key is. Raises MissingError."""
        value = self.get(key)
        return (
            self.typed[key][0].path_of(value)
            if isinstance(value, Constructor) and value.name == "ExtResource"
            else None
        )

    def _checked(self, key: str, values: Any, wanted: str, most: float = LARGEST_NUMBER) -> list[float]:
        if not (isinstance(values, list) and all(type(value) is float and abs(value) <= most for value in values)):
            raise ReadError(f"`{key}` must be {wanted} within ±{most:g}", self.typed[key][1])
        return values


class GodotFile:
    """One parsed scene or resource file."""

    def __init__(self, source: Source, project: "GodotProject") -> None:
        self.source, self.sections, self._project = source, parse_godot(source), project
        self.head = self.sections[min(1, len(self.sections) - 1)]
        self._listed = {
            (section.tag, section.text("id")): section for section in self.sections if section.tag.endswith("_resource")
        }
        self._resources: dict[Span, PropertySet] = {}

    def external(self, reference: Any) -> "GodotFile":
        return self._project.file(self.path_of(reference))

    def path_of(self, reference: Any) -> Path:
        """The path of an external resource. Raises MissingError."""
        section = self._section("ext_resource", reference)
        return located(self._project.root, section.text("path"), section.text("uid"), Path(self.source.path).parent)

    def resource(self, reference: Any) -> PropertySet:
        if not (isinstance(reference, Constructor) and reference.name == "SubResource"):
            file = self.external(reference)
            own = next((section for section in file.sections if section.tag == "resource"), file.head)
            return file._values(own, file.head.text("type"))
        section = self._section("sub_resource", reference)
        return self._values(section, section.text("type"))

    def _values(self, section: Section, kind: str) -> PropertySet:
        if section.heading not in self._resources:
            self._resources[section.heading] = PropertySet(kind).take(self, section)
        return self._resources[section.heading]

    def _section(self, tag: str, reference: Any) -> Section:
        name = reference.arguments[0] if isinstance(reference, Constructor) and reference.arguments else None
        name = f"{name:.12g}" if isinstance(name, float) else str(name)
        if (tag, name) not in self._listed:
            raise MissingError(f"`{PurePath(self.source.path).name}` has no {tag} `{name}`")
        return self._listed[tag, name]


class GodotProject:
    """A Godot project's settings, and the files loaded from it."""

    def __init__(self, scene: Source, files: Files) -> None:
        self.root, self.disk = project_root(Path(scene.path)), files
        self.found = files.exists(self.root / GODOT_PROJECT)
        self.scene = GodotFile(scene, self)
        self._files = {os.path.normpath(scene.path): self.scene}
        self.physics, general, loaded = PropertySet("settings"), PropertySet("settings"), PropertySet("settings")
        groups = {"": general, "physics": self.physics, "autoload": loaded}
        for path in filter(files.exists, (self.root / GODOT_PROJECT, self.root / "override.cfg")):
            with as_fault_of_project(files):
                settings = GodotFile(files.source(path), self)
            for section in (section for section in settings.sections if section.tag in groups):
                groups[section.tag].take(settings, section)
        self._autoloads = loaded
        # A project that was converted keeps its old scenes until each is saved.
        is_3 = general.number("config_version", 4) < 5 and self.scene.head.text("format") == "2"
        self.version = 3 if is_3 else 4

    @property
    def autoloads(self) -> dict[str, Path]:
        """The scripts that run beside every scene, by their names."""
        names = {key: str(self._autoloads.get(key)).removeprefix("*") for key in self._autoloads.typed}
        paths = {key: located(self.root, name, "", self.root) for key, name in names.items()}
        return {key: path for key, path in paths.items() if path.suffix in (".gd", ".cs")}

    def file(self, path: Path) -> GodotFile:
        """A scene or resource file, parsed once. Raises MissingError."""
        if (key := os.path.normpath(path)) not in self._files:
            if path.suffix.lower() not in _TEXT_SUFFIXES and self.disk.exists(path):
                raise MissingError(f"`{path.name}` is not saved as text")
            self._files[key] = GodotFile(source_within(self.root, path, self.disk), self)
        return self._files[key]


def project_root(scene: Path) -> Path:
    """The folder with project.godot. If there is none, the nearest from which the scene's paths lead somewhere."""
    if found := root_of(scene, GODOT_PROJECT):
        return found
    names = [name.decode(errors="replace") for name in _RESOURCE_PATH.findall(bytes_of(scene))[:_MOST_TRIED]]
    above = (folder for folder in folders_above(scene.parent) if any(is_file(folder / name) for name in names))
    return next(above, scene.parent)


def located(root: Path, name: str, uid: str, beside: Path) -> Path:
    """The file that a resource reference means.

    A uid that the project knows outranks the path, unless it is a copied file's, which has the same uid.
    """
    path = root / name.removeprefix("res://") if name.startswith("res://") else beside / name
    uid = name if name.startswith("uid://") else uid
    if not uid or (is_within(root, path) and id_of(path, _UID) == uid):
        return path
    return paths_by_id(root, (*_TEXT_SUFFIXES, ".uid"), _UID).get(uid, path)

"""A Godot project's files, and the values in them."""

import os
import re
from pathlib import Path, PurePath
from typing import Any, Self

from scalesling_tools.fields.fields import LARGEST_NUMBER
from scalesling_tools.model.shapes import Vec
from scalesling_tools.model.source import Source, Span
from scalesling_tools.readers.files import Files
from scalesling_tools.readers.scenes.projects import GODOT_PROJECT, MissingError, paths_by_id, root_of, source_within
from scalesling_tools.syntax.godot import Call, Section, parse_godot, value_in
from scalesling_tools.syntax.nodes import ReadError

_UID = re.compile(rb'^\[gd_\w+ [^\]]*uid="(uid://\w+)"')
_TEXT_SUFFIXES = (".tscn", ".tres", ".escn")


class Values:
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
        return self._checked(key, value.arguments if isinstance(value, Call) else value, "a list of numbers", most)

    def points(self, key: str) -> list[Vec]:
        numbers = self.numbers(key)
        return list(zip(numbers[::2], numbers[1::2], strict=False))

    def pair(self, key: str, default: Vec = (0, 0)) -> Vec:
        if key not in self.typed:
            return default
        if len(numbers := self.numbers(key)) != 2:
            raise ReadError(f"`{key}` must be a Vector2", self.typed[key][1])
        return numbers[0], numbers[1]

    def resource(self, key: str, value: Any = None) -> "Values | None":
        """The one under a key, or that a `value` from under it refers to. Raises MissingError."""
        value = value or self.get(key)
        return None if value is None else self.typed[key][0].resource(value)

    def _checked(self, key: str, values: Any, wanted: str, most: float = LARGEST_NUMBER) -> list[float]:
        if not (isinstance(values, list) and all(type(value) is float and abs(value) <= most for value in values)):
            raise ReadError(f"`{key}` must be {wanted} within ±{most:g}", self.typed[key][1])
        return values


class GodotFile:
    def __init__(self, source: Source, project: "GodotProject") -> None:
        self.source, self.sections, self._project = source, parse_godot(source), project
        self.head = self.sections[min(1, len(self.sections) - 1)]
        self._listed = {(each.tag, each.text("id")): each for each in self.sections if each.tag.endswith("_resource")}
        self._resources: dict[Span, Values] = {}

    def external(self, reference: Any) -> "GodotFile":
        section = self._section("ext_resource", reference)
        return self._project.file(section.text("path"), section.text("uid"), Path(self.source.path).parent)

    def resource(self, reference: Any) -> Values:
        if not (isinstance(reference, Call) and reference.name == "SubResource"):
            file = self.external(reference)
            own = next((section for section in file.sections if section.tag == "resource"), file.head)
            return file._values(own, file.head.text("type"))
        section = self._section("sub_resource", reference)
        return self._values(section, section.text("type"))

    def _values(self, section: Section, kind: str) -> Values:
        if section.heading not in self._resources:
            self._resources[section.heading] = Values(kind).take(self, section)
        return self._resources[section.heading]

    def _section(self, tag: str, reference: Any) -> Section:
        name = reference.arguments[0] if isinstance(reference, Call) and reference.arguments else None
        name = f"{name:g}" if isinstance(name, float) else str(name)
        if (tag, name) not in self._listed:
            raise MissingError(f"`{PurePath(self.source.path).name}` has no {tag} `{name}`")
        return self._listed[tag, name]


class GodotProject:
    def __init__(self, scene: Source, files: Files) -> None:
        found = root_of(Path(scene.path), GODOT_PROJECT)
        self.found, self._root, self._disk = found is not None, found or Path(scene.path).parent, files
        self.scene = GodotFile(scene, self)
        self._files = {os.path.normpath(scene.path): self.scene}
        self.physics = Values("settings")
        if files.exists(self._root / GODOT_PROJECT):
            settings = GodotFile(files.source(self._root / GODOT_PROJECT), self)
            for section in settings.sections:
                if section.tag == "physics":
                    self.physics.take(settings, section)

    def file(self, name: str, uid: str, beside: Path) -> GodotFile:
        """A uid that the project knows outranks the path. Raises MissingError."""
        path = self._root / name.removeprefix("res://") if name.startswith("res://") else beside / name
        if uid or name.startswith("uid://"):
            path = paths_by_id(self._root, _TEXT_SUFFIXES, _UID).get(uid or name, path)
        if (key := os.path.normpath(path)) not in self._files:
            if path.suffix.lower() not in _TEXT_SUFFIXES:
                raise MissingError(f"`{path.name}` is not saved as text")
            self._files[key] = GodotFile(source_within(self._root, path, self._disk), self)
        return self._files[key]

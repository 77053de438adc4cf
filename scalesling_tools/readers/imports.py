"""Resolves a script's imports to files. Nothing outside the project, or under node_modules, is read."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from scalesling_tools.files.disk import exists
from scalesling_tools.files.sources import Files
from scalesling_tools.model.source import Source
from scalesling_tools.syntax.documents import SCRIPT_SUFFIXES

_READABLE = (*SCRIPT_SUFFIXES, ".json")
_PROJECT_MARKS = ("package.json", ".git")


@dataclass
class Imports:
    """Resolves the imports of one level's scripts."""

    files: Files
    config_folder: Path
    level: Source

    @cached_property
    def _project(self) -> Path:
        """The package or repository around the config, or else its folder. A level outside that has its own."""
        level = Path(os.path.realpath(self.level.path))
        root = _project_around(self.config_folder.resolve())
        return root if level.is_relative_to(root) else _project_around(level.parent)

    def resolve(self, importer: Source, specifier: str) -> Source | str:
        if specifier.split("/")[0] not in (".", "..") or "\0" in specifier:
            return "is a package or an alias, and only relative imports are read"
        base = Path(os.path.normpath(Path(importer.path).parent / specifier))
        for path in _candidates(base):
            real = Path(os.path.realpath(path))
            if not real.is_relative_to(self._project) or "node_modules" in real.relative_to(self._project).parts:
                return "is outside the project's own files, and so is not read"
            if self.files.exists(path):
                return self.files.source(path)
        return "was not found"


def _project_around(folder: Path) -> Path:
    marked = (path for path in (folder, *folder.parents) if any(exists(path / mark) for mark in _PROJECT_MARKS))
    return next(marked, folder)


def _candidates(base: Path) -> Iterator[Path]:
    if base.suffix.lower() in _READABLE:
        yield base
        # TypeScript names a file by what it is compiled to.
        yield from (
            base.with_suffix(base.suffix.replace("js", language))
            for language in ("ts", "tsx")
            if base.suffix != ".json"
        )
    for stem in (base, base / "index") if base.name not in ("", "..") else (base / "index",):
        yield from (stem.with_name(stem.name + suffix) for suffix in _READABLE)

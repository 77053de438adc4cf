"""The files that a level is read from."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from scalesling_tools.model.errors import LevelError
from scalesling_tools.model.source import Source
from scalesling_tools.syntax.decoding import read_source

# Stands for every file of a folder, where a level looked for one there by its id and did not find it.
ANY_FILE = "*"


class Files:
    """Readers get every other file through this, so that it knows what a level depends on.

    The `known` texts take the place of those on disk, which is how edits are tried before they are saved.
    """

    def __init__(self, known: Iterable[Source] = ()) -> None:
        self._known = {os.path.realpath(source.path): source for source in known}
        self.sources: dict[str, Source] = {}
        self.asked_for: set[str] = set()
        """Found or not: a level also depends on a file that it lacks."""

    def exists(self, path: Path) -> bool:
        """Only a plain file counts, never a device or a pipe."""
        name = self.depend_on(path)
        return name in self.sources or os.path.isfile(name)  # noqa: PTH113 (Path.is_file can raise)

    def read(self, name: str) -> Source:
        """A level's own file, which it does not merely draw on. Raises LevelError."""
        known = self._known.get(os.path.realpath(name)) if self._known else None
        return replace(known, path=name) if known else read_source(Path(name), LevelError)

    def source(self, path: Path) -> Source:
        """Raises LevelError."""
        if not self.exists(path):
            raise LevelError(Source(path.as_posix(), ""), "there is no such file")
        if (name := self.depend_on(path)) not in self.sources:
            self.sources[name] = self.read(name)
        return self.sources[name]

    def depend_on(self, path: Path) -> str:
        name = Path(os.path.normpath(path)).as_posix()
        self.asked_for.add(name)
        return name

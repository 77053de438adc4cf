"""The texts that a level is read from."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from scalesling_tools.files.disk import is_file, read_source
from scalesling_tools.files.reads import depend_on
from scalesling_tools.model.errors import LevelError
from scalesling_tools.model.source import Source


class Files:
    """Reads a level's texts. The `known` texts replace those on disk, which is how edits are tried before saving."""

    def __init__(self, known: Iterable[Source] = ()) -> None:
        self._known = {os.path.realpath(source.path): source for source in known}
        self.sources: dict[str, Source] = {}

    def exists(self, path: Path) -> bool:
        """True if the file exists. The level depends on it either way."""
        name = depend_on(path)
        return name in self.sources or is_file(Path(name))

    def read(self, name: str) -> Source:
        """Read the level's own file. Raises LevelError."""
        known = self._known.get(os.path.realpath(name)) if self._known else None
        return replace(known, path=name) if known else read_source(Path(name), LevelError)

    def source(self, path: Path) -> Source:
        """Read a file that the level refers to, once. Raises LevelError."""
        if not self.exists(path):
            raise LevelError(Source(path.as_posix(), ""), "there is no such file")
        if (name := depend_on(path)) not in self.sources:
            self.sources[name] = self.read(name)
        return self.sources[name]

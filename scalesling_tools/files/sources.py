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
    """The `known` texts take the place of those on disk, which is how edits are tried before they are saved."""

    def __init__(self, known: Iterable[Source] = ()) -> None:
        self._known = {os.path.realpath(source.path): source for source in known}
        self.sources: dict[str, Source] = {}

    def exists(self, path: Path) -> bool:
        """A level also depends on a file that it lacks."""
        name = depend_on(path)
        return name in self.sources or is_file(Path(name))

    def read(self, name: str) -> Source:
        """A level's own file, which it does not merely draw on. Raises LevelError."""
        known = self._known.get(os.path.realpath(name)) if self._known else None
        return replace(known, path=name) if known else read_source(Path(name), LevelError)

    def source(self, path: Path) -> Source:
        """Raises LevelError."""
        if not self.exists(path):
            raise LevelError(Source(path.as_posix(), ""), "there is no such file")
        if (name := depend_on(path)) not in self.sources:
            self.sources[name] = self.read(name)
        return self.sources[name]

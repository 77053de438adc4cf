"""One file of levels, with the config that applies to it."""

from collections.abc import Iterator
from dataclasses import dataclass

from scalesling_tools.model.errors import LevelError
from scalesling_tools.model.level import Level
from scalesling_tools.readers.files import Files
from scalesling_tools.readers.loader import Loader
from scalesling_tools.syntax.decoding import decode


@dataclass(frozen=True)
class Target:
    path: str
    loader: Loader
    content: bytes | None = None
    """Given for standard input, which can be read only once and only by the main process."""

    def levels(self, files: Files | None = None) -> Iterator[Level | LevelError]:
        files = files or Files()
        try:
            source = files.read(self.path) if self.content is None else decode(self.content, self.path, LevelError)
        except LevelError as failure:
            return iter([failure])
        return self.loader.levels(source, files)

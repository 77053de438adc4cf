"""One file of levels, with the config that applies to it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from scalesling_tools.files.sources import Files
from scalesling_tools.model.errors import LevelError, NotALevelError
from scalesling_tools.model.level import Level
from scalesling_tools.model.source import Source
from scalesling_tools.readers.format import Candidate
from scalesling_tools.readers.loader import Loader
from scalesling_tools.readers.registry import finder_of
from scalesling_tools.syntax.decoding import decode

if TYPE_CHECKING:
    from scalesling_tools.readers.recording.reader import Capture


@dataclass(frozen=True)
class Target:
    path: str
    loader: Loader
    content: bytes | None = None
    """Given for standard input, which can be read only once and only by the main process."""
    candidate: Candidate | None = None
    """For a scene that was found, and not named."""
    capture: "Capture | None" = None
    """Under `--run`, what the game recorded."""

    @property
    def address(self) -> str:
        return f"{self.path}#{self.capture.name}" if self.capture and self.capture.name else self.path

    def levels(self, files: Files | None = None, any_scene: bool = False) -> Iterator[Level | LevelError]:
        """A scene that is no level gives NotALevelError, unless `any_scene` will do."""
        files, finder = files or Files(), finder_of(Path(self.path))
        try:
            if self.candidate and self.candidate.passed_over:
                raise NotALevelError(Source(self.path, ""), self.candidate.passed_over)
            if finder and (cause := finder.why_unreadable(Path(self.path))):
                raise LevelError(Source(self.path, ""), cause).for_project()
            source = files.read(self.path) if self.content is None else decode(self.content, self.path, LevelError)
            if self.capture:
                yield self.loader.recorded(source, self.capture, files, has_lines=bool(finder), upright=not any_scene)
                return
        except LevelError as failure:
            failure.fragment = self.capture.name if self.capture else None
            yield failure
            return
        for level in self.loader.levels(source, files):
            reason = None
            if finder and isinstance(level, Level) and (self.candidate or not any_scene):
                reason = finder.why_no_level(level, self.candidate)
            yield NotALevelError(Source(self.path, ""), reason) if reason else level

"""One file of levels, with the config that applies to it."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from scalesling_tools.files.sources import Files
from scalesling_tools.model.errors import LevelError, NotALevelError
from scalesling_tools.model.level import Level
from scalesling_tools.model.play import Solution
from scalesling_tools.model.source import Source
from scalesling_tools.readers.format import Candidate
from scalesling_tools.readers.loader import Loader
from scalesling_tools.readers.registry import finder_of
from scalesling_tools.syntax.decoding import decode

if TYPE_CHECKING:
    from scalesling_tools.readers.recording.reader import Capture


@dataclass(frozen=True)
class Target:
    """A file of levels to check, or one level of the running game."""

    path: str
    loader: Loader
    content: bytes | None = None
    """Given for standard input, which can be read only once and only by the main process."""
    candidate: Candidate | None = None
    """For a scene that was found, and not named."""
    capture: "Capture | None" = None
    """Under `--run`, what the game recorded."""
    only: frozenset[str | None] | None = None
    """The fragments of the levels that were asked for, if not all were."""
    use_cache: bool = False
    played: Solution | str | None = None
    """Under `solve --run`, what came of playing it in the game, or why it was not played."""

    @property
    def is_writable(self) -> bool:
        return self.content is None and not self.capture

    @property
    def key(self) -> tuple[object, ...] | None:
        """The part of its cache key that is not files. None if its result may not be cached."""
        loader, config = self.loader, self.loader.config.source
        if not (self.use_cache and self.is_writable and os.path.isfile(self.path)):  # noqa: PTH113
            return None
        only = self.only and sorted(map(str, self.only))
        return self.path, self.candidate, only, config.path, config.text, loader.preset, loader.limits, loader.profile

    def level_names(self) -> dict[str, str | None]:
        """The fragment of each level, by each name that it goes by. A file of one level also goes by its own."""
        path = Path(self.path)
        if finder_of(path):
            return {} if self.candidate and self.candidate.passed_over else {path.stem: None}
        names: dict[str, str | None] = {}
        for level in self.levels():
            if isinstance(level, Level) and level.name:
                names.setdefault(level.name, level.fragment)
            if level.fragment:
                names.setdefault(level.fragment.rpartition(".")[2], level.fragment)
            names[path.stem if level.fragment is None else level.fragment] = level.fragment
        return names

    def wants(self, level: Level | LevelError) -> bool:
        return self.only is None or level.fragment in self.only

    @property
    def address(self) -> str:
        return f"{self.path}#{self.capture.name}" if self.capture and self.capture.name else self.path

    def levels(self, files: Files | None = None, any_scene: bool = False) -> Iterator[Level | LevelError]:
        """Read its levels, yielding an error for each that fails.

        A scene that is no level gives NotALevelError, unless `any_scene` will do.
        """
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
        for level in filter(self.wants, self.loader.levels(source, files)):
            reason = None
            if finder and isinstance(level, Level) and (self.candidate or not any_scene):
                reason = finder.why_no_level(level, self.candidate)
            yield NotALevelError(Source(self.path, ""), reason) if reason else level

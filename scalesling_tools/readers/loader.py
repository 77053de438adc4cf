"""Loads a file's levels: picks its format, and applies the settings."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from scalesling_tools.config.config import Config
from scalesling_tools.files.disk import read_source
from scalesling_tools.files.sources import Files
from scalesling_tools.geometry.layout import block_size
from scalesling_tools.model.errors import LevelError, NotRunError
from scalesling_tools.model.level import Level
from scalesling_tools.model.numbers import shown
from scalesling_tools.model.settings import Profile, Settings
from scalesling_tools.model.source import Source
from scalesling_tools.model.tolerances import SMALLEST_BLOCK_IN_PIXELS, USUAL_BLOCK
from scalesling_tools.readers.format import Format, LevelFile
from scalesling_tools.readers.game_types import with_game_types
from scalesling_tools.readers.registry import FORMATS
from scalesling_tools.readers.surroundings import with_surroundings
from scalesling_tools.syntax.nodes import errors_in
from scalesling_tools.syntax.size_limits import refuse_oversized

if TYPE_CHECKING:
    from scalesling_tools.readers.recording.reader import Capture

# The last frame may fall a step short.
_LEAST_SHARE_RECORDED = 0.98
Reopener = Callable[[int, Mapping[str, Source]], Level]
"""Reads the level at one place in a file again, from these texts of its files."""


@dataclass(frozen=True)
class Loader:
    """Reads levels under one config. The other fields come from the caller, and outrank every file."""

    config: Config
    preset: str | None = None
    limits: dict[str, float] = field(default_factory=dict)
    profile: Profile | None = None
    engine: str | None = None

    def load(self, path: Path) -> Level:
        return self.read(read_source(path, LevelError))

    def read(self, source: Source) -> Level:
        """The first level of a file, which is nearly always its only one."""
        return self._level(*self._open(source, Files()), 0, self._reopener(source.path))

    def levels(self, source: Source, files: Files | None = None) -> Iterator[Level | LevelError]:
        """Yield each level of a file, or the error that kept it from being read."""
        try:
            file, form, fragments = self._open(source, files or Files())
        except LevelError as failure:
            yield failure
            return
        reopen = self._reopener(source.path)
        for rank, fragment in enumerate(fragments):
            try:
                yield self._level(file, form, fragments, rank, reopen)
            except LevelError as failure:
                failure.fragment = fragment
                yield failure

    def recorded(self, source: Source, capture: "Capture", files: Files, has_lines: bool, upright: bool) -> Level:
        """The level that the game built. `has_lines` is true where its file says where bodies are typed."""
        from scalesling_tools.readers.recording.reader import read  # Only `--run` needs it.

        typed = next(self.levels(source, files)) if has_lines else None
        file = self._file(source, files)
        form = Format(
            (), lambda _: True, lambda *_: read(file, capture, typed if isinstance(typed, Level) else None, upright)
        )
        level = self._level(file, form, [capture.name], 0, self._reopener(source.path))
        assert level.recorded
        if (seconds := level.recorded.times[-1]) < level.settings.limits.seconds * _LEAST_SHARE_RECORDED:
            raise NotRunError(source, f"the game's recording ends after {shown(seconds)} s")
        return replace(level, settings=replace(level.settings, engine=None), reopen=None)

    def _reopener(self, path: str) -> Reopener:
        """A function that reads the file's levels again from edited texts, parsing each text once."""

        @lru_cache(maxsize=1)
        def opened(sources: frozenset[Source]) -> tuple[LevelFile, Format, Sequence[str | None]]:
            return self._open(next(source for source in sources if source.path == path), Files(sources))

        def reopen(rank: int, sources: Mapping[str, Source]) -> Level:
            return self._level(*opened(frozenset(sources.values())), rank, reopen)

        return reopen

    def _file(self, source: Source, files: Files) -> LevelFile:
        """The file to read, with the game's table of types loaded so that the level depends on it."""
        config = with_game_types(self.config, files) if "types_from" in self.config.values else self.config
        return LevelFile(source, config, self.preset, files)

    def _open(self, source: Source, files: Files) -> tuple[LevelFile, Format, Sequence[str | None]]:
        file = self._file(source, files)
        with errors_in(source, LevelError, files.sources):
            if not any(form.finder and form.recognises(file) for form in FORMATS):
                refuse_oversized(source.text, known_format=not self.config.mapping)
            form = next(form for form in FORMATS if form.recognises(file))
            return file, form, form.fragments(file)

    def _level(
        self, file: LevelFile, form: Format, fragments: Sequence[str | None], rank: int, reopen: Reopener
    ) -> Level:
        source, sources = file.source, file.files.sources
        with errors_in(source, LevelError, sources):
            level = form.read(file, rank)
        level = with_surroundings(level, self.config)
        settings = self._in_proportion(level)
        profile, engine = self.profile or level.settings.profile, self.config.engine(self.engine)
        return replace(
            level,
            name=level.name or fragments[rank],
            fragment=fragments[rank],
            settings=replace(settings, limits=settings.limits.with_given(self.limits), profile=profile, engine=engine),
            sources={**level.sources, **sources, source.path: source},
            reopen=partial(reopen, rank),
        )

    def _in_proportion(self, level: Level) -> Settings:
        """The level's settings, with limits scaled to its blocks if its lengths are plainly not pixels."""
        settings, size = level.settings, block_size(level.objects)
        is_small = size < SMALLEST_BLOCK_IN_PIXELS and bool(level.objects)
        if settings.pixels_per_unit or not (is_small or (self.config.mapping and settings.unit != "px")):
            return settings
        unit = self.config.values.get("unit", "units" if settings.unit == "px" else settings.unit)
        return replace(settings, limits=settings.limits.per_pixel(size / USUAL_BLOCK), unit=unit)

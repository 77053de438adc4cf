"""From a file to a level: which format it is in, and which settings apply to it."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from scalesling_tools.model.errors import LevelError
from scalesling_tools.model.level import Level, Syntax
from scalesling_tools.model.settings import Settings
from scalesling_tools.model.source import FILE_START, Source
from scalesling_tools.readers.config import PRESETS, Config, preset_settings
from scalesling_tools.readers.fields import Quirks
from scalesling_tools.readers.native.reader import read_native
from scalesling_tools.readers.science_birds import is_science_birds, read_science_birds
from scalesling_tools.syntax.decoding import read_source
from scalesling_tools.syntax.documents import parse_document
from scalesling_tools.syntax.nodes import ReadError, errors_in
from scalesling_tools.syntax.size_limits import refuse_oversized

LEVEL_SUFFIXES = (".yaml", ".yml", ".json", ".xml", ".tmx", ".tmj")


@dataclass(frozen=True)
class Loader:
    """Reads levels under one config. `preset` and `limits` come from the caller, and outrank every file."""

    config: Config = field(default_factory=Config)
    preset: str | None = None
    limits: dict[str, float] = field(default_factory=dict)

    def load(self, path: Path) -> Level:
        return self.read(read_source(path, LevelError))

    def read(self, source: Source) -> Level:
        with errors_in(source, LevelError):
            level = self._read(source, Quirks())
        limits = replace(level.settings.limits, **self.limits)  # type: ignore[arg-type]
        return replace(level, settings=replace(level.settings, limits=limits))

    def _read(self, source: Source, quirks: Quirks) -> Level:
        mapping = self.config.mapping
        refuse_oversized(source.text, known_format=not mapping)
        if not mapping and is_science_birds(source):
            preset = preset_settings(self.preset or self.config.preset or PRESETS[0])
            return read_science_birds(source, self.config.over(preset), quirks)
        document = parse_document(source, quirks, mapping)
        if mapping or document.is_tiled:
            from scalesling_tools.readers.mapping.reader import read_mapped  # Native levels never need it.

            return read_mapped(document, source, self.config, quirks)
        if document.syntax is Syntax.XML:
            cause = "this XML is neither Science Birds nor Tiled; run `scalesling init` on it to draft a mapping"
            raise ReadError(cause, document.root.span)
        if document.syntax is Syntax.TABLE:
            raise ReadError("a table needs a mapping; run `scalesling init` on it to draft one", FILE_START)
        return replace(read_native(document.root, source, self.config.over(Settings()), quirks), syntax=document.syntax)

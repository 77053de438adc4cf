"""From a file to a level: which format it is in, and which settings apply to it."""

from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

from scalesling_tools.formats.config import PRESETS, Config, preset_settings
from scalesling_tools.formats.decoding import read_source
from scalesling_tools.formats.fields import Quirks
from scalesling_tools.formats.json_parser import parse_json
from scalesling_tools.formats.native import read_native
from scalesling_tools.formats.nodes import Node, ReadError
from scalesling_tools.formats.science_birds import read_science_birds
from scalesling_tools.formats.yaml_parser import parse_yaml
from scalesling_tools.model.errors import LevelError
from scalesling_tools.model.level import Level, Syntax
from scalesling_tools.model.settings import Settings
from scalesling_tools.model.source import Source

LEVEL_SUFFIXES = (".yaml", ".yml", ".json", ".xml")


@dataclass(frozen=True)
class Loader:
    """Reads levels under one config. `preset` and `limits` come from the caller, and outrank every file."""

    config: Config = field(default_factory=Config)
    preset: str | None = None
    limits: dict[str, float] = field(default_factory=dict)

    def load(self, path: Path) -> Level:
        return self.read(read_source(path, LevelError))

    def read(self, source: Source) -> Level:
        try:
            level = self._read(source, Quirks())
        except ReadError as failure:
            raise LevelError(source, failure.cause, failure.span) from None
        limits = replace(level.settings.limits, **self.limits)  # type: ignore[arg-type]
        return replace(level, settings=replace(level.settings, limits=limits))

    def _read(self, source: Source, quirks: Quirks) -> Level:
        suffix = PurePath(source.path).suffix.lower()
        if suffix == ".xml" or (suffix not in LEVEL_SUFFIXES and source.text.lstrip().startswith("<")):
            preset = preset_settings(self.preset or self.config.preset or PRESETS[0])
            return read_science_birds(source, self.config.over(preset), quirks)
        root, syntax = _parse(source.text, suffix, quirks)
        return replace(read_native(root, source, self.config.over(Settings()), quirks), syntax=syntax)


def _parse(text: str, suffix: str, quirks: Quirks) -> tuple[Node, Syntax]:
    if suffix == ".json":
        return parse_json(text, quirks.found), Syntax.JSON
    if suffix in LEVEL_SUFFIXES or not text.lstrip().startswith(("{", "/")):
        return parse_yaml(text), Syntax.YAML
    # With no suffix to go by, braces are JSON unless only YAML can read them.
    try:
        return parse_json(text, quirks.found), Syntax.JSON
    except ReadError as not_json:
        try:
            return parse_yaml(text), Syntax.YAML
        except ReadError:
            raise not_json from None

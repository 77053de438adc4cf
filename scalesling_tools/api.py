"""The functions of the public API. Import them from `scalesling_tools`."""

import json
import os
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path

from scalesling_tools.config.config import PRESETS
from scalesling_tools.files.disk import read_source
from scalesling_tools.files.reads import forget_searches
from scalesling_tools.model.errors import LevelError
from scalesling_tools.model.level import Level
from scalesling_tools.model.report import Report
from scalesling_tools.model.settings import Profile
from scalesling_tools.project.check import CheckRequest, check
from scalesling_tools.project.discovery.configs import nearest_config_path
from scalesling_tools.readers.loader import Loader
from scalesling_tools.rules.configs import load_config
from scalesling_tools.syntax.decoding import decode

AnyPath = str | os.PathLike[str]


def load_level(
    path: AnyPath, *, config: AnyPath | None = None, preset: str | None = None, profile: str | None = None
) -> Level:
    """Read a level file, under `config` or else the nearest scalesling.yaml at or above it.

    Of a file that has several levels it reads the first, and warns. Raises LevelError or ConfigError.
    """
    return _first(_levels_in(Path(path), config, preset, profile))


def load_levels(
    path: AnyPath, *, config: AnyPath | None = None, preset: str | None = None, profile: str | None = None
) -> list[Level]:
    """Read every level of a file. Raises LevelError, for the first that cannot be read, or ConfigError."""
    return [_or_raise(level) for level in _levels_in(Path(path), config, preset, profile)]


def parse_level(
    content: str | bytes | Mapping[str, object],
    *,
    config: AnyPath | None = None,
    preset: str | None = None,
    profile: str | None = None,
) -> Level:
    """Read a level from YAML, JSON or Science Birds text, or from a mapping in the native form.

    No config applies unless one is given. Raises LevelError or ConfigError.

    >>> level = parse_level({"objects": [{"id": "crate", "type": "wood", "x": 400, "y": 540, "w": 40, "h": 40}]})
    >>> [(finding.rule, finding.objects) for finding in check_level(level).findings]
    [('floating', ('crate',)), ('drift', ('crate',))]
    """
    if isinstance(content, Mapping):
        content = json.dumps(dict(content), indent=1, default=_builtin)
    if isinstance(content, str):
        content = content.encode(errors="replace")
    return _first(_loader(config, preset, profile).levels(decode(content, "<level>", LevelError)))


def check_level(level: Level, *, quick: bool = False) -> Report:
    """Run every rule, as `scalesling check` does. `quick` is its `--quick`."""
    return check(level, CheckRequest(quick=quick)).report


def _levels_in(
    path: Path, config: AnyPath | None, preset: str | None, profile: str | None
) -> Iterator[Level | LevelError]:
    forget_searches()
    loader = _loader(config or nearest_config_path(path.parent), preset, profile)
    return loader.levels(read_source(path, LevelError))


def _first(levels: Iterator[Level | LevelError]) -> Level:
    first = _or_raise(next(levels))
    if next(levels, None):
        warnings.warn(f"{first.path} has several levels, and only the first was read: use load_levels", stacklevel=3)
    return first


def _or_raise(level: Level | LevelError) -> Level:
    if isinstance(level, LevelError):
        raise level
    return level


def _loader(config: AnyPath | None, preset: str | None, profile: str | None) -> Loader:
    if preset is not None and preset not in PRESETS:
        raise ValueError(f"unknown preset {preset!r}; known: {', '.join(PRESETS)}")
    return Loader(load_config(Path(config) if config else None), preset, profile=Profile(profile) if profile else None)


def _builtin(value: object) -> object:
    """Generators often hold NumPy numbers and arrays, which JSON cannot write."""
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a level cannot hold a {type(value).__name__}")

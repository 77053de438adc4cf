"""From the paths on the command line to level files, each with the config that applies to it."""

import glob
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from scalesling_tools.cli.exits import RunError
from scalesling_tools.formats.config import CONFIG_NAME, Config, load_config, nearest_config_path
from scalesling_tools.formats.decoding import MAX_FILE_BYTES, decode
from scalesling_tools.formats.loading import LEVEL_SUFFIXES, Loader
from scalesling_tools.model.errors import LevelError
from scalesling_tools.model.level import Level

STDIN = "-"
DEFAULT_FOLDER = "levels"
_SKIPPED_FOLDERS = ("node_modules", "__pycache__")


@dataclass(frozen=True)
class Target:
    """One level to check."""

    path: str
    loader: Loader
    content: bytes | None = None
    """Given for standard input, which can be read only once and only by the main process."""

    def load(self) -> Level:
        if self.content is None:
            return self.loader.load(Path(self.path))
        return self.loader.read(decode(self.content, self.path, LevelError))


class Configs:
    """The config for each folder, read once."""

    def __init__(self, chosen: Path | None) -> None:
        if chosen and not chosen.exists():
            raise RunError(f"{chosen}: no such config file")
        self._chosen = chosen
        self._paths: dict[Path, Path | None] = {}
        self._read: dict[Path | None, Config] = {None: Config()}

    def for_folder(self, folder: Path) -> Config:
        if folder not in self._paths:
            self._paths[folder] = self._chosen or nearest_config_path(folder)
        path = self._paths[folder]
        if path and path not in self._read:
            self._read[path] = load_config(path)
        return self._read[path]

    def is_config(self, path: Path) -> bool:
        return path.name == CONFIG_NAME or bool(self._chosen and _same_file(path, self._chosen))


def find_targets(paths: Sequence[str], configs: Configs, preset: str | None, limits: dict[str, float]) -> list[Target]:
    """Sorted by path, each file once, so that the order of the arguments changes nothing."""
    files = [file for path in paths if path != STDIN for file in _files_at(Path(path), configs)]
    if not paths:
        files = default_files(configs)
    by_identity = {os.path.realpath(file): file for file in sorted(files, key=Path.as_posix, reverse=True)}
    targets = [
        Target(file.as_posix(), Loader(configs.for_folder(file.parent), preset, limits))
        for file in sorted(by_identity.values(), key=Path.as_posix)
    ]
    if STDIN in paths:
        content = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        targets.insert(0, Target("<stdin>", Loader(configs.for_folder(Path()), preset, limits), content))
    if not targets:
        raise RunError(f"no level found in {', '.join(paths)}: a level ends in {', '.join(LEVEL_SUFFIXES)}")
    return targets


def default_files(configs: Configs) -> list[Path]:
    """The levels that the config's globs name, or else those in the default folder."""
    config = configs.for_folder(Path())
    if config.level_globs is not None:
        matches = [
            _shortened(config.folder / match)
            for pattern in config.level_globs
            for match in glob.glob(pattern, root_dir=config.folder, recursive=True)  # noqa: PTH207
        ]
        files = [file for match in matches for file in _files_at(match, configs)]
        if not files:
            raise RunError(f"no level found: `levels` in {config.source.path} matches no file")
        return files
    for folder in (Path(DEFAULT_FOLDER), _shortened(config.folder / DEFAULT_FOLDER)):
        if folder.is_dir() and (files := list(_files_at(folder, configs))):
            return files
    raise RunError(f"no level found: name a file or folder, fill {DEFAULT_FOLDER}/, or set `levels` in {CONFIG_NAME}")


def _files_at(path: Path, configs: Configs) -> Iterator[Path]:
    if not os.path.lexists(path):
        raise RunError(f"{path}: no such file or folder")
    found = _walk(path) if os.path.isdir(path) else [path]  # noqa: PTH112 (Path.is_dir can raise)
    return (file for file in found if not configs.is_config(file))


def _walk(root: Path) -> Iterator[Path]:
    def refuse(failure: OSError) -> None:
        raise RunError(f"{failure.filename}: cannot search this folder: {failure.strerror}")

    visited = set()
    for folder, subfolders, names in os.walk(root, onerror=refuse, followlinks=True):
        if (real := os.path.realpath(folder)) in visited:
            subfolders.clear()
            continue
        visited.add(real)
        subfolders[:] = sorted(name for name in subfolders if name[0] != "." and name not in _SKIPPED_FOLDERS)
        for name in names:
            if name[0] != "." and name.lower().endswith(LEVEL_SUFFIXES):
                yield Path(folder, name)


def _shortened(path: Path) -> Path:
    """Relative to the current folder where it lies below it."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _same_file(first: Path, second: Path) -> bool:
    return first.name == second.name and os.path.realpath(first) == os.path.realpath(second)

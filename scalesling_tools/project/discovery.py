"""From the paths on the command line to level files, each with the config that applies to it."""

import glob
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from scalesling_tools.cli.exits import RunError
from scalesling_tools.cli.options import Selection
from scalesling_tools.model.errors import LevelError
from scalesling_tools.model.level import Level
from scalesling_tools.project import git
from scalesling_tools.readers.config import CONFIG_NAME, Config, load_config, nearest_config_path, shortened
from scalesling_tools.readers.loader import LEVEL_SUFFIXES, Loader
from scalesling_tools.syntax.decoding import decode
from scalesling_tools.syntax.size_limits import MAX_FILE_BYTES

STDIN = "-"
DEFAULT_FOLDER = "levels"
_OUR_FILES = (CONFIG_NAME, "scalesling-baseline.json")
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


def find_targets(
    selection: Selection, limits: dict[str, float] | None = None, leave_out: Sequence[Path | None] = ()
) -> list[Target]:
    """Sorted by path, each file once, so that the order of the arguments changes nothing."""
    paths, configs = selection.paths or [], Configs(selection.config)
    files = [file for path in paths if path != STDIN for file in _files_at(Path(path), configs.for_folder)]
    if not paths:
        files = _default_files(configs)
    elif selection.only_levels:
        files = _levels_among(files, configs)
    if clash := next(
        (path for path in leave_out if path and any(_same_file(path, Path(named)) for named in paths)), None
    ):
        raise RunError(f"{clash} is named both as a level and as the file to write")
    ours = {os.path.realpath(path) for path in (selection.config, selection.baseline, *leave_out) if path}
    by_identity = {os.path.realpath(file): file for file in sorted(files, key=Path.as_posix, reverse=True)}
    files = [file for real, file in by_identity.items() if real not in ours and file.name not in _OUR_FILES]

    def target(name: str, folder: Path, content: bytes | None = None) -> Target:
        return Target(name, Loader(configs.for_folder(folder), selection.preset, limits or {}), content)

    targets = [target(file.as_posix(), file.parent) for file in sorted(files, key=Path.as_posix)]
    if not (targets or STDIN in paths or selection.only_levels):
        raise RunError(f"no level found in {', '.join(paths) or DEFAULT_FOLDER}")
    if selection.changed_since is not None and targets:
        changes = git.changes_since(selection.changed_since, (Path(found.path).parent for found in targets))
        targets = [found for found in targets if _is_affected(found, changes)]
    if STDIN in paths:
        targets.insert(0, target("<stdin>", Path(), sys.stdin.buffer.read(MAX_FILE_BYTES + 1)))
    return targets


def _default_files(configs: Configs) -> list[Path]:
    config = configs.for_folder(Path())
    return _levels_of(config) or _refuse_no_levels(config)


def _refuse_no_levels(config: Config) -> NoReturn:
    if config.level_globs is not None:
        raise RunError(f"no level found: `levels` in {config.source.path} matches no file")
    raise RunError(f"no level found: name a file or folder, fill {DEFAULT_FOLDER}/, or set `levels` in {CONFIG_NAME}")


def _levels_of(config: Config) -> list[Path]:
    """The levels that a config's globs name, or else those in the default folder, here or beside the config."""
    if config.level_globs is None:
        folders = {Path(DEFAULT_FOLDER), shortened(config.folder / DEFAULT_FOLDER)}
        return [file for folder in sorted(folders) if folder.is_dir() for file in _files_at(folder, lambda _: config)]
    matches = [
        shortened(config.folder / match)
        for pattern in config.level_globs
        for match in glob.glob(pattern, root_dir=config.folder, recursive=True)  # noqa: PTH207
    ]
    return [file for match in matches for file in _files_at(match, lambda _: config)]


def _levels_among(files: Sequence[Path], configs: Configs) -> list[Path]:
    """A hook is handed every file of a commit. A config sets sizes and points, so it stands for its levels."""
    outermost = configs.for_folder(Path())
    levels = {
        config: _levels_of(config) for config in (outermost, *(configs.for_folder(file.parent) for file in files))
    }
    known = {os.path.realpath(level): level for found in levels.values() for level in found}
    # A hook's output is hidden when it passes, so one that can never check anything must fail.
    for config, found in levels.items():
        if not found and config.level_globs:
            _refuse_no_levels(config)
    if not known and not any(_levels_of(configs.for_folder(folder)) for folder in _folders_with_configs()):
        _refuse_no_levels(outermost)
    chosen = [file for file in files if os.path.realpath(file) in known]
    for file in filter(configs.is_config, files):
        config = configs.for_folder(file.parent)
        chosen += levels[config] + [level for level in known.values() if configs.for_folder(level.parent) is config]
    return chosen


def _folders_with_configs() -> Iterator[Path]:
    for folder, subfolders, names in os.walk("."):
        subfolders[:] = _searched(subfolders)
        if CONFIG_NAME in names:
            yield Path(folder)


def _searched(subfolders: Iterable[str]) -> list[str]:
    return sorted(name for name in subfolders if name[0] != "." and name not in _SKIPPED_FOLDERS)


def _is_affected(target: Target, changes: set[Path]) -> bool:
    """Whether the level, its config, or a config that was removed from between the two, has changed."""
    path, config = Path(target.path), target.loader.config
    in_place = path.parent.resolve() / path.name
    if _is_among(path.resolve(), changes) or _is_among(in_place, changes):
        return True
    for folder in in_place.parents:
        if folder / CONFIG_NAME in changes:
            return True
        if (folder / CONFIG_NAME).exists():
            break
    return bool(config.source.text) and _is_among(Path(config.source.path).resolve(), changes)


def _is_among(path: Path, changes: set[Path]) -> bool:
    """Git names a changed submodule, and not the files in it."""
    return not changes.isdisjoint((path, *path.parents))


def _files_at(path: Path, config_for: Callable[[Path], Config]) -> Iterable[Path]:
    if not os.path.lexists(path):
        raise RunError(f"{path}: no such file or folder")
    return _walk(path, config_for) if os.path.isdir(path) else [path]  # noqa: PTH112 (Path.is_dir can raise)


def _walk(root: Path, config_for: Callable[[Path], Config]) -> Iterator[Path]:
    def refuse(failure: OSError) -> None:
        raise RunError(f"{failure.filename}: cannot search this folder: {failure.strerror}")

    visited = set()
    for folder, subfolders, names in os.walk(root, onerror=refuse, followlinks=True):
        if (real := os.path.realpath(folder)) in visited:
            subfolders.clear()
            continue
        visited.add(real)
        subfolders[:] = _searched(subfolders)
        mapping = config_for(Path(folder)).mapping if names else None
        for name in names:
            is_level = name[0] != "." and (mapping.covers(name) if mapping else name.lower().endswith(LEVEL_SUFFIXES))
            # A named pipe would be waited on for ever.
            if is_level and not (file := Path(folder, name)).is_fifo():
                yield file


def _same_file(first: Path, second: Path) -> bool:
    return first.name == second.name and os.path.realpath(first) == os.path.realpath(second)

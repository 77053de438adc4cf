"""The level files in a folder, and those that a config names."""

import glob
import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from scalesling_tools.config.config import CONFIG_NAME, Config
from scalesling_tools.files.folders import is_left_out, walk
from scalesling_tools.files.paths import shortened
from scalesling_tools.model.errors import RunError
from scalesling_tools.project.discovery.scenes import LevelFiles, is_scene, looks_like_level, project_around, scenes_in
from scalesling_tools.project.discovery.scripts import may_hold_levels
from scalesling_tools.readers.registry import LEVEL_SUFFIXES

DEFAULT_FOLDER = "levels"


def levels_of(config: Config) -> LevelFiles:
    """The levels that a config's globs name, or else those in the default folder, here or beside the config."""
    if config.level_globs is None:
        folders = {Path(DEFAULT_FOLDER), shortened(config.folder / DEFAULT_FOLDER)}
        project = None if config.mapping else project_around(Path()) or project_around(config.folder)
        found = [file for folder in sorted(folders) if folder.is_dir() for file in _walk(folder, lambda _: config)]
        scenes = scenes_in(project or config.folder) if project or not (found or config.mapping) else {}
        return dict.fromkeys(filter(looks_like_level, found) if scenes else found) | scenes
    matches = [
        path
        for pattern in config.level_globs
        for match in glob.glob(pattern, root_dir=config.folder, recursive=True)  # noqa: PTH207
        if (path := shortened(config.folder / match)) and (match == pattern or may_hold_levels(path, config))
    ]
    return {file: candidate for match in matches for file, candidate in files_at(match, lambda _: config).items()}


def folders_with_configs() -> Iterator[Path]:
    return (folder for folder, names in walk(Path()) if CONFIG_NAME in names)


def files_at(path: Path, config_for: Callable[[Path], Config]) -> LevelFiles:
    if not os.path.lexists(path):
        raise RunError(f"{path}: no such file or folder")
    if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir can raise)
        return {path: None}
    config = config_for(path)
    globs = config.level_globs
    sees_scenes = not config.mapping and (globs is None or any(is_scene(Path(pattern)) for pattern in globs))
    scenes = scenes_in(path) if sees_scenes else {}
    files = _walk(path, config_for, own=bool(scenes))
    return dict.fromkeys(filter(looks_like_level, files) if scenes else files) | scenes


def _walk(root: Path, config_for: Callable[[Path], Config], own: bool = False) -> Iterator[Path]:
    for folder, names in walk(root, partial(is_left_out, own=own), follows_links=True, strict=True):
        if not names:
            continue
        config = config_for(folder)
        mapping = config.mapping
        for name in names:
            is_level = name[0] != "." and (mapping.covers(name) if mapping else name.lower().endswith(LEVEL_SUFFIXES))
            # A named pipe would be waited on for ever.
            if is_level and not (file := folder / name).is_fifo() and may_hold_levels(file, config):
                yield file

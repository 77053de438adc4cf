"""Finds the scenes of a Godot or Unity project."""

import os
import re
from pathlib import Path

from scalesling_tools.config.config import Config
from scalesling_tools.files.disk import bytes_of
from scalesling_tools.files.folders import folders_above
from scalesling_tools.files.sources import Files
from scalesling_tools.model.level import Level
from scalesling_tools.project.target import Target
from scalesling_tools.readers.format import Candidate
from scalesling_tools.readers.loader import Loader
from scalesling_tools.readers.registry import FORMATS, finder_of

_DATA_LEVEL = re.compile(rb"objects|<map\b|tiledversion|GameObjects")
_FINDERS = tuple(dict.fromkeys(form.finder for form in FORMATS if form.finder))
LevelFiles = dict[Path, Candidate | None]
"""Level files. One that is only a candidate has not been named, and may yet be passed over."""


def is_scene(path: Path) -> bool:
    return finder_of(path) is not None


def project_around(folder: Path) -> Path | None:
    return next(
        (
            path
            for path in folders_above(folder)
            if any(os.access(path / finder.marker, os.F_OK) for finder in _FINDERS)
        ),
        None,
    )


def looks_like_level(path: Path) -> bool:
    """True if a data file in an editor's project seems to be a level. Most are something else."""
    return bool(_DATA_LEVEL.search(bytes_of(path).replace(b"\0", b"")))


def scenes_in(folder: Path) -> LevelFiles:
    return {path: candidate for finder in _FINDERS for path, candidate in finder.candidates(folder).items()}


def through_users(scene: Path, config: Config) -> LevelFiles:
    """The scenes that instance a scene which has no floor of its own, or else that scene."""
    finder = finder_of(scene)
    if finder and (users := finder.users(scene)):
        from scalesling_tools.readers.scenes.assembly import has_floor

        level = next(Target(scene.as_posix(), Loader(config)).levels(Files(), any_scene=True))
        if isinstance(level, Level) and not has_floor(level):
            root = project_around(scene.parent) or scene.parent
            found = {
                path: candidate
                for path, candidate in scenes_in(root).items()
                if path in users and candidate and not candidate.passed_over
            }
            return dict(found) or {scene: None}
    return {scene: None}


def is_passed_over(candidate: Candidate | None) -> bool:
    return bool(candidate and candidate.passed_over)

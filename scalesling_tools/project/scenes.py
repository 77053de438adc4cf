"""Which of an editor's scenes are levels, and which levels hold a scene that is not."""

import os
import re
from collections import Counter
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from scalesling_tools.config.config import Config
from scalesling_tools.model.errors import LevelError
from scalesling_tools.model.level import Level
from scalesling_tools.model.source import FILE_START
from scalesling_tools.readers.files import Files
from scalesling_tools.readers.loader import Loader
from scalesling_tools.readers.scenes.formats import SCENE_SUFFIXES
from scalesling_tools.readers.scenes.projects import GODOT_PROJECT, files_under, folders_above, is_project, paths_by_id
from scalesling_tools.syntax.decoding import read_source
from scalesling_tools.syntax.size_limits import MAX_FILE_BYTES

_DATA_LEVEL = re.compile(rb"objects|<map\b|tiledversion|GameObjects")


class SceneSurvey(NamedTuple):
    is_level: bool
    needs_host: bool
    uses: frozenset[str]
    """The real paths of the files that it draws on."""


def project_around(folder: Path) -> Path | None:
    return next(filter(is_project, folders_above(folder)), None)


def projects_below(folder: Path) -> list[Path]:
    markers = files_under(folder, (GODOT_PROJECT, "projectversion.txt"), own=True)
    return [marker.parent if marker.name == GODOT_PROJECT else marker.parent.parent for marker in markers]


def is_scene(path: Path) -> bool:
    return path.name.lower().endswith(SCENE_SUFFIXES)


def looks_like_level(path: Path) -> bool:
    """For a data file in an editor's project, where most are something else."""
    with suppress(OSError), path.open("rb") as file:
        return bool(_DATA_LEVEL.search(file.read(MAX_FILE_BYTES).replace(b"\0", b"")))
    return True


def scene_levels(folder: Path, config: Config) -> list[Path]:
    """Those with loose bodies and something to stand on. One that several others use is a prefab or a base."""
    surveys = {path: _survey(path, config) for path in files_under(folder, SCENE_SUFFIXES, own=True)}
    users = Counter(used for survey in surveys.values() if survey.is_level for used in survey.uses)
    return [path for path, survey in surveys.items() if survey.is_level and users[os.path.realpath(path)] < 2]


def through_hosts(scene: Path, config: Config) -> list[Path]:
    """The levels that hold a scene which has no floor of its own, or else that scene."""
    root = project_around(scene.parent) if _survey(scene, config).needs_host else None
    levels = scene_levels(root, config) if root else []
    return [level for level in levels if os.path.realpath(scene) in _survey(level, config).uses] or [scene]


def forget_scenes() -> None:
    """What was found holds for one run."""
    _survey.cache_clear()
    paths_by_id.cache_clear()


@cache
def _survey(path: Path, config: Config) -> SceneSurvey:
    from scalesling_tools.readers.scenes.assembly import has_floor

    files = Files()
    try:
        level = next(Loader(config).levels(read_source(path, LevelError), files)) if path.is_file() else None
    except LevelError:
        level = None
    uses = frozenset(map(os.path.realpath, files.asked_for))
    if not isinstance(level, Level):
        # It may be a level, so it is not passed over in silence.
        return SceneSurvey(True, False, uses)
    loose = [item for item in level.objects if item.loose and item.origin.carrier is None]
    floored = has_floor(level) or any(piece.span != FILE_START for piece in level.unread)
    is_prefab = len(loose) == 1 and not any(item.static and item.origin.carrier is None for item in level.objects)
    return SceneSurvey(bool(loose) and floored and not is_prefab, bool(loose) and not has_floor(level), uses)

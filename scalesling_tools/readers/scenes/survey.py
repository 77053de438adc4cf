"""A glance at every scene of a project, without parsing any: which may be levels, and what each is made of."""

import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from scalesling_tools.model.wording import listed
from scalesling_tools.readers.format import Candidate
from scalesling_tools.readers.scenes.projects import (
    bytes_of,
    files_of_kind,
    files_under,
    paths_by_id,
)

NO_LOOSE_BODY = "it has no loose body"
TRIAL = re.compile(r"test|demo|sample|example|sandbox|playground|template|prototype", re.IGNORECASE)
_LEVEL_NAME = re.compile(r"level|lvl|stage|fort|castle|niveau|nivel|fase|^\d|^(?:main|game|world|map\W?\d*)$", re.I)


class Glance(NamedTuple):
    has_loose_body: bool
    """True too where that cannot be told, as of a damaged file or one that lacks a prefab."""
    has_solid: bool
    parts: tuple[Path, ...] = ()
    """The scenes or prefabs that it instances."""
    mentions: Callable[[], Iterable[Path]] = tuple
    """The other scenes and the scripts that it refers to."""
    is_minor: bool = False
    """Whether it is so plainly no level that it need not be listed."""
    has_3d_body: bool = False


@dataclass(frozen=True)
class SceneKind:
    """How one editor keeps its scenes."""

    root: Callable[[Path], Path]
    """The folder of a scene's project."""
    suffixes: tuple[str, ...]
    glance: Callable[[Path, bytes, Path], Glance]
    """Takes a file, its bytes and the project's folder."""
    why_not_in_game: Callable[[Path, Path], str | None] = lambda path, root: None
    why_unreadable: Callable[[Path], str | None] = lambda path: None
    is_loaded_beside: Callable[[Path], bool] = lambda path: False
    """Whether a file can be loaded only beside another scene, and never put into one."""
    most_users: int = 1
    """A file that more scenes than this instance is a part of them."""

    def survey_around(self, path: Path) -> "Survey":
        return _survey(self, self.root(path))

    def candidates(self, folder: Path) -> dict[Path, Candidate]:
        surveys = ((path, self.survey_around(path)) for path in files_of_kind(folder, self.suffixes, True))
        return {path: survey.candidate(path) for path, survey in surveys if not survey.glance(path).is_minor}


class Survey:
    def __init__(self, kind: SceneKind, root: Path) -> None:
        self.kind, self.root = kind, root
        self._glances: dict[str, Glance] = {}
        self._parts: dict[str, frozenset[str]] = {}

    @cached_property
    def scenes(self) -> list[Path]:
        """Those of the game's own."""
        found = files_of_kind(self.root, self.kind.suffixes, True)
        return [path for path in found if not self.kind.why_not_in_game(path, self.root)]

    @cached_property
    def loads_scenes_together(self) -> bool:
        return any(b"LoadSceneMode.Additive" in bytes_of(path) for path in files_of_kind(self.root, (".cs",), True))

    def glance(self, path: Path | str) -> Glance:
        if (key := os.path.abspath(path)) not in self._glances:  # noqa: PTH100
            self._glances[key] = self.kind.glance(Path(path), bytes_of(Path(path)), self.root)
        return self._glances[key]

    def parts_of(self, path: Path) -> frozenset[str]:
        """The absolute paths of all that a scene instances, however deeply."""
        if (key := os.path.abspath(path)) not in self._parts:  # noqa: PTH100
            found, waiting = set[str](), [path]
            while waiting:
                new = {os.path.abspath(each) for each in self.glance(waiting.pop()).parts} - found  # noqa: PTH100
                found |= new
                waiting += map(Path, new)
            self._parts[key] = frozenset(found - {key})
        return self._parts[key]

    def glances_within(self, path: Path) -> Iterable[Glance]:
        return map(self.glance, (str(path), *self.parts_of(path)))

    def users_of(self, path: Path) -> list[Path]:
        return [each for each in self.scenes if os.path.abspath(path) in self.parts_of(each)]  # noqa: PTH100

    def candidate(self, path: Path) -> Candidate:
        if not any(each.has_loose_body for each in self.glances_within(path)):
            is_3d = any(each.has_3d_body for each in self.glances_within(path))
            return Candidate("its bodies are 3D, and only 2D physics is judged" if is_3d else NO_LOOSE_BODY)
        if reason := self.kind.why_not_in_game(path, self.root):
            return Candidate(reason)
        users = tuple(each.name for each in self.users_of(path)) if not self.kind.is_loaded_beside(path) else ()
        return Candidate(part_of(users) if len(users) > self.kind.most_users else None, users)


def part_of(users: Iterable[str]) -> str:
    return f"it is a part of {listed(users)}"


def is_numbered(path: Path) -> bool:
    return bool(re.search(r"level|lvl|stage|\d", path.stem, re.IGNORECASE))


def is_named_like_a_level(path: Path) -> bool:
    return bool(_LEVEL_NAME.search(path.stem) or re.search("level|stage", path.parent.name, re.IGNORECASE))


@cache
def _survey(kind: SceneKind, root: Path) -> Survey:
    return Survey(kind, root)


def forget_scenes() -> None:
    """What was found holds for one run."""
    for each in (_survey, paths_by_id, files_of_kind, files_under):
        each.cache_clear()

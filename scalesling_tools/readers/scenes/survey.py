"""Scans every scene of a project quickly, without parsing, to tell which may be levels and what each instances."""

import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from scalesling_tools.files.disk import bytes_of, is_file
from scalesling_tools.files.folders import files_of_kind, is_within
from scalesling_tools.files.reads import for_one_run, search
from scalesling_tools.model.level_names import are_of_one_series, is_numbered
from scalesling_tools.model.report import SECOND_COPY
from scalesling_tools.model.wording import listed
from scalesling_tools.readers.format import Candidate

NO_LOOSE_BODY = "it has no loose body"
TRIAL = re.compile(r"test|demo|sample|example|sandbox|playground|template|prototype", re.IGNORECASE)
MAKES_A_SCENE = re.compile(rb"[iI]nstan(?:ce|tiate)\s*[(<]")
_surveys = for_one_run()


class PossibleHost(NamedTuple):
    """A scene that could give a level its floor."""

    path: Path
    parts: list[str]
    """The absolute paths of all that it instances, and then of all else that it refers to."""
    mentions: list[str]
    scripts: list[bytes]
    """The text of each of its scripts that makes scenes."""


class SceneSummary(NamedTuple):
    """What a quick scan of one scene's text found."""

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

    editor: str
    """The name of its folder among the readers."""
    root: Callable[[Path], Path]
    """The folder of a scene's project."""
    suffixes: tuple[str, ...]
    glance: Callable[[Path, bytes, Path], SceneSummary]
    """Takes a file, its bytes and the project's folder."""
    why_not_in_game: Callable[[Path, Path], str | None] = lambda path, root: None
    why_unreadable: Callable[[Path], str | None] = lambda path: None
    is_loaded_beside: Callable[[Path], bool] = lambda path: False
    """Whether a file can be loaded only beside another scene, and never put into one."""
    most_users: int = 1
    """A file that more scenes than this instance is a part of them."""
    why_unused: Callable[[Path, Path], str | None] = lambda path, root: None
    """Takes a file that would otherwise be a level, and the project's folder."""

    def survey_around(self, path: Path) -> "Survey":
        return survey_of(self, self.root(path))

    def candidates(self, folder: Path) -> dict[Path, Candidate]:
        surveys = {path: self.survey_around(path) for path in files_of_kind(folder, self.suffixes, True)}
        projects = set(surveys.values())
        copies = {inner: outer for inner in projects for outer in projects if inner.is_copy_inside(outer)}
        found, told = {}, set()
        for path, survey in surveys.items():
            if survey not in copies:
                if not survey.glance(path).is_minor:
                    found[path] = survey.candidate(path)
            elif survey not in told:
                told.add(survey)
                found[path] = Candidate(f"{survey.root.as_posix()} {SECOND_COPY}")
        return found


class Survey:
    """The quick scans of all the scenes in one project."""

    def __init__(self, kind: SceneKind, root: Path) -> None:
        self.kind, self.root = kind, root
        self._glances: dict[str, SceneSummary] = {}
        self._parts: dict[str, frozenset[str]] = {}

    @cached_property
    def scenes(self) -> list[Path]:
        """List the game's own scenes."""
        found = files_of_kind(self.root, self.kind.suffixes, True)
        return [path for path in found if not self.kind.why_not_in_game(path, self.root)]

    @cached_property
    def _users(self) -> dict[str, list[Path]]:
        users: dict[str, list[Path]] = {}
        for scene in self.scenes:
            for part in self.parts_of(scene):
                users.setdefault(part, []).append(scene)
        return users

    def is_copy_inside(self, outer: "Survey") -> bool:
        """Whether this project lies inside another that has most of its scenes, under the same names."""
        if self is outer or not is_within(outer.root, self.root):
            return False
        names = [os.path.relpath(path, self.root) for path in files_of_kind(self.root, self.kind.suffixes, True)]
        return 2 * sum(is_file(outer.root / name) for name in names) > len(names)

    def glance(self, path: Path | str) -> SceneSummary:
        if (key := os.path.abspath(path)) not in self._glances:  # noqa: PTH100
            self._glances[key] = self.kind.glance(Path(path), bytes_of(Path(path)), self.root)
        return self._glances[key]

    def parts_of(self, path: Path) -> frozenset[str]:
        """The absolute paths of all that a scene instances, however deeply."""
        if (key := os.path.abspath(path)) not in self._parts:  # noqa: PTH100
            found, waiting = set[str](), [path]
            while waiting:
                new = {os.path.abspath(part) for part in self.glance(waiting.pop()).parts} - found  # noqa: PTH100
                found |= new
                waiting += map(Path, new)
            self._parts[key] = frozenset(found - {key})
        return self._parts[key]

    def glances_within(self, path: Path) -> Iterable[SceneSummary]:
        return map(self.glance, (str(path), *sorted(self.parts_of(path))))

    def users_of(self, path: Path) -> list[Path]:
        return self._users.get(os.path.abspath(path), [])  # noqa: PTH100

    def candidate(self, path: Path) -> Candidate:
        if not any(glance.has_loose_body for glance in self.glances_within(path)):
            is_3d = any(glance.has_3d_body for glance in self.glances_within(path))
            return Candidate("its bodies are 3D, and only 2D physics is judged" if is_3d else NO_LOOSE_BODY)
        if reason := self.kind.why_not_in_game(path, self.root):
            return Candidate(reason)
        others = [] if self.kind.is_loaded_beside(path) else self.users_of(path)
        users = tuple(user.name for user in others if not are_of_one_series(user, path))
        is_part = len(users) > self.kind.most_users
        return Candidate(part_of(users) if is_part else self.kind.why_unused(path, self.root), users)


def part_of(users: Iterable[str]) -> str:
    return f"it is a part of {listed(users)}"


def survey_of(kind: SceneKind, root: Path) -> Survey:
    if (kind, root) not in _surveys:
        _surveys[kind, root] = Survey(kind, root)
    survey: Survey = _surveys[kind, root]
    return survey


def _kind_called(editor: str) -> SceneKind:
    kind: SceneKind = import_module(f"scalesling_tools.readers.{editor}.survey").KIND
    return kind


@search
def possible_hosts(editor: str, root: Path) -> list[PossibleHost]:
    """The scenes that have something solid and a script that makes scenes, and that are no part of another."""
    survey, found = survey_of(_kind_called(editor), root), []
    maker = cache(lambda path: text if MAKES_A_SCENE.search(text := bytes_of(path)) else b"")
    for path in survey.scenes:
        glances = list(survey.glances_within(path))
        if any(glance.has_solid for glance in glances) and not survey.users_of(path):
            mentions = sorted({mention for glance in glances for mention in glance.mentions()})
            if scripts := [text for file in mentions if file.suffix in (".gd", ".cs") and (text := maker(file))]:
                named = sorted(map(os.path.abspath, mentions))
                found.append(PossibleHost(path, sorted(survey.parts_of(path)), named, scripts))
    return found


@search
def possible_floors(editor: str, root: Path) -> list[Path]:
    """List the scenes that could be loaded beside a level as its floor: solid, and not one of a series."""
    survey = survey_of(_kind_called(editor), root)
    if not any(b"LoadSceneMode.Additive" in bytes_of(path) for path in files_of_kind(root, (".cs",), True)):
        return []
    beside = (path for path in survey.scenes if survey.kind.is_loaded_beside(path) and not is_numbered(path))
    return [path for path in beside if any(glance.has_solid for glance in survey.glances_within(path))]

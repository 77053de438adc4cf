"""The latest results for a project's levels, and which of them a save makes stale."""

import os
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from scalesling_tools.config.config import CONFIG_NAME
from scalesling_tools.files.folders import is_left_out, walk
from scalesling_tools.files.reads import forget_searches, recording
from scalesling_tools.model.errors import NoLevelsError
from scalesling_tools.model.report import Report
from scalesling_tools.project.baseline_file import Baseline
from scalesling_tools.project.changes import affects, uses_in
from scalesling_tools.project.check import EVERY_RULE, check_targets, killed
from scalesling_tools.project.discovery.configs import nearest_config_path
from scalesling_tools.project.discovery.scenes import is_scene
from scalesling_tools.project.discovery.search import LevelSearch
from scalesling_tools.project.selection import names_levels, select_targets
from scalesling_tools.project.target import Target
from scalesling_tools.project.workers import results_for
from scalesling_tools.readers.registry import FORMATS
from scalesling_tools.syntax.documents import KNOWN_SUFFIXES

if TYPE_CHECKING:
    from scalesling_tools.output.pictures.page import Card

_MAY_MATTER = KNOWN_SUFFIXES | {suffix for form in FORMATS for suffix in (*form.suffixes, *form.dependency_suffixes)}
# These say where other files are, or which are levels.
_MAPS_OF_THE_PROJECT = (".meta", ".godot")


class FileResult(NamedTuple):
    reports: list[Report]
    cards: "list[Card]"
    uses: frozenset[Path] = frozenset()
    """The real paths of its file, and of those that it draws on or lacks."""


@dataclass
class WatchSession:
    """The levels that `watch` follows, with their latest results."""

    search: LevelSearch
    jobs: int | None
    with_cards: bool
    results: dict[str, FileResult] = field(default_factory=dict)
    _targets: dict[str, Target] = field(default_factory=dict)
    _baseline: Baseline | None = None
    _surveyed: bool = False
    _owed: set[str] = field(default_factory=set)
    """Stale, and not yet checked because of some error."""

    def folders(self) -> set[Path]:
        """Wherever a level, a config or something that they use is, or could appear."""
        named = [Path(path).resolve() for path in self.search.paths]
        configs = {
            Path(target.loader.config.source.path)
            for target in self._targets.values()
            if target.loader.config.source.text
        }
        files = [
            *named,
            *configs,
            *filter(None, (self.search.config, self.search.baseline)),
            *(Path(target.path) for target in self._targets.values()),
        ]
        homes = {path for file in files for path in (file.resolve().parent, file.absolute().parent.resolve())}
        homes |= {path.parent for checked in self.results.values() for path in checked.uses}
        roots = [path for path in named if path.is_dir()] if named else [Path.cwd()]
        homes |= {found.resolve().parent for path in (*roots, *homes) if (found := nearest_config_path(path))}
        tops = {Path.cwd(), *homes}
        between = {
            above for home in {*homes, *roots} for above in home.parents if not tops.isdisjoint((above, *above.parents))
        }
        return homes | between | {folder for root in roots for folder, _ in walk(root)}

    def concerns(self, changed: set[Path]) -> bool:
        return bool(changed) and (bool(self._stale(changed)) or self._needs_a_survey(changed))

    def refresh(self, changed: set[Path]) -> list[str]:
        """Check again what these changes made stale.

        Returns the paths that were checked again, or are gone. Raises RunError and ConfigError.
        """
        before = self._targets
        forget_searches()
        self._owed |= self._stale(changed)
        if not self._surveyed or self._needs_a_survey(changed):
            self._survey()
        self._owed |= {
            path
            for path, target in self._targets.items()
            if path not in before or _setting_of(target) != _setting_of(before[path])
        }
        todo = [target for path, target in self._targets.items() if path in self._owed]
        job = partial(_checked, baseline=self._baseline, with_cards=self.with_cards)
        done = dict(zip((target.address for target in todo), results_for(todo, job, _killed, self.jobs), strict=True))
        gone = self.results.keys() - self._targets.keys()
        self.results = {path: done.get(path) or self.results[path] for path in self._targets}
        self._owed.clear()
        return sorted({*done, *gone})

    def _survey(self) -> None:
        self._surveyed = False
        baseline = Baseline.read(self.search.baseline) if self.search.baseline else None
        paths = [path for path in self.search.paths if os.path.lexists(path) or names_levels([path])]
        try:
            found = select_targets(replace(self.search, paths=paths)) if paths or not self.search.paths else []
        except NoLevelsError:
            found = []
        self._owed.update(self._targets if baseline != self._baseline else ())
        self._targets, self._baseline, self._surveyed = {target.address: target for target in found}, baseline, True

    def _stale(self, changed: set[Path]) -> set[str]:
        return {path for path, checked in self.results.items() if affects(changed, checked.uses)}

    def _needs_a_survey(self, changed: set[Path]) -> bool:
        """True if these changes may alter which files are levels."""
        used = {path for checked in self.results.values() for path in checked.uses}
        settings = {path.resolve() for path in (self.search.config, self.search.baseline) if path}
        named = {Path(path).resolve() for path in self.search.paths}
        parents = {above for path in used for above in path.parents}
        for path in changed:
            # Any file of a game may change what it builds.
            is_ours = any(out and path == out.resolve() for out in self.search.outputs)
            if self.search.run and not (is_ours or is_left_out(path) or path.is_dir()):
                return True
            if path in settings or path.name == CONFIG_NAME or path.suffix in _MAPS_OF_THE_PROJECT:
                return True
            if path in used and path.is_file() and not is_scene(path):
                continue
            is_visible = not is_left_out(path)
            is_level = path.suffix.lower() in _MAY_MATTER or any(
                target.loader.config.mapping and target.loader.config.mapping.covers(path.name)
                for target in self._targets.values()
            )
            if path in used or path in named or path in parents or (is_visible and (is_level or path.is_dir())):
                return True
        return False


def _setting_of(target: Target) -> object:
    return target.loader.config.source, target.candidate, target.capture


def _checked(target: Target, baseline: Baseline | None, with_cards: bool) -> FileResult:
    if with_cards:
        from scalesling_tools.project.drawing import cards_of

        with recording() as reads:
            cards = cards_of(target, baseline)
        return FileResult([card.report for card in cards], cards, uses_in(target, reads))
    ((reports, reads),) = check_targets([target], EVERY_RULE, 1)
    return FileResult(
        [baseline.excuse(report)[0] if baseline else report for report in reports], [], uses_in(target, reads)
    )


def _killed(target: Target) -> FileResult:
    reports, reads = killed(target)
    return FileResult(reports, [], uses_in(target, reads))

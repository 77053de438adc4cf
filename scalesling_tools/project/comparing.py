"""`diff`: checks the levels that an edit may affect, as they are and as they were, and compares them."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from scalesling_tools.compare.levels import LevelDiff, compare_levels
from scalesling_tools.compare.snapshots import ReplayedWin, Snapshot, snapshot_of
from scalesling_tools.files.paths import relative_to
from scalesling_tools.model.errors import ConfigError, NoLevelsError, RunError, UndecidedError
from scalesling_tools.model.play import Solution
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.project.changes import affects_target
from scalesling_tools.project.check import check_levels, killed
from scalesling_tools.project.discovery.configs import Configs
from scalesling_tools.project.discovery.scenes import is_passed_over
from scalesling_tools.project.discovery.search import LevelSearch
from scalesling_tools.project.revision import Revision, revision_at
from scalesling_tools.project.saved_wins import WINS_NAME, SavedWins
from scalesling_tools.project.selection import file_of, select_targets
from scalesling_tools.project.target import Target
from scalesling_tools.project.workers import results_for
from scalesling_tools.solve.solving import SolveRequest, require_playable, solve

# Without these keys of a config, a game's levels cannot be found or read.
_WAYS_IN = {"levels", "mapping", "run"}


def diff_levels(ref: str, search: LevelSearch, jobs: int | None) -> list[LevelDiff]:
    """Every level that the edit may affect, the most affected first. Raises RunError and ConfigError."""
    paths = [relative_to(Path.cwd(), path).as_posix() for path in search.paths]
    search = replace(search, paths=paths, config=search.config and relative_to(Path.cwd(), search.config))
    folders = [Path(file_of(path)) for path in paths] or [Path()]
    with revision_at(ref, folders, search.run) as revision:
        for path in (path for path in folders if not (path.exists() or revision.path_of(path).exists())):
            raise RunError(f"{path}: no such file or folder, now or at `{ref}`")
        new = _targets(replace(search, changed_since=ref) if search.run else search)
        if search.run and not new:
            return []
        _lend_todays_settings(revision, search, new)
        with revision.entered():
            old = _targets_at(ref, search)
        if not (old or new):
            select_targets(search)  # It says why there is no level.
        new, old = _affected(revision, new, old) if not search.run else (new, old)
        after = _snapshots(new, jobs)
        with revision.entered():
            before = _snapshots(old, jobs)
        return compare_levels([_with_todays_paths(revision, level) for level in before], after)


def _targets(search: LevelSearch) -> list[Target]:
    """The targets of one version, which may lack a named path, or have no level at all."""
    paths = [path for path in search.paths if os.path.lexists(file_of(path))]
    try:
        found = select_targets(replace(search, paths=paths)) if paths or not search.paths else []
    except NoLevelsError:
        return []
    return [target for target in found if not is_passed_over(target.candidate)]


def _targets_at(ref: str, search: LevelSearch) -> list[Target]:
    try:
        return _targets(replace(search, use_cache=False, may_lack_levels=True))
    except (ConfigError, RunError) as failure:
        raise RunError(f"the levels at `{ref}` cannot be read: {failure}") from None


def _lend_todays_settings(revision: Revision, search: LevelSearch, targets: Sequence[Target]) -> None:
    """Copy today's config and saved wins to the ref, if it has none.

    A pull request that sets scalesling up, or saves the first wins, has not changed any level by that.
    """
    configs = {target.loader.config for target in targets} or {Configs(search.config, search.run).for_folder(Path())}
    for config in configs:
        path = Path(config.source.path)
        is_tracked = Path(os.path.realpath(path)) in revision.changes
        if config.source.text and (search.config or _WAYS_IN & config.values.keys() or not is_tracked):
            revision.borrow(path)
        revision.borrow(config.folder / WINS_NAME)


def _affected(revision: Revision, new: Sequence[Target], old: Sequence[Target]) -> tuple[list[Target], list[Target]]:
    """The targets of each side that use a changed file, or that the other side lacks."""
    old_paths = {revision.as_today(target.path) for target in old}
    same = {target.path for target in new if target.path in old_paths and not affects_target(revision.changes, target)}
    return (
        [target for target in new if target.path not in same],
        [target for target in old if revision.as_today(target.path) not in same],
    )


def _snapshots(targets: Sequence[Target], jobs: int | None) -> list[Snapshot]:
    if any(target.capture for target in targets):
        from scalesling_tools.project.playing import played  # Only `--run` needs it.

        targets = played(targets, SolveRequest(only_saved=True), jobs, lambda: None)
    found = results_for(targets, _snapshots_of, _killed, jobs)
    return [level for levels in found for level in levels if not level.report.passed_over]


def _snapshots_of(target: Target) -> list[Snapshot]:
    return [
        snapshot_of(inspection, report, _replayed_win(target, inspection)) if inspection else Snapshot(report)
        for report, inspection in check_levels(target)
    ]


def _killed(target: Target) -> list[Snapshot]:
    return [Snapshot(report) for report in killed(target).reports]


def _replayed_win(target: Target, inspection: Inspection) -> ReplayedWin | None:
    """Fire the saved shots, and search for no others. None if the level has no saved win that can be fired."""
    level, found = inspection.level, target.played
    if not target.capture and (saved := SavedWins(target.loader.config).of(level.path, level.fragment, "model")):
        request = SolveRequest(shots=saved.shots)
        try:
            require_playable(level, request)
            found = solve(inspection, request)
        except UndecidedError:
            return None
        except RunError:
            # The level no longer allows these shots.
            return ReplayedWin(won=False)
    return ReplayedWin(found.won, found.stars, found.score) if isinstance(found, Solution) else None


def _with_todays_paths(revision: Revision, level: Snapshot) -> Snapshot:
    today = revision.as_today
    findings = tuple(
        replace(finding, path=today(finding.path), message=today(finding.message), cure=today(finding.cure))
        for finding in level.report.findings
    )
    return replace(level, report=replace(level.report, path=today(level.report.path), findings=findings))

"""Checking or fixing what was selected, and publishing the results. Workers plan; only this process writes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import typer

from scalesling_tools.cli import terminal
from scalesling_tools.cli.exits import ExitCode
from scalesling_tools.cli.options import Output, Selection
from scalesling_tools.cli.results import Results
from scalesling_tools.files.saving import SaveError, replace_file
from scalesling_tools.fixes.scope import RepairScope
from scalesling_tools.model.errors import RunError
from scalesling_tools.model.report import Report
from scalesling_tools.model.source import Source
from scalesling_tools.physics.inspection.dump import load_dump
from scalesling_tools.project.check import CheckRequest, check_targets
from scalesling_tools.project.dependents import Dependents
from scalesling_tools.project.discovery.search import STDIN
from scalesling_tools.project.selection import require_one_level, whole_game
from scalesling_tools.rules.rule import Family

if TYPE_CHECKING:
    from scalesling_tools.project.fixing import Save

Fixed = tuple[list[tuple[Report, list[str]]], dict[str, tuple[Source, Source]]]
"""Each report with the files that its repairs changed, and each of those files before and after."""


def run_checks(
    family: Family,
    selection: Selection,
    output: Output,
    limits: Mapping[str, float] | None = None,
    against: Path | None = None,
    quick: bool = False,
) -> NoReturn:
    if quick and selection.run:
        raise RunError("--run follows the game for the whole time, so it cannot go with --quick")
    results = Results(family, selection, output)
    targets = selection.targets([output.output, output.write_baseline, against], limits, family is not Family.BODIES)
    if against:
        require_one_level(targets, "a dump is of one level, so --against needs exactly one")
    request = CheckRequest(family, quick, load_dump(against) if against else None)
    checked = list(terminal.with_progress(check_targets(targets, request, selection.jobs), len(targets), "Checking"))
    reads = {target.path: result.reads for target, result in zip(targets, checked, strict=True)}
    dependents, reports = Dependents(targets, selection.config, reads), []
    for target, (own, _) in zip(targets, checked, strict=True):
        if any(report.offers_a_fix for report in own) and dependents.of(target, [target.path]):
            from scalesling_tools.project.fixing import without_harmful_fixes  # Few runs need the fixes here.

            own = without_harmful_fixes(target, own, dependents)
        reports += own
    raise typer.Exit(results.publish(reports))


def run_checks_or_fixes(
    family: Family, selection: Selection, output: Output, fix: bool, diff: bool, lower: bool = False
) -> NoReturn:
    """Run a command such as `overlaps`, which checks or repairs one family of rules."""
    if fix or diff:
        scope = RepairScope(
            family is Family.OVERLAPS, family is Family.SUPPORTS, family is Family.STARS, lower, gaps=False
        )
        run_fixes(family, selection, output, scope, diff)
    if lower:
        raise typer.BadParameter("it goes with --fix or --diff", param_hint="--lower")
    run_checks(family, selection, output)


def run_fixes(family: Family, selection: Selection, output: Output, scope: RepairScope, diff: bool) -> NoReturn:
    from scalesling_tools.output.patch import unified_diff

    if STDIN in (selection.paths or ()):
        raise RunError("standard input can be checked but not fixed: there is no file to write")
    results = Results(family, selection, output)
    failures: list[str] = []

    def save(before: Source, after: Source) -> bool:
        try:
            if not diff:
                replace_file(Path(before.path), before.content, after.content)
        except SaveError as failure:
            failures.append(f"{before.path}: cannot save the repairs: {failure}. The file is unchanged")
            return False
        return True

    outputs = [output.output, output.write_baseline]
    fixed, rewrites = (_fix_game if selection.run else _fix_files)(selection, outputs, scope, family, save)
    patches = {path: unified_diff(*pair) for path, pair in sorted(rewrites.items()) if diff}
    diffs = [
        text.encode("cp1252" if rewrites[path][0].encoding == "cp1252" else "utf-8", "replace")
        for path, text in patches.items()
    ]
    reports = [_as_done(report, "".join(patches[path] for path in paths) if diff else None) for report, paths in fixed]
    code = results.publish(reports, b"".join(diffs) if diff else None)
    for message in failures:
        terminal.print_error(message)
    raise typer.Exit(ExitCode.RUN_FAILED if failures else ExitCode.LEVEL_FAILED if diffs else code)


def _fix_files(
    selection: Selection, outputs: Sequence[Path | None], scope: RepairScope, family: Family, save: "Save"
) -> Fixed:
    from scalesling_tools.project.fixing import ProjectFix

    targets = selection.targets(outputs)
    fix = ProjectFix(scope, family, Dependents(targets, selection.config), save)
    fix.run(targets, selection.jobs, lambda results, count: terminal.with_progress(results, count, "Fixing"))
    fixed = [(report, sorted(fix.edited_by[target.path])) for target in targets for report in fix.reports[target.path]]
    return fixed, fix.rewrites


def _fix_game(
    selection: Selection, outputs: Sequence[Path | None], scope: RepairScope, family: Family, save: "Save"
) -> Fixed:
    from scalesling_tools.project.game_fixing import GameFix, save_all

    with terminal.waiting("Running the game, and trying each repair in it"):
        targets, wanted = whole_game(selection.search(outputs))
        reports, unrepaired, rewrites = GameFix(scope, family, wanted).run(targets)
    if not save_all(rewrites, save):
        return [(report, []) for report in unrepaired], {}
    paths = [before.path for before, _ in rewrites]
    return [(report, paths) for report in reports], dict(zip(paths, rewrites, strict=True))


def _as_done(report: Report, patch: str | None) -> Report:
    if not (report.fixes and report.fixes.changes):
        return report
    return replace(report, fixes=replace(report.fixes, diff=patch, written=patch is None))

"""Checking or fixing what was selected, and publishing the results. Workers plan; only this process writes."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

import typer

from scalesling_tools.cli import terminal
from scalesling_tools.cli.exits import ExitCode
from scalesling_tools.cli.options import Output, Selection
from scalesling_tools.cli.results import Results
from scalesling_tools.files.saving import SaveError, replace_file
from scalesling_tools.fixes.scope import Scope
from scalesling_tools.model.errors import RunError
from scalesling_tools.model.report import Report
from scalesling_tools.model.source import Source
from scalesling_tools.physics.inspection.dump import load_dump
from scalesling_tools.project.check import Request, check_targets
from scalesling_tools.project.dependents import Dependents
from scalesling_tools.project.discovery.search import STDIN
from scalesling_tools.project.selection import require_one_level
from scalesling_tools.rules.rule import Family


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
    request = Request(family, quick, load_dump(against) if against else None)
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
    """For the command of one family, which repairs only its own faults."""
    if fix or diff:
        scope = Scope(family is Family.OVERLAPS, family is Family.SUPPORTS, family is Family.STARS, lower)
        run_fixes(family, selection, output, scope, diff)
    if lower:
        raise typer.BadParameter("it goes with --fix or --diff", param_hint="--lower")
    run_checks(family, selection, output)


def run_fixes(family: Family, selection: Selection, output: Output, scope: Scope, diff: bool) -> NoReturn:
    from scalesling_tools.output.diff import unified_diff
    from scalesling_tools.project.fixing import ProjectFix

    if selection.run:
        raise RunError("`fix` does not edit a game's code; `scalesling check --run` says what to move, and how far")
    if STDIN in (selection.paths or ()):
        raise RunError("standard input can be checked but not fixed: there is no file to write")
    results = Results(family, selection, output)
    targets = selection.targets([output.output, output.write_baseline])
    failures: list[str] = []

    def save(before: Source, after: Source) -> bool:
        try:
            if not diff:
                replace_file(Path(before.path), before.content, after.content)
        except SaveError as failure:
            failures.append(f"{before.path}: cannot save the repairs: {failure}. The file is unchanged")
            return False
        return True

    fix = ProjectFix(scope, family, Dependents(targets, selection.config), save)
    fix.run(targets, selection.jobs, lambda each, count: terminal.with_progress(each, count, "Fixing"))
    patches = {path: unified_diff(*pair) for path, pair in sorted(fix.rewrites.items()) if diff}
    diffs = [
        text.encode("cp1252" if fix.rewrites[path][0].encoding == "cp1252" else "utf-8", "replace")
        for path, text in patches.items()
    ]
    reports = [
        _as_done(report, "".join(patches[path] for path in sorted(fix.edited_by[target.path])) if diff else None)
        for target in targets
        for report in fix.reports[target.path]
    ]
    code = results.publish(reports, b"".join(diffs) if diff else None)
    for message in failures:
        terminal.print_error(message)
    raise typer.Exit(ExitCode.RUN_FAILED if failures else ExitCode.LEVEL_FAILED if diffs else code)


def _as_done(report: Report, patch: str | None) -> Report:
    if not (report.fixes and report.fixes.changes):
        return report
    return replace(report, fixes=replace(report.fixes, diff=patch, written=patch is None))

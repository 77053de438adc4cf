"""Checking or fixing what was selected, and publishing the results. Workers plan; only this process writes."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NoReturn

import typer

from scalesling_tools.cli import terminal
from scalesling_tools.cli.exits import ExitCode
from scalesling_tools.cli.options import Output, Selection
from scalesling_tools.cli.results import Results
from scalesling_tools.fixes.scope import Scope
from scalesling_tools.model.errors import RunError
from scalesling_tools.model.report import Report
from scalesling_tools.project.atomic_files import SaveError, replace_file
from scalesling_tools.project.discovery import STDIN
from scalesling_tools.project.jobs import Repairs, check_target, killed, repair_target
from scalesling_tools.project.target import Target
from scalesling_tools.project.workers import results_for
from scalesling_tools.readers.dump import load_dump
from scalesling_tools.rules.rule import Family


def run_checks(
    family: Family,
    selection: Selection,
    output: Output,
    limits: Mapping[str, float] | None = None,
    against: Path | None = None,
    quick: bool = False,
) -> NoReturn:
    results = Results(family, selection, output)
    targets = selection.targets([output.output, output.write_baseline, against], limits, family is not Family.BODIES)
    if against and len(targets) != 1:
        raise RunError(f"a dump is of one level, so --against needs exactly one; {len(targets)} were found")
    job = partial(check_target, family=family, quick=quick, dump=load_dump(against) if against else None)
    checked = terminal.with_progress(results_for(targets, job, killed, selection.jobs), len(targets), "Checking")
    raise typer.Exit(results.publish([report for reports in checked for report in reports]))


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
    from scalesling_tools.reporting.diff import unified_diff

    if STDIN in (selection.paths or ()):
        raise RunError("standard input can be checked but not fixed: there is no file to write")
    results = Results(family, selection, output)
    targets = selection.targets([output.output, output.write_baseline])
    outcomes = results_for(targets, partial(repair_target, scope=scope, family=family), _killed, selection.jobs)
    reports: list[Report] = []
    diffs, failures = [], []
    for outcome in terminal.with_progress(outcomes, len(targets), "Fixing"):
        patch = ""
        for before, after in outcome.rewrites:
            if diff:
                patch += (text := unified_diff(before, after))
                diffs.append(text.encode(before.encoding if before.encoding == "cp1252" else "utf-8", "replace"))
                continue
            try:
                replace_file(Path(before.path), before.content, after.content)
            except SaveError as failure:
                failures.append(f"{before.path}: cannot save the repairs: {failure}. The file is unchanged")
                reports += outcome.unrepaired
                break
        else:
            reports += [_as_done(report, patch if diff else None) for report in outcome.reports]

    code = results.publish(reports, b"".join(diffs) if diff else None)
    for message in failures:
        terminal.print_error(message)
    raise typer.Exit(ExitCode.RUN_FAILED if failures else ExitCode.LEVEL_FAILED if diffs else code)


def _as_done(report: Report, patch: str | None) -> Report:
    if not (report.fixes and report.fixes.changes):
        return report
    return replace(report, fixes=replace(report.fixes, diff=patch, written=patch is None))


def _killed(target: Target) -> Repairs:
    return Repairs(killed(target), killed(target), [])

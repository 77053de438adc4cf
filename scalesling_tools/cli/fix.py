"""`fix`, and `--fix` on the family commands. Workers plan; only this process writes."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from scalesling_tools.check.runner import unreadable
from scalesling_tools.cli import terminal
from scalesling_tools.cli.exits import ExitCode, RunError
from scalesling_tools.cli.options import Output, Selection
from scalesling_tools.cli.results import Results
from scalesling_tools.model.errors import LevelError
from scalesling_tools.model.report import Report
from scalesling_tools.project.atomic_files import SaveError, replace_file
from scalesling_tools.project.discovery import STDIN, Target, find_targets
from scalesling_tools.project.workers import killed, results_for
from scalesling_tools.rules.registry import Family

if TYPE_CHECKING:
    from scalesling_tools.fixes.repair import Repair

Diff = Annotated[bool, typer.Option("--diff", help="Print the repairs as a unified diff, and write nothing.")]
Lower = Annotated[bool, typer.Option("--lower", help="Also lower hovering blocks onto their supports.")]


def fix(selection: Selection, output: Output, diff: Diff = False, lower: Lower = False) -> None:
    """Repair what can be repaired safely, then report what remains."""
    run(Family.ALL, selection, output, diff, lower)


def run(family: Family, selection: Selection, output: Output, diff: bool, lower: bool = False) -> NoReturn:
    from scalesling_tools.reporting.diff import unified_diff

    if STDIN in (selection.paths or ()):
        raise RunError("standard input can be checked but not fixed: there is no file to write")
    results = Results(family, selection, output)
    targets = find_targets(selection, leave_out=[output.output, output.write_baseline])
    outcomes = results_for(targets, partial(_repair, family, lower), killed, selection.jobs)
    reports: list[Report] = []
    diffs, failures = [], []
    for outcome in terminal.with_progress(outcomes, len(targets), "Fixing"):
        if isinstance(outcome, Report):
            reports.append(outcome)
            continue
        report, before, after = outcome.report, outcome.before, outcome.after
        if (fixes := report.fixes) and after != before:
            try:
                if diff:
                    text = unified_diff(before, after)
                    diffs.append(text.encode(before.encoding if before.encoding == "cp1252" else "utf-8", "replace"))
                    report = replace(report, fixes=replace(fixes, diff=text))
                else:
                    replace_file(Path(before.path), before.content, after.content)
                    report = replace(report, fixes=replace(fixes, written=True))
            except SaveError as failure:
                failures.append(f"{before.path}: cannot save the repairs: {failure}. The file is unchanged")
                report = outcome.unrepaired
        reports.append(report)

    code = results.publish(reports, b"".join(diffs) if diff else None)
    for message in failures:
        terminal.print_error(message)
    raise typer.Exit(ExitCode.RUN_FAILED if failures else ExitCode.LEVEL_FAILED if diffs else code)


def _repair(family: Family, lower: bool, target: Target) -> "Repair | Report":
    # Start-up is paid on every commit, and `check` needs none of this.
    from scalesling_tools.fixes.planner import Scope
    from scalesling_tools.fixes.repair import repair

    try:
        level = target.load()
    except LevelError as failure:
        return unreadable(failure)
    every = family is Family.ALL
    scope = Scope(
        every or family is Family.OVERLAPS, every or family is Family.SUPPORTS, every or family is Family.STARS, lower
    )
    return repair(level, target.loader.read, scope, family)

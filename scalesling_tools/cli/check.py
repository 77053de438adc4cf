"""The commands that check levels: `check`, and one for each family of rules."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from scalesling_tools.check.runner import run_rules, unreadable
from scalesling_tools.cli import fix as fixing
from scalesling_tools.cli import terminal
from scalesling_tools.cli.exits import RunError
from scalesling_tools.cli.options import Output, Selection
from scalesling_tools.cli.results import Results
from scalesling_tools.inspection.inspection import Inspection
from scalesling_tools.model.errors import LevelError
from scalesling_tools.model.report import Report
from scalesling_tools.project.discovery import Target, find_targets
from scalesling_tools.project.workers import killed, results_for
from scalesling_tools.readers.dump import Dump, load_dump
from scalesling_tools.readers.fields import LARGEST_NUMBER, SMALLEST_SIZE
from scalesling_tools.readers.shared_fields import MAX_SECONDS
from scalesling_tools.rules.registry import Family

Fix = Annotated[bool, typer.Option("--fix", help="Repair these faults, then report what remains.")]


def check(
    selection: Selection,
    output: Output,
    quick: Annotated[
        bool, typer.Option("--quick", help="For generators: cut the simulation short for what is proved stable.")
    ] = False,
) -> None:
    """Run every rule. Never writes."""
    _run(Family.ALL, selection, output, quick=quick)


def overlaps(selection: Selection, output: Output, fix: Fix = False, diff: fixing.Diff = False) -> None:
    """Find solids that start inside each other."""
    _run_or_fix(Family.OVERLAPS, selection, output, fix, diff)


def supports(
    selection: Selection, output: Output, fix: Fix = False, diff: fixing.Diff = False, lower: fixing.Lower = False
) -> None:
    """Find objects that nothing can hold up."""
    _run_or_fix(Family.SUPPORTS, selection, output, fix, diff, lower)


def stars(selection: Selection, output: Output, fix: Fix = False, diff: fixing.Diff = False) -> None:
    """Compare the star thresholds with the points on the board."""
    _run_or_fix(Family.STARS, selection, output, fix, diff)


def bodies(
    selection: Selection,
    output: Output,
    against: Annotated[
        Path | None, typer.Option(metavar="DUMP.json", help="Compare them with the bodies that the game built.")
    ] = None,
) -> None:
    """List the bodies as measured in the physics space."""
    _run(Family.BODIES, selection, output, against=against)


def _up_to(most: float) -> Callable[[float | None], float | None]:
    def within(value: float | None) -> float | None:
        if value is not None and not SMALLEST_SIZE <= value <= most:
            raise typer.BadParameter(f"it must be above 0 and at most {most:,.0f}")
        return value

    return within


def settle(
    selection: Selection,
    output: Output,
    seconds: Annotated[
        float | None, typer.Option(callback=_up_to(MAX_SECONDS), help="How long to simulate. Default: limits.seconds.")
    ] = None,
    max_drift: Annotated[
        float | None,
        typer.Option(callback=_up_to(LARGEST_NUMBER), help="The drift that passes. Default: limits.drift."),
    ] = None,
) -> None:
    """Simulate, and show how far and how every block moved."""
    limits = {key: value for key, value in (("seconds", seconds), ("drift", max_drift)) if value is not None}
    _run(Family.SETTLE, selection, output, limits)


def _run_or_fix(
    family: Family, selection: Selection, output: Output, fix: bool, diff: bool, lower: bool = False
) -> None:
    if fix or diff:
        fixing.run(family, selection, output, diff, lower)
    elif lower:
        raise typer.BadParameter("it goes with --fix or --diff", param_hint="--lower")
    else:
        _run(family, selection, output)


def _run(
    family: Family,
    selection: Selection,
    output: Output,
    limits: dict[str, float] | None = None,
    against: Path | None = None,
    quick: bool = False,
) -> None:
    results = Results(family, selection, output)
    targets = find_targets(selection, limits, leave_out=[output.output, output.write_baseline, against])
    if against and len(targets) != 1:
        raise RunError(f"a dump is of one level, so --against needs exactly one; {len(targets)} were found")
    dump = load_dump(against) if against else None
    reports = results_for(targets, partial(_report_on, family, dump, quick), killed, selection.jobs)
    raise typer.Exit(results.publish(list(terminal.with_progress(reports, len(targets), "Checking"))))


def _report_on(family: Family, dump: Dump | None, quick: bool, target: Target) -> Report:
    try:
        inspection = Inspection(target.load(), quick, dump)
    except LevelError as failure:
        return unreadable(failure)
    report = run_rules(inspection, family)
    if not report.findings or target.content is not None:
        return report
    from scalesling_tools.fixes.fixable import with_fixable_marked  # A clean run never needs the fixes.

    return with_fixable_marked(report, inspection, target.loader.read)

"""`render` and `report`: the level as a picture, and many levels as a page."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scalesling_tools.check.runner import run_rules, unreadable
from scalesling_tools.cli import terminal
from scalesling_tools.cli.exits import ExitCode, RunError, verdict
from scalesling_tools.cli.options import Selection
from scalesling_tools.inspection.inspection import Inspection
from scalesling_tools.model.errors import LevelError
from scalesling_tools.model.report import Report
from scalesling_tools.project.atomic_files import write_result
from scalesling_tools.project.baseline_file import Baseline
from scalesling_tools.project.discovery import Target, find_targets
from scalesling_tools.project.workers import killed, results_for
from scalesling_tools.reporting.text import summary, text_lines
from scalesling_tools.rules.registry import Family

# The template and PNG libraries are slow to import, so `pictures` is loaded only inside these commands.
if TYPE_CHECKING:
    from scalesling_tools.pictures.drawing import Drawing
    from scalesling_tools.pictures.page import Card


def render(
    selection: Selection,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="A .svg or .png file.")],
    with_fix: Annotated[
        bool, typer.Option("--with-fix", help="Draw it before and after `fix`. The level is not changed.")
    ] = False,
) -> None:
    """Draw one level and its findings."""
    from scalesling_tools.pictures import image
    from scalesling_tools.pictures.drawing import draw

    if output.suffix.lower() not in (".svg", ".png"):
        raise RunError(f"{output}: a picture's name must end in .svg or .png")
    targets = find_targets(selection, leave_out=[output])
    if len(targets) != 1:
        raise RunError(f"render draws one level, and {len(targets)} were found; `scalesling report` shows many")
    try:
        inspection = Inspection(targets[0].load())
    except LevelError as failure:
        terminal.print_lines(text_lines([unreadable(failure)]))
        raise typer.Exit(ExitCode.LEVEL_FAILED) from None
    checked = _checked(inspection, _baseline(selection))
    title = f"{checked.name} ({checked.path})" if checked.name else checked.path
    panels = [draw(inspection, checked, f"Before: {title}" if with_fix else title)]
    if with_fix:
        panels.append(_after_fix(targets[0], inspection, panels[0]))
    write_result(output, image.as_png(panels) if output.suffix.lower() == ".png" else image.as_svg(panels).encode())
    _finish(output, [checked], selection)


def report(
    selection: Selection,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The .html file to write.")],
) -> None:
    """Write one HTML page that shows many levels."""
    from scalesling_tools.pictures.page import render_page, worst_first

    if output.suffix.lower() not in (".html", ".htm"):
        raise RunError(f"{output}: the report's name must end in .html")
    targets = find_targets(selection, leave_out=[output])
    made = results_for(targets, partial(_card, _baseline(selection)), _killed, selection.jobs)
    cards = worst_first(terminal.with_progress(made, len(targets), "Drawing"))
    write_result(output, render_page(cards).encode())
    _finish(output, [card.report for card in cards], selection)


def _baseline(selection: Selection) -> Baseline | None:
    return Baseline.read(selection.baseline) if selection.baseline else None


def _checked(inspection: Inspection, baseline: Baseline | None) -> Report:
    found = run_rules(inspection)
    return baseline.excuse(found)[0] if baseline else found


def _after_fix(target: Target, inspection: Inspection, before: "Drawing") -> "Drawing":
    from scalesling_tools.fixes.planner import Scope
    from scalesling_tools.fixes.repair import repair
    from scalesling_tools.pictures.drawing import draw

    repaired = repair(inspection.level, target.loader.read, Scope(), Family.ALL)
    after = Inspection(target.loader.read(repaired.after))
    drawing = draw(after, repaired.report, "After scalesling fix", before.view)
    changes = repaired.report.fixes.changes if repaired.report.fixes else ()
    return replace(
        drawing,
        captions=[*((None, f"line {change.line}: {change.message}") for change in changes[:12]), *drawing.captions],
    )


def _card(baseline: Baseline | None, target: Target) -> "Card":
    from scalesling_tools.pictures.page import Card, card_for

    try:
        inspection = Inspection(target.load())
    except LevelError as failure:
        return Card(unreadable(failure))
    return card_for(inspection, _checked(inspection, baseline))


def _killed(target: Target) -> "Card":
    from scalesling_tools.pictures.page import Card

    return Card(killed(target))


def _finish(output: Path, reports: list[Report], selection: Selection) -> None:
    terminal.print_lines([summary(reports)])
    terminal.print_note(f"wrote {output}")
    raise typer.Exit(verdict(reports, selection.strict))

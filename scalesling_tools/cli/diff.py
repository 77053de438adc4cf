"""`scalesling diff`."""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scalesling_tools.cli import terminal
from scalesling_tools.cli.exits import exit_code_for, interrupt_on_signals
from scalesling_tools.cli.options import Selection
from scalesling_tools.cli.report import PAGE_SUFFIXES
from scalesling_tools.cli.results import add_to_step_summary, from_repository_root, plain_text, send
from scalesling_tools.files.saving import write_result
from scalesling_tools.model.errors import RunError
from scalesling_tools.model.wording import listed
from scalesling_tools.output.json_report import render_diff_json
from scalesling_tools.project.discovery.search import STDIN

if TYPE_CHECKING:
    from scalesling_tools.compare.levels import LevelDiff


class DiffFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    GITHUB = "github"


def diff(
    ref: Annotated[str, typer.Argument(metavar="REF", help="The git branch, tag or commit to compare with.")],
    selection: Selection,
    form: Annotated[DiffFormat, typer.Option("--format", help="How to write the results.")] = DiffFormat.TEXT,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write the results here. FILE.html gets pictures."),
    ] = None,
) -> None:
    """Show what changed in each level since a git ref. Never writes a level."""
    from scalesling_tools.output import github, review  # Only `diff` pays for loading these.

    diffs = _differing_levels(ref, selection, output)
    reports, lines = review.current_reports(diffs), review.review_lines(ref, diffs, selection.verbose)
    if output and output.suffix.lower() in PAGE_SUFFIXES:
        from scalesling_tools.output.pictures.review_page import render_review

        write_result(output, render_review(ref, diffs).encode())
        terminal.print_note(f"wrote {output}")
        output = None
    if form is DiffFormat.JSON:
        send(render_diff_json(diffs), output)
    elif form is DiffFormat.GITHUB:
        add_to_step_summary(review.review_markdown(ref, diffs))
        send(github.annotations(from_repository_root(reports)) + plain_text(lines), output)
    elif output:
        send(plain_text(lines), output)
    else:
        terminal.print_lines(lines)
    raise typer.Exit(exit_code_for(reports, selection.strict))


def _differing_levels(ref: str, selection: Selection, output: Path | None) -> "Sequence[LevelDiff]":
    from scalesling_tools.project.comparing import diff_levels

    if selection.changed_since or selection.only_levels or STDIN in (selection.paths or ()):
        raise RunError("diff finds the changed levels itself, so it takes no --changed-since, --only-levels or -")
    baseline = selection.known_findings()
    interrupt_on_signals()
    every = diff_levels(ref, selection.search([output]), selection.jobs)
    unsure = [level.latest.report for level in every if not (level.differs or level.latest.report.read_whole)]
    if unsure:
        names = listed(report.address for report in unsure)
        terminal.print_note(f"only partly read, so an edit to the unread part is not shown: {names}")
    diffs = [level for level in every if level.differs]
    for rank, level in enumerate(diffs):
        if baseline and level.after:
            diffs[rank] = replace(level, after=replace(level.after, report=baseline.excuse(level.after.report)[0]))
    return diffs

"""`scalesling report`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from scalesling_tools.cli import terminal
from scalesling_tools.cli.options import Budget, Play, Selection, Solve, request_of, require_shots_fit
from scalesling_tools.cli.results import finish_picture
from scalesling_tools.model.errors import RunError
from scalesling_tools.project.check import CheckRequest
from scalesling_tools.project.workers import results_for

PAGE_SUFFIXES = (".html", ".htm")


def require_page_name(output: Path) -> None:
    if output.suffix.lower() not in PAGE_SUFFIXES:
        raise RunError(f"{output}: the report's name must end in .html")


def report(
    selection: Selection,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The .html file to write.")],
    solve: Solve = False,
    budget: Budget = None,
    play: Play = None,
) -> None:
    """Write one HTML page that shows many levels."""
    from scalesling_tools.output.pictures.page import render_page, worst_first
    from scalesling_tools.project.drawing import cards_of, killed_cards

    require_page_name(output)
    request = request_of(solve, budget, play)
    targets = selection.played_targets([output], request)
    require_shots_fit(targets, play)
    job = partial(cards_of, baseline=selection.known_findings(), request=CheckRequest(solve=request))
    made = results_for(targets, job, killed_cards, selection.jobs, slow=bool(request))
    cards = worst_first(
        card for own_cards in terminal.with_progress(made, len(targets), "Drawing", bool(request)) for card in own_cards
    )
    reports = selection.sifted(card.report for card in cards).levels
    finish_picture(output, render_page(cards).encode(), reports, selection)

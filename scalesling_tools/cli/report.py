"""`scalesling report`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from scalesling_tools.cli import terminal
from scalesling_tools.cli.options import Selection
from scalesling_tools.cli.results import finish_picture
from scalesling_tools.model.errors import RunError
from scalesling_tools.project.workers import results_for


def report(
    selection: Selection,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The .html file to write.")],
) -> None:
    """Write one HTML page that shows many levels."""
    from scalesling_tools.pictures.page import render_page, worst_first
    from scalesling_tools.project.pictures import cards_of, killed_cards

    if output.suffix.lower() not in (".html", ".htm"):
        raise RunError(f"{output}: the report's name must end in .html")
    targets = selection.targets([output])
    made = results_for(targets, partial(cards_of, baseline=selection.known_findings()), killed_cards, selection.jobs)
    cards = worst_first(card for each in terminal.with_progress(made, len(targets), "Drawing") for card in each)
    finish_picture(output, render_page(cards).encode(), [card.report for card in cards], selection)

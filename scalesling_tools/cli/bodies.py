"""`scalesling bodies`."""

from pathlib import Path
from typing import Annotated

import typer

from scalesling_tools.cli.options import Output, Selection
from scalesling_tools.cli.runs import run_checks
from scalesling_tools.rules.rule import Family


def bodies(
    selection: Selection,
    output: Output,
    against: Annotated[
        Path | None, typer.Option(metavar="DUMP.json", help="Compare them with the bodies that the game built.")
    ] = None,
) -> None:
    """List the bodies as measured in the physics space."""
    run_checks(Family.BODIES, selection, output, against=against)

"""`scalesling check`."""

from typing import Annotated

import typer

from scalesling_tools.cli.options import Output, Selection
from scalesling_tools.cli.runs import run_checks
from scalesling_tools.rules.rule import Family


def check(
    selection: Selection,
    output: Output,
    quick: Annotated[
        bool, typer.Option("--quick", help="For generators: cut the simulation short for what is proved stable.")
    ] = False,
) -> None:
    """Run every rule. Never writes."""
    run_checks(Family.ALL, selection, output, quick=quick)

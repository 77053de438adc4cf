"""`scalesling settle`."""

from collections.abc import Callable
from typing import Annotated

import typer

from scalesling_tools.cli.options import Output, Selection
from scalesling_tools.cli.runs import run_checks
from scalesling_tools.config.fields.fields import LARGEST_NUMBER, SMALLEST_SIZE
from scalesling_tools.config.fields.shared import MAX_SECONDS
from scalesling_tools.rules.rule import Family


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
    run_checks(Family.SETTLE, selection, output, limits)

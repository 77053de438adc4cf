"""`scalesling stars`."""

from scalesling_tools.cli.options import Diff, Fix, Output, Selection
from scalesling_tools.cli.runs import run_checks_or_fixes
from scalesling_tools.rules.rule import Family


def stars(selection: Selection, output: Output, fix: Fix = False, diff: Diff = False) -> None:
    """Compare the star thresholds with the points on the board."""
    run_checks_or_fixes(Family.STARS, selection, output, fix, diff)

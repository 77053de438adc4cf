"""`scalesling overlaps`."""

from scalesling_tools.cli.options import Diff, Fix, Output, Selection
from scalesling_tools.cli.runs import run_checks_or_fixes
from scalesling_tools.rules.rule import Family


def overlaps(selection: Selection, output: Output, fix: Fix = False, diff: Diff = False) -> None:
    """Find solids that start inside each other."""
    run_checks_or_fixes(Family.OVERLAPS, selection, output, fix, diff)

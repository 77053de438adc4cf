"""`scalesling supports`."""

from scalesling_tools.cli.options import Diff, Fix, Lower, Output, Selection
from scalesling_tools.cli.runs import run_checks_or_fixes
from scalesling_tools.rules.rule import Family


def supports(selection: Selection, output: Output, fix: Fix = False, diff: Diff = False, lower: Lower = False) -> None:
    """Find objects that nothing can hold up."""
    run_checks_or_fixes(Family.SUPPORTS, selection, output, fix, diff, lower)

"""`scalesling fix`."""

from scalesling_tools.cli.options import Diff, Lower, Output, Selection
from scalesling_tools.cli.runs import run_fixes
from scalesling_tools.fixes.scope import Scope
from scalesling_tools.rules.rule import Family


def fix(selection: Selection, output: Output, diff: Diff = False, lower: Lower = False) -> None:
    """Repair what can be repaired safely, then report what remains."""
    run_fixes(Family.ALL, selection, output, Scope(lower=lower), diff)

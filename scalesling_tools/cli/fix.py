"""`scalesling fix`."""

from typing import Annotated

import typer

from scalesling_tools.cli.options import Diff, Lower, Output, Selection
from scalesling_tools.cli.runs import run_fixes
from scalesling_tools.fixes.scope import RepairScope
from scalesling_tools.rules.rule import Family


def fix(
    selection: Selection,
    output: Output,
    diff: Diff = False,
    lower: Lower = False,
    settle: Annotated[
        bool, typer.Option("--settle", help="Write where things come to rest, for a level that only settles.")
    ] = False,
    max_move: Annotated[
        float | None, typer.Option("--max-move", min=0, metavar="N", help="Move nothing further, in the level's unit.")
    ] = None,
    no_posts: Annotated[bool, typer.Option("--no-posts", help="Never add a post.")] = False,
) -> None:
    """Repair what can be repaired safely, then report what remains."""
    scope = RepairScope(posts=not no_posts, lower=lower, settle=settle, max_move=max_move)
    run_fixes(Family.ALL, selection, output, scope, diff)

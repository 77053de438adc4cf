"""`scalesling render`."""

from pathlib import Path
from typing import Annotated

import typer

from scalesling_tools.cli import terminal
from scalesling_tools.cli.exits import ExitCode
from scalesling_tools.cli.options import Budget, Play, Selection, Solve, request_of
from scalesling_tools.cli.results import finish_picture
from scalesling_tools.model.errors import LevelError, NotALevelError, RunError
from scalesling_tools.output.text import text_lines
from scalesling_tools.project.check import CheckRequest, request_for
from scalesling_tools.project.selection import require_one_level
from scalesling_tools.verdict.reports import unreadable


def render(
    selection: Selection,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="A .svg or .png file.")],
    with_fix: Annotated[
        bool, typer.Option("--with-fix", help="Draw it before and after `fix`. The level is not changed.")
    ] = False,
    solve: Solve = False,
    budget: Budget = None,
    play: Play = None,
) -> None:
    """Draw one level and its findings."""
    from scalesling_tools.output.pictures import image
    from scalesling_tools.project.drawing import panels_of

    if output.suffix.lower() not in (".svg", ".png"):
        raise RunError(f"{output}: a picture's name must end in .svg or .png")
    if with_fix and selection.run:
        raise RunError("--with-fix cannot go with --run; `scalesling fix --run --diff` shows those repairs")
    request = CheckRequest(solve=request_of(solve, budget, play))
    targets = selection.played_targets([output], request.solve)
    if len(targets) > 1:
        targets = [
            target for target in targets if not (target.candidate and isinstance(next(target.levels()), NotALevelError))
        ]
    require_one_level(targets, "render draws one level, and `scalesling report` shows many")
    levels = list(targets[0].levels(any_scene=True))
    if isinstance(levels[0], LevelError):
        terminal.print_lines(text_lines([unreadable(levels[0], targets[0].path)]))
        raise typer.Exit(ExitCode.LEVEL_FAILED)
    report, panels = panels_of(
        levels[0], selection.known_findings(), with_fix, request_for(request, targets[0], levels[0])
    )
    content = image.as_png(panels) if output.suffix.lower() == ".png" else image.as_svg(panels).encode()
    finish_picture(output, content, [report], selection)

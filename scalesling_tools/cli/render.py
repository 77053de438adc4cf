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
from scalesling_tools.syntax.spelling import suggestion
from scalesling_tools.verdict.reports import unreadable


def render(
    selection: Selection,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="A .svg or .png file.")],
    with_fix: Annotated[
        bool, typer.Option("--with-fix", help="Draw it before and after `fix`. The level is not changed.")
    ] = False,
    name: Annotated[str | None, typer.Option("--level", metavar="NAME", help="Which of a file's levels.")] = None,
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
        raise RunError("`fix` does not edit a game's code, so --with-fix cannot go with --run")
    targets = selection.targets([output])
    targets = [each for each in targets if each.capture and each.capture.name == name] or targets
    if len(targets) > 1:
        targets = [each for each in targets if not (each.candidate and isinstance(next(each.levels()), NotALevelError))]
    levels = list(targets[0].levels(any_scene=True)) if len(targets) == 1 else []
    if len(levels) > 1 or (levels and name):
        fragments = [level.fragment or "" for level in levels]
        if name not in fragments:
            raise RunError(
                f"name one of the levels in {targets[0].path} with --level; {suggestion(name or '', fragments)}"
            )
        levels = [levels[fragments.index(name)]]
    if len(levels) != 1:
        raise RunError(f"render draws one level, and {len(targets)} were found; `scalesling report` shows many")
    if isinstance(levels[0], LevelError):
        terminal.print_lines(text_lines([unreadable(levels[0], targets[0].path)]))
        raise typer.Exit(ExitCode.LEVEL_FAILED)
    report, panels = panels_of(levels[0], selection.known_findings(), with_fix, request_of(solve, budget, play))
    content = image.as_png(panels) if output.suffix.lower() == ".png" else image.as_svg(panels).encode()
    finish_picture(output, content, [report], selection)

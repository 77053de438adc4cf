"""`scalesling solve`."""

from typing import Annotated

import typer

from scalesling_tools.cli import terminal
from scalesling_tools.cli.options import Budget, Output, Play, Selection, request_of, require_shots_fit
from scalesling_tools.cli.render import render
from scalesling_tools.cli.report import PAGE_SUFFIXES, report
from scalesling_tools.cli.results import Results
from scalesling_tools.model.errors import RunError
from scalesling_tools.project.check import CheckRequest, check_targets
from scalesling_tools.project.saved_wins import WINS_NAME, SavedWins
from scalesling_tools.rules.rule import Family
from scalesling_tools.solve.solving import DEFAULT_BUDGET


def solve(
    selection: Selection,
    output: Output,
    budget: Budget = None,
    play: Play = None,
    save: Annotated[
        bool, typer.Option("--save", help=f"Keep each level's best win in {WINS_NAME}, to be tried first.")
    ] = False,
) -> None:
    """Search for shots that win, and for how many stars.

    With -o FILE.html, .svg or .png, draw them too.
    """
    if save and (play or (output.output and output.output.suffix.lower() in (*PAGE_SUFFIXES, ".svg", ".png"))):
        raise RunError("--save keeps what a search finds, so it cannot go with --play or a picture")
    if output.output and output.output.suffix.lower() in PAGE_SUFFIXES:
        report(selection, output.output, True, budget, play)
    if output.output and output.output.suffix.lower() in (".svg", ".png"):
        render(selection, output.output, solve=True, budget=budget, play=play)
    results, request = (
        Results(Family.SOLVE, selection, output),
        CheckRequest(Family.SOLVE, solve=request_of(True, budget, play)),
    )
    assert request.solve
    targets = selection.played_targets([output.output, output.write_baseline], request.solve, only_to_play=True)
    require_shots_fit(targets, play)
    if len(targets) == 1:
        with terminal.progress(request.solve.budget or DEFAULT_BUDGET, "Shooting") as advance:
            solved = list(check_targets(targets, request._replace(on_shot=advance), 1))
    else:
        found = check_targets(targets, request, selection.jobs)
        solved = list(terminal.with_progress(found, len(targets), "Solving", slow=True))
    for config in dict.fromkeys(target.loader.config for target in targets) if save else ():
        own = (result for target, result in zip(targets, solved, strict=True) if target.loader.config is config)
        path = SavedWins(config).save(report for result in own for report in result.reports)
        terminal.print_note(f"the wins are saved in {path.as_posix()}")
    raise typer.Exit(results.publish([report for result in solved for report in result.reports]))

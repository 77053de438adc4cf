"""`scalesling solve`."""

from functools import partial

import typer

from scalesling_tools.cli import terminal
from scalesling_tools.cli.options import Budget, Output, Play, Selection, request_of
from scalesling_tools.cli.render import render
from scalesling_tools.cli.report import PAGE_SUFFIXES, report
from scalesling_tools.cli.results import Results
from scalesling_tools.project.check import killed, solve_target
from scalesling_tools.project.workers import results_for
from scalesling_tools.rules.rule import Family


def solve(selection: Selection, output: Output, budget: Budget = None, play: Play = None) -> None:
    """Search for shots that win, and for how many stars.

    With -o FILE.html, .svg or .png, draw them too.
    """
    if output.output and output.output.suffix.lower() in PAGE_SUFFIXES:
        report(selection, output.output, True, budget, play)
    if output.output and output.output.suffix.lower() in (".svg", ".png"):
        render(selection, output.output, solve=True, budget=budget, play=play)
    results, request = Results(Family.SOLVE, selection, output), request_of(True, budget, play)
    assert request
    targets = selection.targets([output.output, output.write_baseline])
    if len(targets) == 1:
        with terminal.progress(request.budget, "Shooting") as advance:
            solved = list(results_for(targets, partial(solve_target, request=request, on_shot=advance), killed, 1))
    else:
        found = results_for(targets, partial(solve_target, request=request), killed, selection.jobs, slow=True)
        solved = list(terminal.with_progress(found, len(targets), "Solving", slow=True))
    raise typer.Exit(results.publish([report for reports in solved for report in reports]))

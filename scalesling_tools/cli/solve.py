"""`scalesling solve`."""

import typer

from scalesling_tools.cli import terminal
from scalesling_tools.cli.options import Budget, Output, Play, Selection, request_of, require_shots_fit
from scalesling_tools.cli.render import render
from scalesling_tools.cli.report import PAGE_SUFFIXES, report
from scalesling_tools.cli.results import Results
from scalesling_tools.project.check import Request, check_targets
from scalesling_tools.rules.rule import Family


def solve(selection: Selection, output: Output, budget: Budget = None, play: Play = None) -> None:
    """Search for shots that win, and for how many stars.

    With -o FILE.html, .svg or .png, draw them too.
    """
    if output.output and output.output.suffix.lower() in PAGE_SUFFIXES:
        report(selection, output.output, True, budget, play)
    if output.output and output.output.suffix.lower() in (".svg", ".png"):
        render(selection, output.output, solve=True, budget=budget, play=play)
    results, request = (
        Results(Family.SOLVE, selection, output),
        Request(Family.SOLVE, solve=request_of(True, budget, play)),
    )
    assert request.solve
    targets = selection.targets([output.output, output.write_baseline])
    require_shots_fit(targets, play)
    if len(targets) == 1:
        with terminal.progress(request.solve.budget, "Shooting") as advance:
            solved = list(check_targets(targets, request._replace(on_shot=advance), 1))
    else:
        found = check_targets(targets, request, selection.jobs)
        solved = list(terminal.with_progress(found, len(targets), "Solving", slow=True))
    raise typer.Exit(results.publish([report for result in solved for report in result.reports]))

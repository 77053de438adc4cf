"""A level's report, with the search for a win added to it."""

from collections.abc import Callable
from dataclasses import replace

from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.report import Report
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.solve.solving import SolveRequest, require_playable, solve
from scalesling_tools.verdict.reports import not_checked_finding


def with_solution(
    report: Report, inspection: Inspection, request: SolveRequest, on_shot: Callable[[], object] = lambda: None
) -> Report:
    level = inspection.level
    require_playable(level, request)
    try:
        if not inspection.layout.bodies:
            raise UndecidedError("the level has no body to shoot at")
        return replace(report, solution=solve(inspection, request, on_shot))
    except UndecidedError as failure:
        return replace(report, findings=(not_checked_finding(level, str(failure)), *report.findings))

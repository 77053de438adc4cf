"""Adds the result of a search for a win to a level's report."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.finding import Finding
from scalesling_tools.model.level import Level
from scalesling_tools.model.play import SavedWin, Solution
from scalesling_tools.model.report import Report
from scalesling_tools.model.source import FILE_START
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.inspection.play_draft import likely_targets
from scalesling_tools.rules import breaks_at_load, no_target, out_of_reach, stars_unearned, win_lost
from scalesling_tools.rules.rule import Fault
from scalesling_tools.solve.solving import SolveRequest, require_playable, solve
from scalesling_tools.verdict.reports import not_checked_finding


def with_solution(
    report: Report, inspection: Inspection, request: SolveRequest, on_shot: Callable[[], object] = lambda: None
) -> Report:
    level, found = inspection.level, request.played
    try:
        if isinstance(found, str):
            raise UndecidedError(found)
        if not found:
            require_playable(level, request)
            if not inspection.layout.bodies:
                raise UndecidedError("the level has no body to shoot at")
            found = solve(inspection, request, on_shot)
    except UndecidedError as failure:
        return replace(report, findings=(not_checked_finding(level, str(failure)), *report.findings))
    # What was played outranks what a formula says of the range, or the config of the targets.
    outranked = (out_of_reach.RULE.name, no_target.RULE.name) if found.won or found.controls else ()
    kept = [finding for finding in report.findings if finding.rule not in outranked]
    added = [new for new in _findings(level, found, request.saved) if all(new.rule != old.rule for old in kept)]
    return replace(report, solution=found, findings=(*kept, *added))


def _findings(level: Level, found: Solution, saved: SavedWin | None) -> Iterator[Finding]:
    faults = {
        breaks_at_load.RULE: _wins_itself(level, found),
        stars_unearned.RULE: stars_unearned.fault_in(level, found),
        win_lost.RULE: win_lost.fault_in(saved, found),
    }
    return (rule.finding_in(level, fault) for rule, fault in faults.items() if fault and not level.waives(rule.name))


def _wins_itself(level: Level, found: Solution) -> Fault | None:
    if not found.wins_itself:
        return None
    first = likely_targets(level)[:1]
    cure = "end the fall that destroys them" + ("" if found.controls else "; if the game does not, raise `breaks_at`")
    message = f"the level wins itself {found.where}: every target is gone before the first shot"
    return Fault(first[0].origin.span if first else FILE_START, message, cure, tuple(item.name for item in first))

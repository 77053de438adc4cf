"""What is done to one target, in whichever process it falls to."""

from collections.abc import Callable

from scalesling_tools.files.sources import Files
from scalesling_tools.model.errors import LevelError
from scalesling_tools.model.report import Report
from scalesling_tools.physics.inspection.dump import Dump
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.project.target import Target
from scalesling_tools.rules.rule import Family
from scalesling_tools.solve.reports import with_solution
from scalesling_tools.solve.solving import SolveRequest
from scalesling_tools.verdict.reports import abandoned, run_rules, unreadable


def check_target(
    target: Target,
    family: Family = Family.ALL,
    quick: bool = False,
    dump: Dump | None = None,
    files: Files | None = None,
) -> list[Report]:
    reports = []
    for level in target.levels(files, any_scene=family is Family.BODIES):
        if isinstance(level, LevelError):
            reports.append(unreadable(level, target.path))
            continue
        inspection = Inspection(level, quick, dump)
        report = run_rules(inspection, family)
        if report.findings and target.content is None:
            # Start-up is paid on every commit, and a clean run never needs the fixes.
            from scalesling_tools.fixes.offers import with_fixable_marked, with_offers_checked

            report = with_offers_checked(with_fixable_marked(report, inspection), inspection)
        reports.append(report)
    return reports


def solve_target(target: Target, request: SolveRequest, on_shot: Callable[[], object] = lambda: None) -> list[Report]:
    return [
        unreadable(level, target.path)
        if isinstance(level, LevelError)
        else with_solution(run_rules(inspection := Inspection(level), Family.SOLVE), inspection, request, on_shot)
        for level in target.levels()
    ]


def killed(target: Target) -> list[Report]:
    return [abandoned(target.path, "the process that was checking this level died")]

"""Drawing the levels of a target. The template library is slow to import, so only drawing commands load this."""

from dataclasses import replace

from scalesling_tools.files.sources import Files
from scalesling_tools.fixes.offers import with_offers_checked
from scalesling_tools.fixes.repair import repair
from scalesling_tools.fixes.scope import Scope
from scalesling_tools.model.errors import LevelError
from scalesling_tools.model.level import Level
from scalesling_tools.model.report import Report
from scalesling_tools.output.pictures.drawing import Drawing, draw
from scalesling_tools.output.pictures.page import Card, card_for
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.project.baseline_file import Baseline
from scalesling_tools.project.check import killed
from scalesling_tools.project.target import Target
from scalesling_tools.rules.rule import Family
from scalesling_tools.solve.reports import with_solution
from scalesling_tools.solve.solving import SolveRequest
from scalesling_tools.verdict.reports import run_rules, unreadable

_MOST_CHANGES_LISTED = 12


def panels_of(
    level: Level, baseline: Baseline | None, with_fix: bool, request: SolveRequest | None
) -> tuple[Report, list[Drawing]]:
    inspection = Inspection(level)
    report = _checked(inspection, baseline, request)
    title = f"{report.name} ({report.path})" if report.name else report.path
    before = draw(inspection, report, f"Before: {title}" if with_fix else title)
    if not with_fix:
        return report, [before]
    repaired = repair(level, Scope(), Family.ALL)
    after = draw(Inspection(repaired.after), repaired.report, "After scalesling fix", before.view)
    changes = repaired.report.fixes.changes[:_MOST_CHANGES_LISTED] if repaired.report.fixes else ()
    captions = [*((None, f"line {change.line}: {change.message}") for change in changes), *after.captions]
    return report, [before, replace(after, captions=captions)]


def cards_of(
    target: Target, baseline: Baseline | None, request: SolveRequest | None = None, files: Files | None = None
) -> list[Card]:
    return [
        Card(unreadable(level, target.path))
        if isinstance(level, LevelError)
        else card_for(inspection := Inspection(level), _checked(inspection, baseline, request))
        for level in target.levels(files)
    ]


def killed_cards(target: Target) -> list[Card]:
    return [Card(report) for report in killed(target)]


def _checked(inspection: Inspection, baseline: Baseline | None, request: SolveRequest | None) -> Report:
    found = with_offers_checked(run_rules(inspection), inspection)
    found = with_solution(found, inspection, request) if request else found
    return baseline.excuse(found)[0] if baseline else found

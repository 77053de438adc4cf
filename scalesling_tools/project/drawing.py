"""Checks and draws the levels of a target. Only commands that draw load it, since Jinja is slow to import."""

from dataclasses import replace

from scalesling_tools.fixes.repair import repair
from scalesling_tools.fixes.scope import RepairScope
from scalesling_tools.model.level import Level
from scalesling_tools.model.report import Report
from scalesling_tools.output.pictures.drawing import Drawing, draw
from scalesling_tools.output.pictures.page import Card, card_for
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.project.baseline_file import Baseline
from scalesling_tools.project.check import EVERY_RULE, CheckRequest, check, check_levels, killed
from scalesling_tools.project.target import Target
from scalesling_tools.rules.rule import Family

_MOST_CHANGES_LISTED = 12


def panels_of(
    level: Level, baseline: Baseline | None, with_fix: bool, request: CheckRequest
) -> tuple[Report, list[Drawing]]:
    report, inspection = check(level, request, is_writable=not level.recorded)
    assert inspection
    report = _excused(report, baseline)
    title = f"{report.name} ({report.path})" if report.name else report.path
    before = draw(inspection, report, f"Before: {title}" if with_fix else title)
    if not with_fix:
        return report, [before]
    repaired = repair(level, RepairScope(), Family.ALL)
    after = draw(Inspection(repaired.after), repaired.report, "After scalesling fix", before.view)
    changes = repaired.report.fixes.changes[:_MOST_CHANGES_LISTED] if repaired.report.fixes else ()
    captions = [*((None, f"line {change.line}: {change.message}") for change in changes), *after.captions]
    return report, [before, replace(after, captions=captions)]


def cards_of(target: Target, baseline: Baseline | None, request: CheckRequest = EVERY_RULE) -> list[Card]:
    return [
        card_for(inspection, _excused(report, baseline)) if inspection else Card(_excused(report, baseline))
        for report, inspection in check_levels(target, request)
    ]


def killed_cards(target: Target) -> list[Card]:
    return [Card(report) for report in killed(target).reports]


def _excused(report: Report, baseline: Baseline | None) -> Report:
    return baseline.excuse(report)[0] if baseline else report

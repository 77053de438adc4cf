"""Marking the findings that `fix` would repair, as far as statics can tell without a simulation."""

from dataclasses import replace

from scalesling_tools.analysis.inspection import Inspection
from scalesling_tools.analysis.scoring import expected_stars
from scalesling_tools.fixes.planning import GLANCE, STRUCTURAL_RULES, Planner, Scope
from scalesling_tools.fixes.rendering import Reader
from scalesling_tools.fixes.safety import Trial, fault_key
from scalesling_tools.formats.editing import Editor, UnwritableError
from scalesling_tools.model.finding import STAR_RULES, Finding
from scalesling_tools.model.level import Level
from scalesling_tools.model.report import Report


def with_fixable_marked(report: Report, inspection: Inspection, read: Reader) -> Report:
    remaining = None
    if any(finding.rule in STRUCTURAL_RULES for finding in report.findings):
        planner = Planner(inspection.level, read, Scope(), GLANCE)
        planner.run(inspection)
        if planner.plan.changes_board:
            remaining = Trial(planner.plan.level, simulate=False).faults

    def is_fixable(finding: Finding) -> bool:
        if finding.rule in STAR_RULES:
            return _can_write_stars(inspection.level)
        if finding.rule in STRUCTURAL_RULES:
            return remaining is not None and fault_key(finding) not in remaining
        return finding.rule == "drift" and remaining == set()

    return replace(report, findings=tuple(replace(found, fixable=is_fixable(found)) for found in report.findings))


def _can_write_stars(level: Level) -> bool:
    try:
        return bool((expected := expected_stars(level)) and Editor(level).set_stars(expected))
    except UnwritableError:
        return False

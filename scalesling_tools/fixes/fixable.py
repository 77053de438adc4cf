"""Marking the findings that plain `fix` will cure."""

from dataclasses import replace

from scalesling_tools.fixes.edits import Reader
from scalesling_tools.fixes.planner import GLANCE, STRUCTURAL_RULES, Planner, Scope
from scalesling_tools.fixes.repair import repaired
from scalesling_tools.fixes.trial import fault_key
from scalesling_tools.inspection.inspection import Inspection
from scalesling_tools.model.finding import STAR_RULES, Finding
from scalesling_tools.model.report import Report


def with_fixable_marked(report: Report, inspection: Inspection, read: Reader) -> Report:
    """The repairs are really made, in memory. A glance by statics comes first, and spares that for hopeless levels."""
    rules, hopeful = {finding.rule for finding in report.findings}, False
    if not rules.isdisjoint(STRUCTURAL_RULES):
        planner = Planner(inspection.level, read, Scope(), GLANCE)
        planner.run(inspection)
        hopeful = planner.plan.changes_board
    if not hopeful and rules.isdisjoint(STAR_RULES):
        return report
    outcome = repaired(inspection, read, Scope(overlaps=hopeful, posts=hopeful))

    def is_fixable(finding: Finding) -> bool:
        if finding.rule in STAR_RULES:
            return any(change.kind == "stars" for change in outcome.changes)
        if outcome.trial is None:
            return False
        if finding.rule in STRUCTURAL_RULES:
            return fault_key(finding) not in outcome.trial.faults
        return finding.rule == "drift" and outcome.trial.sound and finding.severity == "error"

    return replace(report, findings=tuple(replace(found, fixable=is_fixable(found)) for found in report.findings))

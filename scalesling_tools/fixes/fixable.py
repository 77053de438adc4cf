"""Marking the findings that plain `fix` will cure."""

from dataclasses import replace

from scalesling_tools.fixes.planner import GLANCE, STRUCTURAL, Planner
from scalesling_tools.fixes.repair import repaired
from scalesling_tools.fixes.scope import Scope
from scalesling_tools.fixes.trial import fault_key
from scalesling_tools.inspection.inspection import Inspection
from scalesling_tools.model.finding import Finding, Severity
from scalesling_tools.model.report import Report
from scalesling_tools.rules.registry import RULES
from scalesling_tools.rules.rule import Remedy

# Trying the repair of more faults than this would take longer than the check.
_MOST_TRIED = 30


def _pieces_to_part(inspection: Inspection) -> int:
    """The profile may show few of the overlaps, and a concave body costs as much as its pieces."""
    bodies = inspection.scene.bodies
    return sum(len(bodies[overlap.mover].solid.pieces) for overlap in inspection.faulty_overlaps)


def with_fixable_marked(report: Report, inspection: Inspection) -> Report:
    """The repairs are really made, in memory. A glance by statics comes first, and spares that for hopeless levels."""
    remedies, hopeful = {RULES[finding.rule].remedy for finding in report.findings}, False
    structural = sum(RULES[finding.rule].remedy in STRUCTURAL for finding in report.findings)
    if structural and max(structural, _pieces_to_part(inspection)) <= _MOST_TRIED:
        planner = Planner(inspection.level, Scope(), GLANCE)
        planner.run(inspection)
        hopeful = planner.plan.changes_board
    if not hopeful and Remedy.STARS not in remedies:
        return report
    outcome = repaired(inspection, Scope(overlaps=hopeful, posts=hopeful))

    def is_fixable(finding: Finding) -> bool:
        rule = RULES[finding.rule]
        if rule.remedy is Remedy.STARS:
            return any(change.kind == "stars" for change in outcome.changes)
        if outcome.trial is None:
            return False
        if rule.remedy in STRUCTURAL:
            return fault_key(finding) not in outcome.trial.faults
        return rule.level_wide and rule.implies_motion and outcome.trial.sound and finding.severity is Severity.ERROR

    return replace(report, findings=tuple(replace(found, fixable=is_fixable(found)) for found in report.findings))

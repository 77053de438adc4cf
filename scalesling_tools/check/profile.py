"""A level's outcome, and what the `playable` profile makes of its findings."""

from collections.abc import Sequence

from scalesling_tools.inspection.inspection import Inspection
from scalesling_tools.model.evidence import Hover, Intersection, Overhang
from scalesling_tools.model.finding import Finding
from scalesling_tools.model.report import Outcome
from scalesling_tools.rules import settles
from scalesling_tools.rules.registry import RULES
from scalesling_tools.rules.rule import Concern


def outcome_of(inspection: Inspection, exact_findings: Sequence[Finding]) -> Outcome:
    if inspection.fallen or inspection.broken:
        return Outcome.COLLAPSES
    return Outcome.SETTLES if any(RULES[found.rule].unsettles for found in exact_findings) else Outcome.STANDS


def as_playable(inspection: Inspection, findings: Sequence[Finding], outcome: Outcome) -> list[Finding]:
    if outcome is Outcome.COLLAPSES:
        return [finding for finding in findings if _is_cause_or_effect(inspection, finding)]
    if not any(RULES[finding.rule].unsettles for finding in findings):
        return list(findings)
    rule, level = settles.RULE, inspection.level
    faults = (
        ()
        if inspection.waived(rule.name) or _is_waived_by_objects(inspection, findings)
        else settles.fault_of(inspection)
    )
    return [
        *(
            found
            for found in findings
            if not (RULES[found.rule].unsettles or RULES[found.rule].concern is Concern.MOVEMENT)
        ),
        *(rule.finding_in(level, fault) for fault in faults),
    ]


def _is_waived_by_objects(inspection: Inspection, findings: Sequence[Finding]) -> bool:
    allowing = {item.name for item in inspection.level.objects if settles.RULE.name in item.allow}
    return all(not allowing.isdisjoint(found.objects) for found in findings if RULES[found.rule].unsettles)


def _is_cause_or_effect(inspection: Inspection, finding: Finding) -> bool:
    """False for a small fault that has no part in the collapse."""
    causes, bodies = inspection.collapse_causes, inspection.scene.bodies
    match finding.evidence:
        case Intersection():
            return any({bodies[index].name for index in each.pair} == set(finding.objects) for each in causes.overlaps)
        case Hover():
            return any(bodies[found.body].name in finding.objects for found in causes.floating)
        case Overhang():
            return any(bodies[found.body].name in finding.objects for found in causes.unsupported)
    return True

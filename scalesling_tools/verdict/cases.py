"""A fault on its way to becoming a finding, and the two ends of that way."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.finding import Finding
from scalesling_tools.model.level import Level
from scalesling_tools.model.source import FILE_START
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.rules import not_checked
from scalesling_tools.rules.registry import RANKS
from scalesling_tools.rules.rule import Concern, Family, Fault, Rule, grouped


class Case(NamedTuple):
    rule: Rule
    fault: Fault
    excuse: str | None = None
    """Why it is only a warning: the end of its message, which may be empty."""


def cases_of(inspection: Inspection, rules: Iterable[Rule], family: Family = Family.ALL) -> list[Case]:
    """Every fault that these rules see. A measurement that gives up is a case too, if a rule that is on needed it."""
    cases: list[Case] = []
    gave_up: dict[str, None] = {}
    for rule in rules:
        # Following a run up in the game's engine is slow, and no other rule's findings depend on it.
        if rule.concern is Concern.ENGINE and inspection.level.waives(rule.name):
            continue
        try:
            faults = rule.partial_checks.get(family, rule.check)(inspection)
            cases.extend(Case(rule, fault) for fault in faults if not _is_by_design(inspection, rule, fault))
        except UndecidedError as failure:
            gave_up |= {} if inspection.level.waives(rule.name) else {str(failure): None}
    return [*cases, *map(not_checked_case, gave_up)]


def _is_by_design(inspection: Inspection, rule: Rule, fault: Fault) -> bool:
    """Whether a fault only says that something moves which was built to."""
    is_about_motion = rule.concern is Concern.MOVEMENT or (rule.concern is Concern.SUPPORT and rule.implies_motion)
    return is_about_motion and fault.objects[0] in inspection.by_design


def not_checked_case(reason: str, cure: str = "see `scalesling explain not-checked`") -> Case:
    return Case(not_checked.RULE, Fault(FILE_START, reason, cure))


def as_findings(inspection: Inspection, cases: Sequence[Case]) -> list[Finding]:
    """Worded, graded and sorted. Faults with different excuses are never combined, so none lends another its own."""
    level, findings = inspection.level, []
    for (rule, excuse), alike in grouped(cases, lambda case: (case.rule, case.excuse)).items():
        for fault in rule.combine(inspection, [case.fault for case in alike]):
            findings.append(_finding(level, rule, fault if excuse is None else _excused(fault, excuse)))
    return sorted(
        findings,
        key=lambda each: (RANKS[each.rule], each.path != level.path, each.path, each.line, each.column, each.objects),
    )


def _excused(fault: Fault, excuse: str) -> Fault:
    shared = fault.shared_cause and replace(fault.shared_cause, message=fault.shared_cause.message + excuse)
    return replace(fault, message=fault.message + excuse, shared_cause=shared, harmless=True)


def _finding(level: Level, rule: Rule, fault: Fault) -> Finding:
    identities = (level.by_name[name].identity if name in level.by_name else name for name in fault.objects)
    return replace(rule.finding_in(level, fault), identities=tuple(identities))

"""Runs the rules to collect their faults, and turns the faults that survive the policy into findings."""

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


class RuleFault(NamedTuple):
    """A fault with the rule that reported it, and any reason to lower it to a warning."""

    rule: Rule
    fault: Fault
    excuse: str | None = None
    """Why it is only a warning: the end of its message, which may be empty."""


def faults_of(inspection: Inspection, rules: Iterable[Rule], family: Family = Family.ALL) -> list[RuleFault]:
    """Run these rules and return every fault. A measurement that gives up is a fault too, if a rule needed it."""
    rule_faults: list[RuleFault] = []
    gave_up: dict[str, None] = {}
    for rule in rules:
        # Following a run up in the game's engine is slow, and no other rule's findings depend on it.
        if rule.concern is Concern.ENGINE and inspection.level.waives(rule.name):
            continue
        try:
            faults = rule.partial_checks.get(family, rule.check)(inspection)
            rule_faults.extend(RuleFault(rule, fault) for fault in faults if not _is_by_design(inspection, rule, fault))
        except UndecidedError as failure:
            gave_up |= {} if inspection.level.waives(rule.name) else {str(failure): None}
    return [*rule_faults, *map(not_checked_fault, gave_up)]


def _is_by_design(inspection: Inspection, rule: Rule, fault: Fault) -> bool:
    """Whether a fault only says that something moves which was built to."""
    is_about_motion = rule.concern is Concern.MOVEMENT or (rule.concern is Concern.SUPPORT and rule.implies_motion)
    return is_about_motion and fault.objects[0] in inspection.by_design


def not_checked_fault(reason: str, cure: str = "see `scalesling explain not-checked`") -> RuleFault:
    return RuleFault(not_checked.RULE, Fault(FILE_START, reason, cure))


def as_findings(inspection: Inspection, rule_faults: Sequence[RuleFault]) -> list[Finding]:
    """Turn faults into sorted findings. Faults with different excuses are never combined into one."""
    level, findings = inspection.level, []
    for (rule, excuse), alike in grouped(rule_faults, lambda rule_fault: (rule_fault.rule, rule_fault.excuse)).items():
        for fault in rule.combine(inspection, [rule_fault.fault for rule_fault in alike]):
            findings.append(_finding(level, rule, fault if excuse is None else _excused(fault, excuse)))
    return sorted(
        findings,
        key=lambda finding: (
            RANKS[finding.rule],
            finding.path != level.path,
            finding.path,
            finding.line,
            finding.column,
            finding.objects,
        ),
    )


def _excused(fault: Fault, excuse: str) -> Fault:
    shared = fault.shared_cause and replace(fault.shared_cause, message=fault.shared_cause.message + excuse)
    return replace(fault, message=fault.message + excuse, shared_cause=shared, harmless=True)


def _finding(level: Level, rule: Rule, fault: Fault) -> Finding:
    identities = (level.by_name[name].identity if name in level.by_name else name for name in fault.objects)
    return replace(rule.finding_in(level, fault), identities=tuple(identities))

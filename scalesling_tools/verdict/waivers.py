"""Applies waivers: the faults that the author has said are intended."""

from collections.abc import Iterator

from scalesling_tools.model.level import Level
from scalesling_tools.model.objects import Joint, LevelObject
from scalesling_tools.rules import drift
from scalesling_tools.rules.rule import Concern
from scalesling_tools.verdict.rule_faults import RuleFault


def is_waived(level: Level, rule_fault: RuleFault) -> bool:
    return level.waives(rule_fault.rule.name, subjects_of(level, rule_fault)) or _is_unseen(level, rule_fault)


def is_meant(level: Level, rule_fault: RuleFault) -> bool:
    """Whether it is about an object that is meant to move, and that allows this fault too."""
    return _is_unseen(level, rule_fault) or any(
        {rule_fault.rule.name, drift.RULE.name} <= subject.allow for subject in subjects_of(level, rule_fault)
    )


def _is_unseen(level: Level, rule_fault: RuleFault) -> bool:
    return rule_fault.rule.concern is not Concern.FILE and any(
        subject.origin.hidden for subject in subjects_of(level, rule_fault)
    )


def subjects_of(level: Level, rule_fault: RuleFault) -> Iterator[LevelObject | Joint]:
    yield from (level.by_name[name] for name in rule_fault.fault.objects if name in level.by_name)
    yield from rule_fault.fault.also_about

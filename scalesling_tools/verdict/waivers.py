"""What the author has said may be so."""

from collections.abc import Iterator

from scalesling_tools.model.level import Level
from scalesling_tools.model.objects import Joint, LevelObject
from scalesling_tools.rules import drift
from scalesling_tools.rules.rule import Concern
from scalesling_tools.verdict.cases import Case


def is_waived(level: Level, case: Case) -> bool:
    return level.waives(case.rule.name, subjects_of(level, case)) or _is_unseen(level, case)


def is_meant(level: Level, case: Case) -> bool:
    """Whether it is about an object that is meant to move, and that allows this fault too."""
    return _is_unseen(level, case) or any(
        {case.rule.name, drift.RULE.name} <= each.allow for each in subjects_of(level, case)
    )


def _is_unseen(level: Level, case: Case) -> bool:
    return case.rule.concern is not Concern.FILE and any(each.origin.hidden for each in subjects_of(level, case))


def subjects_of(level: Level, case: Case) -> Iterator[LevelObject | Joint]:
    yield from (level.by_name[name] for name in case.fault.objects if name in level.by_name)
    yield from case.fault.also_about

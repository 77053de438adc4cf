"""A body that the game built wrongly is a cause. The faults that would go if it were built as asked are its effects."""

from dataclasses import replace

from scalesling_tools.model.level import Level
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.rules.rule import Concern
from scalesling_tools.verdict.cases import Case, cases_of

_MAY_FOLLOW = (Concern.PLACEMENT, Concern.SUPPORT, Concern.MOVEMENT, Concern.DAMAGE, Concern.MARGIN)


def without_effects(inspection: Inspection, cases: list[Case]) -> list[Case]:
    level, layout = inspection.level, inspection.layout
    if not (level.recorded and (wrong := level.recorded.mismatches.keys() & layout.index_of.keys())):
        return cases
    suspects = [case for case in cases if case.rule.concern in _MAY_FOLLOW]
    islands = {inspection.island_of.get(layout.index_of[name]) for name in wrong} if suspects else set()
    near = wrong.union(layout.item(index).name for island in islands for index in island or ())
    if not (suspects := [case for case in suspects if near.intersection(case.fault.objects)]):
        return cases
    remaining = {_key(case) for case in cases_of(Inspection(_as_asked(level)), {case.rule for case in suspects})}
    return [case for case in cases if case not in suspects or _key(case) in remaining]


def _key(case: Case) -> object:
    return case.rule, frozenset(case.fault.objects)


def _as_asked(level: Level) -> Level:
    assert level.recorded
    objects = list(level.objects)
    for name, mismatch in level.recorded.mismatches.items():
        item, (dx, dy) = level.by_name[name], mismatch.shift or (0, 0)
        objects[item.index] = replace(item, shape=mismatch.asked, x=item.x - dx, y=item.y - dy)
    return replace(level, objects=tuple(objects), recorded=None)

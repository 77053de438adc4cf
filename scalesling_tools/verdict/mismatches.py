"""Drops the faults that only follow from a body that the game built wrongly, so that the cause is reported alone."""

from dataclasses import replace

from scalesling_tools.model.level import Level
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.rules.rule import Concern
from scalesling_tools.verdict.rule_faults import RuleFault, faults_of

_MAY_FOLLOW = (Concern.PLACEMENT, Concern.SUPPORT, Concern.MOVEMENT, Concern.DAMAGE, Concern.MARGIN)


def without_effects(inspection: Inspection, rule_faults: list[RuleFault]) -> list[RuleFault]:
    level, layout = inspection.level, inspection.layout
    if not (level.recorded and (wrong := level.recorded.mismatches.keys() & layout.index_of.keys())):
        return rule_faults
    suspects = [rule_fault for rule_fault in rule_faults if rule_fault.rule.concern in _MAY_FOLLOW]
    islands = {inspection.island_of.get(layout.index_of[name]) for name in wrong} if suspects else set()
    near = wrong.union(layout.item(index).name for island in islands for index in island or ())
    if not (suspects := [rule_fault for rule_fault in suspects if near.intersection(rule_fault.fault.objects)]):
        return rule_faults
    remaining = {
        _key(rule_fault)
        for rule_fault in faults_of(Inspection(_as_asked(level)), {rule_fault.rule for rule_fault in suspects})
    }
    return [rule_fault for rule_fault in rule_faults if rule_fault not in suspects or _key(rule_fault) in remaining]


def _key(rule_fault: RuleFault) -> object:
    return rule_fault.rule, frozenset(rule_fault.fault.objects)


def _as_asked(level: Level) -> Level:
    assert level.recorded
    objects = list(level.objects)
    for name, mismatch in level.recorded.mismatches.items():
        item, (dx, dy) = level.by_name[name], mismatch.shift or (0, 0)
        objects[item.index] = replace(item, shape=mismatch.asked, x=item.x - dx, y=item.y - dy)
    return replace(level, objects=tuple(objects), recorded=None)

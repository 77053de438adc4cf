"""What happens to each structure, judged on its own."""

from collections.abc import Sequence
from typing import NamedTuple

from scalesling_tools.model.evidence import Intersection
from scalesling_tools.model.report import Outcome
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.inspection.islands import Island
from scalesling_tools.rules import floating, overlap, unsupported
from scalesling_tools.rules.rule import Concern, grouped
from scalesling_tools.verdict.cases import Case
from scalesling_tools.verdict.waivers import is_meant


class JudgedStructure(NamedTuple):
    island: Island
    outcome: Outcome
    motion: list[Case]
    """Its faults that mean that something moves, but for those that are meant."""


def island_for(inspection: Inspection, case: Case) -> Island | None:
    """None for a fault that is about no loose body."""
    indices = (inspection.layout.index_of.get(name, -1) for name in case.fault.objects)
    return next(filter(None, map(inspection.island_of.get, indices)), None)


def judge_structures(inspection: Inspection, cases: Sequence[Case]) -> dict[Island, JudgedStructure]:
    motion = grouped((case for case in cases if case.rule.implies_motion), lambda case: island_for(inspection, case))
    return {island: _judged(inspection, island, motion.get(island, [])) for island in inspection.aftermath.islands}


def _judged(inspection: Inspection, island: Island, cases: Sequence[Case]) -> JudgedStructure:
    level, layout = inspection.level, inspection.layout
    motion = [case for case in cases if not is_meant(level, case)]
    staying = {index for index in island if not inspection.is_meant_to_move(layout.item(index))}
    fallen = island.intersection(inspection.fallen)
    # Allowing an object to drift does not allow the fault that brings it down.
    falls = not fallen.isdisjoint(staying) or (fallen and any(is_cause(inspection, island, case) for case in motion))
    # A static that breaks belongs with what hits it.
    breaks = any(index in island or impact.other in island for index, impact in inspection.broken.items())
    comes_apart = any(layout.index_of[name] in island for name in inspection.falls_once_broken)
    if falls or breaks or comes_apart:
        return JudgedStructure(island, Outcome.COLLAPSES, motion)
    goes_on = any(map(inspection.aftermath.goes_too_far, staying))
    return JudgedStructure(island, Outcome.SETTLES if motion or goes_on else Outcome.STANDS, motion)


def is_cause(inspection: Inspection, island: Island, case: Case) -> bool:
    """Whether a fault is one that brings its structure down, and not a small one that has no part in that."""
    causes, bodies = inspection.causes_in(island), {inspection.layout.index_of.get(name) for name in case.fault.objects}
    if case.rule is overlap.RULE:
        return is_duplicate(case) or any(set(each.pair) == bodies for each in causes.overlaps)
    if case.rule is floating.RULE:
        return any(found.body in bodies for found in causes.floating)
    return case.rule is unsupported.RULE and any(found.body in bodies for found in causes.unsupported)


def is_duplicate(case: Case) -> bool:
    return isinstance(case.fault.evidence, Intersection) and case.fault.evidence.is_duplicate


def is_effect(case: Case) -> bool:
    return case.rule.concern is Concern.MOVEMENT

"""Decides what happens to each structure of a level: it stands, settles or collapses."""

from collections.abc import Sequence
from typing import NamedTuple

from scalesling_tools.model.evidence import Intersection
from scalesling_tools.model.report import Outcome
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.inspection.islands import Island
from scalesling_tools.rules import floating, overlap, unsupported
from scalesling_tools.rules.rule import Concern, grouped
from scalesling_tools.verdict.rule_faults import RuleFault
from scalesling_tools.verdict.waivers import is_meant


class JudgedStructure(NamedTuple):
    """A structure with its outcome."""

    island: Island
    outcome: Outcome
    motion: list[RuleFault]
    """Its faults that mean that something moves, but for those that are meant."""


def island_for(inspection: Inspection, rule_fault: RuleFault) -> Island | None:
    """Return the island that a fault is about, or None if it is about no loose body."""
    indices = (inspection.layout.index_of.get(name, -1) for name in rule_fault.fault.objects)
    return next(filter(None, map(inspection.island_of.get, indices)), None)


def judge_structures(inspection: Inspection, rule_faults: Sequence[RuleFault]) -> dict[Island, JudgedStructure]:
    motion = grouped(
        (rule_fault for rule_fault in rule_faults if rule_fault.rule.implies_motion),
        lambda rule_fault: island_for(inspection, rule_fault),
    )
    return {island: _judged(inspection, island, motion.get(island, [])) for island in inspection.aftermath.islands}


def _judged(inspection: Inspection, island: Island, rule_faults: Sequence[RuleFault]) -> JudgedStructure:
    level, layout = inspection.level, inspection.layout
    motion = [rule_fault for rule_fault in rule_faults if not is_meant(level, rule_fault)]
    staying = {index for index in island if not inspection.is_meant_to_move(layout.item(index))}
    fallen = island.intersection(inspection.fallen)
    # Allowing an object to drift does not allow the fault that brings it down.
    falls = not fallen.isdisjoint(staying) or (
        fallen and any(is_cause(inspection, island, rule_fault) for rule_fault in motion)
    )
    # A static that breaks belongs with what hits it.
    breaks = any(index in island or impact.other in island for index, impact in inspection.broken.items())
    comes_apart = any(layout.index_of[name] in island for name in inspection.falls_once_broken)
    if falls or breaks or comes_apart:
        return JudgedStructure(island, Outcome.COLLAPSES, motion)
    goes_on = any(map(inspection.aftermath.goes_too_far, staying))
    return JudgedStructure(island, Outcome.SETTLES if motion or goes_on else Outcome.STANDS, motion)


def is_cause(inspection: Inspection, island: Island, rule_fault: RuleFault) -> bool:
    """Whether a fault is one that brings its structure down, and not a small one that has no part in that."""
    causes, bodies = (
        inspection.causes_in(island),
        {inspection.layout.index_of.get(name) for name in rule_fault.fault.objects},
    )
    if rule_fault.rule is overlap.RULE:
        return is_duplicate(rule_fault) or any(set(overlap.pair) == bodies for overlap in causes.overlaps)
    if rule_fault.rule is floating.RULE:
        return any(found.body in bodies for found in causes.floating)
    return rule_fault.rule is unsupported.RULE and any(found.body in bodies for found in causes.unsupported)


def is_duplicate(rule_fault: RuleFault) -> bool:
    return isinstance(rule_fault.fault.evidence, Intersection) and rule_fault.fault.evidence.is_duplicate


def is_effect(rule_fault: RuleFault) -> bool:
    return rule_fault.rule.concern is Concern.MOVEMENT

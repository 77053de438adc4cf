"""Chooses which of a structure's faults to report, under each profile."""

from collections.abc import Iterator, Mapping, Sequence

from scalesling_tools.model.report import Outcome
from scalesling_tools.model.settings import Profile
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.inspection.islands import Island
from scalesling_tools.rules import not_at_rest, settles
from scalesling_tools.rules.rule import Concern, fault_of, grouped
from scalesling_tools.verdict.rule_faults import RuleFault
from scalesling_tools.verdict.structures import JudgedStructure, is_cause, is_duplicate, is_effect, island_for
from scalesling_tools.verdict.waivers import is_waived, subjects_of


def under_profile(
    inspection: Inspection, rule_faults: Sequence[RuleFault], structures: Mapping[Island, JudgedStructure]
) -> list[RuleFault]:
    kept: list[RuleFault] = []
    for island, own in grouped(rule_faults, lambda rule_fault: island_for(inspection, rule_fault)).items():
        kept += _of_structure(inspection, own, structures[island]) if island else own
    return kept


def _of_structure(
    inspection: Inspection, rule_faults: Sequence[RuleFault], structure: JudgedStructure
) -> Iterator[RuleFault]:
    playable = inspection.level.settings.profile is Profile.PLAYABLE
    is_settling = False
    for rule_fault in rule_faults:
        if rule_fault.rule.concern is Concern.ENGINE:
            if _only_engine_moves_it(inspection, rule_fault, structure, playable):
                yield rule_fault
        elif not (playable and (rule_fault.rule.implies_motion or is_effect(rule_fault))) or is_duplicate(rule_fault):
            yield rule_fault
        elif structure.outcome is Outcome.COLLAPSES:
            if is_effect(rule_fault) or is_cause(inspection, structure.island, rule_fault):
                yield rule_fault
        else:
            is_settling = structure.outcome is Outcome.SETTLES
            body = inspection.layout.index_of[rule_fault.fault.objects[0]]
            if not is_settling or (
                rule_fault.rule is not_at_rest.RULE and not_at_rest.may_fall_later(inspection, body)
            ):
                yield rule_fault
    if is_settling and not any(map(is_duplicate, structure.motion)):
        yield from _settling(inspection, structure)


def _only_engine_moves_it(
    inspection: Inspection, rule_fault: RuleFault, structure: JudgedStructure, playable: bool
) -> bool:
    """Whether a structure that is sound, and meant to stay, moves in the game's engine."""
    level = inspection.level
    faults = (other for other in structure.motion if is_effect(other) or not is_waived(level, other))
    is_sound = structure.outcome is not Outcome.COLLAPSES and (
        playable or all(fault.fault.harmless for fault in faults)
    )
    return is_sound and not inspection.is_meant_to_move(level.by_name[rule_fault.fault.objects[0]])


def _settling(inspection: Inspection, structure: JudgedStructure) -> Iterator[RuleFault]:
    """An object that allows `settles` allows it of all that its faults move."""
    level = inspection.level
    allowed = (
        any(settles.RULE.name in subject.allow for subject in subjects_of(level, rule_fault))
        for rule_fault in structure.motion
    )
    if not (structure.motion and all(allowed)):
        items = map(inspection.layout.item, structure.island)
        faulty = {name for rule_fault in structure.motion for name in rule_fault.fault.objects}
        yield from (
            RuleFault(settles.RULE, fault_of(item))
            for item in items
            if item.name in faulty or not inspection.is_meant_to_move(item)
        )
        causes = grouped(
            (rule_fault for rule_fault in structure.motion if not is_effect(rule_fault)),
            lambda rule_fault: rule_fault.rule,
        )
        for rule, rule_faults in causes.items():
            yield from (
                RuleFault(settles.RULE, fault)
                for fault in rule.combine(inspection, [rule_fault.fault for rule_fault in rule_faults])
            )

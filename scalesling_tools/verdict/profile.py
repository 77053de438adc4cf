"""Which of a structure's faults are worth saying, under each profile."""

from collections.abc import Iterator, Mapping, Sequence

from scalesling_tools.model.report import Outcome
from scalesling_tools.model.settings import Profile
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.inspection.islands import Island
from scalesling_tools.rules import not_at_rest, settles
from scalesling_tools.rules.rule import Concern, fault_of, grouped
from scalesling_tools.verdict.cases import Case
from scalesling_tools.verdict.structures import JudgedStructure, is_cause, is_duplicate, is_effect, island_for
from scalesling_tools.verdict.waivers import is_waived, subjects_of


def under_profile(
    inspection: Inspection, cases: Sequence[Case], structures: Mapping[Island, JudgedStructure]
) -> list[Case]:
    kept: list[Case] = []
    for island, own in grouped(cases, lambda case: island_for(inspection, case)).items():
        kept += _of_structure(inspection, own, structures[island]) if island else own
    return kept


def _of_structure(inspection: Inspection, cases: Sequence[Case], structure: JudgedStructure) -> Iterator[Case]:
    playable = inspection.level.settings.profile is Profile.PLAYABLE
    is_settling = False
    for case in cases:
        if case.rule.concern is Concern.ENGINE:
            if _is_news_of_the_engine(inspection, case, structure, playable):
                yield case
        elif not (playable and (case.rule.implies_motion or is_effect(case))) or is_duplicate(case):
            yield case
        elif structure.outcome is Outcome.COLLAPSES:
            if is_effect(case) or is_cause(inspection, structure.island, case):
                yield case
        else:
            is_settling = structure.outcome is Outcome.SETTLES
            body = inspection.layout.index_of[case.fault.objects[0]]
            if not is_settling or (case.rule is not_at_rest.RULE and not_at_rest.may_fall_later(inspection, body)):
                yield case
    if is_settling and not any(map(is_duplicate, structure.motion)):
        yield from _settling(inspection, structure)


def _is_news_of_the_engine(inspection: Inspection, case: Case, structure: JudgedStructure, playable: bool) -> bool:
    """That a structure moves in the game's engine is news only if it is sound, and is meant to stay."""
    level = inspection.level
    faults = (each for each in structure.motion if is_effect(each) or not is_waived(level, each))
    is_sound = structure.outcome is not Outcome.COLLAPSES and (playable or all(each.fault.harmless for each in faults))
    return is_sound and not inspection.is_meant_to_move(level.by_name[case.fault.objects[0]])


def _settling(inspection: Inspection, structure: JudgedStructure) -> Iterator[Case]:
    """An object that allows `settles` allows it of all that its faults move."""
    level = inspection.level
    allowed = (any(settles.RULE.name in each.allow for each in subjects_of(level, case)) for case in structure.motion)
    if not (structure.motion and all(allowed)):
        items = map(inspection.layout.item, structure.island)
        faulty = {name for case in structure.motion for name in case.fault.objects}
        yield from (
            Case(settles.RULE, fault_of(item))
            for item in items
            if item.name in faulty or not inspection.is_meant_to_move(item)
        )
        causes = grouped((case for case in structure.motion if not is_effect(case)), lambda case: case.rule)
        for rule, cases in causes.items():
            yield from (Case(settles.RULE, fault) for fault in rule.combine(inspection, [case.fault for case in cases]))

"""Suggests a setting, such as the direction of gravity, that would explain a level's findings."""

from collections.abc import Sequence
from typing import NamedTuple

from scalesling_tools.model.finding import Finding, Severity
from scalesling_tools.model.numbers import shown
from scalesling_tools.model.report import NO_LENIENCY, Leniency, Outcome
from scalesling_tools.model.settings import Profile
from scalesling_tools.model.tolerances import SMALLEST_BLOCK_IN_PIXELS
from scalesling_tools.physics.inspection.authorship import is_dragged
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.rules.registry import RULES
from scalesling_tools.verdict.structures import JudgedStructure, is_duplicate

# Gravity in m/s² is under this on any planet that a game is set on.
_MOST_METRIC_GRAVITY = 30

_MEANING = {
    "halved": "the boxes fit only at half the size read: are full sizes being taken for half-extents, and doubled?",
    "doubled": "the boxes fit only at twice the size read: are the sizes half-extents?",
    "top-left": "the objects fit only if x, y is their top-left corner, but it is read as the centre",
    "bottom-left": "the objects fit only if x, y is their bottom-left corner, but it is read as the centre",
    "centre": "the objects fit only if x, y is their centre, but it is read as the top-left corner",
    "flipped": "the objects fit only upside down: does y point the other way?",
}
_SETTING = {"halved": "half_extents", "doubled": "half_extents", "flipped": "y_axis"}


class Hint(NamedTuple):
    """A suggested setting, and whether it would explain the findings."""

    text: str
    explains_findings: bool


def hint_for(inspection: Inspection, has_faults: bool) -> Hint | None:
    if has_faults and (name := inspection.better_reading):
        setting = _SETTING.get(name, "anchor")
        return Hint(f"{_MEANING[name]} (see `{setting}` in the config's `mapping`)", explains_findings=True)
    text = _gravity_hint(inspection)
    return Hint(text, explains_findings=False) if text else None


def _gravity_hint(inspection: Inspection) -> str | None:
    layout, settings = inspection.layout, inspection.level.settings
    gravity, size = layout.physics.gravity, layout.tolerances.block_size
    if (
        settings.pixels_per_unit
        or not layout.loose
        or gravity > _MOST_METRIC_GRAVITY
        or size < max(gravity, SMALLEST_BLOCK_IN_PIXELS)
    ):
        return None
    return (
        f"gravity is {shown(gravity)} but the bodies are about {shown(size)} wide: are pixels being taken for metres? "
        "Multiply gravity by the pixels in a metre, or set `pixels_per_unit: 1` if the game really is that slow"
    )


def leniency_for(
    inspection: Inspection, outcome: Outcome, structures: Sequence[JudgedStructure], findings: Sequence[Finding]
) -> Leniency:
    errors = [RULES[found.rule] for found in findings if found.severity is Severity.ERROR]
    has_duplicate = any(is_duplicate(case) for structure in structures for case in structure.motion)
    if has_duplicate or not errors or not all(rule.implies_motion for rule in errors):
        return NO_LENIENCY
    if inspection.level.settings.profile is not Profile.PLAYABLE:
        if outcome is not Outcome.SETTLES:
            return NO_LENIENCY
        # In a level that was typed, an overlap or a gap is a wrong number, and no profile cures that.
        return Leniency.FIX_SETTLE | Leniency.PLAYABLE if is_dragged(inspection.level) else Leniency.FIX_SETTLE
    collapsed = (structure.island for structure in structures if structure.outcome is Outcome.COLLAPSES)
    falls = [inspection.fallen[index] for island in collapsed for index in island.intersection(inspection.fallen)]
    # A game that drops its pieces in on purpose drops most of them.
    is_meant = 2 * len(falls) > len(inspection.layout.loose) and all(fall.is_straight_drop for fall in falls)
    return Leniency.ANY_DROP if is_meant else NO_LENIENCY

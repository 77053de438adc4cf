"""Explains why some bodies move as a level opens, and how to cure that. The rules about movement share it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scalesling_tools.model import wording
from scalesling_tools.model.finding import Offer
from scalesling_tools.model.tolerances import REAL_MARGIN
from scalesling_tools.physics.inspection.collapse import Causes
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.inspection.islands import Island
from scalesling_tools.physics.simulation.results import Motion
from scalesling_tools.physics.statics.causes import describe
from scalesling_tools.physics.statics.results import Failure
from scalesling_tools.rules.mass_ratio import across_joints


class Explanation(NamedTuple):
    """The cause of a movement, its cure, and any repair that `fix` can offer."""

    cause: str
    """Empty if none was found."""
    cure: str
    offer: Offer | None = None


def explain_motion(inspection: Inspection, moved: Sequence[int]) -> Explanation:
    """Return the cause of a movement and its cure. `moved` lists the body that moves most first."""
    level, layout, support = inspection.level, inspection.layout, inspection.support_if_known
    worst = moved[0]
    label, motion = layout.item(worst).label, inspection.settling.motions[worst]
    if motion is Motion.LIFTED:
        gap = wording.length(level, layout.physics.resting_gap)
        return Explanation(f"the engine keeps resting objects {gap} apart", f"leave {gap} between the layers")
    if support is None:
        return Explanation("", "`scalesling settle` shows how each object moved")
    drop, track = support.drops.get(worst, 0), inspection.settling.run.tracks[worst]
    dropped = motion is Motion.FELL and drop > track.peak / 2
    if faults := _faults_behind(inspection, moved, pushed=not (support.disturbed.isdisjoint(moved) or dropped)):
        return Explanation(wording.listed(faults), f"fix the cause: {wording.listed(faults)}")
    if dropped or drop > layout.limits.drift / 2:
        gaps = wording.length(level, drop)
        cure = f"close the gaps under it, which add up to {gaps}"
        return Explanation(f"the gaps under {label} add up to {gaps}", cure, Offer.LOWER)
    if support.rocking:
        names = wording.listed(wording.located(level, layout.item(index)) for index in sorted(support.rocking))
        return Explanation(
            f"the supports of {names} are uneven", f"even out the supports of {names}: it shifts as it lands"
        )
    if any(support.drops.values()):
        return Explanation(
            "its pieces land across gaps", "close the gaps in the structure: it does not survive its own landing"
        )
    for stretched in across_joints(inspection) if level.recorded else ():
        if layout.index_of[stretched.objects[0]] in inspection.island_of[worst]:
            cause = f"the joints that {wording.located(level, level.by_name[stretched.objects[0]])} hangs from stretch"
            return Explanation(cause, f"fix the cause: {cause}; {stretched.cure}")
    if motion is Motion.SWUNG:
        return Explanation(
            f"{label} does not start where its joints hold it", "type it where its joints would hold it at rest"
        )
    if motion is Motion.ROLLED:
        return Explanation(
            f"nothing stops {label} from rolling",
            "put it on a level surface, clear of any edge, or put a stop beside it",
        )
    if level.recorded:
        return Explanation(
            "", "statics finds no fault in it, so look for a script that moves it, or step the engine more finely"
        )
    return Explanation(
        f"{label} has no margin of balance",
        "it is balanced with nothing to spare, or held only by a tight fit: give it a wider base",
    )


def _faults_behind(inspection: Inspection, moved: Sequence[int], pushed: bool) -> list[str]:
    def place(index: int) -> str:
        return wording.located(inspection.level, inspection.layout.item(index))

    islands = dict.fromkeys(inspection.island_of[index] for index in moved)
    causes = {island: _causes_in(inspection, island, pushed) for island in islands}
    faults = [f"{place(found.body)} hangs in the air" for own in causes.values() for found in own.floating]
    for found in (found for own in causes.values() for found in own.unsupported):
        fault = "is not held by its joints" if found.failure is Failure.SWINGS else "has too little under it"
        faults.append(f"{place(found.body)} {fault}")
    for link in (inspection.layout.links[rank] for rank in inspection.overloads):
        if inspection.island_of.get(link.first) in islands:
            faults.append(f"the {link.joint.type} on {place(link.first)} is too weak")
    inside = sorted({overlap.mover for own in causes.values() for overlap in own.overlaps})
    faults += [f"{place(index)} starts inside something" for index in inside]
    return faults + [
        f"{place(body)} has its centre of mass right over the edge of {under}"
        for island, own in causes.items()
        if not any(own) and not inspection.overloads
        for body, under in _on_edges(inspection, island)
    ]


def _causes_in(inspection: Inspection, island: Island, pushed: bool) -> Causes:
    if not island.isdisjoint(inspection.fallen):
        return inspection.causes_in(island)
    return Causes(
        [found for found in inspection.unsupported if found.body in island],
        [found for found in inspection.floating if found.body in island],
        [overlap for overlap in inspection.deep_overlaps if pushed and overlap.mover in island],
    )


def _on_edges(inspection: Inspection, island: Island) -> Iterator[tuple[int, str]]:
    """Yield each body that is balanced on the very edge of its supports, with the names of those supports."""
    for structure in (
        found.structure for found in inspection.support.standing_structures if found.structure.loose <= island
    ):
        if (tilt := inspection.margin(structure)) and tilt.degrees < REAL_MARGIN and tilt.body in inspection.fallen:
            found = describe(structure, tilt.body)
            if min(abs(found.centre[0] - edge) for edge in found.base[:2]) <= inspection.layout.tolerances.visible_move:
                yield tilt.body, wording.listed(structure.layout.bodies[support].label for support in found.supports)

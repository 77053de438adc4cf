"""Something moves although nothing was fired.

## What it measures
The level is simulated for `limits.seconds`. An object's drift is how far its furthest-moved corner, or a circle's
centre, gets from where it began; the Science Birds presets measure centres, as that game does. It fires once a
level, above `limits.drift` at any time, and lists the worst object first. `peak_drift` is the furthest that it got.
`drift` is where it ended, or the furthest again if it came back. Where the simulation and statics disagree, the
level is simulated again more finely before anything is reported.

It fires on any collapse too. What is still going when the time is up is followed for five times as long, and has
collapsed if it creeps past the limit without stopping, or falls: within twice the time, or where statics foresees it.
`drift` is still the figure for `limits.seconds`.
## Why it matters
The fort that the player meets is not the one that was designed, and may be no fort at all.

## Example
No gap here is over the limit, but they add up.
```yaml
objects:
  - {id: lower, type: wood, x: 400, y: 570, w: 40, h: 40}
  - {id: upper, type: wood, x: 400, y: 520, w: 40, h: 40}
```

## Cure
Drift is an effect. Fix any `overlap`, `floating` or `unsupported` first; `scalesling settle` shows how each object
moved. For something that is meant to move, add `allow: [drift]` to it.
```yaml
objects:
  - {id: lower, type: wood, x: 400, y: 580, w: 40, h: 40}
  - {id: upper, type: wood, x: 400, y: 540, w: 40, h: 40}
```

## Limits
An engine with a contact skin keeps resting objects a little apart, so a stack typed flush rises. Where that is
all that happens, the finding is a warning. Nothing bounces, breaks or explodes in the simulation.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from scalesling_tools.inspection.aftermath import Fall, FallKind
from scalesling_tools.inspection.collapse import Causes
from scalesling_tools.inspection.inspection import Inspection
from scalesling_tools.inspection.islands import Island
from scalesling_tools.model import wording
from scalesling_tools.model.finding import Offer, Severity
from scalesling_tools.model.level import Level
from scalesling_tools.model.numbers import in_full, rounded, shown
from scalesling_tools.model.settings import Profile
from scalesling_tools.model.tolerances import REAL_MARGIN
from scalesling_tools.rules.rule import Concern, Family, Fault, Rule, bodies_in, fault_of
from scalesling_tools.simulation.results import Motion, Track
from scalesling_tools.statics.causes import describe
from scalesling_tools.statics.results import Failure

_CLOSE_GAPS = "close the gaps under it"


def check(inspection: Inspection) -> Iterator[Fault]:
    layout, settling, limits = inspection.layout, inspection.settling, inspection.layout.limits
    # Under `exact`, an author who has raised the drift limit has said how far things may go.
    is_capped = limits.drift_raised and inspection.level.settings.profile is Profile.EXACT
    for index, track in settling.run.tracks.items():
        fall = inspection.fallen.get(index)
        if track.peak > limits.drift or (fall and (fall.peak > limits.drift or not is_capped)):
            yield replace(fault_of(layout.item(index)), harmless=settling.motions[index] is Motion.LIFTED and not fall)


def combine(inspection: Inspection, faults: Sequence[Fault]) -> Iterator[Fault]:
    level, layout, settling = inspection.level, inspection.layout, inspection.settling
    tracks = settling.run.tracks
    drifted = sorted(bodies_in(inspection, faults), key=lambda index: (-rounded(tracks[index].peak), index))
    listed = set(drifted)
    fallen = [index for index in inspection.fallen if index in listed]
    only_falls = tracks[drifted[0]].peak <= layout.limits.drift or any(
        inspection.fallen[each].seconds for each in fallen[:1]
    )
    if fallen and (only_falls or level.settings.profile is Profile.PLAYABLE):
        yield _collapse(inspection, fallen, list(dict.fromkeys([*fallen, *drifted])))
        return
    drifted = [index for index in drifted if settling.motions[index] is not Motion.LIFTED] or drifted
    away = {index: _distance(tracks[index], layout.limits.drift) for index in drifted}
    drifted.sort(key=lambda index: -rounded(away[index]))
    worst = drifted[0]
    motion, track = settling.motions[worst], tracks[worst]
    verb = f"was {motion}" if motion in (Motion.PUSHED, Motion.LIFTED) else motion
    distance = wording.length(level, track.peak if track.returned else track.drift, unlike=layout.limits.drift)
    moved = f"got {distance} from its place" if track.returned else f"moved {distance}"
    message = f"{layout.item(worst).label} {verb}: it {moved} in {in_full(layout.limits.seconds)} s"
    message += f" {wording.limit(level, layout.limits.drift)}"
    if len(drifted) > 1:
        message += f"; {wording.listed(layout.item(index).label for index in drifted[1:])} moved too"
    if motion is Motion.LIFTED:
        gap = wording.length(level, layout.physics.resting_gap)
        message += f". The structure stands: the engine keeps resting objects {gap} apart, so a flush stack rises"
    peak = rounded(max(tracks[index].peak for index in drifted))
    yield Fault(
        layout.item(worst).origin.span,
        message,
        cure := _cure(inspection, drifted),
        objects=tuple(layout.item(index).name for index in drifted),
        data={"drift": rounded(away[worst]), "peak_drift": peak},
        measure=peak,
        evidence=inspection.movement_of(drifted, peak),
        harmless=all(fault.harmless for fault in faults),
        offer=Offer.LOWER if cure.startswith(_CLOSE_GAPS) else None,
    )


def _collapse(inspection: Inspection, fallen: list[int], moved: list[int]) -> Fault:
    layout, tracks = inspection.layout, inspection.settling.run.tracks
    # What gives way tells more than what then rolls furthest.
    causes = inspection.causes_in(inspection.island_of[fallen[0]])
    first = next((found.body for found in causes.unsupported if found.body in fallen), fallen[0])
    item, peak = layout.item(first), rounded(max(tracks[index].peak for index in moved))
    event = fall_in_words(inspection.level, inspection.fallen[first])
    others = [layout.item(index).label for index in fallen if index != first]
    also = f"; {wording.listed(others)} {'falls' if len(others) == 1 else 'fall'} too" if others else ""
    return Fault(
        item.origin.span,
        f"the level collapses: {item.label} {event}{also}",
        _cure(inspection, moved),
        objects=tuple(layout.item(index).name for index in moved),
        data={"drift": rounded(_distance(tracks[moved[0]], layout.limits.drift)), "peak_drift": peak},
        measure=peak,
        evidence=inspection.movement_of(moved, peak),
    )


def fall_in_words(level: Level, fall: Fall) -> str:
    far, limit = wording.length(level, fall.amount), f"(limit {wording.length(level, fall.limit)})"
    match fall.kind:
        case FallKind.CREEPS:
            return f"creeps {far} in {in_full(fall.seconds or 0)} s, and does not stop"
        case FallKind.LEAVES:
            event = "leaves the world"
        case FallKind.TURNS:
            event = f"turns {shown(fall.amount, fall.limit)}° (limit {in_full(fall.limit)}°)"
        case FallKind.DROPS | FallKind.MOVES:
            event = f"{fall.kind.name.lower()} {far} {limit}"
    return f"{event} within {in_full(fall.seconds)} s" if fall.seconds else event


def _distance(track: Track, limit: float) -> float:
    return track.drift if track.drift > limit else track.peak


def _cure(inspection: Inspection, drifted: list[int]) -> str:
    level, layout, support = inspection.level, inspection.layout, inspection.support_if_known
    worst = drifted[0]

    def place(index: int) -> str:
        return wording.located(level, layout.item(index))

    if inspection.settling.motions[worst] is Motion.LIFTED:
        return f"leave {wording.length(level, layout.physics.resting_gap)} between the layers"
    if support is None:
        return "`scalesling settle` shows how each object moved"
    drop, track = support.drops.get(worst, 0), inspection.settling.run.tracks[worst]
    dropped = inspection.settling.motions[worst] is Motion.FELL and drop > track.peak / 2
    pushed = not (support.disturbed.isdisjoint(drifted) or dropped)
    islands = list(dict.fromkeys(inspection.island_of[index] for index in drifted))
    found_in = [_causes_in(inspection, island, pushed) for island in islands]
    causes = [f"{place(found.body)} hangs in the air" for each in found_in for found in each.floating]
    for found in (found for each in found_in for found in each.unsupported):
        fault = "is not held by its joints" if found.failure is Failure.SWINGS else "has too little under it"
        causes.append(f"{place(found.body)} {fault}")
    inside = sorted({overlap.mover for each in found_in for overlap in each.overlaps})
    causes += [f"{place(index)} starts inside something" for index in inside]
    causes += [
        f"{place(body)} has its centre of mass right over the edge of {under}"
        for island, found in zip(islands, found_in, strict=True)
        if not any(found)
        for body, under in _on_edges(inspection, island)
    ]
    if causes:
        return f"fix the cause: {wording.listed(causes)}"
    if dropped or drop > layout.limits.drift / 2:
        return f"{_CLOSE_GAPS}, which add up to {wording.length(level, drop)}"
    if support.rocking:
        return f"even out the supports of {wording.listed(map(place, sorted(support.rocking)))}: it shifts as it lands"
    if any(support.drops.values()):
        return "close the gaps in the structure: it does not survive its own landing"
    if inspection.settling.motions[worst] is Motion.SWUNG:
        return "type it where its joints would hold it at rest"
    if level.recorded:
        return "statics finds no fault in it, so look for a script that moves it, or step the engine more finely"
    if inspection.settling.motions[worst] is Motion.ROLLED:
        return "put it on a level surface, clear of any edge, or put a stop beside it"
    return "it is balanced with nothing to spare, or held only by a tight fit: give it a wider base"


def _causes_in(inspection: Inspection, island: Island, pushed: bool) -> Causes:
    if not island.isdisjoint(inspection.fallen):
        return inspection.causes_in(island)
    return Causes(
        [found for found in inspection.unsupported if found.body in island],
        [found for found in inspection.floating if found.body in island],
        [overlap for overlap in inspection.deep_overlaps if pushed and overlap.mover in island],
    )


def _on_edges(inspection: Inspection, island: Island) -> Iterator[tuple[int, str]]:
    """Statics holds a body up even when it is balanced on the very edge of its supports. Each comes with those."""
    for structure in (found.structure for found in inspection.support.structures if found.structure.loose <= island):
        if (tilt := inspection.margin(structure)) and tilt.degrees < REAL_MARGIN and tilt.body in inspection.fallen:
            found = describe(structure, tilt.body)
            if min(abs(found.centre[0] - edge) for edge in found.base[:2]) <= inspection.layout.tolerances.visible_move:
                yield tilt.body, wording.listed(structure.layout.bodies[each].label for each in found.supports)


RULE: Rule = Rule(
    "drift",
    Severity.ERROR,
    __doc__,
    Concern.MOVEMENT,
    check,
    (Family.SETTLE,),
    combine=combine,
    settling_cures=True,
    implies_motion=True,
)

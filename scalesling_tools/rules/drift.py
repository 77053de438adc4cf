"""Something moves although nothing was fired.

## What it measures
The level is simulated for `limits.seconds`. An object's drift is how far its furthest-moved corner, or a circle's
centre, gets from where it began; the Science Birds presets measure centres, as that game does. It fires once a
level, above `limits.drift` at any time, and lists the worst object first. `peak_drift` is the furthest that it got.
`drift` is where it ended, or the furthest again if it came back. Where the simulation and statics disagree, the
level is simulated again more finely before anything is reported.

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

from collections.abc import Iterator

from scalesling_tools.inspection.inspection import Inspection
from scalesling_tools.model import wording
from scalesling_tools.model.finding import DRIFT, Severity
from scalesling_tools.model.numbers import in_full, rounded, shown
from scalesling_tools.model.settings import Profile
from scalesling_tools.rules.rule import Concern, Family, Fault, Rule
from scalesling_tools.simulation.results import Motion, Track
from scalesling_tools.statics.results import Failure


def check(inspection: Inspection) -> Iterator[Fault]:
    level, scene, settling = inspection.level, inspection.scene, inspection.settling
    tracks = settling.run.tracks
    drifted = [
        index
        for index in sorted(tracks, key=lambda index: -rounded(tracks[index].peak))
        if tracks[index].peak > scene.limits.drift and not inspection.waived(RULE.name, [scene.item(index)])
    ]
    fallen = inspection.fallen if level.settings.profile is Profile.PLAYABLE else []
    if fallen:
        yield _collapse(inspection, [*fallen, *(index for index in drifted if index not in fallen)])
    if fallen or not drifted:
        return
    drifted = [index for index in drifted if settling.motions[index] is not Motion.LIFTED] or drifted
    away = {index: _distance(tracks[index], scene.limits.drift) for index in drifted}
    drifted.sort(key=lambda index: -rounded(away[index]))
    worst = drifted[0]
    motion, track = settling.motions[worst], tracks[worst]
    verb = f"was {motion}" if motion in (Motion.PUSHED, Motion.LIFTED) else motion
    distance = wording.length(level, track.peak if track.returned else track.drift, unlike=scene.limits.drift)
    moved = f"got {distance} from its place" if track.returned else f"moved {distance}"
    message = f"{scene.item(worst).label} {verb}: it {moved} in {in_full(scene.limits.seconds)} s"
    message += f" {wording.limit(level, scene.limits.drift)}"
    if len(drifted) > 1:
        message += f"; {wording.listed(scene.item(index).label for index in drifted[1:])} moved too"
    if motion is Motion.LIFTED:
        gap = wording.length(level, scene.physics.resting_gap)
        message += f". The structure stands: the engine keeps resting objects {gap} apart, so a flush stack rises"
    peak = rounded(max(tracks[index].peak for index in drifted))
    yield Fault(
        scene.item(worst).origin.span,
        message,
        _cure(inspection, drifted),
        objects=tuple(scene.item(index).name for index in drifted),
        data={"drift": rounded(away[worst]), "peak_drift": peak},
        measure=peak,
        evidence=inspection.movement_of(drifted, peak),
        harmless=motion is Motion.LIFTED,
    )


def _collapse(inspection: Inspection, moved: list[int]) -> Fault:
    level, scene, tracks = inspection.level, inspection.scene, inspection.settling.run.tracks
    # What gives way tells more than what then rolls furthest.
    causes = inspection.collapse_causes
    first = next((found.body for found in causes.unsupported if found.body in inspection.fallen), moved[0])
    item, track, peak = scene.item(first), tracks[first], rounded(max(tracks[index].peak for index in moved))
    if inspection.settling.motions[first] is Motion.LEFT:
        event = "leaves the world"
    elif track.peak_turn > scene.limits.turn and not scene.bodies[first].solid.figure.is_round:
        event = f"turns {shown(track.peak_turn, scene.limits.turn)}° (limit {in_full(scene.limits.turn)}°)"
    else:
        verb, far = (
            ("drops", track.peak_drop) if track.peak_drop > track.peak_shift / 2 else ("moves", track.peak_shift)
        )
        limit = wording.length(level, scene.limits.fall * scene.tolerances.block_size)
        event = f"{verb} {wording.length(level, far)} (limit {limit})"
    others = [scene.item(index).label for index in inspection.fallen if index != first]
    also = f"; {wording.listed(others)} {'falls' if len(others) == 1 else 'fall'} too" if others else ""
    return Fault(
        item.origin.span,
        f"the level collapses: {item.label} {event}{also}",
        _cure(inspection, moved),
        objects=tuple(scene.item(index).name for index in moved),
        data={"drift": rounded(_distance(tracks[moved[0]], scene.limits.drift)), "peak_drift": peak},
        measure=peak,
        evidence=inspection.movement_of(moved, peak),
    )


def _distance(track: Track, limit: float) -> float:
    return track.drift if track.drift > limit else track.peak


def _cure(inspection: Inspection, drifted: list[int]) -> str:
    level, scene, support = inspection.level, inspection.scene, inspection.support_if_known
    worst = drifted[0]

    def place(index: int) -> str:
        return wording.located(level, scene.item(index))

    if inspection.settling.motions[worst] is Motion.LIFTED:
        return f"leave {wording.length(level, scene.physics.resting_gap)} between the layers"
    if support is None:
        return "`scalesling settle` shows how each object moved"
    drop, track = support.drops.get(worst, 0), inspection.settling.run.tracks[worst]
    dropped = inspection.settling.motions[worst] is Motion.FELL and drop > track.peak / 2
    pushed = not (support.disturbed.isdisjoint(drifted) or dropped)
    unsupported, floating, overlaps = (
        inspection.collapse_causes
        if inspection.fallen
        else (inspection.unsupported, inspection.floating, inspection.deep_overlaps if pushed else [])
    )
    causes = [f"{place(found.body)} hangs in the air" for found in floating]
    for found in unsupported:
        fault = "is not held by its joints" if found.failure is Failure.SWINGS else "has too little under it"
        causes.append(f"{place(found.body)} {fault}")
    causes += [f"{place(index)} starts inside something" for index in sorted({each.mover for each in overlaps})]
    if causes:
        return f"fix the cause: {wording.listed(causes)}"
    if dropped or drop > scene.limits.drift / 2:
        return f"close the gaps under it, which add up to {wording.length(level, drop)}; `scalesling fix --lower` does"
    if support.rocking:
        return f"even out the supports of {wording.listed(map(place, sorted(support.rocking)))}: it shifts as it lands"
    if any(support.drops.values()):
        return "close the gaps in the structure: it does not survive its own landing"
    if inspection.settling.motions[worst] is Motion.ROLLED:
        return "put it on a level surface, clear of any edge, or put a stop beside it"
    return "it is balanced with nothing to spare, or held only by a tight fit: give it a wider base"


RULE: Rule = Rule(DRIFT, Severity.ERROR, __doc__, Concern.MOVEMENT, check, (Family.SETTLE,), unsettles=True)

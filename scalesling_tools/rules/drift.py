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

Under `playable`, a collapse that statics does not prove is run again, and is an error only if it happens every time.
See `sometimes-falls`.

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
all that happens, the finding is a warning.
Nothing breaks or explodes in the simulation. What a motor turns is not reported, nor under `playable` what bounces in
place for ever.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from scalesling_tools.model import wording
from scalesling_tools.model.finding import Severity
from scalesling_tools.model.numbers import in_full, rounded, shown
from scalesling_tools.model.settings import Profile
from scalesling_tools.physics.inspection.aftermath import Fall, FallKind
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.simulation.results import Motion, Track
from scalesling_tools.rules.motion_causes import explain_motion
from scalesling_tools.rules.rule import Concern, Family, Fault, Rule, bodies_in, fault_of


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
        inspection.fallen[body].seconds for body in fallen[:1]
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
    peak, explanation = rounded(max(tracks[index].peak for index in drifted)), explain_motion(inspection, drifted)
    yield Fault(
        layout.item(worst).origin.span,
        message,
        explanation.cure,
        objects=tuple(layout.item(index).name for index in drifted),
        data={"drift": rounded(away[worst]), "peak_drift": peak},
        measure=peak,
        evidence=inspection.movement_of(drifted, peak),
        harmless=all(fault.harmless for fault in faults),
        offer=explanation.offer,
    )


def _collapse(inspection: Inspection, fallen: list[int], moved: list[int]) -> Fault:
    layout, tracks = inspection.layout, inspection.settling.run.tracks
    # What gives way tells more than what then rolls furthest.
    causes = inspection.causes_in(inspection.island_of[fallen[0]])
    first = next((found.body for found in causes.unsupported if found.body in fallen), fallen[0])
    item, peak = layout.item(first), rounded(max(tracks[index].peak for index in moved))
    event = fall_in_words(inspection, inspection.fallen[first])
    others = [layout.item(index).label for index in fallen if index != first]
    verb = "rise" if inspection.fallen[first].kind is FallKind.RISES else "fall"
    also = f"; {wording.listed(others)} {verb}{'s' if len(others) == 1 else ''} too" if others else ""
    opinion, explanation = inspection.second_opinion_on(first), explain_motion(inspection, moved)
    confirmed = f"; it falls {opinion.count_in_words}" if opinion else ""
    return Fault(
        item.origin.span,
        f"the level collapses: {item.label} {event}{also}{confirmed}",
        explanation.cure,
        objects=tuple(layout.item(index).name for index in moved),
        data={"drift": rounded(_distance(tracks[moved[0]], layout.limits.drift)), "peak_drift": peak},
        measure=peak,
        evidence=inspection.movement_of(moved, peak),
        tells_outcome=True,
    )


def fall_in_words(inspection: Inspection, fall: Fall) -> str:
    level = inspection.level
    neighbour = "" if fall.neighbour is None else inspection.layout.bodies[fall.neighbour].label
    far, limit = wording.length(level, fall.amount), f"(limit {wording.length(level, fall.limit)})"
    match fall.kind:
        case FallKind.CREEPS:
            return f"creeps {far} in {in_full(fall.seconds or 0)} s, and does not stop"
        case FallKind.LEAVES:
            event = "leaves the world"
        case FallKind.TURNS:
            event = f"turns {shown(fall.amount, fall.limit)}° (limit {in_full(fall.limit)}°)"
        case FallKind.MISSES:
            event = f"falls {far} past {neighbour}"
        case FallKind.STRAYS:
            event = f"ends {far} from its place by {neighbour} {limit}"
        case FallKind.DROPS | FallKind.MOVES | FallKind.RISES:
            event = f"{fall.kind.name.lower()} {far} {limit}"
    return f"{event} within {in_full(fall.seconds)} s" if fall.seconds else event


def _distance(track: Track, limit: float) -> float:
    return track.drift if track.drift > limit else track.peak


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

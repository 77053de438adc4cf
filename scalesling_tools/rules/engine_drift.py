"""The level is sound, but moves in the game's own engine.

## What it measures
With an `engine` in the config, or `--engine`, the level is also run in that engine for `limits.seconds`. It fires
once a level, when something gets further there than `limits.drift` (under `playable`: when the level collapses)
although our own rules pass that structure. What is still going is followed up, as under `drift`. The level is then run
again with more substeps, up to 8, and `substeps` is the fewest under which it stands; slowing a creep does not count.
It is also run with its bodies made in a few other orders: `orders_standing` of `orders_tried`. A level that only sways
past the limit and ends within it, gets a warning. So does one that keeps within it and falls only later, unless it
just slides away, by more than a block.

## Why it matters
The player meets the game's engine. At its defaults, Matter.js shakes down one sound fort in four.

## Example
A wooden box on a 25° ramp, which friction holds. In Matter.js it creeps down for as long as it is run.

## Cure
Where more substeps make it stand, the fault is in the game's loop and not in the level: step the engine that many times
a frame, and say so with `engine.substeps`. Otherwise the level asks for something that this engine cannot hold, such
as a block on a slope, and the finding says what to change. More friction or damping would change how the game plays.

## Limits
The result is that of the engine's defaults and what the config gives. A level that only some orders of creation bring
down may well stand in the game today, and fall after any edit.
"""

from collections.abc import Iterator, Sequence

from scalesling_tools.model import wording
from scalesling_tools.model.evidence import EngineMovement
from scalesling_tools.model.finding import Severity
from scalesling_tools.model.numbers import rounded
from scalesling_tools.model.settings import Profile
from scalesling_tools.physics.inspection.aftermath import FallKind
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.simulation.results import Motion
from scalesling_tools.rules.drift import fall_in_words
from scalesling_tools.rules.rule import Concern, Family, Fault, Rule, bodies_in, fault_of


def check(inspection: Inspection) -> Iterator[Fault]:
    for index in inspection.engine_run.moved if inspection.engine_run else ():
        yield fault_of(inspection.layout.item(index))


def combine(inspection: Inspection, faults: Sequence[Fault]) -> Iterator[Fault]:
    in_engine, moved = inspection.engine_run, bodies_in(inspection, faults)
    assert in_engine
    level, layout, found, falls = (
        inspection.level,
        inspection.layout,
        in_engine.diagnosis(moved),
        in_engine.aftermath.falls,
    )
    worst, *others = moved
    tracks = in_engine.settling.run.tracks
    track, motion = tracks[worst], in_engine.settling.motions[worst]
    if motion is Motion.SETTLED and in_engine.aftermath.later:
        motion = in_engine.aftermath.later.motions[worst]
    engine = f"{in_engine.engine.name} {in_engine.result.version}"
    far = wording.length(level, track.peak, unlike=layout.limits.drift)
    if level.settings.profile is Profile.PLAYABLE or track.peak <= layout.limits.drift:
        event = fall_in_words(inspection, falls[worst]) if worst in falls and falls[worst].seconds else f"moves {far}"
        message = f"the structure is sound, but collapses in {engine}: {layout.item(worst).label} {event}"
    else:
        message = f"the structure is sound, but in {engine} {layout.item(worst).label} moves {far}"
        message += f" {wording.limit(level, layout.limits.drift)}"
    sways = all(index not in falls and tracks[index].drift <= layout.limits.drift for index in moved)
    # An engine's jitter shakes down many a fort in the end, and when is a matter of chance.
    creeps = [fall.amount for index in moved if (fall := falls.get(index)) and fall.kind is FallKind.CREEPS]
    slides_away = len(creeps) == len(moved) and max(creeps) > layout.tolerances.block_size
    in_place = all(
        tracks[index].drift <= layout.limits.drift and (index not in falls or falls[index].seconds) for index in moved
    )
    if sways:
        message += " and comes back"
    if others:
        message += f"; {wording.listed(layout.item(index).label for index in others)} "
        message += "moves too" if len(others) == 1 else "move too"
    if found.orders_standing:
        message += f". That is a matter of chance: it stands in {found.orders_standing} of {found.orders_tried} other "
        message += "orders of creation"
    if found.substeps:
        cure = f"the engine's step is at fault, not the level: it stands with {found.substeps} substeps. "
        cure += wording.substep_cure(found.substeps)
    else:
        rose = layout.bodies[worst].solid.pose.y - track.end.y > track.drift / 2
        cure = f"it still moves with {found.most_substeps} substeps, so change the level: {_change(motion, rose)}"
    yield Fault(
        layout.item(worst).origin.span,
        message,
        cure,
        tuple(layout.item(index).name for index in moved),
        {
            "drift": rounded(track.drift if track.drift > layout.limits.drift else track.peak),
            "peak_drift": rounded(track.peak),
            "substeps": found.substeps,
            "orders_tried": found.orders_tried,
            "orders_standing": found.orders_standing,
        },
        measure=rounded(track.peak),
        evidence=EngineMovement(found.substeps),
        harmless=in_place and not slides_away,
    )


def _change(motion: Motion, rose: bool) -> str:
    if rose:
        return "the engine keeps resting bodies apart, so leave a gap between the layers and set `physics.resting_gap`"
    if motion in (Motion.ROLLED, Motion.SLID):
        return "put it on a level surface, or put a stop beside it"
    return "give it a wider base, and put less weight on light blocks"


RULE: Rule = Rule(
    "engine-drift",
    Severity.ERROR,
    __doc__,
    Concern.ENGINE,
    check,
    (Family.SETTLE,),
    combine=combine,
    settling_cures=True,
)

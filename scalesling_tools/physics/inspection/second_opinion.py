"""Runs a collapse again when statics does not prove it, since a landing that topples in one solver may not in another.

A Unity level is run in Box2D, if that is installed, with its bodies created in different orders. Any other is run in
our own simulation, with each body nudged by a hair.
"""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from importlib.util import find_spec
from typing import NamedTuple

from scalesling_tools.geometry.layout import Layout
from scalesling_tools.geometry.poses import Pose
from scalesling_tools.model.engines import GameEngine
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.settings import FrictionMix, Settings
from scalesling_tools.physics.inspection.aftermath import Aftermath, Fall
from scalesling_tools.physics.inspection.islands import Island
from scalesling_tools.physics.inspection.settling import Settling
from scalesling_tools.physics.simulation.engines.runs import run_in_game
from scalesling_tools.physics.simulation.motion import motions_of
from scalesling_tools.physics.simulation.reference.request import Impact
from scalesling_tools.physics.simulation.results import FRAMES_PER_SECOND, Run, Track
from scalesling_tools.physics.simulation.runs import COARSE, simulate
from scalesling_tools.physics.simulation.tracks import longest_travel

_ORDERS, _NUDGED_RUNS, _ORDERS_FOR_JOINTS = 20, 6, 4
# The largest nudge: a quarter of a pixel for 40 px blocks, and a tenth of a degree.
_SHIFT_IN_VISIBLE_MOVES, _TURN = 0.25, 0.1
# Convex pieces × runs: a few seconds. A larger level gets fewer runs, and at least two.
_MOST_WORK = 12_000


class SecondOpinion(NamedTuple):
    """How often one structure fell."""

    island: Island
    in_box2d: bool
    runs: int
    falls: list[tuple[int, Fall]]
    """For each run in which it fell, the body that went furthest, and how."""
    shown: dict[int, Fall]
    """The falls of the run that is reported. There are none if it stood in any run."""

    @property
    def count_in_words(self) -> str:
        how = "orders of creation in Box2D" if self.in_box2d else "runs of our simulation with small disturbances"
        return f"in {len(self.falls) or self.runs} of {self.runs} {how}"


def second_opinions(
    layout: Layout, settings: Settings, first: Aftermath, islands: Sequence[Island], certain: frozenset[int]
) -> tuple[Settling, list[SecondOpinion]]:
    """The level's run with each island's tracks from a run in which it stands, if any does, and the counts.

    `certain` are bodies that hang so high that no nudge could save them. Box2D is still asked how they land.
    """
    in_box2d = _box2d_runs(layout, settings)
    settling, opinions = first.settling, []
    for island in islands:
        if not (in_box2d or island.isdisjoint(certain)):
            continue
        runs = in_box2d or [first, *_nudged_runs(layout, settings, island)]
        falls = [next(((index, fall) for index, fall in run.falls.items() if index in island), None) for run in runs]
        shown = runs[falls.index(None) if None in falls else 0]
        shown_falls = {index: fall for index, fall in shown.falls.items() if index in island}
        opinions.append(SecondOpinion(island, bool(in_box2d), len(runs), [*filter(None, falls)], shown_falls))
        if shown is not first:
            settling = _with_island_from(layout, settling, shown, island)
    return settling, opinions


def joints_broken_in_box2d(layout: Layout, settings: Settings) -> frozenset[int]:
    """The joints that break in every order of creation that is tried. Empty where Box2D cannot be asked."""
    if not (engine := _box2d_for(layout)):
        return frozenset()
    broken = frozenset(range(len(layout.links)))
    try:
        for order in _orders(layout, _ORDERS_FOR_JOINTS):
            if not (broken := broken & run_in_game(layout, settings, engine, order)[1].broken_joints):
                break
    except UndecidedError:
        return frozenset()
    return broken


def _box2d_for(layout: Layout) -> GameEngine | None:
    """Box2D as the game steps it, if it is installed and can build this level."""
    mixes = {body.item.friction_mix for body in layout.bodies if body.item}
    can_build = layout.physics.friction_mix is FrictionMix.SQRT and mixes <= {None, FrictionMix.SQRT}
    return layout.physics.built_on if can_build and find_spec("Box2D") else None


def _run_count(layout: Layout, bodies: Sequence[int] | Island, wanted: int) -> int:
    pieces = sum(len(layout.bodies[index].solid.figure.pieces) for index in bodies)
    return max(2, min(wanted, _MOST_WORK // pieces))


def _orders(layout: Layout, count: int) -> Iterator[list[int]]:
    chance = random.Random(0)
    return (chance.sample(range(len(layout.bodies)), len(layout.bodies)) for _ in range(count))


def _box2d_runs(layout: Layout, settings: Settings) -> list[Aftermath]:
    if not (engine := _box2d_for(layout)):
        return []

    def in_order(order: list[int]) -> Aftermath:
        return _followed(layout, settings, lambda timed: run_in_game(timed, settings, engine, order)[1])

    try:
        return [in_order(order) for order in _orders(layout, _run_count(layout, layout.movable, _ORDERS))]
    except UndecidedError:
        return []


def _nudged_runs(layout: Layout, settings: Settings, island: Island) -> Iterator[Aftermath]:
    """Yield runs of one structure with its bodies slightly displaced, at a game's own step of 1/60 s."""
    chance, reach = random.Random(0), _SHIFT_IN_VISIBLE_MOVES * layout.tolerances.visible_move

    def nudged(index: int) -> Pose:
        x, y, angle = layout.bodies[index].solid.pose
        turn = chance.uniform(-_TURN, _TURN) if layout.bodies[index].can_turn else 0
        return Pose(x + chance.uniform(-reach, reach), y, angle + turn)

    def run_from(poses: Mapping[int, Pose]) -> Aftermath:
        return _followed(layout, settings, lambda timed: simulate(timed, island, COARSE, nudged=poses))

    joined = {end for link in layout.links for end in link.ends}
    free = [index for index in sorted(island) if index not in joined and layout.bodies[index].loose]
    for _ in range(_run_count(layout, island, _NUDGED_RUNS)):
        yield run_from({index: nudged(index) for index in free})


def _followed(layout: Layout, settings: Settings, run_of: Callable[[Layout], Run]) -> Aftermath:
    """Make a run, and follow it up. `run_of` runs from the start, for the time that its layout gives."""

    def settled(timed: Layout) -> Settling:
        run = run_of(timed)
        return Settling(run, motions_of(timed, run))

    aftermath = Aftermath(layout, settled(layout), lambda longer, _: settled(longer), profile=settings.profile)
    _ = aftermath.falls  # Any failure of the follow-up comes now.
    return aftermath


def _with_island_from(layout: Layout, settling: Settling, other: Aftermath, island: Island) -> Settling:
    tracks = {index: other.settling.run.tracks[index] for index in island}
    motions = {index: other.settling.motions[index] for index in island}
    all_tracks = {**settling.run.tracks, **tracks}
    impacts = {
        index: impact
        for index, impact in settling.run.impacts.items()
        if island.isdisjoint((index, impact.other)) or _could_happen(layout, all_tracks, index, impact)
    }
    return Settling(replace(settling.run, tracks=all_tracks, impacts=impacts), {**settling.motions, **motions})


def _could_happen(layout: Layout, tracks: Mapping[int, Track], index: int, impact: Impact) -> bool:
    """Whether two bodies go fast enough on these tracks for an impact that the first run had."""
    moving = [body for body in (index, impact.other) if body in tracks]
    travel = sum(longest_travel(tracks[body], layout.bodies[body].solid.figure) for body in moving)
    return impact.speed <= travel * FRAMES_PER_SECOND + 2 * layout.physics.gravity / FRAMES_PER_SECOND

"""Runs a level in the game's own engine, and finds the settings under which it would stand."""

import random
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from scalesling_tools.geometry.layout import Layout
from scalesling_tools.model.engines import MOST_SUBSTEPS, GameEngine
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.numbers import rounded
from scalesling_tools.model.report import EngineResult
from scalesling_tools.model.settings import Profile, Settings
from scalesling_tools.model.tolerances import FOLLOW_UP_FACTOR
from scalesling_tools.physics.inspection.aftermath import Aftermath
from scalesling_tools.physics.inspection.settling import Settling
from scalesling_tools.physics.simulation.engines.runs import file_order, run_in_game
from scalesling_tools.physics.simulation.motion import motions_of
from scalesling_tools.physics.simulation.results import Run

# As multiples of the game's own, once it has more than these.
_SUBSTEPS = (2, 3, 4, 6, 8)
_SHUFFLES = 3


class Diagnosis(NamedTuple):
    """What reruns showed: the substeps that cure the movement, and how many orders of creation stand."""

    substeps: int | None
    """The fewest under which the level stands."""
    most_substeps: int
    """The most that were tried."""
    orders_tried: int
    orders_standing: int


class EngineRun:
    """One level in the game's engine. Its measurements raise UndecidedError where the engine crashed or hung."""

    def __init__(self, layout: Layout, settings: Settings, engine: GameEngine) -> None:
        self.engine = engine
        self._layout, self._settings = layout, settings

    @cached_property
    def _first_run(self) -> tuple[str, Aftermath] | UndecidedError:
        """The first run, or its failure. A failure is cached too, so that a hang is waited for only once."""
        try:
            return self._run(self.engine, file_order(self._layout))
        except UndecidedError as failure:
            return failure

    def _run(self, engine: GameEngine, order: Sequence[int]) -> tuple[str, Aftermath]:
        def settled(layout: Layout) -> tuple[str, Settling]:
            version, run = run_in_game(layout, self._settings, engine, order)
            return version, Settling(run, motions_of(layout, run))

        version, settling = settled(self._layout)
        return version, Aftermath(
            self._layout, settling, lambda longer, _: settled(longer)[1], profile=self._settings.profile
        )

    @property
    def _answer(self) -> tuple[str, Aftermath]:
        if isinstance(self._first_run, UndecidedError):
            raise self._first_run
        return self._first_run

    @property
    def aftermath(self) -> Aftermath:
        return self._answer[1]

    @property
    def settling(self) -> Settling:
        return self.aftermath.settling

    @cached_property
    def result(self) -> EngineResult:
        return result_of(self.engine.name, self._answer[0], self._layout, self.settling.run)

    @cached_property
    def moved(self) -> list[int]:
        """The bodies that fail the level under its profile, the furthest gone first."""
        return self._failing(self.aftermath)

    def _failing(self, aftermath: Aftermath) -> list[int]:
        if self._settings.profile is Profile.PLAYABLE:
            return list(aftermath.falls)
        tracks, limits = aftermath.settling.run.tracks, self._layout.limits
        gone = sorted(
            (index for index in tracks if tracks[index].peak > limits.drift and index not in aftermath.by_design),
            key=lambda index: -rounded(tracks[index].peak),
        )
        falls = (
            index for index, fall in aftermath.falls.items() if fall.peak > limits.drift or not limits.drift_raised
        )
        return list(dict.fromkeys([*gone, *falls]))

    def diagnosis(self, bodies: Collection[int]) -> Diagnosis:
        """Rerun with more substeps and in other orders, to see what makes these bodies stand."""
        order, own = file_order(self._layout), self.engine.substeps
        ladder = [count for count in _SUBSTEPS if count > own] or [min(2 * own, MOST_SUBSTEPS)]
        cure, most = None, own
        with suppress(UndecidedError):
            for count in ladder:
                stands, most = self._stands(replace(self.engine, substeps=count), order, bodies), count
                if stands:
                    cure = count
                    break
        verdicts = []
        with suppress(UndecidedError):
            for other in _other_orders(self._layout, order):
                verdicts.append(self._stands(self.engine, other, bodies))
        return Diagnosis(cure, most, len(verdicts), sum(verdicts))

    def _stands(self, engine: GameEngine, order: Sequence[int], bodies: Collection[int]) -> bool:
        """True if the bodies stand under these settings. What was creeping must have stopped, not only slowed."""
        aftermath, excused = self._run(engine, order)[1], set(self.moved).difference(bodies)
        if not excused.issuperset(self._failing(aftermath)):
            return False
        # The share of a visible move that would add up to one over a follow-up.
        slight = self._layout.tolerances.visible_move / (4 * FOLLOW_UP_FACTOR)
        creeping = (index for index in bodies if _creeps(self.settling, index, slight))
        return not any(_creeps(aftermath.settling, index, slight) for index in creeping)


def result_of(name: str, version: str, layout: Layout, run: Run) -> EngineResult:
    in_order = sorted(run.tracks, key=lambda index: layout.item(index).index)
    drifts = {layout.item(index).name: rounded(run.tracks[index].drift) for index in in_order}
    return EngineResult(name, version, rounded(run.max_drift), rounded(run.peak_drift), drifts)


def _creeps(settling: Settling, index: int, slight: float) -> bool:
    """Whether it gains as much in the last quarter of the run as a steady slide would, or at least half of that."""
    track = settling.run.tracks[index]
    return track.late_gain > max(slight, track.peak / 8) and track.peak_turn < 1


def _other_orders(layout: Layout, order: Sequence[int]) -> list[tuple[int, ...]]:
    """Other orders in which to create the bodies: backwards, and shuffled. The ground stays first."""
    ground = [index for index in order if not layout.bodies[index].item]
    objects, chance = order[len(ground) :], random.Random(0)
    others = [objects[::-1], *(chance.sample(objects, len(objects)) for _ in range(_SHUFFLES))]
    return list(dict.fromkeys((*ground, *other) for other in others if other != objects))

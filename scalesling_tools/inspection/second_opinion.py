"""A level in the game's own engine: whether it moves there, and under what it would not."""

import random
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from scalesling_tools.geometry.scene import Scene
from scalesling_tools.inspection.collapse import fallen_bodies
from scalesling_tools.inspection.settling import Settling
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.numbers import rounded
from scalesling_tools.model.report import EngineResult
from scalesling_tools.model.settings import MOST_SUBSTEPS, GameEngine, Profile, Settings
from scalesling_tools.simulation.game.runs import file_order, run_in_game
from scalesling_tools.simulation.motion import motions_of

# As multiples of the game's own, once it has more than these.
_SUBSTEPS = (2, 3, 4, 6, 8)
_SHUFFLES = 3


class Diagnosis(NamedTuple):
    substeps: int | None
    """The fewest under which the level stands."""
    most_substeps: int
    """The most that were tried."""
    orders_tried: int
    orders_standing: int


class SecondOpinion:
    """Its measurements raise UndecidedError where the engine crashed or hung."""

    def __init__(self, scene: Scene, settings: Settings, engine: GameEngine, judged: Collection[int]) -> None:
        """`judged` are the bodies that are meant to stay."""
        self.engine = engine
        self._scene, self._settings, self._judged = scene, settings, frozenset(judged)

    @cached_property
    def _first_run(self) -> tuple[str, Settling] | UndecidedError:
        """A failure is kept too, or each question would wait for the same hang."""
        try:
            return self._run(self.engine, file_order(self._scene))
        except UndecidedError as failure:
            return failure

    def _run(self, engine: GameEngine, order: Sequence[int]) -> tuple[str, Settling]:
        version, run = run_in_game(self._scene, self._settings, engine, order)
        return version, Settling(run, motions_of(self._scene, run))

    @property
    def _answer(self) -> tuple[str, Settling]:
        if isinstance(self._first_run, UndecidedError):
            raise self._first_run
        return self._first_run

    @property
    def settling(self) -> Settling:
        return self._answer[1]

    @cached_property
    def result(self) -> EngineResult:
        (version, settling), scene = self._answer, self._scene
        run = settling.run
        in_order = sorted(run.tracks, key=lambda index: scene.item(index).index)
        drifts = {scene.item(index).name: rounded(run.tracks[index].drift) for index in in_order}
        return EngineResult(self.engine.name.value, version, rounded(run.max_drift), rounded(run.peak_drift), drifts)

    @cached_property
    def fallen(self) -> list[int]:
        return [index for index in fallen_bodies(self._scene, self.settling) if index in self._judged]

    @cached_property
    def moved(self) -> list[int]:
        """The bodies that fail the level under its profile, the furthest gone first."""
        return self._failing(self.settling)

    def _failing(self, settling: Settling) -> list[int]:
        if self._settings.profile is Profile.PLAYABLE:
            return [index for index in fallen_bodies(self._scene, settling) if index in self._judged]
        tracks = settling.run.tracks
        gone = [index for index in sorted(self._judged) if tracks[index].peak > self._scene.limits.drift]
        return sorted(gone, key=lambda index: -rounded(tracks[index].peak))

    @cached_property
    def diagnosis(self) -> Diagnosis:
        """For a level that moved. A rerun that reaches no answer is left out."""
        order, own = file_order(self._scene), self.engine.substeps
        ladder = [count for count in _SUBSTEPS if count > own] or [min(2 * own, MOST_SUBSTEPS)]
        cure, most = None, own
        with suppress(UndecidedError):
            for count in ladder:
                stands, most = self._stands(replace(self.engine, substeps=count), order), count
                if stands:
                    cure = count
                    break
        verdicts = []
        with suppress(UndecidedError):
            for other in _other_orders(self._scene, order):
                verdicts.append(self._stands(self.engine, other))
        return Diagnosis(cure, most, len(verdicts), sum(verdicts))

    def _stands(self, engine: GameEngine, order: Sequence[int]) -> bool:
        return not self._failing(self._run(engine, order)[1])


def _other_orders(scene: Scene, order: Sequence[int]) -> list[tuple[int, ...]]:
    """Backwards, and shuffled. The ground stays first."""
    ground = [index for index in order if not scene.bodies[index].item]
    objects, chance = order[len(ground) :], random.Random(0)
    others = [objects[::-1], *(chance.sample(objects, len(objects)) for _ in range(_SHUFFLES))]
    return list(dict.fromkeys((*ground, *other) for other in others if other != objects))

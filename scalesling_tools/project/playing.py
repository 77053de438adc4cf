"""`solve --run`: plays each recorded level in its game, with a session for each worker."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

from scalesling_tools.game.agent import StoppedError
from scalesling_tools.game.programs import is_own_recorder
from scalesling_tools.game.starting import open_session
from scalesling_tools.model.errors import RunError, UndecidedError
from scalesling_tools.model.level import Level
from scalesling_tools.model.play import Solution
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.project.game_levels import by_game
from scalesling_tools.project.processors import processors
from scalesling_tools.project.saved_wins import SavedWins
from scalesling_tools.project.target import Target
from scalesling_tools.readers.recording.reader import Capture
from scalesling_tools.solve.in_game.solving import GameLevel, GameSolver
from scalesling_tools.solve.solving import SolveRequest

# Each worker has a browser or an engine of its own.
_MOST_WORKERS = 4


def played(
    targets: Sequence[Target], request: SolveRequest, jobs: int | None, on_level: Callable[[], object]
) -> list[Target]:
    """The same targets, each with what came of playing it. Raises RunError."""
    results: dict[int, Solution | str] = {}
    for own in by_game(targets):
        results |= _Players(own, request, on_level).run(jobs or min(processors(), _MOST_WORKERS))
    return [replace(target, played=results.get(id(target))) for target in targets]


class _Players:
    """Plays one game's levels in threads. The work is done in the game's own processes."""

    def __init__(self, targets: Sequence[Target], request: SolveRequest, on_level: Callable[[], object]) -> None:
        self._config, self._request, self._on_level = targets[0].loader.config, request, on_level
        self._wins, self._is_stopping = SavedWins(self._config), False
        self._results: dict[int, Solution | str] = {}
        self._waiting = deque(
            (
                target,
                target.capture,
                GameLevel(Inspection(level), target.capture.run, abs(target.capture.trace.scale[0])),
            )
            for target in targets
            if target.capture and self._is_wanted(target) and isinstance(level := next(target.levels()), Level)
        )

    def _is_wanted(self, target: Target) -> bool:
        name = target.capture.name if target.capture else None
        return not self._request.only_saved or bool(self._wins.of(target.path, name, "game"))

    def run(self, workers: int) -> dict[int, Solution | str]:
        """Play every level, and return the results by each target's id."""
        if not self._waiting:
            return {}
        _, capture, first = self._waiting[0]
        # The largest levels take longest, so no worker is left alone with one at the end.
        self._waiting = deque(sorted(self._waiting, key=lambda own: -len(own[2].inspection.level.objects)))
        if is_own_recorder(capture.folder, capture.run):
            raise RunError(
                "a `command` that writes its own recording cannot be played; leave out --run to use our model"
            )
        with ThreadPoolExecutor(workers) as pool:
            try:
                for work in [pool.submit(self._work, capture, first) for _ in range(min(workers, len(self._waiting)))]:
                    work.result()
            finally:
                self._is_stopping = True
        return self._results

    def _work(self, capture: Capture, first: GameLevel) -> None:
        with open_session(capture.folder, capture.run, self._config.folder, {}) as session:
            # Each has an inspection of its own, since measuring one is not safe across threads.
            own = first._replace(inspection=Inspection(first.inspection.level))
            solver = GameSolver(session, self._request, own, self._go_on)
            for target, _, level in iter(self._next, None):
                saved = self._wins.of(target.path, level.inspection.level.fragment, "game")
                try:
                    self._results[id(target)] = solver.solve(level, saved)
                except (UndecidedError, StoppedError) as failure:
                    self._results[id(target)] = f"the level was not played: {failure}"
                self._on_level()

    def _next(self) -> tuple[Target, Capture, GameLevel] | None:
        with suppress(IndexError):
            return self._waiting.popleft()
        return None

    def _go_on(self) -> None:
        if self._is_stopping:
            raise KeyboardInterrupt

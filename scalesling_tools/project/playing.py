"""`solve --run`: plays each recorded level in one session of its game."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from scalesling_tools.game.agent import StoppedError
from scalesling_tools.game.programs import love_folder
from scalesling_tools.game.starting import open_session
from scalesling_tools.model.errors import RunError, UndecidedError
from scalesling_tools.model.level import Level
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.project.game_levels import by_game
from scalesling_tools.project.saved_wins import SavedWins
from scalesling_tools.project.target import Target
from scalesling_tools.solve.in_game.solving import GameSolver
from scalesling_tools.solve.solving import SolveRequest


def played(targets: Sequence[Target], request: SolveRequest, on_level: Callable[[], object]) -> list[Target]:
    """The same targets, each with what came of playing it. Raises RunError."""
    results = {id(old): new for own in by_game(targets) for old, new in _played(own, request, on_level)}
    return [results.get(id(target), target) for target in targets]


def _played(
    targets: Sequence[Target], request: SolveRequest, on_level: Callable[[], object]
) -> Iterator[tuple[Target, Target]]:
    first, config = targets[0].capture, targets[0].loader.config
    assert first
    if "command" in first.run and love_folder(first.folder, first.run) is None:
        raise RunError(
            "a `command` that writes its own recording cannot be played; leave out --run to solve in our model"
        )
    wins = SavedWins(config)
    with open_session(first.folder, first.run, config.folder, {}) as session:
        solver = GameSolver(session, request)
        for target in targets:
            if target.capture and isinstance(level := next(target.levels()), Level):
                saved, scale = wins.of(level.path, level.fragment, "game"), abs(target.capture.trace.scale[0])
                try:
                    yield (
                        target,
                        replace(target, played=solver.solve(Inspection(level), target.capture.run, saved, scale)),
                    )
                except (UndecidedError, StoppedError) as failure:
                    yield target, replace(target, played=f"the level was not played: {failure}")
            on_level()

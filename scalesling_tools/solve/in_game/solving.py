"""Solves a level in the running game."""

import math
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from scalesling_tools.game.agent import StoppedError
from scalesling_tools.game.entrance import RunConfig
from scalesling_tools.game.session import Session
from scalesling_tools.game.timeline import TrackedBody
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.numbers import plain
from scalesling_tools.model.play import BALL, REPLAY_RATE, Aim, Controls, Demolition, SavedWin, Shot, Solution
from scalesling_tools.model.wording import listed
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.solve.in_game.board import Board, board_of
from scalesling_tools.solve.in_game.controls import controls_of
from scalesling_tools.solve.in_game.player import Attempt, Player
from scalesling_tools.solve.in_game.search import GameSearch
from scalesling_tools.solve.solving import DEFAULT_BUDGET, SolveRequest

# A shot in the game costs many in the model, so without `--budget` a level that is won gets only this many.
_ENOUGH = 40
# Degrees, and shares of the power.
_WRONG_AIMS = ((1, 0), (-1, -0.02))
_NO_TARGET = (
    "none of {} is known to be a target; mark one with `types: {{NAME: {{target: true}}}}`, or give `won` under `run`"
)
_NO_CONTROLS = (
    'no drag launched anything; say how a shot is fired, as with `run: {shoot: "fire($angle, $power)"}`, or give '
    "`launcher` and `projectile`"
)


class GameLevel(NamedTuple):
    """A level to solve, with the settings that run its game."""

    inspection: Inspection
    run: RunConfig
    scale: float
    """The game's units in one of its data's."""


class GameSolver:
    """Solves levels of one game. How it is played is learnt from the `first`, whichever others this one is given."""

    def __init__(
        self, session: Session, request: SolveRequest, first: GameLevel, on_shot: Callable[[], object]
    ) -> None:
        self._session, self._request, self._first, self._on_shot = session, request, first, on_shot

    @cached_property
    def _usual_controls(self) -> Controls | None:
        inspection, run, scale = self._first
        with suppress(UndecidedError, StoppedError):
            found = controls_of(Player(self._session, run, board_of(inspection), self._on_shot), run, None, scale)
            return found[0] if found else None
        return None

    def solve(self, level: GameLevel, saved: SavedWin | None) -> Solution:
        """Search for a win. Raises UndecidedError or StoppedError if the level cannot be played."""
        (inspection, run, scale), request = level, self._request
        board = board_of(inspection)
        if not (board.targets or "won" in run):
            raise UndecidedError(_NO_TARGET.format(listed(sorted({item.type for item in board.items.values()}))))
        player = Player(self._session, run, board, self._on_shot)
        if saved and saved.controls and not request.shots:
            attempt = player.played(saved.controls, saved.aims, afresh=True)
            if request.only_saved or (
                attempt.won and attempt.aims and board.level.stars_for(attempt.score) >= saved.stars
            ):
                return _solution(player, saved.controls, attempt, is_saved=True)
        usual, idle = self._usual_controls, Controls("drag", lead=round(60 * board.level.settings.limits.seconds))
        if (attempt := player.begin(idle, afresh=True)).won:
            return _solution(player, idle, attempt)
        if not (found := controls_of(player, run, usual, scale)):
            raise UndecidedError(_NO_CONTROLS)
        controls, ballistics = found
        if request.shots:
            aims = [Aim(angle - ballistics.bias, ballistics.power_for(speed)) for angle, speed in request.shots]
            return _solution(player, controls, player.played(controls, aims, afresh=True), searched=False)
        search = GameSearch(player, controls, ballistics, request.budget or _ENOUGH, request.budget or DEFAULT_BUDGET)
        if saved and saved.aims:
            search.near(saved.aims)
        difficulty = search.plausible_attempts()
        search.improve()
        attempt, is_steady = search.proved()
        return _solution(
            player,
            controls,
            attempt,
            robustness=search.robustness(attempt.aims, _WRONG_AIMS) if attempt.won else None,
            fewest_shots=min((len(line.aims) for line in search.lines if line.won and attempt.won), default=None),
            difficulty=difficulty,
            never_destroyed=_names(
                board, {rank for rank, item in board.items.items() if item.points} - search.ever_destroyed
            ),
            needs_timing=attempt.won and not is_steady,
        )


def _solution(player: Player, controls: Controls, attempt: Attempt, **more: Any) -> Solution:
    board, won = player.board, attempt.won and bool(attempt.aims)
    values: dict[str, Any] = {
        "won": won,
        "shots": tuple(Shot(round(launch.angle, 1), float(f"{launch.speed:.4g}")) for _, launch in attempt.balls),
        "score": plain(Fraction(attempt.score)),
        "stars": board.level.stars_for(attempt.score) if won else 0,
        "robustness": None,
        "simulations": player.shots_fired,
        "fewest_shots": len(attempt.aims) if won else None,
        "targets_left": _names(board, set(board.targets) - attempt.destroyed),
        "untouched": _names(board, set(board.targets) - player.touched),
        "stars_on_offer": len(board.level.stars.thresholds) if board.level.stars else 0,
        "shots_allowed": board.level.shots,
        "searched": True,
        "wins_itself": attempt.won and not won,
        "has_score": attempt.has_own_score or bool(board.level.total_points),
    }
    return Solution(**values | more, controls=controls, aims=tuple(attempt.aims), replay=_replay(board, attempt))


def _names(board: Board, ranks: set[int]) -> tuple[str, ...]:
    return tuple(board.items[rank].name for rank in sorted(ranks))


def _replay(board: Board, attempt: Attempt) -> Demolition:
    """The game's own recording of an attempt. Each shot is shown until the next is fired."""
    opening, count = attempt.opening, max(round((attempt.opening.world.time - attempt.began) * REPLAY_RATE), 1)
    times = [attempt.began + rank / REPLAY_RATE for rank in range(count)]

    def pose(body: TrackedBody | None, time: float) -> tuple[float, float, float] | None:
        if not (body and body.born <= time < body.died):
            return None
        x, y, angle = body.pose_at(time)
        return x, board.down * y, board.down * math.degrees(angle)

    frames = {item.index: [pose(opening.bodies[rank], time) for time in times] for rank, item in board.items.items()}
    flying = [next((body for body, launch in attempt.balls[::-1] if launch.time <= time), None) for time in times]
    frames[BALL] = list(map(pose, flying, times))
    flights = [
        [place[:2] for place, body in zip(frames[BALL], flying, strict=True) if place and body is ball]
        for ball, _ in attempt.balls
    ]
    radius = attempt.balls[0][0].size / 2 if attempt.balls else 0
    return Demolition(frames, flights, sorted(board.items[rank].index for rank in attempt.destroyed), radius)

"""From a level of the running game to its solution."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from scalesling_tools.game.entrance import Run
from scalesling_tools.game.session import Session
from scalesling_tools.game.timeline import Body
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.numbers import plain
from scalesling_tools.model.play import BALL, REPLAY_RATE, Aim, Controls, Demolition, SavedWin, Shot, Solution
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.solve.in_game.board import Board, board_of
from scalesling_tools.solve.in_game.controls import controls_of
from scalesling_tools.solve.in_game.player import Attempt, Player
from scalesling_tools.solve.in_game.search import Search
from scalesling_tools.solve.solving import DEFAULT_BUDGET, SolveRequest

# A shot in the game costs many in the model, so without `--budget` a level that is won gets only this many.
_ENOUGH = 45
# Degrees, and shares of the power.
_WRONG_AIMS = ((1, 0), (-1, 0), (0, -0.02))
_NO_TARGET = (
    "nothing in this level is known to be a target; mark one with `types: {NAME: {target: true}}`, or give `won` "
    "under `run`"
)
_NO_CONTROLS = (
    'no drag launched anything; say how a shot is fired, as with `run: {shoot: "fire($angle, $power)"}`, or give '
    "`launcher` and `projectile`"
)


class GameSolver:
    """Solves the levels of one game in turn. How it is played is found once."""

    def __init__(self, session: Session, request: SolveRequest, on_shot: Callable[[], object] = lambda: None) -> None:
        self._session, self._request, self._on_shot = session, request, on_shot
        self._controls: Controls | None = None

    def solve(self, inspection: Inspection, run: Run, saved: SavedWin | None, scale: float) -> Solution:
        """Raises UndecidedError or StoppedError where it cannot be played."""
        board, request = board_of(inspection), self._request
        if not (board.targets or "won" in run):
            raise UndecidedError(_NO_TARGET)
        player = Player(self._session, run, board, self._on_shot)
        if saved and saved.controls and not request.shots:
            attempt = player.played(saved.controls, saved.aims)
            if attempt.won and attempt.aims and board.stars_for(attempt.score) >= saved.stars:
                return _solution(player, saved.controls, attempt, is_saved=True)
        idle = Controls("drag", lead=round(60 * board.level.settings.limits.seconds))
        if (attempt := player.begin(idle)).won:
            return _solution(player, idle, attempt)
        if not (found := controls_of(player, run, self._controls, scale)):
            raise UndecidedError(_NO_CONTROLS)
        controls, ballistics = found
        self._controls = self._controls or controls
        if request.shots:
            aims = [Aim(angle - ballistics.bias, ballistics.power_for(speed)) for angle, speed in request.shots]
            return _solution(player, controls, player.played(controls, aims, afresh=True), searched=False)
        search = Search(player, controls, ballistics, request.budget or _ENOUGH, request.budget or DEFAULT_BUDGET)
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
        "stars": board.stars_for(attempt.score) if won else 0,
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

    def pose(body: Body | None, time: float) -> tuple[float, float, float] | None:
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

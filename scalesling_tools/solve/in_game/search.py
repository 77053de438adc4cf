"""The search for a win in the running game. Every line of play that it compares was played there."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from scalesling_tools.model.play import AIM_ERROR, PLAUSIBLE_ATTEMPTS, Aim, Controls, Difficulty
from scalesling_tools.solve.in_game.flights import Ballistics
from scalesling_tools.solve.in_game.player import Attempt, Player

# Where the level does not say how many shots it gives, and the game never refuses one.
MOST_SHOTS = 6
_LEAST_POWER = 0.45
_NEAR_TRIES, _MOST_FINALISTS = 6, 4


class Line(NamedTuple):
    aims: tuple[Aim, ...]
    won: bool
    score: float
    targets_left: int


class Search:
    """`enough` is the shots to spend once there is a win, and `budget` the most to spend without one."""

    def __init__(self, player: Player, controls: Controls, ballistics: Ballistics, enough: int, budget: int) -> None:
        self._player, self._board, self._controls, self._ballistics = player, player.board, controls, ballistics
        self._enough, self._budget = (player.shots_fired + count for count in (enough, budget))
        self._shots, self._dice = player.board.level.shots or MOST_SHOTS, Random(0)
        self.lines: list[Line] = []
        self.ever_destroyed: set[int] = set()

    def near(self, aims: Sequence[Aim]) -> None:
        """Small changes to a line that used to win."""
        for _ in range(_NEAR_TRIES):
            if self._may_go_on():
                self._play([self._varied(aim, 0.5) for aim in aims])

    def plausible_attempts(self) -> Difficulty:
        """Whole games by a player who aims each shot at a target, a little wrongly. They begin the search too."""
        results: list[bool] = []
        while len(results) < PLAUSIBLE_ATTEMPTS and self._player.shots_fired < self._budget:
            results.append(self._play([]).won)
        return Difficulty(sum(results), len(results))

    def improve(self) -> None:
        """Keep the first shots of a good line, and vary or replace the next."""
        for _ in range(self._budget):
            if not self._may_go_on():
                return
            aims = self._dice.choice(sorted(self.lines, key=self._merit)[-3:]).aims
            kept = self._dice.randrange(len(aims) + (len(aims) < self._shots and not self._has_won())) if aims else 0
            varied = [self._varied(aim, 1) for aim in aims[kept : kept + 1] if self._dice.random() < 0.4]
            self._play([*aims[:kept], *varied], is_clever=True)

    def proved(self) -> tuple[Attempt, bool]:
        """The best line, played again from a fresh start, and whether it held for a slower player too.

        A win that holds at any pace comes before a better one that does not.
        """
        ranked = sorted(set(self.lines), key=self._merit, reverse=True)
        wins = [line for line in ranked if line.won][:_MOST_FINALISTS]
        first = None
        for line in wins:
            attempt = self._player.played(self._controls, line.aims, afresh=True)
            if attempt.won:
                slow = self._player.played(self._controls, line.aims, slowly=True)
                if (slow.won, slow.score) == (True, attempt.score):
                    return attempt, True
                first = first or attempt
        return first or self._player.played(self._controls, ranked[0].aims if ranked else (), afresh=True), False

    def robustness(self, aims: Sequence[Aim], errors: Sequence[tuple[float, float]]) -> float:
        tries = ([Aim(angle + turn, min(power * (1 + share), 1)) for angle, power in aims] for turn, share in errors)
        return sum(self._player.played(self._controls, own).won for own in tries) / len(errors)

    def _has_won(self) -> bool:
        return any(line.won for line in self.lines)

    def _may_go_on(self) -> bool:
        stars = self._board.level.stars
        is_best = any(
            line.won and line.score >= max(stars.thresholds if stars else (), default=0) for line in self.lines
        )
        return not is_best and self._player.shots_fired < (self._enough if self._has_won() else self._budget)

    def _merit(self, line: Line) -> tuple[object, ...]:
        return line.won, -line.targets_left, line.score, -len(line.aims), line.aims

    def _play(self, first: Sequence[Aim], is_clever: bool = False) -> Line:
        attempt = self._player.played(self._controls, first)
        while not attempt.is_over and len(attempt.aims) < self._shots:
            self._player.take_turn(attempt, self._controls, self._next_aim(attempt, is_clever))
            if attempt.is_over and not attempt.won and attempt.aims:
                # The game has no more to give. It may only have been slow, so the count is never set below what won.
                self._shots = max(len(own) for own in (attempt.aims, *(line.aims for line in self.lines)))
        self.ever_destroyed |= attempt.destroyed
        left = len(set(self._board.targets) - attempt.destroyed)
        self.lines.append(Line(tuple(attempt.aims), attempt.won, attempt.score, left))
        return self.lines[-1]

    def _next_aim(self, attempt: Attempt, is_clever: bool) -> Aim:
        """A clever player also aims at what holds a target up, and at points while there are shots to spare."""
        board, dice = self._board, self._dice
        standing = [
            rank for rank, item in board.items.items() if rank not in attempt.destroyed and (item.loose or item.points)
        ]
        marks = [rank for rank in board.targets if rank not in attempt.destroyed] or standing or list(board.items)
        if is_clever:
            has_spare = self._has_won() and self._shots - len(attempt.aims) > len(marks)
            scoring = [rank for rank in standing if board.items[rank].points and rank not in marks]
            supports = [rank for rank in board.supports.get(dice.choice(marks), ()) if rank in standing]
            marks = (scoring if has_spare else supports if dice.random() < 0.4 else []) or marks
        power = 1 if dice.random() < 0.6 else dice.uniform(_LEAST_POWER, 1)
        place = attempt.place_of(dice.choice(marks), board.down)
        angles = self._ballistics.angles_to(place, power)
        power, angles = (power, angles) if len(angles) > 1 else (1, self._ballistics.angles_to(place, 1))
        return self._varied(Aim(angles[0] if dice.random() < 0.65 else angles[-1], power), 0.5 if is_clever else 1)

    def _varied(self, aim: Aim, share: float) -> Aim:
        turn, pull = (self._dice.gauss(0, share * error) for error in AIM_ERROR)
        return Aim(round(aim.angle + turn, 1), round(min(max(aim.power * (1 + pull), _LEAST_POWER), 1), 3))

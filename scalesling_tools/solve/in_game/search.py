"""Searches for a win in the running game. Every sequence of shots that it compares was played there."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from scalesling_tools.model.play import AIM_ERROR, PLAUSIBLE_ATTEMPTS, Aim, Controls, Difficulty
from scalesling_tools.solve.in_game.flights import Ballistics
from scalesling_tools.solve.in_game.player import Attempt, Player
from scalesling_tools.solve.in_game.ranking import promising_shots

# Where the level does not say how many shots it gives, and the game never refuses one.
MOST_SHOTS = 6
_LEAST_POWER = 0.45
_NEAR_TRIES, _BEST_TRIED, _MOST_FINALISTS, _MORE_SHOTS = 6, 2, 6, 40
# The frames that other players might add before each shot.
_DAWDLES = (97, 14)
# The share of shots that go anywhere, to find a bounce or a roll. It is larger while no target has been touched.
_BLIND, _BLIND_IF_UNTOUCHED = 0.1, 0.7


class PlayedShots(NamedTuple):
    """A sequence of shots that was played in the game, and its result."""

    aims: tuple[Aim, ...]
    won: bool
    score: float
    targets_left: int


class GameSearch:
    """The search in one level. It spends `enough` shots once it has a win, and at most `budget` without one."""

    def __init__(self, player: Player, controls: Controls, ballistics: Ballistics, enough: int, budget: int) -> None:
        self._player, self._board, self._controls, self._ballistics = player, player.board, controls, ballistics
        self._enough, self._budget = (player.shots_fired + count for count in (enough, budget))
        self._shots, self._dice = player.board.level.shots or MOST_SHOTS, Random(0)
        self.lines: list[PlayedShots] = []
        self._wants_more = False
        self.ever_destroyed: set[int] = set()

    def near(self, aims: Sequence[Aim]) -> None:
        """Try small changes to a sequence of shots that used to win."""
        for _ in range(_NEAR_TRIES):
            if self._may_go_on():
                self._play([self._varied(aim, 0.5) for aim in aims])

    def plausible_attempts(self) -> Difficulty:
        """Play whole games as a player who aims at targets, a little wrongly, and count the wins."""
        results: list[bool] = []
        while len(results) < PLAUSIBLE_ATTEMPTS and self._player.shots_fired < self._budget:
            results.append(self._play([]).won)
        return Difficulty(sum(results), len(results))

    def improve(self) -> None:
        """Keep the first shots of a good line, and vary or replace the next. With no win, ask the model first."""
        for aim in () if self._has_won() or not self._may_go_on() else promising_shots(self._board, self._ballistics):
            self._play([aim], is_clever=True)
        for _ in range(self._budget):
            if not self._may_go_on():
                return
            aims = self._dice.choice(sorted(self.lines, key=self._merit)[-3:]).aims
            kept = self._dice.randrange(len(aims) + (len(aims) < self._shots and not self._has_won())) if aims else 0
            varied = [self._varied(aim, 1) for aim in aims[kept : kept + 1] if self._dice.random() < 0.4]
            self._play([*aims[:kept], *varied], is_clever=True)

    def proved(self) -> tuple[Attempt, bool]:
        """The best line, played again from a fresh start, and whether it held at other paces too.

        A win that holds at any pace comes before a better one that does not, and is worth a longer search.
        """
        tried: set[PlayedShots] = set()
        for is_last_round in (False, False, True):
            wins = sorted((line for line in set(self.lines) - tried if line.won), key=self._merit, reverse=True)
            # Each shot adds to the chaos, so the shortest lines are the likeliest to hold.
            for line in [*wins[:_BEST_TRIED], *sorted(wins[_BEST_TRIED:], key=lambda win: len(win.aims))][
                :_MOST_FINALISTS
            ]:
                tried.add(line)
                if attempt := self._if_steady(line):
                    return attempt, True
            if wins and not is_last_round:
                self._enough, self._wants_more = min(self._player.shots_fired + _MORE_SHOTS, self._budget), True
                self.improve()
        for line in sorted(tried, key=self._merit, reverse=True)[:_MOST_FINALISTS]:
            if (attempt := self._player.played(self._controls, line.aims, afresh=True)).won:
                return attempt, False
        best = max((line for line in self.lines if not line.won), key=self._merit, default=None)
        return self._player.played(self._controls, best.aims if best else (), afresh=True), False

    def _if_steady(self, line: PlayedShots) -> Attempt | None:
        score = None
        for dawdle in (*_DAWDLES, 0):
            attempt = self._player.played(self._controls, line.aims, afresh=not dawdle, dawdle=dawdle)
            if not attempt.won or score not in (None, attempt.score):
                return None
            score = attempt.score
        return attempt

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
        return (self._wants_more or not is_best) and self._player.shots_fired < (
            self._enough if self._has_won() else self._budget
        )

    def _merit(self, line: PlayedShots) -> tuple[object, ...]:
        return line.won, -line.targets_left, line.score, -len(line.aims), line.aims

    def _play(self, first: Sequence[Aim], is_clever: bool = False) -> PlayedShots:
        attempt = self._player.played(self._controls, first)
        while not attempt.is_over and len(attempt.aims) < self._shots:
            self._player.take_turn(attempt, self._controls, self._next_aim(attempt, is_clever))
            if attempt.is_over and not attempt.won and attempt.aims:
                # The game has no more to give. It may only have been slow, so the count is never set below what won.
                self._shots = max(len(own) for own in (attempt.aims, *(line.aims for line in self.lines)))
        self.ever_destroyed |= attempt.destroyed
        left = len(set(self._board.targets) - attempt.destroyed)
        self.lines.append(PlayedShots(tuple(attempt.aims), attempt.won, attempt.score, left))
        return self.lines[-1]

    def _next_aim(self, attempt: Attempt, is_clever: bool) -> Aim:
        """A clever player also aims at what holds a target up, and at points while there are shots to spare."""
        board, dice = self._board, self._dice
        standing = [
            rank for rank, item in board.items.items() if rank not in attempt.destroyed and (item.loose or item.points)
        ]
        marks = [rank for rank in board.targets if rank not in attempt.destroyed] or standing or list(board.items)
        if is_clever and dice.random() < (_BLIND if self._player.touched & {*marks} else _BLIND_IF_UNTOUCHED):
            angle, is_left = (
                dice.uniform(-45, 85),
                attempt.place_of(marks[0], board.down)[0] < self._ballistics.start[0],
            )
            return self._varied(Aim(180 - angle if is_left else angle, dice.uniform(_LEAST_POWER, 1.2)), 0)
        if is_clever:
            has_spare = self._has_won() and not self._wants_more and self._shots - len(attempt.aims) > len(marks)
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

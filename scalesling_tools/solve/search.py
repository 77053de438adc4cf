"""Searches for a win in our own simulation, by repeatedly extending the best few sequences of shots."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from statistics import fmean

from scalesling_tools.model.play import PLAUSIBLE_ATTEMPTS, Difficulty, Shot
from scalesling_tools.physics.simulation.reference.shot_simulator import Position
from scalesling_tools.solve.aims import Aims
from scalesling_tools.solve.game import ROUGH_TRIES, Game

_LINES_KEPT = 2
_FEWEST_TRIES, _PASSES = 6, 5
# The shares of tries that vary a good shot, and of the budget that is kept for telling wins from flukes.
_REFINING, _TESTING = 0.3, 0.25
_MOST_FINALISTS = 5


@dataclass(eq=False)
class ShotSequence:
    """A sequence of shots, with the position and score that it leads to."""

    shots: tuple[Shot, ...]
    position: Position
    score: Fraction
    won: bool
    near_misses: float = 0
    """For each target that is left, how near its hardest hit in the last turn came to destroying it."""
    onward: "dict[Shot, ShotSequence]" = field(default_factory=dict)
    robustness: float | None = None


class ModelSearch:
    """The search in one level, within a budget of shots."""

    def __init__(self, game: Game, aims: Aims, shots: int, budget: int, on_shot: Callable[[], object]) -> None:
        self._game, self._aims, self._shots, self._budget, self._on_shot = game, aims, shots, budget, on_shot
        self._root = ShotSequence((), game.start, game.score(game.start, 0), game.is_won(game.start))
        self._lines = [self._root]
        self.wins = [self._root] if self._root.won else []
        self.simulations = 0
        self.touched = set(game.start.gone)

    @property
    def destroyed(self) -> set[int]:
        return {index for line in self._lines for index in line.position.gone}

    def best(self, old: Sequence[Shot] = ()) -> ShotSequence:
        """The best win, or else the line that came nearest to one. The `old` line used to win, and is varied first."""
        for _ in range(min(_FEWEST_TRIES, self._budget // (2 * len(old))) if 0 < len(old) <= self._shots else 0):
            self._is_a_win(list(map(self._aims.near, old)))
        tries = max(_FEWEST_TRIES, self._budget // (_PASSES * self._shots))
        # A pass that finds nothing new to try still counts, so that the search ends.
        for rank in range(self._budget if self._game.targets and not self._root.won else 0):
            if self._left() <= 0 or self._is_perfect():
                break
            self._pass(tries, for_points=bool(self.wins), width=1 if rank == 0 and self._shots > 2 else _LINES_KEPT)
        return self._most_robust() if self.wins else max(self._lines, key=self._nearness)

    def _left(self) -> int:
        """Return how many shots the search may still spend."""
        on_offer = len(self._game.level.stars.thresholds) if self._game.level.stars else 0
        content = any(self._game.level.stars_for(win.score) == on_offer for win in self.wins)
        return (
            self._budget
            - self.simulations
            - (int(_TESTING * self._budget) if content or (self.wins and self._shots <= 3) else 0)
        )

    def _is_perfect(self) -> bool:
        perfect = [win for win in self.wins if win.score >= self._game.level.best_score and len(win.shots) == 1]
        return len(perfect) >= _MOST_FINALISTS

    def _pass(self, tries: int, for_points: bool, width: int) -> None:
        value, beam = self._promise if for_points else self._nearness, [self._root]
        for _ in range(self._shots):
            for line in beam:
                for _ in range(min(math.ceil(tries / len(beam)), self._left())):
                    self._extend(line, self._next_shot(line, value, for_points))
            if self.wins and not for_points:
                return
            onward = sorted(
                (next_line for line in beam for next_line in line.onward.values() if not next_line.won), key=value
            )
            # Lines that have destroyed the same things are much the same line.
            beam = list({line.position.gone: line for line in onward}.values())
            beam = sorted(beam, key=value, reverse=True)[:width]

    def _next_shot(self, line: ShotSequence, value: Callable[[ShotSequence], float], for_points: bool) -> Shot:
        dice, best = self._aims.random, sorted(line.onward.values(), key=value)[-3:]
        if len(line.onward) >= _FEWEST_TRIES and dice.random() < _REFINING:
            return self._aims.near(dice.choice(best).shots[-1])
        targets = len(self._game.targets - line.position.gone)
        spare = self._shots - len(line.shots) > targets or self._shots <= 2
        return self._aims.fresh(line.position, for_points and spare and dice.random() < 0.8)

    def _extend(self, line: ShotSequence, shot: Shot) -> ShotSequence:
        if shot not in line.onward:
            game, turn = self._game, self._game.fire(line.position, shot)
            self.simulations += 1
            self._on_shot()
            self.touched.update(turn.hits, turn.after.gone, moved_in(game, line.position, turn.after))
            left = game.targets - turn.after.gone
            near_misses = sum(min(1, turn.hits.get(index, 0) / game.simulator.strengths[index]) for index in left)
            shots = (*line.shots, shot)
            new = ShotSequence(
                shots, turn.after, game.score(turn.after, len(shots)), game.is_won(turn.after), near_misses
            )
            line.onward[shot] = new
            self._lines.append(new)
            self.wins += [new] if new.won else []
        return line.onward[shot]

    def _share(self, line: ShotSequence) -> float:
        return float(line.score / (self._game.level.best_score or 1))

    def _nearness(self, line: ShotSequence) -> float:
        """Score how near a sequence comes to winning. Points count a little, since they clear the way."""
        left = len(self._game.targets - line.position.gone)
        return -left + 0.2 * line.near_misses / (left or 1) + 0.5 * self._share(line) - 0.001 * len(line.shots)

    def _promise(self, line: ShotSequence) -> float:
        """Score how worthwhile it is to extend a sequence. Targets count as points while shots remain for them."""
        game = self._game
        left = game.targets - line.position.gone
        later = float(sum(game.layout.item(index).points for index in left) / (game.level.best_score or 1))
        return self._share(line) + 0.8 * later - 0.2 * max(0, len(left) - (self._shots - len(line.shots)))

    def _most_robust(self) -> ShotSequence:
        def merit(win: ShotSequence) -> tuple[float, ...]:
            return (
                self._game.level.stars_for(win.score),
                (1 + (win.robustness or 0)) * (0.1 + self._share(win)),
                -len(win.shots),
            )

        def company(win: ShotSequence) -> int:
            """A win with others close beside it is likely to be no fluke."""
            alike = (other.shots for other in self.wins if len(other.shots) == len(win.shots))
            return sum(
                all(abs(a.angle - b.angle) < 2 for a, b in zip(win.shots, other_shots, strict=True))
                for other_shots in alike
            )

        ranked = sorted(self.wins, key=lambda win: (merit(win), company(win)), reverse=True)
        ranked = [win for win in ranked[:40] if merit(win)[0] == merit(ranked[0])[0]]
        finalists = [ranked[0], *sorted(ranked[1:], key=lambda win: (len(win.shots), -company(win)))]
        for win in finalists:
            if self._budget - self.simulations < ROUGH_TRIES * len(win.shots) or len(ranked) == 1:
                continue
            win.robustness = fmean(self._is_a_win(aims) for aims in self._game.rough_aims(win.shots))
            if win.robustness == 1 and win.score == ranked[0].score:
                break
        return max(finalists, key=merit)

    def _is_a_win(self, shots: Sequence[Shot]) -> bool:
        line = self._root
        for shot in shots:
            line = line if line.won else self._extend(line, shot)
        return line.won


def difficulty_of(game: Game, aims: Aims, shots: int) -> Difficulty:
    wins = 0
    for _ in range(PLAUSIBLE_ATTEMPTS):
        position = game.start
        for _ in range(shots):
            position = position if game.is_won(position) else game.fire(position, aims.plausible(position)).after
        wins += game.is_won(position)
    return Difficulty(wins, PLAUSIBLE_ATTEMPTS)


def moved_in(game: Game, before: Position, after: Position) -> Iterator[int]:
    for index in game.targets & after.poses.keys():
        old = before.poses.get(index, game.layout.bodies[index].solid.pose)
        if math.dist(old[:2], after.poses[index][:2]) > game.layout.limits.drift:
            yield index

"""The data of `solve`: shots, controls, wins and replays."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from scalesling_tools.model.numbers import in_full
from scalesling_tools.model.shapes import Vec

# How far off a fair player's aim usually is: in degrees, and as a share of the power.
AIM_ERROR = 2.0, 0.04
PLAUSIBLE_ATTEMPTS = 12
BALL = -2
"""Stands for the projectile among a replay's objects."""
REPLAY_RATE = 30


class Shot(NamedTuple):
    """One shot in our own simulation."""

    angle: float
    """Degrees above the horizontal to the right, so that 135 is up and to the left."""
    speed: float

    def __str__(self) -> str:
        return f"{in_full(self.angle)}@{in_full(self.speed)}"


class Aim(NamedTuple):
    """A shot as a player makes it in the game."""

    angle: float
    power: float
    """From 0 to 1."""


class Controls(NamedTuple):
    """How a shot is fired in the running game."""

    kind: str
    """`drag`; `shoot`, for the config's statement; or `launch`, to put the config's projectile into its world."""
    press: Vec = (0, 0)
    """In the window's pixels, as is `pull`."""
    pull: float = 0
    """How long a drag gives full power. It is negative where the shot goes the way of the drag."""
    lead: int = 0
    """The frames to wait before the first shot."""
    turn: int = 0
    """The frames from one shot until the game takes another."""

    def drag_for(self, aim: Aim) -> tuple[Vec, Vec]:
        (x, y), length, turn = self.press, self.pull * aim.power, math.radians(aim.angle)
        return (round(x), round(y)), (round(x - length * math.cos(turn)), round(y + length * math.sin(turn)))


class SavedWin(NamedTuple):
    """A win that `solve` saved, with what is needed to play it again."""

    score: float
    stars: int
    shots: tuple[Shot, ...]
    aims: tuple[Aim, ...]
    controls: Controls | None


class Difficulty(NamedTuple):
    """How many whole games were won, by a player who aims at the targets with a fair player's error."""

    wins: int
    attempts: int

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 90% interval for the share that would win."""
        z, count = 1.645, self.attempts
        middle = (self.wins + z * z / 2) / (count + z * z)
        reach = z * math.sqrt(self.wins * (count - self.wins) / count + z * z / 4) / (count + z * z)
        return max(middle - reach, 0), min(middle + reach, 1)


class Demolition(NamedTuple):
    """A replay of some shots. A line of play, frame by frame. Objects go by their place in the file."""

    frames: Mapping[int, Sequence[tuple[float, float, float] | None]]
    """None while a body is not there."""
    flights: Sequence[Sequence[Vec]]
    destroyed: Sequence[int]
    ball_radius: float


@dataclass(frozen=True, slots=True)
class Solution:
    """A win, or else the best try."""

    won: bool
    shots: tuple[Shot, ...]
    score: float
    stars: int
    robustness: float | None
    """The share of slightly wrong aims that still win."""
    simulations: int
    fewest_shots: int | None
    """The fewest shots in any win that was found."""
    targets_left: tuple[str, ...]
    untouched: tuple[str, ...]
    """The targets that no shot that was tried so much as moved."""
    stars_on_offer: int
    shots_allowed: int | None
    searched: bool
    openings: tuple[tuple[str, float, float], ...] = ()
    """Each untouched target that the ball is too wide to get to, with the widest opening and the ball's width."""
    difficulty: Difficulty | None = None
    never_destroyed: tuple[str, ...] = ()
    """What scores, and outlasted every line that was tried."""
    wins_itself: bool = False
    is_saved: bool = False
    """Whether it is the saved win, which still holds."""
    has_score: bool = True
    controls: Controls | None = None
    """If it was played in the game, as are the rest."""
    aims: tuple[Aim, ...] = ()
    needs_timing: bool = False
    """Whether a player who waits longer between shots gets another result."""
    replay: Demolition | None = field(default=None, repr=False)

    @property
    def played_in(self) -> str:
        return "game" if self.controls else "model"

    @property
    def where(self) -> str:
        return "in the game" if self.controls else "in our model"

    @property
    def drags(self) -> list[tuple[Vec, Vec]]:
        return list(map(self.controls.drag_for, self.aims)) if self.controls and self.controls.kind == "drag" else []

"""Shots, and what came of them."""

from dataclasses import dataclass
from typing import NamedTuple

from scalesling_tools.model.numbers import in_full


class Shot(NamedTuple):
    angle: float
    """Degrees above the horizontal to the right, so that 135 is up and to the left."""
    speed: float

    def __str__(self) -> str:
        return f"{in_full(self.angle)}@{in_full(self.speed)}"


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

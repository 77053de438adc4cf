"""What a running game did with a level."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from scalesling_tools.model.shapes import Shape, Vec
from scalesling_tools.model.source import Span

# A game that makes up levels for ever is followed this far.
MOST_LEVELS = 100


class Mismatch(NamedTuple):
    """How a body differs from what the game's own data or code asked for."""

    asked: Shape
    shift: Vec | None
    """From where it was asked for to where it is."""
    made_at: Span | None
    """The code that sized it."""
    is_rescaled: bool
    is_in_data: bool
    """Whether its record has the size, and not only the code that made it."""


class Hurt(NamedTuple):
    """A score, or a body's health, that changed before any shot."""

    object: str | None
    """None for a score."""
    name: str
    before: float
    after: float


class Screenshot(NamedTuple):
    """The game's own picture of a level as it opens, and where its corners are in the level."""

    image: str
    """A `data:` URL."""
    top_left: Vec
    bottom_right: Vec


class Recorded(NamedTuple):
    """The game's own first seconds, in the native frame. Objects go by their names."""

    engine: str
    version: str
    times: Sequence[float]
    poses: Mapping[str, Sequence[tuple[float, float, float]]]
    """Each loose object's x, y and degrees at each of the times, for as long as it lasted."""
    is_opening: bool = False
    """Whether it is only whatever level the game opens with."""
    mismatches: Mapping[str, Mismatch] = {}
    hurts: Sequence[Hurt] = ()
    ranks: Mapping[str, int] = {}
    """Each object's place among the recording's bodies."""
    screenshot: Screenshot | None = None

    def destroyed_at(self, name: str) -> float | None:
        return self.times[count] if (count := len(self.poses[name])) < len(self.times) else None

"""What a running game did with a level."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

# A game that makes up levels for ever is followed this far.
MOST_LEVELS = 100


class Recorded(NamedTuple):
    """The game's own first seconds, in the native frame. Objects go by their names."""

    engine: str
    version: str
    times: Sequence[float]
    poses: Mapping[str, Sequence[tuple[float, float, float]]]
    """Each loose object's x, y and degrees at each of the times, for as long as it lasted."""
    is_opening: bool = False
    """Whether it is only whatever level the game opens with."""

    def destroyed_at(self, name: str) -> float | None:
        return self.times[count] if (count := len(self.poses[name])) < len(self.times) else None

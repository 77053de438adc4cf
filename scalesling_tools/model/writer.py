"""How a level is written back. Each reader brings a writer, which is the inverse of its own transform."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from scalesling_tools.model.shapes import Vec
from scalesling_tools.model.source import Edit

if TYPE_CHECKING:
    from scalesling_tools.model.level import Level, LevelObject

ValueKey = tuple[int, str]
"""An object's index and one of its native keys."""


class Move(NamedTuple):
    """A change to an object's x, y and angle, in the native frame."""

    dx: float = 0
    dy: float = 0
    turn: float = 0


class UnwritableError(Exception):
    """A change that the file has no safe way to hold. `keys` are the values that are in the way, if some are."""

    def __init__(self, reason: str, keys: Iterable[ValueKey] = ()) -> None:
        super().__init__(reason)
        self.keys = frozenset(keys)


class Writer:
    """Turns changes to the level that it came with into edits of the text. This one can make none."""

    adds_records = False

    def edits(
        self, level: "Level", moves: Mapping[int, Move], shifts: Mapping[int, tuple[Vec, Vec]], decimals: int
    ) -> list[Edit]:
        """For objects and their joints at once."""
        return self.move(level, moves, decimals) + self.move_joints(level, shifts, decimals)

    def move(self, level: "Level", moves: Mapping[int, Move], decimals: int) -> list[Edit]:
        """`moves` go by the objects' indices. A length is written to this many decimals."""
        raise UnwritableError("positions are never written in this format")

    def move_joints(self, level: "Level", shifts: Mapping[int, tuple[Vec, Vec]], decimals: int) -> list[Edit]:
        """How far both ends of each joint go. Nothing is needed where an anchor is given about its body."""
        return []

    def set_stars(self, level: "Level", thresholds: Sequence[int]) -> list[Edit]:
        raise UnwritableError("stars are never written in this format")

    def copy(self, level: "Level", item: "LevelObject", new_id: str | None) -> list[Edit]:
        """A second record just like an object's, but for its identities, straight after it."""
        raise UnwritableError("records are never added to a game's own format, only numbers changed")

    def resize(self, level: "Level", item: "LevelObject", key: str, length: float) -> list[Edit]:
        raise UnwritableError("sizes are never written in this format")

    def identities(self, item: "LevelObject") -> list[str]:
        """The keys that a copy of an object leaves out."""
        return []

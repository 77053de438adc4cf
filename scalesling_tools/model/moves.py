"""A change to an object, and the error for one that its file cannot hold."""

from collections.abc import Iterable
from typing import NamedTuple

ValueKey = tuple[int, str]
"""An object's index and one of its native keys."""


class Move(NamedTuple):
    """A change to an object's x, y and angle, in the native frame."""

    dx: float = 0
    dy: float = 0
    turn: float = 0


class UnwritableError(Exception):
    """A change cannot be written safely to the file. `keys` are the values that are in the way."""

    def __init__(self, reason: str, keys: Iterable[ValueKey] = ()) -> None:
        super().__init__(reason)
        self.keys = frozenset(keys)

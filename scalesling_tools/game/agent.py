"""The interface to an agent, the code of ours that runs inside a game. docs/development.md describes the protocol."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple, Protocol

FRAMES_PER_SECOND = 60
Message = dict[str, Any]
Stack = Sequence[Mapping[str, Any]]
"""Calls in the game's own files, innermost first, as a recording has them."""


class ErrorKind(StrEnum):
    EXCEPTION = "exception"
    """The game threw, and may have gone on."""
    SCRIPT = "script"
    """One of its scripts did not load."""
    REQUEST = "request"
    """It asked for something outside its folder, which was refused."""
    EVALUATION = "evaluation"
    """Code that we sent failed."""
    EXIT = "exit"
    TIMEOUT = "timeout"
    NO_LEVEL = "no-level"


class GameError(NamedTuple):
    """An error that the agent reported from inside the game."""

    kind: ErrorKind
    message: str
    stack: Stack = ()


class StoppedError(Exception):
    """The game can give no more of this level."""

    def __init__(self, kind: ErrorKind, message: str, stack: Stack = ()) -> None:
        super().__init__(message)
        self.error = GameError(kind, message, stack)


class Agent(Protocol):
    """One game, which can be started any number of times."""

    engines: str
    """The physics engines that it can see, in words."""
    can_pin: bool
    """Whether `start` honours a `pin`."""

    def start(self, run: Mapping[str, Any]) -> None:
        """Start the game afresh, as this `run` section says. Nothing of an earlier start is left."""

    def ask(self, command: Message, seconds: float) -> Message:
        """Send a command, and return the answer.

        Raises StoppedError if the game has ended, and TimeoutError if it gives no answer in time.
        """

    def stop(self) -> None: ...

    def other_engine(self) -> str | None:
        """A physics engine that the game has loaded, and that cannot be recorded."""

"""Every body that a game has stepped since it started, and where each was at each step."""

import math
from bisect import bisect_right
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, NamedTuple

from scalesling_tools.game.agent import Message

GamePose = tuple[float, float, float]
"""x, y and radians, in the game's own axes."""


class Push(NamedTuple):
    """A change that the game's own code made to a body between two steps."""

    time: float
    dx: float
    dy: float
    speed_before: float
    """Along x, as is the speed after."""
    speed_after: float


@dataclass(eq=False)
class TrackedBody:
    """One body of a running game, with its whole history."""

    id: str
    born: float
    """In its world's seconds, as are all its times."""
    states: list[tuple[float, Message]] = field(default_factory=list)
    """Its description, each time that its shape or its freedom changed."""
    poses: list[tuple[float, GamePose]] = field(default_factory=list)
    """Only the changes."""
    pushes: list[Push] = field(default_factory=list)
    died: float = math.inf

    def state_at(self, time: float) -> Message:
        return self.states[max(bisect_right(self.states, time, key=itemgetter(0)) - 1, 0)][1]

    def pose_at(self, time: float) -> GamePose:
        return self.poses[max(bisect_right(self.poses, time, key=itemgetter(0)) - 1, 0)][1]

    def travel(self, start: float, end: float) -> float:
        return math.dist(self.pose_at(start)[:2], self.pose_at(end)[:2])

    def is_loose_at(self, time: float) -> bool:
        return self.born <= time < self.died and not self.state_at(time).get("static")

    @property
    def builders(self) -> list[str]:
        """The names of the game's functions that were under way as it was made."""
        return [call["in"].rpartition(".")[2] for call in self.states[0][1].get("stack") or () if call.get("in")]

    @property
    def freed(self) -> float:
        """When it was first loose."""
        return next((time for time, state in self.states if not state.get("static")), math.inf)

    @property
    def size(self) -> float:
        """The side of a square as large as the box around it."""
        corners = [
            (x + side * shape.get("radius", 0), y + side * shape.get("radius", 0))
            for shape in self.states[-1][1]["shapes"]
            for x, y in shape["points"]
            for side in (-1, 1)
        ]
        return math.sqrt(math.prod(max(axis) - min(axis) for axis in zip(*corners, strict=True))) if corners else 0


@dataclass(eq=False)
class TrackedWorld:
    """One physics world of a running game, with its whole history."""

    bodies: dict[str, TrackedBody] = field(default_factory=dict)
    settings: list[tuple[float, Message]] = field(default_factory=list)
    """Its engine, gravity and joints, each time that its bodies or joints changed."""
    times: list[float] = field(default_factory=list)
    left_out: set[str] = field(default_factory=set)
    """The bodies whose positions are not numbers."""
    screenshots: list[Message] = field(default_factory=list)
    """What the game painted just after it made bodies, if it was asked to paint."""
    last_frame: int = 0
    """The game's frame in which it was last stepped."""

    @property
    def time(self) -> float:
        return self.times[-1] if self.times else -math.inf

    def settings_at(self, time: float) -> Message:
        return self.settings[max(bisect_right(self.settings, time, key=itemgetter(0)) - 1, 0)][1]

    def forget_the_past(self) -> None:
        """Take each body that is there now as new, just as it is now."""
        now = self.time
        for body in self.bodies.values():
            body.born, body.pushes = now, []
            body.states = [(now, {**body.state_at(now), "stack": body.states[0][1].get("stack")})]
            body.poses = [(now, body.pose_at(now))]
            if body.died <= now:
                body.born, body.states = math.inf, [(math.inf, body.states[0][1])]

    def add(self, tick: Message, frame: int) -> None:
        """Add a tick: what an agent saw just before a step. Lua writes an empty table as a list."""
        time, self.last_frame = tick["time"], frame
        self.times.append(time)
        if tick.get("settings"):
            self.settings.append((time, tick["settings"]))
        for key, more in self._entries(tick, "amended"):
            self.bodies[key].states[-1][1].update(more)
        for key, state in self._entries(tick, "bodies"):
            self.bodies.setdefault(key, TrackedBody(key, time)).states.append((time, state))
        for key, (x, y, angle) in self._entries(tick, "poses"):
            self.bodies[key].poses.append((time, (x, y, angle)))
        for key, push in self._entries(tick, "pushes"):
            self.bodies[key].pushes.append(Push(time, *push))
        for key in self.bodies.keys() & set(tick.get("gone") or ()):
            self.bodies[key].died = time

    def _entries(self, tick: Message, name: str) -> list[tuple[str, Any]]:
        return [(key, value) for key, value in dict(tick.get(name) or ()).items() if key not in self.left_out]

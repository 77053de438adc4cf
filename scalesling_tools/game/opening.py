"""Decides when a level has begun and which bodies are in it: it is the world once that has stopped being built."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from scalesling_tools.game.timeline import TrackedBody, TrackedWorld

# All in the world's seconds. A single body that comes this soon after the one before it is part of the level.
_BUILDING_GAP = 1.0
# A game that is still adding bodies after this long is a spawner, and its level is what it began with.
_LONGEST_BUILD = 5.0
# What goes within this of a new body's arrival has been replaced by it, or has shattered into it.
_TOGETHER = 0.25
# A deferred call has been made by now, and nothing has yet landed hard enough to break.
_FIRST_MOMENT = 0.12
# A replacement is at least this large, as a share of what it replaces. Debris is smaller.
_LIKE_IN_SIZE = 0.8
# A script that moves a body in more steps than this is steering it, and not putting it in its place.
_MOST_PLACINGS = 3


@dataclass
class Opening:
    """A level as it opens: its world, its start time and its bodies."""

    world: TrackedWorld
    since: float
    """When the level was entered. What was loose before that is left over."""
    start: float
    """When the world stopped being built."""
    bodies: list[TrackedBody]

    def first_seen(self, body: TrackedBody) -> float:
        """The time of the pose in which the game put a body: as it was made or released, or placed just after."""
        made = body.freed if body.freed <= self.start else self.start
        if made <= self.since:
            return min(time for time in self.world.times if time > self.since)
        return max([made, *(time for time in _placings(body) if time <= self.start)])


def opening_of(world: TrackedWorld, since: float, seconds: float) -> Opening | None:
    """Find when a level stopped being built, and its bodies.

    None until a loose body has come after the time `since`. `seconds` is how long a level is watched.
    """
    fresh = sorted((body for body in world.bodies.values() if since < body.freed < math.inf), key=lambda b: b.freed)
    if not fresh:
        return None
    first = start = fresh[0].freed
    removed = _freed_at_once(world, first)
    for time, count, newcomers in _building_steps(world, fresh):
        if time > start + seconds:
            break
        dead = [body for body in fresh if body.died <= time + _TOGETHER and body.freed < time and body not in removed]
        earlier = [body for body in fresh if body.freed < time and body not in removed]
        if dead and _replaces(newcomers, dead, earlier, _is_cleared(world, dead[0].died)):
            removed.update(dead)
            start = max(time, *(body.died for body in dead))
        elif any(body.died <= time + _FIRST_MOMENT for body in dead):
            break
        elif count > 1 or time <= start + _BUILDING_GAP:
            start = max(start, time)
        if start > first + _LONGEST_BUILD:
            start, removed = first, set()
            break
    bodies = [
        body
        for body in world.bodies.values()
        if body.born <= start and body not in removed and (body.died > start or since < body.freed <= start)
    ]
    return Opening(world, since, start, bodies)


def _building_steps(
    world: TrackedWorld, fresh: Sequence[TrackedBody]
) -> Iterator[tuple[float, int, list[TrackedBody]]]:
    """Each later time at which a body was made, released or placed: how many loose ones came then, and which."""
    first = fresh[0].freed
    events = [(body.freed, body) for body in fresh]
    times = [time for body in fresh for time in _placings(body)]
    times += [body.born for body in world.bodies.values() if body.born <= first + _BUILDING_GAP]
    arrivals = {time: [body for _, body in group] for time, group in groupby(events, key=lambda event: event[0])}
    for time in sorted({*arrivals, *times}):
        if time > first:
            yield time, len(arrivals.get(time, ())), arrivals.get(time, [])


def _placings(body: TrackedBody) -> list[float]:
    """The times at which a script put a new body somewhere else, or gave it another shape."""
    jumps = [push.time for push in body.pushes if math.hypot(push.dx, push.dy) > body.size / 4]
    reshaped = [time for time, _ in body.states[1:] if time <= body.freed + _TOGETHER]
    is_steered = sum(bool(push.dx or push.dy) for push in body.pushes) > _MOST_PLACINGS
    return reshaped + ([] if is_steered else [time for time in jumps if time <= body.freed + _BUILDING_GAP])


def _freed_at_once(world: TrackedWorld, first: float) -> set[TrackedBody]:
    """The parts of a scene that a script removes as it opens. A lone loose body may have been crushed instead."""
    early = [body for body in world.bodies.values() if first < body.died <= first + _FIRST_MOMENT]
    counts = Counter(body.died for body in early)
    return {body for body in early if counts[body.died] > 1 or body.freed == math.inf}


def _is_cleared(world: TrackedWorld, time: float) -> bool:
    """Whether all that a world had went at this time."""
    return all(body.died <= time for body in world.bodies.values() if body.born < time)


def _replaces(
    newcomers: Sequence[TrackedBody], dead: Sequence[TrackedBody], earlier: Sequence[TrackedBody], is_cleared: bool
) -> bool:
    """Whether some bodies were swapped for others. A level that falls down and starts again has not been."""
    if not newcomers or len({body.died for body in dead}) > 1 or len(dead) < min(2, len(earlier)):
        return False
    died = dead[0].died
    is_early = died <= min(body.freed for body in dead) + _BUILDING_GAP
    has_stayed = all(body.travel(body.freed, died) < body.size / 4 for body in dead)
    is_as_large = max(body.size for body in newcomers) >= _LIKE_IN_SIZE * max(body.size for body in dead)
    return (is_early or has_stayed) and (is_as_large or is_cleared or len(dead) == len(earlier) > 1)

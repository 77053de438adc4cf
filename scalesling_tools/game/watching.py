"""Enters a level and watches it open, until there is enough for a recording."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from scalesling_tools.game.agent import FRAMES_PER_SECOND, ErrorKind, StoppedError
from scalesling_tools.game.gauges import Gauges
from scalesling_tools.game.opening import Opening, opening_of
from scalesling_tools.game.session import Session
from scalesling_tools.game.timeline import TrackedBody, TrackedWorld
from scalesling_tools.model.tolerances import follow_up_horizon

# How long the game may go, in its own seconds, with no level to record.
PATIENCE = 10
# With no `ready`, a game is taken to have started after this many frames.
_FRAMES_TO_START, _QUIET_FRAMES = 30, 150
# A game may run its physics in slow motion, by up to this factor.
_SLOWEST = 10
# Over a second, a body that goes less than this share of its size is at rest.
_AT_REST = 1 / 80
# Below all that is fixed by this many of its sizes, a body has left the world.
_GONE = 10

WorldTimes = Mapping[TrackedWorld, float]
"""How far each world had got at some moment."""


class Watched(NamedTuple):
    """A level that has been watched opening."""

    opening: Opening
    end: float
    """The world's time up to which the level was followed."""
    gauges: Sequence[Gauges] = ()


def wait_until_started(session: Session) -> None:
    if not (ready := session.run.get("ready")):
        session.step(_FRAMES_TO_START)
        # A game with scenes may show a logo, and then load, before it is ready.
        since = 0
        while session.screen is not None and since < _QUIET_FRAMES and session.frames < PATIENCE * FRAMES_PER_SECOND:
            before = session.screen
            session.step(_FRAMES_TO_START)
            since = since + _FRAMES_TO_START if session.screen == before else 0
        return
    failure = ""
    for _ in range(PATIENCE * FRAMES_PER_SECOND):
        session.step(1)
        try:
            if session.evaluate(ready):
                return
        except StoppedError as stopped:
            # What it names may not exist yet.
            if stopped.error.kind is not ErrorKind.EVALUATION:
                raise
            failure = f"; it last failed with {stopped.error.message}"
    raise StoppedError(ErrorKind.NO_LEVEL, f"`ready` never came true{failure}")


def enter(session: Session, statement: str) -> WorldTimes:
    """Run the statement that enters a level. What it returns tells that level's bodies from older ones."""
    mark = mark_of(session)
    session.seed()
    try:
        session.execute(statement)
    except StoppedError as stopped:
        kind, message, stack = stopped.error
        if kind is not ErrorKind.EVALUATION:
            raise
        raise StoppedError(
            kind, f"the game threw: {message}" if stack else f"`enter` failed: {message}", stack
        ) from None
    return mark


def mark_of(session: Session) -> WorldTimes:
    return {world: world.time for world in session.worlds.values()}


def watch(
    session: Session, mark: WorldTimes, seconds: float, patience: float = PATIENCE, follows_up: bool = True
) -> Watched:
    """Step the game until a level that began after `mark` has been open for `seconds`, and on if it still moves."""
    began, opening, gauges = session.frames, None, list[Gauges]()
    while not opening or opening.world.time < opening.start + seconds:
        waited = (session.frames - began) / FRAMES_PER_SECOND
        left = opening.start + seconds - opening.world.time if opening else 0
        has_stalled = opening and opening.world.last_frame < session.frames - patience * FRAMES_PER_SECOND
        if opening and (has_stalled or waited > patience + _SLOWEST * seconds):
            return _cut_short(opening, seconds)
        if not opening and waited >= patience:
            raise StoppedError(ErrorKind.NO_LEVEL, _why_no_level(session, bool(mark)))
        try:
            # The first steps are short, so that the score is read before anything has had time to land.
            frames = math.ceil(left * FRAMES_PER_SECOND) if opening else 2 + (session.frames - began) // 8
            session.step(min(max(frames, 1), FRAMES_PER_SECOND))
        except StoppedError as stopped:
            opening = _latest_opening(session, mark, seconds)
            if opening and stopped.error.kind is ErrorKind.EXIT and _has_lasted(opening, seconds):
                return Watched(opening, opening.world.time)
            raise
        opening = _latest_opening(session, mark, seconds)
        with suppress(StoppedError):
            gauges += [Gauges(opening.world.time, session.gauges())] if opening and follows_up else []
    return Watched(opening, _follow_up(session, opening, seconds) if follows_up else opening.world.time, gauges)


def _has_lasted(opening: Opening, seconds: float) -> bool:
    """True if the level ran for the whole time, give or take the last step."""
    return opening.world.time >= opening.start + seconds - 2 / FRAMES_PER_SECOND


def _latest_opening(session: Session, mark: WorldTimes, seconds: float) -> Opening | None:
    """Of several worlds, such as a menu's and a level's, the largest of those that are still stepped."""
    found = (opening_of(world, mark.get(world, -math.inf), seconds) for world in session.worlds.values())
    openings = list(filter(None, found))
    if ended := next((opening for opening in openings if _has_lost_a_body(opening)), None):
        return ended
    return max(openings, key=lambda opening: (opening.world.last_frame, len(opening.bodies)), default=None)


def _has_lost_a_body(opening: Opening) -> bool:
    """Whether some of its loose bodies went, and not all at once as when a scene is left."""
    deaths = {body.died for body in opening.bodies if body.freed <= opening.start}
    return len(deaths) > 1


def _cut_short(opening: Opening, seconds: float) -> Watched:
    """The result for a game that stopped stepping. Raises StoppedError unless the level destroyed something first."""
    if _has_lost_a_body(opening):
        return Watched(opening, opening.start + seconds)
    lasted = opening.world.time - opening.start
    raise StoppedError(ErrorKind.NO_LEVEL, f"the game stopped stepping its physics after {lasted:.2f} s")


def _follow_up(session: Session, opening: Opening, seconds: float) -> float:
    """Go on while anything still moves. The level has been seen, so whatever stops the game now only ends this."""
    world, horizon = opening.world, opening.start + follow_up_horizon(seconds)
    with suppress(StoppedError):
        while world.time < horizon and world.last_frame == session.frames and _is_still_going(opening):
            session.step(2 * FRAMES_PER_SECOND)
    return min(world.time, horizon)


def _is_still_going(opening: Opening) -> bool:
    now = opening.world.time
    loose = [body for body in opening.bodies if body.is_loose_at(now) and body.size]
    moving = [body for body in loose if body.travel(now - 1, now) > _AT_REST * body.size]
    return any(not _is_falling_freely(opening, body, now) for body in moving)


def _is_falling_freely(opening: Opening, body: TrackedBody, now: float) -> bool:
    gravity: Any = opening.world.settings_at(now)["gravity"]
    (x, y, _), (start_x, start_y, _) = body.pose_at(now), body.pose_at(now - 1)
    fallen = ((x - start_x) * gravity[0] + (y - start_y) * gravity[1]) / (math.hypot(*gravity) or 1)
    return bool(fallen > _GONE * body.size)


def _why_no_level(session: Session, was_entered: bool) -> str:
    if was_entered or session.run.get("enter"):
        if session.has_made_bodies:
            return "after `enter`, no new loose body was stepped; does the game wait for a click?"
        return f"the game made no body in {session.agent.engines}"
    what = "never stepped a loose body" if session.has_made_bodies else f"made no body in {session.agent.engines}"
    return f"the game {what}; if it opens on a menu, give `enter`"

"""Gets from a started game into one level, as a `run` section says."""

import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from scalesling_tools.game.agent import ErrorKind, StoppedError
from scalesling_tools.game.menus import FADE, press
from scalesling_tools.game.pins import pin_for
from scalesling_tools.game.session import Session
from scalesling_tools.game.watching import PATIENCE, Watched, WorldTimes, enter, mark_of, wait_until_started, watch

RunConfig = Mapping[str, Any]
"""The config's `run`. For one level, it has that level's name under `level`, and filled in for `$level`."""
# In the game's seconds: how long to wait for a level where there is something else to try.
SHORT_PATIENCE = 3


def filled(run: RunConfig, name: str) -> dict[str, Any]:
    def fill(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return list(map(fill, value))
        return value.replace("$level", name) if isinstance(value, str) else value

    return {**{key: fill(value) for key, value in run.items() if key != "levels"}, "level": name}


class Entrance:
    """Enters levels. The game is restarted only if the last level left something behind."""

    def __init__(self, session: Session, seconds: float, patience: float = PATIENCE, follows_up: bool = True) -> None:
        self.session, self._seconds, self._patience = session, seconds, patience
        self._follows_up = follows_up
        self._before_levels: WorldTimes | None = None
        self._can_reuse = True
        self._must_pin: bool | None = None

    def visit(self, run: RunConfig) -> Watched:
        """Enter one level, and watch it open. Raises StoppedError."""
        before, self._before_levels, watched = self._before_levels, None, None
        if self._can_reuse and before is not None and _starts_alike(run, self.session.run):
            watched = self._in_place(run, before)
        if not watched:
            before, watched = self._visit_after_restart(run)
        # A game that has thrown, or lost a piece, may be in a state that the next level would inherit.
        has_thrown = any(error.kind is not ErrorKind.REQUEST for error in self.session.errors)
        has_ended = not self.session.rebuilds_worlds and any(
            body.died <= watched.end for body in watched.opening.bodies
        )
        self._before_levels = None if has_thrown or has_ended or self._must_pin else before
        return watched

    def _in_place(self, run: RunConfig, before_levels: WorldTimes) -> Watched | None:
        self.session.run = run
        self.session.reset_timeout()
        with suppress(StoppedError):
            watched = watch(
                self.session, enter(self.session, run["enter"]), self._seconds, SHORT_PATIENCE, self._follows_up
            )
            opening, first_level = watched.opening, before_levels.get(watched.opening.world, -math.inf)
            self._can_reuse = not any(first_level < body.born <= opening.since for body in opening.bodies)
            has_thrown = any(error.kind is not ErrorKind.REQUEST for error in self.session.errors)
            return watched if self._can_reuse and not has_thrown else None
        return None

    def _visit_after_restart(self, run: RunConfig) -> tuple[WorldTimes, Watched]:
        """Restart the game, and enter the level. If `enter` fails there, the level's number is pinned in the code."""
        pin = pin_for(run.get("enter", "")) if self.session.agent.can_pin else None
        if not pin or self._must_pin is False:
            return self._started(run)
        pinned = {**{key: value for key, value in run.items() if key != "enter"}, "pin": pin}
        if self._must_pin or pin.kind == "index":
            self._must_pin = True
            return self._started(pinned)
        try:
            mark, watched = self._started(run)
            if not _builds_on_top(watched, pin.name):
                self._must_pin = False
                return mark, watched
        except StoppedError as stopped:
            is_out_of_reach = stopped.error.kind is ErrorKind.EVALUATION and not stopped.error.stack
            if not (is_out_of_reach or (stopped.error.kind is ErrorKind.NO_LEVEL and pin.kind != "call")):
                raise
            errors = self.session.errors
            with suppress(StoppedError):
                found = self._started(pinned)
                if self.session.has_pinned:
                    self._must_pin = True
                    return found
            self.session.errors = errors
            raise
        self._must_pin = True
        return self._started(pinned)

    def _started(self, run: RunConfig) -> tuple[WorldTimes, Watched]:
        """Restart the game, press through its menus and enter the level. Also returns where its worlds were before."""
        session, steps = self.session, run.get("press", ())
        session.restart(run)
        mark: WorldTimes = {}
        if steps or "enter" in run or "ready" in run:
            wait_until_started(session)
        for rank, step in enumerate(steps, 1):
            mark = mark_of(session)
            session.seed()
            press(session, step)
            if rank < len(steps) or "enter" in run:
                session.step(FADE)
        if "enter" in run:
            mark = enter(session, run["enter"])
        elif "ready" in run and not steps:
            # The level is the world as it is at this moment.
            for world in session.worlds.values():
                world.forget_the_past()
        return mark, watch(session, mark, self._seconds, self._patience, self._follows_up)


def _starts_alike(run: RunConfig, other: RunConfig) -> bool:
    return "enter" in run and all(run.get(key) == other.get(key) for key in {*run, *other} - {"enter", "level"})


def _builds_on_top(watched: Watched, function: str) -> bool:
    """Whether the level still has loose bodies that this function made before it was called again."""
    opening = watched.opening
    older = (body for body in opening.bodies if body.freed <= opening.since)
    return any(function in body.builders for body in older)

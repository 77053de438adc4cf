"""Opens each level again as a player might meet it: after a restart, after a long frame, and in other windows."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise

from scalesling_tools.game.agent import Message, StoppedError
from scalesling_tools.game.entrance import Entrance, RunConfig
from scalesling_tools.game.menus import name_of, press
from scalesling_tools.game.recordings import fingerprint_of, recording_of
from scalesling_tools.game.session import Session
from scalesling_tools.game.watching import Watched, enter, mark_of, watch

READS_WINDOW = re.compile(rb"\binner(?:Width|Height)|window(?:Width|Height)|Scale\.RESIZE|get_vi(?:ewport|sible)_rect")
_WINDOWS = ((800, 600), (1920, 1080))
_LONG_FRAME = 1
# In seconds: enough to see what a level is built of.
_GLANCE = 0.05
# A game whose physics goes no further than this in the long frame has capped its step.
_CAPPED = 0.2
_RESTARTS = re.compile(r"restart|retry|reset|again|replay", re.IGNORECASE)
_REOPENS_SCENE = re.compile(r"\bscene\.(?:re)?start\(|reload_current_scene")
EnteredLevel = tuple[RunConfig, Message]
"""How a level is entered, and its first recording."""


class UnaffectedError(Exception):
    """This makes no difference to the game, so its other levels need not be tried."""


def retries_of(
    session: Session, levels: Sequence[EnteredLevel], seconds: float, reads_window: bool
) -> list[list[Message]]:
    """For each level, a recording of every other opening that differed, with `when` in words."""
    retrier, found = Retrier(session, seconds), [list[Message]() for _ in levels]
    trials: dict[str, Callable[[EnteredLevel], Watched | None]] = {
        "after a restart": retrier.restarted,
        f"after one frame that takes {_LONG_FRAME} s": retrier.after_long_frame,
    }
    for width, height in _WINDOWS if reads_window else ():
        trials[f"in a window of {width} × {height}"] = partial(retrier.in_window, (width, height))
    for when, trial in trials.items():
        with suppress(UnaffectedError):
            for own, level in zip(found, levels, strict=True):
                with suppress(StoppedError):
                    if fingerprint_of(level[1]) and (watched := trial(level)):
                        own.append({**_without_steered(recording_of(watched, ())), "when": when})
    return found


def _without_steered(recording: Message) -> Message:
    """The recording with script-driven bodies blanked out, since they may differ after a restart."""
    bodies = [{**body, "shapes": [], "static": True} if body.get("steered") else body for body in recording["bodies"]]
    return {**recording, "bodies": bodies}


class Retrier:
    """Opens a level again under one changed condition."""

    def __init__(self, session: Session, seconds: float) -> None:
        self._session, self._seconds = session, seconds
        self._entrance = Entrance(session, _GLANCE, follows_up=False)

    def restarted(self, level: EnteredLevel) -> Watched | None:
        """Restart the level by the game's own button, key or scene. Returns it if it then differs."""
        session, (run, first) = self._session, level
        self._entrance.visit(run)
        loose = sum(not body.get("static") for body in first["bodies"])
        for restart in self._ways_to_restart(run):
            with suppress(StoppedError):
                mark = mark_of(session)
                session.seed()
                restart()
                opening = (glance := watch(session, mark, _GLANCE, 1, follows_up=False)).opening
                if 2 * sum(opening.since < body.freed <= opening.start for body in opening.bodies) >= loose:
                    return self._if_different(glance, first)
        raise UnaffectedError

    def after_long_frame(self, level: EnteredLevel) -> Watched | None:
        opening = self._entrance.visit(level[0]).opening
        before = len(opening.world.times)
        self._session.step(1, _LONG_FRAME)
        self._session.step(2)
        if all(later - time < _CAPPED for time, later in pairwise(opening.world.times[before - 1 :])):
            raise UnaffectedError
        return watch(self._session, {opening.world: opening.since}, self._seconds)

    def in_window(self, window: tuple[int, int], level: EnteredLevel) -> Watched | None:
        if watched := self._if_different(self._entrance.visit({**level[0], "window": window}), level[1]):
            return watched
        raise UnaffectedError

    def _ways_to_restart(self, run: RunConfig) -> Iterator[Callable[[], object]]:
        session = self._session
        for button in session.survey().get("buttons") or ():
            if _RESTARTS.search(f"{button.get('label')} {button.get('id')}"):
                yield partial(press, session, name_of(button))
        yield partial(press, session, "R")
        if _REOPENS_SCENE.search(run.get("enter", "")):
            yield partial(enter, session, run["enter"])

    def _if_different(self, glance: Watched, first: Message) -> Watched | None:
        if fingerprint_of(recording_of(glance, ())) == fingerprint_of(first):
            return None
        return watch(self._session, {glance.opening.world: glance.opening.since}, self._seconds)

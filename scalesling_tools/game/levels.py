"""Records each of a game's levels, in one session."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from scalesling_tools.game.agent import ErrorKind, GameError, Message, StoppedError
from scalesling_tools.game.programs import Recorder
from scalesling_tools.game.recordings import failure_of, recording_of
from scalesling_tools.game.session import Session
from scalesling_tools.game.watching import Mark, Watched, enter, mark_of, wait_until_started, watch
from scalesling_tools.model.tolerances import follow_up_horizon

Run = Mapping[str, Any]
"""The config's `run` for one level, with the level's name filled in."""
Recording = Message | str
"""Text if the game's own recorder wrote it, and it has yet to be checked."""
# Two worlds are the same if their bodies are this alike, in decimals of the game's unit.
_DECIMALS = 3


def record_levels(session: Session, runs: Sequence[Run], seconds: float) -> Iterator[Message]:
    """A level is entered in the game as it runs, for as long as that leaves nothing of the level before it."""
    before_levels: Mark | None = None
    can_reuse = True
    for run in runs:
        watched = None
        if can_reuse and before_levels is not None and _starts_alike(run, session.run):
            watched = _entered_in_place(session, run, before_levels, seconds)
            can_reuse = watched is not None
        try:
            if not watched:
                before_levels, watched = _entered_afresh(session, run, seconds)
        except StoppedError as stopped:
            before_levels = None
            yield failure_of(stopped.error, session.errors)
            continue
        yield recording_of(watched, session.errors)
        # A game that has lost a piece, or thrown, may be in a state that the next level would inherit.
        has_thrown = any(error.kind is not ErrorKind.REQUEST for error in session.errors)
        if has_thrown or any(body.died <= watched.end for body in watched.opening.bodies):
            before_levels = None


def _starts_alike(run: Run, other: Run) -> bool:
    return "enter" in run and all(run.get(key) == other.get(key) for key in {*run, *other} - {"enter", "level"})


def _entered_afresh(session: Session, run: Run, seconds: float) -> tuple[Mark, Watched]:
    """Also returns how far the game had got before the level was entered."""
    session.restart(run)
    mark: Mark = {}
    if "enter" in run or "ready" in run:
        wait_until_started(session)
    if "enter" in run:
        mark = enter(session, run["enter"])
    elif "ready" in run:
        mark = _from_now(session)
    return mark, watch(session, mark, seconds)


def _from_now(session: Session) -> Mark:
    """With `ready` alone, the level is the world as it is at that moment."""
    for world in session.worlds.values():
        world.forget_the_past()
    return dict.fromkeys(mark_of(session), float("-inf"))


def _entered_in_place(session: Session, run: Run, before_levels: Mark, seconds: float) -> Watched | None:
    session.run = run
    session.reset_timeout()
    with suppress(StoppedError):
        opening = (watched := watch(session, enter(session, run["enter"]), seconds, patience=2)).opening
        first_level = before_levels.get(opening.world, float("-inf"))
        if not any(first_level < body.born <= opening.since for body in opening.bodies):
            return watched
    return None


def record_by_command(recorder: Recorder, runs: Sequence[Run], seconds: float) -> Iterator[Recording]:
    """A level in which something still moves is recorded again, for longer."""
    for run in runs:
        try:
            text = recorder.record(run, seconds)
        except StoppedError as stopped:
            yield failure_of(stopped.error)
            continue
        if _still_moves(text):
            with suppress(StoppedError):
                longer = recorder.record(run, follow_up_horizon(seconds))
                text = longer if _frames_in(longer) else text
        yield text


def _as_data(recording: Recording) -> Message:
    with suppress(ValueError, RecursionError):
        data = json.loads(recording) if isinstance(recording, str) else recording
        return data if isinstance(data, dict) else {}
    return {}


def _frames_in(text: str) -> list[Message]:
    frames = _as_data(text).get("frames")
    return frames if isinstance(frames, list) else []


def _still_moves(text: str) -> bool:
    with suppress(LookupError, TypeError, ValueError):
        *_, before, last = (frame["poses"] for frame in _frames_in(text))
        return bool(_rounded(before) != _rounded(last))
    return False


def without_repeats(runs: Sequence[Run], recordings: Sequence[Recording]) -> Iterator[Recording]:
    """A level whose world is that of an earlier one was never entered, so it fails in place of passing again."""
    first_with: dict[tuple[object, str], str] = {}
    for run, recording in zip(runs, recordings, strict=True):
        world, name = _world_of(_as_data(recording)), run.get("level", "")
        first = first_with.setdefault((run.get("file"), world), name) if world else name
        if first == name:
            yield recording
        else:
            cause = f"the game built the same world as for level {first}, so this one was not entered; see `enter`"
            yield failure_of(GameError(ErrorKind.NO_LEVEL, cause))


def _world_of(recording: Message) -> str:
    """Each body, and whether it lasted. Empty for a recording that has none, or is damaged."""
    with suppress(AttributeError, LookupError, TypeError, ValueError):
        bodies = zip(recording["bodies"], recording["frames"][-1]["poses"], strict=True)
        described = ([not pose, *map(body.get, ("x", "y", "angle", "shapes", "mass"))] for body, pose in bodies)
        return "".join(sorted(str(_rounded(values)) for values in described))
    return ""


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_rounded, value))
    return round(value, _DECIMALS) + 0.0 if isinstance(value, float) else value

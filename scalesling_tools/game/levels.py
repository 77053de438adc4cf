"""Records each of a game's levels, in one session."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from scalesling_tools.files.disk import bytes_of
from scalesling_tools.game.agent import ErrorKind, GameError, Message, StoppedError
from scalesling_tools.game.browser import PageGame
from scalesling_tools.game.entrance import Entrance, RunConfig, filled
from scalesling_tools.game.exploring import Explorer
from scalesling_tools.game.processes import scratch_folder
from scalesling_tools.game.programs import Recorder, is_own_recorder
from scalesling_tools.game.recordings import failure_of, fingerprint_of, recording_of, rounded
from scalesling_tools.game.retries import READS_WINDOW, retries_of
from scalesling_tools.game.session import Session
from scalesling_tools.game.starting import open_session
from scalesling_tools.model.errors import RunError
from scalesling_tools.model.source import Source
from scalesling_tools.model.tolerances import follow_up_horizon
from scalesling_tools.readers.tracing.sources import own_files

GameRecording = Message | str
"""Text if the game's own recorder wrote it, and it has yet to be checked."""
_CODE = (".js", ".mjs", ".ts", ".html", ".py", ".gd")


class RecordedLevel(NamedTuple):
    """One level's recording, with the settings that opened it."""

    run: RunConfig
    recording: GameRecording
    found: RunConfig | None = None
    """If the way in was not given, the keys of `run` that were found for it."""


def record_game(
    folder: Path, runs: Sequence[RunConfig], config_folder: Path, seconds: float, texts: Sequence[Source] = ()
) -> list[list[RecordedLevel]]:
    """The levels of each of `runs`: one, unless it leaves them to be found. Raises RunError.

    The game runs with `texts` in place of its own files.
    """
    edits = {Path(os.path.relpath(text.path, folder)): text.content for text in texts}
    if is_own_recorder(folder, runs[0]):
        with scratch_folder() as scratch:
            recordings = list(record_by_command(Recorder(folder, scratch, edits), runs, seconds))
        return [[RecordedLevel(*pair)] for pair in zip(runs, without_repeats(runs, recordings), strict=True)]
    with open_session(folder, runs[0], config_folder, edits) as session:
        if len(runs) == 1 and runs[0].get("explore"):
            levels = [list(_explored(session, runs[0], seconds, folder))]
        else:
            given = without_repeats(runs, list(_recordings(session, runs, seconds)))
            levels = [[RecordedLevel(*pair)] for pair in zip(runs, given, strict=True)]
        has_failed = any("error" in level.recording for own in levels for level in own)
        if isinstance(session.agent, PageGame) and (stale := session.agent.why_page_is_stale(has_failed)):
            failure = failure_of(GameError(ErrorKind.SCRIPT, stale))
            return [[level._replace(recording=failure) for level in own] for own in levels]
        return _with_retries(session, levels, seconds, folder) if runs[0].get("retries") else levels


def _with_retries(
    session: Session, levels: list[list[RecordedLevel]], seconds: float, folder: Path
) -> list[list[RecordedLevel]]:
    entered = [(run, _as_data(recording)) for own in levels for run, recording, _ in own]
    has_window = {"page", "scene"} & entered[0][0].keys() if entered else False
    reads_window = has_window and any(READS_WINDOW.search(bytes_of(path)) for path in own_files(folder, _CODE))
    retries = iter(retries_of(session, entered, seconds, bool(reads_window)))
    return [
        [level._replace(recording={**_as_data(level.recording), "retries": next(retries)}) for level in own]
        for own in levels
    ]


def _recordings(session: Session, runs: Sequence[RunConfig], seconds: float) -> Iterator[Message]:
    entrance, has_entered = Entrance(session, seconds), False
    for run in runs:
        try:
            yield recording_of(entrance.visit(run), session.errors)
            has_entered = True
        except StoppedError as stopped:
            error = stopped.error
            if error.kind is ErrorKind.EVALUATION and not (error.stack or has_entered or session.errors):
                raise RunError(
                    f"{error.message}. Correct `enter` under `run`, or leave it out to have it found"
                ) from None
            yield failure_of(error, session.errors)


def _explored(session: Session, run: RunConfig, seconds: float, folder: Path) -> Iterator[RecordedLevel]:
    keys, levels = Explorer(session, run, seconds, folder, own_files(folder, _CODE)).explore()
    run = {**run, "explore": False}
    for name, recording in levels.items():
        yield RecordedLevel({**run, **keys} if name is None else filled({**run, **keys}, name), recording, keys)


def record_by_command(recorder: Recorder, runs: Sequence[RunConfig], seconds: float) -> Iterator[GameRecording]:
    """Record each level with the author's own command.

    A level in which something still moves is recorded again, for longer.
    """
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


def _as_data(recording: GameRecording) -> Message:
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
        return bool(rounded(before) != rounded(last))
    return False


def without_repeats(runs: Sequence[RunConfig], recordings: Sequence[GameRecording]) -> Iterator[GameRecording]:
    """Replace each recording that repeats an earlier level's world with a failure. That level was never entered."""
    first_with: dict[tuple[object, str], str] = {}
    for run, recording in zip(runs, recordings, strict=True):
        world, name = fingerprint_of(_as_data(recording)), run.get("level", "")
        first = first_with.setdefault((run.get("file"), world), name) if world else name
        if first == name:
            yield recording
        else:
            cause = f"the game built the same world as for level {first}, so this one was not entered; see `enter`"
            yield failure_of(GameError(ErrorKind.NO_LEVEL, cause))

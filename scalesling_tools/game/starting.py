"""Starts whichever kind of game a `run` section describes, and records its levels."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from scalesling_tools.game.agent import Agent, ErrorKind, GameError
from scalesling_tools.game.browser import PageGame
from scalesling_tools.game.godot import GodotGame
from scalesling_tools.game.levels import Recording, Run, record_by_command, record_levels, without_repeats
from scalesling_tools.game.processes import scratch_folder
from scalesling_tools.game.programs import LoveGame, PythonGame, Recorder, love_folder
from scalesling_tools.game.recordings import failure_of
from scalesling_tools.game.session import Session
from scalesling_tools.game.stale_builds import newer_source
from scalesling_tools.model.errors import RunError


@contextmanager
def open_session(folder: Path, run: Run, config_folder: Path) -> Iterator[Session]:
    """The game in `folder`, ready to be started. Nothing of it is left afterwards. Raises RunError."""
    with ExitStack() as stack:
        scratch, program = stack.enter_context(scratch_folder()), run.get("program")
        agent: Agent
        if "page" in run:
            agent = page = PageGame(folder, program)
            stack.callback(page.close)
            page.launch()
        else:
            if "scene" in run:
                agent = GodotGame(folder, program, config_folder, scratch)
            else:
                agent = PythonGame(folder, program, scratch) if "python" in run else LoveGame(folder, run, scratch)
            stack.callback(agent.stop)
        yield Session(agent)


def record_game(folder: Path, runs: Sequence[Run], config_folder: Path, seconds: float) -> list[Recording]:
    """One recording for each of `runs`. Raises RunError."""
    recordings: Sequence[Recording]
    if "command" in runs[0] and love_folder(folder, runs[0]) is None:
        with scratch_folder() as scratch:
            recordings = list(record_by_command(Recorder(folder, scratch), runs, seconds))
    else:
        with open_session(folder, runs[0], config_folder) as session:
            recordings = list(record_levels(session, runs, seconds))
            if isinstance(session.agent, PageGame):
                recordings = _unless_misbuilt(session.agent, folder, recordings)
    return list(without_repeats(runs, recordings))


def _unless_misbuilt(game: PageGame, folder: Path, recordings: Sequence[Recording]) -> Sequence[Recording]:
    if game.missing_packages and any("error" in recording for recording in recordings):
        command = f"npm install {' '.join(game.missing_packages)}"
        raise RunError(f"no CDN is reached, so the page needs its packages: run `{command}`")
    if not (stale := newer_source(folder, game.served)):
        return recordings
    source, script = (path.resolve().relative_to(folder.resolve()).as_posix() for path in stale)
    cause = f"{script} is older than {source}, so the page is not today's game: build it again"
    return [failure_of(GameError(ErrorKind.SCRIPT, cause))] * len(recordings)

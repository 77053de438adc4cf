"""A game's process, which keeps nothing and outlives nothing."""

import os
import shutil
import signal
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from scalesling_tools.model.errors import RunError
from scalesling_tools.readers.scenes.projects import bytes_of
from scalesling_tools.recorders.request import Request, failure

_HOMES = ("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "APPDATA", "LOCALAPPDATA")
_HEADLESS = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy", "ALSOFT_DRIVERS": "null"}
_running: set[subprocess.Popen[bytes]] = set()
_stopping = threading.Event()


class Ending(NamedTuple):
    code: int | None
    """None if it had to be stopped."""
    output: str
    recording: str

    def or_failure(self, request: Request) -> str:
        if self.recording:
            return self.recording
        last = next((line.strip() for line in reversed(self.output.splitlines()) if line.strip()), "")
        what = (
            f"gave no recording in {request.timeout:g} s"
            if self.code is None
            else f"ended with code {self.code} before it had recorded the level"
        )
        return failure(f"the game {what}{last and f'; its last words were: {last}'}")


def program_named(name: str, folder: Path) -> str | None:
    """A path is relative to the config, and a bare name is looked for on the PATH."""
    return shutil.which(str((folder / name).absolute()) if os.path.dirname(name) else name)  # noqa: PTH120


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="scalesling-", ignore_cleanup_errors=True) as folder:
        yield Path(folder).resolve()


def run_game(command: Sequence[str], folder: Path, timeout: float, variables: Mapping[str, str]) -> Ending:
    """It gets an empty home, so that it neither sees nor changes the author's saved games."""
    with scratch_folder() as home, (home / ".output").open("w+b") as output:
        recording = home / ".recording.json"
        environment = {
            **os.environ,
            **_HEADLESS,
            **dict.fromkeys(_HOMES, str(home)),
            **variables,
            "SCALESLING_RECORDING": str(recording),
        }
        try:
            process = subprocess.Popen(
                command,
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        except OSError as error:
            raise RunError(f"cannot start {command[0]}: {error.strerror}") from None
        _running.add(process)
        code = None
        try:
            with suppress(subprocess.TimeoutExpired):
                code = process.wait(0 if _stopping.is_set() else timeout)
        finally:
            _kill(process)
            process.wait()
            _running.discard(process)
        texts = (bytes_of(each).decode(errors="replace") for each in (Path(output.name), recording))
        return Ending(code, *texts)


@contextmanager
def stopping_games() -> Iterator[None]:
    """Each game has a session of its own, so that its children can be stopped with it. Ctrl-C does not reach that."""
    _stopping.clear()
    try:
        yield
    finally:
        _stopping.set()
        for process in list(_running):
            _kill(process)


def _kill(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError):
        os.killpg(process.pid, signal.SIGKILL) if hasattr(os, "killpg") else process.kill()

"""Runs a game's process with an empty home folder, sends it commands, and collects its output."""

import json
import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from scalesling_tools.game.agent import ErrorKind, Message, StoppedError
from scalesling_tools.game.process_groups import ProcessGroup
from scalesling_tools.model.errors import RunError

_HOMES = (
    *("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"),
    *("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME"),
)
_HEADLESS = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy", "ALSOFT_DRIVERS": "null"}
# Of a game's output, the first and the last of this many bytes are kept. One whole recording may be printed.
_LOG_BYTES = 1 << 20
_POLL_SECONDS = 0.0005


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="scalesling-", ignore_cleanup_errors=True) as folder:
        yield Path(folder).resolve()


class Process:
    """A game's process. Its home folder is empty, so it neither sees nor changes the author's saved games."""

    def __init__(
        self, command: Sequence[str], folder: Path, variables: Mapping[str, str], log_bytes: int = _LOG_BYTES
    ) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="scalesling-", ignore_cleanup_errors=True)
        self.home = Path(self._scratch.name).resolve()
        self.recording = self.home / ".recording.json"
        self._head, self._tail, self._log_bytes, self._asked = bytearray(), bytearray(), log_bytes, 0
        drive, path = os.path.splitdrive(self.home)
        own = {"SCALESLING_MAILBOX": str(self.home), "SCALESLING_RECORDING": str(self.recording), "PWD": str(folder)}
        homes = {**dict.fromkeys(_HOMES, str(self.home)), "HOMEDRIVE": drive, "HOMEPATH": path}
        try:
            self._group = ProcessGroup(
                command,
                cwd=folder,
                env={**os.environ, **_HEADLESS, **homes, **variables, **own},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
            )
        except OSError as error:
            self._scratch.cleanup()
            raise RunError(f"cannot start {command[0]}: {error.strerror}") from None
        self._process = self._group.leader
        self._reader = threading.Thread(target=self._read_output, daemon=True)
        self._reader.start()

    def __enter__(self) -> "Process":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def code(self) -> int | None:
        return self._process.returncode

    @property
    def output(self) -> str:
        return bytes(self._head + self._tail).decode(errors="replace")

    def ask(self, command: Message, seconds: float) -> Message:
        """Send a command, and wait for its answer. Raises StoppedError and TimeoutError."""
        self._asked += 1
        letter, answer = (self.home / f"{self._asked}.{kind}" for kind in ("command", "answer"))
        (draft := letter.with_suffix(".draft")).write_text(json.dumps(command, ensure_ascii=False), encoding="utf-8")
        draft.rename(letter)
        deadline = time.monotonic() + seconds
        while not (text := _text_if_ready(answer)):
            if self._process.poll() is not None and not answer.exists():
                raise StoppedError(ErrorKind.EXIT, self.ending())
            if time.monotonic() > deadline:
                raise TimeoutError
            time.sleep(_POLL_SECONDS)
        found: Message = json.loads(text, strict=False)
        with suppress(PermissionError):
            letter.unlink()
            answer.unlink()
        return found

    def wait(self, seconds: float) -> bool:
        """Whether it ended in time. If it did, all of its output has been read."""
        try:
            self._process.wait(seconds)
        except subprocess.TimeoutExpired:
            return False
        self._group.kill()
        self._reader.join(1)
        return True

    def ending(self) -> str:
        """A message about a game that ended too soon, with its last output."""
        self.wait(0)
        last = next((line.strip() for line in reversed(self.output.splitlines()) if line.strip()), "")
        ended = f"the game ended with code {self._process.returncode} before it had recorded the level"
        return f"{ended}; last output: {last}" if last else ended

    def stop(self) -> None:
        self._group.kill()
        self._process.wait()
        self._reader.join(1)
        self._scratch.cleanup()

    def _read_output(self) -> None:
        assert self._process.stdout
        with self._process.stdout as output:
            while chunk := os.read(output.fileno(), 1 << 16):
                (self._head if len(self._head) < _LOG_BYTES else self._tail).extend(chunk)
                del self._tail[: -self._log_bytes]


def _text_if_ready(path: Path) -> str:
    """A file's text, or "" until it can be read. Windows refuses to open one while it is being renamed."""
    with suppress(FileNotFoundError, PermissionError):
        return path.read_bytes().decode(errors="replace")
    return ""

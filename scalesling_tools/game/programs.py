"""Runs a game that is a program: in Python, in LÖVE, or a command that writes its own recording."""

import ctypes
import json
import os
import site
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from scalesling_tools.files.disk import bytes_of
from scalesling_tools.files.folders import is_within
from scalesling_tools.game.agent import ErrorKind, Message, StoppedError
from scalesling_tools.game.copies import Copy, Edits
from scalesling_tools.game.installed import how_to_install, installed, program_named, python_for
from scalesling_tools.game.processes import Process
from scalesling_tools.game.session import USUAL_TIMEOUT
from scalesling_tools.model.errors import RunError

_AGENTS = Path(__file__).with_name("agents")
_LOVE_NAMES = ("love", "lovec")
MAX_RECORDING_BYTES = 200_000_000


class _Program:
    can_pin = False

    def __init__(self, copy: Copy) -> None:
        self.copy = copy
        self._process: Process | None = None

    def ask(self, command: Message, seconds: float) -> Message:
        assert self._process
        return self._process.ask(command, seconds)

    def stop(self) -> None:
        if self._process:
            self._process.stop()
            self._process = None

    def other_engine(self) -> str | None:
        return None

    def _search_paths(self) -> dict[str, str]:
        """The search-path variables, with paths into the project redirected to its copy."""
        names = (name for name in ("PYTHONPATH", "NODE_PATH", "LUA_PATH") if name in os.environ)
        return {name: os.pathsep.join(map(self.copy.translated, os.environ[name].split(os.pathsep))) for name in names}


class PythonGame(_Program):
    """A pymunk or Box2D game, run by its own Python."""

    engines, can_pin = "pymunk or Box2D", True

    def __init__(self, folder: Path, program: str | None, scratch: Path, edits: Edits) -> None:
        if not (python := program_named(program, folder) if program else python_for(folder)):
            cure = f"{how_to_install('python')}, or give its path under `run: {{program: …}}`"
            raise RunError(f"there is no {f'`{program}`' if program else 'Python'} to run the game with: {cure}")
        super().__init__(Copy(folder, scratch / "game", edits))
        self._python = python

    def start(self, run: Mapping[str, Any]) -> None:
        self.stop()
        self.copy.restore()
        script = self.copy.folder / run["python"]
        variables = {"PYTHONHASHSEED": "0", "PYTHONUSERBASE": site.getuserbase(), **self._search_paths()}
        variables["SCALESLING_PIN"] = json.dumps(run.get("pin"))
        variables["SCALESLING_PAINTS"] = json.dumps(bool(run.get("paints")))
        folders = str(self.copy.folder), str(self.copy.project.resolve())
        command = [self._python, "-B", str(_AGENTS / "python.py"), str(script), *folders]
        self._process = Process(command, script.parent, variables)


class LoveGame(_Program):
    """A LÖVE game. The agent takes the place of main.lua, and then loads it."""

    engines = "love.physics"

    def __init__(self, folder: Path, run: Mapping[str, Any], scratch: Path, edits: Edits) -> None:
        name = run.get("program", run["command"][0])
        program = program_named(name, folder) or (next(installed("love"), None) if name in _LOVE_NAMES else None)
        if not program:
            raise RunError(f"there is no program `{name}` to run: {how_to_install('love')}")
        self._video_driver = _video_driver_for_love()
        super().__init__(Copy(folder, scratch / "game", edits))
        self._program, self._home = program, love_folder(folder, run) or Path()
        self.copy.write(self._home / "scalesling_main.lua", bytes_of(self.copy.folder / self._home / "main.lua"))
        self.copy.write(self._home / "main.lua", (_AGENTS / "love.lua").read_bytes())

    def start(self, run: Mapping[str, Any]) -> None:
        self.stop()
        self.copy.restore()
        variables = {"SDL_VIDEODRIVER": self._video_driver, "SCALESLING_FOLDER": self._home.as_posix()}
        variables |= self._search_paths()
        variables["SCALESLING_LEVEL"] = run.get("level", "")
        arguments = map(self.copy.translated, run["command"][1:])
        self._process = Process([self._program, *arguments], self.copy.folder, variables)


def _video_driver_for_love() -> str:
    """The SDL video driver to use.

    LÖVE needs OpenGL. On Linux, SDL has that without a window, through EGL. Elsewhere a window opens.
    """
    if driver := {"win32": "windows", "darwin": "cocoa"}.get(sys.platform):
        return driver
    with suppress(OSError):
        ctypes.CDLL("libEGL.so.1")
        return "offscreen"
    if os.environ.get("DISPLAY"):
        return "x11"
    raise RunError("LÖVE needs EGL to run without a display: install it with `apt install libegl1 libgl1-mesa-dri`")


def is_own_recorder(folder: Path, run: Mapping[str, Any]) -> bool:
    """Whether `run` names a command that writes its own recording."""
    return "command" in run and love_folder(folder, run) is None


def love_folder(folder: Path, run: Mapping[str, Any]) -> Path | None:
    """Where main.lua is in the project, if the command starts LÖVE on it."""
    name, *arguments = run["command"]
    home = folder / (arguments or ["."])[0]
    if Path(name).stem.lower() in _LOVE_NAMES and (home / "main.lua").is_file() and is_within(folder, home):
        return Path(os.path.relpath(home, folder))
    return None


class Recorder(_Program):
    """A command of the author's own. It takes no commands, and writes one recording each time that it is run."""

    def __init__(self, folder: Path, scratch: Path, edits: Edits) -> None:
        super().__init__(Copy(folder, scratch / "game", edits, also=["node_modules"]))

    def record(self, run: Mapping[str, Any], seconds: float) -> str:
        """Run the command for one level, and return its recording. Raises StoppedError."""
        name, *arguments = run["command"]
        if not (program := program_named(name, self.copy.project)):
            raise RunError(f"there is no program `{name}` to run")
        self.copy.restore()
        variables = {f"SCALESLING_{key.upper()}": str(run.get(key, "")) for key in ("level", "enter", "ready")}
        variables |= {"SCALESLING_SECONDS": f"{seconds:g}", **self._search_paths()}
        command, timeout = list(map(self.copy.translated, (program, *arguments))), run.get("timeout", USUAL_TIMEOUT)
        with Process(command, self.copy.folder, variables, log_bytes=MAX_RECORDING_BYTES) as process:
            has_ended = process.wait(timeout)
            if len(written := bytes_of(process.recording, MAX_RECORDING_BYTES + 1)) > MAX_RECORDING_BYTES:
                raise StoppedError(ErrorKind.NO_LEVEL, f"the game's recording is over {MAX_RECORDING_BYTES:,} bytes")
            printed = (line for line in reversed(process.output.splitlines()) if line[:1] == "{" and '"bodies"' in line)
            if text := written.decode("utf-8-sig", "replace") or next(printed, ""):
                return text
            if has_ended:
                raise StoppedError(ErrorKind.EXIT, process.ending())
            raise StoppedError(ErrorKind.TIMEOUT, f"the game gave no recording in {timeout:g} s")

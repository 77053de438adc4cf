"""Recording a Godot game in the author's own Godot, headless."""

import os
import re
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from scalesling_tools.model.errors import RunError
from scalesling_tools.readers.scenes.projects import GODOT_PROJECT, bytes_of
from scalesling_tools.recorders.copies import kept_copy
from scalesling_tools.recorders.processes import program_named, run_game, scratch_folder
from scalesling_tools.recorders.request import Request, failure

_NAMES = ("godot", "godot{}", "godot{}-server", "Godot")
_IMPORT_SECONDS = 300
_PLUGINS = re.compile(rb"^\[editor_plugins\].*?(?=^\[|\Z)", re.MULTILINE | re.DOTALL)
_RANDOMIZE = re.compile(rb"(?<!func )(\.?)\brandomize\(\)")
_SCRIPT_ERROR = re.compile(r"SCRIPT ERROR: (?:\w+(?:::\w+)?: )?(.*)\n\s*[aA]t: .*?res://([^:\n]*)(?:::\w+)?:(\d+)")
_ERROR = re.compile(r"^ERROR: (?:\w+: )?(.*res://.*)", re.MULTILINE)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
# The recorder is written for Godot 4.
IN_GODOT_3 = {
    "PhysicsServer2D": "Physics2DServer",
    "PhysicsShapeQueryParameters2D": "Physics2DShapeQueryParameters",
    "instantiate": "instance",
    "scene_file_path": "filename",
    "JSON.parse_string": "parse_json",
    "JSON.stringify": "to_json",
    "FileAccess.open(path, FileAccess.WRITE)": "File.new(); file.open(path, File.WRITE)",
    "process_mode = Node.PROCESS_MODE_ALWAYS": "pause_mode = Node.PAUSE_MODE_PROCESS",
    "process_physics_priority": "process_priority",
    "box.size": "box.extents",
    "query.shape = box": "query.set_shape(box)",
}


class Godot(NamedTuple):
    """A project that is ready to run."""

    program: str
    major: int
    copy: Path

    def record(self, request: Request, levels: Sequence[str]) -> str:
        """`levels` are the project's levels, any of which its host may load."""
        text = (Path(__file__).with_name("inside") / "godot.gd").read_text(encoding="utf-8")
        for new, old in IN_GODOT_3.items() if self.major == 3 else ():
            text = text.replace(new, old)
        asked = request.as_json(**{key: request.run.get(key) for key in ("scene", "host", "at")}, levels=levels)
        with scratch_folder() as scratch:
            (script := scratch / "recorder.gd").write_text(text, encoding="utf-8")
            command = [*self._headless(), "--fixed-fps", "60", "-s", str(script)]
            ending = run_game(command, self.copy, request.timeout, {"SCALESLING_REQUEST": asked})
        output = _COLOUR.sub("", ending.output)
        # A script's error ends only its function, and would leave half a level to be judged.
        if thrown := _SCRIPT_ERROR.search(output):
            return failure(f"the game threw: {thrown[1]}", [{"file": thrown[2], "line": int(thrown[3])}])
        if '"bodies"' not in ending.recording and (error := _ERROR.search(output)):
            cure = " A game in C# needs Godot's .NET build, and must have been built." * error[1].endswith(".cs.")
            return failure(f"Godot could not open it: {error[1]}{cure}")
        return ending.or_failure(request)

    def _headless(self) -> list[str]:
        return [
            self.program,
            "--no-window" if self.major == 3 else "--headless",
            "--audio-driver",
            "Dummy",
            "--path",
            str(self.copy),
        ]


def prepared(root: Path, program: str | None, folder: Path) -> Godot:
    """`program` is relative to `folder`. Raises RunError."""
    major = 4 if re.search(rb"config_version\s*=\s*[5-9]", bytes_of(root / GODOT_PROJECT)) else 3
    names = [program] if program else [os.environ.get("GODOT", ""), *(name.format(major) for name in _NAMES)]
    for found in filter(None, (program_named(name, folder if program else Path()) for name in names if name)):
        with suppress(OSError, subprocess.SubprocessError):
            said = subprocess.run(
                [found, "--version"], capture_output=True, timeout=_IMPORT_SECONDS, text=True, check=False
            )
            if version := re.search(rf"^{major}\.\d\S*", said.stdout, re.MULTILINE):
                return Godot(found, major, kept_copy(root, version[0], partial(_import, found, major)))
    install = (
        "`apt install godot3-server`"
        if major == 3
        else "`brew install godot` or `flatpak install org.godotengine.Godot`"
    )
    where = f"`{program}`" if program else "GODOT or on the PATH"
    raise RunError(
        f"this project needs Godot {major}, and none was found as {where}. "
        f"Install it, as with {install}, and name it in GODOT or under `run: {{program: …}}`"
    )


def _import(program: str, major: int, copy: Path, changed: list[Path]) -> None:
    for path in filter(Path.is_file, changed):
        if path.name in (GODOT_PROJECT, "override.cfg"):
            path.write_bytes(_PLUGINS.sub(b"", path.read_bytes()))
        elif path.suffix == ".gd":
            path.write_bytes(_RANDOMIZE.sub(lambda call: b".set_seed(0)" if call[1] else b"seed(0)", path.read_bytes()))
    if any(path.suffix != ".tscn" for path in changed):
        # Godot 3 has no such option, but imports before it finds that an export has no preset.
        options = ["--export-pack", "no preset", os.devnull] if major == 3 else ["--import"]
        run_game([*Godot(program, major, copy)._headless(), *options], copy, _IMPORT_SECONDS, {})

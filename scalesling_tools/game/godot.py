"""Runs a Godot game in the author's own Godot, headless, with our agent as its last autoload."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from scalesling_tools.files.disk import bytes_of
from scalesling_tools.files.folders import GODOT_PROJECT
from scalesling_tools.game.agent import ErrorKind, Message, StoppedError
from scalesling_tools.game.copies import Copy, Edits
from scalesling_tools.game.import_cache import import_into
from scalesling_tools.game.installed import how_to_install, installed, program_named
from scalesling_tools.game.processes import Process
from scalesling_tools.model.errors import RunError

_IMPORT_SECONDS = 300
_AGENT, _OVERRIDES = Path("scalesling_agent.gd"), Path("override.cfg")
_SETTINGS = f"""
[autoload]
ScaleslingAgent="res://{_AGENT}"
[debug]
file_logging/enable_file_logging=false
file_logging/enable_file_logging.pc=false
[logging]
file_logging/enable_file_logging=false
file_logging/enable_file_logging.pc=false
"""
_BUILT_C_SHARP = (".godot/mono", ".mono")
_PLUGINS = re.compile(rb"^\[editor_plugins\].*?(?=^\[|\Z)", re.MULTILINE | re.DOTALL)
_RANDOMIZE = re.compile(rb"(?<!func )(\.?)\brandomize\(\)")
_NEW_GENERATOR = re.compile(rb"\bRandomNumberGenerator\.new\(\)")
_SEEDED_GENERATOR = Path("scalesling_random.gd")
_GENERATOR_SCRIPT = b"""extends Object
static func make() -> RandomNumberGenerator:
\tvar generator = RandomNumberGenerator.new()
\tgenerator.seed = randi()
\treturn generator
"""
_SCRIPT_ERROR = re.compile(r"SCRIPT ERROR: (?:\w+(?:::\w+)?: )?(.*)\n\s*[aA]t: .*?res://([^:\n]*)(?:::\w+)?:(\d+)")
_NOT_COMPILED = re.compile(r"(?:Parse|Compile) Error")
_NOT_LOADED = re.compile(
    r"^\W*ERROR\W*: (?:\w+: )?((?:No loader found|Failed (?:to load|loading)|Cannot (?:open|load|instantiate C#)|"
    r"(?:Attempt to open|Resource file not found)).*res://.*?\.(gd|cs|t?scn)\b.*)",
    re.MULTILINE,
)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
# The agent is written for Godot 4.
IN_GODOT_3 = {
    "PhysicsServer2D": "Physics2DServer",
    "PhysicsShapeQueryParameters2D": "Physics2DShapeQueryParameters",
    "instantiate": "instance",
    "scene_file_path": "filename",
    "JSON.parse_string": "parse_json",
    "JSON.stringify": "to_json",
    "FileAccess.open(path, FileAccess.WRITE)": "File.new(); file.open(path, File.WRITE)",
    "FileAccess.open(path, FileAccess.READ)": "File.new(); file.open(path, File.READ)",
    "FileAccess.file_exists": "File.new().file_exists",
    "DirAccess.rename_absolute": "Directory.new().rename",
    "process_mode = Node.PROCESS_MODE_ALWAYS": "pause_mode = Node.PAUSE_MODE_PROCESS",
    "process_physics_priority": "process_priority",
    "box.size": "box.extents",
    '"tree_changed", on_tree_changed': '"tree_changed", self, "on_tree_changed"',
    "query.shape = box": "query.set_shape(box)",
    "event.physical_keycode": "event.scancode",
    "event.keycode": "event.scancode",
    "find_keycode_from_string": "find_scancode_from_string",
}


class GodotGame:
    """A Godot game in a scratch copy.

    A `run` section for it has `scene`, and may have `host`, `at` and `swapped`: the levels that the host loads.
    """

    engines, can_pin = "Godot's 2D physics", False

    def __init__(self, root: Path, program: str | None, config_folder: Path, scratch: Path, edits: Edits) -> None:
        self._major = major_version_of(root)
        self._program, version = find_godot(self._major, program, config_folder, scratch)
        self.copy = Copy(root, scratch / "game", edits, _BUILT_C_SHARP, self._patch)
        self.copy.write(_SEEDED_GENERATOR, _GENERATOR_SCRIPT)
        import_into(self.copy, version, lambda: self._import(version))
        agent = (Path(__file__).with_name("agents") / "godot.gd").read_text(encoding="utf-8")
        for new, old in IN_GODOT_3.items() if self._major == 3 else ():
            agent = agent.replace(new, old)
        self.copy.write(_AGENT, agent.encode())
        self.copy.write(_OVERRIDES, bytes_of(self.copy.folder / _OVERRIDES) + _SETTINGS.encode())
        self._process: Process | None = None

    def start(self, run: Mapping[str, Any]) -> None:
        self.stop()
        self.copy.restore()
        asked = json.dumps({key: run.get(key) for key in ("scene", "host", "at", "swapped", "window")})
        command = [*self._headless(), "--fixed-fps", "60", run.get("host") or run["scene"]]
        self._process = Process(command, self.copy.folder, {"SCALESLING_REQUEST": asked})

    def ask(self, command: Message, seconds: float) -> Message:
        """Send a command, and add to its answer the script errors that Godot has printed."""
        assert self._process
        try:
            answer = self._process.ask(command, seconds)
        except (StoppedError, TimeoutError):
            self._refuse_missing_scripts(list(self._errors()))
            raise
        self._refuse_missing_scripts(errors := list(self._errors()))
        return {**answer, "errors": [*answer["errors"], *errors]}

    def stop(self) -> None:
        if self._process:
            self._process.stop()
            self._process = None

    def other_engine(self) -> str | None:
        return None

    def _errors(self) -> Iterator[Message]:
        assert self._process
        output = _COLOUR.sub("", self._process.output)
        for message, file, line in dict.fromkeys(_SCRIPT_ERROR.findall(output)):
            stack = [{"file": file, "line": int(line)}]
            if _NOT_COMPILED.search(message):
                yield {"kind": ErrorKind.SCRIPT, "message": f"{file} did not load: {message}", "stack": stack}
            elif file != _AGENT.name:
                yield {"kind": ErrorKind.EXCEPTION, "message": f"the game threw: {message}", "stack": stack}
        for message, suffix in dict.fromkeys(_NOT_LOADED.findall(output)):
            cure = ". A game in C# needs the .NET build of Godot, and must have been built" if suffix == "cs" else ""
            yield {
                "kind": ErrorKind.SCRIPT,
                "message": f"Godot could not load a file: {message.rstrip('.')}{cure}",
                "stack": (),
            }

    def _refuse_missing_scripts(self, errors: list[Message]) -> None:
        """Raise StoppedError if a script did not load. Godot would go on, and build the wrong level."""
        if missing := next((error for error in errors if error["kind"] is ErrorKind.SCRIPT), None):
            raise StoppedError(**missing)

    def _headless(self) -> list[str]:
        no_window = "--no-window" if self._major == 3 else "--headless"
        return [self._program, no_window, "--audio-driver", "Dummy", "--path", str(self.copy.folder)]

    def _import(self, version: str) -> None:
        # Godot before 4.3 may lack --import, but it imports before it finds that an export has no preset.
        is_old = re.match(r"3\.|4\.[012]\b", version)
        options = ["--export-pack", "no preset", "unused.pck"] if is_old else ["--import"]
        with Process([*self._headless(), *options], self.copy.folder, {}) as process:
            if not process.wait(_IMPORT_SECONDS):
                raise RunError(f"Godot did not finish importing the project in {_IMPORT_SECONDS} s")

    def _patch(self, path: Path) -> None:
        """Turn editor plug-ins off, and seed the random numbers."""
        if path.name in (GODOT_PROJECT, _OVERRIDES.name):
            path.write_bytes(_PLUGINS.sub(b"", path.read_bytes()))
        elif path.suffix in (".gd", ".tscn"):
            before = path.read_bytes()
            text = _RANDOMIZE.sub(lambda call: b".set_seed(randi())" if call[1] else b"seed(0)", before)
            if self._major == 4:
                text = _NEW_GENERATOR.sub(f"preload('res://{_SEEDED_GENERATOR}').make()".encode(), text)
            if text != before:
                path.write_bytes(text)


def find_godot(major: int, program: str | None, folder: Path, scratch: Path) -> tuple[str, str]:
    """The path and the version of an installed Godot 3 or 4. Raises RunError."""
    named = program_named(program, folder) if program else program_named(os.environ.get("GODOT") or "godot", Path())
    for found in dict.fromkeys(filter(None, [named] if program else [named, *installed("godot")])):
        # A wrapper may keep the real program in the user's home or cache.
        kept = {name: os.environ[name] for name in ("HOME", "XDG_CACHE_HOME") if name in os.environ}
        for variables in ({}, kept):
            with Process([found, "--version"], scratch, variables) as process:
                if process.wait(_IMPORT_SECONDS) and (version := re.search(rf"^{major}\.\d\S*", process.output, re.M)):
                    return found, version[0]
    cure = "download it from godotengine.org" if major == 3 else how_to_install("godot")
    raise RunError(
        f"this project needs Godot {major}, and {f'`{program}` is not that' if program else 'none was found'}: "
        f"{cure}, or give its path in the GODOT variable or under `run: {{program: …}}`"
    )


def major_version_of(root: Path) -> int:
    """Whether a project is for Godot 3 or 4."""
    return 4 if re.search(rb"config_version\s*=\s*[5-9]", bytes_of(root / GODOT_PROJECT)) else 3

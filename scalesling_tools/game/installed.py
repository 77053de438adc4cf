"""Finds the programs that run a game, wherever each system's installers put them, and says how to install them."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from glob import escape, glob
from pathlib import Path

_WINDOWS_FOLDERS = ("{PROGRAMFILES}", "{PROGRAMFILES(X86)}", "{LOCALAPPDATA}")
_MAC_FOLDERS = ("/Applications", "{HOME}/Applications")
_WINDOWS_BROWSERS = ("Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe")
_MAC_BROWSERS = ("Google Chrome", "Chromium", "Microsoft Edge")
_STEAM_GODOT = "Steam/steamapps/common/Godot Engine"
_COMMANDS = {
    "browser": ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge"),
    "godot": ("godot", "godot4", "godot3", "godot3-server", "Godot", "godot-mono"),
    "love": ("love",),
}
# Glob patterns for each system. A name in braces is an environment variable.
_PLACES = {
    "win32": {
        "browser": [f"{folder}/{program}" for program in _WINDOWS_BROWSERS for folder in _WINDOWS_FOLDERS],
        "godot": [
            "{LOCALAPPDATA}/Microsoft/WinGet/Packages/GodotEngine.*/**/Godot_v*.exe",
            "{USERPROFILE}/scoop/apps/godot*/current/godot*.exe",
            f"{{PROGRAMFILES(X86)}}/{_STEAM_GODOT}/godot*.exe",
            "{PROGRAMFILES}/Godot*/Godot*.exe",
            "{LOCALAPPDATA}/Programs/Godot*/Godot*.exe",
        ],
        "love": [f"{folder}/LOVE/lovec.exe" for folder in _WINDOWS_FOLDERS],
    },
    "darwin": {
        "browser": [f"{folder}/{name}.app/Contents/MacOS/{name}" for name in _MAC_BROWSERS for folder in _MAC_FOLDERS],
        "godot": [
            f"{folder}/Godot*.app/Contents/MacOS/Godot"
            for folder in (*_MAC_FOLDERS, f"{{HOME}}/Library/Application Support/{_STEAM_GODOT}")
        ],
        "love": [f"{folder}/love.app/Contents/MacOS/love" for folder in _MAC_FOLDERS],
    },
    "linux": {"godot": [f"{{HOME}}/.local/share/{_STEAM_GODOT}/godot*"]},
}
_INSTALL_COMMANDS = {
    "browser": {"win32": "winget install Google.Chrome", "darwin": "brew install --cask google-chrome"},
    "godot": {"win32": "winget install GodotEngine.GodotEngine", "darwin": "brew install --cask godot"},
    "love": {"win32": "winget install Love2d.Love2d", "darwin": "brew install --cask love"},
    "python": {"win32": "winget install Python.Python.3.13", "darwin": "brew install python"},
}
_DEBIAN_PACKAGES = {"browser": "chromium", "love": "love", "python": "python3"}
_ENVIRONMENTS = (".venv/bin/python", "venv/bin/python", ".venv/Scripts/python.exe", "venv/Scripts/python.exe")
_SECONDS_TO_ANSWER = 60


def program_named(name: str, folder: Path) -> str | None:
    """The full path of a program, if it exists.

    A path is relative to `folder`, and a bare name is looked for on the PATH.
    """
    return shutil.which(str((folder / name).absolute()) if os.path.dirname(name) else name)  # noqa: PTH120


def installed(program: str) -> Iterator[str]:
    """Every copy of a "browser", "godot" or "love": those on the PATH, and then those in the usual places."""
    yield from filter(None, map(shutil.which, _COMMANDS[program]))
    variables: Mapping[str, str] = {name: escape(value) for name, value in os.environ.items()}
    for pattern in _PLACES.get(sys.platform, {}).get(program, ()):
        with suppress(KeyError):
            # In reverse order, the latest version comes first.
            found = sorted(glob(pattern.format_map(variables), recursive=True), reverse=True)  # noqa: PTH207
            yield from (path for path in found if Path(path).is_file() and os.access(path, os.X_OK))


def how_to_install(program: str) -> str:
    """A phrase that says how to install a program on this system."""
    if command := _INSTALL_COMMANDS[program].get(sys.platform):
        return f"install it with `{command}`"
    if package := _DEBIAN_PACKAGES.get(program):
        return f"install it with `apt install {package}`, or your system's equivalent"
    return "download it from godotengine.org"


def python_for(folder: Path) -> str | None:
    """The Python of the game's own virtual environment, or else the system's."""
    if own := next(filter(None, (program_named(name, folder) for name in _ENVIRONMENTS)), None):
        return own
    names = ("python", "py", "python3") if sys.platform == "win32" else ("python3", "python")
    for program in filter(None, map(shutil.which, names)):
        # `py` only starts a Python, and one in WindowsApps may be a stub that offers the Store.
        is_doubtful = Path(program).stem.lower() == "py" or "windowsapps" in program.lower()
        if python := _interpreter_behind(program) if is_doubtful else program:
            return python
    return None


def _interpreter_behind(launcher: str) -> str | None:
    """The path of the Python that a launcher starts, if any.

    Given arguments, the Store's stub opens nothing, and fails.
    """
    command = [launcher, "-c", "import os, sys; sys.stdout.buffer.write(os.fsencode(sys.executable))"]
    with suppress(OSError, subprocess.SubprocessError):
        done = subprocess.run(command, capture_output=True, timeout=_SECONDS_TO_ANSWER, check=True)
        return os.fsdecode(done.stdout) or None
    return None

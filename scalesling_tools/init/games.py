"""Detects a game's language and engine, and how to start it."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from scalesling_tools.files.disk import bytes_of
from scalesling_tools.files.folders import files_of_kind
from scalesling_tools.game.builds import recipe_for

_MOST_READ = 200_000
_PYTHON_ENGINE = re.compile(rb"\b(pymunk|Box2D)\b", re.IGNORECASE)
_PYTHON_LOOP = re.compile(rb"^if __name__|^while |^(?:\w+\.)?(?:main|run)\w*\(", re.MULTILINE)
_WEB_ENGINE = re.compile(
    rb"\b(Matter|matter-js|matter(?=\.min|\.js)|planck|[pP]haser|Box2[dD]\w*|rapier2d|p2(?=\.min|\.js|\.World))\b"
)
_ENGINE_NAMES = {"matt": "Matter.js", "plan": "Planck", "phas": "Phaser"}
_BUILT = ("dist", "build")
_UNREAD_LANGUAGES = {
    ".java": "Java",
    ".kt": "Kotlin",
    ".cpp": "C++",
    ".cs": "C#",
    ".rs": "Rust",
    ".swift": "Swift",
    ".py": "Python",
    ".lua": "Lua",
    ".pde": "Processing",
}


class DetectedGame(NamedTuple):
    """A game's language and engine, and the start of its `run` section."""

    language: str
    engine: str = ""
    run: dict[str, Any] | None = None
    """The start of its `run` section, if it can be started."""

    @property
    def advice(self) -> str:
        made = f"this game is made with {self.language}{self.engine and f' and {self.engine}'}"
        unread = "" if self.language == "JavaScript" else f", and {self.language} source is not read"
        way = "`scalesling check --run` starts it, and judges the level that it builds"
        if not self.run:
            way = (
                "If its levels are data files, name them; if not, have it write what `scalesling schema recording` "
                "describes, name it as `command` under `run`, and use `--run`"
            )
        return f"{made}{unread}. {way}"


def language_of(path: Path) -> str | None:
    """The language of a source file that scalesling cannot read, or None for any other file."""
    return _UNREAD_LANGUAGES.get(path.suffix.lower())


def game_in(folder: Path) -> DetectedGame | None:
    """Detect the game in a folder, if there is one."""

    def files(*suffixes: str) -> list[Path]:
        found = (
            path for path in files_of_kind(folder, suffixes, False) if not {"venv", "site-packages"} & {*path.parts}
        )
        return sorted(found, key=lambda path: (path.stem not in ("main", "index"), len(path.parts), path))

    def engine(pattern: re.Pattern[bytes], paths: list[Path]) -> str:
        return next((found[1].decode() for path in paths if (found := pattern.search(bytes_of(path, _MOST_READ)))), "")

    if main := next((file for file in files(".lua") if file.name == "main.lua"), None):
        return DetectedGame("Lua", "LÖVE", {"command": ["love", main.parent.relative_to(folder).as_posix()]})
    if (scripts := files(".py")) and (name := engine(_PYTHON_ENGINE, [*scripts, *files("requirements.txt")])):
        main = next((script for script in scripts if _PYTHON_LOOP.search(bytes_of(script, _MOST_READ))), None)
        return DetectedGame("Python", name, {"python": main.relative_to(folder).as_posix()} if main else None)
    if name := engine(_WEB_ENGINE, files(".html", ".js", ".ts", ".mjs", "package.json")):
        pages = [file for file in files(".html") if b"<script" in bytes_of(file, _MOST_READ)]
        page = next((path for path in pages if path.parent.name not in _BUILT), pages[0] if pages else None)
        is_built = recipe_for(folder, {"page": "index.html"})
        if not is_built:
            page = next((path for path in pages if path.parent.name in _BUILT), page)
        run = {"page": page.relative_to(folder).as_posix() if page else "index.html"}
        return DetectedGame("JavaScript", _ENGINE_NAMES.get(name.lower()[:4], name), run if page or is_built else None)
    counts = {language: len(files(suffix)) for suffix, language in _UNREAD_LANGUAGES.items()}
    return DetectedGame(max(counts, key=counts.__getitem__)) if any(counts.values()) else None

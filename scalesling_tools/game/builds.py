"""Builds a page's game with its own bundler, in a copy of the project and with source maps. Nothing is installed."""

import json
import os
import re
import shlex
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from scalesling_tools.files.disk import bytes_of
from scalesling_tools.files.folders import folders_above
from scalesling_tools.files.paths import link_folder
from scalesling_tools.game.copies import Copy, Edits
from scalesling_tools.game.installed import program_named
from scalesling_tools.game.processes import Process
from scalesling_tools.model.errors import RunError

_BUILD_SECONDS = 600
# What makes each bundler write source maps, and leave names as they are.
_OPTIONS = {
    "vite": ["--sourcemap", "--minify", "false"],
    "webpack": ["--devtool", "source-map"],
    "parcel": ["--no-optimize"],
    "esbuild": ["--sourcemap"],
    "rollup": ["--sourcemap"],
}
# These would keep it running, or undo the options above.
_UNWANTED = re.compile(r"--(?:no-source-maps|no-devtool|watch|serve|minify|sourcemap)\b.*|-w")
_LAUNCHERS = ("npx", "cross-env", "yarn", "pnpm")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


class Recipe(NamedTuple):
    """The command and variables that build a game."""

    command: Sequence[str]
    variables: Mapping[str, str] = {}


def recipe_for(folder: Path, run: Mapping[str, Any]) -> Recipe | None:
    """How to build the game, if it has to be. Of a build script only the bundler is run, since the rest may publish."""
    if "build" in run:
        return Recipe(run["build"]) if run["build"] else None
    manifest = manifest_of(folder)
    script = str(manifest.get("scripts", {}).get("build", ""))
    for step in re.split(r"&&?|;", script):
        if recipe := _bundler_step(step):
            return recipe
    if script and not re.fullmatch(r"(?:echo|exit|true)\b.*", script):
        return Recipe(["npm", "run", "build"])
    if "vite" in packages_in(manifest):
        return Recipe(["vite", "build", *_OPTIONS["vite"]])
    if "parcel" in packages_in(manifest):
        return Recipe(["parcel", "build", run["page"], *_OPTIONS["parcel"]])
    has_webpack = "webpack" in packages_in(manifest) and any(folder.glob("webpack.config.*"))
    return Recipe(["webpack", *_OPTIONS["webpack"]]) if has_webpack else None


def manifest_of(folder: Path) -> dict[str, Any]:
    with suppress(ValueError, RecursionError, AttributeError):
        given = json.loads(bytes_of(folder / "package.json"))
        return {key: value for key, value in given.items() if isinstance(value, dict | str)}
    return {}


def packages_in(manifest: Mapping[str, Any]) -> set[str]:
    return {name for key in ("dependencies", "devDependencies") for name in manifest.get(key, ())}


def _bundler_step(step: str) -> Recipe | None:
    with suppress(ValueError):
        words, variables = shlex.split(step), dict[str, str]()
        while words and (words[0] in _LAUNCHERS or re.match(r"\w+=", words[0])):
            name, _, value = words.pop(0).partition("=")
            variables |= {name: value} if value else {}
        if words and (name := Path(words[0]).name.removesuffix("-cli")) in _OPTIONS:
            kept = [word for word in words[1:] if not _UNWANTED.fullmatch(word)]
            return Recipe([name, *kept, *_OPTIONS[name]], variables)
    return None


class Build:
    """A copy of the project, in which `node_modules` leads to the real packages."""

    def __init__(self, folder: Path, recipe: Recipe, scratch: Path, edits: Edits) -> None:
        self.copy, self._recipe = Copy(folder, scratch / "game", edits), recipe
        # Bundlers keep caches in hidden folders of node_modules, so each package is linked by itself.
        (packages := scratch / "game" / "node_modules").mkdir()
        for home in (above / "node_modules" for above in folders_above(folder.absolute())):
            for package in home.iterdir() if home.is_dir() else ():
                is_package = package.is_dir() and (package.name == ".bin" or package.name[0] != ".")
                if is_package and not (packages / package.name).exists():
                    link_folder(packages / package.name, package)
        self._path = os.pathsep.join([str(packages / ".bin"), os.environ.get("PATH", "")])
        self._made: set[Path] = set()

    def run(self) -> None:
        """Run the bundler. Raises RunError."""
        name, *arguments = self._recipe.command
        is_path = "/" in name or os.sep in name
        program = program_named(name, self.copy.folder) if is_path else shutil.which(name, path=self._path)
        if not program:
            raise RunError(f"the game is built with `{name}`, which is not installed: run `npm install`")
        variables = {**self._recipe.variables, "PATH": self._path, "npm_config_update_notifier": "false"}
        with Process([program, *arguments], self.copy.folder, variables) as process:
            if not process.wait(_BUILD_SECONDS) or process.code:
                output = _COLOUR.sub("", process.output).replace(f"{self.copy.folder}{os.sep}", "")
                lines = [
                    line.strip() for line in output.splitlines() if line.strip() and not line.startswith("    at ")
                ]
                cause = " ".join(lines[-8:])[-600:]
                hint = "If a package is missing, run `npm install`; `build` under `run` names another command"
                raise RunError(f"`{' '.join(self._recipe.command)}` failed: {cause}. {hint}")
        self._made.update(self.copy.keep_additions(lambda name: "node_modules" not in name.parts))

    def page_for(self, page: str) -> str:
        """The built form of a page: itself if the build wrote it or wrote no page, or else the one most like it."""
        name, mark, query = page.partition("?")
        pages = [path for path in self._made if path.suffix == ".html"]
        best = min(
            pages,
            key=lambda path: (path != Path(name), path.name != Path(name).name, len(path.parts), path),
            default=Path(name),
        )
        is_other = best.name != Path(name).name and len(pages) > 1 and (self.copy.folder / name).is_file()
        return page if is_other else f"{best.as_posix()}{mark}{query}"

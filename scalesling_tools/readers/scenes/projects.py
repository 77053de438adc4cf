"""Where an editor's project begins, and the files in it."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePath

from scalesling_tools.model.errors import LevelError
from scalesling_tools.model.source import Source, Span
from scalesling_tools.readers.files import Files
from scalesling_tools.syntax.nodes import ReadError

# What engines generate, and other people's code.
GENERATED = frozenset(
    {"node_modules", "__pycache__", "Library", "Temp", "Logs", "obj", "Build", "Builds", "UserSettings"}
)
THIRD_PARTY = frozenset({"addons", "Packages", "Plugins", "Samples", "TextMesh Pro"})
GODOT_PROJECT, UNITY_SETTINGS = "project.godot", "ProjectSettings"
_HEAD_BYTES = 400
MAX_NODES = 100_000
MAX_NESTING = 64


def is_project(folder: Path) -> bool:
    return os.path.isfile(folder / GODOT_PROJECT) or os.path.isdir(folder / UNITY_SETTINGS)  # noqa: PTH112, PTH113


def folders_above(path: Path) -> Iterator[Path]:
    """A folder and each one above it, relative if it is."""
    for steps in range(len(path.absolute().parts)):
        yield Path(os.path.normpath(path.joinpath(*[".."] * steps)))


def root_of(scene: Path, marker: str) -> Path | None:
    return next((folder for folder in folders_above(scene.parent) if os.path.exists(folder / marker)), None)  # noqa: PTH110


def files_under(root: Path, suffixes: tuple[str, ...], own: bool = False) -> list[Path]:
    """`own` leaves out add-ons too. Links are not followed."""
    found = []
    for folder, subfolders, names in os.walk(root):
        skipped = GENERATED | THIRD_PARTY if own else GENERATED
        subfolders[:] = sorted(
            name for name in subfolders if name[0] != "." and name[-1] != "~" and name not in skipped
        )
        if ".gdignore" in names:
            subfolders.clear()
        else:
            found += [
                Path(folder, name) for name in sorted(names) if name.lower().endswith(suffixes) and name[0] != "."
            ]
    return found


@cache
def paths_by_id(root: Path, suffixes: tuple[str, ...], pattern: re.Pattern[bytes]) -> dict[str, Path]:
    """The files that declare an id near their start. Clear the cache where the files may have changed."""
    paths: dict[str, Path] = {}
    for path in filter(os.path.isfile, files_under(root, suffixes)):
        with suppress(OSError), path.open("rb") as file:
            if found := pattern.search(file.read(_HEAD_BYTES)):
                paths.setdefault(found[1].decode(), path)
    return paths


class MissingError(Exception):
    """Something that a scene refers to cannot be had, or modelled."""


def source_within(root: Path, path: Path, files: Files) -> Source:
    """Raises MissingError."""
    if "\0" in str(path) or not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(root)):
        raise MissingError(f"`{path.name}` lies outside the project")
    try:
        return files.source(path)
    except LevelError as failure:
        raise MissingError(f"cannot read `{path.name}`: {failure.cause}") from None


def check_expansion(count: int, chain: Sequence[str], span: Span) -> None:
    """`chain` is the files that are being expanded, outermost first."""
    if chain[-1] in chain[:-1]:
        raise ReadError(f"`{PurePath(chain[-1]).name}` contains itself", span)
    if len(chain) > MAX_NESTING:
        raise ReadError(f"instances are nested more than {MAX_NESTING} deep", span)
    if count > MAX_NODES:
        raise ReadError(f"the scene expands to more than {MAX_NODES:,} nodes", span)

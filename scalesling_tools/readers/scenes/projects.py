"""Where an editor's project begins, and the files in it."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path, PurePath

from scalesling_tools.files.sources import Files
from scalesling_tools.model.errors import LevelError
from scalesling_tools.model.source import Source, Span
from scalesling_tools.syntax.nodes import ReadError, errors_in
from scalesling_tools.syntax.size_limits import MAX_FILE_BYTES

# What editors generate, and other people's code, by where it lies in a project.
_GENERATED = re.compile(r"Library|Temp|Logs|obj|Builds?|UserSettings")
_THIRD_PARTY = re.compile(r"addons|Packages|Assets/(?:Plugins|Samples|TextMesh Pro|Standard Assets)")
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


def is_left_out(folder: Path, own: bool = False) -> bool:
    """Whether a folder holds nothing of the game's. `own` leaves out add-ons too."""
    if folder.name.startswith(".") or folder.name.endswith("~") or folder.name in ("node_modules", "__pycache__"):
        return folder.name != ".."
    if _GENERATED.fullmatch(folder.name):
        return os.path.isdir(folder.parent / "Assets")  # noqa: PTH112
    homes = (folder.name, folder.parent), (f"{folder.parent.name}/{folder.name}", folder.parent.parent)
    return own and any(_THIRD_PARTY.fullmatch(name) and is_project(home) for name, home in homes)


@cache
def files_under(root: Path, own: bool = False) -> list[str]:
    """Links are not followed. Clear the cache where the files may have changed."""
    found = []
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = sorted(name for name in subfolders if not is_left_out(Path(folder, name), own))
        if ".gdignore" in names:
            subfolders.clear()
        else:
            found += [os.path.join(folder, name) for name in sorted(names) if name[0] != "."]  # noqa: PTH118
    return found


@cache
def files_of_kind(root: Path, suffixes: tuple[str, ...], own: bool = False) -> list[Path]:
    return [Path(name) for name in files_under(root, own) if name.lower().endswith(suffixes)]


def bytes_of(path: Path, most: int = MAX_FILE_BYTES) -> bytes:
    """For a glance at a file. One that cannot be read is empty."""
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(most)
    return b""


def is_within(root: Path, path: Path) -> bool:
    return "\0" not in str(path) and Path(os.path.realpath(path)).is_relative_to(os.path.realpath(root))


@cache
def paths_by_id(root: Path, suffixes: tuple[str, ...], pattern: re.Pattern[bytes]) -> dict[str, Path]:
    """The files that declare an id near their start, or have a file beside them that does."""
    paths: dict[str, Path] = {}
    for path in files_of_kind(root, suffixes):
        if found := id_of(path, pattern):
            paths.setdefault(found, path.with_suffix("") if path.suffix in (".meta", ".uid") else path)
    return paths


def id_of(path: Path, pattern: re.Pattern[bytes]) -> str | None:
    found = pattern.search(bytes_of(path, _HEAD_BYTES))
    return found[1].decode() if found else None


@contextmanager
def as_fault_of_project(files: Files) -> Iterator[None]:
    """Around the reading of a project's settings, so that a fault in them is reported once."""
    try:
        with errors_in(Source("", ""), LevelError, files.sources):
            yield
    except LevelError as failure:
        raise failure.for_project() from None


class MissingError(Exception):
    """Something that a scene refers to cannot be had, or modelled."""


class AbsentError(MissingError):
    """The project has not got the file at all, so the game cannot load it either."""


def source_within(root: Path, path: Path, files: Files) -> Source:
    """Raises MissingError."""
    if not is_within(root, path):
        raise MissingError(f"`{path.name}` lies outside the project")
    if not files.exists(path):
        raise AbsentError(f"the project has no `{Path(os.path.relpath(path, root)).as_posix()}`")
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

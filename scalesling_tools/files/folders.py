"""Walks a project's folders, and finds a project's root."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from scalesling_tools.files.disk import bytes_of, exists, is_file, is_folder
from scalesling_tools.files.reads import search
from scalesling_tools.model.errors import RunError

# What editors generate, and other people's code, by where it lies in a project.
_GENERATED = re.compile(r"Library|Temp|Logs|obj|Builds?|UserSettings")
_THIRD_PARTY = re.compile(r"addons|Packages|Assets/(?:Plugins|Samples|TextMesh Pro|Standard Assets)")
GODOT_PROJECT, UNITY_SETTINGS = "project.godot", "ProjectSettings"
_HEAD_BYTES = 400


def is_project(folder: Path) -> bool:
    """True if the folder is the root of a Godot or Unity project."""
    return is_file(folder / GODOT_PROJECT) or is_folder(folder / UNITY_SETTINGS)


def folders_above(path: Path) -> Iterator[Path]:
    """A folder and each one above it, relative if it is."""
    for steps in range(len(path.absolute().parts)):
        yield Path(os.path.normpath(path.joinpath(*[".."] * steps)))


def root_of(file: Path, marker: str) -> Path | None:
    return next((folder for folder in folders_above(file.parent) if exists(folder / marker)), None)


def is_within(root: Path, path: Path) -> bool:
    return "\0" not in str(path) and Path(os.path.realpath(path)).is_relative_to(os.path.realpath(root))


def is_left_out(folder: Path, own: bool = False) -> bool:
    """Whether a folder holds nothing of the game's. `own` leaves out add-ons too."""
    if folder.name.startswith(".") or folder.name.endswith("~") or folder.name in ("node_modules", "__pycache__"):
        return folder.name != ".."
    if _GENERATED.fullmatch(folder.name):
        return is_folder(folder.parent / "Assets")
    homes = (folder.name, folder.parent), (f"{folder.parent.name}/{folder.name}", folder.parent.parent)
    return own and any(_THIRD_PARTY.fullmatch(name) and is_project(home) for name, home in homes)


def walk(
    root: Path, skips: Callable[[Path], bool] = is_left_out, follows_links: bool = False, strict: bool = False
) -> Iterator[tuple[Path, list[str]]]:
    """Each folder, outermost first, with the sorted names of its files. A link is never followed round a loop.

    If `strict`, a folder that cannot be listed raises RunError.
    """

    def refuse(failure: OSError) -> None:
        raise RunError(f"{failure.filename}: cannot search this folder: {failure.strerror}")

    def is_a_loop(path: Path) -> bool:
        above = (root / parent for parent in path.relative_to(root).parents)
        return path.is_symlink() and any(is_within(path, folder) for folder in above)

    for name, subfolders, names in os.walk(root, onerror=refuse if strict else None, followlinks=follows_links):
        folder = Path(name)
        paths = (folder / subfolder for subfolder in sorted(subfolders))
        subfolders[:] = [path.name for path in paths if not (skips(path) or (follows_links and is_a_loop(path)))]
        yield folder, sorted(names)


@search
def files_under(root: Path, own: bool) -> list[str]:
    """The files that an editor sees: none that is hidden, behind a link, or beside a `.gdignore`."""

    def skips(folder: Path) -> bool:
        # A project inside another may hold levels, but none of the outer one's assets.
        is_other_project = not own and is_project(folder) and is_project(root)
        return is_left_out(folder, own) or exists(folder / ".gdignore") or is_other_project

    found = walk(root, skips)
    return [f"{folder}{os.sep}{name}" for folder, names in found for name in names if name[0] != "."]


@search
def files_of_kind(root: Path, suffixes: tuple[str, ...], own: bool) -> list[Path]:
    return [Path(name) for name in files_under(root, own) if name.lower().endswith(suffixes)]


@search
def paths_by_id(root: Path, suffixes: tuple[str, ...], pattern: re.Pattern[bytes]) -> dict[str, Path]:
    """The files that declare an id near their start, or have a file beside them that does."""
    paths: dict[str, Path] = {}
    for path in files_of_kind(root, suffixes, False):
        if found := id_of(path, pattern):
            paths.setdefault(found, path.with_suffix("") if path.suffix in (".meta", ".uid") else path)
    return paths


def id_of(path: Path, pattern: re.Pattern[bytes]) -> str | None:
    found = pattern.search(bytes_of(path, _HEAD_BYTES))
    return found[1].decode() if found else None

"""Paths as people and CI services want to see them."""

import os
import sys
from pathlib import Path


def shortened(path: Path) -> Path:
    """Relative to the current folder where it lies below it."""
    here = Path.cwd()
    return path.relative_to(here) if path.is_relative_to(here) else path


def same_file(first: Path, second: Path) -> bool:
    return first.name == second.name and os.path.realpath(first) == os.path.realpath(second)


def relative_to(folder: Path, path: str | Path) -> Path:
    """A path from a folder. On Windows, one on another drive has no such form, and stays whole."""
    try:
        return Path(os.path.relpath(path, folder))
    except ValueError:
        return Path(path)


def path_from(root: Path, path: str) -> str:
    """A path as CI services want it: from the root, with symlinks resolved. One outside the root stays as it is."""
    real = Path(os.path.realpath(path))
    return real.relative_to(root.resolve()).as_posix() if real.is_relative_to(root.resolve()) else path


def link_folder(link: Path, folder: Path) -> None:
    """Make a link to a folder. On Windows it is a junction, which unlike a symbolic link needs no privilege."""
    if sys.platform == "win32":
        import _winapi

        _winapi.CreateJunction(str(folder), str(link))
    else:
        link.symlink_to(folder)

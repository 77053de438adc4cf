"""Loads the other files that a scene refers to, within limits on nesting and size."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePath

from scalesling_tools.files.folders import is_within
from scalesling_tools.files.sources import Files
from scalesling_tools.geometry.poses import Bounds
from scalesling_tools.model.errors import LevelError
from scalesling_tools.model.source import Source, Span
from scalesling_tools.syntax.nodes import ReadError, errors_in

MAX_NODES = 100_000
MAX_NESTING = 64


@contextmanager
def as_fault_of_project(files: Files) -> Iterator[None]:
    """Treat a read error in this block as the project's, so that it is reported once and not per level."""
    try:
        with errors_in(Source("", ""), LevelError, files.sources):
            yield
    except LevelError as failure:
        raise failure.for_project() from None


class MissingError(Exception):
    """Something that a scene refers to cannot be had, or modelled."""

    def __init__(self, cause: str, region: Bounds | None = None) -> None:
        """`region` holds all of the shape that was not read, in its body's frame."""
        super().__init__(cause)
        self.region = region


class AbsentError(MissingError):
    """The project has not got the file at all, so the game cannot load it either."""

    cure = "restore that file, or delete the instance"
    skip_if = "it comes from a package"


class NoMetaFilesError(AbsentError):
    """A Unity project has no .meta files, so no prefab can be found by its guid."""

    cure = "commit the project's .meta files, and take `*.meta` out of .gitignore"
    skip_if = ""


def source_within(root: Path, path: Path, files: Files) -> Source:
    """Load a file that must be inside the project. Raises MissingError."""
    if not is_within(root, path):
        raise MissingError(f"`{path.name}` lies outside the project")
    if not files.exists(path):
        raise AbsentError(f"the project has no `{Path(os.path.relpath(path, root)).as_posix()}`")
    try:
        return files.source(path)
    except LevelError as failure:
        raise MissingError(f"cannot read `{path.name}`: {failure.cause}") from None


def check_expansion(count: int, chain: Sequence[str], span: Span) -> None:
    """Refuse a scene that expands too far. `chain` is the files being expanded, outermost first."""
    if chain[-1] in chain[:-1]:
        raise ReadError(f"`{PurePath(chain[-1]).name}` contains itself", span)
    if len(chain) > MAX_NESTING:
        raise ReadError(f"instances are nested more than {MAX_NESTING} deep", span)
    if count > MAX_NODES:
        raise ReadError(f"the scene expands to more than {MAX_NODES:,} nodes", span)

"""Reads files and folders, and records each read so that cached results know what they depend on."""

import os
import stat
from pathlib import Path

from scalesling_tools.files.reads import depend_on, question
from scalesling_tools.model.errors import InputError
from scalesling_tools.model.source import Source
from scalesling_tools.syntax.decoding import decode
from scalesling_tools.syntax.size_limits import MAX_FILE_BYTES


@question
def _mode(path: str) -> int:
    """What kind of thing is at a path, or 0 if nothing is."""
    try:
        return stat.S_IFMT(os.stat(path).st_mode)  # noqa: PTH116
    except (OSError, ValueError):
        return 0


@question
def _content(path: str, most: int) -> bytes | str:
    """The first bytes of a file, or else why it cannot be read."""
    try:
        mode = os.stat(path).st_mode  # noqa: PTH116
        if stat.S_ISSOCK(mode) or stat.S_ISCHR(mode) or stat.S_ISBLK(mode):
            return "it is not a regular file"
        with open(path, "rb") as file:  # noqa: PTH123
            return file.read(most)
    except OSError as failure:
        return failure.strerror or "unknown error"


def exists(path: Path) -> bool:
    return bool(_mode(str(path)))


def is_file(path: Path) -> bool:
    """True for a plain file, and false for a device or a pipe."""
    return stat.S_ISREG(_mode(str(path)))


def is_folder(path: Path) -> bool:
    return stat.S_ISDIR(_mode(str(path)))


def bytes_of(path: Path, most: int = MAX_FILE_BYTES) -> bytes:
    """The first bytes of a plain file. One that cannot be read is empty."""
    depend_on(path)
    content = _content(str(path), most) if is_file(path) else b""
    return content if isinstance(content, bytes) else b""


def read_source(path: Path, error: type[InputError]) -> Source:
    depend_on(path)
    content = _content(str(path), MAX_FILE_BYTES + 1)
    if isinstance(content, str):
        raise error(Source(path.as_posix(), ""), f"cannot read the file: {content}")
    return decode(content, path.as_posix(), error)

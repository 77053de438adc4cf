"""Writes files atomically."""

import os
import stat
import tempfile
from contextlib import suppress
from pathlib import Path

from scalesling_tools.model.errors import RunError

_ANY_WRITE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


class SaveError(Exception):
    """A file could not be saved, and is unchanged."""


def replace_file(path: Path, expected: bytes, content: bytes) -> None:
    """Replace a file's content atomically.

    Keeps the mode and owner, and writes through a symlink. Refuses if the file no longer holds `expected`.
    """
    try:
        real = path.resolve(strict=True)
        status = real.stat()
        # The mode is read too, because root may write anything, and a rename never asks the file.
        if not (status.st_mode & _ANY_WRITE and os.access(real, os.W_OK)):
            raise SaveError("the file is read-only")
        handle, name = tempfile.mkstemp(prefix=".scalesling-", suffix=".tmp", dir=real.parent)
        draft = Path(name)
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            with suppress(OSError, AttributeError):
                os.chown(draft, status.st_uid, status.st_gid)
            draft.chmod(stat.S_IMODE(status.st_mode))
            if real.read_bytes() != expected:
                raise SaveError("the file changed while it was being fixed; run the command again")
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as failure:
        raise SaveError(failure.strerror or str(failure)) from None


def _write_new(path: Path, content: bytes) -> None:
    existed = path.exists()
    try:
        path.write_bytes(content)
    except BaseException:
        if not existed:
            path.unlink(missing_ok=True)
        raise


def write_result(path: Path, content: bytes) -> None:
    """Write a report, a picture or a baseline. An existing file is replaced whole or not at all."""
    try:
        if path.is_file():
            replace_file(path, path.read_bytes(), content)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            _write_new(path, content)
    except (OSError, SaveError) as failure:
        raise RunError(f"{path}: cannot write the file: {getattr(failure, 'strerror', failure)}") from None

"""Waits for files to be saved."""

import os
from collections.abc import Generator
from pathlib import Path

import watchfiles

# Milliseconds of quiet that end a save, which an editor may make in several steps; and the longest wait for that.
_QUIET, _LONGEST = 40, 400


class Saves:
    """Watches folders for changes.

    Folders are watched one by one, so that an engine's huge caches beside the levels cost nothing.
    """

    def __init__(self) -> None:
        self._folders: set[Path] = set()
        self._batches: Generator[set[tuple[watchfiles.Change, str]], None, None] | None = None
        self._pending: set[Path] = set()

    def cover(self, folders: set[Path]) -> None:
        folders = set(filter(os.path.isdir, folders))
        added, old = folders - self._folders, self._batches
        if old and not added:
            self._folders = folders
            return
        batches = watchfiles.watch(
            *folders,
            watch_filter=None,
            recursive=False,
            step=_QUIET,
            debounce=_LONGEST,
            rust_timeout=_QUIET,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        # The new watcher starts at its first batch, and the old one is kept until then.
        try:
            self._pending |= _paths(next(batches)) | (_paths(next(old)) if old else set())
        except FileNotFoundError:
            self.cover(folders)
            return
        self.close()
        self._folders, self._batches = folders, batches

    def poll(self) -> set[Path]:
        """The files that were saved, or none if nothing is within a moment."""
        assert self._batches
        changed, self._pending = self._pending or _paths(next(self._batches)), set()
        # A folder that was replaced is no longer the one that is watched.
        self._folders -= changed
        return changed

    def close(self) -> None:
        if self._batches:
            self._batches.close()


def _paths(batch: set[tuple[watchfiles.Change, str]]) -> set[Path]:
    return {Path(path) for _, path in batch}

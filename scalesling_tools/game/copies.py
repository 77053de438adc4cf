"""The copy of a project that a game runs in, since games and their editors write into their own folders."""

import os
import shutil
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from scalesling_tools.files.folders import is_left_out, walk
from scalesling_tools.model.errors import RunError

# Artists' working files and packaged builds, which no game loads.
_NEVER_LOADED = (".psd", ".psb", ".xcf", ".kra", ".blend1", ".aup3", ".flp", ".apk", ".aab", ".ipa", ".dmg", ".iso")
Patch = Callable[[Path], None]
"""Edits one file of the copy, in place."""
Edits = Mapping[Path, bytes]
"""What some files are to hold in the copy, by their paths in the project."""
Stamp = tuple[int, int]


class Copy:
    """A scratch copy of a project, which can be restored. `also` names usually skipped folders that the game needs."""

    def __init__(
        self, project: Path, folder: Path, edits: Edits, also: Collection[str] = (), patch: Patch | None = None
    ) -> None:
        self._edits = edits
        self.project, self.folder, self._also, self._patch = project, folder, also, patch
        self.sources: dict[Path, Stamp] = {}
        """Each file that was copied, as it is in the project."""
        self._folders, self._written = {Path()}, dict[Path, bytes]()
        folder.mkdir(parents=True, exist_ok=True)
        for name, is_folder in self._walk():
            if is_folder:
                (folder / name).mkdir()
                self._folders.add(name)
            else:
                self._copy(name)
                self.sources[name] = _stamp(project / name)
        self._kept = {name: _stamp(folder / name) for name in self.sources}

    def keep_additions(self, is_wanted: Callable[[Path], bool]) -> list[Path]:
        """Add the wanted files that are new or changed to the clean state, as after an import. Returns those."""
        found = (name for name, is_folder in self._contents() if not is_folder and is_wanted(name))
        added = [name for name in found if self._kept.get(name) != _stamp(self.folder / name)]
        for name in added:
            self._kept[name] = _stamp(self.folder / name)
            self._folders.update(name.parents)
        return added

    def write(self, name: Path, content: bytes) -> None:
        """Put a file of ours in the clean state."""
        (self.folder / name).write_bytes(content)
        self._kept[name] = _stamp(self.folder / name)
        self._written[name] = content

    def restore(self) -> None:
        """Undo all that the game wrote, so that no start sees what an earlier one did."""
        for name, is_folder in reversed(list(self._contents())):
            if is_folder and name not in self._folders:
                shutil.rmtree(self.folder / name, ignore_errors=True)
            elif not is_folder and self._kept.get(name) != _stamp(self.folder / name):
                (self.folder / name).unlink()
        for name in sorted(self._folders):
            (self.folder / name).mkdir(exist_ok=True)
        for name in (name for name in self._kept if not os.path.lexists(self.folder / name)):
            if name in self._written:
                self.write(name, self._written[name])
            elif name in self.sources:
                self._copy(name)
                self._kept[name] = _stamp(self.folder / name)

    def translated(self, word: str) -> str:
        """A path into the project as the same path in the copy, if that has it. Any other word stays as it is."""
        with suppress(ValueError, OSError):
            name = Path(os.path.normpath(word)).relative_to(self.project.absolute())
            return str(self.folder / name) if (self.folder / name).exists() else word
        return word

    def _copy(self, name: Path) -> None:
        source, target = self.project / name, self.folder / name
        try:
            # A package's commands are links into its own files, and work only as links.
            if source.parent.name == ".bin" and source.is_symlink() and not source.readlink().is_absolute():
                target.symlink_to(source.readlink())
                return
            shutil.copy2(source, target)
        except OSError as error:
            raise RunError(f"cannot copy {source} to run the game: {error.strerror}") from None
        target.chmod(target.stat().st_mode | 0o600)
        if name in self._edits:
            target.write_bytes(self._edits[name])
        if self._patch:
            self._patch(target)

    def _walk(self) -> Iterator[tuple[Path, bool]]:
        """Yield each file and folder to copy.

        A link is copied as what it leads to, or the game could write through it.
        """
        for folder, names in walk(self.project, self._skips, follows_links=True):
            home = folder.relative_to(self.project)
            if home != Path():
                yield home, True
            if not any(Path(wanted).parent == home != Path() for wanted in self._also):
                loaded = (name for name in names if not name.lower().endswith(_NEVER_LOADED))
                yield from ((home / name, False) for name in loaded if (folder / name).is_file())

    def _skips(self, path: Path) -> bool:
        name = path.relative_to(self.project)
        if any(name.is_relative_to(wanted) or Path(wanted).is_relative_to(name) for wanted in self._also):
            return False
        is_hidden = any(is_left_out(self.project / part) for part in (name, *name.parents[:-1]))
        return is_hidden or (path / "pyvenv.cfg").exists() or (path / "conda-meta").exists()

    def _contents(self) -> Iterator[tuple[Path, bool]]:
        for folder, names in walk(self.folder, lambda _: False):
            home = folder.relative_to(self.folder)
            yield home, True
            yield from ((home / name, False) for name in names)


def _stamp(path: Path) -> Stamp:
    found = path.lstat()
    return found.st_size, found.st_mtime_ns

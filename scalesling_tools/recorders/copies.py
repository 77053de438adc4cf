"""A copy of a game to run, since games and their editors write into their own folders."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from scalesling_tools.readers.scenes.projects import is_left_out
from scalesling_tools.recorders.processes import scratch_folder

_MANIFEST = ".scalesling-files.json"


def _files(folder: Path) -> Iterator[Path]:
    """A link is copied as what it leads to, or the game could write through it."""
    seen = set()
    for above, subfolders, names in os.walk(folder, followlinks=True):
        is_new = os.path.realpath(above) not in seen and "pyvenv.cfg" not in names
        seen.add(os.path.realpath(above))
        subfolders[:] = [name for name in sorted(subfolders) if is_new and not is_left_out(Path(above, name))]
        yield from (path.relative_to(folder) for name in names if is_new and (path := Path(above, name)).is_file())


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)
    target.chmod(source.stat().st_mode | 0o600)


@contextmanager
def fresh_copy(folder: Path) -> Iterator[Path]:
    with scratch_folder() as scratch:
        for name in _files(folder):
            _copy(folder / name, scratch / "game" / name)
        yield scratch / "game"


def kept_copy(folder: Path, key: str, prepare: Callable[[Path, list[Path]], None]) -> Path:
    """Kept between runs, for a game that must be imported. `prepare` takes it and the files that changed."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    copy = cache / "scalesling" / hashlib.sha256(os.fsencode(f"{folder.resolve()} {key}")).hexdigest()[:16]
    before: dict[str, list[int]] = {}
    with suppress(OSError, ValueError):
        before = json.loads((copy / _MANIFEST).read_text())
    now = {name.as_posix(): [(stat := (folder / name).stat()).st_size, stat.st_mtime_ns] for name in _files(folder)}
    if changed := sorted(name for name in now.keys() | before.keys() if now.get(name) != before.get(name)):
        (copy / _MANIFEST).unlink(missing_ok=True)
        if not before:
            shutil.rmtree(copy, ignore_errors=True)
        for name in changed:
            _copy(folder / name, copy / name) if name in now else (copy / name).unlink(missing_ok=True)
        prepare(copy, [copy / name for name in changed])
        (copy / _MANIFEST).write_text(json.dumps(now))
    return copy

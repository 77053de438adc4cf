"""Keeps what Godot imported from a project, so that the next run need not import it again. No game runs in here."""

import hashlib
import json
import os
import re
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from scalesling_tools.files.cache_folder import cache_folder
from scalesling_tools.game.copies import Copy

MOST_BYTES = 1 << 30
_MANIFEST = "manifest.json"
_ENTRY = re.compile(r"[0-9a-f]{16}")
_PRODUCT = re.compile(r"\.(?:godot|import)/(?!mono/).*|.*\.(?:import|uid|translation)", re.DOTALL)


def import_into(copy: Copy, version: str, run_import: Callable[[], object]) -> None:
    """Import the copy's assets, from the cache where it is current. A cache that fails only costs time."""
    project = str(copy.project.resolve())
    entry = cache_folder() / hashlib.sha256(os.fsencode(f"{project} {version}")).hexdigest()[:16]
    # A scene is not imported, but its uid is noted.
    inputs = {name.as_posix(): [] if name.suffix == ".tscn" else list(stamp) for name, stamp in copy.sources.items()}
    is_current = False
    with suppress(OSError, ValueError, KeyError):
        manifest = json.loads((entry / _MANIFEST).read_bytes())
        for name in map(Path, manifest["files"]):
            if name not in copy.sources or manifest["inputs"].get(name.as_posix()) == inputs[name.as_posix()]:
                _copy_file(entry / "files" / name, copy.folder / name)
        is_current = manifest["inputs"] == inputs
        os.utime(entry)
    if not is_current:
        run_import()
    products = copy.keep_additions(lambda name: bool(_PRODUCT.fullmatch(name.as_posix())))
    if not is_current:
        with suppress(OSError):
            _save(entry, copy, products, {"project": project, "inputs": inputs})


def _save(entry: Path, copy: Copy, products: list[Path], manifest: dict[str, object]) -> None:
    size = sum((copy.folder / name).stat().st_size for name in products)
    entry.parent.mkdir(parents=True, exist_ok=True)
    shutil.rmtree(entry, ignore_errors=True)
    if size > MOST_BYTES:
        return
    _evict(entry.parent, MOST_BYTES - size)
    # Another run may be saving the same entry, so it is put in place whole.
    with tempfile.TemporaryDirectory(dir=entry.parent) as scratch:
        (draft := Path(scratch, "entry")).mkdir()
        for name in products:
            _copy_file(copy.folder / name, draft / "files" / name)
        files = [name.as_posix() for name in products]
        (draft / _MANIFEST).write_text(json.dumps({**manifest, "files": files, "bytes": size}), encoding="utf-8")
        draft.rename(entry)


def _evict(cache: Path, room: int) -> None:
    """Keep the entries that were used last and fit in `room` bytes, unless their project is gone."""
    entries = [path for path in cache.iterdir() if _ENTRY.fullmatch(path.name)]
    for entry in sorted(entries, key=lambda path: -path.stat().st_mtime):
        with suppress(OSError, ValueError, KeyError):
            manifest = json.loads((entry / _MANIFEST).read_bytes())
            if Path(manifest["project"]).is_dir() and manifest["bytes"] <= room:
                room -= manifest["bytes"]
                continue
        shutil.rmtree(entry, ignore_errors=True)


def _copy_file(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy2(source, target)

"""From a place in a bundler's output to the place in the source."""

import base64
import json
import os
import re
import string
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np
from numpy.typing import NDArray

from scalesling_tools.files.disk import bytes_of

MAX_MAP_BYTES = 200_000_000
_DIGITS = (string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/").encode()
_LINK = re.compile(rb"//# sourceMappingURL=(?:data:[^,]*base64,(\S+)|(\S+))\s*$")
# A place in the output is one number: its line in the bits above these, and its column in them.
_COLUMN_BITS = 32
ScriptPlace = tuple[Path, int, int]
"""A file, a line and a column, both from 1."""


class UnusableMapError(Exception):
    """A script names a source map that cannot be read."""


class _Map(NamedTuple):
    sources: list[Path]
    contents: list[str | None]
    rows: NDArray[np.int64]
    """Sorted by the place in the output; then the source, or -1, and its line and column, from 0."""


def original(place: ScriptPlace, folder: Path) -> ScriptPlace | None:
    """Map a place in a built script to its source.

    The place itself where its file has no map, and None where the map leaves it out. Raises UnusableMapError.
    """
    path, line, column = place
    if not (found := _map_of(path, folder, path.stat().st_mtime_ns)):
        return place
    if isinstance(found, str):
        raise UnusableMapError(found)
    rank = int(np.searchsorted(found.rows[:, 0], (line - 1 << _COLUMN_BITS) + column - 1, side="right")) - 1
    start, source, source_line, source_column = found.rows[rank].tolist() if rank >= 0 else (-1, -1, 0, 0)
    if start >> _COLUMN_BITS != line - 1 or not 0 <= source < len(found.sources):
        return None
    return found.sources[source], source_line + 1, source_column + 1


def sources_of(script: Path, folder: Path) -> dict[Path, str | None]:
    """The files that a script was built from, each with its text at the time if the map has that."""
    found = _map_of(script, folder, script.stat().st_mtime_ns)
    return dict(zip(found.sources, found.contents, strict=True)) if isinstance(found, _Map) else {}


@lru_cache(maxsize=16)
def _map_of(path: Path, folder: Path, changed: int) -> _Map | str | None:
    """Load a script's source map. None if the script has no map, and the cause if it has one that cannot be used."""
    script = bytes_of(path, MAX_MAP_BYTES)
    link = _LINK.search(script, max(script.rfind(b"//# sourceMappingURL="), 0))
    name = unquote(link[2].decode(errors="replace")).partition("?")[0] if link and link[2] else f"{path.name}.map"
    beside = next((found for found in (path.parent / name, path.with_name(Path(name).name)) if found.is_file()), None)
    if not (beside or (link and link[1])):
        return None
    try:
        text = base64.b64decode(link[1]) if link and link[1] else bytes_of(beside or path, MAX_MAP_BYTES)
        return _read(json.loads(text.removeprefix(b")]}'")), (beside or path).parent, folder)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return f"the source map of {path.name} is damaged, or over {MAX_MAP_BYTES:,} bytes"


def _read(given: Any, home: Path, folder: Path) -> _Map:
    if "sections" not in given:
        sources = [_source_path(given.get("sourceRoot") or "", name or "", home, folder) for name in given["sources"]]
        contents = [*(given.get("sourcesContent") or ()), *[None] * len(sources)][: len(sources)]
        return _Map(sources, contents, _rows(given["mappings"]))
    whole = _Map([], [], np.empty((0, 4), np.int64))
    for section in given["sections"]:
        part, offset = _read(section["map"], home, folder), section["offset"]
        part.rows[part.rows[:, 0] >> _COLUMN_BITS == 0, 0] += offset["column"]
        part.rows[:, 0] += offset["line"] << _COLUMN_BITS
        part.rows[part.rows[:, 1] >= 0, 1] += len(whole.sources)
        whole = _Map(whole.sources + part.sources, whole.contents + part.contents, np.vstack([whole.rows, part.rows]))
    return whole


def _source_path(root: str, name: str, home: Path, folder: Path) -> Path:
    """The file that a source map's name refers to.

    Webpack names its sources from the project's folder, Parcel does so with a root, and others from the map's.
    """
    full = f"{root.removesuffix('/')}/{name}" if root and "://" not in name else name
    bare = re.sub(r"^\w+://[^/]*/|^/(?:__parcel_source_root/)?", "", full)
    tries = [Path(os.path.normpath(path)) for path in (home / full, folder / bare, folder / name)]
    return next((path for path in tries if os.path.isfile(path)), tries["://" in full])  # noqa: PTH113


def _rows(mappings: str) -> NDArray[np.int64]:
    """Decode the base-64 numbers all at once: a game that bundles Phaser has millions."""
    text = np.frombuffer(f"{mappings};".encode("ascii"), np.uint8)
    table = np.full(256, -1, np.int64)
    table[list(_DIGITS)] = np.arange(64)
    places = np.flatnonzero(table[text] >= 0)
    if not len(places):
        return np.empty((0, 4), np.int64)
    digits = table[text[places]]
    starts = np.flatnonzero(np.concatenate([[True], digits[:-1] < 32]))
    shifts = 5 * (np.arange(len(digits)) - np.repeat(starts, np.diff(starts, append=len(digits))))
    values = np.add.reduceat((digits & 31) << shifts, starts)
    numbers = np.concatenate([np.where(values & 1, -(values >> 1), values >> 1), [0, 0, 0]])

    # A segment's first number follows a separator, and the separator before the text is the one that was added to it.
    firsts = np.flatnonzero(table[text[places[starts] - 1]] < 0)
    has_source = np.diff(firsts, append=len(starts)) >= 4
    lines = np.searchsorted(np.flatnonzero(text == ord(";")), places[starts[firsts]])
    columns = np.cumsum(numbers[firsts])
    columns -= (columns - numbers[firsts])[np.searchsorted(lines, lines)]
    source, line, column = (np.cumsum(numbers[firsts + field] * has_source) for field in (1, 2, 3))
    rows = np.stack([(lines << _COLUMN_BITS) + columns, np.where(has_source, source, -1), line, column], axis=1)
    return rows[np.argsort(rows[:, 0], kind="stable")].astype(np.int64)

"""From a place in a bundler's output to the place in the source."""

import base64
import json
import re
import string
from bisect import bisect_right
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from scalesling_tools.readers.scenes.projects import bytes_of

_DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
_LINK = re.compile(rb"//# sourceMappingURL=(?:data:[^,]*base64,(\S+)|(\S+))\s*$")
Place = tuple[Path, int, int]
"""A file, a line and a column, both from 1."""


def original(place: Place, folder: Path) -> Place | None:
    """The place itself where its file has no map, and None where the map leaves it out."""
    path, line, column = place
    if not (found := _map_of(path, folder, path.stat().st_mtime_ns)):
        return place
    segments = found.get(line - 1, [])
    rank = bisect_right(segments, column - 1, key=lambda each: each[0])
    return segments[rank - 1][1] if rank else None


@lru_cache(maxsize=16)
def _map_of(path: Path, folder: Path, changed: int) -> dict[int, list[tuple[int, Place]]]:
    lines: dict[int, list[tuple[int, Place]]] = {}
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        link = _LINK.search(bytes_of(path))
        beside = path.with_name(Path(link[2].decode()).name if link and link[2] else f"{path.name}.map")
        given = json.loads(base64.b64decode(link[1]) if link and link[1] else bytes_of(beside))
        # Webpack names its sources from the project's folder, and the others from the map's.
        sources = [
            folder / re.sub(r"^\w+://[^/]*/", "", name) if "://" in name else path.parent / name
            for name in given["sources"]
        ]
        source = line = column = 0
        for rank, text in enumerate(given["mappings"].split(";")):
            start = 0
            for numbers in map(_numbers, filter(None, text.split(","))):
                start += numbers[0]
                if len(numbers) > 3:
                    source, line, column = source + numbers[1], line + numbers[2], column + numbers[3]
                    lines.setdefault(rank, []).append((start, (sources[source], line + 1, column + 1)))
    return lines


def _numbers(segment: str) -> list[int]:
    numbers, value, shift = [], 0, 0
    for digit in map(_DIGITS.index, segment):
        value, shift = value | (digit & 31) << shift, shift + 5
        if digit < 32:
            numbers.append(-(value >> 1) if value & 1 else value >> 1)
            value = shift = 0
    return numbers

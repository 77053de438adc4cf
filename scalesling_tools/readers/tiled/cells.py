"""Decodes the cells of a tile layer, in each encoding that Tiled saves."""

import base64
import struct
import zlib
from array import array
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from scalesling_tools.config.fields import fields
from scalesling_tools.config.fields.fields import Context
from scalesling_tools.readers.tiled.elements import children
from scalesling_tools.syntax.nodes import Element, Items, ReadError, Table, text_of

MAX_CELLS = 4_000_000
# Takes both a zlib and a gzip header.
_EITHER_HEADER = 32 + zlib.MAX_WBITS


class CellRun(NamedTuple):
    """Cells side by side that hold one tile."""

    gid: int
    column: int
    row: int
    length: int


class UnknownCompressionError(Exception):
    pass


class Cells:
    """Counts the cells of a map's layers, so that a huge one is refused before it is unpacked."""

    def __init__(self, context: Context) -> None:
        self._context, self._left = context, MAX_CELLS

    def runs_in(self, layer: Table) -> Iterator[CellRun]:
        data = next(iter(children(layer, "data", "")), layer)
        for block in children(data, "chunk", "chunks") or [data]:
            sized = layer if block is data else block
            width, height, left, top = (
                int(fields.number_at(sized, key, self._context)) for key in ("width", "height", "x", "y")
            )
            self._left -= abs(width * height)
            if self._left < 0:
                raise ReadError(f"the map's tile layers have more than {MAX_CELLS:,} cells", layer.span)
            gids = _gids(block, data.text_at("encoding"), data.text_at("compression"), width * height)
            if gids and (len(gids) != width * height or width < 0):
                raise ReadError(f"this layer is {width} × {height}, and its data is not", block.span)
            for row in range(height if gids else 0):
                column = left
                for gid, same in groupby(gids[row * width : (row + 1) * width]):
                    length = len(list(same))
                    if gid:
                        yield CellRun(gid, column, top + row, length)
                    column += length


def _gids(block: Table, encoding: str, compression: str, count: int) -> Sequence[int]:
    content = block.text if isinstance(block, Element) else block.get("data")
    try:
        if isinstance(content, Items):
            return array("L", [int(text_of(cell)) for cell in content.items])
        if not encoding:
            return array("L", [int(tile.text_at("gid") or 0) for tile in children(block, "tile", "")])
        if encoding == "csv":
            return array("L", map(int, text_of(content).replace(",", " ").split()))
        packed = base64.b64decode(text_of(content))
        if compression not in ("", "zlib", "gzip"):
            raise UnknownCompressionError(compression)
        if compression and packed:
            packed = zlib.decompressobj(_EITHER_HEADER).decompress(packed, 4 * (max(count, 0) + 1))
        return struct.unpack(f"<{len(packed) // 4}I", packed)
    except (ValueError, OverflowError, zlib.error, struct.error):
        raise ReadError("this layer's data is damaged", block.span) from None

"""Merges the solid cells of a tile map into terrain, up to a size limit."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from scalesling_tools.geometry.tiles import Strip, outlines_of, terrain_of
from scalesling_tools.geometry.transforms import Affine
from scalesling_tools.model.shapes import Terrain, Vec
from scalesling_tools.model.source import Span
from scalesling_tools.syntax.nodes import ReadError

MAX_TERRAIN_PIECES = 50_000


def terrain_from(cells: Iterable[tuple[Any, ...]], size: Vec, span: Span, frame: Affine | None = None) -> Terrain:
    """Build terrain from runs of cells. Each run is a tile, a column, a row and a length, in row order."""
    outlines = tuple(islice(outlines_of(_merged(Strip(*cell) for cell in cells), size), MAX_TERRAIN_PIECES + 1))
    if len(outlines) > MAX_TERRAIN_PIECES:
        raise ReadError(f"the solid tiles make more than {MAX_TERRAIN_PIECES:,} separate shapes", span)
    if frame and frame != Affine():
        outlines = tuple(
            tuple(map(frame.point, outline))[:: 1 if frame.determinant > 0 else -1] for outline in outlines
        )
    return terrain_of(outlines)


def _merged(strips: Iterable[Strip]) -> Iterator[Strip]:
    last = None
    for strip in strips:
        if last and (strip.row, strip.column) == (last.row, last.column + last.length) and strip.tile == last.tile:
            strip = last._replace(length=last.length + strip.length)
        elif last:
            yield last
        last = strip
    if last:
        yield last

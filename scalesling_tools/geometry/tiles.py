"""A grid of tiles as one terrain, with no seams for anything to catch on."""

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.geometry.polygons import Outline, joined, signed_area
from scalesling_tools.geometry.poses import Bounds, Pose
from scalesling_tools.geometry.solids import outline_of, place
from scalesling_tools.geometry.transforms import Affine
from scalesling_tools.model.shapes import Part, Terrain, Vec

# More outlines than this take seconds to unite. They then stay as strips, in which only walls have seams.
_MOST_UNITED = 4000
# Width over length.
_HAIRLINE = 1e-4


Tile = tuple[Outline, ...]
"""The convex outlines that are solid in a cell, about the cell's top left corner."""


class Strip(NamedTuple):
    """A run of identical tiles in one row."""

    tile: Tile
    column: int
    row: int
    length: int


def flip(size: Vec, across: bool, down: bool, transposed: bool) -> Affine:
    """The transform that mirrors or transposes a tile. Within a tile of this size. Editors swap the axes first."""
    width, height = size[::-1] if transposed else size
    mirror = Affine.of(Pose(width * across, height * down, 0), (-1 if across else 1, -1 if down else 1))
    return mirror @ Affine((0, 1), (1, 0)) if transposed else mirror


def tile_of(parts: Iterable[Part]) -> Tile:
    solids = (place(figure_of(part.shape), Pose(part.x, part.y, part.angle)) for part in parts)
    return tuple(outline_of(piece) for solid in solids for piece in solid.pieces)


def outlines_of(strips: Iterable[Strip], cell: Vec) -> Iterator[Outline]:
    """Yield the outlines of the tiles in these strips.

    A box as wide as its cell is stretched along its strip, and anything else is repeated.
    """
    width, height = cell
    for tile, column, row, length in strips:
        for outline in tile:
            left, top, right, bottom = Bounds.around(outline)
            x, y = column * width, row * height
            if right - left >= width and math.isclose(signed_area(outline), (right - left) * (bottom - top)):
                left, right, top, bottom = x + left, x + right + (length - 1) * width, y + top, y + bottom
                yield (left, top), (right, top), (right, bottom), (left, bottom)
            else:
                yield from (tuple((x + step * width + px, y + py) for px, py in outline) for step in range(length))


@lru_cache(maxsize=8)
def terrain_of(outlines: tuple[Outline, ...]) -> Terrain:
    """Unites convex outlines that are wound clockwise on screen."""
    boxes = (Bounds.around(outline) for outline in outlines)
    thickness = min(min(box.right - box.left, box.bottom - box.top) for box in boxes)
    # An edge has no area to unite.
    hairlines = tuple(
        outline for outline in outlines if signed_area(outline) < _HAIRLINE * math.dist(outline[0], outline[2]) ** 2
    )
    areas = [outline for outline in outlines if outline not in hairlines] if len(outlines) <= _MOST_UNITED else []
    if len(areas) < 2:
        return Terrain(outlines, outlines, thickness)
    from scalesling_tools.geometry.regions import united

    borders, triangles = united(areas)
    return Terrain((*borders, *hairlines), joined(triangles) + hairlines, thickness)

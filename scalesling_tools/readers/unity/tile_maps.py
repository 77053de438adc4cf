"""Turns a Unity tile map with a collider into one terrain."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from scalesling_tools.files.disk import bytes_of
from scalesling_tools.geometry.polygons import convex_hull
from scalesling_tools.geometry.poses import Bounds
from scalesling_tools.geometry.tiles import Strip, Tile, outlines_of, terrain_of, tile_of
from scalesling_tools.geometry.transforms import Affine
from scalesling_tools.model.shapes import Terrain, Vec
from scalesling_tools.readers.scenes.outlines import filled
from scalesling_tools.readers.scenes.projects import MissingError
from scalesling_tools.readers.unity.assets import UnityObject, UnityProject, guid_in, id_in, picture_and_tile_paths
from scalesling_tools.readers.unity.hierarchy import GameObject
from scalesling_tools.readers.unity.sprites import SpriteOutline, Texture

# A map may have a hundred thousand lines of these, which a YAML parser would take seconds over.
_CELL = re.compile(
    r"first: \{x: (-?\d{1,9}), y: (-?\d{1,9}),[^}]*\}\s+second:\s+(?:serializedVersion: \d+\s+)?"
    r"m_TileIndex: (\d{1,9})\s+m_TileSpriteIndex: (\d{1,10})\s+m_TileMatrixIndex: (\d{1,9})"
)
_COLLIDER_TYPE = re.compile(rb"m_(?:Default|Tile)?ColliderType: (\d)")
_NONE, _GRID = b"0", b"2"
_MOST_CELLS = 200_000


class TileMapShape(NamedTuple):
    terrain: Terrain | None
    """In the level's own space."""
    rough: list[Bounds]
    """The runs of tiles whose outline Unity traces from a picture that is no box, or whose files were not read."""


def shape_of_tile_map(node: GameObject, collider: UnityObject, project: UnityProject) -> TileMapShape:
    """Build the terrain of a tile map's collider. Raises MissingError."""
    tile_map = node.component("Tilemap")
    grid = next(filter(None, (owner.component("Grid") for owner in (node, *node.ancestors()))), None)
    if not (tile_map and grid):
        raise MissingError("it has no Tilemap, or no Grid above it")
    if grid.number("m_CellLayout") or grid.number("m_CellSwizzle") or tile_map.number("m_TileOrientation"):
        raise MissingError("its cells are not a plain square grid")
    if any(path.startswith("m_Tile") for path in tile_map.overrides):
        raise MissingError("tiles that are painted over a prefab's are not read")
    size, gap = grid.pair("m_CellSize", 1), grid.pair("m_CellGap")
    tiles, step = _Tiles(tile_map, size, project), (size[0] + gap[0], size[1] + gap[1])
    offset_x, offset_y = collider.pair("m_Offset")
    frame = node.world @ Affine(origin=(offset_x, -offset_y))
    outlines, rough = [], []
    for key, column, row, length in _runs(tile_map):
        tile, is_exact = tiles.at(key)
        placed = [
            convex_hull([frame.point(point) for point in outline])
            for outline in outlines_of([Strip(tile, column, -row, length)], step)
        ]
        outlines += placed
        if placed and not is_exact:
            rough.append(Bounds.around([point for outline in placed for point in outline]))
    return TileMapShape(terrain_of(tuple(outlines)) if outlines else None, rough)


def _runs(tile_map: UnityObject) -> Iterator[tuple[tuple[int, int, int], int, int, int]]:
    """Like tiles side by side: their tile, sprite and matrix, the first one's column and row, and how many."""
    document = tile_map.document
    end = document.source.text.find("\n--- ", document.heading.end)
    text = document.source.text[document.heading.end : end if end > 0 else None]
    cells = sorted(
        (int(y), int(x), (int(tile), int(sprite), int(matrix))) for x, y, tile, sprite, matrix in _CELL.findall(text)
    )
    if len(cells) != text.count("m_TileIndex:") or len(cells) > _MOST_CELLS:
        raise MissingError(f"its tiles are in an unknown layout, or number more than {_MOST_CELLS:,}")
    for (row, _, key), run in groupby(enumerate(cells), lambda pair: (pair[1][0], pair[1][1] - pair[0], pair[1][2])):
        columns = [column for _, (_, column, _) in run]
        yield key, columns[0], row, len(columns)


class _Tiles:
    """The solid outlines of a map's tiles, about the bottom left corner of their cell."""

    def __init__(self, tile_map: UnityObject, cell_size: Vec, project: UnityProject) -> None:
        self._map, self._size, self._root = tile_map, cell_size, project.root
        self._texture = cache(lambda path: Texture(path, project.root, project.disk))
        self.at = cache(self._tile_at)

    def _tile_at(self, key: tuple[int, int, int]) -> tuple[Tile, bool]:
        """Return a tile, and whether its outline is exact."""
        tile, sprite, matrix = key
        x, y = self._size[0] / 2, self._size[1] / 2
        cell = [[(-x, -y), (x, -y), (x, y), (-x, y)]]
        try:
            outline = self._outline_of(tile, sprite) or SpriteOutline(cell, True)
        except MissingError:
            outline = SpriteOutline(cell, False)
        frame = self._frame_of(matrix)
        return tile_of(filled([[frame.point(point) for point in path] for path in outline.paths])), outline.is_exact

    def _outline_of(self, tile: int, sprite: int) -> SpriteOutline | None:
        """Return a tile's outline, or None if it fills its cell. Raises MissingError."""
        kinds = set(_COLLIDER_TYPE.findall(bytes_of(self._file_in("m_TileAssetArray", tile))))
        if kinds == {_NONE}:
            return SpriteOutline([], True)
        if kinds == {_GRID}:
            return None
        file_id = id_in(self._map.node(f"m_TileSpriteArray.Array.data[{sprite}].m_Data"))
        outline = self._texture(self._file_in("m_TileSpriteArray", sprite)).outline_of(file_id)
        return outline._replace(is_exact=outline.is_exact and len(kinds) == 1)

    def _file_in(self, array: str, rank: int) -> Path:
        guid = guid_in(self._map.node(f"{array}.Array.data[{rank}].m_Data"))
        if guid not in (paths := picture_and_tile_paths(self._root)):
            raise MissingError("one of its tiles, or that tile's picture, is not in the project")
        return paths[guid]

    def _frame_of(self, matrix: int) -> Affine:
        e00, e01, e03, e10, e11, e13 = (
            self._map.number(f"m_TileMatrixArray.Array.data[{matrix}].m_Data.e{place}", place in ("00", "11"))
            for place in ("00", "01", "03", "10", "11", "13")
        )
        x, y = (share * side for share, side in zip(self._map.pair("m_TileAnchor", 0.5), self._size, strict=True))
        return Affine((e00, -e10), (-e01, e11), (x + e03, -(y + e13)))

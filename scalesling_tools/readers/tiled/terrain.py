"""Turns a map's tile layers into terrain."""

import math
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from scalesling_tools.config.fields import fields
from scalesling_tools.config.fields.fields import Context
from scalesling_tools.geometry.broad_phase import near_pairs
from scalesling_tools.geometry.clearance import clearance
from scalesling_tools.geometry.layout import solid_of, tolerances_of
from scalesling_tools.geometry.solids import Solid
from scalesling_tools.geometry.tiles import Tile, flip, tile_of
from scalesling_tools.geometry.transforms import Affine, transformed
from scalesling_tools.model.level import Level, UnreadNote
from scalesling_tools.model.shapes import Box, Part, Terrain
from scalesling_tools.readers.terrain import terrain_from
from scalesling_tools.readers.tiled.cells import CellRun, Cells, UnknownCompressionError
from scalesling_tools.readers.tiled.elements import Layer, is_on
from scalesling_tools.readers.tiled.tilesets import TileKind, Tilesets, flips_of
from scalesling_tools.syntax.nodes import Node, ReadError, Table, text_of


class TileLayers:
    """The tile layers of one map. After `records`, `unmarked` holds those in which no tile is marked solid."""

    def __init__(
        self, root: Table, folder: Path, tilesets: Tilesets, context: Context, named: Sequence[str] | None
    ) -> None:
        self._root, self._folder, self._tilesets, self._context, self._named = root, folder, tilesets, context, named
        self._cells = Cells(context)
        self._cell = fields.number_at(root, "tilewidth", context), fields.number_at(root, "tileheight", context)
        self._unmarked: list[tuple[Layer, list[CellRun]]] = []
        self.unread: list[UnreadNote] = []

    def terrains(self, layer: Layer) -> Iterator[tuple[Terrain, Node | None]]:
        """Yield a layer's terrains, one for each friction that its tiles have."""
        listed = any(fnmatchcase(layer.name.lower(), pattern.lower()) for pattern in self._named or ())
        marked = layer.properties.get("collides")
        if (self._named is not None and not listed) or (marked and not is_on(marked) and not listed):
            return
        whole = listed or is_on(marked) or text_of(layer.properties.get("bodyType")) == "static"
        try:
            runs = list(self._cells.runs_in(layer.node))
        except UnknownCompressionError as name:
            self._note(layer, f"is compressed with {name}, which is not read", "save the map with CSV, zlib or gzip")
            return
        if runs and min(self._cell) <= 0:
            raise ReadError("the map needs a `tilewidth` and a `tileheight`", self._root.span)
        kinds = {
            gid: self._tilesets.tile(gid, self._root, self._folder, layer.node.span)
            for gid in {run.gid for run in runs}
        }
        if missing := min(filter(None, (kind.missing for kind in kinds.values())), default=None):
            self._note(layer, f"has tiles whose shapes are unknown: {missing}", "restore the tileset")
        solid = {gid: tile for gid, kind in kinds.items() if (tile := self._solid(gid, kind, whole))}
        if runs and not (solid or missing):
            self._unmarked.append((layer, runs))
        frictions = {gid: kind.properties.get("friction") for gid, kind in kinds.items()}
        for friction in {text_of(frictions[gid]): frictions[gid] for gid in sorted(solid)}.values():
            cells = (
                (solid[gid], *where)
                for gid, *where in runs
                if gid in solid and text_of(frictions[gid]) == text_of(friction)
            )
            yield terrain_from(cells, self._cell, layer.node.span), friction

    def _solid(self, gid: int, kind: TileKind, whole: bool) -> Tile | None:
        marked = kind.properties.get("collides")
        if not (whole or (is_on(marked) if marked else kind.parts)):
            return None
        if not kind.parts:
            return tile_of([Part(Box(*self._cell), self._cell[0] / 2, self._cell[1] / 2)])
        size, flips = kind.size or self._cell, flips_of(gid)
        # A tile that is larger than its cell stands on the cell's bottom left corner.
        corner = Affine(origin=(kind.offset[0], kind.offset[1] + self._cell[1] - size[not flips[2]]))
        return tile_of([transformed(part, corner @ flip(size, *flips)) for part in kind.parts])

    def unread_layers(self, level: Level) -> Iterator[UnreadNote]:
        """Tiles that nothing marks are pictures, unless a loose object has them and nothing else to stand on."""
        if not self._unmarked:
            return
        solids = {item.index: solid_of(item) for item in level.objects if not item.sensor}
        tolerances, reach = tolerances_of(level), level.settings.limits.drift
        drops = {item.index: math.inf for item in level.objects if item.loose}
        columns = [
            solid.bounds._replace(bottom=math.inf) if index in drops else solid.bounds
            for index, solid in solids.items()
        ]
        indices = list(solids)
        for pair in near_pairs(columns, 0):
            for upper, lower in ((indices[a], indices[b]) for a, b in (pair, pair[::-1])):
                if drops.get(upper, 0) > reach:
                    drops[upper] = min(drops[upper], clearance(solids[upper], solids[lower], tolerances))
        for layer, runs in self._unmarked:
            if any(self._lies_under(layer, runs, solids[index], drop) for index, drop in drops.items() if drop > reach):
                message = (
                    f"the tile layer `{layer.name}` lies under loose objects, and nothing says whether it is solid"
                )
                cure = "give it a `collides` property, true or false, or list the solid layers under `mapping.terrain`"
                yield UnreadNote(message, cure, layer.node.span)

    def _lies_under(self, layer: Layer, runs: Sequence[CellRun], solid: Solid, drop: float) -> bool:
        """Whether a layer's tiles lie under a solid. A column filled from the top of the map is a backdrop."""
        column, own = ((solid.centre[axis] - layer.offset[axis]) // self._cell[axis] for axis in (0, 1))
        rows = {row for _, first, row, length in runs if first <= column < first + length}
        first = min((row for row in rows if row >= own), default=None)
        if first is None or (first >= 0 and rows.issuperset(range(first))):
            return False
        return layer.offset[1] + (first + 0.5) * self._cell[1] < solid.bounds.bottom + drop

    def _note(self, layer: Layer, what: str, cure: str) -> None:
        cure += ", or if it is only a picture, give it the property `collides: false`"
        self.unread.append(UnreadNote(f"the tile layer `{layer.name}` {what}", cure, layer.node.span))

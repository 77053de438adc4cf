"""Reads what a map's tilesets and templates say about each tile."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path, PurePath
from typing import NamedTuple, cast

from scalesling_tools.config.fields import fields
from scalesling_tools.config.fields.body import check_part_count
from scalesling_tools.config.fields.fields import Context
from scalesling_tools.config.mapping import ANCHORS, RECORD_KINDS
from scalesling_tools.files.sources import Files
from scalesling_tools.model.errors import LevelError
from scalesling_tools.model.shapes import Box, Part, Shape, Simple, Vec
from scalesling_tools.model.source import Span
from scalesling_tools.readers.mapping.placement import placed
from scalesling_tools.readers.mapping.values import ValueReader
from scalesling_tools.readers.tiled.elements import SHAPES, children, is_on, own_values, properties_of, table_of
from scalesling_tools.syntax.documents import parse_document
from scalesling_tools.syntax.nodes import Node, ReadError, Table

GID = fields.whole(0, 2**32 - 1)
_TILE_BITS = 0x0FFFFFFF
_ALIGNMENTS = {name.replace("-", ""): name for name in ANCHORS}


class TileKind(NamedTuple):
    """What a tileset says about one tile."""

    size: Vec | None = None
    offset: Vec = (0, 0)
    alignment: str | None = None
    type: Node | None = None
    properties: Mapping[str, Node] = {}
    parts: tuple[Part, ...] = ()
    """Its collision shapes, about its top left corner."""
    missing: str | None = None
    """Why nothing is known of it."""


def flips_of(gid: int) -> tuple[bool, bool, bool]:
    """Return whether a tile is flipped horizontally, vertically and diagonally."""
    return bool(gid >> 31 & 1), bool(gid >> 30 & 1), bool(gid >> 29 & 1)


class Tilesets:
    """The tilesets and templates of one map."""

    def __init__(self, files: Files, context: Context) -> None:
        self._disk, self._context = files, context
        self._files: dict[Path, Table] = {}
        self._tiles: dict[tuple[int, int], TileKind] = {}
        self._listed: dict[int, dict[str, Table]] = {}

    def tile(self, gid: int, owner: Table, folder: Path, span: Span) -> TileKind:
        """Look up a tile. `owner` is the map or template whose tilesets the gid counts in."""
        if (key := (id(owner), gid & _TILE_BITS)) not in self._tiles:
            self._tiles[key] = self._find(key[1], owner, folder, span)
        return self._tiles[key]

    def file(self, path: Path, span: Span) -> Table:
        """A template or tileset. Only a plain file is ever read, never a URL or a device."""
        if path not in self._files:
            try:
                root = parse_document(self._disk.source(path), Context()).root
            except (ReadError, LevelError) as failure:
                raise ReadError(f"cannot read {path.name}: {failure.cause}", span) from None
            except (OSError, ValueError):
                raise ReadError(f"cannot read {path.name}", span) from None
            self._files[path] = fields.as_table(replace(root, span=span), path.name)
        return self._files[path]

    def _find(self, gid: int, owner: Table, folder: Path, span: Span) -> TileKind:
        tilesets = children(owner, "tileset", "tilesets" if "tilesets" in owner.entries else "tileset")
        firsts = [(fields.number_at(tileset, "firstgid", self._context), tileset) for tileset in tilesets]
        first, tileset = max((pair for pair in firsts if pair[0] <= gid), key=lambda pair: pair[0], default=(0, None))
        if tileset is None:
            return TileKind()
        if not (name := tileset.text_at("source")):
            return self._read(tileset, str(int(gid - first)))
        try:
            tileset = self.file(folder / name, span)
        except ReadError as failure:
            return TileKind(missing=failure.cause)
        try:
            return self._read(tileset, str(int(gid - first)))
        except ReadError as failure:
            return TileKind(missing=f"cannot read {PurePath(name).name}: {failure.cause}")

    def _read(self, tileset: Table, number: str) -> TileKind:
        if id(tileset) not in self._listed:
            self._listed[id(tileset)] = _tiles_by_number(tileset)
        tile = self._listed[id(tileset)].get(number, Table(tileset.span, {}))
        image = next(iter(children(tile, "image", "")), tile)
        sizes = (
            self._pair(tile, "width", "height"),
            self._pair(image, "width", "height"),
            self._pair(tile, "imagewidth", "imageheight"),
            self._pair(tileset, "tilewidth", "tileheight"),
        )
        offset = next(iter(children(tileset, "tileoffset", "tileoffset")), None)
        shapes = [
            child
            for group in children(tile, "objectgroup", "objectgroup")
            for child in children(group, "object", "objects")
        ]
        check_part_count(len(shapes) or 1, tile.span)
        old = tileset.get("tileproperties")
        old = old.get(number) if isinstance(old, Table) else None
        return TileKind(
            next(filter(all, sizes), None),
            self._pair(offset, "x", "y") if offset else (0, 0),
            _ALIGNMENTS.get(tileset.text_at("objectalignment")),
            own_values(tile).get("type"),
            properties_of(table_of({"properties": old}, old.span) if old else tile),
            tuple(filter(None, map(self._part, shapes))),
        )

    def _pair(self, node: Table, first: str, second: str) -> Vec:
        return fields.number_at(node, first, self._context), fields.number_at(node, second, self._context)

    def _part(self, node: Table) -> Part | None:
        values, (w, h) = own_values(node), self._pair(node, "width", "height")
        kind = next((kind for kind in SHAPES if kind in values), "rectangle")
        shape: Shape
        if key := OUTLINE_KEYS.get(kind):
            shape = ValueReader(self._context, ".", False).convert(values[kind], key, RECORD_KINDS[key])
        elif kind in ("point", "text") or min(w, h) <= 0 or is_on(properties_of(node).get("sensor")):
            return None
        else:
            shape = Box(w, h)
        at = dict(
            zip("xy", self._pair(node, "x", "y"), strict=True), angle=fields.number_at(node, "rotation", self._context)
        )
        pose, shape, _ = placed(at, shape, FROM_TOP_LEFT | {"shape": kind}, False, (0, 0))
        return Part(cast(Simple, shape), *pose)


OUTLINE_KEYS = {"polygon": "vertices", "polyline": "edges"}
FROM_TOP_LEFT = {"anchor": "top-left", "pivot": "anchor"}


def _tiles_by_number(tileset: Table) -> dict[str, Table]:
    if isinstance(old := tileset.get("tiles"), Table):
        return {number: tile for number, (_, tile) in old.entries.items() if isinstance(tile, Table)}
    return {tile.text_at("id"): tile for tile in children(tileset, "tile", "tiles")}

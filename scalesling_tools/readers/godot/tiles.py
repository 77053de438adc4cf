"""Reads Godot's tile maps as terrain."""

import base64
import re
import struct
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, cast

from scalesling_tools.config.fields.fields import LARGEST_NUMBER
from scalesling_tools.geometry.tiles import Tile, flip, tile_of
from scalesling_tools.geometry.transforms import Affine, transformed
from scalesling_tools.model.shapes import Part, Terrain, Vec
from scalesling_tools.readers.godot.resources import PropertySet
from scalesling_tools.readers.godot.shapes import parts_of_shape, surface_of
from scalesling_tools.readers.godot.tree import SceneNode
from scalesling_tools.readers.scenes.outlines import filled, has_size
from scalesling_tools.readers.scenes.projects import MissingError
from scalesling_tools.readers.terrain import terrain_from
from scalesling_tools.syntax.godot import Constructor
from scalesling_tools.syntax.nodes import ReadError

_POLYGON = re.compile(r"(\d{1,9}):(\d{1,9})/(\d{1,9})/physics_layer_(\d{1,9})/polygon_\d+/points")
_BELT = re.compile(r"(\d{1,9}):(\d{1,9})/(\d{1,9})/physics_layer_\d+/\w+_velocity")
_LAYER_DATA = re.compile(r"(layer_\d+)/tile_data")
_FLIP_BITS = 12
_ANY_INT32 = 2**32


class TileBody(NamedTuple):
    terrain: Terrain
    layer: int
    mask: int
    surface: dict[str, Any]
    one_way: bool


def tile_bodies(node: SceneNode, version: int) -> Iterator[TileBody]:
    """Yield a tile map's terrain, one body for each kind of surface. Raises MissingError."""
    cells = _cells_3(node) if version == 3 else _cells_4(node)
    tile_set = (node.resource("tile_set") or (node.parent and node.parent.resource("tile_set"))) if cells else None
    if tile_set:
        yield from _bodies_3(node, tile_set, cells) if version == 3 else _bodies_4(node, tile_set, cells)


def _terrain(
    node: SceneNode, cells: Sequence[tuple[int, ...]], tile_for: Callable[..., Tile], size: Vec
) -> Terrain | None:
    """The solid cells as one terrain. A cell is its column, its row and then whatever says which tile it holds."""
    tiles = {kind: tile_for(*kind) for kind in {cell[2:] for cell in cells}}
    solid = [(tile, *cell[:2], 1) for cell in sorted(cells, key=lambda cell: cell[1::-1]) if (tile := tiles[cell[2:]])]
    return (
        terrain_from(solid, size, node.span, node.world) if solid and node.world.determinant and min(size) > 0 else None
    )


def _unpacked(node: PropertySet, key: str, form: str, packed: bytes) -> list[tuple[int, ...]]:
    if len(packed) % struct.calcsize(form):
        raise ReadError(f"`{key}` is damaged", node.typed[key][1])
    return list(struct.iter_unpack(form, packed))


def _int32_bytes(node: PropertySet, key: str) -> bytes:
    numbers = node.numbers(key, _ANY_INT32)
    return struct.pack(f"<{len(numbers)}I", *(int(number) % _ANY_INT32 for number in numbers))


def _cells_3(node: PropertySet) -> list[tuple[int, ...]]:
    return _unpacked(node, "tile_data", "<hhIhh" if node.number("format") else "<hhI", _int32_bytes(node, "tile_data"))


def _cells_4(node: PropertySet) -> list[tuple[int, ...]]:
    if "tile_data" in node.typed:
        raise MissingError("its tiles are still in Godot 3's format")
    cells = []
    for key in node.typed:
        if (layer := _LAYER_DATA.fullmatch(key)) and node.flag(f"{layer[1]}/enabled", True):
            if node.number("format", 2) != 2:
                raise MissingError("its tiles are still in Godot 3's format")
            cells += _unpacked(node, key, "<hhHHHH", _int32_bytes(node, key))
    if "tile_map_data" in node.typed and node.flag("enabled", True) and node.flag("collision_enabled", True):
        data = node.get("tile_map_data")
        text = data.arguments[0] if isinstance(data, Constructor) and data.arguments else None
        try:
            packed = base64.b64decode(text) if isinstance(text, str) else bytes(map(int, node.numbers("tile_map_data")))
        except ValueError:
            raise ReadError("`tile_map_data` is damaged", node.typed["tile_map_data"][1]) from None
        cells += _unpacked(node, "tile_map_data", "<hhHHHH", packed[2:])
    return cells


def _bodies_3(node: SceneNode, tile_set: PropertySet, cells: Sequence[tuple[int, ...]]) -> Iterator[TileBody]:
    size = node.pair("cell_size", (64, 64))
    one_way: set[int] = set()

    def tile_for(flagged: int, *part_of_atlas: int) -> Tile:
        number, key = flagged % 2**29, f"{flagged % 2**29}/shapes"
        single = not tile_set.number(f"{number}/tile_mode")
        region = cast(Vec, tuple(tile_set.numbers(f"{number}/region")[2:4]))
        picture = (
            (region if len(region) == 2 and all(region) else size)
            if single
            else tile_set.pair(f"{number}/autotile/tile_size", size)
        )
        flips = flip(picture, *(bool(flagged >> bit & 1) for bit in (29, 30, 31)))
        if node.flag("centered_textures"):
            x, y = picture[::-1] if flagged >> 31 else picture
            flips = Affine(origin=((size[0] - x) / 2, (size[1] - y) / 2)) @ flips
        parts = []
        for entry in entries if isinstance(entries := tile_set.get(key), list) else ():
            entry = entry if isinstance(entry, dict) else {"shape": entry}
            at, placing = (
                _numbers_in(entry.get("autotile_coord"), [0, 0]),
                _numbers_in(entry.get("shape_transform"), [1, 0, 0, 1, 0, 0]),
            )
            if (
                entry.get("shape")
                and (single or at == list(part_of_atlas or (0, 0)))
                and (shape := tile_set.resource(key, entry["shape"]))
            ):
                whole = flips @ Affine(*zip(placing[::2], placing[1::2], strict=True))
                parts += [transformed(part, whole) for part in parts_of_shape(shape, 3)]
                if entry.get("one_way"):
                    one_way.add(number)
        return tile_of(filter(has_size, parts))

    if terrain := _terrain(node, cells, tile_for, size):
        shifted = node.flag("compatibility_mode") and node.number("cell_tile_origin")
        if node.number("mode") or node.number("cell_half_offset", 2) != 2 or shifted:
            raise MissingError("its cells are not a plain square grid")
        surface = {"friction": node.number("collision_friction", 1), "bounce": node.number("collision_bounce")}
        yield TileBody(terrain, *layers_of(node), surface, bool(one_way))


def _numbers_in(value: Any, default: list[float]) -> list[float]:
    numbers = value.arguments if isinstance(value, Constructor) else default
    if len(numbers) != len(default) or not all(
        isinstance(number, float | int) and abs(number) <= LARGEST_NUMBER for number in numbers
    ):
        raise MissingError("its tile set is damaged")
    return numbers


def _bodies_4(node: SceneNode, tile_set: PropertySet, cells: Sequence[tuple[int, ...]]) -> Iterator[TileBody]:
    size = tile_set.pair("tile_size", (16, 16))
    outlines: dict[int, dict[tuple[int, ...], list[Part]]] = {}
    used, one_way = {(*cell[2:5], cell[5] % 2**_FLIP_BITS) for cell in cells}, set()
    for number in sorted({cell[2] for cell in cells}):
        source = tile_set.resource(f"sources/{number}")
        if source and source.kind != "TileSetAtlasSource":
            raise MissingError("some of its tiles are scenes")
        for key in source.typed if source else ():
            is_belt = (belt := _BELT.fullmatch(key)) and (number, *map(int, belt.groups())) in used
            if source and is_belt and (any(source.pair(key)) if "linear" in key else source.number(key)):
                raise MissingError("some of its tiles are conveyors, which are not modelled")
            if source and (found := _POLYGON.fullmatch(key)):
                *tile, layer = map(int, found.groups())
                outlines.setdefault(layer, {}).setdefault((number, *tile), []).extend(filled([source.points(key)]))
                if (number, *tile) in used and source.flag(key.replace("/points", "/one_way")):
                    one_way.add(layer)

    def tile_for(layer: int, number: int, x: int, y: int, alternative: int) -> Tile:
        flips = flip((0, 0), *(bool(alternative >> _FLIP_BITS + bit & 1) for bit in range(3)))
        parts = outlines[layer].get((number, x, y, alternative % 2**_FLIP_BITS), ())
        return tile_of(transformed(part, Affine(origin=(size[0] / 2, size[1] / 2)) @ flips) for part in parts)

    for layer in sorted(outlines):
        if terrain := _terrain(node, cells, partial(tile_for, layer), size):
            if tile_set.number("tile_shape"):
                raise MissingError("its cells are not a plain square grid")
            prefix = f"physics_layer_{layer}/"
            surface = surface_of(tile_set, f"{prefix}physics_material")
            yield TileBody(terrain, *layers_of(tile_set, prefix), surface, layer in one_way)


def layers_of(owner: PropertySet, prefix: str = "") -> tuple[int, int]:
    layer, mask = (owner.get(f"{prefix}collision_{key}", 1.0) for key in ("layer", "mask"))
    if not all(isinstance(bits, float) and abs(bits) <= _ANY_INT32 for bits in (layer, mask)):
        raise MissingError("its collision layers are not numbers")
    return int(layer) % _ANY_INT32, int(mask) % _ANY_INT32

"""Flattens the objects of a Tiled map into records, resolving templates, tiles and groups."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, cast

from scalesling_tools.config.fields.fields import NUMBER, Context
from scalesling_tools.config.mapping import ANCHORS, ValueSource
from scalesling_tools.geometry.poses import Pose
from scalesling_tools.geometry.transforms import Affine, transformed
from scalesling_tools.model import wording
from scalesling_tools.model.shapes import Box, Compound, Part, Shape, Vec
from scalesling_tools.readers.tiled.elements import (
    SHAPES,
    Layer,
    children,
    inherited,
    own_values,
    properties_of,
    table_of,
)
from scalesling_tools.readers.tiled.tilesets import FROM_TOP_LEFT, GID, OUTLINE_KEYS, TileKind, Tilesets, flips_of
from scalesling_tools.syntax.nodes import ReadError, Scalar, Table, text_of

_PROPERTIES = ("static", "sensor", "density", "friction", "points", "mass")
_BODY_TYPES = {"static": True, "kinematic": True, "dynamic": False}
_ALWAYS = {
    "id": ValueSource("label", optional=True),
    "type": ValueSource("type"),
    "x": ValueSource("x", 0.0, optional=True),
    "y": ValueSource("y", 0.0, optional=True),
    "angle": ValueSource("rotation", 0.0, optional=True),
    **{name: ValueSource(f"properties.{name}", optional=True) for name in _PROPERTIES},
}


class TiledObject(NamedTuple):
    """One object of a map, with its template and tile resolved."""

    record: Table
    """Tiled's own keys, with `layer`, `shape`, `label` and a mapping of `properties` added."""
    offset: Vec
    values: Mapping[str, ValueSource]
    frame: Mapping[str, Any]
    element: Table
    shape: Shape | None = None
    """The shape that its tile gives it, where that is not simply its box."""
    missing: str | None = None

    @property
    def properties(self) -> Table:
        return cast(Table, self.record.get("properties"))


def tiled_objects(
    root: Table, layers: Sequence[Layer], folder: Path, tilesets: Tilesets, context: Context
) -> list[TiledObject]:
    read = (
        _object(node, layer, root, folder, tilesets, context)
        for layer in layers
        for node in children(layer.node, "object", "objects")
    )
    found = list(filter(None, read))
    names = Counter(candidate.record.text_at("name") for candidate in found)
    for tiled_object in found:
        name = tiled_object.record.text_at("name")
        usable = name and names[name] == 1 and name != "ground" and not name.isdigit()
        if label := tiled_object.record.entries.get("name" if usable else "id"):
            tiled_object.record.entries["label"] = label
    if any(candidate.properties.get("bodyType") for candidate in found):
        return [
            candidate
            for candidate in found
            if candidate.missing or candidate.properties.entries.keys() & {"bodyType", "static"}
        ]
    return found


def _object(
    node: Table, layer: Layer, root: Table, folder: Path, tilesets: Tilesets, context: Context
) -> TiledObject | None:
    values, properties, span = own_values(node), properties_of(node), node.span
    if name := node.text_at("template"):
        template = tilesets.file(folder / name, span)
        base = next(iter(children(template, "object", "object")), None)
        if base is None:
            raise ReadError(f"the template {name} holds no object", span)
        if "gid" not in values:
            root, folder = template, (folder / name).parent
        values = inherited(own_values(base), span) | values
        properties = inherited(properties_of(base), span) | properties
    kind = next((kind for kind in SHAPES if kind in values), "rectangle")
    frame = FROM_TOP_LEFT | ({"shape": kind} if kind in ("ellipse", "capsule") else {})
    size = cast(
        Vec, tuple(NUMBER.read(values[key], key, context) if key in values else 0 for key in ("width", "height"))
    )
    tile, shape = TileKind(), None
    if "gid" in values:
        gid = GID.read(values["gid"], "gid", context)
        kind, tile = "tile", tilesets.tile(gid, root, folder, span)
        if not any(size) and tile.size:
            size = tile.size
            values |= {key: Scalar(span, repr(side)) for key, side in zip(("width", "height"), size, strict=True)}
        values = inherited({"type": tile.type} if tile.type else {}, span) | values
        properties = inherited(tile.properties, span) | properties
        frame = {"anchor": tile.alignment or "bottom-left", "pivot": "anchor"}
        shape = _tile_shape(tile, gid, size, ANCHORS[frame["anchor"]])
    if kind in ("point", "text") or not (any(size) or kind in OUTLINE_KEYS or tile.missing):
        return None
    visible = layer.visible and text_of(values.get("visible")) not in ("0", "false")
    added = {"layer": layer.name, "shape": kind, "visible": str(visible).lower()}
    values |= {key: Scalar(span, text) for key, text in added.items()}
    values.setdefault("type", Scalar(span, layer.name or "object"))
    values["properties"] = table_of(properties := {**layer.properties, **properties}, span)
    specs = _ALWAYS | (
        {OUTLINE_KEYS[kind]: ValueSource(kind)}
        if kind in OUTLINE_KEYS
        else {"w": ValueSource("width"), "h": ValueSource("height")}
    )
    if body_type := text_of(properties.get("bodyType")):
        specs["static"] = ValueSource("properties.bodyType", table=_BODY_TYPES)
        if body_type.casefold() not in _BODY_TYPES:
            problem = f"the bodyType `{body_type}` is none of {wording.listed(_BODY_TYPES)}"
            return TiledObject(table_of(values, span), layer.offset, {}, frame, node, missing=problem)
    return TiledObject(
        table_of(values, span),
        layer.offset,
        specs if any(size) or not tile.missing else {},
        frame,
        node,
        shape,
        tile.missing and f"{tile.missing}, so this tile's shape and alignment are unknown",
    )


def _tile_shape(tile: TileKind, gid: int, size: Vec, anchor: Vec) -> Shape | None:
    if not (tile.size and min(size) > 0 and (tile.parts or any(tile.offset))):
        return None
    (w, h), (across, down, _) = tile.size, flips_of(gid)
    scale = size[0] / w, size[1] / h
    x, y = (tile.offset[axis] * scale[axis] - anchor[axis] * size[axis] for axis in (0, 1))
    stretch = Affine.of(Pose(x, y, 0), (-scale[0] if across else scale[0], -scale[1] if down else scale[1]))
    whole = stretch @ Affine(origin=(-w / 2, -h / 2))
    return Compound(tuple(transformed(part, whole) for part in tile.parts or [Part(Box(w, h), w / 2, h / 2)]))

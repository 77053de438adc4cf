"""The objects of a Tiled map, TMX or JSON, as flat records with templates, tiles and groups resolved."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from scalesling_tools.model.errors import LevelError
from scalesling_tools.model.shapes import Vec
from scalesling_tools.model.source import Span
from scalesling_tools.readers import fields
from scalesling_tools.readers.fields import Context
from scalesling_tools.readers.files import Files
from scalesling_tools.readers.format import LevelFile
from scalesling_tools.readers.mapping.language import ANCHORS, Value
from scalesling_tools.syntax.documents import parse_document
from scalesling_tools.syntax.nodes import Element, Entry, Items, Node, ReadError, Scalar, Table, one_or_many, text_of

# The top four bits of a gid are flips, which leave a box as it is.
_TILE_BITS = 0x0FFFFFFF
_GID = fields.number(0, 2**32)
_SHAPES = ("ellipse", "capsule", "polygon", "polyline", "point", "text")
_PROPERTIES = ("static", "sensor", "density", "friction", "points", "mass")
_ALIGNMENTS = {name.replace("-", ""): name for name in ANCHORS}

_ALWAYS = {
    "id": Value("label", optional=True),
    "type": Value("type"),
    "x": Value("x", 0.0, optional=True),
    "y": Value("y", 0.0, optional=True),
    "angle": Value("rotation", 0.0, optional=True),
    **{name: Value(f"properties.{name}", optional=True) for name in _PROPERTIES},
}


class TiledObject(NamedTuple):
    record: Table
    """Tiled's own keys, with `layer`, `shape`, `label` and a mapping of `properties` added."""
    offset: Vec
    values: Mapping[str, Value]
    frame: Mapping[str, Any]
    caution: str | None
    """What the author should know if this record is not skipped."""
    element: Table


class _Tile(NamedTuple):
    alignment: str | None
    values: dict[str, Node]
    properties: dict[str, Node]
    caution: str | None = None


def tiled_objects(root: Table, file: LevelFile, context: Context) -> list[TiledObject]:
    found = list(_Map(root, Path(file.source.path).parent, file.files, context).objects(root, (0, 0), {}, True))
    names = Counter(each.record.text_at("name") for each in found)
    for each in found:
        name = each.record.text_at("name")
        usable = name and names[name] == 1 and name != "ground" and not name.isdigit()
        if label := each.record.entries.get("name" if usable else "id"):
            each.record.entries["label"] = label
    return found


def map_bottom(root: Table, context: Context) -> float | None:
    return fields.number_at(root, "height", context) * fields.number_at(root, "tileheight", context) or None


def properties_of(node: Table) -> dict[str, Node]:
    holders = _children(node, "properties", "") if isinstance(node, Element) else [node]
    found: dict[str, Node] = {}
    for each in (each for holder in holders for each in _children(holder, "property", "properties")):
        value = each.get("value") or getattr(each, "text", None)
        if value is not None:
            found[each.text_at("name")] = value
    return found


class _Map:
    def __init__(self, root: Table, folder: Path, files: Files, context: Context) -> None:
        self._disk = files
        self._root, self._folder, self.context = root, folder, context
        self._files: dict[Path, Table] = {}
        self._tiles: dict[tuple[int, int], _Tile] = {}

    def objects(self, parent: Table, offset: Vec, inherited: dict[str, Node], visible: bool) -> Iterator[TiledObject]:
        for layer in _children(parent, "objectgroup group", "layers"):
            dx, dy = (fields.number_at(layer, key, self.context) for key in ("offsetx", "offsety"))
            moved, properties = (offset[0] + dx, offset[1] + dy), inherited | properties_of(layer)
            shown = visible and layer.text_at("visible") not in ("0", "false")
            yield from self.objects(layer, moved, properties, shown)
            for node in _children(layer, "object", "objects"):
                if found := self._object(node, layer.text_at("name"), moved, properties, shown):
                    yield found

    def _object(
        self, node: Table, layer: str, offset: Vec, inherited: dict[str, Node], visible: bool
    ) -> TiledObject | None:
        values, properties = _own_values(node), properties_of(node)
        tilesets, folder = self._root, self._folder
        if name := node.text_at("template"):
            template = self._file(self._folder / name, node.span)
            base = next(iter(_children(template, "object", "object")), None)
            if base is None:
                raise ReadError(f"the template {name} holds no object", node.span)
            if "gid" not in values:
                tilesets, folder = template, (self._folder / name).parent
            values = _borrowed(_own_values(base), node.span) | values
            properties = _borrowed(properties_of(base), node.span) | properties

        shape = next((shape for shape in _SHAPES if shape in values), "rectangle")
        frame: dict[str, Any] = {"anchor": "top-left", "pivot": "anchor"}
        caution = "a polyline makes no body here; draw it as a polygon" if shape == "polyline" else None
        if "gid" in values:
            gid = int(_GID.read(values["gid"], "gid", self.context)) & _TILE_BITS
            tile = self._tile(gid, tilesets, folder, node.span)
            values, properties = (
                _borrowed(tile.values, node.span) | values,
                _borrowed(tile.properties, node.span) | properties,
            )
            isometric = self._root.text_at("orientation") == "isometric"
            shape, caution = "tile", tile.caution
            frame["anchor"] = tile.alignment or ("bottom" if isometric else "bottom-left")
        sized = any(fields.NUMBER.read(values[key], key, self.context) for key in ("width", "height") if key in values)
        if shape in ("point", "text") or not (sized or shape in ("polygon", "polyline")):
            return None
        if shape in ("ellipse", "capsule"):
            frame["shape"] = shape

        visible = visible and text_of(values.get("visible")) not in ("0", "false")
        added = {"layer": layer, "shape": shape, "visible": str(visible).lower()}
        values |= {key: Scalar(node.span, text) for key, text in added.items()}
        values.setdefault("type", Scalar(node.span, layer or "object"))
        values["properties"] = _table(inherited | properties, node.span)
        outline = {"vertices": Value("polygon")} if shape == "polygon" else {"w": Value("width"), "h": Value("height")}
        return TiledObject(
            _table(values, node.span), offset, {} if shape == "polyline" else _ALWAYS | outline, frame, caution, node
        )

    def _tile(self, gid: int, owner: Table, folder: Path, span: Span) -> _Tile:
        if (id(owner), gid) not in self._tiles:
            self._tiles[id(owner), gid] = self._read_tile(gid, owner, folder, span)
        return self._tiles[id(owner), gid]

    def _read_tile(self, gid: int, owner: Table, folder: Path, span: Span) -> _Tile:
        tilesets = _children(owner, "tileset", "tilesets" if "tilesets" in owner.entries else "tileset")
        firsts = [(fields.number_at(tileset, "firstgid", self.context), tileset) for tileset in tilesets]
        first, tileset = max((pair for pair in firsts if pair[0] <= gid), key=lambda pair: pair[0], default=(0, None))
        if tileset is None:
            return _Tile(None, {}, {})
        if name := tileset.text_at("source"):
            try:
                tileset = self._file(folder / name, span)
            except ReadError as failure:
                return _Tile(None, {}, {}, f"{failure.cause}, so this tile is taken to be aligned bottom-left")
        values = {
            key: tileset.entries[f"tile{key}"].value for key in ("width", "height") if f"tile{key}" in tileset.entries
        }
        tile = next(
            (tile for tile in _children(tileset, "tile", "tiles") if tile.text_at("id") == str(int(gid - first))), None
        )
        if tile and (kind := _own_values(tile).get("type")):
            values["type"] = kind
        return _Tile(_ALIGNMENTS.get(tileset.text_at("objectalignment")), values, properties_of(tile) if tile else {})

    def _file(self, path: Path, span: Span) -> Table:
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


def _own_values(node: Table) -> dict[str, Node]:
    """The same keys for TMX and JSON. An empty or false value is an absent one."""
    values = {key: entry.value for key, entry in node.entries.items() if key != "properties"}
    for child in _children(node, " ".join(_SHAPES), "") if isinstance(node, Element) else ():
        values[getattr(child, "name", "")] = child.get("points") or child
    absent = [
        key
        for key in ("type", "class", *_SHAPES)
        if isinstance(value := values.get(key), Scalar) and value.text in ("", "false")
    ]
    values = {key: value for key, value in values.items() if key not in absent}
    return {"type": values["class"]} | values if "class" in values else values


def _borrowed(values: Mapping[str, Node], span: Span) -> dict[str, Node]:
    """Values from another file or element. They point at the object that uses them, and are never rewritten."""

    def moved(node: Node) -> Node:
        if isinstance(node, Items):
            return Items(span, [moved(member) for member in node.items])
        if isinstance(node, Table):
            return _table({key: moved(entry.value) for key, entry in node.entries.items()}, span)
        return Scalar(span, node.text)

    return {key: moved(value) for key, value in values.items() if key != "id"}


def _table(values: Mapping[str, Node], span: Span) -> Table:
    return Table(span, {key: Entry(Scalar(value.span, key), value) for key, value in values.items()})


def _children(node: Table, elements: str, key: str) -> list[Table]:
    """In TMX, the child elements with one of these names; in JSON, what is under this key."""
    if isinstance(node, Element):
        return [member for member in node.members if isinstance(member, Element) and member.name in elements.split()]
    inner = node.get(key)
    return [member for member in one_or_many(inner) if isinstance(member, Table)] if inner else []

"""Science Birds XML, read as the game reads it: a stream that ends at </GameObjects>. y and angles point up."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from scalesling_tools.model.level import GROUND_NAME, Ground, Level, LevelObject, Syntax
from scalesling_tools.model.settings import Settings
from scalesling_tools.model.shapes import Box, Circle, Polygon, Shape
from scalesling_tools.model.source import Source, Span
from scalesling_tools.readers import fields
from scalesling_tools.readers.fields import NUMBER, Quirks
from scalesling_tools.readers.objects import known_name, make_object, origin_of
from scalesling_tools.syntax.nodes import Node, ReadError, Scalar, Table
from scalesling_tools.syntax.spelling import suggestion
from scalesling_tools.syntax.xml import Tag, TagKind, next_tag, xml_tags

_GROUND_Y = 3.5
_GROUND_TILE = 17.49
_SCREEN = 17.5

_HEADER = ("Camera", "Birds", "Slingshot")
_TYPED_ELEMENTS = ("Block", "Pig")
_ELEMENTS = (*_TYPED_ELEMENTS, "TNT", "Platform")
_ATTRIBUTES = ("type", "material", "x", "y", "rotation", "scaleX", "scaleY", "id")


def is_science_birds(source: Source) -> bool:
    if not source.text.lstrip().startswith("<"):
        return False
    root = next_tag(xml_tags(source.text))
    name = root.name if root else ""
    return name == "Level" or (name.lower() == "level" and "<gameobjects" in source.text.lower())


def read_science_birds(source: Source, settings: Settings, quirks: Quirks) -> Level:
    """For a source that `is_science_birds`."""
    tags = xml_tags(source.text)
    root = next_tag(tags)
    assert root is not None
    quirks.spelling_of(_name(root), ["Level"])
    container = _skip_header(root, tags, quirks)
    objects = tuple(
        _read_object(index, tag, settings, quirks)
        for index, tag in enumerate(_object_tags(container, tags, source.text, quirks))
    )
    # The game ignores ids, so they serve as names only where they are fit to.
    ids = [item.id for item in objects if item.id]
    if len(set(ids)) < len(ids) or any(name == GROUND_NAME or name.startswith("objects[") for name in ids):
        objects = tuple(replace(item, id=None) for item in objects)
    return Level(
        source, settings, None, _ground(root, quirks), objects, quirks=tuple(quirks.found), syntax=Syntax.XML, y_up=True
    )


def _name(tag: Tag) -> Scalar:
    return Scalar(tag.span, tag.name)


def _skip_header(root: Tag, tags: Iterator[Tag], quirks: Quirks) -> Tag:
    awaited = list(_HEADER)
    for tag in tags:
        if tag.kind not in (TagKind.OPENING, TagKind.EMPTY):
            continue
        if awaited and tag.name == awaited[0]:
            del awaited[0]
        elif quirks.spelling_of(_name(tag), ["GameObjects"]):
            if awaited:
                message = f"the game looks for <{awaited[0]}> before this, and does not load the level without it"
                cure = "put <Camera>, <Birds> and <Slingshot> before <GameObjects>, in that order"
                quirks.note("header", message, cure, tag.span)
            return tag
    raise ReadError("the level has no <GameObjects>", root.span)


def _object_tags(container: Tag, tags: Iterator[Tag], text: str, quirks: Quirks) -> Iterator[Tag]:
    if container.kind is TagKind.EMPTY:
        return
    previous = container
    for tag in tags:
        between = text[previous.span.end : tag.span.start]
        if between.strip():
            start = tag.span.start - len(between.lstrip())
            raise ReadError("stray text among the objects; is a `<` missing?", Span(start, tag.span.start))
        if tag.kind is TagKind.CLOSING and tag.name.lower() == "gameobjects":
            return
        if tag.kind is TagKind.REMARK:
            quirks.note("comment", "the game refuses a comment inside <GameObjects>", "move it outside", tag.span)
        elif tag.kind is TagKind.CLOSING:
            if tag.name != previous.name:
                raise ReadError(f"expected </GameObjects>, found </{tag.name}>", tag.span)
            message = "the game refuses a separate end tag on an object"
            quirks.note("end tag", message, "end each object with `/>`", tag.span)
        else:
            if not between:
                message = "the game drops objects that have no white space before them"
                quirks.note("no space", message, "put each object on its own line", tag.span)
            yield tag
        previous = tag
    raise ReadError("the file ends before </GameObjects>; was it cut short?", previous.span)


def _read_object(index: int, tag: Tag, settings: Settings, quirks: Quirks) -> LevelObject:
    element = quirks.spelling_of(_name(tag), _ELEMENTS)
    if not element:
        raise ReadError(f"unknown element <{tag.name}>; {suggestion(tag.name, _ELEMENTS)}", tag.span)
    table = Table(tag.span, {})
    for key, value in tag.attributes.entries.values():
        table.add(replace(key, text=quirks.spelling_of(key, _ATTRIBUTES) or key.text), value)

    def required(key: str) -> Node:
        if key not in table.entries:
            silent = ", so the game would use its `x`" if key == "y" else ""
            raise ReadError(f"this <{element}> has no `{key}`{silent}", tag.span)
        return table.entries[key].value

    values: dict[str, Any] = {
        "type": element,
        "x": NUMBER.read(required("x"), "x", quirks),
        "y": 0.0 - NUMBER.read(required("y"), "y", quirks),
        "angle": 0.0 - fields.number_at(table, "rotation", quirks),
    }
    if element in _TYPED_ELEMENTS:
        values["type"] = known_name(required("type"), "type", settings.types, quirks)
    if element == "Block":
        values["material"] = known_name(required("material"), "material", settings.materials, quirks)
    values["id"] = table.text_at("id") or None

    shape = settings.types[values["type"]].shape
    if shape is None:
        cause = f"the config gives `{values['type']}` no shape: add `w` and `h`, or `r`, or `vertices`"
        raise ReadError(cause, tag.span)
    if element == "Platform":
        shape = _scaled(shape, table, quirks)
    return make_object(index, values, _y_down(shape), origin_of(table), settings)


def _scaled(shape: Shape, table: Table, quirks: Quirks) -> Shape:
    """A negative scale mirrors the platform, which leaves a box as it was."""
    scales = {key: fields.number_at(table, key, quirks, default=1) for key in ("scaleX", "scaleY")}
    for key, scale in scales.items():
        if abs(scale) < fields.SMALLEST_SIZE:
            raise ReadError(f"`{key}` is 0, which leaves the platform no size", table.entries[key].value.span)
    across, up = scales.values()
    match shape:
        case Box(w, h):
            return Box(w * abs(across), h * abs(up))
        case Circle(r):
            return Circle(r * max(abs(across), abs(up)))
        case Polygon(vertices):
            return Polygon(tuple((x * across, y * up) for x, y in vertices))
    return shape


def _y_down(shape: Shape) -> Shape:
    return Polygon(tuple((x, 0.0 - y) for x, y in shape.vertices)) if isinstance(shape, Polygon) else shape


def _ground(root: Tag, quirks: Quirks) -> Ground:
    """The game lays `width` tiles from a start that is only centred for widths 1 and 2."""
    tiles = fields.number_at(root.attributes, "width", quirks, default=1)
    if tiles < 1 or tiles % 1:
        raise fields.mismatch(root.attributes.entries["width"].value, "width", "a whole number of screens")
    left = -_GROUND_TILE / 2 - (tiles * _SCREEN / 4 if tiles > 1 else 0)
    return Ground(_GROUND_Y, left, left + tiles * _GROUND_TILE, root.span)

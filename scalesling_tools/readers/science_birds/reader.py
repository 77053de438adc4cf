"""Reads Science Birds XML as the game does: as a stream that ends at </GameObjects>. y and angles point up."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from scalesling_tools.config.config import PRESETS, preset_settings
from scalesling_tools.config.fields import fields
from scalesling_tools.config.fields.fields import NUMBER, Context
from scalesling_tools.geometry.transforms import upside_down
from scalesling_tools.model.level import GROUND_NAME, Ground, Launcher, Level, Notation
from scalesling_tools.model.objects import LevelObject
from scalesling_tools.model.settings import Settings
from scalesling_tools.model.shapes import Box, Circle, Polygon, Shape
from scalesling_tools.model.source import Origin, Source, Span
from scalesling_tools.readers.format import Format, LevelFile
from scalesling_tools.readers.objects import known_name, make_object, origin_of
from scalesling_tools.readers.writer import CopyingWriter, Frame, Slot
from scalesling_tools.syntax.nodes import Node, ReadError, Scalar, Table
from scalesling_tools.syntax.spelling import suggestion
from scalesling_tools.syntax.xml import Tag, TagKind, XmlEditor, next_tag, xml_tags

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


class _Writer(CopyingWriter):
    def frame(self, item: LevelObject) -> Frame:
        return Frame(down=-1, angle_per_degree=-1)

    def slot(self, item: LevelObject, key: str) -> Slot:
        return super().slot(item, "rotation" if key == "angle" else key)


def _read(file: LevelFile, rank: int) -> Level:
    source, context = file.source, file.context()
    settings = file.config.over(preset_settings(file.preset or file.config.preset or PRESETS[0]))
    tags = xml_tags(source.text)
    root = next_tag(tags)
    assert root is not None
    context.spelling_of(_name(root), ["Level"])
    *header, container = _header(root, tags, context)
    records: list[Node] = []
    read: list[LevelObject] = []
    for place, tag in enumerate(_object_tags(container, tags, source.text, context)):
        if file.config.skips(tag.attributes.text_at("id") or tag.attributes.text_at("type") or tag.name):
            continue
        item = _read_object(len(read), tag, settings, context)
        read.append(replace(item, origin=replace(item.origin, skipped_before=place - len(read))))
        records.append(tag.attributes)
    objects = tuple(read)
    # The game ignores ids, so they serve as names only where they are fit to.
    ids = [item.id for item in objects if item.id]
    if len(set(ids)) < len(ids) or any(name == GROUND_NAME or name.startswith("objects[") for name in ids):
        objects = tuple(replace(item, id=None) for item in objects)
    return Level(
        source,
        settings,
        None,
        _ground(root, context),
        objects,
        launcher=_slingshot(header),
        shots=sum(tag.name == "Bird" for tag in header) or None,
        format_notes=tuple(context.found),
        notation=Notation(y_up=True, misreadings=()),
        writer=_Writer(XmlEditor(source, root.attributes), records),
    )


def _name(tag: Tag) -> Scalar:
    return Scalar(tag.span, tag.name)


def _slingshot(header: Sequence[Tag]) -> Launcher | None:
    """Read the slingshot. One that cannot be read is left out, since the level stands or falls without it."""
    for tag in header:
        if tag.name == "Slingshot" and {"x", "y"} <= tag.attributes.entries.keys():
            with suppress(ReadError):
                x, y = (fields.number_at(tag.attributes, axis, Context()) for axis in "xy")
                return Launcher((x, 0.0 - y), tag.span, implied=True)
    return None


def _header(root: Tag, tags: Iterator[Tag], context: Context) -> Iterator[Tag]:
    """The opening tags up to <GameObjects>, which is the last."""
    awaited = list(_HEADER)
    for tag in tags:
        if tag.kind not in (TagKind.OPENING, TagKind.EMPTY):
            continue
        yield tag
        if awaited and tag.name == awaited[0]:
            del awaited[0]
        elif context.spelling_of(_name(tag), ["GameObjects"]):
            if awaited:
                message = f"the game looks for <{awaited[0]}> before this, and does not load the level without it"
                cure = "put <Camera>, <Birds> and <Slingshot> before <GameObjects>, in that order"
                context.note("header", message, cure, tag.span)
            return
    raise ReadError("the level has no <GameObjects>", root.span)


def _object_tags(container: Tag, tags: Iterator[Tag], text: str, context: Context) -> Iterator[Tag]:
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
            context.note("comment", "the game refuses a comment inside <GameObjects>", "move it outside", tag.span)
        elif tag.kind is TagKind.CLOSING:
            if tag.name != previous.name:
                raise ReadError(f"expected </GameObjects>, found </{tag.name}>", tag.span)
            message = "the game refuses a separate end tag on an object"
            context.note("end tag", message, "end each object with `/>`", tag.span)
        else:
            if not between:
                message = "the game drops objects that have no white space before them"
                context.note("no space", message, "put each object on its own line", tag.span)
            yield tag
        previous = tag
    raise ReadError("the file ends before </GameObjects>; was it cut short?", previous.span)


def _read_object(index: int, tag: Tag, settings: Settings, context: Context) -> LevelObject:
    element = context.spelling_of(_name(tag), _ELEMENTS)
    if not element:
        raise ReadError(f"unknown element <{tag.name}>; {suggestion(tag.name, _ELEMENTS)}", tag.span)
    table = Table(tag.span, {})
    for key, value in tag.attributes.entries.values():
        table.add(replace(key, text=context.spelling_of(key, _ATTRIBUTES) or key.text), value)

    def required(key: str) -> Node:
        if key not in table.entries:
            silent = ", so the game would use its `x`" if key == "y" else ""
            raise ReadError(f"this <{element}> has no `{key}`{silent}", tag.span)
        return table.entries[key].value

    values: dict[str, Any] = {
        "type": element,
        "x": NUMBER.read(required("x"), "x", context),
        "y": 0.0 - NUMBER.read(required("y"), "y", context),
        "angle": 0.0 - fields.number_at(table, "rotation", context),
    }
    if element in _TYPED_ELEMENTS:
        values["type"] = known_name(required("type"), "type", settings.types, context)
    if element == "Block":
        values["material"] = known_name(required("material"), "material", settings.materials, context)
    values["id"] = table.text_at("id") or None

    shape = settings.types[values["type"]].shape
    if shape is None:
        cause = f"the config gives `{values['type']}` no shape: add `w` and `h`, or `r`, or `vertices`"
        raise ReadError(cause, tag.span)
    if element == "Platform":
        shape = _scaled(shape, table, context)
    typed = {"angle" if key == "rotation" else key: value for key, value in origin_of(table).values.items()}
    return make_object(index, values, upside_down(shape), Origin(tag.span, typed), settings)


def _scaled(shape: Shape, table: Table, context: Context) -> Shape:
    """A negative scale mirrors the platform, which leaves a box as it was."""
    scales = {key: fields.number_at(table, key, context, default=1) for key in ("scaleX", "scaleY")}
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


def _ground(root: Tag, context: Context) -> Ground:
    """The game lays `width` tiles from a start that is only centred for widths 1 and 2."""
    tiles = fields.number_at(root.attributes, "width", context, default=1)
    if tiles < 1 or tiles % 1:
        raise fields.mismatch(root.attributes.entries["width"].value, "width", "a whole number of screens")
    left = -_GROUND_TILE / 2 - (tiles * _SCREEN / 4 if tiles > 1 else 0)
    return Ground(_GROUND_Y, left, left + tiles * _GROUND_TILE, root.span)


FORMAT = Format((".xml",), lambda file: not file.config.mapping and is_science_birds(file.source), _read)

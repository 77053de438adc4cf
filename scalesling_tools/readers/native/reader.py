"""Reads a native level from parsed YAML or JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NoReturn

from scalesling_tools.config.config import Config
from scalesling_tools.config.fields import fields
from scalesling_tools.config.fields.body import BODY_FIELDS, VERSION_2_FIELDS, WEIGHT_FIELDS, shape_from
from scalesling_tools.config.fields.fields import NUMBER, TEXT, Context, Field
from scalesling_tools.config.fields.keys import LONG_FORMS, near_miss, note_near_misses, require
from scalesling_tools.config.fields.shared import BOUNDS, LAUNCHER, LIMITS, SHOTS, VERSION, WAIVED_RULES, world_of
from scalesling_tools.model.level import Ground, Level, Stars
from scalesling_tools.model.objects import LevelObject
from scalesling_tools.model.settings import Settings
from scalesling_tools.model.source import FILE_START
from scalesling_tools.readers.format import Format, LevelFile
from scalesling_tools.readers.native.joints import read_joints
from scalesling_tools.readers.objects import check_ids, known_name, make_object, origin_of
from scalesling_tools.readers.writer import CopyingWriter
from scalesling_tools.syntax.nodes import Items, Node, ReadError, Scalar, Table, is_null

DEFAULT_GROUND = 600.0


def _title(node: Node, key: str, context: Context) -> str | None:
    """The level's name, if it is plain text. Anything else, such as a table of translations, is ignored."""
    return node.text if isinstance(node, Scalar) and not is_null(node) else None


OBJECT_FIELDS: dict[str, Field[Any]] = {
    "id": fields.nullable(TEXT).about("A name, unique in the level. `ground` is reserved."),
    "type": TEXT.about("A built-in type, or one from the config's `types`."),
    "x": NUMBER.about("The centre, to the right."),
    "y": NUMBER.about("The centre, downwards."),
    "angle": NUMBER.about("Degrees, clockwise on screen."),
    **BODY_FIELDS,
    "allow": WAIVED_RULES.about("Rules waived for this object."),
}
REQUIRED_OBJECT_KEYS = ("type", "x", "y")
LEVEL_FIELDS: dict[str, Field[Any]] = {
    "scalesling": VERSION,
    "name": Field(_title, {}).about("The level's title."),
    "ground": fields.nullable(NUMBER).about("The y of an endless floor: 600 if absent, null for none."),
    "stars": fields.nullable(fields.list_of(fields.exact(0))).about("The score that each star needs."),
    "allow": WAIVED_RULES.about("Rules waived for the whole level."),
    "limits": LIMITS.about("Limits for this level, over the config's."),
}

# Under version 1 these keys are the game's own.
VERSION_2_LEVEL_FIELDS: dict[str, Field[Any]] = {"bounds": BOUNDS, "launcher": LAUNCHER, "shots": SHOTS}
VERSION_2_OBJECT_FIELDS = VERSION_2_FIELDS | {key: fields.or_ignored(kind) for key, kind in WEIGHT_FIELDS.items()}
_NEEDS_A_MAPPING = {
    "xml": "this XML is neither Science Birds nor Tiled; run `scalesling init` on it to draft a mapping",
    "javascript": "source code needs a mapping; run `scalesling init` on it to draft one",
    "table": "a table needs a mapping; run `scalesling init` on it to draft one",
}


def _read(file: LevelFile, rank: int) -> Level:
    root, source = file.document.root, file.source
    if cause := _NEEDS_A_MAPPING.get(file.document.syntax):
        raise ReadError(cause, root.span if isinstance(root, Table) else FILE_START)
    settings, context = file.config.over(Settings()), file.context()
    if is_null(root):
        raise ReadError("the file is empty; a level needs `objects`", FILE_START)
    if not isinstance(root, Table):
        raise ReadError("a level is a mapping with an `objects` list, and this file is not", root.span)
    stated = root.get("scalesling")
    version = VERSION.read(stated, "scalesling", context) if stated else file.config.values.get("scalesling", 1)
    known = LEVEL_FIELDS | VERSION_2_LEVEL_FIELDS if version > 1 else LEVEL_FIELDS
    if "objects" not in root.entries and not near_miss(root, "objects", LEVEL_FIELDS):
        raise ReadError(
            "the level has no `objects`; if this is the game's own format, run `scalesling init` on it", root.span
        )
    require(root, ["objects"], "the level", LEVEL_FIELDS)
    values = fields.read_known(root, known, context)
    note_near_misses(root, [*known, "joints"], known, context)
    settings = replace(settings, limits=settings.limits.with_given(values.get("limits", {})))

    records = root.entries["objects"].value
    if not isinstance(records, Items):
        raise fields.mismatch(records, "objects", "a list")
    kept, skipped = _without_skipped(records.items, file.config)
    keys = OBJECT_FIELDS | VERSION_2_OBJECT_FIELDS if version > 1 else OBJECT_FIELDS
    objects = tuple(
        _read_object(index, place, node, keys, settings, context) for index, (place, node) in enumerate(kept.items())
    )
    check_ids(objects, source)

    return Level(
        source=source,
        settings=settings,
        name=values.get("name"),
        ground=_ground(root, values),
        objects=objects,
        stars=_stars(root, values),
        joints=read_joints(root.entries["joints"].value, objects, context, skipped) if "joints" in root.entries else (),
        allow=values.get("allow", frozenset()),
        format_notes=tuple(context.found),
        world=world_of(values["bounds"][0], root.entries["bounds"].value, y_up=False) if "bounds" in values else None,
        launcher=values.get("launcher"),
        shots=values.get("shots"),
        writer=CopyingWriter(file.document.editor, list(kept.values())),
    )


def _without_skipped(records: Sequence[Node], config: Config) -> tuple[dict[int, Node], set[str]]:
    """The records by their places, and the names of those left out. One with no id goes by its type too."""
    kept, skipped = dict(enumerate(records)), set()
    for place, node in enumerate(records if "skip" in config.values else ()):
        if isinstance(node, Table):
            names = [node.text_at("id")] if node.text_at("id") else [f"objects[{place}]", node.text_at("type")]
            if config.skips(*names):
                del kept[place]
                skipped.add(names[0])
    return kept, skipped


def _ground(root: Table, values: Mapping[str, Any]) -> Ground | None:
    if "ground" not in values:
        return Ground(DEFAULT_GROUND)
    return None if values["ground"] is None else Ground(values["ground"], span=root.entries["ground"].span)


def _stars(root: Table, values: Mapping[str, Any]) -> Stars | None:
    entry = root.entries.get("stars")
    if not entry or not isinstance(entry.value, Items):
        return None
    return Stars(values["stars"], entry.span, origin_of(entry.value))


def _read_object(
    index: int, place: int, node: Node, known: Mapping[str, Field[Any]], settings: Settings, context: Context
) -> LevelObject:
    if not isinstance(node, Table):
        raise fields.mismatch(node, f"objects[{place}]", "a mapping such as {type: troll, x: 600, y: 573}")
    has_own_keys = not node.entries.keys() <= known.keys()
    if has_own_keys:
        _refuse_split_values(node)
    require(node, REQUIRED_OBJECT_KEYS, "the object", known)
    values = fields.read_known(node, known, context)
    values = {key: value for key, value in values.items() if value is not None or key not in WEIGHT_FIELDS}
    values["type"] = known_name(node.entries["type"].value, "type", settings.types, context)
    shape = shape_from(values, node, settings.types[values["type"]].shape) or _refuse_shapeless(node, values, known)
    if has_own_keys:
        sized = not values.keys().isdisjoint(("r", "vertices", "edges", "parts")) or ("w" in values and "h" in values)
        note_near_misses(node, [key for key in known if not (sized and key in LONG_FORMS)], known, context)
    origin = origin_of(node)
    origin = origin if place == index else replace(origin, skipped_before=place - index)
    return make_object(index, values, shape, origin, settings)


def _refuse_shapeless(node: Table, values: Mapping[str, Any], known: Mapping[str, Field[Any]]) -> NoReturn:
    if "w" in values or "h" in values or near_miss(node, "w", known):
        require(node, ["w", "h"], "the box", known)
    for key in ("r", "vertices"):
        if near_miss(node, key, known):
            require(node, [key], "the object", known)
    if newer := next((key for key in ("parts", "edges") if key in node.entries), None):
        raise ReadError(f"`{newer}` gives a shape only under `scalesling: 2`: add that line", node.span)
    raise ReadError(f"this {values['type']} has no shape: give `w` and `h`, or `r`, or `vertices`", node.span)


def _refuse_split_values(table: Table) -> None:
    """Raise for `x: 400,5` or `angle:30` inside braces. YAML reads each as an extra key with no value."""
    for name, (key, value) in table.entries.items():
        if key.quoted or value.span.start != value.span.end:
            continue
        if name.isdigit():
            cause = f"`{name}` has no key; if the comma before it is a decimal comma, use a point"
            raise ReadError(cause, key.span)
        if ":" in name:
            raise ReadError(f"`{name}` needs a space after the colon", key.span)


FORMAT = Format((".yaml", ".yml", ".json"), recognises=lambda file: True, read=_read)

"""The `mapping` section of a config. docs/mapping.md is its manual."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from itertools import product
from typing import Any

from scalesling_tools.config.fields import fields
from scalesling_tools.config.fields.body import BODY_FIELDS, PART_FIELDS, VERSION_2_FIELDS
from scalesling_tools.config.fields.fields import FLAG, NOT_NEGATIVE, NUMBER, POSITIVE, TEXT, Context, Field
from scalesling_tools.config.fields.shared import POINT, SIDES
from scalesling_tools.syntax.documents import JAVASCRIPT, SUFFIXES, TILED, Expectation
from scalesling_tools.syntax.nodes import (
    Items,
    Node,
    ReadError,
    Scalar,
    Table,
    is_null,
    members_of,
    one_or_many,
    text_of,
)
from scalesling_tools.syntax.size_limits import MAX_OBJECTS
from scalesling_tools.syntax.table import DELIMITERS

# From a shape's centre to its anchor, in widths and heights, with y down.
ANCHORS = {
    "centre": (0.0, 0.0),
    "center": (0.0, 0.0),
    "top-left": (-0.5, -0.5),
    "top": (0.0, -0.5),
    "top-right": (0.5, -0.5),
    "left": (-0.5, 0.0),
    "right": (0.5, 0.0),
    "bottom-left": (-0.5, 0.5),
    "bottom": (0.0, 0.5),
    "bottom-right": (0.5, 0.5),
}
CENTROID = "centroid"

Conditions = Mapping[str, tuple[str, ...]]
"""For each path, the patterns of which its value must match one."""


@dataclass(frozen=True, slots=True)
class ValueSource:
    """Where a value comes from: the node at `path`, or else `default`. A constant is a default with no path."""

    path: str | None = None
    default: Any = None
    optional: bool = False
    times: float = 1
    table: Mapping[str, Any] | None = None
    where: Conditions | None = None
    factor: str | None = None
    """The path of a further factor, in the record itself."""


@dataclass(frozen=True, slots=True)
class RecordRule:
    """How to read the records of a list that meet some conditions."""

    list_path: str = ""
    where: Conditions = field(default_factory=dict)
    skip: bool = False
    values: Mapping[str, ValueSource] = field(default_factory=dict)
    frame: Mapping[str, Any] = field(default_factory=dict)
    """The keys of FRAME_FIELDS."""
    parts: "RecordRule | None" = None


@dataclass(frozen=True, slots=True)
class JointRule:
    """How to read one list of a game's joint records."""

    list_path: str
    where: Conditions
    values: Mapping[str, ValueSource | tuple[ValueSource, ...]]
    """A point may have a value for each axis."""
    local: bool
    skip: bool


@dataclass(frozen=True, slots=True)
class FormatMapping:
    """The whole `mapping` section: how to read a game's own level format."""

    rules: tuple[RecordRule, ...] = (RecordRule(),)
    format: str | None = None
    files: tuple[str, ...] = ()
    delimiter: str | None = None
    y_up: bool = False
    ignore_case: bool = False
    quoted_numbers: bool = False
    level_paths: tuple[str, ...] = ()
    """Where each level is in a file; empty if the file is one."""
    level: Mapping[str, Any] = field(default_factory=dict)
    """The keys of _LEVEL_FIELDS, where given."""

    def covers(self, file_name: str) -> bool:
        """Whether a file found in a folder is one of the game's levels."""
        if self.files:
            return any(fnmatchcase(file_name.lower(), pattern.lower()) for pattern in self.files)
        forms = [self.format] if self.format else ["json", "yaml", "xml", "tiled"]
        return any(file_name.lower().endswith(SUFFIXES[form]) for form in forms)

    @property
    def expectation(self) -> Expectation:
        """What syntax and columns to expect of a level file.

        A table has a header only if the mapping names some column.
        """
        paths = [value.path for rule in self.rules for value in rule.values.values() if not value.optional]
        columns = [path for path in paths if path and not path[0].isdigit() and path[0] not in "-@"]
        return Expectation("json" if self.format == TILED else self.format, self.delimiter, columns)


def _words(node: Node, key: str, context: Context) -> tuple[str, ...]:
    return tuple(TEXT.read(member, key, context) for member in one_or_many(node))


_WORD = {"type": ["string", "number", "boolean"]}
_WORDS = Field(_words, {"anyOf": [_WORD, {"type": "array", "items": _WORD}]})
_PATH = TEXT.then(lambda path: path.removeprefix("$"))
_CONDITIONS = fields.table_of(_WORDS).then(
    lambda found: {path.removeprefix("$"): words for path, words in found.items()}
)


_DOLLAR_PATH = {"type": "string", "pattern": "^\\$"}
_FACTOR: Field[float | str] = Field(
    lambda node, key, context: text[1:] if (text := text_of(node)).startswith("$") else NUMBER.read(node, key, context),
    {"anyOf": [NUMBER.schema, _DOLLAR_PATH]},
)


def _value(constant: Field[Any]) -> Field[ValueSource]:
    """`$path`, a constant, or a mapping with `from`."""
    long_form = fields.record(
        {
            "from": _PATH.about("The path to read."),
            "default": fields.nullable(constant).about("Used where the path, or the entry in `map`, is missing."),
            "times": _FACTOR.about("A factor, or the path of one."),
            "map": fields.table_of(constant).about("What each of the file's values stands for."),
            "where": _CONDITIONS.about("For a value of the level in a table: which row."),
        }
    )

    def read(node: Node, key: str, context: Context) -> ValueSource:
        if isinstance(node, Scalar) and node.text.startswith("$"):
            return ValueSource(node.text[1:])
        if not isinstance(node, Table):
            return ValueSource(default=None if is_null(node) else constant.read(node, key, context), optional=True)
        given = long_form.read(node, key, context)
        if "from" not in given:
            raise ReadError(f"`{key}` needs `from`, the path to read", node.span)
        table = {word.casefold(): meaning for word, meaning in given["map"].items()} if "map" in given else None
        times = given.get("times", 1)
        value = ValueSource(
            given["from"], given.get("default"), "default" in given, table=table, where=given.get("where")
        )
        return replace(value, factor=times) if isinstance(times, str) else replace(value, times=times)

    return Field(read, {"anyOf": [_DOLLAR_PATH, constant.schema, {"type": "null"}, long_form.schema]})


RECORD_KINDS: dict[str, Field[Any]] = {
    "id": TEXT,
    "type": TEXT,
    "material": TEXT,
    "x": NUMBER,
    "y": NUMBER,
    "x2": NUMBER.about("With `y2`, the corner of a box that is opposite its corner at x, y."),
    "y2": NUMBER,
    "angle": NUMBER,
    **BODY_FIELDS,
    **VERSION_2_FIELDS,
    # Box2D games give a static body none of either.
    "density": NOT_NEGATIVE,
    "mass": NOT_NEGATIVE,
    "sensor": FLAG,
    "columns": fields.whole(1, MAX_OBJECTS).about("The record stands for a grid of objects like it."),
    "rows": fields.whole(1, MAX_OBJECTS),
}
del RECORD_KINDS["shape"]
FRAME_FIELDS: dict[str, Field[Any]] = {
    "anchor": fields.choice("anchor", [*ANCHORS, CENTROID]).about("The point of the unrotated shape that x, y gives."),
    "pivot": fields.choice("pivot", ["centre", "anchor"]).about("The point that the angle turns the shape about."),
    "half_extents": FLAG.about("True if a record's w and h are half sizes."),
    "angles": fields.choice("angle unit", ["degrees", "radians"]),
    "turn": fields.choice("sense", ["clockwise", "counter-clockwise"]).about("On screen, for a positive angle."),
    "shape": fields.choice("shape", ["box", "triangle", "ellipse", "capsule"]).about("What fills w × h."),
    "sides": fields.number(3, 64).then(int).about("Makes r a regular polygon with a flat side down."),
}
_PART_KEYS = [key for key in PART_FIELDS if key in RECORD_KINDS]
_OWN_PARTS = fields.record(
    {"from": _PATH, "where": _CONDITIONS, **{key: _value(RECORD_KINDS[key]) for key in _PART_KEYS}, **FRAME_FIELDS}
)


def _parts(node: Node, key: str, context: Context) -> RecordRule | ValueSource:
    """Read a rule's `parts`. A key that the rule leaves out is looked for in the part under its native name."""
    if isinstance(node, Items) or is_null(node):
        return _value(RECORD_KINDS[key]).read(node, key, context)
    given: dict[str, Any] = (
        {"from": _PATH.read(node, key, context)} if isinstance(node, Scalar) else _OWN_PARTS.read(node, key, context)
    )
    if "from" not in given:
        raise ReadError("`parts` needs `from`, the path of the parts", node.span)
    values = {name: given.get(name, ValueSource(name, optional=True)) for name in _PART_KEYS}
    frame = {name: value for name, value in given.items() if name in FRAME_FIELDS}
    return RecordRule(given["from"], given.get("where", {}), False, values, frame)


_VERTICES = _value(RECORD_KINDS["vertices"])


def _vertices(node: Node, key: str, context: Context) -> ValueSource | dict[str, ValueSource]:
    """Read a rule's `vertices`.

    Four corners that are made of two paths for x and two for y are a box by two corners.
    """
    points = [tuple(map(text_of, members_of(point))) for point in members_of(node)]
    if not any(text.startswith("$") for point in points for text in point):
        return _VERTICES.read(node, key, context)
    xs, ys = ([*dict.fromkeys(text for point in points for text in point[axis : axis + 1])] for axis in (0, 1))
    if not (len(xs) == len(ys) == 2 and {*points} == {*product(xs, ys)} and all(value[:1] == "$" for value in xs + ys)):
        raise ReadError("paths in `vertices` must make the four corners of a box", node.span)
    return {name: ValueSource(path[1:]) for name, path in zip(("x", "x2", "y", "y2"), xs + ys, strict=True)}


_RULE_FIELDS: dict[str, Field[Any]] = {
    "list": _PATH.about("The path of the records."),
    **{key: _value(kind) for key, kind in RECORD_KINDS.items()},
    "vertices": Field(
        _vertices, {"anyOf": [_VERTICES.schema, {"type": "array", "items": {"type": "array", "items": _DOLLAR_PATH}}]}
    ),
    "parts": Field(
        _parts, {"anyOf": [_DOLLAR_PATH, RECORD_KINDS["parts"].schema, _OWN_PARTS.schema, {"type": "null"}]}
    ),
    **FRAME_FIELDS,
}
JOINT_KINDS: dict[str, Field[Any]] = {"type": TEXT, "a": TEXT, "b": TEXT, "length": POSITIVE, "strength": POSITIVE}
JOINT_POINTS = ("at", "from", "to")
_AXES, _PAIR = fields.list_of(_value(NUMBER)), _value(POINT)
_JOINT_POINT: Field[ValueSource | tuple[ValueSource, ...]] = Field(
    lambda node, key, context: (_AXES if isinstance(node, Items) else _PAIR).read(node, key, context),
    {"anyOf": [_AXES.schema, _PAIR.schema]},
)
_JOINT = fields.record(
    {
        "list": _PATH,
        "where": _CONDITIONS,
        "skip": FLAG,
        "local": FLAG.about("True if each point is given about its own object."),
        **{key: _value(kind) for key, kind in JOINT_KINDS.items()},
        **dict.fromkeys(JOINT_POINTS, _JOINT_POINT),
    }
)


def _joint_rule(node: Node, key: str, context: Context) -> JointRule:
    given: dict[str, Any] = (
        {"list": _PATH.read(node, key, context)} if isinstance(node, Scalar) else _JOINT.read(node, key, context)
    )
    values = {name: given.get(name, ValueSource(name, optional=True)) for name in (*JOINT_KINDS, *JOINT_POINTS)}
    flags = given.get("local", False), given.get("skip", False)
    return JointRule(given.get("list", ""), given.get("where", {}), values, *flags)


_RULE = fields.record({**_RULE_FIELDS, "where": _CONDITIONS, "skip": FLAG.about("True if these records make no body.")})
_STAR = _COUNT = _value(fields.exact(0))
_SHOTS = fields.record({"list": _PATH, "where": _CONDITIONS, "count": _COUNT, "bonus": fields.exact(0)})
_LAUNCHER = fields.record({"x": _value(NUMBER), "y": _value(NUMBER)})


def _launcher(node: Node, key: str, context: Context) -> ValueSource | tuple[ValueSource, ...]:
    if not isinstance(node, Table):
        return _JOINT_POINT.read(node, key, context)
    given = fields.requiring(_LAUNCHER, "x", "y").read(node, key, context)
    return given["x"], given["y"]


_LEVEL_FIELDS: dict[str, Field[Any]] = {
    "name": _value(TEXT),
    "ground": _value(NUMBER).about("The y of an endless floor, in the file's own frame, or null."),
    "gravity": _value(POSITIVE).about("Where each file has its own."),
    "stars": Field(
        lambda node, key, context: [_STAR.read(one, key, context) for one in one_or_many(node)],
        {"anyOf": [_STAR.schema, {"type": "array", "items": _STAR.schema}]},
    ).about("The path of the thresholds, or a path for each."),
    "bounds": fields.record({side: _value(NUMBER) for side in SIDES}),
    "joints": Field(
        lambda node, key, context: [_joint_rule(one, key, context) for one in one_or_many(node)],
        {"anyOf": [_DOLLAR_PATH, _JOINT.schema, {"type": "array", "items": _JOINT.schema}]},
    ).about("The path of the joints, or rules for reading them."),
    "terrain": _WORDS.about("In a Tiled map, patterns for the names of the tile layers that are solid."),
    "launcher": Field(
        _launcher,
        {"anyOf": [_DOLLAR_PATH, _LAUNCHER.schema]},
    ).about("Where shots start: the path of a point, or a value for each of x and y."),
    "shots": Field(
        lambda node, key, context: (
            _SHOTS.read(node, key, context) if isinstance(node, Table) else {"count": _COUNT.read(node, key, context)}
        ),
        {"anyOf": [_SHOTS.schema, _DOLLAR_PATH, {"type": "integer"}]},
    ).about("The shots, as a list or a count, and the points for each that is left unused."),
}
_MAPPING = fields.record(
    {
        "format": fields.choice("format", [*SUFFIXES, "typescript"])
        .then(lambda name: JAVASCRIPT if name == "typescript" else name)
        .about("By default, the file's suffix says."),
        "level": _WORDS.about("The path of the level in a file, or with `*` of each level in it."),
        "files": _WORDS.about("Patterns for the names of level files, when a folder is searched."),
        "delimiter": fields.choice("delimiter", DELIMITERS),
        "y_axis": fields.choice("direction", ["down", "up"]),
        "ignore_case": FLAG.about("True if the game reads type names in any case."),
        "quoted_numbers": FLAG.about("True if the game reads numbers in quotes."),
        **_LEVEL_FIELDS,
        **_RULE_FIELDS,
        "objects": fields.list_of(_RULE).about("Rules, of which the first that fits a record reads it."),
    }
)


def _mapping(node: Node, key: str, context: Context) -> FormatMapping:
    given = _MAPPING.read(node, key, context)
    tiled = given.get("format") == TILED
    rules = []
    # In a Tiled map, an object that no rule fits is read by Tiled's own rules.
    listed: list[dict[str, Any]] = [*given.get("objects", [{}]), *([{}] if tiled else [])]
    for own in listed:
        merged = {name: value for name, value in given.items() if name in _RULE_FIELDS} | own
        values = {name: value for name, value in merged.items() if name in RECORD_KINDS}
        values |= values.pop("vertices") if isinstance(values.get("vertices"), dict) else {}
        if ("x2" in values) != ("y2" in values):
            raise ReadError("the mapping needs both `x2` and `y2`, or neither", node.span)
        placed = {"x", "y"} <= values.keys() or not values.keys().isdisjoint(("vertices", "edges", "parts"))
        if not (tiled or own.get("skip") or placed):
            raise ReadError("the mapping must say where `x` and `y` are, as in `x: $x`", node.span)
        frame = {name: value for name, value in merged.items() if name in FRAME_FIELDS}
        parts = values.pop("parts") if isinstance(values.get("parts"), RecordRule) else None
        rules.append(
            RecordRule(merged.get("list", ""), own.get("where", {}), own.get("skip", False), values, frame, parts)
        )
    if not tiled and "ground" not in given:
        raise ReadError("the mapping needs `ground`: its y, a path, or null if the floor is an object", node.span)
    return FormatMapping(
        rules=tuple(rules),
        format=given.get("format"),
        files=given.get("files", ()),
        delimiter=given.get("delimiter"),
        y_up=given.get("y_axis") == "up",
        ignore_case=given.get("ignore_case", False),
        quoted_numbers=given.get("quoted_numbers", False),
        level_paths=tuple(path.removeprefix("$") for path in given.get("level", ())),
        level={name: value for name, value in given.items() if name in _LEVEL_FIELDS},
    )


MAPPING = Field(_mapping, _MAPPING.schema)

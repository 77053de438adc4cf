"""The keys that describe a body, in a level, a config's `types` and a mapping alike."""

import math
import re
from collections.abc import Callable, Mapping
from typing import Any, cast

from scalesling_tools.config.fields import fields
from scalesling_tools.config.fields.fields import FLAG, NUMBER, POSITIVE, TEXT, Context, Field
from scalesling_tools.config.fields.keys import note_near_misses
from scalesling_tools.config.fields.shared import POINT
from scalesling_tools.geometry import polygons
from scalesling_tools.model.properties import PROPERTIES, Kind, Since
from scalesling_tools.model.shapes import Box, Capsule, Circle, Compound, Edges, Part, Polygon, Shape, Simple, Vec
from scalesling_tools.model.source import Span
from scalesling_tools.syntax.nodes import Items, Node, ReadError, Table, text_of

MAX_VERTICES = 256
MAX_EDGES = 5000
MAX_PARTS = 256
SHAPE_KEYS = ("w", "h", "r", "vertices", "edges", "parts", "shape")
_HEXADECIMAL = re.compile(r"0[xX][0-9a-fA-F]{1,8}")
_POINTS = fields.list_of(POINT)


def checked_polygon(vertices: tuple[Vec, ...], span: Span) -> Polygon:
    if not 3 <= len(vertices) <= MAX_VERTICES:
        raise ReadError(f"a polygon needs 3 to {MAX_VERTICES} vertices, and this has {len(vertices)}", span)
    outline = polygons.tidy(vertices)
    if len(outline) >= 3 and polygons.crosses_itself(outline):
        raise ReadError("the polygon's outline crosses itself: list the vertices in order around it", span)
    if len(outline) < 3 or polygons.signed_area(outline) < fields.SMALLEST_SIZE**2:
        raise ReadError("the polygon has no area: its vertices lie on one line", span)
    return Polygon(vertices)


def checked_edges(points: tuple[Vec, ...], span: Span) -> Edges:
    if not 2 <= len(points) <= MAX_EDGES:
        raise ReadError(f"a chain of edges needs 2 to {MAX_EDGES:,} points, and this has {len(points):,}", span)
    if sum(map(math.dist, points, points[1:])) < fields.SMALLEST_SIZE:
        raise ReadError("the chain of edges has no length", span)
    return Edges(points)


def check_part_count(count: int, span: Span) -> None:
    if not 1 <= count <= MAX_PARTS:
        raise ReadError(f"a body needs 1 to {MAX_PARTS} parts, and this has {count:,}", span)


def _parts(node: Node, key: str, context: Context) -> Compound:
    if not isinstance(node, Items):
        raise fields.mismatch(node, key, "a list")
    check_part_count(len(node.items), node.span)
    return Compound(tuple(_part(fields.as_table(member, "a part"), context) for member in node.items))


def _part(table: Table, context: Context) -> Part:
    if "parts" in table.entries:
        raise ReadError("a part cannot have parts of its own", table.entries["parts"].key.span)
    values = fields.read_known(table, PART_FIELDS, context)
    note_near_misses(table, ("x", "y", "angle", "density", "friction"), PART_FIELDS, context)
    shape = shape_from(values, table, None)
    if shape is None:
        raise ReadError("this part has no shape: give `w` and `h`, or `r`, or `vertices`", table.span)
    return Part(cast(Simple, shape), **{key: value for key, value in values.items() if key not in SHAPE_KEYS})


def _bits(node: Node, key: str, context: Context) -> int:
    """Reads bits as programmers type them: in hexadecimal, and -1 for all."""
    if _HEXADECIMAL.fullmatch(text_of(node).strip()):
        return int(text_of(node), 16)
    return fields.whole(-(2**31), 2**32 - 1).read(node, key, context) & 0xFFFFFFFF


_BY_KIND: dict[Kind, Callable[..., Field[Any]]] = {
    Kind.FLAG: lambda: FLAG,
    Kind.NUMBER: fields.number,
    Kind.POSITIVE: lambda: POSITIVE,
    Kind.WHOLE: fields.whole,
    Kind.EXACT: fields.exact,
    Kind.BITS: lambda: Field(_bits, {"type": ["integer", "string"]}),
}


def _properties(since: Since) -> dict[str, Field[Any]]:
    kinds = (
        (name, declaration, _BY_KIND[declaration.kind](*declaration.bounds))
        for name, declaration in PROPERTIES.items()
        if declaration.since is since
    )
    return {
        name: (fields.nullable(kind) if declaration.nullable else kind).about(declaration.about)
        for name, declaration, kind in kinds
    }


BODY_FIELDS: dict[str, Field[Any]] = {
    "w": POSITIVE.about("Full width of a box."),
    "h": POSITIVE.about("Full height of a box."),
    "r": POSITIVE.about("Radius of a circle."),
    "vertices": Field(
        lambda node, key, context: checked_polygon(_POINTS.read(node, key, context), node.span),
        {**_POINTS.schema, "minItems": 3},
    ).about("A polygon's corners about x, y."),
    **_properties(Since.VERSION_1),
}
PART_FIELDS: dict[str, Field[Any]] = {
    **{key: NUMBER.about("About the object's own.") for key in ("x", "y", "angle")},
    **{key: BODY_FIELDS[key] for key in ("w", "h", "r", "vertices", "density", "friction")},
    "shape": TEXT.about("`capsule` rounds off the shorter sides of w × h."),
    "edges": Field(
        lambda node, key, context: checked_edges(_POINTS.read(node, key, context), node.span),
        {**_POINTS.schema, "minItems": 2},
    ).about("An open chain of points about x, y, with no thickness."),
}
VERSION_2_FIELDS: dict[str, Field[Any]] = {
    "parts": Field(_parts, {"type": "array", "items": fields.record_schema(PART_FIELDS), "minItems": 1}).about(
        "One rigid body of several shapes."
    ),
    "edges": PART_FIELDS["edges"],
    "shape": PART_FIELDS["shape"],
    **_properties(Since.VERSION_2),
}
WEIGHT_FIELDS = _properties(Since.LATER)


def shape_from(values: Mapping[str, Any], table: Table, inherited: Shape | None) -> Shape | None:
    """The shape that a record's values give, over its type's. None where a box lacks a side, or nothing is given."""
    given = [key for key in ("w" if "w" in values else "h", "r", "vertices", "edges", "parts") if key in values]
    if len(given) > 1:
        cause = f"`{given[0]}` and `{given[1]}` give two shapes: keep the one that is meant"
        raise ReadError(cause, table.entries[given[1]].key.span)
    if given == ["r"]:
        return Circle(values["r"])
    if given and given[0] not in "wh":
        return cast(Shape, values[given[0]])
    sides = (inherited.w, inherited.h) if isinstance(inherited, Box | Capsule) else (None, None)
    w, h = values.get("w", sides[0]), values.get("h", sides[1])
    if w is None or h is None:
        return None if given else inherited
    rounded_off = values.get("shape", "capsule" if isinstance(inherited, Capsule) else "").lower() == "capsule"
    return Capsule(w, h) if rounded_off else Box(w, h)

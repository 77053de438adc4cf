"""The fields that levels and configs have in common."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import Any

from scalesling_tools.geometry import polygons
from scalesling_tools.model.level import FORMAT_VERSION
from scalesling_tools.model.settings import DriftOf
from scalesling_tools.model.shapes import Box, Circle, Polygon, Shape, Vec
from scalesling_tools.readers import fields
from scalesling_tools.readers.fields import FLAG, NOT_NEGATIVE, NUMBER, POSITIVE, Context, Field
from scalesling_tools.syntax.nodes import Items, Node, ReadError, Table

MAX_VERTICES = 256
MAX_SECONDS = 600


def _version(node: Node, key: str, context: Context) -> int:
    version = NUMBER.read(node, key, context)
    if version != FORMAT_VERSION:
        cause = f"this is format version {version:g}, and this scalesling reads version {FORMAT_VERSION}"
        raise ReadError(cause + (": upgrade it" if version > FORMAT_VERSION else ""), node.span)
    return FORMAT_VERSION


def _point(node: Node, key: str, context: Context) -> Vec:
    if not isinstance(node, Items) or len(node.items) != 2:
        raise ReadError(f"`{key}` must be a pair of numbers, [x, y]", node.span)
    return NUMBER.read(node.items[0], key, context), NUMBER.read(node.items[1], key, context)


POINT = Field(_point, {"type": "array", "items": NUMBER.schema, "minItems": 2, "maxItems": 2})
_POINTS = fields.list_of(POINT)


def _polygon(node: Node, key: str, context: Context) -> Polygon:
    vertices = _POINTS.read(node, key, context)
    if not 3 <= len(vertices) <= MAX_VERTICES:
        raise ReadError(f"a polygon needs 3 to {MAX_VERTICES} vertices, and this has {len(vertices)}", node.span)
    outline = polygons.tidy(vertices)
    if len(outline) >= 3 and polygons.crosses_itself(outline):
        raise ReadError("the polygon's outline crosses itself: list the vertices in order around it", node.span)
    if len(outline) < 3 or polygons.signed_area(outline) < fields.SMALLEST_SIZE**2:
        raise ReadError("the polygon has no area: its vertices lie on one line", node.span)
    return Polygon(vertices)


class RuleNames(Enum):
    """Stands in a schema for a list that the layer which knows the rules fills in."""

    ALL = auto()
    WAIVABLE = auto()


def _any_rule(node: Node, key: str, context: Context) -> str:
    return fields.choice("rule", context.rules).read(node, key, context)


def _waivable_rule(node: Node, key: str, context: Context) -> str:
    rule = _any_rule(node, key, context)
    if not context.rules[rule]:
        raise ReadError(f"`{rule}` cannot be waived: it means that the level was not checked", node.span)
    return rule


VERSION = Field(_version, {"const": FORMAT_VERSION}).about("The format version.")
WAIVABLE_RULE = Field(_waivable_rule, {"enum": RuleNames.WAIVABLE})
ANY_RULE = Field(_any_rule, {"enum": RuleNames.ALL})

WAIVED_RULES = fields.list_of(WAIVABLE_RULE).then(frozenset)

LIMITS = fields.record(
    {
        "overlap": NOT_NEGATIVE.about("The deepest overlap that passes."),
        "drift": POSITIVE.about("The furthest an object may move while the level settles."),
        "drift_of": fields.choice("measure", [*DriftOf]).then(DriftOf).about("The points that count as moving."),
        "seconds": fields.number(fields.SMALLEST_SIZE, MAX_SECONDS).about("How long to simulate."),
        "tilt": fields.number(0, 90).about("The smallest tilt margin that passes, in degrees."),
        "mass_ratio": POSITIVE.about("How many times as heavy an object may be as one under it."),
        "turn": POSITIVE.about("An object that turns by more degrees than this has collapsed, unless it is round."),
        "fall": POSITIVE.about("So has one that moves, or if it is round drops, by more median blocks than this."),
    }
)

BODY_FIELDS: dict[str, Field[Any]] = {
    "w": POSITIVE.about("Full width of a box."),
    "h": POSITIVE.about("Full height of a box."),
    "r": POSITIVE.about("Radius of a circle."),
    "vertices": Field(_polygon, {**_POINTS.schema, "minItems": 3}).about("A polygon's corners about x, y."),
    "static": FLAG.about("True if it never moves."),
    "density": POSITIVE.about("Mass for each unit of area."),
    "friction": fields.number(0, 1000).about("Coefficient of friction."),
    "points": fields.exact(0).about("What destroying it scores."),
}


def shape_from(values: Mapping[str, Any], table: Table, inherited: Shape | None) -> Shape | None:
    """The shape that a record's values give, over its type's. None where a box lacks a side, or nothing is given."""
    given = [key for key in ("w" if "w" in values else "h", "r", "vertices") if key in values]
    if len(given) > 1:
        cause = f"`{given[0]}` and `{given[1]}` give two shapes: keep `w` and `h`, or `r`, or `vertices`"
        raise ReadError(cause, table.entries[given[1]].key.span)
    if not given:
        return inherited
    if "r" in values:
        return Circle(values["r"])
    if "vertices" in values:
        polygon: Polygon = values["vertices"]
        return polygon
    if isinstance(inherited, Box):
        return Box(values.get("w", inherited.w), values.get("h", inherited.h))
    return Box(values["w"], values["h"]) if "w" in values and "h" in values else None

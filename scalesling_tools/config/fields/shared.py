"""The fields that levels and configs have in common."""

from collections.abc import Mapping
from enum import Enum, auto

from scalesling_tools.config.fields import fields
from scalesling_tools.config.fields.fields import NOT_NEGATIVE, NUMBER, POSITIVE, Context, Field
from scalesling_tools.model.level import FORMAT_VERSION, Launcher
from scalesling_tools.model.settings import DriftOf, WorldBounds
from scalesling_tools.model.shapes import Vec
from scalesling_tools.syntax.nodes import Items, Node, ReadError

MAX_SECONDS = 600
_VERSIONS = list(range(1, FORMAT_VERSION + 1))


def _version(node: Node, key: str, context: Context) -> int:
    version = NUMBER.read(node, key, context)
    if version not in _VERSIONS:
        cause = f"this is format version {version:g}, and this scalesling reads versions 1 to {FORMAT_VERSION}"
        raise ReadError(cause + (": upgrade it" if version > FORMAT_VERSION else ""), node.span)
    return int(version)


def _point(node: Node, key: str, context: Context) -> Vec:
    if not isinstance(node, Items) or len(node.items) != 2:
        raise ReadError(f"`{key}` must be a pair of numbers, [x, y]", node.span)
    return NUMBER.read(node.items[0], key, context), NUMBER.read(node.items[1], key, context)


POINT = Field(_point, {"type": "array", "items": NUMBER.schema, "minItems": 2, "maxItems": 2})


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


VERSION = Field(_version, {"enum": _VERSIONS}).about("The format version.")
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
        "fall": fields.nullable(POSITIVE).about(
            "Moving more than this many block sizes is a collapse. A ball counts only its drop. Null allows any."
        ),
    }
)


SIDES = ("left", "right", "top", "bottom")
BOUNDS = fields.with_node(fields.record(dict.fromkeys(SIDES, NUMBER))).about("What leaves these is destroyed.")


def world_of(sides: Mapping[str, float], node: Node, y_up: bool) -> WorldBounds:
    flipped = {side: -at for side, at in sides.items() if y_up and side in ("top", "bottom")}
    world = WorldBounds(**{**sides, **flipped}, implied=False)
    if world.left >= world.right or world.top >= world.bottom:
        raise ReadError(f"`bounds` leaves no room; here y points {'up' if y_up else 'down'}", node.span)
    return world


_LAUNCHER = fields.requiring(fields.record({"x": NUMBER, "y": NUMBER}), "x", "y")


def _launcher(node: Node, key: str, context: Context) -> Launcher:
    values = _LAUNCHER.read(node, key, context)
    return Launcher((values["x"], values["y"]), node.span)


MAX_SHOTS = 100
LAUNCHER = fields.nullable(Field(_launcher, _LAUNCHER.schema)).about("Where shots start.")
SHOTS = fields.nullable(fields.whole(1, MAX_SHOTS)).about("How many shots the player has.")

"""The config's `engine`: a name alone, or a name with how the game steps it."""

import math
from typing import Any

from scalesling_tools.config.fields import fields
from scalesling_tools.config.fields.fields import FLAG, POSITIVE, Context, Field
from scalesling_tools.config.fields.keys import require
from scalesling_tools.model.engines import ENGINES, MOST_SUBSTEPS, Iterations
from scalesling_tools.syntax.nodes import Node, ReadError, Table

_COUNT = fields.whole(1, 1000)
_NAME = fields.choice("engine", ENGINES)
_BY_SOLVER = fields.record(dict.fromkeys(Iterations._fields, _COUNT))


def _iterations(node: Node, key: str, context: Context) -> Iterations:
    if isinstance(node, Table):
        return Iterations(**_BY_SOLVER.read(node, key, context))
    return Iterations(count := _COUNT.read(node, key, context), count)


def _exact_step(step: float) -> float:
    """Turn a step such as 0.016667 into exactly 1/60. An engine's result can depend on the difference."""
    rate = round(1 / step)
    return 1 / rate if math.isclose(step * rate, 1, rel_tol=2e-4) else step


_VALUES = fields.record(
    {
        "name": _NAME,
        "step": fields.number(1e-4, 1).then(_exact_step).about("The seconds in one frame of the game."),
        "substeps": fields.whole(1, MOST_SUBSTEPS).about("How many equal steps the game takes in a frame."),
        "iterations": Field(_iterations, {"anyOf": [_COUNT.schema, _BY_SOLVER.schema]}).about(
            "Of the solver: one number for velocity and position, or each by name."
        ),
        "sleeping": FLAG.about("Whether bodies at rest fall asleep."),
        "scale": POSITIVE.about("For an engine that works in metres: how many lengths make a metre."),
        "air_friction": fields.number(0, 100).about("Matter's `frictionAir`, or else the speed lost a second."),
    }
)


def _engine(node: Node, key: str, context: Context) -> dict[str, Any]:
    if not isinstance(node, Table):
        return {"name": _NAME.read(node, key, context)}
    values = _VALUES.read(node, key, context)
    require(node, ["name"], "`engine`", values)
    if "scale" in values and not ENGINES[values["name"]].in_metres:
        cause = f"`scale` is for metres; {values['name']} works in pixels, which `pixels_per_unit` gives"
        raise ReadError(cause, node.entries["scale"].key.span)
    return values


ENGINE = fields.nullable(Field(_engine, {"anyOf": [_NAME.schema, _VALUES.schema | {"required": ["name"]}]})).about(
    "The game's own engine, in which each level is settled too."
)

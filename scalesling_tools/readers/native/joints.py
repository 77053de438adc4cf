"""Reads the `joints` of a native level."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from scalesling_tools.config.fields import fields
from scalesling_tools.config.fields.fields import POSITIVE, TEXT, Context, Field
from scalesling_tools.config.fields.keys import note_near_misses, require
from scalesling_tools.config.fields.shared import POINT, WAIVED_RULES
from scalesling_tools.model.level import GROUND_NAME
from scalesling_tools.model.objects import TYPED_JOINTS, Joint, JointType, LevelObject
from scalesling_tools.model.source import Origin
from scalesling_tools.readers.objects import origin_of
from scalesling_tools.syntax.nodes import Items, Node, ReadError, Table, is_null
from scalesling_tools.syntax.spelling import suggestion

JOINT_FIELDS: dict[str, Field[Any]] = {
    "type": fields.choice("joint type", TYPED_JOINTS).then(JointType),
    "a": TEXT.about("The id of the first object."),
    "b": fields.nullable(TEXT).about("The id of the second object. Left out, the world."),
    "from": POINT.about("A rope's or rod's end on `a`, in level coordinates."),
    "to": POINT.about("Its end on `b`."),
    "at": POINT.about("Where a hinge or weld is."),
    "length": POSITIVE.about("A slack rope's full length."),
    "strength": POSITIVE.about("The force at which it breaks."),
    "allow": WAIVED_RULES.about("Rules waived for this joint."),
}
REQUIRED_JOINT_KEYS = ("type", "a")
_MOST_SUGGESTED = 30


def read_joints(
    node: Node, objects: Sequence[LevelObject], context: Context, skipped: Collection[str]
) -> tuple[Joint, ...]:
    """Read the joints, leaving out any on an object that was skipped."""
    if is_null(node):
        return ()
    if not isinstance(node, Items):
        raise fields.mismatch(node, "joints", "a list")
    by_name = {item.name: item for item in objects}
    tables = [fields.as_table(record, f"joints[{index}]") for index, record in enumerate(node.items)]
    kept = [table for table in tables if not any(table.text_at(end) in skipped for end in "ab")]
    return tuple(read_joint(index, table, by_name, context) for index, table in enumerate(kept))


def read_joint(index: int, table: Table, by_name: Mapping[str, LevelObject], context: Context) -> Joint:
    require(table, REQUIRED_JOINT_KEYS, "the joint", JOINT_FIELDS)
    values = fields.read_known(table, JOINT_FIELDS, context)
    kind: JointType = values["type"]
    point_keys = ("at", "at") if kind.is_pin else ("from", "to")
    require(table, point_keys, f"the {kind}", JOINT_FIELDS)
    note_near_misses(table, ("b", "strength", "length"), JOINT_FIELDS, context)

    a = _end(table, "a", values["a"], by_name)
    b = None if values.get("b") in (None, GROUND_NAME) else _end(table, "b", values["b"], by_name)
    if a == b:
        raise ReadError(f"the {kind} joins `{values['a']}` to itself", table.entries["b"].value.span)
    start, end = (values[key] for key in point_keys)
    span = math.dist(start, end)
    length = values.get("length", span) if kind is JointType.ROPE else span
    if not kind.is_pin and length < fields.SMALLEST_SIZE:
        raise ReadError(f"the {kind} has no length; use a hinge to join two things at one point", table.span)
    if length < span * (1 - 1e-3):
        raise ReadError(f"the rope is shorter than the {span:.4g} between its ends", table.entries["length"].value.span)

    typed = {
        f"{key}.{axis}": value
        for key in point_keys
        if isinstance(point := table.entries[key].value, Items)
        for axis, value in origin_of(point).values.items()
    }
    return Joint(
        index,
        kind,
        a,
        b,
        start,
        end,
        max(0.0, length - span),
        values.get("strength"),
        values.get("allow", frozenset()),
        Origin(table.span, typed),
    )


def _end(table: Table, key: str, name: str, by_name: Mapping[str, LevelObject]) -> int:
    span = table.entries[key].value.span
    if name not in by_name:
        ids = [item.id for item in by_name.values() if item.id]
        advice = suggestion(name, ids) if ids else "give the object an `id`"
        brief = advice if len(ids) <= _MOST_SUGGESTED or advice.endswith("?") else "check the ids"
        raise ReadError(f"`{key}` is `{name}`, but no object has that id; {brief}", span)
    if by_name[name].sensor:
        raise ReadError(f"`{name}` is a sensor, and a joint needs a solid", span)
    return by_name[name].index

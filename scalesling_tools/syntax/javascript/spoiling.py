"""Marking as unknown what a change has touched."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from scalesling_tools.syntax.code import Call, Object, Unknown, inner_nodes, member_of
from scalesling_tools.syntax.nodes import Entry, Items, Node, Scalar

Steps = tuple[str, ...]
# Steps that are not keys.
ANY, GROWTH = "\0any", "\0growth"
_PHYSICAL = re.compile(
    r"[xy]|position|angle|rotation|width|height|body|parts|isStatic|isSensor|isSleeping|collisionFilter|friction|mass"
)


class Mutation(NamedTuple):
    path: Steps
    """From the variable to what changes; empty if it is assigned anew."""
    cause: Unknown


def reassignment(mutations: Sequence[Mutation]) -> Unknown | None:
    return next((cause for path, cause in mutations if not path), None)


def after(mutations: Sequence[Mutation], first_value: Callable[[], Node]) -> Node:
    if assigned := reassignment(mutations):
        return assigned
    found = first_value()
    for path, cause in mutations:
        spoil(found, path, cause)
    return found


def spoil(value: Node, path: Steps, cause: Unknown) -> None:
    """In place, so that every other name for the value sees it too."""
    step, rest = path[0], path[1:]
    if isinstance(value, Call):
        value.doubt = cause if _PHYSICAL.fullmatch(step) else value.doubt
    elif rest:
        for inner in inner_nodes(value) if step == ANY else filter(None, [member_of(value, step)]):
            spoil(inner, rest, cause)
    elif isinstance(value, Items):
        if step.isdecimal() and member_of(value, step):
            value.items[min(int(step), len(value.items) - 1)] = cause
        elif step in (ANY, GROWTH, "length") or step.isdecimal():
            value.items[len(value.items) if step == GROWTH or step.isdecimal() else 0 :] = [replace(cause, many=True)]
    elif isinstance(value, Object) and step != GROWTH:
        for key in list(value.entries) if step == ANY else [step]:
            value.entries[key] = Entry(Scalar(cause.span, key), cause)
        value.rest = cause if step == ANY else value.rest

"""Marks as unknown whatever a write may have changed."""

import re
from dataclasses import replace

from scalesling_tools.syntax.code import Call, Object, Unknown, member_of
from scalesling_tools.syntax.nodes import Entry, Items, Node, Scalar, Table

# What a write changes, where that is not one known key: any key, the end of a list, or all of a list.
ANY, GROWTH, ITEMS = "\0any", "\0growth", "\0items"
_PHYSICAL = re.compile(
    r"[xy]|position|angle|rotation|width|height|body|parts|isStatic|isSensor|isSleeping|collisionFilter|friction|mass"
)


def invalidate(value: Node, key: str, cause: Unknown) -> None:
    """Mark a value, or one key of it, as unknown. It is done in place, so that every name for the value sees it."""
    if isinstance(value, Call) and not value.entries:
        value.condition = cause if _PHYSICAL.fullmatch(key) else value.condition
    elif isinstance(value, Items):
        if key.isdecimal() and member_of(value, key):
            value.items[min(int(key), len(value.items) - 1)] = cause
        elif key in (ANY, GROWTH, ITEMS, "length") or key.isdecimal():
            value.items[len(value.items) if key == GROWTH or key.isdecimal() else 0 :] = [replace(cause, many=True)]
    elif isinstance(value, Table) and key not in (GROWTH, ITEMS):
        for changed_key in list(value.entries) if key == ANY else [key]:
            value.entries[changed_key] = Entry(Scalar(cause.span, changed_key), cause)
        if key == ANY and isinstance(value, Object):
            value.rest = cause

"""Finding nodes by path. Steps are keys, element names or positions, and `*` or `2..` for several."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from scalesling_tools.readers.mapping.language import Conditions
from scalesling_tools.syntax.nodes import (
    Element,
    Items,
    Node,
    Scalar,
    Table,
    content_of,
    is_null,
    members_of,
    one_or_many,
    text_of,
)
from scalesling_tools.syntax.spelling import one_typo_apart
from scalesling_tools.syntax.table import column_name

_STEP = re.compile(r"\d+\.\.|[^.\[]*\[[^\]]*\][^.]*|[^.]+")
_PICK = re.compile(r"(.*)\[([^=\]]+)=([^\]]*)\]")
_POSITION = re.compile(r"-?[0-9]{1,9}")


class Found(NamedTuple):
    node: Node
    name: str = ""
    """The key, list or element that it goes by."""


def select(start: Found, path: str) -> list[Found]:
    found = [start]
    for step in _STEP.findall(path):
        found = [inner for outer in found for inner in _step(outer, step)]
    return found


def records_at(root: Node, path: str) -> list[Found]:
    """What a path leads to, with each list opened up."""
    return [Found(member, name) for node, name in select(Found(root), path) for member in one_or_many(node)]


def value_at(start: Found, path: str) -> Node | None:
    """One node, or a list of them for a path that can lead to several. An empty value counts as missing."""
    nodes = [content_of(node) for node, _ in select(start, path)]
    if len(nodes) > 1 or (nodes and path.endswith(("..", "*"))):
        return Items(nodes[0].span._replace(end=nodes[-1].span.end), nodes)
    return None if not nodes or is_null(nodes[0]) or (isinstance(nodes[0], Scalar) and not nodes[0].text) else nodes[0]


def holder_of(start: Found, path: str) -> tuple[Node | None, str]:
    """The one node that has what a path leads to, or that would, and the path's last step."""
    *before, last = _STEP.findall(path) or [""]
    holders = select(start, ".".join(before))
    return holders[0].node if len(holders) == 1 else None, last


def meets(record: Found, conditions: Conditions) -> bool:
    """Patterns are globs, in any case: `*` asks only that the value is there."""
    for path, patterns in conditions.items():
        node = value_at(record, path)
        text = text_of(node).strip().casefold()
        if node is None or not any(fnmatchcase(text, pattern.casefold()) for pattern in patterns):
            return False
    return True


def misspelt_key(start: Found, path: str) -> Scalar | None:
    """For a path that leads nowhere, a key that looks like a try at the step where it ends."""
    found = [start]
    for step in _STEP.findall(path):
        inner = [each for outer in found for each in _step(outer, step)]
        if not inner:
            keys = [entry.key for node, _ in found if isinstance(node, Table) for entry in node.entries.values()]
            near = (
                key
                for key in keys
                if key.text.lower() == step.lower() or (len(step) > 2 and one_typo_apart(key.text, step))
            )
            return next(near, None)
        found = inner
    return None


def _step(outer: Found, step: str) -> Iterator[Found]:
    node, name = outer
    members = members_of(node)
    named = (Found(member, member.name if isinstance(member, Element) else name) for member in members)
    if step == "@name":
        yield Found(Scalar(node.span, name))
    elif step == "@section":
        yield Found(Scalar(node.span, node.section if isinstance(node, Element) else ""))
    elif isinstance(node, Table) and step in node.entries:
        yield Found(node.entries[step].value, step)
    elif pick := _PICK.fullmatch(step):
        candidates = (Found(each, key) for inner, key in select(outer, pick[1]) for each in one_or_many(inner))
        yield from (each for each in candidates if meets(each, {pick[2].strip().lstrip("@"): (pick[3].strip("'\" "),)}))
    elif step == "*" and not isinstance(node, Items | Element):
        yield from (Found(entry.value, key) for key, entry in node.entries.items()) if isinstance(node, Table) else ()
    elif step == "*" or step.endswith(".."):
        yield from list(named)[int(step[:-2] or 0) if step != "*" else 0 :]
    elif _POSITION.fullmatch(step):
        if -len(members) <= int(step) < len(members):
            yield Found(members[int(step)], name)
    elif isinstance(node, Element):
        if not node.name and column_name(step) in node.entries:
            yield Found(node.entries[column_name(step)].value, step)
        yield from (
            member for member in named if node.name and isinstance(member.node, Element) and member.name == step
        )

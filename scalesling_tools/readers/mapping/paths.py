"""Selects nodes by a mapping's path. Steps are keys, element names or positions, and `*` or `2..` for several."""

import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from typing import NamedTuple

from scalesling_tools.config.mapping import Conditions
from scalesling_tools.syntax.code import Block, Call, LazyEntries, Object, Unknown, as_unknown, refusal_of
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


class NamedNode(NamedTuple):
    """A node, with the name of the key, element or list that led to it."""

    node: Node
    name: str = ""
    """The key, list or element that it goes by."""


def select(start: NamedNode, path: str) -> list[NamedNode]:
    found = [start]
    steps, calls = steps_of(path), []
    for rank, step in enumerate(steps):
        # A callee's name has dots of its own.
        for node, _ in found:
            if isinstance(node, Block) and step not in node.entries:
                calls += _calls(node, ".".join(steps[rank:]))
        found = [inner for outer in found for inner in _step(outer, step)]
    return calls or found


def steps_of(path: str) -> list[str]:
    return _STEP.findall(path)


def records_at(root: Node, path: str) -> list[NamedNode]:
    """What a path leads to, with each list opened up."""
    return [
        NamedNode(member, member.name if isinstance(member, Call) else name)
        for node, name in select(NamedNode(root), path)
        for member in (made_by(node) if isinstance(node, Block) else one_or_many(node))
    ]


def made_by(block: Block) -> list[Node]:
    """A function's records: its calls, and the members of a list that it returns."""
    calls, result = block.calls(), block.result()
    members = result.items if isinstance(result, Items) else [result] if isinstance(result, Unknown) else []
    plain = [member for member in members if not isinstance(member, Call)]
    makes_bodies = any(isinstance(call, Call) and not call.plumbing for call in calls)
    return calls + ([] if makes_bodies and all(isinstance(node, Unknown) for node in plain) else plain)


def value_at(start: NamedNode, path: str) -> Node | None:
    """One node, or a list of them for a path that can lead to several. An empty value counts as missing."""
    nodes = [content_of(node) for node, _ in select(start, path)]
    for node in nodes:
        if isinstance(node, Unknown):
            raise refusal_of(node)
    if len(nodes) > 1 or (nodes and path.endswith(("..", "*"))):
        return Items(nodes[0].span._replace(end=nodes[-1].span.end), nodes)
    return None if not nodes or is_null(nodes[0]) or (isinstance(nodes[0], Scalar) and not nodes[0].text) else nodes[0]


def holder_of(start: NamedNode, path: str) -> tuple[Node | None, str]:
    """The one node that has what a path leads to, or that would, and the path's last step."""
    *before, last = steps_of(path) or [""]
    holders = select(start, ".".join(before))
    return holders[0].node if len(holders) == 1 else None, last


def meets(record: NamedNode, conditions: Conditions) -> bool:
    """True if a record matches every condition. Patterns are globs in any case, and `*` only needs a value."""
    for path, patterns in conditions.items():
        call = record.node if isinstance(record.node, Call) else None
        if call and not (path == "@name" or _POSITION.match(path) or path in call.entries):
            return False
        node = value_at(record, path)
        if patterns != ("*",) and node and (unknown := as_unknown(node)):
            raise refusal_of(unknown)
        texts = call.names if call and path == "@name" else [text_of(node).strip()]
        if node is None or not any(
            fnmatchcase(text.casefold(), pattern.casefold()) for pattern in patterns for text in texts
        ):
            return False
    return True


def misspelt_key(start: NamedNode, path: str) -> Scalar | None:
    """For a path that leads nowhere, a key that looks like a try at the step where it ends."""
    found = [start]
    for step in steps_of(path):
        inner = [match for outer in found for match in _step(outer, step)]
        if not inner:
            keys = [key for node, _ in found for key in _keys(node).values()]
            near = (
                key
                for key in keys
                if key.text.lower() == step.lower() or (len(step) > 2 and one_typo_apart(key.text, step))
            )
            return next(near, None)
        found = inner
    return None


def _keys(node: Node) -> Mapping[str, Scalar]:
    if not isinstance(node, Table):
        return {}
    if isinstance(node.entries, LazyEntries):
        return node.entries.keys_by_name
    return {name: entry.key for name, entry in node.entries.items()}


def _calls(block: Block, name: str) -> list[NamedNode]:
    return [NamedNode(call, call.name) for call in block.calls() if isinstance(call, Call) and name in call.names]


def _code_step(outer: NamedNode, step: str) -> list[NamedNode] | None:
    """One step of a path in source code, or None if it works just as in data."""
    node, name = outer
    if step.startswith("@") or (isinstance(node, Object | Call) and step in node.entries):
        return None
    if isinstance(node, Block):
        if _PICK.fullmatch(step):
            return None
        result = node.result()
        if step == "*" or step.endswith("..") or _POSITION.fullmatch(step):
            return [
                NamedNode(found.node, getattr(found.node, "name", name))
                for found in _step(NamedNode(Items(node.span, made_by(node))), step)
            ]
        returned = list(_step(NamedNode(result, name), step)) if isinstance(result, Object | Unknown) else []
        return None if step in node.entries and not (returned and isinstance(result, Object)) else returned
    if isinstance(node, Unknown):
        return [outer]
    if _POSITION.fullmatch(step) and isinstance(node, Items | Call):
        before = members_of(node)[: int(step) + 1] if int(step) >= 0 else members_of(node)[int(step) :]
        return [NamedNode(unknown, name) for unknown in before if isinstance(unknown, Unknown) and unknown.many][
            :1
        ] or None
    if isinstance(node, Call) and step != "*" and not step.endswith(".."):
        return [NamedNode(Unknown(node.span, node.code), step)]
    if isinstance(node, Object) and step in node.added_later:
        return [NamedNode(node.added_later[step], step)]
    if isinstance(node, Object) and node.rest and not _PICK.fullmatch(step):
        known = [NamedNode(entry.value, key) for key, entry in node.entries.items() if step == "*"]
        return [*known, NamedNode(node.rest, step)]
    return None


def _step(outer: NamedNode, step: str) -> Iterator[NamedNode]:
    node, name = outer
    if (in_code := _code_step(outer, step)) is not None:
        yield from in_code
        return
    members = members_of(node)
    named = (NamedNode(member, member.name if isinstance(member, Element) else name) for member in members)
    if step == "@name":
        yield NamedNode(Scalar(node.span, name))
    elif step == "@section":
        yield NamedNode(Scalar(node.span, node.section if isinstance(node, Element) else ""))
    elif isinstance(node, Table) and step in node.entries:
        yield NamedNode(node.entries[step].value, step)
    elif pick := _PICK.fullmatch(step):
        candidates = (NamedNode(member, key) for inner, key in select(outer, pick[1]) for member in one_or_many(inner))
        yield from (
            found for found in candidates if meets(found, {pick[2].strip().lstrip("@"): (pick[3].strip("'\" "),)})
        )
    elif step == "*" and not isinstance(node, Items | Element):
        yield from (
            (NamedNode(entry.value, key) for key, entry in node.entries.items()) if isinstance(node, Table) else ()
        )
    elif step == "*" or step.endswith(".."):
        yield from list(named)[int(step[:-2] or 0) if step != "*" else 0 :]
    elif _POSITION.fullmatch(step):
        if -len(members) <= int(step) < len(members):
            yield NamedNode(members[int(step)], name)
    elif isinstance(node, Element):
        if not node.name and column_name(step) in node.entries:
            yield NamedNode(node.entries[column_name(step)].value, step)
        yield from (
            member for member in named if node.name and isinstance(member.node, Element) and member.name == step
        )

"""Finding nodes by path. Steps are keys, element names or positions, and `*` or `2..` for several."""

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


class Found(NamedTuple):
    node: Node
    name: str = ""
    """The key, list or element that it goes by."""


def select(start: Found, path: str) -> list[Found]:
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


def records_at(root: Node, path: str) -> list[Found]:
    """What a path leads to, with each list opened up."""
    return [
        Found(member, member.name if isinstance(member, Call) else name)
        for node, name in select(Found(root), path)
        for member in (made_by(node) if isinstance(node, Block) else one_or_many(node))
    ]


def made_by(block: Block) -> list[Node]:
    """A function's records: its calls, and the members of a list that it returns."""
    calls, result = block.calls(), block.result()
    members = result.items if isinstance(result, Items) else [result] if isinstance(result, Unknown) else []
    plain = [each for each in members if not isinstance(each, Call)]
    makes_bodies = any(isinstance(each, Call) and not each.plumbing for each in calls)
    return calls + ([] if makes_bodies and all(isinstance(each, Unknown) for each in plain) else plain)


def value_at(start: Found, path: str) -> Node | None:
    """One node, or a list of them for a path that can lead to several. An empty value counts as missing."""
    nodes = [content_of(node) for node, _ in select(start, path)]
    for node in nodes:
        if isinstance(node, Unknown):
            raise refusal_of(node)
    if len(nodes) > 1 or (nodes and path.endswith(("..", "*"))):
        return Items(nodes[0].span._replace(end=nodes[-1].span.end), nodes)
    return None if not nodes or is_null(nodes[0]) or (isinstance(nodes[0], Scalar) and not nodes[0].text) else nodes[0]


def holder_of(start: Found, path: str) -> tuple[Node | None, str]:
    """The one node that has what a path leads to, or that would, and the path's last step."""
    *before, last = steps_of(path) or [""]
    holders = select(start, ".".join(before))
    return holders[0].node if len(holders) == 1 else None, last


def meets(record: Found, conditions: Conditions) -> bool:
    """Patterns are globs, in any case: `*` asks only that the value is there."""
    for path, patterns in conditions.items():
        call = record.node if isinstance(record.node, Call) else None
        if call and not (path == "@name" or _POSITION.match(path) or path in call.entries):
            return False
        node = value_at(record, path)
        if patterns != ("*",) and node and (unknown := as_unknown(node)):
            raise refusal_of(unknown)
        texts = call.names if call and path == "@name" else [text_of(node).strip()]
        if node is None or not any(
            fnmatchcase(text.casefold(), each.casefold()) for each in patterns for text in texts
        ):
            return False
    return True


def misspelt_key(start: Found, path: str) -> Scalar | None:
    """For a path that leads nowhere, a key that looks like a try at the step where it ends."""
    found = [start]
    for step in steps_of(path):
        inner = [each for outer in found for each in _step(outer, step)]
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


def _calls(block: Block, name: str) -> list[Found]:
    return [Found(each, each.name) for each in block.calls() if isinstance(each, Call) and name in each.names]


def _code_step(outer: Found, step: str) -> list[Found] | None:
    """None where source code is no different from data."""
    node, name = outer
    if step.startswith("@") or (isinstance(node, Object | Call) and step in node.entries):
        return None
    if isinstance(node, Block):
        if _PICK.fullmatch(step):
            return None
        result = node.result()
        if step == "*" or step.endswith("..") or _POSITION.fullmatch(step):
            return [
                Found(each.node, getattr(each.node, "name", name))
                for each in _step(Found(Items(node.span, made_by(node))), step)
            ]
        returned = list(_step(Found(result, name), step)) if isinstance(result, Object | Unknown) else []
        return None if step in node.entries and not (returned and isinstance(result, Object)) else returned
    if isinstance(node, Unknown):
        return [outer]
    if _POSITION.fullmatch(step) and isinstance(node, Items | Call):
        before = members_of(node)[: int(step) + 1] if int(step) >= 0 else members_of(node)[int(step) :]
        return [Found(each, name) for each in before if isinstance(each, Unknown) and each.many][:1] or None
    if isinstance(node, Call) and step != "*" and not step.endswith(".."):
        return [Found(Unknown(node.span, node.code), step)]
    if isinstance(node, Object) and step in node.added_later:
        return [Found(node.added_later[step], step)]
    if isinstance(node, Object) and node.rest and not _PICK.fullmatch(step):
        known = [Found(entry.value, key) for key, entry in node.entries.items() if step == "*"]
        return [*known, Found(node.rest, step)]
    return None


def _step(outer: Found, step: str) -> Iterator[Found]:
    node, name = outer
    if (in_code := _code_step(outer, step)) is not None:
        yield from in_code
        return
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

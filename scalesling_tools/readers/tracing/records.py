"""Finds everything in a game's files that could hold a body's numbers: an object, a row, an element or a call."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from scalesling_tools.model.roles import STARS_NAME
from scalesling_tools.model.source import Source, Span
from scalesling_tools.syntax.code import Block, Call, Constant, Object, Term, Unknown
from scalesling_tools.syntax.nodes import MAX_DEPTH, Element, Items, Node, Scalar, Table, content_of

_X = re.compile(r"(?:^|(?<=[._a-z]))x$|^x(?=[_A-Z]|pos|$)|(?<=[a-z])X$|^X$")
_SIZES = {"w": r"w|width|size[._]?[0x]|x_?size|sx", "h": r"h|height|size[._]?[1y]|y_?size|sy", "r": r"r|rad|radius"}
_NOT_A_PLACE = re.compile(r"size|scale|vel|speed|origin|anchor|gravity|offset|^s[xy]$", re.IGNORECASE)
_KIND = re.compile(r"kind|type|class|material|name|sprite|texture|\d+", re.IGNORECASE)
_PART = re.compile(r"\d+|at|p|(?:pos|loc|cent|size|dim|trans|shape|body|rect|bounds)\w*", re.IGNORECASE)
# A list of more numbers than this is an outline or a row of tiles.
_MOST_NUMBERS = 12


class Number(NamedTuple):
    """A number in a game's files, and where it is typed."""

    value: float
    span: Span
    term: Term | None
    """The literal to change in order to change it."""


class NumberRoles(NamedTuple):
    """A guess at which of a record's numbers are its x, y, width, height and radius."""

    x: str
    y: str
    w: str | None = None
    h: str | None = None
    r: str | None = None


class Thresholds(NamedTuple):
    """A list of numbers that may be a level's stars."""

    span: Span
    numbers: tuple[Number, ...]


@dataclass(eq=False)
class DataRecord:
    """A group of numbers in a game's files that may describe one body. Its spans carry their file's path."""

    span: Span
    numbers: Mapping[str, Number]
    layouts: Sequence[NumberRoles]
    words: tuple[str, ...]
    """What it may be called: its own texts, and then its call or its list."""
    form: tuple[str, ...]
    """The same for records that the game would read in the same way."""
    is_listed: bool
    """Whether it is typed as a member of a plain list, and has no id."""
    members: Mapping[str, Span] = field(default_factory=dict)
    """If a helper makes it, where each of its keys is typed in that helper."""
    containers: set[Span] = field(default_factory=set)
    """The lists, objects, functions and files that it is part of."""
    siblings: Span | None = None
    """The innermost of those."""


class Records:
    """`roles` says, where a mapping knows, what the number at a span is: `x`, `y`, `w`, `h`, `r` or `stars`."""

    def __init__(self, roles: Mapping[Span, str]) -> None:
        self._roles, self._found = roles, dict[object, DataRecord]()
        self.stars: dict[Span, Thresholds] = {}
        """By the object that has them."""

    def all(self) -> list[DataRecord]:
        return list(self._found.values())

    def add(self, source: Source, root: Node) -> None:
        whole: tuple[Span, ...] = (Span(0, 0, source.path),)
        waiting = [(root, "", whole, False, False)]
        while waiting:
            node, key, containers, is_listed, is_one_of_many = waiting.pop()
            own = _in(source, node.span)
            if record := self._record(source, node, key, is_listed, is_one_of_many):
                # What a helper makes is a new record at each call.
                record = self._found.setdefault((own, record.span), record)
                record.containers.update(containers)
                record.siblings = record.siblings or containers[-1]
            inner = list(_inner(node)) if len(containers) < MAX_DEPTH else []
            self._note_stars(source, node, inner)
            calls = Counter(value.span for _, value in inner if isinstance(value, Object) and value.written)
            is_list = isinstance(node, Items)
            waiting += [
                (value, key if is_list else name, (*containers, own), is_list, calls[value.span] > 1)
                for name, value in reversed(inner)
                if not isinstance(value, Scalar)
            ]

    def _record(self, source: Source, node: Node, key: str, is_listed: bool, is_one_of_many: bool) -> DataRecord | None:
        leaves = dict(_leaves(node))
        numbers = {name: number for name, leaf in leaves.items() if (number := _number(source, leaf))}
        if len(numbers) < 2 or not (layouts := self._layouts(numbers)):
            return None
        span, members = _in(source, node.span), {}
        if isinstance(node, Object) and node.written and is_one_of_many:
            span = _in(source, node.written.span)
            members = {name: _in(source, member) for name, member in node.written.members.items()}
        terms = Counter(number.term and number.term.span for number in numbers.values())
        for name, (_, _, term) in numbers.items():
            if term and not (span.holds(term.span) and terms[term.span] == 1):
                numbers[name] = numbers[name]._replace(term=None)
        callee = node.name.rpartition(".")[2] if isinstance(node, Element) else ""
        texts = [leaf.text for name, leaf in leaves.items() if name not in numbers and _KIND.fullmatch(name)]
        words = tuple(word for word in (*texts, callee, key.removesuffix("s"), key) if word.isprintable() and word)
        is_listed = is_listed and not {"id", "uid", "name"} & leaves.keys() and not isinstance(node, Call)
        return DataRecord(span, numbers, layouts, words, (callee or key, *layouts[0][:2]), is_listed, members)

    def _layouts(self, numbers: Mapping[str, Number]) -> list[NumberRoles]:
        known = {self._roles[number.span]: name for name, number in numbers.items() if number.span in self._roles}
        sizes = {
            role: next((name for name in numbers if re.fullmatch(rf"(?:\w+\.)?(?:{words})", name, re.I)), None)
            for role, words in _SIZES.items()
        }
        if "x" in known and "y" in known:
            return [NumberRoles(**{role: known.get(role) for role in _SIZES}, x=known["x"], y=known["y"])]
        places = (name for name in numbers if _X.search(name) and not _NOT_A_PLACE.search(name))
        pairs = [(name, _X.sub(lambda found: "y" if found[0] == "x" else "Y", name)) for name in places]
        if named := [NumberRoles(x, y, **sizes) for x, y in (*pairs, ("left", "top")) if x in numbers and y in numbers]:
            return named
        names = list(numbers) if len(numbers) <= _MOST_NUMBERS else []
        layouts = []
        for rank, (x, y) in enumerate(pairwise(names)):
            after = [*names[rank + 2 : rank + 4], None, None]
            layouts.append(
                NumberRoles(x, y, **sizes) if any(sizes.values()) else NumberRoles(x, y, after[0], after[1], after[0])
            )
        return layouts

    def _note_stars(self, source: Source, node: Node, inner: Sequence[tuple[str, Node]]) -> None:
        for name, value in inner if isinstance(node, Table) else ():
            members = [_number(source, leaf) if isinstance(leaf, Scalar) else None for _, leaf in _inner(value)]
            numbers = tuple(filter(None, members))
            is_named = STARS_NAME.fullmatch(name) or (numbers and self._roles.get(numbers[0].span) == "stars")
            if is_named and len(numbers) == len(members) > 1 and isinstance(node, Table):
                span = node.entries[name].span if name in node.entries else value.span
                self.stars[_in(source, node.span)] = Thresholds(_in(source, span), numbers)


def _inner(node: Node) -> Iterator[tuple[str, Node]]:
    if isinstance(node, Block | Scalar):
        return
    if isinstance(node, Items | Element):
        members = node.items if isinstance(node, Items) else node.members
        named = [] if isinstance(node, Items | Call) else [entry.value for entry in node.entries.values()]
        positional = (member for member in members if not any(member is other for other in named))
        yield from ((str(rank), content_of(member)) for rank, member in enumerate(positional))
    if isinstance(node, Table) and not (isinstance(node, Call) and node.plumbing):
        yield from ((name, content_of(entry.value)) for name, entry in node.entries.items())


def _leaves(node: Node) -> Iterator[tuple[str, Scalar]]:
    """Its own values, and those of a small object or a pair in it, such as `position.x`."""
    members = list(_inner(node))
    is_list = isinstance(node, Items) and not any(isinstance(value, Scalar) for _, value in members)
    for name, value in members:
        if isinstance(value, Scalar):
            yield from [] if isinstance(value, Unknown) else [(name, value)]
        elif _PART.fullmatch(name) and not (is_list and (len(members) > 2 or isinstance(value, Table))):
            inner = list(_inner(value))
            # A call with more than a point in it is a record of its own, which this one only hands on.
            inner = [] if isinstance(value, Call) and len(inner) > 3 else inner
            yield from ((f"{name}.{key}", leaf) for key, leaf in inner if isinstance(leaf, Scalar) and len(inner) <= 6)


def _number(source: Source, leaf: Scalar) -> Number | None:
    span = _in(source, leaf.span)
    if isinstance(leaf, Constant | Unknown):
        if not (isinstance(leaf, Constant) and isinstance(leaf.value, float) and abs(leaf.value) < 1e9):
            return None
        term = leaf.term and leaf.term._replace(span=_in(source, leaf.term.span))
        return Number(leaf.value, span, term)
    with suppress(ValueError):
        if abs(value := float(leaf.text.replace(",", "."))) < 1e9:
            at = source.text.rfind(digits := leaf.text.strip(), span.start, span.end)
            is_own = at >= 0 and not leaf.home
            return Number(value, span, Term(Span(at, at + len(digits), span.file), value) if is_own else None)
    return None


def _in(source: Source, span: Span) -> Span:
    return span if span.file else span._replace(file=source.path)

"""A parsed file in which every key and value still knows its place in the text."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from scalesling_tools.model.errors import InputError
from scalesling_tools.model.source import Source, Span

MAX_DEPTH = 64

# Nodes are never changed once parsed, but are not frozen: that would double the cost of making them.


@dataclass(slots=True)
class Scalar:
    """Text as typed. Whether it is a number or a flag is up to the field that reads it."""

    span: Span
    text: str
    quoted: bool = False
    home: Span | None = None
    """For a YAML alias, the span of its anchor."""


@dataclass(slots=True)
class Items:
    """A list."""

    span: Span
    items: "list[Node]"


class Entry(NamedTuple):
    """One key of a mapping, with its value."""

    key: Scalar
    value: "Node"

    @property
    def span(self) -> Span:
        return self.key.span._replace(end=self.value.span.end)


@dataclass(slots=True)
class Table:
    """A mapping."""

    span: Span
    entries: dict[str, Entry]

    def add(self, key: Scalar, value: "Node") -> None:
        if key.text in self.entries:
            raise ReadError(f"`{key.text}` is given twice; keep the one that is meant", key.span)
        self.entries[key.text] = Entry(key, value)

    def get(self, key: str) -> "Node | None":
        return self.entries[key].value if key in self.entries else None

    def text_at(self, key: str) -> str:
        """Return the text under a key, or an empty string unless it holds a scalar."""
        return text_of(self.get(key))


@dataclass(slots=True)
class Element(Table):
    """An XML element, or a row of delimited text: named entries, and members in order as well."""

    name: str = ""
    members: "list[Node]" = field(default_factory=list)
    text: Scalar | None = None
    section: str = ""
    """For a row, the heading that it is under."""


Node = Scalar | Items | Table


class ReadError(Exception):
    """Bad input at a place. Whoever knows the file adds it, with `errors_in`."""

    def __init__(self, cause: str, span: Span, other_line: int | None = None) -> None:
        """Where the cause speaks of another line, `{line}` stands for it."""
        cause = cause.replace("{line}", f"line {other_line}") if other_line else cause
        super().__init__(cause)
        self.cause = cause
        self.span = span


@contextmanager
def errors_in(source: Source, error: type[InputError], others: Mapping[str, Source] | None = None) -> Iterator[None]:
    try:
        yield
    except ReadError as failure:
        raise error((others or {}).get(failure.span.file, source), failure.cause, failure.span) from None


def text_of(node: Node | None) -> str:
    return node.text if isinstance(node, Scalar) else ""


def one_or_many(node: Node) -> list[Node]:
    """A list's items, or else the node itself."""
    return node.items if isinstance(node, Items) else [node]


def members_of(node: Node) -> list[Node]:
    """What can be reached by position: a list's items, an element's children or a row's cells."""
    return node.items if isinstance(node, Items) else node.members if isinstance(node, Element) else []


def content_of(node: Node) -> Node:
    """An element that holds text, or nothing at all, stands for that text."""
    return node.text if isinstance(node, Element) and node.text and (node.text.text or not node.entries) else node


def scalars_in(node: Node) -> Iterator[Scalar]:
    """Every value of a YAML or JSON tree in order, once for each use of it."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        if isinstance(node, Scalar):
            yield node
        else:
            waiting += reversed(
                node.items if isinstance(node, Items) else [value for _, value in node.entries.values()]
            )


def is_null(node: Node) -> bool:
    return isinstance(node, Scalar) and not node.quoted and node.text in ("", "~", "null", "Null", "NULL")


def check_depth(depth: int, span: Span) -> None:
    if depth > MAX_DEPTH:
        raise ReadError(f"values are nested more than {MAX_DEPTH} deep", span)

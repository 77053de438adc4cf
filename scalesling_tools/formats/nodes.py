"""A parsed file in which every key and value still knows its place in the text."""

from dataclasses import dataclass, field
from typing import NamedTuple

from scalesling_tools.model.source import Span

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
    span: Span
    items: "list[Node]"


class Entry(NamedTuple):
    key: Scalar
    value: "Node"

    @property
    def span(self) -> Span:
        return Span(self.key.span.start, self.value.span.end)


@dataclass(slots=True)
class Table:
    span: Span
    entries: dict[str, Entry]

    def add(self, key: Scalar, value: "Node") -> None:
        if key.text in self.entries:
            raise ReadError(f"`{key.text}` is given twice; keep the one that is meant", key.span)
        self.entries[key.text] = Entry(key, value)


@dataclass(slots=True)
class Element(Table):
    """An XML element, or a row of delimited text: named entries, and members in order as well."""

    name: str = ""
    members: "list[Node]" = field(default_factory=list)
    text: Scalar | None = None


Node = Scalar | Items | Table


class ReadError(Exception):
    """Bad input at a place. Whoever knows the file turns it into a LevelError or a ConfigError."""

    def __init__(self, cause: str, span: Span) -> None:
        super().__init__(cause)
        self.cause = cause
        self.span = span


def is_null(node: Node) -> bool:
    return isinstance(node, Scalar) and not node.quoted and node.text in ("", "~", "null", "Null", "NULL")


def check_depth(depth: int, span: Span) -> None:
    if depth > MAX_DEPTH:
        raise ReadError(f"values are nested more than {MAX_DEPTH} deep", span)

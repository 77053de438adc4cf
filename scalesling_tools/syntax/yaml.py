"""Parses YAML into nodes, from PyYAML's events. Its own loader would hide repeated keys and guess at types."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import yaml

from scalesling_tools.model.source import FILE_START, Span
from scalesling_tools.syntax.nodes import (
    Entry,
    Items,
    Node,
    ReadError,
    Scalar,
    Table,
    check_depth,
    one_or_many,
)

# Far above what sharing values between real objects needs, and far below what an alias bomb makes.
MAX_ALIASED_VALUES = 1_000_000

_ENDS = (yaml.SequenceEndEvent, yaml.MappingEndEvent)
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def parse_yaml(text: str, start: Span = FILE_START) -> Node:
    """Parse YAML text. `start` is where the text begins, if it is part of a file."""
    try:
        return _parsed(text, start)
    except ReadError as failure:
        if not failure.span.file:
            failure.span = Span(failure.span.start + start.start, failure.span.end + start.start, start.file)
        raise


def _parsed(text: str, start: Span) -> Node:
    try:
        return _Composer(yaml.parse(text, _LOADER), start).document()
    except yaml.MarkedYAMLError as failure:
        raise _syntax_error(failure, text) from None
    except yaml.reader.ReaderError as failure:
        # libyaml gives this position in bytes, so look for the character instead.
        bad = yaml.reader.Reader.NON_PRINTABLE.search(text)
        span = Span(*bad.span()) if bad else FILE_START
        raise ReadError(f"not valid YAML: {failure.reason}", span) from None


def in_one_line(value: object) -> str:
    """Plain data as YAML in flow style, with whatever is not printable spelt out."""
    return yaml.safe_dump([value], default_flow_style=True, sort_keys=False, allow_unicode=True, width=sys.maxsize)[
        1:-2
    ]


def _syntax_error(failure: yaml.MarkedYAMLError, text: str) -> ReadError:
    noticed, opened = failure.problem_mark, failure.context_mark
    index, other_line = noticed.index if noticed else 0, None
    cause = f"not valid YAML: {failure.problem}"
    unclosed = any(part in (failure.context or "") for part in ("flow m", "flow s", "quoted", "simple key"))
    if text[index : index + 1] == "\t":
        cause = "not valid YAML: indent with spaces, not tabs"
    elif "\xa0" in text[: index + 1].rpartition("\n")[2] or ":\xa0" in text[:index]:
        cause = "not valid YAML: this is a non-breaking space; type an ordinary one"
        index = text.rindex("\xa0", 0, index + 1)
    elif "cannot start any token" in cause:
        cause = f"not valid YAML: nothing can start with {text[index : index + 1]}; if it is text, put it in quotes"
    elif unclosed and noticed and opened and noticed.line != opened.line:
        # An unclosed bracket or quote is noticed lines later; the line to edit is where it opens.
        cause += f" by {{line}}, {failure.context} that starts here"
        index, other_line = opened.index, noticed.line + 1
    index = min(index, len(text.rstrip()))
    return ReadError(cause, Span(index, index + 1), other_line)


class _Composer:
    def __init__(self, events: Iterator[Any], start: Span) -> None:
        self._offset, _, self._file = start
        self._events = events
        self._anchors: dict[str, tuple[Node, int]] = {}
        self._written = 0
        self._aliased = 0

    def document(self) -> Node:
        root: Node | None = None
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                node = self._node(next(self._events), 0)
                if root is None:
                    root = node
                elif not isinstance(node, Scalar) or node.text:
                    raise ReadError("a second YAML document starts here; a file holds one", self._span(event))
        return root or Scalar(FILE_START, "")

    def _node(self, event: Any, depth: int) -> Node:
        span = self._span(event)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), span)
        check_depth(depth, span)
        count_before = self._written + self._aliased
        self._written += 1
        node: Node
        if isinstance(event, yaml.ScalarEvent):
            node = Scalar(span, event.value, quoted=bool(event.style))
        elif isinstance(event, yaml.SequenceStartEvent):
            node = Items(*self._children(event, depth))
        else:
            node = _table(*self._children(event, depth))
        if event.anchor:
            self._anchors[event.anchor] = node, self._written + self._aliased - count_before
        return node

    def _alias(self, anchor: str, span: Span) -> Node:
        if anchor not in self._anchors:
            raise ReadError(f"`*{anchor}` names no anchor that is complete at this point", span)
        node, size = self._anchors[anchor]
        self._aliased += size
        if self._aliased > MAX_ALIASED_VALUES:
            raise ReadError(f"aliases expand to more than {MAX_ALIASED_VALUES:,} values", span)
        return replace(node, span=span, home=node.span) if isinstance(node, Scalar) else replace(node, span=span)

    def _children(self, opening: Any, depth: int) -> tuple[Span, list[Node]]:
        children: list[Node] = []
        for event in self._events:
            if type(event) is yaml.ScalarEvent and not event.anchor:
                # Nearly every event is one of these, so it is spared the general path.
                self._written += 1
                children.append(Scalar(self._span(event), event.value, bool(event.style)))
            elif type(event) in _ENDS:
                break
            else:
                children.append(self._node(event, depth + 1))
        # A block's end mark lies after the comments that follow it.
        end = self._span(event).end if opening.flow_style else children[-1].span.end
        return self._span(opening)._replace(end=end), children

    def _span(self, event: Any) -> Span:
        return Span(self._offset + event.start_mark.index, self._offset + event.end_mark.index, self._file)


def _table(span: Span, children: list[Node]) -> Table:
    table = Table(span, {})
    inherited: dict[str, Entry] = {}
    for key, value in zip(children[::2], children[1::2], strict=True):
        if not isinstance(key, Scalar):
            raise ReadError("a key must be a word, not a list or a mapping", key.span)
        if key.text != "<<" or key.quoted:
            table.add(key, value)
            continue
        for base in one_or_many(value):
            if not isinstance(base, Table):
                raise ReadError("`<<` merges a mapping, or a list of mappings", base.span)
            inherited = base.entries | inherited
    return Table(span, inherited | table.entries) if inherited else table

"""Parses JSON into nodes. The standard parser keeps no positions, and accepts repeated keys in silence."""

import json
import re
from collections.abc import Iterator

from scalesling_tools.model.level import FormatNote
from scalesling_tools.model.source import Span
from scalesling_tools.syntax.nodes import Items, Node, ReadError, Scalar, Table, check_depth

_SPACE = re.compile(r"\s*")
_COMMENT = re.compile(r"//[^\r\n]*|/\*.*?\*/", re.DOTALL)
_STRING = re.compile(r'"(?:[^"\\\r\n]|\\.)*+"')
_WHOLE = re.compile(r"0|[1-9][0-9]*")
_LONG_LIST_OF_WHOLES = re.compile(rf"\[(?:\s*(?:{_WHOLE.pattern})\s*,){{64,}}+\s*(?:{_WHOLE.pattern})\s*\]")
_WORD = re.compile(r"[-+.\w]+")
_LITERAL = re.compile(r"true|false|null|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?")


def parse_json(text: str, format_notes: list[FormatNote]) -> Node:
    """Comments and trailing commas are read, and the first of each is added to `format_notes`."""
    parser = _Parser(text)
    root = parser.value(0)
    if parser.peek():
        raise parser.expected("the end of the file")
    format_notes += [
        FormatNote(f"{what} is not JSON, and a strict loader refuses it", "remove it, and any others", span)
        for what, span in parser.liberties.items()
    ]
    return root


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._at = 0
        self.liberties: dict[str, Span] = {}

    def peek(self) -> str:
        """The next character that means something; empty at the end."""
        while True:
            self._take(_SPACE)
            comment = self._take(_COMMENT)
            if not comment:
                return self._text[self._at : self._at + 1]
            self.liberties.setdefault("a comment", comment)

    def expected(self, what: str) -> ReadError:
        found = f"`{self.peek()}`" if self.peek() else "the end of the file"
        at = self._at if self.peek() else len(self._text.rstrip())
        return ReadError(f"not valid JSON: expected {what}, found {found}", Span(at, at + 1))

    def value(self, depth: int) -> Node:
        opening = self.peek()
        start = self._at
        check_depth(depth, Span(start, start + 1))
        # A tile layer is a hundred thousand of these.
        if opening == "[" and (whole := self._take(_LONG_LIST_OF_WHOLES)):
            return Items(
                whole, [Scalar(Span(*match.span()), match[0]) for match in _WHOLE.finditer(self._text, *whole[:2])]
            )
        if opening == "[":
            items = [self.value(depth + 1) for _ in self._members("]")]
            return Items(Span(start, self._at), items)
        if opening == "{":
            table = Table(Span(start, start), {})
            for _ in self._members("}"):
                table.add(self._key(), self.value(depth + 1))
            return Table(Span(start, self._at), table.entries)
        return self._string() if opening == '"' else self._literal()

    def _members(self, closing: str) -> Iterator[None]:
        """Yield once before each member, and consume the brackets and commas around them."""
        self._at += 1
        while self.peek() != closing:
            yield
            if self.peek() == ",":
                comma = Span(self._at, self._at + 1)
                self._at += 1
                if self.peek() == closing:
                    self.liberties.setdefault("a trailing comma", comma)
            elif self.peek() != closing:
                raise self.expected(f"`,` or `{closing}`")
        self._at += 1

    def _key(self) -> Scalar:
        if self.peek() != '"':
            raise self.expected("a key in double quotes")
        key = self._string()
        if self.peek() != ":":
            raise self.expected("`:`")
        self._at += 1
        return key

    def _string(self) -> Scalar:
        span = self._take(_STRING)
        if not span:
            raise ReadError("not valid JSON: this string is never closed", Span(self._at, self._at + 1))
        try:
            text = json.loads(self._text[span.start : span.end])
        except json.JSONDecodeError:
            raise ReadError("not valid JSON: a bad escape or a control character in a string", span) from None
        return Scalar(span, text, quoted=True)

    def _literal(self) -> Scalar:
        span = self._take(_WORD)
        if not span:
            raise self.expected("a value")
        word = self._text[span.start : span.end]
        if not _LITERAL.fullmatch(word):
            raise ReadError(f"not valid JSON: `{word}` is not a JSON number, and text needs quotes", span)
        return Scalar(span, word)

    def _take(self, pattern: re.Pattern[str]) -> Span | None:
        match = pattern.match(self._text, self._at)
        if not match:
            return None
        self._at = match.end()
        return Span(*match.span())

"""A file's text, and places in it."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

_LINE_END = re.compile(r"\r\n|\r|\n")
_EXCERPT_WIDTH = 120
_EXCERPT_LEAD = 20


class Span(NamedTuple):
    """Character offsets into `Source.text`; `end` is exclusive."""

    start: int
    end: int


FILE_START = Span(0, 0)


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a record was read from, and where each of its values stands, by native key."""

    span: Span
    values: Mapping[str, Span] = field(default_factory=dict)


class Excerpt(NamedTuple):
    """A source line, cut to fit a screen, and the part of it that is meant."""

    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Source:
    """Decoded text with its line ends intact: `bom + text.encode(encoding)` is the file again."""

    path: str
    text: str
    encoding: str = "utf-8"
    bom: bytes = b""

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in _LINE_END.finditer(self.text))]

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both counted from 1."""
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def excerpt(self, span: Span) -> Excerpt:
        """The line on which a span starts. A long line, as in minified JSON, is cut around the span."""
        line, column = self.position(span.start)
        line_start = span.start - column + 1
        line_end = self._line_starts[line] if line < len(self._line_starts) else len(self.text)
        while line_end > line_start and self.text[line_end - 1] in "\r\n":
            line_end -= 1
        first = max(line_start, min(span.start - _EXCERPT_LEAD, line_end - _EXCERPT_WIDTH))
        last = min(line_end, first + _EXCERPT_WIDTH)
        before = "..." if first > line_start else ""
        after = "..." if last < line_end else ""
        shift = len(before) - first
        return Excerpt(before + self.text[first:last] + after, span.start + shift, min(span.end, last) + shift)

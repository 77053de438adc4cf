"""A file's text, and places in it."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from scalesling_tools.model.shapes import Shape

LINE_END = re.compile(r"\r\n|\r|\n")
# For patterns, since `^` does not match after a lone carriage return.
LINE_START = r"(?<![^\r\n])"
_EXCERPT_WIDTH = 120
_EXCERPT_LEAD = 20
_MOST_LINES = 5


class Span(NamedTuple):
    """Character offsets into `Source.text`; `end` is exclusive."""

    start: int
    end: int
    file: str = ""
    """The path of a file that the level draws on, or empty for the level's own."""

    def holds(self, other: "Span") -> bool:
        return self.file == other.file and self.start <= other.start and other.end <= self.end


FILE_START = Span(0, 0)


class Edit(NamedTuple):
    """New text for one span of a file."""

    span: Span
    text: str


class Typed(NamedTuple):
    """A value as the file has it."""

    span: Span
    text: str
    home: Span
    """Where its text really is: elsewhere than `span` for a YAML alias."""


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a record was read from, and each of its plain values, by native key."""

    span: Span
    values: Mapping[str, Typed] = field(default_factory=dict)
    place: str | None = None
    """Where the record is, as the file would say it, such as `pigs[0]`."""
    skipped_before: int = 0
    """How many earlier objects the config's `skip` left out, so that this one keeps its number."""
    scripted: bool = False
    """Whether a script may hold or place it, for all that could be read."""
    hidden: bool = False
    """Whether the player cannot see it, as with a fragment that waits for an explosion. It still pushes others."""
    x_span: Span | None = None
    """Where its x is typed, if that is on another line than `span`."""
    carrier: int | None = None
    """The loose object that it hangs under in a scene's tree."""
    is_shared: bool = False
    """Whether other levels of the running game are built from the same line."""
    shape_at_load: Shape | None = None
    """The shape that the engine builds, if it then simulates another."""
    home: Span | None = None
    """The line of a prefab or sub-scene that places it, if the level leaves that as it is."""
    waits_for_start: bool = False
    """Whether it is frozen until a script releases it. It is then judged as if it were asleep."""


class Excerpt(NamedTuple):
    """A source line, cut to fit a screen, and the part of it that is meant."""

    text: str
    start: int
    end: int
    more: tuple[tuple[int, str], ...] = ()
    """For what takes several lines, the others that matter, with their numbers."""


@dataclass(frozen=True)
class Source:
    """Decoded text with its line ends intact, so that `content` is the file again, byte for byte."""

    path: str
    text: str
    encoding: str = "utf-8"
    bom: bytes = b""

    @cached_property
    def _line_starts(self) -> list[int]:
        if "\r" not in self.text:
            return [0, *accumulate(len(line) + 1 for line in self.text.split("\n")[:-1])]
        return [0, *(match.end() for match in LINE_END.finditer(self.text))]

    @property
    def content(self) -> bytes:
        return self.bom + self.text.encode(self.encoding)

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both counted from 1."""
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def line_span(self, line: int) -> Span:
        """The span of a line, with its line end. Raises IndexError."""
        return Span(self._line_starts[max(line, 1) - 1], [*self._line_starts[line : line + 1], len(self.text)][0])

    def excerpt(self, span: Span, values: Sequence[Span] = ()) -> Excerpt:
        """The line on which a span starts, and those of its values; or with none, the next few."""
        first, last = self.position(span.start)[0], self.position(max(span.start, span.end - 1))[0]
        starts = self._line_starts[first : min(last, first + _MOST_LINES)]
        lines = {self.position(other.start)[0]: other for other in values[::-1] or [Span(at, at) for at in starts]}
        if last == first + 1:
            # Unity gives a property's name on one line, and its value on the next.
            lines.setdefault(last, Span(starts[0], starts[0]))
        more = [(line, self._line_of(lines[line]).text) for line in sorted(lines) if line != first]
        return self._line_of(span)._replace(more=tuple(pair for pair in more if pair[1].strip()))

    def _line_of(self, span: Span) -> Excerpt:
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

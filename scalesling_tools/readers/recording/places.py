"""Finds the line of code that made each recorded body, and its name there."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from scalesling_tools.files.folders import is_within
from scalesling_tools.files.sources import Files
from scalesling_tools.model.errors import LevelError
from scalesling_tools.model.source import Source, Span, Typed

_NUMBER = re.compile(r"(?<![\w.\[])\d+(?:\.\d+)?")
_VARIABLE = re.compile(r"\s*(?:(?:const|let|var|local)\s+)?(?:\w+\.)*(\w+)\s*[=:](?!=)")
_CALL_WITH_VALUES = re.compile(r"\w\s*[({](?!\s*(?:\(|function\b))[^;]*,")
_MAKER = re.compile(r"(?:create|make|add|spawn|build|new)_?(\w+)", re.IGNORECASE)
# What a variable is called where it says nothing of its body.
_PLAIN = ("body", "b", "obj", "object", "item", "entity", "e")
# A minified script is one line, of which only this much on each side of a call is looked at.
_LONGEST_LINE = 200
StackFrame = Mapping[str, Any]


class CodeLine(NamedTuple):
    span: Span
    text: str
    """Of the whole line."""


class Maker(NamedTuple):
    """The line that made a body, and the names that suggest what it is."""

    span: Span | None
    name: str
    kinds: tuple[str, ...]
    """The classes and functions that it came from, outermost first."""
    typed: Mapping[str, Typed] = {}
    """Its numbers, if it was traced to a record."""
    is_shared: bool = False


class Places:
    def __init__(self, folder: Path, level: Source, files: Files) -> None:
        self._folder, self._level, self._files = folder, level, files

    def of(self, frame: StackFrame) -> CodeLine | None:
        """The line that a stack frame is on, or None if that is not in the game's folder."""
        path = self._folder / frame["file"]
        with suppress(LevelError, IndexError, ValueError):
            if is_within(self._folder, path):
                source = self._files.source(path)
                start, end, _ = source.line_span(frame["line"])
                text, file = source.text[start:end], "" if source.path == self._level.path else source.path
                skipped = (
                    min(frame.get("column", 0) - 1, len(text))
                    if frame.get("column")
                    else len(text) - len(text.lstrip())
                )
                end = start + min(len(text.rstrip()), skipped + _LONGEST_LINE)
                near = text[max(skipped - _LONGEST_LINE, 0) : skipped + _LONGEST_LINE]
                return CodeLine(Span(start + skipped, max(start + skipped, end), file), near)
        return None

    def makers(self, bodies: Sequence[Mapping[str, Any]]) -> list[Maker]:
        """A body's line is the one that the fewest others share, so never a constructor that many calls lead to.

        Of several, it is the one that has its position, or else the outermost that passes values on.
        """
        stacks = [[(frame, place) for frame in body.get("stack", ()) if (place := self.of(frame))] for body in bodies]
        sharing = Counter(span for stack in stacks for span in {place.span for _, place in stack})
        makers = []
        for body, stack in zip(bodies, stacks, strict=True):
            own = {abs(round(body[axis], 3)) for axis in "xy"}
            numbers = [[*map(float, _NUMBER.findall(place.text))] for _, place in stack]
            calls = [bool(_CALL_WITH_VALUES.search(place.text)) for _, place in stack]
            ranks = [
                (sharing[place.span], not own.issubset(numbers[at]), -at if calls[at] else len(stack) + at)
                for at, (_, place) in enumerate(stack)
            ]
            depth = ranks.index(min(ranks)) if ranks else 0
            kinds = [_kind(frame["in"]) for frame, _ in stack[:depth][::-1] if "in" in frame]
            variable = _VARIABLE.match(stack[depth][1].text) if stack else None
            named = [variable[1]] if variable and variable[1] not in _PLAIN else []
            makers.append(Maker(stack[depth][1].span if stack else None, (*named, *kinds, "body")[0], tuple(kinds)))
        return makers


def _kind(function: str) -> str:
    own = function.rpartition(".")[2] or function
    return made[1] if (made := _MAKER.fullmatch(own)) else own

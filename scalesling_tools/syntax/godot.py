"""Parses Godot's text format, for scenes, resources and project.godot. A value is parsed only when it is asked for."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from scalesling_tools.model.source import Source, Span
from scalesling_tools.syntax.nodes import ReadError, check_depth

_BLANK = re.compile(r"(?:\s+|;[^\r\n]*)*+")
_TEXT = r'"(?:[^"\\]++|\\.)*+"'
_TAG = re.compile(r"\[([\w./-]+)")
_ATTRIBUTE = re.compile(r"\s*(\w+)\s*=")
_KEY = re.compile(rf"({_TEXT}|[^=\s\[\"][^=\r\n]*?)[ \t]*=\s*", re.DOTALL)
_MARK = re.compile(rf'{_TEXT}|[(\[{{}}\])\r\n;"]', re.DOTALL)
_TOKEN = re.compile(
    rf"\s*(?:(?P<number>[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)|[&^@]?(?P<text>{_TEXT})|(?P<word>-?[A-Za-z_]\w*)|(?P<mark>\S))",
    re.DOTALL | re.ASCII,
)
_TYPE_ARGUMENTS = re.compile(r"\[[^\]]*\](?=\()")
_ONLY_NUMBERS = re.compile(r"\s*\(([-+\d\s.,eE]*)\)", re.ASCII)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_WORDS = {"true": True, "false": False, "null": None, "nil": None}
_CLOSING = {"(": ")", "[": "]", "{": "}"}


class Constructor(NamedTuple):
    """A value such as `Vector2(1, 2)` or `ExtResource("1")`."""

    name: str
    arguments: list[Any]


class Section(NamedTuple):
    """One `[heading]` with the keys under it."""

    tag: str
    attributes: dict[str, Any]
    heading: Span
    values: dict[str, Span]
    keys: dict[str, int]
    """Where each one's line starts."""

    @property
    def end(self) -> int:
        return max((span.end for span in self.values.values()), default=self.heading.end)

    def text(self, attribute: str) -> str:
        value = self.attributes.get(attribute, "")
        return f"{value:.12g}" if isinstance(value, float) else value if isinstance(value, str) else ""


@lru_cache(maxsize=4096)
def parse_godot(source: Source) -> list[Section]:
    """Parse a file into sections. The first section holds the keys that come before any heading."""
    text, file = source.text, source.path
    sections, at = [Section("", {}, Span(0, 0, file), {}, {})], 0
    while (at := _past(_BLANK, text, at)) < len(text):
        if tag := _TAG.match(text, at):
            attributes, end = {}, tag.end()
            while attribute := _ATTRIBUTE.match(text, end):
                attributes[attribute[1]], end = _value(source, attribute.end(), 0)
            if not text.startswith("]", end := _past(_BLANK, text, end)):
                raise ReadError("not a Godot file: this heading is never closed", Span(at, tag.end(), file))
            sections.append(Section(tag[1], attributes, Span(at, end + 1, file), {}, {}))
            at = end + 1
        elif key := _KEY.match(text, at):
            name, end = key[1].strip('"'), _end_of_value(source, key.end())
            sections[-1].values[name], sections[-1].keys[name] = Span(key.end(), end, file), at
            at = end
        else:
            raise ReadError("not a Godot file: expected a [heading] or `key = value`", Span(at, at + 1, file))
    return sections


def value_in(source: Source, span: Span) -> Any:
    """Parse the value at a span into floats, text, flags, None, lists, dicts and Constructors."""
    value, end = _value(source, span.start, 0)
    if end != span.end:
        raise ReadError("not a Godot value", span)
    return value


def _past(pattern: re.Pattern[str], text: str, at: int) -> int:
    return found.end() if (found := pattern.match(text, at)) else at


def _end_of_value(source: Source, start: int) -> int:
    depth, end = 0, len(source.text)
    for mark in _MARK.finditer(source.text, start):
        if not depth and mark[0] in "\r\n;":
            end = mark.start()
            break
        depth += (mark[0] in _CLOSING) - (mark[0] in ")]}")
        if depth < 0 or mark[0] == '"':
            depth = -1
            break
    if depth:
        raise ReadError(
            "not a Godot file: a bracket or quote here is never closed", Span(start, start + 1, source.path)
        )
    return start + len(source.text[start:end].rstrip())


def _value(source: Source, at: int, depth: int) -> tuple[Any, int]:
    text, here = source.text, Span(at, at + 1, source.path)
    check_depth(depth, here)
    token = _TOKEN.match(text, at)
    if token is None or (token["mark"] and token["mark"] not in "[{"):
        raise ReadError("not a Godot value", here)
    if token["number"]:
        return float(token["number"]), token.end()
    if token["text"]:
        return _ESCAPE.sub(r"\1", token["text"][1:-1]), token.end()
    if token["mark"]:
        members, end = _members(source, token.end(), _CLOSING[token["mark"]], depth)
        return members if token["mark"] == "[" else dict(zip(map(str, members[::2]), members[1::2], strict=False)), end
    word, end = token["word"], _past(_TYPE_ARGUMENTS, text, token.end())
    if numbers := _ONLY_NUMBERS.match(text, end):
        try:
            return Constructor(word, list(map(float, numbers[1].replace(",", " ").split()))), numbers.end()
        except ValueError:
            raise ReadError("not a Godot value", here) from None
    if text.startswith("(", end):
        members, end = _members(source, end + 1, ")", depth)
        return Constructor(word, members), end
    return _WORDS.get(word, Constructor(word, [])), end


def _members(source: Source, at: int, closing: str, depth: int) -> tuple[list[Any], int]:
    members: list[Any] = []
    while not source.text.startswith(closing, at := _past(_BLANK, source.text, at)):
        member, at = _value(source, at, depth + 1)
        members.append(member)
        at = _past(_BLANK, source.text, at)
        at += source.text.startswith((",", ":"), at)
    return members, at + 1

"""Parses Unity's text files: many YAML documents, under headers that are not YAML. Values are parsed on demand."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from scalesling_tools.model.source import LINE_START, Source, Span
from scalesling_tools.syntax.nodes import Entry, Node, ReadError, Scalar, Table
from scalesling_tools.syntax.yaml import parse_yaml

NOT_TEXT = "set Asset Serialization to Force Text in the project's Editor settings"
_LIKE_A_HEADER = re.compile(LINE_START + r"(?:---|[- \t]*+!u!)")
_HEADER = re.compile(r"--- !u!(\d{1,12}) &(-?\d{1,20})( stripped)?\s+(\w+):")
_LINK = re.compile(r"\{fileID: (-?\d{1,20})\}")
_KEY = re.compile(r"\n  (\w+):")
# What Unity never writes: a line that is no key, member or continuation, or a key that hangs under a value.
_UNUSUAL = re.compile(r"\n(?!  \w+:\s|  - |    |\Z|  \w+:\Z)|\n  \w+: [^\s{][^\n]*\n   |\r(?!\n)")
_WORD = r"[\w.+-]+"
_PLAIN = re.compile(rf" (?:({_WORD})|(\{{\w+: {_WORD}(?:,\s+\w+: {_WORD})*\}}))\s*")
_PAIR = re.compile(rf"(\w+): ({_WORD})")
# Some versions head an object with its class's number alone.
_CLASSES = {
    **{50: "Rigidbody2D", 58: "CircleCollider2D", 60: "PolygonCollider2D", 61: "BoxCollider2D"},
    **{66: "CompositeCollider2D", 68: "EdgeCollider2D", 70: "CapsuleCollider2D", 247: "ConstantForce2D"},
    **{231: "SpringJoint2D", 232: "DistanceJoint2D", 233: "HingeJoint2D", 234: "SliderJoint2D", 235: "WheelJoint2D"},
    **{249: "AreaEffector2D", 250: "PointEffector2D", 251: "PlatformEffector2D", 252: "SurfaceEffector2D"},
    **{253: "BuoyancyEffector2D", 254: "RelativeJoint2D", 255: "FixedJoint2D", 256: "FrictionJoint2D"},
    257: "TargetJoint2D",
}


class _Entries(dict[str, Entry]):
    """An object's keys. Most are never asked for, and parsing them all would take most of a run."""

    def __init__(self, source: Source, start: int, end: int) -> None:
        self._source, self._start, self._end = source, start, end

    def __contains__(self, key: object) -> bool:
        return self._source.text.find(f"\n  {key}:", self._start, self._end) >= 0

    def __iter__(self) -> Iterator[str]:
        return iter(_KEY.findall(self._source.text, self._start, self._end))

    def _place(self, key: str, after: int) -> tuple[int, int] | None:
        text = self._source.text
        if (start := text.find(f"\n  {key}:", after, self._end)) < 0:
            return None
        following = _KEY.search(text, start + 1, self._end)
        return start + 3, following.start() if following else self._end

    def __missing__(self, key: str) -> Entry:
        if not (place := self._place(key, self._start)):
            raise KeyError(key)
        (start, end), text, file = place, self._source.text, self._source.path
        name = Scalar(Span(start, start + len(key), file), key)
        if (again := self._place(key, end)) and text[slice(*again)].strip() != text[start:end].strip():
            raise ReadError(
                f"`{key}` is given twice; keep the one that is meant", Span(again[0], again[0] + len(key), file)
            )
        value: Node
        if not (plain := _PLAIN.fullmatch(text, name.span.end + 1, end)):
            whole = parse_yaml(text[start - 2 : end], Span(start - 2, start - 2, file))
            value = (whole.get(key) if isinstance(whole, Table) else None) or whole
        elif plain[1]:
            value = Scalar(Span(*plain.span(1), file), plain[1])
        else:
            value = Table(Span(*plain.span(2), file), {})
            for pair in _PAIR.finditer(text, *plain.span(2)):
                value.add(Scalar(Span(*pair.span(1), file), pair[1]), Scalar(Span(*pair.span(2), file), pair[2]))
        return self.setdefault(key, Entry(name, value))


@dataclass(eq=False)
class UnityDocument:
    """One object of a Unity file: its class, its id and its place in the text."""

    source: Source
    kind: str
    id: int
    stripped: bool
    """Whether it is only a handle for an object of a prefab instance."""
    heading: Span
    end: int

    @cached_property
    def root(self) -> Table:
        start = self.heading.end
        if not _UNUSUAL.search(self.source.text, start, self.end):
            return Table(self.heading, _Entries(self.source, start, self.end))
        body = parse_yaml(self.source.text[start : self.end], Span(start, start, self.source.path))
        return body if isinstance(body, Table) else Table(self.heading, {})

    def link(self, key: str) -> int | None:
        """The id under a key that plainly refers to an object of the same file, found without parsing this one."""
        at = self.source.text.find(f"\n  {key}: ", self.heading.end, self.end)
        found = _LINK.match(self.source.text, at + len(key) + 5) if at >= 0 else None
        return int(found[1]) if found else None


def parse_unity(source: Source) -> list[UnityDocument]:
    """Parse a file into its documents. Prefabs are small and shared, so more of them are cached than scenes."""
    return (_last_scenes if source.path.lower().endswith(".unity") else _known_assets)(source)


def _documents(source: Source) -> list[UnityDocument]:
    text, file = source.text, source.path
    if not text[:1000].lstrip().startswith(("%YAML", "--- !u!")):
        raise ReadError(f"this is not a Unity text file; {NOT_TEXT}", Span(0, 0, file))
    headers = list(_HEADER.finditer(text))
    if not len(headers) == text.count("\n---") == text.count("!u!") - text.count("%TAG !u!", 0, 1000):
        headers = [_header_at(source, mark) for mark in _LIKE_A_HEADER.finditer(text)]
    ends = [*(header.start() for header in headers[1:]), len(text)]
    return [
        UnityDocument(
            source,
            _CLASSES.get(int(match[1]), match[4]) if match[4].isdigit() else match[4],
            int(match[2]),
            bool(match[3]),
            Span(*match.span(), file),
            end,
        )
        for match, end in zip(headers, ends, strict=False)
    ]


_last_scenes, _known_assets = lru_cache(maxsize=2)(_documents), lru_cache(maxsize=4096)(_documents)


def _header_at(source: Source, mark: re.Match[str]) -> re.Match[str]:
    """Parse a document's header. A damaged one is an error, since it would hide its object in the one before."""
    if header := _HEADER.match(source.text, mark.start()):
        return header
    cause = "an object must start like `--- !u!4 &123`, with its kind, such as `Transform:`, on the next line"
    raise ReadError(cause, Span(*mark.span(), source.path))

"""Unity's text files: many YAML documents, under headers that are not YAML. Each is parsed only when it is needed."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from scalesling_tools.model.source import LINE_START, Source, Span
from scalesling_tools.syntax.nodes import ReadError, Table
from scalesling_tools.syntax.yaml import parse_yaml

_LIKE_A_HEADER = re.compile(LINE_START + r"(?:---|[- \t]*+!u!)")
_HEADER = re.compile(r"--- !u!\d+ &(-?\d{1,20})( stripped)?\s+(\w+):")
_OWNER = re.compile(LINE_START + r"  m_GameObject: \{fileID: (-?\d{1,20})")


@dataclass(frozen=True, eq=False)
class UnityDocument:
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
        body = parse_yaml(self.source.text[start : self.end], Span(start, start, self.source.path))
        return body if isinstance(body, Table) else Table(self.heading, {})

    @property
    def owner(self) -> int:
        """The id of a component's game object, found without parsing the component."""
        found = _OWNER.search(self.source.text, self.heading.end, self.end)
        return int(found[1]) if found else 0


@lru_cache(maxsize=4096)
def parse_unity(source: Source) -> list[UnityDocument]:
    if not source.text.lstrip().startswith(("%YAML", "--- !u!")):
        cause = "this is not a Unity text file; set Asset Serialization to Force Text in the project's Editor settings"
        raise ReadError(cause, Span(0, 0, source.path))
    headers = [_header_at(source, mark) for mark in _LIKE_A_HEADER.finditer(source.text)]
    ends = [*(header.start() for header in headers[1:]), len(source.text)]
    return [
        UnityDocument(source, header[3], int(header[1]), bool(header[2]), Span(*header.span(), source.path), end)
        for header, end in zip(headers, ends, strict=False)
    ]


def _header_at(source: Source, mark: re.Match[str]) -> re.Match[str]:
    """A damaged one would hide its object inside the document before, which may never be parsed."""
    if header := _HEADER.match(source.text, mark.start()):
        return header
    cause = "an object must start like `--- !u!4 &123`, with its kind, such as `Transform:`, on the next line"
    raise ReadError(cause, Span(*mark.span(), source.path))

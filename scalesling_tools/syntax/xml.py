"""Parses XML as a stream of tags. Real level files leave tags open, which every conforming parser refuses.

Nothing is ever fetched or expanded beyond character references.
"""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from scalesling_tools.model.source import Edit, Span
from scalesling_tools.syntax.editor import Editor, insertion
from scalesling_tools.syntax.nodes import Element, Entry, Node, ReadError, Scalar, Table, check_depth, members_of

_NAME = r"[^\W\d][-.:\w]*+"
_OPENING = re.compile(rf"<({_NAME})")
_ATTRIBUTE = re.compile(rf"""\s+({_NAME})\s*=\s*(?:"([^"<]*)"|'([^'<]*)')""")
_TAG_END = re.compile(r"\s*(/?)>")
_CLOSING = re.compile(rf"</({_NAME})\s*>")
_DOCTYPE = r"<!DOCTYPE[^>\[]*+(?:\[(?:(?!<!ENTITY)[^\]])*+\]\s*)?>"
_REMARK = re.compile(rf"<!--.*?-->|<\?.*?\?>|<!\[CDATA\[(?P<data>.*?)\]\]>|{_DOCTYPE}", re.DOTALL)


class TagKind(Enum):
    OPENING = auto()
    EMPTY = auto()
    CLOSING = auto()
    REMARK = auto()
    """A comment, a declaration or the like."""


@dataclass(frozen=True, slots=True)
class Tag:
    kind: TagKind
    name: str
    attributes: Table
    """A value's span lies inside its quotes."""

    @property
    def span(self) -> Span:
        return self.attributes.span


def xml_tags(text: str, at: int = 0) -> Iterator[Tag]:
    while (at := text.find("<", at)) >= 0:
        if match := _OPENING.match(text, at):
            tag = _element(text, match)
        elif match := _CLOSING.match(text, at):
            tag = Tag(TagKind.CLOSING, match[1], Table(Span(*match.span()), {}))
        elif match := _REMARK.match(text, at):
            tag = Tag(TagKind.REMARK, "", Table(Span(*match.span()), {}))
        elif text.startswith("<!DOCTYPE", at):
            raise ReadError("a DOCTYPE that declares entities is not read", Span(at, at + len("<!DOCTYPE")))
        else:
            raise ReadError("not valid XML: this tag is malformed or never ends", Span(at, at + 1))
        yield tag
        at = tag.span.end


def next_tag(tags: Iterator[Tag]) -> Tag | None:
    """The next one that is no remark."""
    return next((tag for tag in tags if tag.kind is not TagKind.REMARK), None)


def _element(text: str, opening: re.Match[str]) -> Tag:
    attributes = Table(Span(*opening.span()), {})
    at = opening.end()
    while match := _ATTRIBUTE.match(text, at):
        value = 2 if match[2] is not None else 3
        attributes.add(
            Scalar(Span(*match.span(1)), match[1]),
            Scalar(Span(*match.span(value)), html.unescape(match[value])),
        )
        at = match.end()
    end = _TAG_END.match(text, at)
    if not end:
        cause = f'not valid XML: expected name="value" or the end of the <{opening[1]}> tag'
        raise ReadError(cause, Span(at, at + 1))
    kind = TagKind.EMPTY if end[1] else TagKind.OPENING
    return Tag(kind, opening[1], Table(Span(opening.start(), end.end()), attributes.entries))


def parse_xml(text: str) -> Element:
    """The tree of a well-formed document."""
    open_tags: list[tuple[Tag, list[Node]]] = []
    for tag in xml_tags(text):
        if tag.kind is TagKind.OPENING:
            check_depth(len(open_tags) + 1, tag.span)
            open_tags.append((tag, []))
        if tag.kind in (TagKind.OPENING, TagKind.REMARK):
            continue
        element = Element(tag.span, tag.attributes.entries, tag.name)
        if tag.kind is TagKind.CLOSING:
            if not open_tags or open_tags[-1][0].name != tag.name:
                awaited = f"</{open_tags[-1][0].name}>" if open_tags else "an opening tag"
                raise ReadError(f"not valid XML: expected {awaited}, found </{tag.name}>", tag.span)
            opening, members = open_tags.pop()
            inner = Span(opening.span.end, tag.span.start)
            content = None if members else _content(text, inner)
            element = Element(
                Span(opening.span.start, tag.span.end), opening.attributes.entries, tag.name, members, content
            )
        if not open_tags:
            if extra := next_tag(xml_tags(text, tag.span.end)):
                raise ReadError("not valid XML: there is more after the root element has ended", extra.span)
            return element
        open_tags[-1][1].append(element)
    if open_tags:
        raise ReadError(f"not valid XML: <{open_tags[-1][0].name}> is never closed", open_tags[-1][0].span)
    raise ReadError("not valid XML: there is no element in the file", Span(0, 0))


def _content(text: str, inner: Span) -> Scalar:
    """Return an element's text, without comments and with CDATA as it stands."""
    stretches, at = [], inner.start
    for remark in _REMARK.finditer(text, inner.start, inner.end):
        stretches.append((Span(at, remark.start()), html.unescape(text[at : remark.start()])))
        if remark["data"] is not None:
            stretches.append((Span(*remark.span("data")), remark["data"]))
        at = remark.end()
    stretches.append((Span(at, inner.end), html.unescape(text[at : inner.end])))
    filled = [span for span, words in stretches if words.strip()] or [inner]
    return Scalar(Span(filled[0].start, filled[-1].end), "".join(words for _, words in stretches).strip())


class XmlEditor(Editor):
    def add_entry(self, table: Table, key: str, value: str) -> Edit | None:
        """Adds an attribute, unless the element keeps all of its values in children."""
        own = [entry.span.end for entry in table.entries.values() if table.span.holds(entry.span)]
        if own:
            quote = self.text[max(own)]
            return insertion(max(own) + 1, f" {key}={quote}{value}{quote}")
        members = members_of(table)
        return self.after(members[-1].span, f"<{key}>{value}</{key}>") if members else None

    def after(self, member: Span, text: str) -> Edit:
        return insertion(member.end, (self.own_line(member) or " ") + text)

    def remove(self, entry: Entry, entries: Sequence[Entry], table: Table) -> Edit:
        return Edit(Span(len(self.text[: entry.span.start].rstrip()), entry.span.end + 1), "")

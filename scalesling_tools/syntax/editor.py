"""Edits a file by replacing spans of its text. It is never loaded and dumped, so all the rest survives."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from scalesling_tools.model.numbers import in_full
from scalesling_tools.model.source import LINE_END, Edit, Source, Span, Typed
from scalesling_tools.syntax.code import Term
from scalesling_tools.syntax.nodes import Entry, Items, Node, Table

_COMMA_ENDS_LINE = re.compile(r"[ \t]*,[ \t]*(?:(?:#|//)[^\r\n]*)?(?=[\r\n])")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
ABSENT = "is not in the file, and cannot be added to it"


class NumberChange(NamedTuple):
    """A request to set one number in a file."""

    number: float
    typed: Typed | None
    """None where the file leaves the value out."""
    holder: Node | None = None
    """The mapping, list or row that has the value, or that would, under the key or position `step`."""
    step: str = ""


def edited(source: Source, edits: Iterable[Edit]) -> Source:
    stretches: list[str] = []
    at = 0
    for span, text in sorted(edits, key=lambda edit: edit.span):
        stretches += (source.text[at : span.start], text)
        at = max(at, span.end)
    return replace(source, text="".join(stretches) + source.text[at:])


def typed_number(typed: Typed) -> float:
    return float(typed.text.replace(",", "."))


def numeral(number: float, like: str = "", mark: str = ".") -> str:
    """A number in the style of the one that it replaces. Never an exponent, which some loaders take for text."""
    whole, _, decimals = in_full(number).partition(".")
    old_decimals = like.strip().partition(mark)[2]
    if old_decimals.isdigit() and old_decimals.endswith("0"):
        decimals = decimals.ljust(len(old_decimals), "0")
    return whole + (mark + decimals if decimals else "")


def term_edits(text: str, term: Term, number: float) -> list[Edit]:
    """Give a literal another number. `a - 5` becomes `a + 2`, and not `a - -2`."""
    like = text[term.span.start : term.span.end]
    mark = "," if "," in like else "."
    if number < 0 and term.operator:
        opposite = "+" if text[term.operator.start] == "-" else "-"
        return [Edit(term.operator._replace(file=term.span.file), opposite), Edit(term.span, numeral(-number, like))]
    return [Edit(term.span, numeral(number, like, mark))]


def insertion(at: int, text: str) -> Edit:
    return Edit(Span(at, at), text)


class Editor:
    """Edits JSON. Each other syntax overrides what it lays out differently."""

    decimal_mark = "."

    def __init__(self, source: Source, root: Node) -> None:
        self.source, self.root, self.text = source, root, source.text
        # For a syntax in which values are shared: the file's levels, and all that is read from them.
        self.levels: Sequence[Node] = ()
        self.values_read: Callable[[], Iterable[Node]] = tuple

    def owns(self, span: Span) -> bool:
        """Whether what is typed here belongs to one level alone."""
        return True

    def set_numbers(self, changes: Sequence[NumberChange]) -> tuple[list[Edit], Mapping[int, str]]:
        """The edits; and for each change that cannot be made, by its place in the list, what is true of its value."""
        edits = [
            self.set_number(change.typed, change.number) if change.typed else self.add(change) for change in changes
        ]
        return list(filter(None, edits)), {rank: ABSENT for rank, edit in enumerate(edits) if edit is None}

    def set_number(self, typed: Typed, number: float) -> Edit:
        """Replace a number's digits only, so that quotes, tags and anchors stay."""
        text, digits = numeral(number, typed.text, self.decimal_mark), typed.text.strip()
        found = self.text.rfind(digits, typed.span.start, typed.span.end)
        if typed.span != typed.home or found < 0:
            return Edit(typed.span, text)
        return Edit(Span(found, found + len(digits)), text)

    def add(self, change: NumberChange) -> Edit | None:
        """Insert a value that the file leaves out."""
        holder, text = change.holder, numeral(change.number, change.typed.text if change.typed else "")
        if isinstance(holder, Items) and holder.items and change.step == str(len(holder.items)):
            return self.after(holder.items[-1].span, text)
        return self.add_entry(holder, change.step, text) if isinstance(holder, Table) else None

    def add_entry(self, table: Table, key: str, value: str) -> Edit | None:
        if not table.entries:
            return insertion(table.span.start + 1, f'"{key}": {value}')
        last = max(table.entries.values(), key=lambda entry: entry.span)
        return self.after(last.span, f'"{key}"{self.text[last.key.span.end : last.value.span.start]}{value}')

    def after(self, member: Span, text: str) -> Edit:
        """Add to a list or a mapping after one of its members, laid out as that member is."""
        own_line = self.own_line(member)
        if own_line and (rest := _COMMA_ENDS_LINE.match(self.text, member.end)):
            return insertion(rest.end(), f"{own_line}{text},")
        return insertion(member.end, f",{own_line or (' ' if ', ' in self.text else '')}{text}")

    def remove(self, entry: Entry, entries: Sequence[Entry], table: Table) -> Edit:
        """Take one of a table's remaining `entries` out, with the separator that goes with it."""
        own = sorted(other.span for other in entries if table.span.holds(other.span))
        rank = own.index(entry.span)
        if rank + 1 < len(own):
            return Edit(Span(entry.span.start, own[rank + 1].start), "")
        return Edit(Span(own[rank - 1].end, entry.span.end), "") if rank else Edit(table.span, "{}")

    def as_copy(self, text: str) -> str:
        """A record's text, fit to stand in the file a second time."""
        return text

    @cached_property
    def newline(self) -> str:
        first = LINE_END.search(self.text)
        return first[0] if first else "\n"

    def own_line(self, member: Span) -> str | None:
        """The line break and indentation before a member that starts its line."""
        lead = self.before_on_line(member.start)
        return None if lead.strip() else self.newline + lead

    def before_on_line(self, offset: int) -> str:
        return self.text[offset - self.source.position(offset)[1] + 1 : offset]

    def line_end(self, offset: int) -> int:
        rest = _REST_OF_LINE.match(self.text, offset)
        return rest.end() if rest else offset

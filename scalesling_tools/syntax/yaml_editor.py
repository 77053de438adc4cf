"""Edits YAML, in which an alias may share one value among several users."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property

from scalesling_tools.model.source import Edit, Span, Typed
from scalesling_tools.syntax.editor import ABSENT, Editor, NumberChange, insertion
from scalesling_tools.syntax.nodes import Table, scalars_in

_ANCHOR = re.compile(r"""("(?:[^"\\]|\\.)*"|'[^']*')|(?<![^\s\[{,])&[^\s\[\]{},]+[ \t]*""")
_ANCHOR_NAME = re.compile(r"&[^\s\[\]{},]+")


class YamlEditor(Editor):
    @cached_property
    def _uses(self) -> Counter[Span]:
        """How many times aliases and merges use each value."""
        return Counter(node.home or node.span for node in scalars_in(self.root)) if "*" in self.text else Counter()

    def set_numbers(self, changes: Sequence[NumberChange]) -> tuple[list[Edit], Mapping[int, str]]:
        """A shared value is changed at its anchor only if every user needs the same change."""
        users: dict[Span | None, list[int]] = {}
        for rank, change in enumerate(changes):
            users.setdefault(change.typed and change.typed.home, []).append(rank)
        edits, refusals = [], {}
        for home, ranks in users.items():
            number, typed, *_ = changes[ranks[0]]
            alike = all(changes[rank].number == number for rank in ranks)
            if home and typed and alike and len(ranks) == max(1, self._uses[home]):
                edits.append(self.set_number(typed._replace(span=home), number))
                continue
            for rank in ranks:
                if edit := self._own_value(changes[rank]):
                    edits.append(edit)
                else:
                    refusals[rank] = self._shared(typed) if typed else ABSENT
        return edits, refusals

    def _own_value(self, change: NumberChange) -> Edit | None:
        """Give one user of a value a value of its own. The one that holds the anchor cannot have it."""
        if change.holder is None:
            return None
        typed, record = change.typed, change.holder.span
        if self.text[record.start] == "*" or (self.text[record.start] == "&" and self._is_aliased(record)):
            return None
        if typed and record.holds(typed.span):
            return None if typed.span == typed.home else self.set_number(typed, change.number)
        return self.add(change)

    def _is_aliased(self, record: Span) -> bool:
        anchor = self.text[record.start + 1 : record.end].split(maxsplit=1)[0]
        return f"*{anchor}" in self.text

    def _shared(self, typed: Typed) -> str:
        """The anchor is on the value itself, or else on something that holds it."""
        anchors = _ANCHOR_NAME.findall(self.text, 0, typed.home.end)
        name = next((anchor for anchor in reversed(anchors) if f"*{anchor[1:]}" in self.text), "")
        return f"is shared through the YAML anchor `{name}`, so changing it would change what uses that alias"

    def add_entry(self, table: Table, key: str, value: str) -> Edit:
        span = table.span
        if self.text[span.end - 1] == "}" and self.text[span.start : span.end].partition("{")[0].count(":") == 0:
            end = len(self.text[: span.end - 1].rstrip(", \t\r\n"))
            return insertion(end, f"{', ' if table.entries else ''}{key}: {value}")
        own = [entry.key.span.start for entry in table.entries.values() if span.holds(entry.key.span)]
        indent = " " * len(self.before_on_line(min(own, default=span.start)))
        return insertion(self.line_end(span.end), f"{self.newline}{indent}{key}: {value}")

    def after(self, member: Span, text: str) -> Edit:
        dash = len(self.text[: member.start].rstrip()) - 1
        if self.text[dash] != "-":
            return super().after(member, text)
        lead = self.before_on_line(dash) + self.text[dash : member.start]
        return insertion(self.line_end(member.end), self.newline + lead + text)

    def as_copy(self, text: str) -> str:
        return _ANCHOR.sub(lambda match: match[1] or "", text)

"""Changing a level by replacing spans of its text. It is never loaded and dumped, so all the rest survives."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from scalesling_tools.model.level import Level, LevelObject, Syntax
from scalesling_tools.model.numbers import in_full
from scalesling_tools.model.source import LINE_END, Source, Span, Typed
from scalesling_tools.readers.fields import as_table
from scalesling_tools.readers.identities import identities_in
from scalesling_tools.syntax.json import parse_json
from scalesling_tools.syntax.nodes import Entry, Node, Table, members_of
from scalesling_tools.syntax.xml import Tag, TagKind, xml_tags
from scalesling_tools.syntax.yaml import parse_yaml, shared_values

_REST_OF_LINE = re.compile(r"[^\r\n]*")
_COMMA_ENDS_LINE = re.compile(r"[ \t]*,[ \t]*(?:(?:#|//)[^\r\n]*)?(?=[\r\n])")
_ANCHOR = re.compile(r"""("(?:[^"\\]|\\.)*"|'[^']*')|(?<![^\s\[{,])&[^\s\[\]{},]+[ \t]*""")
_ANCHOR_NAME = re.compile(r"&[^\s\[\]{},]+")

ValueKey = tuple[int, str]
"""An object's index and one of its native keys."""


class Edit(NamedTuple):
    span: Span
    text: str


class UnwritableError(Exception):
    """A change that the file has no safe way to hold."""

    def __init__(self, reason: str, keys: Iterable[ValueKey] = ()) -> None:
        super().__init__(reason)
        self.keys = frozenset(keys)


def edited(source: Source, edits: Iterable[Edit]) -> Source:
    parts: list[str] = []
    at = 0
    for (start, end), text in sorted(edits, key=lambda edit: edit.span):
        parts += (source.text[at:start], text)
        at = max(at, end)
    return replace(source, text="".join(parts) + source.text[at:])


def typed_number(typed: Typed) -> float:
    return float(typed.text.replace(",", "."))


class Editor:
    def __init__(self, level: Level) -> None:
        self._level = level
        self._text = level.source.text

    @cached_property
    def _uses(self) -> dict[Span, int]:
        aliased = self._level.syntax is Syntax.YAML and "*" in self._text
        return shared_values(parse_yaml(self._text)) if aliased else {}

    @cached_property
    def _newline(self) -> str:
        first = LINE_END.search(self._text)
        return first[0] if first else "\n"

    def set_numbers(self, numbers: Mapping[ValueKey, float]) -> list[Edit]:
        """`numbers` are in the file's own terms."""
        objects = self._level.objects
        if absent := [(index, key) for index, key in numbers if key not in objects[index].origin.values]:
            raise UnwritableError(
                f"{objects[absent[0][0]].label} has no `{absent[0][1]}` of its own in the file", absent
            )
        users: dict[Span, list[ValueKey]] = {}
        for index, key in numbers:
            users.setdefault(objects[index].origin.values[key].home, []).append((index, key))

        edits, stuck = [], []
        for home, keys in users.items():
            first = objects[keys[0][0]].origin.values[keys[0][1]]
            if len(keys) == self._uses.get(home, 1) and len({numbers[key] for key in keys}) == 1:
                edits.append(self._number(first._replace(span=home), numbers[keys[0]]))
                continue
            for index, key in keys:
                if edit := self._own_value(objects[index], key, numbers[index, key]):
                    edits.append(edit)
                else:
                    stuck.append((index, key))
        if stuck:
            item, key = objects[stuck[0][0]], stuck[0][1]
            raise UnwritableError(f"the `{key}` of {item.label} {self._shared(item.origin.values[key])}", stuck)
        return edits

    def _shared(self, typed: Typed) -> str:
        """The anchor is on the value itself, or else on something that holds it."""
        anchors = _ANCHOR_NAME.findall(self._text, 0, typed.home.end)
        name = next((anchor for anchor in reversed(anchors) if f"*{anchor[1:]}" in self._text), "")
        return f"is shared through the YAML anchor `{name}`, so changing it would change what uses that alias"

    def _own_value(self, item: LevelObject, key: str, number: float) -> Edit | None:
        """Give one user of a shared value a value of its own. The one that holds the anchor cannot have it."""
        typed, record = item.origin.values[key], item.origin.span
        if self._text[record.start] == "*" or (self._text[record.start] == "&" and self._is_aliased(record)):
            return None
        if record.holds(typed.span):
            return None if typed.span == typed.home else self._number(typed, number)
        entry = f"{key}: {_numeral(number, typed.text, self._level.decimal_mark)}"
        if self._text[record.end - 1] == "}":
            end = len(self._text[: record.end - 1].rstrip(", \t\r\n"))
            return Edit(Span(end, end), f", {entry}")
        end = self._line_end(record.end)
        return Edit(Span(end, end), self._newline + " " * len(self._before_on_line(record.start)) + entry)

    def _is_aliased(self, record: Span) -> bool:
        anchor = self._text[record.start + 1 : record.end].split(maxsplit=1)[0]
        return f"*{anchor}" in self._text

    def _number(self, typed: Typed, number: float) -> Edit:
        """Only the digits are replaced, so quotes, tags and anchors stay."""
        numeral, digits = _numeral(number, typed.text, self._level.decimal_mark), typed.text.strip()
        found = self._text.rfind(digits, *typed.span)
        if typed.span != typed.home or found < 0:
            return Edit(typed.span, numeral)
        return Edit(Span(found, found + len(digits)), numeral)

    def set_anchor(self, typed: Typed, number: float, follows: ValueKey) -> Edit:
        """One coordinate of a joint, which has to follow a coordinate of an object."""
        if typed.home in self._uses:
            raise UnwritableError(
                f"a joint of {self._level.objects[follows[0]].label} {self._shared(typed)}", [follows]
            )
        return self._number(typed, number)

    def set_stars(self, thresholds: Sequence[int]) -> list[Edit]:
        stars = self._level.stars
        assert stars is not None
        span, typed = stars.origin.span, list(stars.origin.values.values())
        if len(typed) < len(stars.thresholds):
            raise UnwritableError("a threshold comes from the mapping, and is no number in the file")
        factors = [*stars.factors, *(stars.factors[-1:] or [Fraction(1)]) * len(thresholds)]
        numbers = [float(threshold / factor) for threshold, factor in zip(thresholds, factors, strict=False)]
        if self._text[span.start] == "*":
            return [Edit(span, f"[{', '.join(map(in_full, numbers))}]")]
        if len(typed) > len(thresholds):
            raise UnwritableError(
                f"the file has {len(typed)} stars and the config {len(thresholds)}, and none is ever deleted"
            )
        edits = []
        for old, new in zip(typed, numbers, strict=False):
            if typed_number(old) != new:
                if old.span in self._uses:
                    raise UnwritableError(f"a threshold {self._shared(old)}")
                edits.append(self._number(old, new))
        added = [in_full(number) for number in numbers[len(typed) :]]
        if not typed:
            start = self._text.index("[", span.start) + 1
            edits.append(Edit(Span(start, start), ", ".join(added)))
        else:
            edits += [self._after(typed[-1].span, numeral) for numeral in added]
        return edits

    def identities(self, item: LevelObject) -> dict[str, tuple[Table, Entry]]:
        """The game's own keys that a copy of this object must not repeat."""
        if self._level.syntax is Syntax.XML:
            records: list[Node] = [tag.attributes for tag in takewhile(self._is_among_objects, xml_tags(self._text))]
        else:
            root = parse_yaml(self._text) if self._level.syntax is Syntax.YAML else parse_json(self._text, [])
            records = members_of(as_table(root, "the level").entries["objects"].value)
        return identities_in(next(record for record in records if record.span == item.origin.span), records)

    def _is_among_objects(self, tag: Tag) -> bool:
        return tag.name.lower() != "gameobjects" or tag.kind is not TagKind.CLOSING

    def _removal(self, table: Table, entry: Entry) -> Edit:
        """Of one key and its value, with the separator that goes with it."""
        if self._level.syntax is Syntax.XML:
            return Edit(Span(len(self._text[: entry.span.start].rstrip()), entry.span.end + 1), "")
        own = sorted(each.span for each in table.entries.values() if table.span.holds(each.span))
        rank = own.index(entry.span)
        if rank + 1 < len(own):
            return Edit(Span(entry.span.start, own[rank + 1].start), "")
        return Edit(Span(own[rank - 1].end, entry.span.end), "") if rank else Edit(table.span, "{}")

    def copy_object(self, item: LevelObject, new_id: str | None) -> Edit:
        """A second record just like this one, but for its identities, straight after it."""
        record, edits = item.origin.span, []
        for path, (table, entry) in self.identities(item).items():
            if not (record.holds(entry.span) and table.span.holds(entry.span)):
                raise UnwritableError(f"a copy of {item.label} would inherit its `{path}`, which must be its own")
            edits.append(self._removal(table, entry))
            # Without this entry, the next removal reaches over it, and leaves no separator behind.
            del table.entries[entry.key.text]
        if new_id is not None:
            old = item.origin.values["id"]
            found = self._text.rfind(old.text, *old.span)
            if not record.holds(old.span) or found < 0:
                raise UnwritableError(f"the id of {item.label} is not typed in a way that can be copied")
            edits.append(Edit(Span(found, found + len(old.text)), new_id))
        changed = edited(self._level.source, edits).text
        own = Source("", changed[record.start : record.end + len(changed) - len(self._text)])
        if self._level.syntax is not Syntax.YAML:
            return self._after(record, own.text)
        return self._after(record, _ANCHOR.sub(lambda match: match[1] or "", own.text))

    def _after(self, member: Span, text: str) -> Edit:
        """Add to a list after one of its members, laid out as that member is."""
        lead = self._before_on_line(member.start)
        own_line = self._newline + lead if not lead.strip() else None
        if self._level.syntax is Syntax.XML:
            return Edit(Span(member.end, member.end), (own_line or " ") + text)
        dash = len(self._text[: member.start].rstrip()) - 1
        if self._level.syntax is Syntax.YAML and self._text[dash] == "-":
            end = self._line_end(member.end)
            return Edit(
                Span(end, end), self._newline + self._before_on_line(dash) + self._text[dash : member.start] + text
            )
        if own_line and (rest := _COMMA_ENDS_LINE.match(self._text, member.end)):
            return Edit(Span(rest.end(), rest.end()), f"{own_line}{text},")
        space = " " if ", " in self._text else ""
        return Edit(Span(member.end, member.end), f",{own_line or space}{text}")

    def _before_on_line(self, offset: int) -> str:
        return self._text[offset - self._level.source.position(offset)[1] + 1 : offset]

    def _line_end(self, offset: int) -> int:
        rest = _REST_OF_LINE.match(self._text, offset)
        return rest.end() if rest else offset


def _numeral(number: float, like: str, mark: str) -> str:
    """A number in the style of the one that it replaces. Never an exponent, which some loaders take for text."""
    text = in_full(number)
    whole, _, decimals = text.partition(".")
    old_decimals = like.strip().partition(mark)[2]
    if old_decimals.isdigit() and old_decimals.endswith("0"):
        decimals = decimals.ljust(len(old_decimals), "0")
    return whole + (mark + decimals if decimals else "")

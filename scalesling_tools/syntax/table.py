"""Parses delimited text into nodes, as people and spreadsheets save it. The csv module keeps no positions."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from scalesling_tools.model.source import FILE_START, Edit, Source, Span
from scalesling_tools.syntax.editor import Editor, NumberChange, numeral
from scalesling_tools.syntax.format_notes import FormatNotes
from scalesling_tools.syntax.nodes import Element, Entry, Items, Node, ReadError, Scalar, text_of
from scalesling_tools.syntax.spelling import suggestion

DELIMITERS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}

_SKIPPED_LINE = re.compile(r"[ \t]*(?:\"?#|//|sep=)[^\r\n]*(?:\r\n|\r|\n|$)")
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_COMMA_NUMBER = re.compile(r"[-+]?\d+,\d+")
_POINT_NUMBER = re.compile(r"[-+]?\d*\.\d+")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")
_HUNDREDS = re.compile(r"[-+]?\d{3}(?:,\d+)?")
_HEADING = re.compile(r"\[?[^\W\d][\w -]*[\]:]?")
_AROUND_A_HEADING = '#/[]:=-",; \t\r\n'
_SAMPLED_LINES = 50


class ParsedTable(NamedTuple):
    rows: Items
    decimal_mark: str
    delimiter: str
    columns: list[str]
    """The header's, if one was looked for."""


class TableEditor(Editor):
    def __init__(self, source: Source, table: ParsedTable) -> None:
        super().__init__(source, table.rows)
        self._table, self.decimal_mark = table, table.decimal_mark

    def add(self, change: NumberChange) -> Edit | None:
        """Fill an empty cell, or one past the end of its row."""
        row, (*_, delimiter, columns) = change.holder, self._table
        name = column_name(change.step)
        position = int(name) if name.isdigit() else columns.index(name) if name in columns else None
        if not isinstance(row, Element) or position is None or (position > len(row.members) and not columns):
            return None
        text = numeral(change.number, mark=self.decimal_mark)
        if position < len(row.members):
            return Edit(row.members[position].span, text)
        end = row.span.end + self.text.startswith('"', row.span.end)
        wanted = position - len(row.members) + 1
        there = len(self.text[end : end + wanted]) - len(self.text[end : end + wanted].lstrip(delimiter))
        return Edit(Span(end + there, end + there), delimiter * (wanted - there) + text)


def column_name(text: str) -> str:
    """Headers are matched without regard to case, spaces or underscores."""
    return re.sub(r"[\s_]+", "", text).casefold()


def parse_table(text: str, format_notes: FormatNotes, usual: str, columns: Collection[str] = ()) -> ParsedTable:
    """Parse a table.

    `usual` names the game's delimiter. With `columns`, the rows start after the header that has them.
    """
    name = delimiter_of(text, usual)
    rows = list(_rows(text, DELIMITERS[name]))
    if name != usual and rows:
        message = f"the columns are divided by {name}s, and the game's loader may expect {usual}s"
        format_notes.note(
            "delimiter", message, f"save it with {usual}s, or set `delimiter: {name}` in the mapping", rows[0].span
        )
    header, rows = _under_header(rows, columns, format_notes) if columns else ([], rows)
    cells = [cell for row in rows for cell in row.members if isinstance(cell, Scalar)]
    commas = any(_COMMA_NUMBER.fullmatch(cell.text) for cell in cells)
    points = [cell for cell in cells if _POINT_NUMBER.fullmatch(cell.text)]
    if name == "semicolon" and points and _points_may_mark_thousands(points, cells):
        typed = points[0].text
        message = f"`{typed}` was read as {float(typed):g}, but a spreadsheet that saves semicolons marks thousands so"
        format_notes.note("thousands", message, f"if it means {typed.replace('.', '')}, write that", points[0].span)
    # With both marks in one file, or between commas, a comma in a number is left to be refused.
    decimal_comma = commas and name != "comma" and not points
    return ParsedTable(Items(Span(0, len(text)), list(rows)), "," if decimal_comma else ".", DELIMITERS[name], header)


def _points_may_mark_thousands(points: list[Scalar], cells: list[Scalar]) -> bool:
    """Every point has three digits after it, and other numbers come near a thousand."""
    return all(_THOUSANDS.fullmatch(cell.text) for cell in points) and any(
        _HUNDREDS.fullmatch(cell.text) for cell in cells
    )


def delimiter_of(text: str, usual: str = "comma") -> str:
    lines = [line for line in _QUOTED.sub("", text).splitlines() if line.strip() and not _SKIPPED_LINE.match(line)]
    counts = {name: sum(mark in line for line in lines[:_SAMPLED_LINES]) for name, mark in DELIMITERS.items()}
    # Commas may be decimal ones and spaces mere padding, so any other mark that is on most lines comes first.
    for name in ("semicolon", "tab", "bar"):
        padding = name == "tab" and ",\t" in text
        if counts[name] and 2 * counts[name] >= counts["comma"] and not padding:
            return name
    commas = counts["comma"] and usual != "space" and 3 * counts["comma"] > counts["space"]
    return "comma" if commas else "space" if counts["space"] else usual


def _rows(text: str, delimiter: str) -> Iterator[Element]:
    padding = "[ \xa0]*" if delimiter == "\t" else "[ \t\xa0]*"
    mark = re.escape(delimiter)
    cell = re.compile(rf'{padding}(?:"(?P<quoted>(?:[^"]|"")*+)"{padding}|(?P<plain>[^{mark}"\r\n][^{mark}\r\n]*+)|)')
    at, section = 0, ""
    while at < len(text):
        if skipped := _SKIPPED_LINE.match(text, at):
            at, section = skipped.end(), skipped[0].strip(_AROUND_A_HEADING)
            continue
        cells: list[Node] = []
        while match := cell.match(text, at):
            group = "plain" if match["quoted"] is None else "quoted"
            value = (match[group] or "").replace('""', '"')
            start = match.start(group) if match[group] is not None else match.end()
            cells.append(Scalar(Span(start, start + len((match[group] or "").rstrip())), value.strip()))
            at = match.end()
            if text.startswith(delimiter, at):
                at += 1
            elif at >= len(text) or text[at] in "\r\n":
                break
            elif delimiter != " " or text[at] == '"':
                raise ReadError("a quote is never closed, or text follows it", Span(at, at + 1))
        at += 1
        while cells and cells[-1].span.start == cells[-1].span.end:
            cells.pop()
        if cells:
            row = Element(Span(cells[0].span.start, cells[-1].span.end), {}, members=cells)
            row.section = section = text_of(cells[0]).strip(_AROUND_A_HEADING) if is_heading(row) else section
            yield row


def is_heading(node: Node) -> bool:
    """Whether it is a row such as `[blocks]` or `blocks:`."""
    cells = node.members if isinstance(node, Element) and not node.name else []
    return len(cells) == 1 and bool(_HEADING.fullmatch(text_of(cells[0])))


def _under_header(
    rows: list[Element], columns: Collection[str], format_notes: FormatNotes
) -> tuple[list[str], list[Element]]:
    wanted = set(map(column_name, columns))
    headings = [[cell for cell in row.members if isinstance(cell, Scalar)] for row in rows[:_SAMPLED_LINES]]
    names = [[column_name(cell.text) for cell in cells] for cells in headings]
    rank = max(range(len(names)), key=lambda rank: len(wanted.intersection(names[rank])), default=None)
    if rank is None:
        raise ReadError("the file has no rows", FILE_START)
    if missing := sorted(wanted.difference(names[rank])):
        raise ReadError(
            f"the header has no column `{missing[0]}`; {suggestion(missing[0], names[rank])}", rows[rank].span
        )
    for position, name in enumerate(names[rank]):
        if name and name in names[rank][:position]:
            raise ReadError(f"the column `{name}` is given twice", headings[rank][position].span)
    if rank:
        message = "there is text above the header, which the game's loader may take for the header"
        format_notes.note("title", message, "remove it", rows[0].span)
    for row in rows[rank + 1 :]:
        if len(row.members) > len(names[rank]):
            cause = (
                f"this row has {len(row.members)} cells and the header {len(names[rank])}; is a comma a decimal one?"
            )
            raise ReadError(cause, row.span)
        row.entries.update(zip(names[rank], map(Entry, headings[rank], row.members), strict=False))
    return names[rank], rows[rank + 1 :]

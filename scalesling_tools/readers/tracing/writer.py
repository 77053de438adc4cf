"""Writes a fix for a level of the running game into the records that its bodies came from."""

import math
import re
from collections.abc import Mapping, Sequence
from pathlib import PurePath

from scalesling_tools.model.level import Level, Writer
from scalesling_tools.model.moves import Move, UnwritableError
from scalesling_tools.model.numbers import in_full
from scalesling_tools.model.objects import LevelObject
from scalesling_tools.model.shapes import Box
from scalesling_tools.model.source import FILE_START, Edit, Source, Span
from scalesling_tools.readers.tracing.records import Number
from scalesling_tools.readers.tracing.traces import Trace, Traced
from scalesling_tools.syntax.code import Term
from scalesling_tools.syntax.documents import SCRIPT_SUFFIXES, Expectation, parse_document
from scalesling_tools.syntax.editor import Editor, edited, term_edits
from scalesling_tools.syntax.format_notes import FormatNotes
from scalesling_tools.syntax.literals import GRAMMARS
from scalesling_tools.syntax.nodes import Items
from scalesling_tools.syntax.table import delimiter_of

_LAST_TERM = re.compile(r"(?:([-+])|:)\s*(\d+(?:\.\d+)?)$")


class TracedWriter(Writer):
    """`ranks` has each object's place in the recording."""

    adds_records = True

    def __init__(self, trace: Trace, ranks: Sequence[int]) -> None:
        self._trace, self._ranks = trace, ranks

    def move(self, level: Level, moves: Mapping[int, Move], decimals: int) -> list[Edit]:
        edits = []
        for index, move in moves.items():
            item, traced = level.objects[index], self._traced(level.objects[index])
            if move.turn:
                raise UnwritableError(f"{item.label} would have to turn, which is not written", [(index, "angle")])
            for axis, step in self._steps(level, move, decimals).items():
                number = traced.record.numbers[getattr(traced.layout, axis)]
                if not number.term:
                    wanted = f"make it {in_full(number.value + step)}, not {in_full(number.value)}"
                    cause = f"the `{axis}` of {item.label} has no number of its own to change: {wanted}"
                    raise UnwritableError(cause, [(index, axis)])
                edits += changed(level.sources, number, step)
        return edits

    def add_like(self, level: Level, item: LevelObject, move: Move, shape: Box, decimals: int) -> list[Edit]:
        traced = self._traced(item)
        record, layout = traced.record, traced.layout
        if not record.is_listed:
            raise UnwritableError(f"{item.label} is no member of a plain list, so no record is added beside it")
        steps = {getattr(layout, axis): step for axis, step in self._steps(level, move, decimals + 1).items()}
        assert isinstance(item.shape, Box)
        for side, key in (("w", layout.w), ("h", layout.h)):
            if not math.isclose(ratio := getattr(shape, side) / getattr(item.shape, side), 1):
                if not (key and traced.size):
                    raise UnwritableError(f"the post must be another length than {item.label}, which has no size typed")
                steps[key] = round(record.numbers[key].value * (ratio - 1), 6)
        source, edits = level.sources[record.span.file], []
        for key, step in steps.items():
            if record.numbers[key].term:
                edits += changed(level.sources, record.numbers[key], step)
            elif key in record.members:
                edits += _member_changed(source, key, record.members[key], step)
            else:
                raise UnwritableError(f"the `{key}` of {item.label} has no number of its own to change in a copy")
        text, editor = edited(source, edits).text, _editor_of(source)
        copy = text[record.span.start : record.span.end + len(text) - len(source.text)]
        span, addition = editor.after(record.span, editor.as_copy(copy))
        return [Edit(span._replace(file=source.path), addition)]

    def set_stars(self, level: Level, thresholds: Sequence[int]) -> list[Edit]:
        assert self._trace.stars
        if len(numbers := self._trace.stars.numbers) != len(thresholds):
            raise UnwritableError(f"the level has {len(numbers)} stars, and the config {len(thresholds)}")
        stale = [(number, new) for number, new in zip(numbers, thresholds, strict=True) if number.value != new]
        if not all(number.term for number, _ in stale):
            raise UnwritableError("a threshold has no number of its own to change")
        return [edit for number, new in stale for edit in changed(level.sources, number, new - number.value)]

    def _traced(self, item: LevelObject) -> Traced:
        if traced := self._trace.bodies.get(self._ranks[item.index]):
            return traced
        cause = f"{item.label} was not traced to numbers in the game's files"
        raise UnwritableError(cause, [(item.index, "x"), (item.index, "y")])

    def _steps(self, level: Level, move: Move, decimals: int) -> dict[str, float]:
        """How much a record's x and y change."""
        across, down = self._trace.scale
        decimals += max(0, math.ceil(math.log10(abs(across))))
        steps = {"x": move.dx / across, "y": move.dy / down * (-1 if level.notation.y_up else 1)}
        return {axis: round(step, decimals) for axis, step in steps.items() if round(step, decimals)}


def changed(sources: Mapping[str, Source], number: Number, step: float) -> list[Edit]:
    assert number.term
    term = number.term
    return term_edits(sources[term.span.file].text, term, round(term.number + term.sense * step, 9))


def _member_changed(source: Source, key: str, member: Span, step: float) -> list[Edit]:
    """Shift a member in a helper, as from `x` to `x: x + 94`, or from `y: FLOOR - 24` to `y: FLOOR - 30`."""
    text = source.text[member.start : member.end]
    if last := _LAST_TERM.search(text):
        sign = Span(member.start + last.start(1), member.start + last.end(1), member.file) if last[1] else None
        term = Term(
            member._replace(start=member.start + last.start(2)), float(last[2]), -1 if last[1] == "-" else 1, sign
        )
        return term_edits(source.text, term, round(term.number + term.sense * step, 9))
    named = f"{key}: {text}" if text == key else text
    return [Edit(member, f"{named} {'-' if step < 0 else '+'} {in_full(abs(step))}")]


def _editor_of(source: Source) -> Editor:
    """A list in code is laid out as one in JSON is."""
    if PurePath(source.path).suffix.lower() in (*SCRIPT_SUFFIXES, *GRAMMARS, ".html"):
        return Editor(source, Items(FILE_START, []))
    return parse_document(source, FormatNotes(), Expectation(delimiter=delimiter_of(source.text))).editor

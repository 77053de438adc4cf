"""Writes fixes into a level whose objects are records of numbers, in any syntax."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from scalesling_tools.geometry.poses import Pose
from scalesling_tools.model.level import Level, Writer
from scalesling_tools.model.moves import Move, UnwritableError, ValueKey
from scalesling_tools.model.numbers import in_full
from scalesling_tools.model.objects import LevelObject
from scalesling_tools.model.shapes import Vec
from scalesling_tools.model.source import Edit, Span, Typed
from scalesling_tools.model.tolerances import DEGREE_DECIMALS
from scalesling_tools.readers.identities import identities_in
from scalesling_tools.syntax.editor import Editor, NumberChange, edited, insertion, typed_number
from scalesling_tools.syntax.nodes import Node


class Frame(NamedTuple):
    """How an object's numbers in the file follow its pose."""

    down: int = 1
    angle_per_degree: float = 1
    arm: Vec = (0, 0)
    """From the object's x, y to the point that the file gives, if that point turns with the object."""

    def steps(self, angle: float, move: Move) -> dict[str, float]:
        (old,), (new,) = (Pose(0, 0, angle + turn).to_level([self.arm]) for turn in (0, move.turn))
        return {
            "x": move.dx + (new[0] - old[0]),
            "y": self.down * (move.dy + (new[1] - old[1])),
            "angle": self.angle_per_degree * move.turn,
        }

    def changes(
        self, angle: float, move: Move, values: Mapping[str, Typed], slot: "Callable[[str], Slot]", decimals: int
    ) -> Iterator[tuple[str, NumberChange]]:
        steps = self.steps(angle, move)
        # A box by two corners moves both.
        for key, step in (steps | {f"{axis}2": steps[axis] for axis in "xy" if f"{axis}2" in values}).items():
            places = angle_decimals(self.angle_per_degree) if key == "angle" else decimals
            if round(step, places):
                (holder, name, default, factor), typed = slot(key), values.get(key)
                number = typed_number(typed) + step / factor if typed else (default + step) / factor
                places += max(0, math.ceil(math.log10(abs(factor))))
                yield key, NumberChange(round(number, places), typed, holder, name)


class Slot(NamedTuple):
    """Where one of an object's numbers is in its record, or would go."""

    holder: Node | None
    step: str
    default: float
    """The value that the object has if the file gives none."""
    factor: float = 1
    """What the file's number is multiplied by."""


class RecordWriter(Writer):
    """Edits the numbers of records. By default it uses the native format's keys and axes."""

    def __init__(self, editor: Editor, records: Sequence[Node]) -> None:
        self.editor, self.records = editor, records

    def frame(self, item: LevelObject) -> Frame:
        return Frame()

    def slot(self, item: LevelObject, key: str) -> Slot:
        return Slot(self.records[item.index], key, 0)

    def move(self, level: Level, moves: Mapping[int, Move], decimals: int) -> list[Edit]:
        changes = [
            ((index, key), change)
            for index, move in moves.items()
            for key, change in self.changes_for(level.objects[index], move, decimals)
        ]
        return self.written(level, changes)

    def changes_for(self, item: LevelObject, move: Move, decimals: int) -> Iterator[tuple[str, NumberChange]]:
        return self.frame(item).changes(item.angle, move, item.origin.values, partial(self.slot, item), decimals)

    def move_joints(self, level: Level, shifts: Mapping[int, tuple[Vec, Vec]], decimals: int) -> list[Edit]:
        changes = []
        for index, both in shifts.items():
            joint = level.joints[index]
            keys = ["at"] if joint.is_pin else ["from", "to"]
            for key, owner, (dx, dy) in zip(keys, (joint.a, joint.b), both, strict=False):
                for axis, step in enumerate((dx, -dy if level.notation.y_up else dy)):
                    if round(step, decimals) and owner is not None:
                        typed = joint.origin.values.get(f"{key}.{axis}")
                        number = round(typed_number(typed) + step, decimals) if typed else 0
                        changes.append(((owner, "xy"[axis]), NumberChange(number, typed)))
        return self.written(level, changes, "a joint")

    def written(
        self, level: Level, changes: Sequence[tuple[ValueKey, NumberChange]], what: str = "the `{}`"
    ) -> list[Edit]:
        edits, refusals = self.editor.set_numbers([change for _, change in changes])
        if stuck := [key for rank, (key, _) in enumerate(changes) if rank in refusals]:
            index, key = stuck[0]
            raise UnwritableError(
                f"{what.format(key)} of {level.objects[index].label} {refusals[min(refusals)]}", stuck
            )
        return edits

    def set_stars(self, level: Level, thresholds: Sequence[int]) -> list[Edit]:
        stars, editor = level.stars, self.editor
        assert stars is not None
        span, typed = stars.origin.span, list(stars.origin.values.values())
        if len(typed) < len(stars.thresholds):
            raise UnwritableError("a threshold comes from the mapping, and is no number in the file")
        factors = [*stars.factors, *(stars.factors[-1:] or [Fraction(1)]) * len(thresholds)]
        numbers = [float(threshold / factor) for threshold, factor in zip(thresholds, factors, strict=False)]
        if len(typed) < len(thresholds) and (span.file or not editor.owns(span)):
            raise UnwritableError("the list of thresholds may be shared, so none is added to it")
        if not span.file and editor.text[span.start] == "*":
            return [Edit(span, f"[{', '.join(map(in_full, numbers))}]")]
        if len(typed) > len(thresholds):
            raise UnwritableError(
                f"the file has {len(typed)} stars and the config {len(thresholds)}, and none is ever deleted"
            )
        # A threshold that is itself an alias gives way to a number of its own.
        stale = [(old, new) for old, new in zip(typed, numbers, strict=False) if typed_number(old) != new]
        edits, refusals = editor.set_numbers([NumberChange(new, old._replace(home=old.span)) for old, new in stale])
        if refusals:
            raise UnwritableError(f"a threshold {refusals[min(refusals)]}")
        added = [in_full(number) for number in numbers[len(typed) :]]
        if not typed:
            return [insertion(editor.text.index("[", span.start) + 1, ", ".join(added))]
        return edits + [editor.after(typed[-1].span, text) for text in added]


class CopyingWriter(RecordWriter):
    """A writer that can also add a record, for formats that are known well enough."""

    adds_records = True

    def identities(self, item: LevelObject) -> list[str]:
        return list(identities_in(self.records[item.index], self.records))

    def copy(self, level: Level, item: LevelObject, new_id: str | None) -> list[Edit]:
        editor, record = self.editor, item.origin.span
        edits, gone = [], []
        for path, (table, entry) in identities_in(self.records[item.index], self.records).items():
            if not (record.holds(entry.span) and table.span.holds(entry.span)):
                raise UnwritableError(f"a copy of {item.label} would inherit its `{path}`, which must be its own")
            edits.append(editor.remove(entry, [entry for entry in table.entries.values() if entry not in gone], table))
            gone.append(entry)
        if new_id is not None:
            old = item.origin.values["id"]
            found = editor.text.rfind(old.text, old.span.start, old.span.end)
            if not record.holds(old.span) or found < 0:
                raise UnwritableError(f"the id of {item.label} is not typed in a way that can be copied")
            edits.append(Edit(Span(found, found + len(old.text)), new_id))
        changed = edited(level.source, edits).text
        return [
            editor.after(record, editor.as_copy(changed[record.start : record.end + len(changed) - len(editor.text)]))
        ]

    def resize(self, level: Level, item: LevelObject, key: str, length: float) -> list[Edit]:
        change = NumberChange(length, item.origin.values[key], self.records[item.index], key)
        return self.written(level, [((item.index, key), change)])


def angle_decimals(angle_per_degree: float) -> int:
    """How many decimals to write an angle with. Radians need more for a quarter turn to read back as square."""
    return DEGREE_DECIMALS if abs(angle_per_degree) == 1 else 7

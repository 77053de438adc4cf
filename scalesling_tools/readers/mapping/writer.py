"""Writing back through a mapping: the inverse of `placement` and `values`."""

from collections.abc import Sequence
from typing import NamedTuple

from scalesling_tools.model.level import LevelObject
from scalesling_tools.model.shapes import Vec
from scalesling_tools.readers.mapping.language import RecordRule
from scalesling_tools.readers.mapping.paths import Found, holder_of
from scalesling_tools.readers.writer import Frame, RecordWriter, Slot
from scalesling_tools.syntax.editor import Editor
from scalesling_tools.syntax.nodes import Node


class Record(NamedTuple):
    found: Found
    rule: RecordRule
    offset: Vec = (0, 0)
    element: Node | None = None
    """Where it is in the file, if `found` was put together from several places."""


class Placement(NamedTuple):
    record: Record
    frame: Frame
    numbers: dict[str, float]
    """Its x, y and angle as the mapping read them."""


class MappedWriter(RecordWriter):
    def __init__(self, editor: Editor, placements: Sequence[Placement]) -> None:
        super().__init__(editor, [placement.record.found.node for placement in placements])
        self._placements = placements

    def frame(self, item: LevelObject) -> Frame:
        return self._placements[item.index].frame

    def slot(self, item: LevelObject, key: str) -> Slot:
        record, _, numbers = self._placements[item.index]
        spec = record.rule.values.get(key)
        if spec is None or spec.path is None or spec.table is not None or spec.where is not None or not spec.times:
            return Slot(None, key, 0)
        holder, step = holder_of(Found(record.element) if record.element else record.found, spec.path)
        return Slot(holder, step, numbers.get(key, 0), spec.times)

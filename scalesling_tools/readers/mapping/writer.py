"""Writes moves back through a mapping. It is the inverse of `placement` and `values`."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from scalesling_tools.config.mapping import RecordRule
from scalesling_tools.geometry.poses import Pose
from scalesling_tools.model.level import Level
from scalesling_tools.model.moves import Move, UnwritableError
from scalesling_tools.model.objects import LevelObject
from scalesling_tools.model.shapes import Shape, Vec
from scalesling_tools.model.source import Edit, Typed
from scalesling_tools.readers.mapping.paths import NamedNode, holder_of
from scalesling_tools.readers.writer import Frame, RecordWriter, Slot
from scalesling_tools.syntax.editor import Editor, NumberChange
from scalesling_tools.syntax.nodes import Node


class MappedRecord(NamedTuple):
    """A record in the file, with the rule that read it."""

    found: NamedNode
    rule: RecordRule
    offset: Vec = (0, 0)
    element: Node | None = None
    """Where it is in the file, if `found` was put together from several places."""
    place: str | None = None
    shape: Shape | None = None
    """Its shape about its x, y, where the format itself says what that is."""
    is_scenery: bool = False
    """Static whatever its type, which need not be a known one."""
    label: str | None = None
    """Its id, unless the mapping gives one."""


class Placement(NamedTuple):
    """Where one object's position is typed in its record."""

    record: MappedRecord
    frame: Frame
    numbers: dict[str, float]
    """Its x, y and angle as the mapping read them."""
    typed: Mapping[str, Typed]
    pose: Pose
    parts: "tuple[Placement, ...]" = ()
    in_grid: bool = False

    def slot(self, key: str) -> Slot:
        record, spec = self.record, self.record.rule.values.get(key)
        if spec is None or spec.path is None or spec.table is not None or spec.where is not None or not spec.times:
            return Slot(None, key, 0)
        holder, step = holder_of(NamedNode(record.element) if record.element else record.found, spec.path)
        return Slot(holder, step, self.numbers.get(key, 0), spec.times)

    def changes(self, move: Move, decimals: int) -> Iterator[tuple[str, NumberChange]]:
        if not self.parts or "x" in self.record.rule.values:
            yield from self.frame.changes(self.pose.angle, move, self.typed, self.slot, decimals)
            return
        # Its parts are in level coordinates, so each is moved by itself.
        for part in self.parts:
            arm = part.pose.x - self.pose.x, part.pose.y - self.pose.y
            ((x, y),) = Pose(move.dx, move.dy, move.turn).to_level([arm])
            yield from part.changes(Move(x - arm[0], y - arm[1], move.turn), decimals)


class MappedWriter(RecordWriter):
    """Writes fixes into a file that was read through a mapping."""

    def __init__(self, editor: Editor, placements: Sequence[Placement], local_joints: Collection[int]) -> None:
        super().__init__(editor, [placement.record.found.node for placement in placements])
        self._placements, self._local_joints = placements, local_joints

    def changes_for(self, item: LevelObject, move: Move, decimals: int) -> Iterator[tuple[str, NumberChange]]:
        if self._placements[item.index].in_grid:
            cause = f"{item.label} is one cell of a grid, and has no position of its own"
            raise UnwritableError(cause, [(item.index, "x"), (item.index, "y")])
        return self._placements[item.index].changes(move, decimals)

    def move_joints(self, level: Level, shifts: Mapping[int, tuple[Vec, Vec]], decimals: int) -> list[Edit]:
        own = {index: shift for index, shift in shifts.items() if index not in self._local_joints}
        return super().move_joints(level, own, decimals)

"""Finding the few pieces of a large terrain that lie near something."""

import math
from collections.abc import Iterator, Sequence
from itertools import product

from scalesling_tools.geometry.poses import Bounds


class PieceGrid:
    """A spatial hash of a terrain's pieces."""

    def __init__(self, boxes: Sequence[Bounds]) -> None:
        self._extent = left, top, right, bottom = Bounds.union(boxes)
        # About as many cells as pieces, even where they lie in one line.
        across, down = right - left, bottom - top
        self._cell = max(math.sqrt(across * down / len(boxes)), max(across, down) / len(boxes))
        self._cells: dict[tuple[int, int], list[int]] = {}
        for rank, box in enumerate(boxes):
            for cell in self._covered(box):
                self._cells.setdefault(cell, []).append(rank)

    def near(self, box: Bounds) -> list[int]:
        """Every piece that meets a box, and some that only come close."""
        return sorted({rank for cell in self._covered(box) for rank in self._cells.get(cell, ())})

    def _covered(self, box: Bounds) -> Iterator[tuple[int, int]]:
        extent = self._extent
        columns, rows = (
            range(
                math.floor((max(box[axis], extent[axis]) - extent[axis]) / self._cell),
                math.floor((min(box[axis + 2], extent[axis + 2]) - extent[axis]) / self._cell) + 1,
            )
            for axis in (0, 1)
        )
        return product(columns, rows)

"""The window onto a level: from level coordinates to the picture's, and the ticks of its axes."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from scalesling_tools.geometry.poses import Bounds
from scalesling_tools.model.numbers import in_full
from scalesling_tools.model.shapes import Vec

WIDTH = 960
LEFT_MARGIN, BOTTOM_MARGIN = 52, 24
_HEIGHTS = 240, 560
_PADDING = 0.08
_TICK_SPACING = 70


@dataclass(frozen=True, slots=True)
class View:
    """Maps level coordinates to a picture's pixels."""

    left: float
    top: float
    scale: float
    height: int
    y_up: bool
    frame: tuple[float, float, float, float]
    """The left, top, width and height of the part of the picture that matters."""

    @staticmethod
    def around(boxes: Sequence[Bounds], y_up: bool) -> "View":
        left, top, right, bottom = Bounds.union(boxes) if boxes else Bounds(0, 0, 100, 100)
        pad = _PADDING * max(right - left, bottom - top) or 1
        across, down = right - left + 2 * pad, bottom - top + 2 * pad
        scale = min((WIDTH - LEFT_MARGIN) / across, _HEIGHTS[1] / down)
        height = max(_HEIGHTS[0], math.ceil(down * scale))
        frame = (WIDTH + LEFT_MARGIN - across * scale) / 2, height - down * scale, across * scale, down * scale
        left, top = (left + right - (WIDTH + LEFT_MARGIN) / scale) / 2, bottom + pad - height / scale
        return View(left, top, scale, height, y_up, frame)

    def point(self, point: Vec) -> Vec:
        return round((point[0] - self.left) * self.scale, 2), round((point[1] - self.top) * self.scale, 2)

    def path(self, points: Iterable[Vec]) -> str:
        return path_through(map(self.point, points))

    def clamped(self, point: Vec, inset: float = 10) -> Vec:
        """The nearest place in the picture to a point of the picture's plane."""
        return min(max(point[0], LEFT_MARGIN + inset), WIDTH - inset), min(max(point[1], inset), self.height - inset)

    def ticks(self, axis: int) -> Iterator[tuple[float, str]]:
        """Where each round number falls, and its label in the file's own frame."""
        least = _TICK_SPACING / self.scale
        decade = 10.0 ** math.floor(math.log10(least))
        step = next(decade * factor for factor in (1, 2, 5, 10) if decade * factor >= least)
        start, first, last = (self.left, LEFT_MARGIN, WIDTH - 16) if axis == 0 else (self.top, 8, self.height)
        for count in range(
            math.ceil((start + first / self.scale) / step), math.floor((start + last / self.scale) / step) + 1
        ):
            value = count * step
            yield round((value - start) * self.scale, 1), in_full(-value if axis and self.y_up else value)


def path_through(points: Iterable[Vec]) -> str:
    return "M" + "L".join(f"{x:.7g} {y:.7g}" for x, y in points) + "Z"

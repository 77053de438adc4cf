"""Auto Tiling: a collider is saved at the size of one tile, and grows with its sliced or tiled sprite."""

import math
from typing import NamedTuple

from scalesling_tools.config.fields.fields import SMALLEST_SIZE
from scalesling_tools.readers.scenes.projects import MissingError
from scalesling_tools.readers.unity.assets import UnityObject

_TILED = 2
_MOST_TILES = 50
# A collider that leaves less than this share of a tile open makes one unbroken strip.
_SEAM = 0.03


class Axis(NamedTuple):
    """Along x or y: a sprite's own size, the size that it is drawn at, and its borders, which keep their size."""

    old: float
    new: float
    pivot: float
    low: float
    high: float
    repeats: bool
    is_cut: bool
    """Whether the sprite is tiled along either axis, so that a box is cut to its tile."""

    def stretched(self, at: float) -> float:
        at += self.pivot * self.old
        middle = self.old - self.low - self.high
        share = min(max((at - self.low) / middle, 0), 1) if middle > SMALLEST_SIZE else float(at > self.low)
        return at + share * (self.new - self.old) - self.pivot * self.new

    def overhangs(self, first: float, last: float) -> bool:
        """Whether a box sticks out of its tile. It is then cut to fit, which Unity does not document."""
        start, end = first + self.pivot * self.old, last + self.pivot * self.old
        return self.is_cut and max(-start, end - self.old) > _SEAM * self.old

    def spans(self, first: float, last: float) -> list[tuple[float, float]]:
        """What becomes of a box's extent. Raises MissingError."""
        start, end, tile = first + self.pivot * self.old, last + self.pivot * self.old, self.old - self.low - self.high
        if self.overhangs(first, last):
            start, end = max(start, 0), min(end, self.old)
            first, last = start - self.pivot * self.old, end - self.pivot * self.old
        if not self.repeats or max(start - self.low, 0) + max(self.old - self.high - end, 0) <= _SEAM * tile:
            grown = self.new - self.old
            return [
                (first - self.pivot * grown, last + (1 - self.pivot) * grown)
                if self.repeats
                else (self.stretched(first), self.stretched(last))
            ]
        if self.low or self.high or self.new > _MOST_TILES * self.old:
            raise MissingError("Auto Tiling of a box that is smaller than its tile is not modelled")
        steps = (rank * self.old for rank in range(math.ceil(self.new / self.old)))
        spans = ((step + start, min(step + end, self.new)) for step in steps)
        return [(low - self.pivot * self.new, high - self.pivot * self.new) for low, high in spans if low < high]


def tiling_of(collider: UnityObject, sprite: UnityObject | None) -> list[Axis]:
    """Return how a collider is tiled along x and y, or nothing if it keeps its saved size."""
    if not (collider.number("m_AutoTiling") and sprite and (mode := sprite.number("m_DrawMode"))):
        return []
    axes = []
    for axis, borders, new in zip("xy", ("xz", "yw"), sprite.pair("m_Size"), strict=True):
        old, pivot = (collider.number(f"m_SpriteTilingProperty.{key}.{axis}") for key in ("oldSize", "pivot"))
        if min(old, abs(new)) < SMALLEST_SIZE:
            raise MissingError("it has Auto Tiling, and the size of its tile is not saved")
        low, high = (collider.number(f"m_SpriteTilingProperty.border.{side}") for side in borders)
        repeats = mode == _TILED and not math.isclose(old, abs(new), rel_tol=1e-4)
        axes.append(Axis(old, abs(new), pivot, low, high, repeats, is_cut=False))
    return [axis._replace(is_cut=any(other.repeats for other in axes)) for axis in axes]

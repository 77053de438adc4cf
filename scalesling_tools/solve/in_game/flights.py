"""Measures how the game's projectile flies, and aims it. Here y points down."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from scalesling_tools.model.shapes import Vec

FlightSample = tuple[float, float, float]
"""A time, and where the projectile was."""
# In frames after its fastest: long enough to show gravity and drag, and too soon to have hit anything.
_MEASURED_OVER = 8
_LOWEST, _HIGHEST, _STEPS_A_DEGREE = -45, 88, 2


class Launch(NamedTuple):
    """The start of a measured flight, with the gravity and drag seen during it."""

    time: float
    start: Vec
    angle: float
    """Degrees above the horizontal to the right."""
    speed: float
    gravity: float
    drag: float


def launch_of(samples: Sequence[FlightSample]) -> Launch | None:
    """Fit a launch to sampled positions. It starts at the top sideways speed, since a sling pushes after release."""
    steps = [
        (t, x, y, (x2 - x) / (t2 - t), (y2 - y) / (t2 - t)) for (t, x, y), (t2, x2, y2) in pairwise(samples) if t2 > t
    ]
    # A body that a script puts in place seems very fast for one frame.
    steady = [rank for rank, (one, two) in enumerate(pairwise(steps)) if one[3] * two[3] >= 0.8 * one[3] ** 2 > 0]
    if not steady:
        return None
    fastest = max(abs(steps[rank][3]) for rank in steady)
    first = next(rank for rank in steady if abs(steps[rank][3]) >= 0.999 * fastest)
    (time, x, y, across, down), (later, _, _, across_then, down_then) = (
        steps[first],
        steps[first:][: _MEASURED_OVER + 1][-1],
    )
    drag = max(math.log(across / across_then) / (later - time), 0) if across * across_then > 0 else 0
    gravity = (down_then - down) / (later - time) + drag * (down + down_then) / 2
    return Launch(time, (x, y), math.degrees(math.atan2(-down, across)), math.hypot(across, down), gravity, drag)


class Ballistics(NamedTuple):
    """How shots fly in this game.

    `speeds` has the speed that each power gave, in order. `bias` is how much higher a shot goes than it is aimed.
    """

    start: Vec
    gravity: float
    drag: float
    speeds: Sequence[tuple[float, float]]
    bias: float
    radius: float

    def speed_at(self, power: float) -> float:
        known = [(0.0, 0.0), *self.speeds]
        (low, slow), (high, fast) = next((pair for pair in pairwise(known) if power <= pair[1][0]), known[-2:])
        return slow + (fast - slow) * (power - low) / (high - low)

    def power_for(self, speed: float) -> float:
        return min((step / 1000 for step in range(1001)), key=lambda power: abs(self.speed_at(power) - speed))

    def angles_to(self, point: Vec, power: float) -> list[float]:
        """The flat shot and the lob that reach a point. If none does, the one that comes nearest."""
        across, speed = point[0] - self.start[0], self.speed_at(power)
        angles = [step / _STEPS_A_DEGREE for step in range(_LOWEST * _STEPS_A_DEGREE, _HIGHEST * _STEPS_A_DEGREE)]
        misses = [self._drop_at(abs(across), angle, speed) - (point[1] - self.start[1]) for angle in angles]
        hits = [angle for angle, (miss, after) in zip(angles, pairwise(misses), strict=False) if miss * after <= 0]
        hits = hits or [min(zip(misses, angles, strict=True), key=lambda pair: (pair[0], abs(pair[1] - 35)))[1]]
        return [(angle if across >= 0 else 180 - angle) - self.bias for angle in hits]

    def _drop_at(self, distance: float, angle: float, speed: float) -> float:
        """How far below its start a shot is once it has gone this far. Infinite if drag stops it first."""
        across, down = speed * math.cos(math.radians(angle)), -speed * math.sin(math.radians(angle))
        # So slight a drag changes nothing, and spares the formula a case of its own.
        drag = max(self.drag, 1e-4)
        if across <= drag * distance:
            return math.inf
        time = -math.log1p(-drag * distance / across) / drag
        return self.gravity * time / drag + (down - self.gravity / drag) * distance / across

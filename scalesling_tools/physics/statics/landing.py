"""Closes the small gaps under objects, so that each is judged as it would land."""

import heapq
import math
from collections.abc import Collection, Iterable

from scalesling_tools.geometry.broad_phase import near_pairs
from scalesling_tools.geometry.clearance import clearance
from scalesling_tools.geometry.layout import Layout
from scalesling_tools.model.tolerances import ROUNDING
from scalesling_tools.physics.statics.results import Below

Gaps = dict[int, list[Below]]


def gaps_below(layout: Layout, loose: Collection[int], within: float) -> Gaps:
    """For each of these bodies, what lies no more than `within` straight below it."""
    gaps: Gaps = {index: [] for index in loose}
    within *= 1 + ROUNDING
    boxes = [body.solid.bounds for body in layout.bodies]
    reach = within + layout.physics.resting_gap
    columns = [box._replace(bottom=box.bottom + reach) if index in gaps else box for index, box in enumerate(boxes)]
    for pair in near_pairs(columns, 0):
        for upper, lower in (pair, pair[::-1]):
            if upper in gaps and (gap := _clearance(layout, upper, lower)) <= within and gap < math.inf:
                gaps[upper].append(Below(gap, lower))
    return gaps


def first_below(layout: Layout, upper: int, candidates: Iterable[int]) -> Below | None:
    """Which of the candidates a body would land on, however far down."""
    first = min(
        (Below(_clearance(layout, upper, lower), lower) for lower in candidates if lower != upper),
        default=None,
    )
    return first if first and first.gap < math.inf else None


def landing_drops(layout: Layout, gaps: Gaps) -> dict[int, float]:
    """How far each body in `gaps` drops if they all go straight down and everything else stays."""
    drops = _shortest_drops(gaps, layout.tolerances.touch)
    deepest = max(drops.values(), default=0)
    if deepest > layout.limits.drift:
        # Gaps that add up can bring a body down on something that was out of reach as typed.
        drops = _shortest_drops(gaps_below(layout, gaps, deepest), layout.tolerances.touch)
    return drops


def _clearance(layout: Layout, upper: int, lower: int) -> float:
    if layout.passes(upper, lower):
        return math.inf
    return clearance(layout.bodies[upper].solid, layout.bodies[lower].solid, layout.tolerances)


def _shortest_drops(gaps: Gaps, touch: float) -> dict[int, float]:
    """A body drops by the least sum of gaps on any path down to something fixed: Dijkstra's algorithm."""
    above: dict[int, list[tuple[float, int]]] = {}
    for upper, belows in gaps.items():
        for gap, lower in belows:
            above.setdefault(lower, []).append((gap if gap > touch / 2 else 0.0, upper))
    queue = sorted((0.0, fixed) for fixed in above if fixed not in gaps)
    drops: dict[int, float] = {}
    while queue:
        drop, index = heapq.heappop(queue)
        if index not in drops:
            drops[index] = drop
            for gap, upper in above.get(index, ()):
                heapq.heappush(queue, (drop + gap, upper))
    return {index: drops.get(index, 0.0) for index in gaps}

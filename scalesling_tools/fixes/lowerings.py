"""Lowering hovering blocks onto what is below them, bottom up."""

import math
from collections.abc import Iterator

from scalesling_tools.fixes.plan import Plan
from scalesling_tools.geometry.broad_phase import connected_groups
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.statics.landing import gaps_below, landing_drops
from scalesling_tools.rules import floating


def lowerings(plan: Plan, inspection: Inspection) -> Iterator[dict[int, tuple[float, float]]]:
    """The moves of each pile that comes down together. What has joints or an overlap, or misses its support, stays."""
    layout = inspection.layout
    staying = layout.jointed.union(inspection.missed_supports, *(overlap.pair for overlap in inspection.deep_overlaps))
    movable = [
        index
        for index in layout.loose
        if plan.can_move(layout.item(index))
        and index not in staying
        and floating.RULE.name not in layout.item(index).allow
    ]
    gaps = gaps_below(layout, movable, math.inf)
    drops = landing_drops(layout, gaps)
    lowered = [index for index in movable if drops[index] > layout.tolerances.touch]
    for pile in connected_groups(lowered, ((index, below.body) for index in lowered for below in gaps[index])):
        yield {layout.item(index).index: (0, round(drops[index], layout.tolerances.decimals)) for index in pile}

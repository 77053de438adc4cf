"""Lowering hovering blocks onto what is below them, bottom up."""

import math
from collections.abc import Iterator

from scalesling_tools.fixes.plan import Plan
from scalesling_tools.geometry.broad_phase import connected_groups
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.inspection.islands import Island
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


def harmed_by_landing(inspection: Inspection) -> list[Island]:
    """The structures that fall, may fall or take damage, and have gaps that are all too small to lack a block."""
    layout, support = inspection.layout, inspection.support
    harmed = {*inspection.fallen, *inspection.broken, *inspection.hurt}
    harmed.update(index for opinion in inspection.second_opinions for index, _ in opinion.falls)
    hovers = (
        found for found in inspection.floating if not found.below or found.below.gap > layout.tolerances.block_size / 2
    )
    lacking = {
        *(found.body for found in hovers),
        *(found.body for found in inspection.unsupported),
        *inspection.missed_supports,
    }
    landing = {
        *(index for index, drop in support.drops.items() if drop),
        *(found.body for found in inspection.floating),
    }
    islands = inspection.aftermath.islands if harmed else ()
    return [island for island in islands if island & harmed and island & landing and not island & lacking]

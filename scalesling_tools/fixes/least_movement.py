"""The least total movement that parts chosen pairs and makes no new overlap, as a linear programme."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from scalesling_tools.geometry.broad_phase import near_pairs
from scalesling_tools.geometry.layout import Layout
from scalesling_tools.geometry.links import WORLD
from scalesling_tools.geometry.separation import separation
from scalesling_tools.geometry.solids import near_pieces
from scalesling_tools.model.shapes import Vec
from scalesling_tools.physics.statics.programme import Programme

# What the programme pays for each grid step, where moving a body by one step costs 1. Leaving a pair inside each other
# is the last resort. Of two equally short ways, it takes the one that moves both bodies alike, or that closes a gap.
_PRICE_OF_STAYING_INSIDE = 1e4
_PRICE_OF_AN_UNEVEN_SHARE = 1e-3
_PRICE_OF_CLOSING_A_GAP = 0.9
# A distance that is over a whole number of grid steps by less than this share of a step is not rounded up: the excess
# is float noise, or comes from an angle such as 90.00001.
_SLIVER = 1e-3

Freedom = tuple[int, int]
"""A body, and an axis along which it may move: 0 across, 1 down."""


class Parting(NamedTuple):
    """`first` must gain at least `distance` on `second` along `direction`. A negative distance is room to spare."""

    first: int
    second: int
    direction: Vec
    distance: float


def least_movement(
    layout: Layout, partings: Sequence[Parting], free: Collection[Freedom], hovering: Collection[int], grid: float
) -> dict[int, Vec]:
    """Moves are multiples of `grid`. Lowering a `hovering` body is preferred, and a tie is shared half each.

    A pair that cannot be parted in full is left as it is.
    """
    wanted = list(partings)
    while wanted:
        limits = list(_clearances(layout, wanted, free))
        steps, unmet = _solve(wanted, limits, free, hovering, grid)
        if not unmet:
            bodies = sorted({body for body, _ in steps})
            return {body: (steps.get((body, 0), 0) * grid, steps.get((body, 1), 0) * grid) for body in bodies}
        wanted = [parting for parting in wanted if parting not in unmet]
    return {}


def _clearances(layout: Layout, partings: Sequence[Parting], free: Collection[Freedom]) -> Iterator[Parting]:
    """Yield the constraints that prevent new overlaps.

    Every other pair in reach may close its gap down to the resting gap, and no further. Pinned pairs move as one.
    """
    distances = [parting.distance for parting in partings]
    reach = min(sum(distances), 4 * max(distances)) + layout.physics.resting_gap
    parted = {frozenset(parting[:2]) for parting in partings}
    movers = {body for body, _ in free}
    sliding = {body for parting in partings if parting.direction[0] for body in parting[:2]}
    for link in layout.links:
        if link.joint.is_pin and link.second != WORLD:
            yield from (Parting(link.first, link.second, way, 0) for way in ((1, 0), (-1, 0), (0, 1), (0, -1)))
    for first, second in sorted(near_pairs([body.solid.bounds for body in layout.bodies], reach)):
        if movers.isdisjoint((first, second)) or frozenset((first, second)) in parted or layout.passes(first, second):
            continue
        for a, b in near_pieces(layout.bodies[first].solid, layout.bodies[second].solid, reach):
            distance, normal = separation(a, b)
            above, below = b.bounds.top - a.bounds.bottom, a.bounds.top - b.bounds.bottom
            if max(above, below) > -layout.tolerances.touch and not sliding.isdisjoint((first, second)):
                # A plank may slide over the top of a post that it does not yet reach.
                distance, normal = max(above, below), (0, -1 if above > below else 1)
            yield Parting(first, second, normal, -max(0.0, distance - layout.physics.resting_gap))


def _solve(
    wanted: Sequence[Parting],
    limits: Sequence[Parting],
    free: Collection[Freedom],
    hovering: Collection[int],
    grid: float,
) -> tuple[Mapping[Freedom, int], list[Parting]]:
    programme = Programme()
    terms: dict[Freedom, dict[int, float]] = {freedom: {} for freedom in sorted(free)}
    shares: dict[Freedom, list[int]] = {freedom: [] for freedom in terms}
    slacks = []
    for rank, (first, second, direction, distance) in enumerate((*wanted, *limits)):
        # The moves are rounded to the grid afterwards. That breaks no limit along an axis if the limit is whole steps.
        row = programme.add_row(math.ceil(distance / grid - _SLIVER))
        involved = [(body, axis) for body in (first, second) for axis in (0, 1) if abs(direction[axis]) > _SLIVER]
        for freedom in filter(terms.__contains__, involved):
            terms[freedom][row] = direction[freedom[1]] * (1 if freedom[0] == first else -1)
        if rank < len(wanted):
            slacks.append(programme.add_column(_PRICE_OF_STAYING_INSIDE, [row], [1.0]))
            # This column has to be as large as the larger of the two bodies' moves. It has a small price, so that
            # the programme shares the move evenly when nothing else decides.
            caps = []
            for freedom in filter(terms.__contains__, involved):
                caps.append(programme.add_row(0))
                shares[freedom].append(caps[-1])
            programme.add_column(_PRICE_OF_AN_UNEVEN_SHARE, caps, [1.0] * len(caps))

    columns = {}
    for freedom, row_terms in terms.items():
        rows = [*row_terms, *shares[freedom]]
        for sign in (1, -1):
            price = _PRICE_OF_CLOSING_A_GAP if (sign, freedom[1]) == (1, 1) and freedom[0] in hovering else 1.0
            values = [sign * value for value in row_terms.values()] + [-1.0] * len(shares[freedom])
            columns[freedom, sign] = programme.add_column(price, rows, values)

    found = programme.minimise().values
    steps = {
        freedom: math.floor(found[columns[freedom, 1]] - found[columns[freedom, -1]] + 0.5 + _SLIVER)
        for freedom in terms
    }
    unmet = [parting for parting, slack in zip(wanted, slacks, strict=True) if found[slack] > _SLIVER]
    return {freedom: count for freedom, count in steps.items() if count}, unmet

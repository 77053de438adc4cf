"""Detects overlaps that come from a wrong size. `fix` leaves those to the author."""

from collections.abc import Iterator

from scalesling_tools.geometry.clearance import clearance
from scalesling_tools.geometry.layout import Layout
from scalesling_tools.geometry.overlaps import Overlap, lie_side_by_side
from scalesling_tools.geometry.poses import Bounds
from scalesling_tools.model import wording
from scalesling_tools.model.level import Level
from scalesling_tools.model.numbers import shown


def unlike_its_twin(level: Level, layout: Layout, index: int) -> str | None:
    """A message if a post's height differs from its twin's.

    A post's twin is of its type and width, shares its top, middle or foot, and fits between the same two things.
    """
    item, own, touch = layout.bodies[index].item, layout.bodies[index].solid.bounds, layout.tolerances.touch
    if item is None or not item.loose:
        return None
    for other, body in enumerate(layout.bodies):
        twin = body.solid.bounds
        if not body.item or body.item.type != item.type or abs(_width(twin) - _width(own)) > touch:
            continue
        above, below = own.top - twin.top, own.bottom - twin.bottom
        if abs(above - below) <= layout.limits.overlap or min(map(abs, (above, below, above + below))) > touch:
            continue
        spans = [layout.bodies[upper].solid.bounds for upper in resting_on(layout, other)]
        if any(span.left < own.right and own.left < span.right for span in spans) and _is_supported(layout, other):
            return (
                f"the height of {item.label}, {wording.length(level, own.bottom - own.top)}, differs from that of its "
                f"twin {wording.located(level, body.item)}, {shown(twin.bottom - twin.top)}: correct the size"
            )
    return None


def too_tall(level: Level, layout: Layout, overlap: Overlap) -> str | None:
    """A message if an overlap is of an object that is taller than the room it stands in."""
    dx, dy = overlap.way_out
    upper, lower = overlap.pair if dy < 0 else overlap.pair[::-1]
    if (
        abs(dy) <= abs(dx)
        or lie_side_by_side(layout, overlap)
        or not (layout.bodies[lower].loose and layout.bodies[upper].loose)
        or not (_is_supported(layout, lower) and _is_supported(layout, upper))
    ):
        return None
    return (
        f"{layout.bodies[lower].label} is {wording.length(level, abs(dy))} taller than the room under "
        f"{layout.bodies[upper].label}, which would have to be lifted off its supports"
    )


def lies_flush(layout: Layout, upper: int, lower: int, slack: float = 0) -> bool:
    """Whether one body lies right on another, with no more than this much over the resting gap between them."""
    first, second, touch = layout.bodies[upper].solid, layout.bodies[lower].solid, layout.tolerances.touch
    reach = layout.physics.resting_gap + slack + touch
    if upper == lower or layout.passes(upper, lower) or not first.bounds.near(second.bounds, reach):
        return False
    # Lifted by a hair, a body that was only touching has room to drop, and one that was sunk in has none.
    return 0 < clearance(first.moved(0, -reach), second, layout.tolerances) <= reach + slack + touch


def resting_on(layout: Layout, lower: int, slack: float = 0) -> Iterator[int]:
    return (upper for upper in layout.loose if lies_flush(layout, upper, lower, slack))


def is_supported_on_both_sides(layout: Layout, upper: int) -> bool:
    """Whether what it lies flush on reaches under both sides of its centre of mass."""
    solid, touch = layout.bodies[upper].solid, layout.tolerances.touch
    supports = [body.solid for lower, body in enumerate(layout.bodies) if lies_flush(layout, upper, lower)]
    ends = [
        end
        for support in supports
        for end in (support.centre[:1] if support.is_ball else (support.bounds.left, support.bounds.right))
    ]
    return bool(ends) and min(ends) + touch < solid.centre[0] < max(ends) - touch


def _is_supported(layout: Layout, upper: int) -> bool:
    return any(lies_flush(layout, upper, lower) for lower in range(len(layout.bodies)))


def _width(bounds: Bounds) -> float:
    return bounds.right - bounds.left

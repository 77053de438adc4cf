"""Objects of the wrong size. Moving things round one would build a different level, so it is left to the author."""

from collections.abc import Iterator

from scalesling_tools.geometry.clearance import clearance
from scalesling_tools.geometry.overlaps import Overlap, lie_side_by_side
from scalesling_tools.geometry.poses import Bounds
from scalesling_tools.geometry.scene import Scene
from scalesling_tools.model import wording
from scalesling_tools.model.level import Level
from scalesling_tools.model.numbers import shown


def unlike_its_twin(level: Level, scene: Scene, index: int) -> str | None:
    """A post's twin is of its type and width, shares its top, middle or foot, and fits between the same two things."""
    item, own, touch = scene.bodies[index].item, scene.bodies[index].solid.bounds, scene.tolerances.touch
    if item is None or not item.loose:
        return None
    for other, body in enumerate(scene.bodies):
        twin = body.solid.bounds
        if not body.item or body.item.type != item.type or abs(_width(twin) - _width(own)) > touch:
            continue
        above, below = own.top - twin.top, own.bottom - twin.bottom
        if abs(above - below) <= scene.limits.overlap or min(map(abs, (above, below, above + below))) > touch:
            continue
        spans = [scene.bodies[upper].solid.bounds for upper in resting_on(scene, other)]
        if any(span.left < own.right and own.left < span.right for span in spans) and _is_seated(scene, other):
            return (
                f"the height of {item.label}, {wording.length(level, own.bottom - own.top)}, differs from that of its "
                f"twin {wording.located(level, body.item)}, {shown(twin.bottom - twin.top)}: correct the size"
            )
    return None


def too_tall(level: Level, scene: Scene, overlap: Overlap) -> str | None:
    """Where the lower of a pair stands on something, and the upper one rests on something else."""
    dx, dy = overlap.way_out
    upper, lower = overlap.pair if dy < 0 else overlap.pair[::-1]
    if (
        abs(dy) <= abs(dx)
        or lie_side_by_side(scene, overlap)
        or not (scene.bodies[lower].loose and scene.bodies[upper].loose)
        or not (_is_seated(scene, lower) and _is_seated(scene, upper))
    ):
        return None
    return (
        f"{scene.bodies[lower].label} is {wording.length(level, abs(dy))} taller than the room under "
        f"{scene.bodies[upper].label}, which would have to be lifted off its supports"
    )


def lies_flush(scene: Scene, upper: int, lower: int, slack: float = 0) -> bool:
    """Whether one body lies right on another, with no more than this much over the resting gap between them."""
    first, second, touch = scene.bodies[upper].solid, scene.bodies[lower].solid, scene.tolerances.touch
    reach = scene.physics.resting_gap + slack + touch
    if upper == lower or scene.passes(upper, lower) or not first.bounds.near(second.bounds, reach):
        return False
    # Lifted by a hair, a body that was only touching has room to drop, and one that was sunk in has none.
    return 0 < clearance(first.moved(0, -reach), second, scene.tolerances) <= reach + slack + touch


def resting_on(scene: Scene, lower: int, slack: float = 0) -> Iterator[int]:
    return (upper for upper in scene.loose if lies_flush(scene, upper, lower, slack))


def is_borne(scene: Scene, upper: int) -> bool:
    """Whether what it lies flush on reaches under both sides of its centre of mass."""
    solid, touch = scene.bodies[upper].solid, scene.tolerances.touch
    seats = [body.solid for lower, body in enumerate(scene.bodies) if lies_flush(scene, upper, lower)]
    ends = [
        end for seat in seats for end in (seat.centre[:1] if seat.is_ball else (seat.bounds.left, seat.bounds.right))
    ]
    return bool(ends) and min(ends) + touch < solid.centre[0] < max(ends) - touch


def _is_seated(scene: Scene, upper: int) -> bool:
    return any(lies_flush(scene, upper, lower) for lower in range(len(scene.bodies)))


def _width(bounds: Bounds) -> float:
    return bounds.right - bounds.left

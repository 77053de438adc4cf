"""Plans a second post under the free end of a span."""

import math
from collections.abc import Iterable, Iterator
from itertools import count, islice

from scalesling_tools.fixes.misplaced_posts import idle_twins, is_a_typo
from scalesling_tools.fixes.plan import Plan, Post, is_rotated
from scalesling_tools.fixes.wrong_sizes import unlike_its_twin
from scalesling_tools.geometry.clearance import clearance
from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.geometry.layout import Layout, layout_of
from scalesling_tools.geometry.poses import Pose
from scalesling_tools.geometry.solids import place
from scalesling_tools.model import wording
from scalesling_tools.model.objects import LevelObject
from scalesling_tools.model.roles import special_role
from scalesling_tools.model.shapes import Box
from scalesling_tools.physics.statics.results import Failure, Unsupported

_MOST_PLACES = 8
# A copy that must be cut to under half of its model's length is a shim, and one over twice as long is a stilt.
_MOST_STRETCH = 2


def post_plans(plan: Plan, layout: Layout, found: Unsupported) -> tuple[str, Iterable[Plan]]:
    """The message for when no post fits, and the plans that add one, likeliest first."""
    level, model = plan.original, _model_post(plan, layout, found)
    place = f"under the {'right' if found.towards_right else 'left'} end of {layout.item(found.body).label}"
    if found.too_low and (wrong_size := unlike_its_twin(level, layout, found.too_low.body)):
        return wrong_size, ()
    if model is None:
        return "only a span that tips off a post can be given another", ()
    post = layout.item(model)
    if role := special_role(post):
        return f"{post.label} is {role}, and only a building block is ever copied: put a support {place}", ()
    candidates = _posts_for(plan, layout, found, model)
    if twins := idle_twins(layout_of(plan.level), post):
        span, touch = layout.bodies[found.body].solid.bounds, layout.tolerances.touch
        returns = [
            plan.with_moves({twin.index: (meant.x - twin.x, meant.y - twin.y)})
            for meant in (candidate.posts[-1] for candidate in islice(candidates, 1))
            for twin in twins
            if meant.shape == twin.shape
            and plan.can_move(twin)
            and is_a_typo(twin, meant.x, meant.y, span.right - span.left, touch)
        ]
        names = wording.listed(wording.located(level, twin) for twin in twins)
        reason = f"a post like its own carries nothing: {names}. Move that back {place}, or add another"
        return reason, returns if len(returns) == 1 else ()
    if not level.writer.adds_records:
        return "records are never added to a game's own format, only numbers changed", ()
    return f"no post like the one it has fits: put a support {place}", candidates


def _model_post(plan: Plan, layout: Layout, found: Unsupported) -> int | None:
    """The support to copy: an upright box, much narrower than the span, and the nearest one to its free end."""
    beam, span = layout.item(found.body), layout.bodies[found.body].solid.bounds
    if found.failure is not Failure.TIPS or is_rotated(beam) or span.right - span.left <= span.bottom - span.top:
        return None
    side = 1 if found.towards_right else -1
    for index in sorted(found.supports, key=lambda index: -side * layout.bodies[index].solid.centre[0]):
        item, bounds = layout.bodies[index].item, layout.bodies[index].solid.bounds
        typed = item is not None and item.index < len(plan.original.objects)
        narrow = bounds.right - bounds.left <= (span.right - span.left) / 2
        if item and typed and narrow and isinstance(item.shape, Box) and not is_rotated(item):
            return index
    return None


def _posts_for(plan: Plan, layout: Layout, found: Unsupported, model: int) -> Iterator[Plan]:
    item, bounds = layout.item(model), layout.bodies[model].solid.bounds
    width, gap, decimals = bounds.right - bounds.left, layout.physics.resting_gap, layout.tolerances.decimals
    for x in _places(layout, found, model):
        room = _room_below(layout, found.body, model, x, width, bounds.top)
        height = round(room - gap, decimals)
        if not 1 / _MOST_STRETCH <= height / (bounds.bottom - bounds.top) <= _MOST_STRETCH:
            continue
        if length_key(item) not in item.origin.values:
            # Its type fixes its size, so it serves only where it is nearly the right length.
            if not -layout.limits.overlap <= height - (bounds.bottom - bounds.top) <= layout.limits.drift:
                continue
            height = bounds.bottom - bounds.top
        assert isinstance(item.shape, Box)
        shape = Box(item.shape.w, height) if length_key(item) == "h" else Box(height, item.shape.h)
        y = round(bounds.top + room - gap - height / 2, decimals + 1)
        yield plan.with_post(
            Post(item.index, layout.item(found.body).index, _new_id(plan, item), round(x, decimals), y, shape)
        )


def length_key(post: LevelObject) -> str:
    """`w` or `h`: whichever of a post's sides is upright."""
    return "w" if round(post.angle / 90) % 2 else "h"


def _places(layout: Layout, found: Unsupported, model: int) -> list[float]:
    """The x positions to try for the post: the mirror image, the very end, and then further in."""
    span, post = layout.bodies[found.body].solid.bounds, layout.bodies[model].solid.bounds
    side, half = 1 if found.towards_right else -1, (post.right - post.left) / 2
    model_x = post.left + half
    end = (span.right if side > 0 else span.left) - side * half
    mirrored = span.left + span.right - model_x
    places = [mirrored, *(end - side * step * half for step in range(_MOST_PLACES))]
    return [x for x in dict.fromkeys(places) if side * (x - model_x) >= max(2 * half, found.overhang)]


def _room_below(layout: Layout, beam: int, model: int, x: float, width: float, top: float) -> float:
    """The room from the height of the model's top down to the first solid."""
    thickness = layout.tolerances.touch
    probe = place(figure_of(Box(width, thickness)), Pose(x, top + thickness / 2, 0))
    others = (
        body.solid for index, body in enumerate(layout.bodies) if index != beam and not layout.passes(model, index)
    )
    drop = min((clearance(probe, other, layout.tolerances) for other in others), default=math.inf)
    return drop + thickness + layout.physics.resting_gap


def _new_id(plan: Plan, model: LevelObject) -> str | None:
    if model.id is None:
        return None
    taken = {item.id for item in plan.level.objects}
    names = (
        (str(number) for number in count(len(taken))) if model.id.isdigit() else (f"{model.id}-{n}" for n in count(2))
    )
    return next(name for name in names if name not in taken)

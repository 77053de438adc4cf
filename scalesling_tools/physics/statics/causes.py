"""Finds which body brings a structure down, and how.

Bodies are let go from the top down while the rest are held. The first one whose release brings a fall is the
cause: all that it carries stood until then, and nothing below it has been asked to carry anything.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator

from scalesling_tools.physics.statics.equilibrium import holds, imbalance
from scalesling_tools.physics.statics.landing import first_below
from scalesling_tools.physics.statics.load_path import first_unbalanced
from scalesling_tools.physics.statics.results import Below, Failure, Unsupported
from scalesling_tools.physics.statics.rocking import comes_to_rest
from scalesling_tools.physics.statics.structure import Contact, Structure

# Enough to hold anything that friction can hold at all: a slope of 89 degrees.
_GRIP = 60.0
# A structure of more bodies than this takes seconds to solve whole, so plain causes are looked for locally first.
_LARGE = 150
# With more jointed bodies than this, following a structure as it swings takes hundreds of solves for each cause.
_MANY_JOINTED = 20


def falling_bodies(structure: Structure) -> Iterator[Unsupported]:
    """Yield the bodies that make a structure fall. Each is held once found, so its effects are not blamed too."""
    order = structure.top_down()
    if len(structure.layout.jointed & structure.loose) > _MANY_JOINTED:
        # Joined bodies fall as one, so it is enough to name the first that cannot stay where it is.
        rank = first_failing(structure, order, 0, holds)
        yield describe(structure.with_loose(order[: rank + 1]), order[rank])
        return
    while True:
        # Find the first body whose release upsets the equilibrium, which is cheap to test. That is the cause, unless
        # it only rocks to rest; then go on from there with the dearer test, which follows each body as it moves.
        rank = first_failing(structure, order, 0, holds)
        if comes_to_rest(structure.with_loose(order[: rank + 1])):
            rank = first_failing(structure, order, rank + 1, comes_to_rest)
        yield describe(structure.with_loose(order[: rank + 1]), order[rank])
        del order[rank]
        if comes_to_rest(structure.with_loose(order)):
            return


def obvious_causes(structure: Structure) -> Iterator[Unsupported]:
    """The bodies of a large structure that would fall even if everything but their own load were nailed in place."""
    while len(structure.loose) > _LARGE and (suspect := first_unbalanced(structure)) is not None:
        load = structure.carried_by(suspect)
        local = structure.with_loose([suspect, *load])
        if len(load) > _LARGE or comes_to_rest(local):
            return
        cause = next(falling_bodies(local))
        yield cause
        structure = structure.with_loose(structure.loose - {cause.body})


def first_to_rock(structure: Structure) -> int:
    """In a structure that is out of equilibrium, the highest body that cannot stay as it is."""
    order = structure.top_down()
    return order[first_failing(structure, order, 0, holds)]


def first_failing(structure: Structure, order: list[int], start: int, test: Callable[[Structure], bool]) -> int:
    """The rank of the first body in `order` whose release fails the test. Releasing all is known to."""
    last = len(order) - 1
    return bisect_left(
        range(last),
        True,
        min(start, last),
        key=lambda rank: not test(structure.with_loose(order[: rank + 1])),
    )


def describe(structure: Structure, index: int) -> Unsupported:
    solid, touch = structure.solids[index], structure.layout.tolerances.touch
    bearings = [contact for contact in structure.touching[index] if contact.bears]
    left = min((contact.point[0] for contact in bearings), default=solid.centre[0])
    right = max((contact.point[0] for contact in bearings), default=solid.centre[0])
    load = structure.carried_by(index)
    weights = {body: structure.layout.bodies[body].weight for body in (index, *load)}
    total = sum(weights.values())
    centre, centre_y = (
        sum(structure.solids[body].centre[axis] * weight for body, weight in weights.items()) / total for axis in (0, 1)
    )
    overhang = max(0.0, left - centre, centre - right)
    towards_right = centre > (left + right) / 2

    gentlest = min(bearings, key=_slope, default=None)
    slope, friction = (_slope(gentlest), gentlest.friction) if gentlest else (0.0, 0.0)
    neighbours = sorted({c.other for c in structure.touching[index] if not c.bears and c.other in structure.loose})
    if index in structure.layout.jointed:
        failure, overhang = Failure.SWINGS, _past_joints(structure, index, centre, [c.point[0] for c in bearings])
    elif not structure.layout.bodies[index].can_turn:
        failure, overhang = Failure.SLIDES, 0.0
    elif solid.is_ball:
        failure = Failure.ROLLS
    elif (slope > math.degrees(math.atan(friction)) or right - left <= touch) and _grip_would_hold(structure):
        failure, overhang = Failure.SLIDES, 0.0
    elif overhang > 0:
        failure = Failure.TIPS
    else:
        failure = Failure.PUSHED
        if moment := _missing_moment(structure, index):
            overhang, towards_right = abs(moment) / total, moment < 0
    return Unsupported(
        body=index,
        failure=failure,
        overhang=overhang,
        centre=(centre, centre_y),
        base=(left, right, max((contact.point[1] for contact in bearings), default=solid.bounds.bottom)),
        towards_right=towards_right,
        supports=structure.rests_on[index],
        load=tuple(load if failure is Failure.TIPS else neighbours or load),
        slope=slope,
        friction=friction,
        too_low=_short_support(structure, index, centre, towards_right),
    )


def _past_joints(structure: Structure, index: int, centre: float, bearings: list[float]) -> float:
    holds_at = bearings + [c.point[0] for c in structure.contacts if c.link is not None and index in (c.body, c.other)]
    return max(0.0, min(holds_at) - centre, centre - max(holds_at))


def _slope(contact: Contact) -> float:
    return math.degrees(math.atan2(abs(contact.normal[0]), -contact.normal[1]))


def _grip_would_hold(structure: Structure) -> bool:
    """Whether it would stand, once it had leant across any hairline gap, if nothing could slip."""
    near = [contact for contact in structure.contacts if contact.gap <= structure.stride]
    return (
        imbalance(
            structure, [contact._replace(gap=0, friction=_GRIP if contact.link is None else 0) for contact in near]
        )
        is None
    )


def _missing_moment(structure: Structure, index: int) -> float:
    giving = imbalance(structure, structure.closed_contacts)
    return giving.missing_moments[index] if giving else 0.0


def _short_support(structure: Structure, index: int, centre: float, towards_right: bool) -> Below | None:
    """The nearest object under the falling side of the centre of mass, if it is too low to bear."""
    layout = structure.layout
    candidates = [
        other
        for other, body in enumerate(layout.bodies)
        if other not in structure.rests_on[index]
        and (body.solid.bounds.right > centre if towards_right else body.solid.bounds.left < centre)
    ]
    below = first_below(layout, index, candidates)
    if below is None or below.gap <= layout.tolerances.touch or layout.bodies[below.body].item is None:
        return None
    return below

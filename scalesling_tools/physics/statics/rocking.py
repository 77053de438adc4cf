"""Whether a structure that is out of equilibrium finds one close by, as a beam does on uneven posts.

The structure is moved the way that it gives, a stride at a time and without momentum, until it rests or has
gone too far.
"""

import math

from scalesling_tools.geometry.layout import Layout
from scalesling_tools.geometry.solids import displacement
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.tolerances import WALL_SLOPE
from scalesling_tools.physics.statics.equilibrium import BodyMotion, imbalance
from scalesling_tools.physics.statics.structure import Contact, Structure

_MAX_STRIDES = 400
# In radians. Beyond it, a turn is no longer the straight-line motion that the programme took it for.
_MAX_TURN = 0.1


def comes_to_rest(start: Structure) -> bool:
    return resting_pose(start) is not None


def slightest_slope(layout: Layout, gravity_scale: float = 1) -> float:
    """The slope, in radians, down which a disc just rolls past the limit in time: it accelerates at 2/3 g s."""
    return 3 * layout.limits.drift / (layout.physics.gravity * gravity_scale * layout.limits.seconds**2)


def resting_pose(start: Structure) -> Structure | None:
    structure, stride = start, start.stride
    previous: dict[int, BodyMotion] = {}
    for _ in range(_MAX_STRIDES):
        giving = imbalance(structure, _gripping(structure), _rolling_resistance(start, structure))
        if giving is None:
            return structure
        if _reverses(previous, giving.motions, start):
            stride /= 2
        previous = giving.motions
        travel = max((_travel(start, index, motion) for index, motion in previous.items()), default=0)
        if min(travel, stride) < start.layout.tolerances.touch / 10:
            return structure
        turn = max(abs(motion.radians) for motion in previous.values())
        share = min(1, stride / travel, _MAX_TURN / turn if turn else 1)
        structure = structure.with_moved(
            {
                index: structure.solids[index].moved(share * dx, share * dy, math.degrees(share * radians))
                for index, (dx, dy, radians) in previous.items()
            }
        )
        if any(_has_gone(start, structure, index) for index in previous):
            return None
    raise UndecidedError("the structure neither came to rest nor fell while its supports were followed")


def _travel(structure: Structure, index: int, motion: BodyMotion) -> float:
    return math.hypot(motion.dx, motion.dy) + abs(motion.radians) * structure.solids[index].figure.reach


def _reverses(before: dict[int, BodyMotion], now: dict[int, BodyMotion], structure: Structure) -> bool:
    """True if a move undoes the last one, which means that it has stepped over a resting place."""
    agreement = 0.0
    for index, (dx, dy, radians) in now.items():
        if old := before.get(index):
            reach = structure.solids[index].figure.reach
            agreement += dx * old.dx + dy * old.dy + radians * old.radians * reach * reach
    return agreement < 0


def _gripping(structure: Structure) -> list[Contact]:
    """The contacts, with extra friction for bodies that the simulation showed to stay put."""
    return [
        contact._replace(friction=contact.friction + WALL_SLOPE)
        if contact.link is None and not structure.seen_to_stay.isdisjoint(contact[:2])
        else contact
        for contact in structure.contacts
    ]


def _rolling_resistance(start: Structure, now: Structure) -> dict[int, float]:
    """The slope that each ball is forgiven.

    That is one too slight to roll it past the limit in time. A ball typed on such a surface is not to blame
    either when the surface then tilts; the simulation shows whether it rolls.
    """
    layout = start.layout
    slopes = {}
    for index in start.loose:
        if index in start.seen_to_stay and start.solids[index].is_ball:
            slopes[index] = 1.0
        elif start.solids[index].is_ball:
            slight = min(slightest_slope(layout, layout.item(index).gravity_scale), WALL_SLOPE)
            tilts = [
                abs(now.solids[contact.other].pose.angle - start.solids[contact.other].pose.angle)
                for contact in start.touching[index]
                if contact.bears and abs(contact.normal[0]) <= slight
            ]
            slopes[index] = slight + math.radians(max(tilts, default=0))
    return slopes


def _has_gone(start: Structure, now: Structure, index: int) -> bool:
    limits, solid = start.layout.limits, start.solids[index]
    return displacement(solid.figure, solid.pose, now.solids[index].pose, limits.drift_of) > limits.drift

"""Whether a structure that is out of equilibrium finds one close by, as a beam does on uneven posts.

The structure is moved the way that it gives, a stride at a time and without momentum, until it rests or has
gone too far.
"""

import math

from scalesling_tools.geometry.solids import Pose, displacement
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.tolerances import UNBALANCED_SHARE
from scalesling_tools.statics.equilibrium import Motion, imbalance
from scalesling_tools.statics.structure import Structure

_MAX_STRIDES = 400
# In radians. Beyond it, a turn is no longer the straight-line motion that the programme took it for.
_MAX_TURN = 0.1
# In drift limits. A tower that leans as one piece is the drift rule's business, up to this.
_MAX_LEAN = 4


def comes_to_rest(start: Structure) -> bool:
    structure, stride = start, start.stride
    previous: dict[int, Motion] = {}
    for _ in range(_MAX_STRIDES):
        giving = imbalance(structure, rolling_resistance=_seat_tilts(start, structure))
        if giving is None:
            return True
        if _reverses(previous, giving.motions, start):
            stride /= 2
        previous = giving.motions
        travel = max((_travel(start, index, motion) for index, motion in previous.items()), default=0)
        if min(travel, stride) < start.scene.tolerances.touch / 10:
            return True
        turn = max(abs(motion.radians) for motion in previous.values())
        share = min(1, stride / travel, _MAX_TURN / turn if turn else 1)
        structure = structure.with_moved(
            {
                index: structure.solids[index].moved(share * dx, share * dy, math.degrees(share * radians))
                for index, (dx, dy, radians) in previous.items()
            }
        )
        if any(_has_gone(start, structure, index) for index in previous):
            return False
    raise UndecidedError("the structure neither came to rest nor fell while its supports were followed")


def _travel(structure: Structure, index: int, motion: Motion) -> float:
    return math.hypot(motion.dx, motion.dy) + abs(motion.radians) * structure.solids[index].figure.reach


def _reverses(before: dict[int, Motion], now: dict[int, Motion], structure: Structure) -> bool:
    """A stride that undoes the last one has stepped over a resting place."""
    agreement = 0.0
    for index, (dx, dy, radians) in now.items():
        if old := before.get(index):
            reach = structure.solids[index].figure.reach
            agreement += dx * old.dx + dy * old.dy + radians * old.radians * reach * reach
    return agreement < 0


def _seat_tilts(start: Structure, now: Structure) -> dict[int, float]:
    """A ball typed on a level surface is not to blame when that surface tilts; the simulation shows if it rolls."""
    tilts = {}
    for index in start.loose:
        if start.solids[index].figure.radius:
            for contact in start.touching[index]:
                if contact.bears and abs(contact.normal[0]) <= UNBALANCED_SHARE:
                    turned = now.solids[contact.other].pose.angle - start.solids[contact.other].pose.angle
                    tilts[index] = abs(math.radians(turned))
    return tilts


def _has_gone(start: Structure, now: Structure, index: int) -> bool:
    """Whether a part has moved past the limit relative to everything that it rested on."""
    limits = start.scene.limits
    figure, typed, current = start.solids[index].figure, start.solids[index].pose, now.solids[index].pose
    moved = displacement(figure, typed, current, limits.drift_of)
    if moved <= limits.drift or moved > _MAX_LEAN * limits.drift:
        return moved > limits.drift
    return all(
        displacement(figure, _carried(typed, start.solids[seat].pose, now.solids[seat].pose), current, limits.drift_of)
        > limits.drift
        for seat in start.rests_on[index]
    )


def _carried(pose: Pose, seat_before: Pose, seat_after: Pose) -> Pose:
    ((x, y),) = seat_after.to_level(seat_before.to_local([(pose.x, pose.y)]))
    return Pose(x, y, pose.angle + seat_after.angle - seat_before.angle)

"""The force and torque in each joint of a standing structure.

Where several joints could share a load, statics leaves the split open. The one taken is the kindest to their
strengths, so a joint is overloaded only if no way of standing spares it.
"""

import math
from typing import NamedTuple

from scalesling_tools.geometry.links import Link
from scalesling_tools.geometry.polygons import around_circle
from scalesling_tools.model.objects import Joint, JointLoad, JointType
from scalesling_tools.model.shapes import Vec
from scalesling_tools.model.tolerances import UNBALANCED_SHARE
from scalesling_tools.physics.statics.equations import Equations
from scalesling_tools.physics.statics.programme import Programme
from scalesling_tools.physics.statics.structure import Contact, Structure

# A pin's force is built from this many directions, which overstates its size to the solver by 0.5% at most.
_DIRECTIONS = 32
_PRICE_OF_OVERLOAD = 1e3
_PRICE_OF_MISSING_FORCE = 1e7


class Overload(NamedTuple):
    """A joint's load that exceeds its limit."""

    measure: str
    """`force` or `torque`."""
    load: float
    limit: float
    breaks: bool
    """False if the limit is only its motor's."""

    @property
    def share(self) -> float:
        return self.load / self.limit


def joint_loads(structure: Structure) -> dict[int, JointLoad]:
    """The load on each joint, by its index in the layout. A force is in mass × length a second squared."""
    equations = Equations(structure)
    programme, links = equations.programme, structure.layout.links
    unit_force = equations.unit_weight * structure.layout.physics.gravity
    unit_torque = unit_force * structure.layout.tolerances.block_size
    equations.add_contacts(contact for contact in structure.closed_contacts if contact.link is None)
    equations.add_missing_forces(_PRICE_OF_MISSING_FORCE)

    pulls: dict[int, list[tuple[int, Vec]]] = {}
    twists: dict[int, list[tuple[int, float]]] = {}
    first_contacts = {contact.link: contact for contact in reversed(structure.closed_contacts)}
    for rank, contact in first_contacts.items():
        if rank is not None:
            joint = links[rank].joint
            pulls[rank] = _add_forces(equations, contact, joint.type, _least_limit(joint, "force") / unit_force)
            twists[rank] = _add_torques(equations, links[rank], _least_limit(joint, "torque") / unit_torque)

    sizes = programme.minimise().values
    loads = {}
    for rank in pulls:
        across, down = (sum(sizes[column] * normal[axis] for column, normal in pulls[rank]) for axis in (0, 1))
        torque = sum(sizes[column] * sense for column, sense in twists[rank])
        loads[rank] = JointLoad(unit_force * math.hypot(across, down), unit_torque * abs(torque))
    return loads


def overload_of(joint: Joint, load: JointLoad) -> Overload | None:
    """The limit that a load exceeds by the largest share, if it exceeds any."""
    sizes = {"force": load.force, "torque": load.torque}
    found = (Overload(measure, sizes[measure], limit, breaks) for measure, limit, breaks in _limits_of(joint))
    worst = max(found, key=lambda overload: overload.share, default=None)
    return worst if worst and worst.share > 1 + UNBALANCED_SHARE else None


def _limits_of(joint: Joint) -> list[tuple[str, float, bool]]:
    """Each limit's measure and size, and whether the joint breaks there. A hinge's limits back its motor up."""
    limits = [("force", joint.strength, True), ("torque", joint.break_torque, True)]
    if joint.motor and not joint.turn_limits:
        limits.append(("force" if joint.groove else "torque", joint.motor.strength, False))
    return [(measure, limit, breaks) for measure, limit, breaks in limits if limit]


def _least_limit(joint: Joint, measure: str) -> float:
    return min((limit for own, limit, _ in _limits_of(joint) if own == measure), default=math.inf)


def _add_strength(programme: Programme, strength: float) -> int:
    """A row of spare strength, which an overload may buy more of."""
    row = programme.add_row(-strength)
    programme.add_column(_PRICE_OF_OVERLOAD, [row], [1.0])
    return row


def _add_forces(equations: Equations, contact: Contact, kind: JointType, strength: float) -> list[tuple[int, Vec]]:
    """Add a joint's force columns, and return each with its direction."""
    spare, columns = _add_strength(equations.programme, strength), []
    for way in _ways_to_pull(contact, kind):
        rows, values = equations.push(way)
        columns.append((equations.programme.add_column(1, [*rows, spare], [*values, -1.0]), way.normal))
    return columns


def _add_torques(equations: Equations, link: Link, strength: float) -> list[tuple[int, float]]:
    """Add a joint's torque columns.

    Returns each new column with its sense. A torque is counted as a force at an arm of one block.
    """
    structure = equations.structure
    senses = [sense for sense, play in structure.turn_stops(link) if not play]
    if not senses:
        return []
    spare, arm = _add_strength(equations.programme, strength), structure.layout.tolerances.block_size
    ends = [(body, sign) for body, sign in ((link.first, 1), (link.second, -1)) if body in equations.first_row]
    rows = [equations.first_row[body] + 2 for body, _ in ends]
    values = [sign * arm / structure.solids[body].figure.reach for body, sign in ends]
    price = 0 if strength == math.inf else 1
    return [
        (equations.programme.add_column(price, [*rows, spare], [*(sense * value for value in values), -1.0]), sense)
        for sense in senses
    ]


def _ways_to_pull(contact: Contact, kind: JointType) -> list[Contact]:
    if kind is JointType.ROPE:
        return [contact]
    if kind in (JointType.ROD, JointType.SPRING):
        return [contact, contact._replace(normal=(-contact.normal[0], -contact.normal[1]))]
    return [contact._replace(normal=normal) for normal in around_circle((0, 0), 1, _DIRECTIONS)]

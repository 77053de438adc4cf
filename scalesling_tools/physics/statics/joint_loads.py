"""The force in each joint of a standing structure.

Where several joints could share a load, statics leaves the split open. The one taken is the kindest to their
strengths, so a joint is overloaded only if no way of standing spares it.
"""

import math

from scalesling_tools.geometry.polygons import around_circle
from scalesling_tools.model.objects import JointType
from scalesling_tools.physics.statics.equations import Equations
from scalesling_tools.physics.statics.structure import Contact, Structure

# A pin's force is built from this many directions, which overstates its size to the solver by 0.5% at most.
_DIRECTIONS = 32
_PRICE_OF_OVERLOAD = 1e3
_PRICE_OF_MISSING_FORCE = 1e7


def joint_forces(structure: Structure) -> dict[int, float]:
    """The force on each joint, by its index in the layout, in mass × length a second squared."""
    equations = Equations(structure)
    programme, links = equations.programme, structure.layout.links
    unit_force = equations.unit_weight * structure.layout.physics.gravity
    equations.add_contacts(contact for contact in structure.closed_contacts if contact.link is None)
    equations.add_missing_forces(_PRICE_OF_MISSING_FORCE)

    pulls: dict[int, list[tuple[int, Contact]]] = {}
    for rank, first in {
        contact.link: contact for contact in reversed(structure.closed_contacts) if contact.link is not None
    }.items():
        joint = links[rank].joint
        # Spare strength, which an overload may buy more of.
        spare = programme.add_row(-(joint.strength or math.inf) / unit_force)
        programme.add_column(_PRICE_OF_OVERLOAD, [spare], [1.0])
        pulls[rank] = []
        for contact in _ways_to_pull(first, joint.type):
            rows, values = equations.push(contact)
            pulls[rank].append((programme.add_column(1, [*rows, spare], [*values, -1.0]), contact))
        if joint.type is JointType.WELD:
            ends = [
                (equations.first_row[body] + 2, sign / structure.solids[body].figure.reach)
                for body, sign in ((first.body, 1), (first.other, -1))
                if body in equations.first_row
            ]
            for sign in (1, -1):
                programme.add_column(0, [row for row, _ in ends], [sign * value for _, value in ends])

    found = programme.minimise().values
    return {
        rank: unit_force
        * math.hypot(*(sum(found[column] * contact.normal[axis] for column, contact in ways) for axis in (0, 1)))
        for rank, ways in pulls.items()
    }


def _ways_to_pull(contact: Contact, kind: JointType) -> list[Contact]:
    if kind is JointType.ROPE:
        return [contact]
    if kind in (JointType.ROD, JointType.SPRING):
        return [contact, contact._replace(normal=(-contact.normal[0], -contact.normal[1]))]
    return [contact._replace(normal=normal) for normal in around_circle((0, 0), 1, _DIRECTIONS)]

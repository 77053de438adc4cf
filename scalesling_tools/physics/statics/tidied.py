"""What would still fall if a roughly placed structure were tidied: its small gaps closed and its overlaps parted.

This tells the one post that is missing from the thirty gaps around it, and it needs no clean contacts.
"""

from collections.abc import Collection, Iterator
from functools import partial
from itertools import islice

from scalesling_tools.physics.statics.causes import describe, first_failing
from scalesling_tools.physics.statics.equilibrium import imbalance
from scalesling_tools.physics.statics.results import Unsupported
from scalesling_tools.physics.statics.structure import Contact, Structure
from scalesling_tools.physics.statics.support import MAX_CAUSES

# The sine of the steepest slope, 10 degrees, that counts as a level surface set a little askew.
_ASKEW = 0.17


def missing_supports(structure: Structure, held: Collection[int]) -> list[Unsupported]:
    tidy = structure.with_loose(structure.loose.difference(held)).with_contacts(partial(_tidied, structure))
    return list(islice(_causes(tidy), MAX_CAUSES))


def _causes(structure: Structure) -> Iterator[Unsupported]:
    order = structure.top_down()
    while not _stands(structure.with_loose(order)):
        rank = first_failing(structure, order, 0, _stands)
        # With nothing at all under it, a body hovers, which is a fault of its own.
        if structure.rests_on[order[rank]] or order[rank] in structure.layout.jointed:
            yield describe(structure.with_loose(order[: rank + 1]), order[rank])
        del order[rank]


def _stands(structure: Structure) -> bool:
    return imbalance(structure, structure.closed_contacts) is None


def _tidied(structure: Structure, contact: Contact) -> Contact:
    (x, y), (nx, ny) = contact.point, contact.normal
    solids = structure.solids[contact.body], structure.solids[contact.other]
    if contact.pressed and abs(ny) < _ASKEW:
        # Sideways is the short way out, but one that is a little way into the other's top was meant to lie on it.
        own, other = (solid.bounds for solid in solids)
        sunk, way = min((own.bottom - other.top, -1.0), (other.bottom - own.top, 1.0))
        nx, ny = (0.0, way) if sunk <= structure.layout.limits.drift else (nx, ny)
    if abs(nx) < _ASKEW:
        # A level surface meets a ball in line with its centre.
        x = next((solid.centre[0] for solid in solids if solid.is_ball), x)
        return contact._replace(point=(x, y), gap=0.0, normal=(0.0, 1.0 if ny > 0 else -1.0))
    if abs(ny) < _ASKEW:
        # Once parted, neighbours side by side would at most touch, and so could not grip each other.
        return contact._replace(friction=0.0, normal=(1.0 if nx > 0 else -1.0, 0.0))
    return contact._replace(gap=0.0)

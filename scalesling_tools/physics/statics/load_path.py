"""A quick proof of equilibrium for stacked structures: hand each body's load down to what it rests on.

It tries one particular set of forces, so failing proves nothing. It takes time in proportion to the number of
bodies, where the linear programme takes far longer.
"""

import math

from scalesling_tools.model.shapes import Vec
from scalesling_tools.model.tolerances import UNBALANCED_SHARE
from scalesling_tools.physics.statics.structure import Contact, Structure


def first_unbalanced(structure: Structure, lean: float = 0) -> int | None:
    """The highest body whose load cannot be handed down, or None if it all reaches something fixed.

    `lean` is gravity's sideways share. Every force is taken to act along gravity.
    """
    bodies = structure.layout.bodies
    loads = {index: bodies[index].weight for index in structure.loose}
    moments = {index: load * _across(structure.solids[index].centre, lean) for index, load in loads.items()}
    for index in structure.top_down():
        load = loads.pop(index)
        supports: dict[int, tuple[float, float]] = {}
        for contact in structure.touching[index]:
            if _grips(contact, lean) and (contact.other in loads or contact.other not in structure.loose):
                place = _across(contact.point, lean)
                left, right = supports.get(contact.other, (place, place))
                supports[contact.other] = min(left, place), max(right, place)
        centre = moments[index] / load
        slack = UNBALANCED_SHARE * structure.solids[index].figure.reach * bodies[index].weight / load
        slack = slack if bodies[index].can_turn else math.inf
        if (
            not supports
            or not min(supports.values())[0] - slack <= centre <= max(right for _, right in supports.values()) + slack
        ):
            return index
        # The middle of each support leaves the most room below; a load beyond all the middles goes where it must.
        places = [(left + right) / 2 for left, right in supports.values()]
        if not min(places) <= centre <= max(places):
            places = [min(max(centre, left), right) for left, right in supports.values()]
        for support, place, share in zip(supports, places, _shares(places, centre), strict=True):
            if support in loads:
                loads[support] += share * load
                moments[support] += share * load * place
    return None


def _across(point: Vec, lean: float) -> float:
    """Where a point is, measured across the direction of gravity."""
    return point[0] - lean * point[1]


def _grips(contact: Contact, lean: float) -> bool:
    """Whether a push straight against gravity lies within the contact's friction cone."""
    nx, ny = contact.normal
    along = -lean * nx - ny
    return along > 0 and abs(nx - lean * ny) <= contact.friction * along


def _shares(places: list[float], centre: float) -> list[float]:
    """Split a load among support points, as evenly as balancing about the centre allows."""
    mean = sum(places) / len(places)
    end = max(places) if centre > mean else min(places)
    extra = min(1.0, (centre - mean) / (end - mean)) if end != mean else 0.0
    shares = [(1 - extra) / len(places)] * len(places)
    shares[places.index(end)] += extra
    return shares

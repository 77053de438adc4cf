"""How far gravity can lean before a standing structure loses its equilibrium."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from scalesling_tools.model.tolerances import KNIFE_EDGE, REAL_MARGIN, WALL_SLOPE
from scalesling_tools.physics.statics.balls import balls_rest_on_flats
from scalesling_tools.physics.statics.equations import Equations
from scalesling_tools.physics.statics.load_path import first_unbalanced
from scalesling_tools.physics.statics.structure import Contact, Structure

# The tangent of a lean that counts as a right angle, for a block that sits in a slot.
_MOST_LEAN = 1e4
# Share of the largest motion in a mechanism below which a body is standing still.
_STILL = 1e-4
# In bodies: about one second of solving, and about ten. Between the two, only what may be fragile is measured.
_MOST_MEASURED_ALWAYS = 350
_MOST_MEASURED = 1200
# Matter.js builds a circle as a polygon, which may stand on one of its corners.
_CORNERS_OF_A_CIRCLE = 16


class Tilt(NamedTuple):
    """A structure's tilt margin, and the body that goes first."""

    degrees: float
    body: int
    """The lowest body that moves when the structure gives."""
    towards_right: bool
    unstable: bool = False
    """Whether it needs no lean at all, since the slightest push grows into a fall."""


def bears_lean(structure: Structure, degrees: float) -> bool:
    """A quick proof that the margin is at least this. Failing proves nothing."""
    lean = math.tan(math.radians(min(degrees, 89)))
    return all(first_unbalanced(structure, side * lean) is None for side in (1, -1))


def tilt_margin(structure: Structure) -> Tilt | None:
    """The lean, to the worse side, at which a structure gives way. None if it is too large or all jointed."""
    layout, size = structure.layout, len(structure.loose)
    if size > _MOST_MEASURED:
        return None
    if not (layout.jointed.isdisjoint(structure.loose) and balls_rest_on_flats(structure, layout.tolerances.touch)):
        from scalesling_tools.physics.statics.stability import buckling  # It needs NumPy, which is slow to import.

        if found := buckling(structure):
            return Tilt(0, found.body, found.towards_right, unstable=True)
    if structure.loose <= layout.jointed or (
        size > _MOST_MEASURED_ALWAYS and bears_lean(structure, layout.limits.tilt)
    ):
        return None
    contacts = structure.closed_contacts
    # Friction between two walls needs a squeeze. The programme may invent one, and so hide a knife edge.
    slipping = [
        contact._replace(friction=0) if abs(contact.normal[1]) < WALL_SLOPE else contact for contact in contacts
    ]
    if slipping != contacts and not bears_lean(structure, REAL_MARGIN):
        unsqueezed = _least_lean(structure, slipping)
        if unsqueezed and -KNIFE_EDGE < unsqueezed.degrees < REAL_MARGIN:
            return unsqueezed._replace(degrees=max(0.0, unsqueezed.degrees))
    tilt = _least_lean(structure, contacts)
    return tilt and tilt._replace(degrees=max(0.0, tilt.degrees))


def _least_lean(structure: Structure, contacts: Sequence[Contact]) -> Tilt | None:
    """The smaller of the leans that these contacts bear to each side.

    Negative where these contacts hold the structure only under a lean.
    """
    equations = Equations(structure)
    equations.add_contacts(contacts)
    programme, jointed = equations.programme, structure.layout.jointed
    for index, row in equations.first_row.items():
        figure = structure.solids[index].figure
        is_circle = figure.is_disc or (figure.is_round and len(figure.outline) >= _CORNERS_OF_A_CIRCLE)
        excused = range(3) if index in jointed else [2] if is_circle else []
        for offset in excused:
            programme.free_row(row + offset)

    sides: list[Tilt] = []
    for side in (1, -1):
        programme.set_column(equations.lean, -side, -_MOST_LEAN, _MOST_LEAN)
        solution = programme.solve()
        if solution is None:
            return None
        degrees = round(math.degrees(math.atan(-solution.cost)), 6)
        if sides and sides[0].degrees <= degrees:
            break
        duals = solution.duals
        motions = {index: max(map(abs, duals[row : row + 3])) for index, row in equations.first_row.items()}
        least = _STILL * max(motions.values())
        first = min((index for index, motion in motions.items() if motion > least), default=min(motions))
        sides.append(Tilt(degrees, first, side > 0))
    return sides[-1]

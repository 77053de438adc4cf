"""How far gravity can lean before a standing structure loses its equilibrium."""

import math
from typing import NamedTuple

from scalesling_tools.statics.equations import Equations
from scalesling_tools.statics.load_path import first_unbalanced
from scalesling_tools.statics.structure import Structure

# The tangent of a lean that counts as a right angle, for a block that sits in a slot.
_MOST_LEAN = 1e4
# Share of the largest motion in a mechanism below which a part is standing still.
_STILL = 1e-4
# In parts: about one second of solving, and about ten. Between the two, only what may be fragile is measured.
_MOST_MEASURED_ALWAYS = 350
_MOST_MEASURED = 1200


class Tilt(NamedTuple):
    degrees: float
    part: int
    """The lowest part that moves when the structure gives."""
    towards_right: bool


def tilt_margin(structure: Structure) -> Tilt | None:
    """To the worse side. None for a structure that is too large, or that rests a hair short of equilibrium.

    Balls count as not rolling, and jointed parts as staying put: either would give way to the slightest lean, and
    come back.
    """
    if len(structure.loose) > _MOST_MEASURED_ALWAYS:
        lean = math.tan(math.radians(min(structure.scene.limits.tilt, 89)))
        if len(structure.loose) > _MOST_MEASURED or all(
            first_unbalanced(structure, side * lean) is None for side in (1, -1)
        ):
            return None
    equations = Equations(structure)
    equations.add_contacts(structure.closed_contacts)
    programme, jointed = equations.programme, structure.scene.jointed
    for index, row in equations.first_row.items():
        excused = range(3) if index in jointed else [2] if structure.solids[index].figure.radius else []
        for offset in excused:
            programme.free_row(row + offset)

    sides: list[Tilt] = []
    for side in (1, -1):
        programme.set_column(equations.lean, -side, -_MOST_LEAN, _MOST_LEAN)
        solution = programme.solve()
        if solution is None:
            return None
        degrees = round(math.degrees(math.atan(max(0.0, -solution.cost))), 6)
        if sides and sides[0].degrees <= degrees:
            break
        duals = solution.duals
        motions = {index: max(map(abs, duals[row : row + 3])) for index, row in equations.first_row.items()}
        least = _STILL * max(motions.values())
        first = min((index for index, motion in motions.items() if motion > least), default=min(motions))
        sides.append(Tilt(degrees, first, side > 0))
    return sides[-1]

"""How far gravity can lean before a standing structure loses its equilibrium."""

import math
from typing import NamedTuple

from scalesling_tools.statics.equations import Equations
from scalesling_tools.statics.structure import Structure

# The tangent of a lean that counts as a right angle, for a block that sits in a slot.
_MOST_LEAN = 1e4
# Share of the largest motion in a mechanism below which a part is standing still.
_STILL = 1e-6


class Tilt(NamedTuple):
    degrees: float
    part: int
    """The lowest part that moves when the structure gives."""
    towards_right: bool


def tilt_margin(structure: Structure, solved: Equations | None) -> Tilt:
    """To the worse side. `solved` spares building and solving the equations again.

    Balls count as not rolling, and jointed parts as staying put: either would give way to the slightest lean, and
    come back.
    """
    equations = solved or Equations(structure)
    if not solved:
        equations.add_contacts(structure.closed_contacts)
    programme, jointed = equations.programme, structure.scene.jointed
    for index, row in equations.first_row.items():
        excused = range(3) if index in jointed else [2] if structure.solids[index].figure.radius else []
        for offset in excused:
            programme.free_row(row + offset)
    if not solved and not programme.is_solvable():
        return Tilt(0, min(structure.loose), True)

    sides = []
    for side in (1, -1):
        programme.set_column(equations.lean, -side, -_MOST_LEAN, _MOST_LEAN)
        solution = programme.minimise()
        duals = solution.duals
        motions = {index: max(map(abs, duals[row : row + 3])) for index, row in equations.first_row.items()}
        least = _STILL * max(motions.values())
        first = min((index for index, motion in motions.items() if motion > least), default=min(motions))
        sides.append(Tilt(round(math.degrees(math.atan(max(0.0, -solution.cost))), 6), first, side > 0))
    return min(sides, key=lambda tilt: tilt.degrees)

"""The equilibrium of a structure, as the rows and columns of a linear programme.

Each loose body has three rows: its forces across, its forces down and its moments sum to zero. Each contact has
a column for each edge of its friction cone, along which it can only push.
"""

import math
from collections.abc import Iterable, Mapping

from scalesling_tools.model.tolerances import UNBALANCED_SHARE
from scalesling_tools.physics.statics.programme import Programme
from scalesling_tools.physics.statics.structure import Contact, Structure

# The solver loses its accuracy over a wider range of weights, and a body lighter still affects nothing.
_WEIGHT_RANGE = 1e6


class Equations:
    """The programme of one structure.

    Forces are counted in `unit_weight`, and moments are divided by the body's reach to match them.
    """

    def __init__(self, structure: Structure, rolling_resistance: Mapping[int, float] | None = None) -> None:
        """`rolling_resistance` gives, for some round bodies, a slope in radians on which they count as staying put."""
        structure.budget.spend(3 * len(structure.loose))
        self.structure = structure
        self.programme = Programme()
        self.first_row = {index: 3 * rank for rank, index in enumerate(sorted(structure.loose))}
        weights = {index: structure.layout.bodies[index].weight for index in self.first_row}
        self.unit_weight = max(min(weights.values()), max(weights.values()) / _WEIGHT_RANGE)
        self.weights = {index: weight / self.unit_weight for index, weight in weights.items()}
        for index, weight in self.weights.items():
            spare = UNBALANCED_SHARE * weight
            spare_moment = spare + weight * (rolling_resistance or {}).get(index, 0)
            spare_moment = spare_moment if structure.layout.bodies[index].can_turn else math.inf
            self.programme.add_row(-spare, spare)
            self.programme.add_row(-weight - spare, -weight + spare)
            self.programme.add_row(-spare_moment, spare_moment)
        # Gravity's sideways share: held at 0 except while a tilt margin is sought.
        self.lean = self.programme.add_column(0, list(self.first_row.values()), list(self.weights.values()), most=0)

    def add_contacts(self, contacts: Iterable[Contact]) -> None:
        """Add the columns of each contact. Pushing across an open contact costs its gap."""
        stride = self.structure.stride
        for contact in contacts:
            for lean in (contact.friction, -contact.friction) if contact.friction else (0.0,):
                self.programme.add_column(contact.gap / stride, *self.push(contact, lean))

    def add_missing_forces(self, price: float) -> list[list[int]]:
        """Add a column each way for every row, at a price, for the force that no contact supplies."""
        rows = range(3 * len(self.first_row))
        return [[self.programme.add_column(price, [row], [sign]) for sign in (1.0, -1.0)] for row in rows]

    def push(self, contact: Contact, lean: float = 0) -> tuple[list[int], list[float]]:
        """The rows and values of a unit push along a contact's normal, with this much friction."""
        (x, y), (nx, ny) = contact.point, contact.normal
        fx, fy = nx - lean * ny, ny + lean * nx
        rows: list[int] = []
        values: list[float] = []
        for index, sign in ((contact.body, 1), (contact.other, -1)):
            if (row := self.first_row.get(index)) is not None:
                solid = self.structure.solids[index]
                moment = ((x - solid.centre[0]) * fy - (y - solid.centre[1]) * fx) / solid.figure.reach
                rows += (row, row + 1, row + 2)
                values += (sign * fx, sign * fy, sign * moment)
        return rows, values

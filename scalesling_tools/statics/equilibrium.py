"""The equilibrium of rigid parts with friction, as a linear programme.

Each contact pushes along the two edges of its friction cone. Each loose part has three equations: forces
across, forces down and moments sum to zero. The programme is

    minimise    sum(gap × normal force) + price × sum(|force that no contact supplies|)
    subject to  equilibrium, and every push >= 0

so its minimum is zero exactly when closed contacts alone can hold everything. Otherwise its dual is the small
motion that lowers the weight furthest without closing a gap past zero: the way that the structure gives.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from scalesling_tools.model.tolerances import UNBALANCED_SHARE
from scalesling_tools.statics.programme import Programme
from scalesling_tools.statics.structure import Contact, Structure

# In strides. It bounds the dual motion, so it is far more than any gap that the programme sees.
_PRICE_OF_MISSING_FORCE = 30.0
# In weights of the lightest part; ten times the solver's own feasibility tolerance.
_ZERO = 1e-6
# The solver loses its accuracy over a wider range of weights, and a part lighter still affects nothing.
_WEIGHT_RANGE = 1e6


class Motion(NamedTuple):
    dx: float
    dy: float
    radians: float


class Imbalance(NamedTuple):
    motions: dict[int, Motion]
    """How each part that moves starts to move."""
    missing_moments: dict[int, float]
    """The moment, clockwise, that each part would need from outside, in weight × length."""


def imbalance(
    structure: Structure,
    contacts: Sequence[Contact] | None = None,
    rolling_resistance: Mapping[int, float] | None = None,
) -> Imbalance | None:
    """None if the structure is in equilibrium.

    `rolling_resistance` gives, for some round parts, a slope in radians on which they count as staying put.
    """
    if not structure.loose:
        return None
    parts = structure.scene.parts
    first_row = {index: 3 * rank for rank, index in enumerate(sorted(structure.loose))}
    weights = [parts[index].weight for index in first_row]
    unit_weight = max(min(weights), max(weights) / _WEIGHT_RANGE)

    programme = Programme()
    for index in first_row:
        weight = parts[index].weight / unit_weight
        spare = UNBALANCED_SHARE * weight
        spare_moment = spare + weight * (rolling_resistance or {}).get(index, 0)
        for needed, slack in ((0, spare), (-weight, spare), (0, spare_moment)):
            row = programme.add_row(needed - slack, needed + slack)
            programme.add_column(_PRICE_OF_MISSING_FORCE, [row], [1.0])
            programme.add_column(_PRICE_OF_MISSING_FORCE, [row], [-1.0])
    for contact in structure.contacts if contacts is None else contacts:
        add_pushes(programme, contact, structure, first_row)

    solution = programme.minimise()
    if solution.cost <= _ZERO:
        return None
    duals, forces, stride = solution.duals, solution.values, structure.stride
    result = Imbalance({}, {})
    for index, row in first_row.items():
        reach = structure.solids[index].figure.reach
        across, down, around = (-dual * stride for dual in duals[row : row + 3])
        if max(abs(across), abs(down), abs(around)) > _ZERO * stride:
            result.motions[index] = Motion(across, down, around / reach)
        result.missing_moments[index] = (forces[2 * row + 4] - forces[2 * row + 5]) * reach * unit_weight
    return result


def holds(structure: Structure) -> bool:
    """Whether the contacts that are closed now can hold every loose part where it is."""
    return imbalance(structure, closed_contacts(structure)) is None


def closed_contacts(structure: Structure) -> list[Contact]:
    return [contact for contact in structure.contacts if not contact.gap]


def add_pushes(programme: Programme, contact: Contact, structure: Structure, first_row: Mapping[int, int]) -> None:
    (x, y), (nx, ny) = contact.point, contact.normal
    for lean in (contact.friction, -contact.friction) if contact.friction else (0.0,):
        fx, fy = nx - lean * ny, ny + lean * nx
        rows: list[int] = []
        values: list[float] = []
        for index, sign in ((contact.part, 1), (contact.other, -1)):
            if (row := first_row.get(index)) is not None:
                solid = structure.solids[index]
                # Dividing moments by the part's reach gives all three equations the same scale.
                moment = ((x - solid.centre[0]) * fy - (y - solid.centre[1]) * fx) / solid.figure.reach
                rows += (row, row + 1, row + 2)
                values += (sign * fx, sign * fy, sign * moment)
        programme.add_column(contact.gap / structure.stride, rows, values)

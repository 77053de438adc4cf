"""Whether a structure is in equilibrium, and if it is not, the way that it gives.

With a price on any force that no contact supplies, the programme

    minimise    sum(gap × normal force) + price × sum(|missing force|)

has a minimum of zero exactly when closed contacts alone can hold everything. Otherwise its dual is the small motion
that lowers the weight furthest without closing a gap past zero.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from scalesling_tools.physics.statics.equations import Equations
from scalesling_tools.physics.statics.load_path import first_unbalanced
from scalesling_tools.physics.statics.structure import Contact, Structure

# In strides. It bounds the dual motion, so it is far more than any gap that the programme sees.
_PRICE_OF_MISSING_FORCE = 30.0
# In weights of the lightest body; ten times the solver's own feasibility tolerance.
_ZERO = 1e-6


class BodyMotion(NamedTuple):
    dx: float
    dy: float
    radians: float


class Imbalance(NamedTuple):
    """How the bodies of a structure that is out of equilibrium start to move."""

    motions: dict[int, BodyMotion]
    """How each body that moves starts to move."""
    missing_moments: dict[int, float]
    """The moment, clockwise, that each body would need from outside, in weight × length."""


def imbalance(
    structure: Structure,
    contacts: Sequence[Contact] | None = None,
    rolling_resistance: Mapping[int, float] | None = None,
) -> Imbalance | None:
    """How a structure starts to move, or None if it is in equilibrium."""
    if not structure.loose:
        return None
    equations = Equations(structure, rolling_resistance)
    equations.add_contacts(structure.contacts if contacts is None else contacts)
    missing = equations.add_missing_forces(_PRICE_OF_MISSING_FORCE)
    solution = equations.programme.minimise()
    if solution.cost <= _ZERO:
        return None
    duals, forces, stride = solution.duals, solution.values, structure.stride
    result = Imbalance({}, {})
    for index, row in equations.first_row.items():
        reach = structure.solids[index].figure.reach
        across, down, around = (-dual * stride for dual in duals[row : row + 3])
        if max(abs(across), abs(down), abs(around)) > _ZERO * stride:
            result.motions[index] = BodyMotion(across, down, around / reach)
        clockwise, anticlockwise = missing[row + 2]
        result.missing_moments[index] = (forces[clockwise] - forces[anticlockwise]) * reach * equations.unit_weight
    return result


def holds(structure: Structure) -> bool:
    """Whether the contacts that are closed now can hold every loose body where it is."""
    stuck = first_unbalanced(structure)
    if stuck is None:
        return True
    if not structure.touching[stuck] and stuck not in structure.layout.jointed:
        return False
    # With priced slack there is always an optimum, which the solver finds more surely than a proof that none exists.
    return imbalance(structure, structure.closed_contacts) is None

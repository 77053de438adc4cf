"""The equilibrium of rigid parts with friction, as a linear programme.

Each contact pushes along the two edges of its friction cone. Each loose part has three equations: forces
across, forces down and moments sum to zero. The programme is

    minimise    sum(gap × normal force) + price × sum(|force that no contact supplies|)
    subject to  equilibrium, and every push >= 0

so its minimum is zero exactly when closed contacts alone can hold everything. Otherwise its dual is the small
motion that lowers the weight furthest without closing a gap past zero: the way that the structure gives.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.tolerances import UNBALANCED_SHARE
from scalesling_tools.statics.structure import Contact, Structure

# In strides. It bounds the dual motion, so it is far more than any gap that the programme sees.
_PRICE_OF_MISSING_FORCE = 30.0
# In weights of the lightest part; ten times the solver's own feasibility tolerance.
_ZERO = 1e-6
# The solver loses its accuracy over a wider range of weights, and a part lighter still affects nothing.
_WEIGHT_RANGE = 1e6
# A count and not a time, so that the answer is the same on every machine.
_PIVOTS_PER_ROW = 200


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

    lower: list[float] = []
    upper: list[float] = []
    for index in first_row:
        weight = parts[index].weight / unit_weight
        spare = UNBALANCED_SHARE * weight
        spare_moment = spare + weight * (rolling_resistance or {}).get(index, 0)
        lower += (-spare, -weight - spare, -spare_moment)
        upper += (spare, -weight + spare, spare_moment)

    columns = _Columns()
    for row in range(len(lower)):
        columns.add(_PRICE_OF_MISSING_FORCE, [row], [1.0])
        columns.add(_PRICE_OF_MISSING_FORCE, [row], [-1.0])
    for contact in structure.contacts if contacts is None else contacts:
        _add_pushes(columns, contact, structure, first_row)

    solution = _minimise(columns, lower, upper)
    if solution is None:
        return None
    duals, forces, stride = solution.row_dual, solution.col_value, structure.stride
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


class _Columns:
    """A sparse matrix by columns, with a cost for each."""

    def __init__(self) -> None:
        self.costs: list[float] = []
        self.starts: list[int] = []
        self.rows: list[int] = []
        self.values: list[float] = []

    def add(self, cost: float, rows: list[int], values: list[float]) -> None:
        self.costs.append(cost)
        self.starts.append(len(self.rows))
        self.rows += rows
        self.values += values


def _add_pushes(columns: _Columns, contact: Contact, structure: Structure, first_row: Mapping[int, int]) -> None:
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
        columns.add(contact.gap / structure.stride, rows, values)


def _minimise(columns: _Columns, lower: list[float], upper: list[float]) -> Any:
    """The solver's solution, or None where the minimum is zero."""
    import highspy  # Slow to import, and only statics needs it.

    solver: Any = highspy.Highs()  # type: ignore[no-untyped-call]
    count = len(columns.costs)
    solver.silent()
    statuses = [
        solver.setOptionValue("presolve", "off"),
        solver.setOptionValue("simplex_iteration_limit", _PIVOTS_PER_ROW * len(lower)),
        solver.addRows(len(lower), lower, upper, 0, [], [], []),
        solver.addCols(
            count,
            columns.costs,
            [0.0] * count,
            [highspy.kHighsInf] * count,
            len(columns.rows),
            columns.starts,
            columns.rows,
            columns.values,
        ),
        solver.run(),
    ]
    outcome = solver.getModelStatus()
    if highspy.HighsStatus.kError in statuses or outcome != highspy.HighsModelStatus.kOptimal:
        raise UndecidedError(f"the equilibrium solver gave up ({solver.modelStatusToString(outcome).lower()})")
    return None if solver.getObjectiveValue() <= _ZERO else solver.getSolution()

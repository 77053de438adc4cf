"""A linear programme, built a column at a time and solved by HiGHS."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from scalesling_tools.model.errors import UndecidedError

# A count and not a time, so that the answer is the same on every machine.
_PIVOTS_PER_ROW = 50
_MOST_INTERIOR_STEPS = 200
_PRIMAL_SIMPLEX = 4
_ANSWERS = ("kOptimal", "kInfeasible")
# Beyond this, the interior-point method is the quicker.
_MOST_ROWS_FOR_SIMPLEX = 800


class Optimum:
    """The solved values and duals. They are valid until the programme is solved again."""

    def __init__(self, solver: Any) -> None:
        self._solver = solver
        self.cost: float = solver.getObjectiveValue()

    @property
    def values(self) -> list[float]:
        return list(self._solver.getSolution().col_value)

    @property
    def duals(self) -> list[float]:
        return list(self._solver.getSolution().row_dual)


class Programme:
    """Minimise the cost of columns that are at least 0, with each row's sum between its bounds."""

    def __init__(self) -> None:
        self._lower: list[float] = []
        self._upper: list[float] = []
        self._costs: list[float] = []
        self._most: list[float] = []
        self._starts: list[int] = []
        self._rows: list[int] = []
        self._values: list[float] = []

    def add_row(self, lower: float, upper: float = math.inf) -> int:
        self._lower.append(lower)
        self._upper.append(upper)
        return len(self._lower) - 1

    def add_column(self, cost: float, rows: Sequence[int], values: Sequence[float], most: float = math.inf) -> int:
        self._costs.append(cost)
        self._most.append(most)
        self._starts.append(len(self._rows))
        self._rows += rows
        self._values += values
        return len(self._costs) - 1

    def free_row(self, row: int) -> None:
        _require(self._solver.changeRowBounds(row, -math.inf, math.inf))

    def set_column(self, column: int, cost: float, least: float, most: float) -> None:
        _require(self._solver.changeColCost(column, cost), self._solver.changeColBounds(column, least, most))
        # A new cost leaves the last solution feasible, which is where the primal method is quickest.
        _require(self._solver.setOptionValue("simplex_strategy", _PRIMAL_SIMPLEX))

    def solve(self) -> Optimum | None:
        """The optimum, or None if no values meet the bounds."""
        self._solver.run()
        if self._solver.getModelStatus().name not in _ANSWERS:
            # A nearly singular basis can stall the simplex method where a fresh start by the other one succeeds.
            _require(self._solver.clearSolver(), self._solver.setOptionValue("solver", "ipm"))
            self._solver.run()
        outcome = self._solver.getModelStatus()
        if outcome.name not in _ANSWERS:
            raise UndecidedError(
                f"the equilibrium solver gave up ({self._solver.modelStatusToString(outcome).lower()})"
            )
        return Optimum(self._solver) if outcome.name == "kOptimal" else None

    def minimise(self) -> Optimum:
        """The optimum of a programme that is known to have one. Raises UndecidedError otherwise."""
        if solution := self.solve():
            return solution
        raise UndecidedError("the equilibrium solver gave up (infeasible)")

    @cached_property
    def _solver(self) -> Any:
        """The HiGHS model, built on first use. No row or column can be added after that."""
        import highspy  # Slow to import, and many runs never need it.

        solver: Any = highspy.Highs()  # type: ignore[no-untyped-call]
        count = len(self._costs)
        matrix = len(self._rows), self._starts, self._rows, self._values
        solver.silent()
        _require(
            solver.setOptionValue("presolve", "off"),
            solver.setOptionValue("solver", "ipm" if len(self._lower) > _MOST_ROWS_FOR_SIMPLEX else "simplex"),
            solver.setOptionValue("ipm_iteration_limit", _MOST_INTERIOR_STEPS),
            solver.setOptionValue("simplex_iteration_limit", _PIVOTS_PER_ROW * len(self._lower)),
            solver.addRows(len(self._lower), self._lower, self._upper, 0, [], [], []),
            solver.addCols(count, self._costs, [0.0] * count, self._most, *matrix),
        )
        return solver


def _require(*statuses: Any) -> None:
    """Raise UndecidedError if HiGHS returned an error status."""
    if min(map(int, statuses)) < 0:
        raise UndecidedError("the equilibrium solver refused the problem")

"""Which repairs to make, and within what bounds."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from scalesling_tools.model import wording
from scalesling_tools.model.tolerances import ROUNDING

if TYPE_CHECKING:
    from scalesling_tools.fixes.plan import Plan


@dataclass(frozen=True, slots=True)
class RepairScope:
    """The kinds of repair that `fix` may make, and how far it may move things."""

    overlaps: bool = True
    posts: bool = True
    stars: bool = True
    lower: bool = False
    settle: bool = False
    gaps: bool = True
    """Whether to close the small gaps of a structure that does not survive its landing, even without `lower`."""
    max_move: float | None = None
    """It takes the place of the bounds that hold by default."""

    def excess(self, plan: "Plan") -> str | None:
        """Why a plan moves something further than `--max-move` allows, if it does."""
        lengths = {index: math.hypot(move.dx, move.dy) for index, move in plan.moves.items()}
        index = max(lengths, key=lengths.__getitem__, default=None)
        if index is None or self.max_move is None or lengths[index] <= self.max_move * (1 + ROUNDING):
            return None
        far = wording.length(plan.original, lengths[index], unlike=self.max_move)
        return f"{plan.original.objects[index].label} would move {far}, which is more than --max-move allows"

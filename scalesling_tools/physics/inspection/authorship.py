"""Whether a level was typed, or dragged into place in an editor."""

import math

from scalesling_tools.geometry.layout import tolerances_of
from scalesling_tools.model.level import Level

# People type whole pixels, halves and quarters: two decimals fewer than a position needs to be exact.
_TYPED_FRACTIONS = 4
_SPARE_DECIMALS = 2


def is_dragged(level: Level) -> bool:
    """True for an editor's own file, and for a file of data in which most positions are finer than anyone types."""
    if level.notation.dragged is not None:
        return level.notation.dragged
    scale = _TYPED_FRACTIONS * 10.0 ** max(tolerances_of(level).decimals - _SPARE_DECIMALS, 0)
    loose = [item for item in level.objects if item.loose]
    # A height is often a sum of odd sizes, so only x tells.
    fine = sum(abs(math.remainder(item.x * scale, 1)) > 1e-4 for item in loose)
    return 2 * fine > len(loose)

"""Finds changes in the game's own score and health before any shot."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from scalesling_tools.game.agent import Message
from scalesling_tools.game.opening import Opening


class Gauges(NamedTuple):
    """The game's numbers, such as score and health, at one moment."""

    time: float
    values: dict[tuple[str | None, str], float]
    """By the id of the body that has it, or None for a score, and by the game's name for it."""


def hurts_of(opening: Opening, readings: Sequence[Gauges]) -> Iterator[Message]:
    """Yield each score that changed and each health that dropped. A number that always changes is a clock."""
    readings = [reading for reading in readings if reading.time >= opening.start]
    ranks = {body.id: rank for rank, body in enumerate(opening.bodies)}
    for (body, name), before in readings[0].values.items() if readings else ():
        values = [reading.values[body, name] for reading in readings if (body, name) in reading.values]
        is_clock = len(values) > 3 and all(old != new for old, new in pairwise(values[-4:]))
        if not is_clock and (values[-1] < before and body in ranks if body else values[-1] != before):
            yield {"name": name, "before": before, "after": values[-1], **({"body": ranks[body]} if body else {})}

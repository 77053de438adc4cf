"""Wording that the two star rules share."""

from collections.abc import Iterable
from fractions import Fraction

from scalesling_tools.model import wording
from scalesling_tools.model.level import Level
from scalesling_tools.model.numbers import plain
from scalesling_tools.physics.inspection.scoring import implied_total, pasted_twice


def as_list(thresholds: Iterable[Fraction | int]) -> str:
    return str([plain(Fraction(threshold)) for threshold in thresholds])


def cure(level: Level, expected: list[int]) -> str:
    if pasted := pasted_twice(level):
        return f"first delete {wording.located(level, pasted)}, if it was pasted twice: the total counts both"
    return f"set the stars to {as_list(expected)}"


def what_changed(level: Level) -> str:
    """The end of a message that guesses, from the thresholds, which object was added or removed."""
    total = implied_total(level)
    if total is None:
        return ""
    difference = total - level.best_score
    guess = f"; they fit a board of {total}, {plain(abs(difference))} {'more' if difference > 0 else 'less'}"
    types = [name for name, kind in level.settings.types.items() if kind.given.get("points") == abs(difference)]
    if len(types) == 1:
        guess += f": was one {types[0]} {'removed' if difference > 0 else 'added'}?"
    return guess

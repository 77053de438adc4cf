"""Star thresholds against the points on the board, in exact arithmetic."""

import math
from fractions import Fraction

from scalesling_tools.model.level import Level
from scalesling_tools.model.objects import LevelObject


def expected_stars(level: Level) -> list[int] | None:
    """floor(share × total) for each star; None where the game sets its own thresholds."""
    shares = level.settings.stars
    return None if shares is None else thresholds_from(shares, level.best_score)


def stars_reachable(level: Level) -> bool:
    return level.stars is None or max(level.stars.thresholds, default=0) <= level.best_score


def pasted_twice(level: Level) -> LevelObject | None:
    """An object that scores, and that is identical to an earlier one in the same place."""
    seen = set()
    for item in level.objects:
        key = item.type, item.shape, item.x, item.y, item.angle
        if item.points and key in seen:
            return item
        seen.add(key)
    return None


def implied_total(level: Level) -> int | None:
    """The roundest total from which the formula gives the file's thresholds, if any does."""
    shares = level.settings.stars
    if not level.stars or not shares or len(shares) != len(level.stars.thresholds) or not all(shares):
        return None
    least = max(threshold / share for threshold, share in zip(level.stars.thresholds, shares, strict=True))
    for step in (50, 10, 1):
        total = math.ceil(least / step) * step
        if thresholds_from(shares, Fraction(total)) == list(level.stars.thresholds):
            return total
    return None


def thresholds_from(shares: tuple[Fraction, ...], total: Fraction) -> list[int]:
    return [math.floor(share * total) for share in shares]

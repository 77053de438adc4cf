"""Guesses a level's targets, launcher and projectile, for `init` and for messages."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.geometry.flights import least_speed
from scalesling_tools.geometry.layout import block_size, solid_of
from scalesling_tools.model.level import Level
from scalesling_tools.model.objects import LevelObject
from scalesling_tools.model.roles import looks_like_target, looks_thrown
from scalesling_tools.model.shapes import Vec

# A sling can throw this much faster than it must to reach the furthest target, from this many blocks away.
_SPARE_SPEED, _BLOCKS_AWAY = 1.3, 10
# A target outlasts a drop of this many blocks, which is further than any sound level lets it fall.
_SURVIVED_DROP = 3


def likely_targets(level: Level) -> list[LevelObject]:
    """The objects that the config marks as targets, or else those named so, or else those that score most."""
    marked = [item for item in level.objects if item.target]
    named = [item for item in level.objects if not item.static and looks_like_target(item.name, item.type)]
    scores = {item.points for item in level.objects if item.loose}
    best = [item for item in level.objects if item.loose and len(scores) > 1 and item.points == max(scores)]
    return marked or named or best


def play_draft(levels: Sequence[Level]) -> dict[str, Any]:
    """`launcher`, `projectile` and `breaks_at`, as a config has them."""
    first, size = levels[0], block_size(levels[0].objects)
    x, y = Counter(map(_launcher_of, levels)).most_common(1)[0][0]
    gravity = first.settings.physics.gravity
    marks = [item for level in levels for item in likely_targets(level) or level.objects if not item.static]
    speed = max((least_speed((x, y), (item.x, item.y), gravity) for item in marks), default=math.sqrt(gravity * size))
    birds = [item for level in levels for item in _birds_in(level)]
    radius = figure_of(birds[0].shape).size / 2 if birds else size / 3
    densities = [item.mass / figure_of(item.shape).area for item in first.objects if item.loose] or [1]
    return {
        "launcher": {"x": _short_number(round(x, 2)), "y": _short_number(round(-y if first.notation.y_up else y, 2))},
        "projectile": {
            "r": _rough(radius),
            "speed": _rough(_SPARE_SPEED * speed),
            "density": _rough(4 * max(densities)),
        },
        "breaks_at": _rough(math.sqrt(2 * gravity * _SURVIVED_DROP * size)),
    }


def _launcher_of(level: Level) -> Vec:
    """Guess where shots start.

    The sling; or the highest bird that is not parked at the origin; or a place to the left of the fort.
    """
    if level.launcher or level.landmarks:
        return level.launcher.point if level.launcher else min(level.landmarks.values(), key=lambda place: place[1])
    if bird := min((item for item in _birds_in(level) if item.x or item.y), key=lambda item: item.y, default=None):
        return bird.x, bird.y
    boxes, size = [solid_of(item).bounds for item in level.objects if item.loose], block_size(level.objects)
    left, bottom = min((box.left for box in boxes), default=0), max((box.bottom for box in boxes), default=0)
    return left - _BLOCKS_AWAY * size, bottom - 2 * size


def _birds_in(level: Level) -> list[LevelObject]:
    return [item for item in level.objects if not item.static and looks_thrown(item.name.rpartition("/")[2], item.type)]


def _rough(number: float) -> float:
    return _short_number(float(f"{number:.2g}"))


def _short_number(number: float) -> float:
    return number if number % 1 else int(number)

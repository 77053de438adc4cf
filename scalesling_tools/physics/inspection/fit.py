"""Measures how well a level's objects fit together, to detect a wrong anchor, scale or axis."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.geometry.layout import layout_of
from scalesling_tools.geometry.overlaps import find_overlaps
from scalesling_tools.geometry.poses import Pose
from scalesling_tools.geometry.solids import place
from scalesling_tools.model.level import Level
from scalesling_tools.model.objects import LevelObject
from scalesling_tools.model.shapes import Box
from scalesling_tools.physics.statics.landing import gaps_below

# In block sizes: an overlap or a gap this large is as wrong as any, and one this small is none.
_WHOLLY_WRONG = 0.25
_SNUG = 0.025
# Shares of the loose objects that must fit: at most this many as read, and at least this many as hinted.
_POOR_FIT = 0.5
_GOOD_FIT = 0.9
# Trying every reading of a huge level would cost more than the check.
_MOST_OBJECTS = 400


class Fit(NamedTuple):
    """How well a level's objects fit together."""

    error: float
    """From 0, where every loose object rests on something and is inside nothing, to 1."""
    snug: float
    """The share of loose objects that fit to within a pixel or so."""
    stacked: bool
    """Whether any loose object fits snugly on another. Objects that only stand on the ground prove little."""


def fit_of(level: Level) -> Fit:
    layout = layout_of(level)
    overlaps, complete = find_overlaps(layout)
    if not complete:
        return Fit(1, 0, False)
    size = layout.tolerances.block_size
    gaps = gaps_below(layout, layout.loose, _WHOLLY_WRONG * size)
    errors = {index: min(belows).gap if belows else size for index, belows in gaps.items()}
    # An overlap counts against one object, as a gap does, so that a roof set too low weighs as one set too high.
    for overlap in overlaps:
        if overlap.mover in errors:
            errors[overlap.mover] = max(errors[overlap.mover], overlap.depth)
    inside = {index for overlap in overlaps if overlap.depth > _SNUG * size for index in overlap.pair}
    snug = [index for index, error in errors.items() if error <= _SNUG * size and index not in inside]
    return Fit(
        error=sum(min(1, error / (_WHOLLY_WRONG * size)) for error in errors.values()) / (len(errors) or 1),
        snug=len(snug) / (len(errors) or 1),
        stacked=any(min(gaps[index]).body in gaps for index in snug),
    )


def better_reading(level: Level) -> str | None:
    """The usual misreading under which a level that fits badly would fit well."""
    misreadings = level.notation.misreadings
    if not misreadings or len(level.objects) > _MOST_OBJECTS or fit_of(level).snug > _POOR_FIT:
        return None
    fits = [(name, fit_of(reading)) for name, reading in _other_readings(level) if name in misreadings]
    name, fit = max(fits, key=lambda pair: pair[1].snug)
    return name if fit.snug >= _GOOD_FIT and fit.stacked else None


def _other_readings(level: Level) -> Iterator[tuple[str, Level]]:
    """The level as it would be under each setting that is commonly got wrong."""
    for name, factor in (("halved", 0.5), ("doubled", 2)):
        yield name, replace(level, objects=tuple(_resized(item, factor) for item in level.objects))
    for name, across, down in (("top-left", 1, 1), ("bottom-left", 1, -1), ("centre", -1, -1)):
        for round_too in (True, False):
            objects = (
                _anchored(item, across, down) if round_too or isinstance(item.shape, Box) else item
                for item in level.objects
            )
            yield name, replace(level, objects=tuple(objects))
    ground = level.ground and replace(level.ground, y=-level.ground.y)
    flipped = tuple(replace(item, y=-item.y, angle=-item.angle) for item in level.objects)
    yield "flipped", replace(level, ground=ground, objects=flipped)


def _resized(item: LevelObject, factor: float) -> LevelObject:
    return (
        replace(item, shape=Box(item.shape.w * factor, item.shape.h * factor)) if isinstance(item.shape, Box) else item
    )


def _anchored(item: LevelObject, across: int, down: int) -> LevelObject:
    left, top, right, bottom = place(figure_of(item.shape), Pose(0, 0, 0)).bounds
    return replace(item, x=item.x + across * (right - left) / 2, y=item.y + down * (bottom - top) / 2)

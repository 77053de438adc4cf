"""Pairs a level's objects with the bodies in a game's dump, and says how each pair differs."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from scalesling_tools.geometry.broad_phase import near_pairs
from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.geometry.layout import solid_of
from scalesling_tools.geometry.poses import Pose
from scalesling_tools.geometry.solids import Solid, place
from scalesling_tools.geometry.transforms import Affine, transformed
from scalesling_tools.model.level import GROUND_NAME, Level
from scalesling_tools.model.objects import LevelObject
from scalesling_tools.model.shapes import Box, Compound, Edges, Vec, parts_of
from scalesling_tools.model.tolerances import QUARTER_TURN_SLACK
from scalesling_tools.physics.inspection.dump import DumpedBody


class Matching(NamedTuple):
    """The objects paired with dumped bodies, and those left over on each side."""

    pairs: list[tuple[LevelObject, DumpedBody]]
    missing: list[LevelObject]
    extra: list[DumpedBody]


class Difference(NamedTuple):
    """How a dumped body differs from its object. A field is None where they agree."""

    size: tuple[Vec, Vec] | None
    """Width and height as asked for and as built, in the object's own frame."""
    outline: bool
    shift: Vec | None
    turn: float | None
    static: bool | None

    def __bool__(self) -> bool:
        return any(body is not None for body in (self.size, self.shift, self.turn, self.static)) or self.outline


def match(level: Level, bodies: Sequence[DumpedBody]) -> Matching:
    """Pair objects with dumped bodies: by id, and then the nearest. Sensors and the floor need no partner."""
    items = {item.name: item for item in level.objects}
    pairs, unnamed = [], []
    for dumped in bodies:
        if dumped.id in items:
            pairs.append((items.pop(dumped.id or ""), dumped))
        else:
            unnamed.append(dumped)
    for item in list(items.values()):
        if len(pieces := _pieces_of(item, unnamed, level.settings.limits.overlap)) > 1:
            pairs.append((items.pop(item.name), _as_one(pieces)))
            unnamed = [dumped for dumped in unnamed if dumped not in pieces]

    waiting = list(items.values())
    solids = [solid_of(item) for item in waiting] + [_solid(dumped) for dumped in unnamed]
    candidates = sorted(
        (math.dist(solids[a].centre, solids[b].centre), abs(solids[a].figure.area - solids[b].figure.area), a, b)
        for a, b in near_pairs([solid.bounds for solid in solids], level.settings.limits.drift)
        if a < len(waiting) <= b and (waiting[a].static or not _is_floor(level, unnamed[b - len(waiting)]))
    )
    taken: set[int] = set()
    for *_, a, b in candidates:
        if taken.isdisjoint((a, b)):
            taken |= {a, b}
            pairs.append((waiting[a], unnamed[b - len(waiting)]))
    return Matching(
        sorted(pairs, key=lambda pair: pair[0].index),
        [item for rank, item in enumerate(waiting) if rank not in taken and not item.sensor],
        [
            dumped
            for rank, dumped in enumerate(unnamed, len(waiting))
            if rank not in taken and not _is_floor(level, dumped) and not isinstance(dumped.shape, Edges)
        ],
    )


def _pieces_of(item: LevelObject, bodies: Sequence[DumpedBody], tolerance: float) -> list[DumpedBody]:
    """The dumped bodies that together make up one static object."""
    from scalesling_tools.geometry.regions import covers

    whole = solid_of(item)
    if not item.static or len(whole.pieces) == 1:
        return []
    inside = (
        dumped for dumped in bodies if dumped.static and whole.bounds.grown(tolerance).holds(_solid(dumped).bounds)
    )
    return [dumped for dumped in inside if covers(whole, _solid(dumped), tolerance)]


def _as_one(pieces: Sequence[DumpedBody]) -> DumpedBody:
    frames = [Affine.of(Pose(dumped.x, dumped.y, dumped.angle or 0)) for dumped in pieces]
    parts = (
        transformed(part, frame)
        for dumped, frame in zip(pieces, frames, strict=True)
        for part in parts_of(dumped.shape)
    )
    return DumpedBody(None, 0, 0, 0, Compound(tuple(parts)), True)


def difference(item: LevelObject, dumped: DumpedBody, tolerance: float) -> Difference:
    """How a dumped body differs from its object.

    Outlines are compared, so a box with its sides swapped and a quarter turn more is the same box.
    """
    from scalesling_tools.geometry.regions import covers

    asked, built = solid_of(item), _solid(dumped, item.angle)
    static = dumped.static if dumped.static is not None and dumped.static != item.static and not item.sensor else None
    if covers(asked, built, tolerance) and covers(built, asked, tolerance):
        return Difference(None, False, None, None, static)

    period = 90 if isinstance(dumped.shape, Box) else 360
    turn = 0 if asked.is_ball or built.is_ball else math.remainder(built.pose.angle - item.angle, period)
    (want, want_middle), (have, have_middle) = _extent(asked, item.angle), _extent(built, item.angle + turn)
    if isinstance(dumped.shape, Box) and math.dist(want, have) > tolerance >= math.dist(want, have[::-1]):
        turn, have = math.remainder(built.pose.angle - item.angle, 180) or 90, have[::-1]
    resized = max(abs(want[0] - have[0]), abs(want[1] - have[1])) > tolerance
    shift = have_middle[0] - want_middle[0], have_middle[1] - want_middle[1]
    shifted = math.hypot(*shift) > tolerance and math.dist(asked.centre, built.centre) > tolerance
    turned = abs(turn) > QUARTER_TURN_SLACK or math.radians(abs(turn)) * asked.figure.reach > tolerance
    outline = not (resized or shifted or turned)
    return Difference(
        (want, have) if resized else None, outline, shift if shifted else None, turn if turned else None, static
    )


def _solid(dumped: DumpedBody, usual_angle: float = 0) -> Solid:
    return place(
        figure_of(dumped.shape), Pose(dumped.x, dumped.y, usual_angle if dumped.angle is None else dumped.angle)
    )


def _is_floor(level: Level, dumped: DumpedBody) -> bool:
    below = level.ground and _solid(dumped).bounds.top >= level.ground.y - level.settings.limits.overlap
    return dumped.id == GROUND_NAME or bool(below and dumped.static is not False)


def _extent(solid: Solid, angle: float) -> tuple[Vec, Vec]:
    """Its width and height along axes turned by an angle, and the middle of that box."""
    axes = Pose(0, 0, angle)
    left, top, right, bottom = place(
        solid.figure, Pose(*axes.to_local([solid.pose[:2]])[0], solid.pose.angle - angle)
    ).bounds
    return (right - left, bottom - top), axes.to_level([((left + right) / 2, (top + bottom) / 2)])[0]

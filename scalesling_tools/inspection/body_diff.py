"""Pairing a level's objects with the bodies in a game's dump, and saying how each pair differs."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from scalesling_tools.geometry.broad_phase import near_pairs
from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.geometry.polygons import convex_hull, edges
from scalesling_tools.geometry.poses import Bounds, Pose
from scalesling_tools.geometry.scene import solid_of
from scalesling_tools.geometry.separation import nearest_on_segment
from scalesling_tools.geometry.solids import Solid, place
from scalesling_tools.model.level import GROUND_NAME, Level, LevelObject
from scalesling_tools.model.shapes import Box, Vec
from scalesling_tools.model.tolerances import QUARTER_TURN_SLACK
from scalesling_tools.readers.dump import DumpedBody


class Matching(NamedTuple):
    pairs: list[tuple[LevelObject, DumpedBody]]
    missing: list[LevelObject]
    extra: list[DumpedBody]


class Difference(NamedTuple):
    """Each is None where the two agree."""

    size: tuple[Vec, Vec] | None
    """Width and height as asked for and as built, in the object's own frame."""
    outline: bool
    shift: Vec | None
    turn: float | None
    static: bool | None

    def __bool__(self) -> bool:
        return any(body is not None for body in (self.size, self.shift, self.turn, self.static)) or self.outline


def match(level: Level, bodies: Sequence[DumpedBody]) -> Matching:
    """By id, and then nearest first among what overlaps or nearly does. Sensors and the floor need no partner."""
    items = {item.name: item for item in level.objects}
    pairs, unnamed = [], []
    for dumped in bodies:
        if dumped.id in items:
            pairs.append((items.pop(dumped.id or ""), dumped))
        else:
            unnamed.append(dumped)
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
            if rank not in taken and not _is_floor(level, dumped)
        ],
    )


def difference(item: LevelObject, dumped: DumpedBody, tolerance: float) -> Difference:
    """Outlines are compared, so a box with its sides swapped and a quarter turn more is the same box."""
    asked, built = solid_of(item), _solid(dumped, item.angle)
    static = dumped.static if dumped.static is not None and dumped.static != item.static and not item.sensor else None
    if _apart(asked, built) <= tolerance:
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
    left, top, right, bottom = Bounds.around(
        axes.to_local(solid.pose.to_level(solid.figure.outline)), solid.figure.radius
    )
    return (right - left, bottom - top), axes.to_level([((left + right) / 2, (top + bottom) / 2)])[0]


def _apart(first: Solid, second: Solid) -> float:
    """The furthest that either outline strays from the other. Engines split concave shapes, so hulls are compared."""
    if first.is_ball and second.is_ball:
        return math.dist(first.centre, second.centre) + abs(first.figure.radius - second.figure.radius)
    if second.is_ball:
        first, second = second, first
    other = convex_hull(second.pose.to_level(second.figure.outline))
    if radius := first.figure.radius:
        nearest = [nearest_on_segment(first.centre, *side) for side in edges(other)]
        return max(abs(math.dist(point, first.centre) - radius) for point in (*other, *nearest))
    own = convex_hull(first.pose.to_level(first.figure.outline))
    return max(
        min(math.dist(corner, nearest_on_segment(corner, *side)) for side in edges(outline))
        for corners, outline in ((own, other), (other, own))
        for corner in corners
    )

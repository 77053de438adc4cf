"""No shot can fly as far as a target.

## What it measures
The envelope of all flights from the `launcher` at the `projectile`'s top speed, and the `shortfall`: how far the
nearest of them passes from the target. The finding gives the speed that would reach it.

## Why it matters
The level can be won only by a roll, a bounce or falling debris, if at all.

## Example
From `launcher: {x: 100, y: 500}` at 900 px/s, shots reach the ground by about x 1000. A troll at x 1500 needs about
1150 px/s.

## Cure
Bring the target nearer, or raise the speed. If it is meant to be reached another way, show that with
`scalesling solve`, and waive the rule for it.

## Limits
Nothing is reported without a launcher and a projectile. Whatever stands in the way is ignored.
"""

import math
from collections.abc import Iterator

from scalesling_tools.geometry.flights import envelope, least_speed
from scalesling_tools.geometry.layout import solid_of
from scalesling_tools.geometry.polygons import around_circle, edges
from scalesling_tools.geometry.solids import Solid
from scalesling_tools.model import wording
from scalesling_tools.model.finding import Severity
from scalesling_tools.model.numbers import in_full, rounded, shown
from scalesling_tools.model.shapes import Vec
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.rules.rule import Concern, Family, Fault, Rule

_SIDE_POINTS, _AROUND = 8, 32


def check(inspection: Inspection) -> Iterator[Fault]:
    level, projectile = inspection.level, inspection.level.settings.projectile
    if not (level.launcher and projectile):
        return
    start, gravity = level.launcher.point, level.settings.physics.gravity * projectile.gravity_scale
    for item in level.objects:
        if not item.target:
            continue
        solid = solid_of(item)
        if least_speed(start, solid.centre, gravity) <= projectile.speed:
            continue
        touches = _touching_points(solid, projectile.r)
        needed = min(least_speed(start, point, gravity) for point in touches)
        if needed > projectile.speed:
            furthest = envelope(
                start, projectile.speed, gravity, solid.bounds.bottom - projectile.r, solid.centre[0] - start[0]
            )
            nearest = min(furthest, key=lambda point: math.dist(point, solid.centre))
            shortfall, unit = min(math.dist(nearest, point) for point in touches), level.settings.unit
            yield Fault(
                item.origin.span,
                f"{item.label} is {wording.length(level, shortfall)} beyond the longest shot at "
                f"{in_full(projectile.speed)} {unit}/s",
                f"bring it nearer, or let shots go at {shown(needed * 1.005, projectile.speed)} {unit}/s",
                (item.name,),
                {"shortfall": rounded(shortfall), "speed": rounded(needed)},
                measure=rounded(shortfall),
            )


def _touching_points(solid: Solid, radius: float) -> list[Vec]:
    """Where the projectile's centre is as it touches the solid, all round it."""
    points: list[Vec] = []
    for piece in solid.pieces:
        for (ax, ay), (bx, by) in edges(piece.points):
            for share in (rank / _SIDE_POINTS for rank in range(1 if piece.radius else _SIDE_POINTS)):
                points += around_circle(
                    (ax + (bx - ax) * share, ay + (by - ay) * share), piece.radius + radius, _AROUND
                )
    return points


RULE: Rule = Rule("out-of-reach", Severity.WARNING, __doc__, Concern.GAME, check, (Family.SOLVE,))

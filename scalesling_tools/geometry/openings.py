"""Finds the targets that the ball is too wide to reach, past what is fixed."""

from collections.abc import Iterable

import shapely

from scalesling_tools.geometry.layout import Layout
from scalesling_tools.geometry.poses import Bounds
from scalesling_tools.geometry.solids import Solid
from scalesling_tools.model.shapes import Vec

_HALVINGS = 12


def too_narrow(layout: Layout, ball: int, launcher: Vec, radius: float, targets: Iterable[int]) -> dict[int, float]:
    """The width of the widest opening, for each target to which that does not admit the ball."""
    meets = layout.item(ball).filter.meets
    fixed = (body for body in layout.bodies if not (body.item and (body.item.loose or not meets(body.item.filter))))
    walls = shapely.union_all([_outline(body.solid) for body in fixed])
    room = shapely.box(
        *Bounds.union([Bounds.around([launcher]), *(body.solid.bounds for body in layout.bodies if body.item)]).grown(
            8 * radius
        )
    )

    def reaches(target: int, r: float) -> bool:
        free = shapely.get_parts(room.difference(walls.buffer(r)))
        own = min(free, key=shapely.Point(launcher).distance, default=None)
        return own is not None and bool(own.distance(_outline(layout.bodies[target].solid)) <= r * 1.001)

    found = {}
    for target in (target for target in targets if not reaches(target, radius)):
        fits, sticks = 0.0, radius
        for _ in range(_HALVINGS):
            middle = (fits + sticks) / 2
            fits, sticks = (middle, sticks) if reaches(target, middle) else (fits, middle)
        found[target] = 2 * fits
    return found


def _outline(solid: Solid) -> shapely.Geometry:
    hulls = (shapely.MultiPoint(piece.points).convex_hull.buffer(piece.radius or 1e-9) for piece in solid.pieces)
    return shapely.union_all(list(hulls))

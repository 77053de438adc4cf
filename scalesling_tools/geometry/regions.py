"""Unions of outlines. Shapely does the work, and is slow to import, so this module is loaded on first use."""

import math
from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np
import shapely

from scalesling_tools.geometry.polygons import Outline
from scalesling_tools.geometry.solids import Solid

_DISC_QUARTER = 16
# As a share of a shape's area. An editor that traces a sprite leaves such loops along its edge.
_SLIVER = 0.01


def united(outlines: Sequence[Outline]) -> tuple[list[Outline], list[Outline]]:
    """The borders of their union, holes included, and triangles that fill it and have no corners but its own."""
    sizes = [len(outline) for outline in outlines]
    owners = np.repeat(np.arange(len(outlines)), sizes)
    shapes = shapely.polygons(shapely.linearrings([point for outline in outlines for point in outline], indices=owners))
    # Neighbours' corners may differ in their last digits, which would leave a crack.
    grid = 2.0 ** math.floor(math.log2(math.sqrt(shapely.area(shapes).min()) * 1e-5))
    union = shapely.union_all(shapely.set_precision(shapes, grid))
    areas = shapely.get_parts(shapely.orient_polygons(shapely.simplify(shapely.set_precision(union, 0), grid)))
    borders = [shapely.get_coordinates(ring)[:-1].tolist() for ring in shapely.get_rings(areas)]
    return [tuple((x, y) for x, y in border) for border in borders], _triangles(areas)


def triangles_within(outlines: Sequence[Outline]) -> list[Outline] | None:
    """Triangles that fill the outlines.

    One outline inside another is a hole. None if one crosses itself by more than a sliver, which is left out.
    """
    lobes = [
        [part for part in shapely.get_parts(shapely.make_valid(shapely.Polygon(own))) if part.area] for own in outlines
    ]
    shapes: list[Any] = [max(own, key=lambda part: part.area) for own in lobes if own]
    whole = sum(part.area for own in lobes for part in own)
    if not shapes or whole - sum(shape.area for shape in shapes) > _SLIVER * whole:
        return None
    return _triangles(shapely.get_parts(reduce(shapely.symmetric_difference, shapes)))


def is_simple(outline: Outline) -> bool:
    return bool(shapely.LinearRing(outline).is_simple)


def _triangles(areas: Any) -> list[Outline]:
    triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(areas))
    corners = shapely.get_coordinates(shapely.orient_polygons(triangles)).reshape(-1, 4, 2)[:, :3].tolist()
    return [tuple((x, y) for x, y in corner) for corner in corners]


def shared_regions(first: Solid, second: Solid) -> list[Outline]:
    shared = shapely.get_parts(_region(first).intersection(_region(second)))
    return [tuple(polygon.exterior.coords[:-1]) for polygon in shared if polygon.area]


def covers(outer: Solid, inner: Solid, tolerance: float) -> bool:
    """Whether the second sticks out of the first by no more than this, however each is cut into pieces."""
    return bool(_region(outer).buffer(tolerance).covers(_region(inner)))


def _region(solid: Solid) -> shapely.geometry.base.BaseGeometry:
    return shapely.union_all(
        [
            shapely.Point(piece.points[0]).buffer(piece.radius, _DISC_QUARTER)
            if piece.radius
            else shapely.Polygon(piece.points)
            for piece in solid.pieces
        ]
    )

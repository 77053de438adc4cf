"""The points at which two solids touch, or nearly do."""

from collections.abc import Iterator
from typing import NamedTuple

from scalesling_tools.geometry.poses import Bounds
from scalesling_tools.geometry.separation import face_distances, separation
from scalesling_tools.geometry.solids import Piece
from scalesling_tools.model.shapes import Vec
from scalesling_tools.model.tolerances import ROUNDING


class ContactPoint(NamedTuple):
    point: Vec
    normal: Vec
    """The way that the second solid pushes the first."""
    distance: float


def _box_contacts(first: Bounds, second: Bounds, within: float, touch: float) -> list[ContactPoint]:
    """The contacts of two unrotated boxes. It is the common case, and far quicker than the general one."""
    found = []
    gaps = (
        (first.left - second.right, first.left, (1.0, 0.0)),
        (second.left - first.right, first.right, (-1.0, 0.0)),
        (first.top - second.bottom, first.top, (0.0, 1.0)),
        (second.top - first.bottom, first.bottom, (0.0, -1.0)),
    )
    best = max(gaps)[0]
    for gap, face, normal in gaps:
        if best - touch <= gap <= within:
            axis = 1 if normal[0] else 0
            if min(first[axis + 2] - second[axis], second[axis + 2] - first[axis]) > touch:
                ends = max(first[axis], second[axis]), min(first[axis + 2], second[axis + 2])
                found += [ContactPoint((face, end) if axis else (end, face), normal, gap) for end in ends]
    return found


def piece_contacts(first: Piece, second: Piece, within: float, touch: float) -> list[ContactPoint]:
    """The points where two convex pieces are at most `within` apart. Faces must share more than `touch`."""
    if first.is_square_on and second.is_square_on:
        return _box_contacts(first.bounds, second.bounds, within, touch)
    if first.radius or second.radius:
        distance, (nx, ny) = separation(first, second)
        (x, y), arm = (first.points[0], -first.radius) if first.radius else (second.points[0], second.radius)
        return [ContactPoint((x + arm * nx, y + arm * ny), (nx, ny), distance)] if distance <= within else []

    sides = (
        (second, first, 1, face_distances(second, first)),
        (first, second, -1, face_distances(first, second)),
    )
    best = max(max(distances) for *_, distances in sides)
    if best > within:
        return []
    # Corner on corner, as at the ridge of two leaning planks, several faces tie and each of them can push.
    found: list[ContactPoint] = []
    for polygon, other, sign, distances in sides:
        for face, distance in enumerate(distances):
            if distance < best - touch:
                continue
            nx, ny = sign * polygon.normals[face][0], sign * polygon.normals[face][1]
            if any(nx * normal[0] + ny * normal[1] > 1 - ROUNDING for _, normal, _ in found):
                continue
            found += [
                ContactPoint(point, (nx, ny), height)
                for point, height in dict(_over_face(polygon, face, other, touch)).items()
                if height <= within
            ]
    return found


def _over_face(polygon: Piece, face: int, other: Piece, touch: float) -> Iterator[tuple[Vec, float]]:
    """The corners of the other's near side, cut to the width of a face, with their heights over it."""
    (px, py), (nx, ny) = polygon.points[face], polygon.normals[face]
    end_x, end_y = polygon.points[(face + 1) % len(polygon.points)]
    width = (end_y - py) * nx - (end_x - px) * ny
    seen = [((y - py) * nx - (x - px) * ny, (x - px) * nx + (y - py) * ny) for x, y in other.points]
    if max(seen)[0] <= touch or min(seen)[0] >= width - touch:
        return
    for index, (end, end_height) in enumerate(seen):
        start, start_height = seen[index - 1]
        if start - end <= ROUNDING * width or start < 0 or end > width:
            continue
        slope = (start_height - end_height) / (start - end)
        for along, height in (
            (start, start_height) if start <= width else (width, end_height + slope * (width - end)),
            (end, end_height) if end >= 0 else (0.0, end_height - slope * end),
        ):
            yield (px - along * ny + height * nx, py + along * nx + height * ny), height

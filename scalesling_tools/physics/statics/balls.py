"""Tells whether a ball rests on a flat, or on something that curves away under it."""

from scalesling_tools.geometry.polygons import edges
from scalesling_tools.model.tolerances import WALL_SLOPE
from scalesling_tools.physics.statics.structure import Contact, Structure


def flat_reach(structure: Structure, ball: Contact) -> tuple[float, float]:
    """How far a ball's support runs on flat from a contact: against its tangent, and along it."""
    (x, y), (nx, ny), touch = ball.point, ball.normal, structure.layout.tolerances.touch
    behind = ahead = 0.0
    for other in {contact.other for contact in structure.touching[ball.body]}:
        for piece in structure.solids[other].pieces_near(structure.solids[ball.body].bounds.grown(structure.stride)):
            for side, (fx, fy) in zip(edges(piece.points), piece.normals, strict=False):
                if fx * nx + fy * ny > 0 and abs(fx * ny - fy * nx) < WALL_SLOPE:
                    first, last = sorted((py - y) * nx - (px - x) * ny for px, py in side)
                    height = (x - side[0][0]) * fx + (y - side[0][1]) * fy
                    if first <= touch and last >= -touch and abs(height) <= structure.stride:
                        behind, ahead = max(behind, -first), max(ahead, last)
    return behind, ahead


def balls_rest_on_flats(structure: Structure, room: float, steepest: float = 1) -> bool:
    """True if no ball carries a load, and each is at least `room` from the edge of its flat."""
    return all(
        abs(contact.normal[0]) <= steepest and min(flat_reach(structure, contact)) > room
        if contact.bears
        else contact.normal[1] <= WALL_SLOPE
        for index in structure.loose
        if structure.solids[index].is_ball
        for contact in structure.touching[index]
    )

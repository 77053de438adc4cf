"""Whether an equilibrium survives a nudge.

Balls roll and joints swing, so a structure can move without lifting any weight to first order. The second order then
decides: a hanging crate rises as it swings, a ball on the flat stays level, and a ball on a ball sinks. That is the
stiffness which the forces at rest give to each such motion, known as prestress stability.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scalesling_tools.model.shapes import Vec
from scalesling_tools.model.tolerances import UNBALANCED_SHARE
from scalesling_tools.physics.statics.balls import flat_reach
from scalesling_tools.physics.statics.equations import Equations
from scalesling_tools.physics.statics.structure import Contact, Structure

# Far dearer than any real force, so that it is used only where the structure rests a hair short of equilibrium.
_PRICE_OF_MISSING_FORCE = 1e5
# A motion that strains the contacts by less than this share of its size leaves them closed.
_NO_STRAIN = 1e-5


class Buckling(NamedTuple):
    """The body that gives way when a structure is nudged, and its direction."""

    body: int
    """The one that moves most."""
    towards_right: bool


def buckling(structure: Structure) -> Buckling | None:
    """The way that a structure in equilibrium falls at the slightest push, if rolling or swinging opens one."""
    layout = structure.layout
    model = _Model(structure)
    free = _null_space(model.held)
    while free.shape[1]:
        stiffness, modes = np.linalg.eigh(free.T @ model.stiffness @ free)
        # A disturbance grows at the rate sqrt(-gravity × stiffness). One that takes the whole run to triple is none.
        if -stiffness[0] * layout.physics.gravity * layout.limits.seconds**2 < 1:
            return None
        mode = free @ modes[:, 0]
        mode *= np.sign(mode[np.abs(mode).argmax()])
        mode = max((mode, -mode), key=lambda way: round(np.minimum(model.stops @ way, 0).sum(), 9))
        blocked = model.stops[model.stops @ mode < -_NO_STRAIN]
        if not len(blocked):
            moves = (mode / model.inertia).reshape(-1, 3)
            rank = int(np.hypot(moves[:, 0], moves[:, 1]).round(9).argmax())
            return Buckling(sorted(structure.loose)[rank], bool(moves[rank, 0] >= 0))
        free = free @ _null_space(blocked @ free)
    return None


def _null_space(rows: NDArray[Any]) -> NDArray[Any]:
    strains, motions = np.linalg.eigh(rows.T @ rows)
    # Half of the stop's own threshold, so that a blocked motion is sure to be dropped.
    return motions[:, strains < (_NO_STRAIN / 2) ** 2]


class _Model:
    """The stiffness of a structure at rest.

    Motions are x, y and angle for each loose body, scaled by `inertia` so that all weigh alike.
    """

    def __init__(self, structure: Structure) -> None:
        self._structure, self._equations = structure, Equations(structure)
        size = 3 * len(structure.loose)
        self.inertia = np.sqrt(
            [
                weight * share
                for index, weight in self._equations.weights.items()
                for share in (1, 1, structure.solids[index].figure.gyration_squared)
            ]
        )
        self.stiffness = np.zeros((size, size))
        turns = [
            row + 2 for index, row in self._equations.first_row.items() if not structure.layout.bodies[index].can_turn
        ]
        held: list[NDArray[Any]] = [np.arange(size) == turn for turn in turns]
        stops: list[NDArray[Any]] = []
        for contact, force in self._forces():
            nx, ny = contact.normal
            push = self._relative(contact, contact.point, contact.point, (nx, ny))
            lightest = min(self._equations.weights.get(index, math.inf) for index in contact[:2])
            if math.hypot(*force) <= 10 * UNBALANCED_SHARE * lightest:
                stops.append(push)
                continue
            held.append(push)
            if contact.friction:
                held.append(self._relative(contact, contact.point, contact.point, (-ny, nx)))
            stops += self._add_stiffness(contact, force)
        self.stiffness /= np.outer(self.inertia, self.inertia)
        self.held, self.stops = self._unit_rows(held), self._unit_rows(stops)

    def _unit_rows(self, rows: list[NDArray[Any]]) -> NDArray[Any]:
        scaled = np.reshape(rows, (-1, len(self.inertia))) / self.inertia
        unit: NDArray[Any] = scaled / np.linalg.norm(scaled, axis=1, keepdims=True)
        return unit

    def _forces(self) -> Iterator[tuple[Contact, Vec]]:
        """The least forces that hold the structure, so that nothing leans on what it does not need."""
        programme, contacts = self._equations.programme, self._structure.closed_contacts
        columns = [
            [
                (programme.add_column(1 + abs(lean), *self._equations.push(contact, lean)), lean)
                for lean in dict.fromkeys((0, contact.friction, -contact.friction))
            ]
            for contact in contacts
        ]
        self._equations.add_missing_forces(_PRICE_OF_MISSING_FORCE)
        values = programme.minimise().values
        for contact, own in zip(contacts, columns, strict=True):
            push, drag = sum(values[column] for column, _ in own), sum(values[column] * lean for column, lean in own)
            nx, ny = contact.normal
            yield contact, (push * nx - drag * ny, push * ny + drag * nx)

    def _add_stiffness(self, contact: Contact, force: Vec) -> list[NDArray[Any]]:
        """Add a contact's stiffness.

        Returns the stop for a ball on the very edge of a flat, which sinks only if it goes over that edge.
        """
        structure = self._structure
        if contact.link is not None:
            link = structure.layout.links[contact.link]
            ends = (contact.point,) * 2 if link.joint.is_pin or link.groove else link.points(structure.solids)
            self._add_strut(contact, *ends, force)
            return []
        if not structure.solids[contact.body].is_ball:
            contact, force = contact.reversed(), (-force[0], -force[1])
        ball, support = structure.solids[contact.body], structure.solids[contact.other]
        if not ball.is_ball:
            self._add_strut(contact, contact.point, contact.point, force)
            return []
        if support.is_ball:
            self._add_strut(contact, ball.centre, support.centre, force)
            return []
        reaches = flat_reach(structure, contact) if contact.body in structure.loose else (math.inf, math.inf)
        behind, ahead = (reach > structure.layout.tolerances.touch for reach in reaches)
        if behind and ahead:
            self._add_roller(contact, force)
            return []
        self._add_strut(contact, ball.centre, contact.point, force)
        side, (nx, ny) = behind - ahead, contact.normal
        return [self._relative(contact, ball.centre, ball.centre, (-side * ny, side * nx))] if side else []

    def _add_strut(self, contact: Contact, start: Vec, end: Vec, force: Vec) -> None:
        """Add the stiffness of a strut.

        Two points that keep their distance. A pull steadies them, and a push does the opposite.
        """
        for index, point, sign in ((contact.body, start, 1), (contact.other, end, -1)):
            self._add_arm(index, point, (sign * force[0], sign * force[1]))
        if length := math.dist(start, end):
            ux, uy = (end[0] - start[0]) / length, (end[1] - start[1]) / length
            sway = self._relative(contact, start, end, (-uy, ux))
            moved = np.flatnonzero(sway)
            pull = force[0] * ux + force[1] * uy
            self.stiffness[np.ix_(moved, moved)] += pull / length * np.outer(sway[moved], sway[moved])

    def _add_roller(self, contact: Contact, force: Vec) -> None:
        """Add the stiffness of a ball on a flat face, which matters only if that face can tilt."""
        if (row := self._equations.first_row.get(contact.other)) is None:
            return
        ball, support = (self._structure.solids[index].centre for index in contact[:2])
        self._add_arm(contact.other, ball, force)
        shift = self._relative(contact, ball, support, (-force[1], force[0]))
        self.stiffness[row + 2] -= shift
        self.stiffness[:, row + 2] -= shift

    def _add_arm(self, index: int, point: Vec, force: Vec) -> None:
        if (row := self._equations.first_row.get(index)) is not None:
            x, y = self._structure.solids[index].centre
            self.stiffness[row + 2, row + 2] += force[0] * (point[0] - x) + force[1] * (point[1] - y)

    def _relative(self, contact: Contact, own: Vec, other: Vec, way: Vec) -> NDArray[Any]:
        """How far a point of the body gains on a point of the other along a direction, for each unit motion."""
        gain = np.zeros(len(self.inertia))
        for index, (x, y), sign in ((contact.body, own, 1), (contact.other, other, -1)):
            if (row := self._equations.first_row.get(index)) is not None:
                cx, cy = self._structure.solids[index].centre
                gain[row : row + 3] = sign * way[0], sign * way[1], sign * ((x - cx) * way[1] - (y - cy) * way[0])
        return gain

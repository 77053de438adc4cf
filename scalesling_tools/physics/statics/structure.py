"""A group of loose bodies in one pose, with the fixed bodies around it and the contacts among them."""

import heapq
import math
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from scalesling_tools.geometry.broad_phase import Pair, near_pairs
from scalesling_tools.geometry.contacts import piece_contacts
from scalesling_tools.geometry.layout import Layout
from scalesling_tools.geometry.links import WORLD, Link
from scalesling_tools.geometry.solids import Solid, near_pieces
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.objects import JointType
from scalesling_tools.model.shapes import Vec
from scalesling_tools.model.tolerances import WALL_SLOPE

# About a minute: a hundred solves of 300 bodies.
_BUDGET = 120_000_000
_OVERHEAD = 10_000
_MOST_EQUATIONS = 3 * 1500


class Budget:
    """The solver time that one structure may use, counted in squared equations so that it is the same everywhere."""

    def __init__(self) -> None:
        self._left = _BUDGET

    def spend(self, equations: int) -> None:
        self._left -= equations**2 + _OVERHEAD
        if self._left < 0 or equations > _MOST_EQUATIONS:
            raise UndecidedError("a structure is too large or too tangled for its supports to be worked out in time")


class Contact(NamedTuple):
    """A point at which one body can push another, or a joint can act."""

    body: int
    other: int
    point: Vec
    normal: Vec
    """The way that `other` pushes `body`."""
    gap: float
    """Still to close; exactly 0 where they touch."""
    friction: float
    pressed: bool = False
    """Whether they are closer than they can rest, so that an engine will push them apart."""
    link: int | None = None
    """Where this is one way in which a joint can act, that joint's index in the layout."""

    def reversed(self) -> "Contact":
        body, other, point, (nx, ny), gap, friction, pressed, link = self
        return Contact(other, body, point, (-nx, -ny), gap, friction, pressed, link)

    @property
    def bears(self) -> bool:
        """Whether `other` is under `body` here, rather than beside or on top of it."""
        return self.normal[1] < -WALL_SLOPE


@dataclass(frozen=True)
class Structure:
    """A group of loose bodies in one pose, with the contacts and joints that act on them."""

    layout: Layout
    solids: Mapping[int, Solid]
    loose: frozenset[int]
    """Bodies in `solids` that are not in here are held where they are."""
    seen_to_stay: frozenset[int] = frozenset()
    """Bodies that statics would have roll or slide, and that a simulation has shown to stay."""
    budget: Budget = field(default_factory=Budget, repr=False)
    _known: dict[Pair, list[Contact]] = field(default_factory=dict, repr=False)

    @property
    def stride(self) -> float:
        """How far a body may move before its contacts must be found again."""
        return min(self.layout.limits.drift / 3, self.layout.tolerances.block_size / 4)

    @cached_property
    def contacts(self) -> list[Contact]:
        """Every contact of a loose body that is closed, or could close within a few strides."""
        reach = 3 * self.stride + self.layout.physics.resting_gap + self.layout.tolerances.touch
        indices = sorted(self.solids)
        contacts: list[Contact] = []
        for first, second in sorted(near_pairs([self.solids[index].bounds for index in indices], reach)):
            pair = indices[first], indices[second]
            if (pair[0] in self.loose or pair[1] in self.loose) and not self.layout.passes(*pair):
                if pair not in self._known:
                    self._known[pair] = list(self._between(*pair, reach))
                contacts += self._known[pair]
        for rank, link in enumerate(self.layout.links):
            if link.first in self.loose or link.second in self.loose:
                contacts += self._joint_contacts(rank, link)
        return contacts

    @cached_property
    def closed_contacts(self) -> list[Contact]:
        return [contact for contact in self.contacts if not contact.gap]

    def _joint_contacts(self, rank: int, link: Link) -> list[Contact]:
        """A joint as frictionless contacts: one for each direction in which it can act."""
        start, end = link.points(self.solids)
        gap = 0.0
        if link.joint.is_pin:
            # A push beside the pin makes a torque about it.
            arm = self.layout.tolerances.block_size
            ways = [(start, normal, 0.0) for normal in ((1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0))]
            ways += [((start[0] + arm, start[1]), (0.0, sense), play * arm) for sense, play in self.turn_stops(link)]
            return [Contact(link.first, link.second, at, normal, gap, 0, link=rank) for at, normal, gap in ways]
        if link.joint.groove:
            return self._slider_contacts(rank, link, start)
        apart = math.dist(start, end)
        nx, ny = ((end[0] - start[0]) / apart, (end[1] - start[1]) / apart) if apart else (0.0, -1.0)
        normals = [(nx, ny)]
        # A spring holds along its line as a rod does. How far it gives is for the simulation to show.
        if link.joint.type is not JointType.ROPE:
            normals.append((-nx, -ny))
        elif link.joint.length - apart > self.layout.tolerances.touch:
            gap = link.joint.length - apart
        return [Contact(link.first, link.second, start, normal, gap, 0, link=rank) for normal in normals]

    def turn_stops(self, link: Link) -> list[tuple[float, float]]:
        """The torques that a joint can give: each one's sense (1 is clockwise), and the radians of play before it acts.

        A motor counts as holding any torque. Whether it is strong enough is measured with the joints' loads.
        """
        joint, tolerances = link.joint, self.layout.tolerances
        if joint.locks_turn or (joint.is_pin and joint.motor and joint.motor.strength):
            return [(1.0, 0.0), (-1.0, 0.0)]
        if not joint.turn_limits:
            return []
        turned = self._turn_of(link.first) - self._turn_of(link.second)
        least, most = joint.turn_limits
        stops = []
        for sense, degrees in ((1.0, turned - least), (-1.0, most - turned)):
            play = math.radians(degrees)
            if (gap := play * tolerances.block_size) <= 3 * self.stride:
                stops.append((sense, play if gap > tolerances.touch else 0.0))
        return stops

    def _turn_of(self, index: int) -> float:
        """Degrees from the angle that a body is typed with."""
        return 0 if index == WORLD else self.solids[index].pose.angle - self.layout.bodies[index].solid.pose.angle

    def _slider_contacts(self, rank: int, link: Link, point: Vec) -> list[Contact]:
        """A slider as contacts: it pushes either way across its groove, and along it only at an end."""
        first, last = link.groove if link.second == WORLD else self.solids[link.second].pose.to_level(link.groove)
        length, size = math.dist(first, last), self.layout.tolerances.block_size
        dx, dy = (last[0] - first[0]) / length, (last[1] - first[1]) / length
        along = (point[0] - first[0]) * dx + (point[1] - first[1]) * dy
        locks = link.joint.groove and link.joint.groove.locks_turn
        points = [point, (point[0] + size * dx, point[1] + size * dy)] if locks else [point]
        ways = [(at, (-dy * side, dx * side), 0.0) for at in points for side in (1, -1)]
        for normal, gap in (((dx, dy), along), ((-dx, -dy), length - along)):
            gap = 0 if link.joint.motor else gap
            if gap <= 3 * self.stride:
                ways.append((point, normal, gap if gap > self.layout.tolerances.touch else 0.0))
        return [Contact(link.first, link.second, at, normal, gap, 0, link=rank) for at, normal, gap in ways]

    def _between(self, first: int, second: int, reach: float) -> Iterator[Contact]:
        layout, touch = self.layout, self.layout.tolerances.touch
        for a, b in near_pieces(self.solids[first], self.solids[second], reach):
            mix = layout.physics.friction_mix
            friction = layout.bodies[first].surface_of(a, mix).against(layout.bodies[second].surface_of(b, mix))
            for point, normal, distance in piece_contacts(a, b, reach, touch):
                gap = distance - layout.physics.resting_gap
                yield Contact(first, second, point, normal, gap if gap > touch else 0.0, friction, gap < -touch)

    @cached_property
    def touching(self) -> dict[int, list[Contact]]:
        """Each loose body's closed contacts, seen from its side."""
        touching: dict[int, list[Contact]] = {index: [] for index in self.loose}
        for contact in self.closed_contacts:
            if contact.link is None:
                for seen in (contact, contact.reversed()):
                    if seen.body in touching:
                        touching[seen.body].append(seen)
        return touching

    @cached_property
    def rests_on(self) -> dict[int, tuple[int, ...]]:
        return {
            index: tuple(sorted({contact.other for contact in contacts if contact.bears}))
            for index, contacts in self.touching.items()
        }

    @cached_property
    def hangs_from(self) -> dict[int, list[int]]:
        """For each jointed body, what its joints lean on: a rope's upper end, or any other joint's `b`."""
        found: dict[int, list[int]] = {}
        for link in (link for link in self.layout.links if not link.joint.lets_fall):
            from_above = link.joint.type is JointType.ROPE and link.joint.start[1] < link.joint.end[1]
            swapped = (from_above and link.second in self.loose) or link.first not in self.loose
            held, holder = (link.second, link.first) if swapped else (link.first, link.second)
            found.setdefault(held, []).append(holder)
        return found

    def top_down(self) -> list[int]:
        return list(self._top_down)

    @cached_property
    def _top_down(self) -> list[int]:
        """The loose bodies, each before what it rests on. Among bodies that lean on each other, the highest first."""
        needs = {index: {*supports, *self.hangs_from.get(index, ())} for index, supports in self.rests_on.items()}
        carrying = dict.fromkeys(self.loose, 0)
        for supports in needs.values():
            for support in supports:
                if support in carrying:
                    carrying[support] += 1
        # Layout indices run bottom up.
        ready = sorted(-index for index, count in carrying.items() if not count)
        order = []
        while carrying:
            index = -heapq.heappop(ready) if ready else max(carrying)
            del carrying[index]
            order.append(index)
            for support in needs[index]:
                if support in carrying:
                    carrying[support] -= 1
                    if not carrying[support]:
                        heapq.heappush(ready, -support)
        return order

    def carried_by(self, base: int) -> list[int]:
        """The loose bodies that rest, directly or not, on this body and on nothing else."""
        group = {base}
        for index in reversed(self.top_down()):
            if self.rests_on[index] and group.issuperset(self.rests_on[index]):
                group.add(index)
        return sorted(group - {base})

    def with_loose(self, loose: Collection[int]) -> "Structure":
        return self if self.loose == loose else replace(self, loose=frozenset(loose))

    def without(self, gone: Collection[int]) -> "Structure":
        solids = {index: solid for index, solid in self.solids.items() if index not in gone}
        return replace(self, solids=solids, loose=self.loose.difference(gone))

    def without_contacts(self, pairs: Collection[Pair]) -> "Structure":
        return replace(self, _known=self._known | {(min(pair), max(pair)): [] for pair in pairs})

    def with_contacts(self, change: Callable[[Contact], Contact]) -> "Structure":
        """A copy in which each contact between two solids is changed."""
        known: dict[Pair, list[Contact]] = {}
        for contact in self.contacts:
            if contact.link is None:
                known.setdefault((contact.body, contact.other), []).append(change(contact))
        return replace(self, budget=Budget(), _known=known)

    def with_moved(self, moved: Mapping[int, Solid]) -> "Structure":
        known = {pair: found for pair, found in self._known.items() if moved.keys().isdisjoint(pair)}
        return replace(self, solids={**self.solids, **moved}, _known=known)

"""Finds the pieces that end well away from their place among their neighbours."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from scalesling_tools.geometry.broad_phase import connected_groups, near_pairs
from scalesling_tools.geometry.layout import Layout
from scalesling_tools.geometry.links import WORLD
from scalesling_tools.model.shapes import Vec
from scalesling_tools.physics.statics.landing import gaps_below


class Displacement(NamedTuple):
    neighbour: int
    distance: float
    """How far the piece moved, relative to that neighbour."""
    limit: float
    falls_past: bool
    """True if it was drawn at the height of the neighbour's top, and ends below that."""


class Neighbours:
    """Compares each body's move with its neighbours'.

    `moves` is how far each loose body's centre went, and `reaches` how far each may move among its neighbours.
    """

    def __init__(self, layout: Layout, moves: Mapping[int, Vec], reaches: Mapping[int, float]) -> None:
        self._layout, self._moves, self._reaches = layout, moves, reaches

    def displaced(self, bodies: Iterable[int]) -> dict[int, Displacement]:
        far = [
            index
            for index in bodies
            if index not in self._tethered and self._distance(index, WORLD) > self._least_limit(index)
        ]
        if not far:
            return {}
        deepest = max(self._moves[index][1] + self._reaches[index] for index in far)
        gaps, found = gaps_below(self._layout, far, max(deepest, 0)), {}
        for index in far:
            nearest = min((below.gap for below in gaps[index]), default=0)
            supports = [below.body for below in gaps[index] if below.gap <= nearest + self._reaches[index] / 2]
            if displacement := self._displacement(index, supports):
                found[index] = displacement
        return found

    def _displacement(self, index: int, supports: list[int]) -> Displacement | None:
        """How far a piece ends from its place, if too far.

        A piece that stays with what is under it has only closed a gap, however far the two went together.
        """
        support = min(supports, key=lambda other: self._distance(index, other), default=WORLD)
        moved = self._distance(index, support)
        if past := next((ledge for ledge in self._ledges_passed(index) if moved > ledge.limit), None):
            return past
        figure = self._layout.bodies[index].solid.figure
        limit = max(self._reaches[index], self._layout.limits.drift, 2 * figure.reach if figure.is_round else 0)
        if moved <= limit:
            return None
        if support in self._moves:
            return Displacement(support, moved, limit, False)
        loose = [other for other in self._near[index] if other in self._moves]
        left_behind = [other for other in loose if self._distance(index, other) > limit]
        if 2 * len(left_behind) > len(loose):
            return Displacement(left_behind[0], self._distance(index, left_behind[0]), limit, False)
        return None

    def _ledges_passed(self, index: int) -> Iterator[Displacement]:
        """The neighbours, loose or fixed, that the piece was drawn to lie on or level with, and missed."""
        bodies, slack = self._layout.bodies, self._layout.limits.drift / 2
        own, reach = bodies[index].solid.bounds, self._reaches[index]
        for other in self._near[index]:
            if bodies[other].solid.figure.is_round or self._rolls_along(index, other):
                continue
            pieces = bodies[other].solid.pieces_near(own.grown(reach))
            top = min((piece.bounds.top for piece in pieces if piece.bounds.near(own, reach)), default=None)
            drop = self._moves[index][1] - self._moves.get(other, (0, 0))[1]
            if top is not None and own.top - slack <= top <= min(own.bottom + reach, own.top + drop + slack):
                limit = self._least_limit(index)
                if top < own.bottom - slack:
                    limit = max(limit, min(reach, 2 * (own.bottom - own.top)))
                if drop > limit:
                    yield Displacement(other, drop, limit, True)

    def _rolls_along(self, index: int, other: int) -> bool:
        """Whether it is a ball that ends over something fixed, as at the foot of its chute."""
        solid, under = self._layout.bodies[index].solid, self._layout.bodies[other].solid.bounds
        x, y = solid.centre[0] + self._moves[index][0], solid.centre[1] + self._moves[index][1]
        return solid.figure.is_round and other not in self._moves and under.left < x < under.right and y < under.bottom

    def _least_limit(self, index: int) -> float:
        return max(self._reaches[index] / 2, 2 * self._layout.limits.drift)

    def _distance(self, index: int, other: int) -> float:
        """How far two bodies moved relative to each other.

        Only height counts for a ball, since nothing in the simulation slows one that rolls along the flat.
        """
        (x, y), (other_x, other_y) = self._moves[index], self._moves.get(other, (0, 0))
        rolls = any(self._layout.bodies[body].solid.figure.is_round for body in (index, other) if body in self._moves)
        return abs(y - other_y) if rolls else abs(complex(x - other_x, y - other_y))

    @cached_property
    def _near(self) -> dict[int, list[int]]:
        """For each loose body, the objects within its reach, nearest first."""
        layout = self._layout
        boxes = [body.solid.bounds for body in layout.bodies]
        near: dict[int, list[int]] = {index: [] for index in self._moves}
        for pair in near_pairs([box.grown(self._reaches.get(index, 0)) for index, box in enumerate(boxes)], 0):
            for index, other in (pair, pair[::-1]):
                is_near = index in near and boxes[index].near(boxes[other], self._reaches[index])
                if is_near and layout.bodies[other].item and not layout.passes(index, other):
                    near[index].append(other)
        for index, others in near.items():
            others.sort(key=lambda other: (abs(complex(*boxes[index].gap_to(boxes[other]))), other))
        return near

    @cached_property
    def _tethered(self) -> set[int]:
        """The bodies that joints tie to something fixed. How far they sag is up to those joints."""
        links = [link.ends for link in self._layout.links if not link.joint.lets_fall]
        groups = connected_groups({end for ends in links for end in ends}, links)
        return {index for group in groups if not self._moves.keys() >= set(group) for index in group}

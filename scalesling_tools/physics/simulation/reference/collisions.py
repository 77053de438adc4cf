"""Collision handlers for what pymunk lacks: other friction rules, bounce, filters and impact speeds."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations_with_replacement, product
from typing import Any

import pymunk

from scalesling_tools.geometry.layout import Layout
from scalesling_tools.model.objects import LevelObject
from scalesling_tools.model.properties import Filter
from scalesling_tools.model.settings import FrictionMix, Surface
from scalesling_tools.physics.simulation.filters import filter_bits
from scalesling_tools.physics.simulation.reference.request import Impact

# A shape's collision type is a sum of these.
_BOUNCY, _BREAKABLE, _UNUSUAL, _SPINNING = 1, 2, 4, 8
_TYPES = range(16)
_MOST_KINDS = 32


def shape_filters(filters: Iterable[Filter]) -> dict[Filter, pymunk.ShapeFilter]:
    return {own: pymunk.ShapeFilter(*bits) for own, bits in filter_bits(filters, _MOST_KINDS).items()}


def closing_speed(arbiter: pymunk.Arbiter) -> float:
    """The speed of the contact point that closes fastest, before the solver has acted."""
    first, second = arbiter.bodies
    found = arbiter.contact_point_set
    return max(
        (first.velocity_at_world_point(point.point_a) - second.velocity_at_world_point(point.point_a)).dot(found.normal)
        for point in found.points
    )


class Collisions:
    """The collision handlers of one space.

    A call into Python for each contact is slow, so each kind is made only for the shapes that need it.
    """

    def __init__(
        self,
        layout: Layout,
        space: pymunk.Space,
        built: Mapping[int, pymunk.Body],
        shapes: Mapping[pymunk.Body, Sequence[pymunk.Shape]],
    ) -> None:
        self._layout, self._space, self._shapes = layout, space, shapes
        self._index_of = {rigid: index for index, rigid in built.items()}
        self.impacts: dict[int, Impact] = {}
        self._surfaces = {
            shape: layout.bodies[index].surface_of(piece, layout.physics.friction_mix)
            for index, rigid in built.items()
            for shape, piece in zip(shapes[rigid], layout.bodies[index].solid.figure.pieces, strict=True)
        }
        self._set_frictions()
        for kind in self._mark(_BOUNCY, lambda item: item.bounce > 0):
            space.on_collision(kind, begin=self._bounce)

    def watch_impacts(self) -> None:
        for kind in self._mark(_BREAKABLE, lambda item: bool(item.breaks_at or item.hurt_at)):
            self._space.on_collision(kind, pre_solve=self._note_impact)

    def watch_play(self, met: Callable[[pymunk.Arbiter], None]) -> None:
        """Call `met` for each new contact, and for every contact of a spinning body, which may slam down."""
        self._space.on_collision(begin=lambda arbiter, *_: met(arbiter))
        for kind in range(_SPINNING, 2 * _SPINNING):
            self._space.on_collision(kind, pre_solve=lambda arbiter, *_: met(arbiter))

    def set_spinning(self, rigid: pymunk.Body, spinning: bool) -> None:
        for shape in self._shapes[rigid]:
            shape.collision_type = shape.collision_type & ~_SPINNING | _SPINNING * spinning

    def _set_frictions(self) -> None:
        """Give each pair its friction. pymunk multiplies the two values, so only some pairs need a handler."""
        counts = Counter(self._surfaces.values())
        usual = max(
            counts,
            key=lambda surface: (surface.friction > 0, counts[surface], surface),
            default=Surface(1, FrictionMix.MIN),
        )
        root = math.sqrt(usual.against(usual)) or 1
        factors = {
            surface: surface.friction
            if surface.mix is usual.mix is FrictionMix.PRODUCT
            else surface.against(usual) / root
            for surface in counts
        }
        unusual = {
            first
            for first, second in product(counts, counts)
            if not math.isclose(factors[first] * factors[second], first.against(second))
        }
        for shape, surface in self._surfaces.items():
            shape.friction = factors[surface]
            if surface in unusual:
                shape.collision_type = _UNUSUAL
        for pair in combinations_with_replacement([kind for kind in _TYPES if kind & _UNUSUAL and unusual], 2):
            self._space.on_collision(*pair, pre_solve=self._rub)

    def _mark(self, flag: int, has: Callable[[LevelObject], bool]) -> list[int]:
        """Returns the collision types that have the flag, or none if no shape does."""
        marked = [
            rigid for rigid, index in self._index_of.items() if (item := self._layout.bodies[index].item) and has(item)
        ]
        for shape in (shape for rigid in marked for shape in self._shapes[rigid]):
            shape.collision_type |= flag
        return [kind for kind in _TYPES if kind & flag and marked]

    def _rub(self, arbiter: pymunk.Arbiter, _space: pymunk.Space, _data: Any) -> None:
        first, second = arbiter.shapes
        arbiter.friction = self._surfaces[first].against(self._surfaces[second])

    def _bounce(self, arbiter: pymunk.Arbiter, _space: pymunk.Space, _data: Any) -> None:
        """Set a pair's restitution as the game's engine would. The gentlest touches do not bounce."""
        layout = self._layout
        items = (layout.bodies[self._index_of[rigid]].item for rigid in arbiter.bodies if rigid in self._index_of)
        bounces = [item.bounce for item in items if item]
        gentlest = math.sqrt(2 * layout.physics.gravity * layout.tolerances.touch)
        if closing_speed(arbiter) > max(gentlest, layout.physics.least_bounce_speed):
            arbiter.restitution = min(1, max(0, sum(bounces))) if layout.physics.bounces_add else max(bounces)

    def _note_impact(self, arbiter: pymunk.Arbiter, _space: pymunk.Space, _data: Any) -> None:
        own, other = (self._index_of[rigid] for rigid in arbiter.bodies)
        impact = Impact(closing_speed(arbiter), other)
        self.impacts[own] = max(impact, self.impacts.get(own, impact))

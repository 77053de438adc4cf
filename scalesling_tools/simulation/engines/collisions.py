"""What pymunk does not do by itself when two shapes meet."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import pymunk

from scalesling_tools.geometry.scene import Scene
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.level import Filter, LevelObject
from scalesling_tools.model.settings import FrictionMix
from scalesling_tools.simulation.engine import Impact

_BOUNCY, _BREAKABLE = 1, 2
_MOST_KINDS = 32


def shape_filters(scene: Scene) -> dict[Filter, pymunk.ShapeFilter]:
    """pymunk has only negative groups and 32 bits, so each kind of filter gets a bit of its own."""
    kind_of = {body.filter: body.filter._replace(group=max(0, body.filter.group)) for body in scene.bodies}
    kind_of[Filter()] = Filter()
    bits = {kind: 1 << rank for rank, kind in enumerate(sorted(set(kind_of.values())))}
    if len(bits) > _MOST_KINDS:
        raise UndecidedError(f"there are more than {_MOST_KINDS} different collision filters")
    return {
        own: pymunk.ShapeFilter(max(0, -own.group), bits[kind], sum(bits[other] for other in bits if kind.meets(other)))
        for own, kind in kind_of.items()
    }


def closing_speed(arbiter: pymunk.Arbiter) -> float:
    """At the contact point that closes fastest, before the solver has acted."""
    first, second = arbiter.bodies
    found = arbiter.contact_point_set
    return max(
        (first.velocity_at_world_point(each.point_a) - second.velocity_at_world_point(each.point_a)).dot(found.normal)
        for each in found.points
    )


class Collisions:
    def __init__(self, scene: Scene, space: pymunk.Space, built: Mapping[int, pymunk.Body]) -> None:
        self._scene, self._space = scene, space
        self._index_of = {rigid: index for index, rigid in built.items()}
        self.impacts: dict[int, Impact] = {}
        if scene.physics.friction_mix is FrictionMix.MIN:
            space.on_collision(pre_solve=_use_lesser_friction)
        if self._mark(_BOUNCY, lambda item: item.bounce):
            space.on_collision(_BOUNCY, begin=self._bounce)

    def watch_impacts(self) -> None:
        """It costs a call into Python for each contact of a breakable body at every step."""
        self._mark(_BREAKABLE, lambda item: item.breaks_at)
        self._space.on_collision(_BREAKABLE, pre_solve=self._note_impact, begin=self._bounce)

    def _mark(self, kind: int, has: Callable[[LevelObject], float | None]) -> bool:
        marked = [
            rigid for rigid, index in self._index_of.items() if (item := self._scene.bodies[index].item) and has(item)
        ]
        for shape in (shape for rigid in marked for shape in rigid.shapes):
            shape.collision_type = kind
        return bool(marked)

    def _bounce(self, arbiter: pymunk.Arbiter, _space: pymunk.Space, _data: Any) -> None:
        """pymunk would multiply the two. Like every engine, this lets the very gentlest touch come to rest."""
        scene = self._scene
        items = (scene.bodies[self._index_of[rigid]].item for rigid in arbiter.bodies if rigid in self._index_of)
        bounce = max((item.bounce for item in items if item), default=0)
        if bounce and closing_speed(arbiter) > math.sqrt(2 * scene.physics.gravity * scene.tolerances.touch):
            arbiter.restitution = bounce

    def _note_impact(self, arbiter: pymunk.Arbiter, _space: pymunk.Space, _data: Any) -> None:
        own, other = (self._index_of[rigid] for rigid in arbiter.bodies)
        impact = Impact(closing_speed(arbiter), other)
        self.impacts[own] = max(impact, self.impacts.get(own, impact))


def _use_lesser_friction(arbiter: pymunk.Arbiter, _space: pymunk.Space, _data: Any) -> None:
    arbiter.friction = min(shape.friction for shape in arbiter.shapes)

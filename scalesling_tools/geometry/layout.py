"""A level's solids, the ground among them, in an order that does not depend on the file's."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from statistics import median

from scalesling_tools.geometry.broad_phase import Pair, connected_groups, near_pairs
from scalesling_tools.geometry.figures import Convex, figure_of
from scalesling_tools.geometry.links import WORLD, Link, links_of, passing_pairs
from scalesling_tools.geometry.poses import Bounds, Pose
from scalesling_tools.geometry.separation import separation
from scalesling_tools.geometry.solids import Piece, Solid, near_pieces, place
from scalesling_tools.model.level import GROUND_NAME, Ground, Level
from scalesling_tools.model.objects import LevelObject
from scalesling_tools.model.properties import Filter
from scalesling_tools.model.settings import FrictionMix, Limits, Physics, Surface
from scalesling_tools.model.shapes import Box, Terrain
from scalesling_tools.model.tolerances import Tolerances


@dataclass(frozen=True, slots=True)
class Body:
    """A solid of the layout. The ground is the one that has no object."""

    item: LevelObject | None
    solid: Solid
    friction: float
    loose: bool = False
    weight: float = 0
    """Mass × gravity scale."""

    @property
    def filter(self) -> Filter:
        return self.item.filter if self.item else Filter()

    @property
    def can_turn(self) -> bool:
        return not (self.item and self.item.fixed_rotation)

    def surface_of(self, piece: Piece | Convex, usual: FrictionMix) -> Surface:
        friction, item = self.friction if piece.friction is None else piece.friction, self.item
        return Surface(friction, item.friction_mix or usual, item.rough) if item else Surface(friction, usual)

    @property
    def name(self) -> str:
        return self.item.name if self.item else GROUND_NAME

    @property
    def label(self) -> str:
        return self.item.label if self.item else "the ground"


@dataclass(frozen=True)
class Layout:
    """A level's bodies and joints, as the solvers take them.

    Statics and simulation refer to bodies by their index here. Sensors are left out.
    """

    bodies: tuple[Body, ...]
    physics: Physics
    limits: Limits
    tolerances: Tolerances
    links: tuple[Link, ...] = ()
    passing: frozenset[Pair] = frozenset()
    """The pairs, lower index first, that pass through each other whatever their filters."""
    sleepers: tuple[int, ...] = ()
    """Asleep, and touched by nothing that is awake. To statics they are fixed, and in a run they may be woken."""
    world: Bounds | None = None

    @cached_property
    def jointed(self) -> frozenset[int]:
        """The bodies whose weight a joint may take."""
        return frozenset(end for link in self.links if not link.joint.lets_fall for end in link.ends) - {WORLD}

    @cached_property
    def driven(self) -> frozenset[int]:
        """The bodies that a running motor turns, with all that is joined to them."""
        motors = {end for link in self.links if link.joint.is_driven for end in link.ends}
        groups = connected_groups(self.movable, (link.ends for link in self.links)) if motors else []
        return frozenset(index for group in groups if not motors.isdisjoint(group) for index in group)

    @cached_property
    def loose(self) -> list[int]:
        return [index for index, body in enumerate(self.bodies) if body.loose]

    @cached_property
    def movable(self) -> list[int]:
        return sorted([*self.loose, *self.sleepers])

    @cached_property
    def index_of(self) -> dict[str, int]:
        """Each body's index, by its name."""
        return {body.name: index for index, body in enumerate(self.bodies)}

    @cached_property
    def filtered(self) -> bool:
        return any(body.filter != Filter() for body in self.bodies)

    def passes(self, first: int, second: int) -> bool:
        """Whether two bodies go through each other."""
        if self.filtered and not self.bodies[first].filter.meets(self.bodies[second].filter):
            return True
        return bool(self.passing) and (min(first, second), max(first, second)) in self.passing

    def item(self, index: int) -> LevelObject:
        """The object of a body that is not the ground."""
        item = self.bodies[index].item
        assert item is not None
        return item

    def safe_travel(self, moving: Iterable[int]) -> float:
        """How far these bodies may go in one step: half of what would take a centre past another's middle."""
        thinnest_moving = min(self.bodies[index].solid.figure.thickness for index in moving)
        return (thinnest_moving + min(body.solid.figure.thickness for body in self.bodies)) / 4


def solid_of(item: LevelObject) -> Solid:
    pose = Pose(item.x, item.y, item.angle)
    return _terrain_at(item.shape, pose) if isinstance(item.shape, Terrain) else place(figure_of(item.shape), pose)


@lru_cache(maxsize=8)
def _terrain_at(terrain: Terrain, pose: Pose) -> Solid:
    return place(figure_of(terrain), pose)


def block_size(objects: Sequence[LevelObject]) -> float:
    """The side of a square as large as the median loose object."""
    loose = [item for item in objects if item.loose and item.mask] or objects
    return median([figure_of(item.shape).size for item in loose] or [1])


def tolerances_of(level: Level) -> Tolerances:
    return Tolerances(block_size(level.objects), level.settings.physics.resting_gap)


def layout_of(level: Level) -> Layout:
    bodies = [
        Body(item, solid_of(item), item.friction, item.loose, item.mass * item.gravity_scale)
        for item in level.objects
        if not (item.sensor or item.ghost)
    ]
    bodies.sort(key=_bottom_up)
    physics = level.settings.physics
    if level.ground and bodies:
        extent = Bounds.union([body.solid.bounds for body in bodies])
        bodies.insert(0, Body(None, _slab(level, level.ground, extent), physics.ground_friction))
    world = level.world and Bounds(*level.world[:4])
    layout = Layout(tuple(bodies), physics, level.settings.limits, tolerances_of(level), world=world)
    layout = _with_joints(layout, level) if level.joints else layout
    if any(item.passes for item in level.objects):
        index_of = layout.index_of
        named = ((item.name, other) for item in level.objects for other in item.passes)
        pairs = (sorted((index_of[a], index_of[b])) for a, b in named if a in index_of and b in index_of)
        layout = replace(layout, passing=layout.passing.union((a, b) for a, b in pairs))
    return _with_sleepers(layout) if any(item.asleep for item in level.objects) else layout


def _with_sleepers(layout: Layout) -> Layout:
    """The layout with its sleepers marked: bodies that are asleep, and touch nothing that is awake."""
    loose, reach = layout.loose, layout.physics.resting_gap + layout.tolerances.touch
    solids = [layout.bodies[index].solid for index in loose]
    touching = [
        (loose[first], loose[second])
        for first, second in near_pairs([solid.bounds for solid in solids], reach)
        if not layout.passes(loose[first], loose[second])
        and any(separation(*pair).distance <= reach for pair in near_pieces(solids[first], solids[second], reach))
    ]
    groups = connected_groups(loose, [*touching, *(link.ends for link in layout.links)])
    sleepers = {index for group in groups if all(layout.item(member).asleep for member in group) for index in group}
    bodies = (replace(body, loose=False) if index in sleepers else body for index, body in enumerate(layout.bodies))
    return replace(layout, bodies=tuple(bodies), sleepers=tuple(sorted(sleepers)))


def _with_joints(layout: Layout, level: Level) -> Layout:
    solids = [body.solid for body in layout.bodies]
    body_of = {body.item.index: index for index, body in enumerate(layout.bodies) if body.item}
    links = links_of(level.joints, body_of, solids)
    fixed = [index for index, body in enumerate(layout.bodies) if not body.loose]
    return replace(layout, links=links, passing=passing_pairs(links, solids, fixed, layout.tolerances.touch))


def _bottom_up(body: Body) -> tuple[object, ...]:
    solid = body.solid
    return (
        -solid.bounds.bottom,
        solid.bounds.left,
        solid.pose,
        solid.figure.outline,
        body.loose,
        body.weight,
        body.friction,
        (body.item and body.item.id) or "",
    )


def _slab(level: Level, ground: Ground, extent: Bounds) -> Solid:
    """The ground as a box so deep, and if endless so wide, that nothing reaches its far sides in time."""
    height = max(extent.bottom, ground.y) - min(extent.top, ground.y)
    gravity = level.settings.physics.gravity * max(abs(item.gravity_scale) for item in level.objects)
    top_speed = math.sqrt(2 * gravity * height)
    margin = math.ceil(4 * (height + top_speed * level.settings.limits.seconds))
    left = max(ground.left, min(extent.left, ground.right) - margin)
    right = min(ground.right, max(extent.right, ground.left) + margin)
    corner = Pose((left + right) / 2, ground.y + margin / 2, 0)
    return place(figure_of(Box(right - left, margin)), corner)

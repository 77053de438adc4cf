"""A layout as plain data, in an engine's own lengths, from which its adapter builds the world as a game would."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Literal, NamedTuple

from scalesling_tools.geometry.broad_phase import Pair
from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.geometry.layout import Body, Layout
from scalesling_tools.geometry.links import Link
from scalesling_tools.geometry.poses import Bounds, Pose
from scalesling_tools.model.engines import GameEngine, Iterations
from scalesling_tools.model.objects import Joint, JointType, Spring
from scalesling_tools.model.properties import BodyProperties
from scalesling_tools.model.shapes import Box, Compound, Edges, Part, Vec, parts_of
from scalesling_tools.physics.simulation.results import frame_count

# In median blocks. An endless ground is cut to what a game would make: Box2D is less exact on a vast one.
_GROUND_MARGIN, _GROUND_DEPTH = 100, 2.5


class Fixture(NamedTuple):
    """One convex shape, about its body's origin."""

    kind: Literal["box", "circle", "polygon", "edge"]
    numbers: Sequence[float]
    """x, y, w, h and radians; x, y and r; or else the x and y of each point."""
    density: float
    friction: float


class BodyPlan(NamedTuple):
    """One body."""

    x: float
    y: float
    angle: float
    fixtures: Sequence[Fixture]
    properties: BodyProperties
    centre: Vec | None = None


class Blueprint(NamedTuple):
    """Everything that an engine needs to build and step a level."""

    bodies: Sequence[BodyPlan]
    """The bodies, in the order in which they are made."""
    joints: Sequence[Joint]
    """Their ends go by their place in `bodies`."""
    passing: Sequence[Pair]
    """Bodies that joints let pass through each other."""
    gravity: float
    step: float
    frames: Sequence[int]
    """How many steps come before each recorded frame."""
    followed: Sequence[int]
    iterations: Iterations
    sleeping: bool | None
    air_friction: float | None

    @property
    def work(self) -> int:
        """Steps × bodies."""
        return sum(self.frames) * (len(self.followed) + 1)


class EngineOutput(NamedTuple):
    """What an engine's adapter returns: its version, the poses, and the joints that broke."""

    version: str
    poses: bytes
    """Doubles: x, y and radians of some fixed point of each followed body, at the start and after each frame."""
    broken_joints: frozenset[int] = frozenset()
    """By their index in the level. Only Box2D breaks any."""


def blueprint_of(layout: Layout, engine: GameEngine, unit: float, order: Sequence[int]) -> Blueprint:
    """Describe a layout for an engine.

    `unit` is the engine's unit of length, in the level's. `order` has each body of the layout once.
    """
    place_of = {index: place for place, index in enumerate(order)}
    seconds = layout.limits.seconds
    steps = max(1, round(seconds / engine.step)) * engine.substeps
    frames = frame_count(seconds)

    def joint_order(link: Link) -> tuple[int, int]:
        """In an editor a joint belongs to its body, and is made with it."""
        return place_of[link.first] if layout.physics.built_on else 0, link.joint.index

    joints = [
        replace(_scaled_joint(_stand_in(link.joint, engine), unit), a=place_of[link.first], b=place_of.get(link.second))
        for link in sorted(layout.links, key=joint_order)
    ]
    return Blueprint(
        bodies=[_plan(layout, layout.bodies[index], unit, engine.kind.most_corners) for index in order],
        joints=joints,
        passing=[(place_of[first], place_of[second]) for first, second in sorted(layout.passing)],
        gravity=layout.physics.gravity / unit,
        step=engine.step / engine.substeps,
        frames=[steps * (frame + 1) // frames - steps * frame // frames for frame in range(frames)],
        followed=[place_of[index] for index in layout.movable],
        iterations=engine.iterations,
        sleeping=engine.sleeping,
        air_friction=engine.air_friction,
    )


def _scaled(point: Vec, unit: float) -> Vec:
    return point[0] / unit, point[1] / unit


def _stand_in(joint: Joint, engine: GameEngine) -> Joint:
    """The nearest joint that an engine's adapter can build."""
    lacks = engine.kind.lacks
    if joint.type is JointType.SPRING and "spring" in lacks:
        return replace(joint, type=JointType.ROD)
    if joint.type is JointType.SLIDER and "slider" in lacks:
        return replace(joint, type=JointType.HINGE)
    if joint.motor and not joint.is_driven and "motor" in lacks:
        return replace(joint, type=JointType.WELD)
    return joint


def _scaled_joint(joint: Joint, unit: float) -> Joint:
    """A joint in the engine's units. Densities keep their numbers, so a mass scales as an area does."""
    mass, force, torque = unit**2, unit**3, unit**4
    motor, groove, spring = joint.motor, joint.groove, joint.spring
    return replace(
        joint,
        start=_scaled(joint.start, unit),
        end=_scaled(joint.end, unit),
        slack=joint.slack / unit,
        strength=joint.strength and joint.strength / force,
        break_torque=joint.break_torque and joint.break_torque / torque,
        spring=spring and Spring(spring.stiffness / mass, spring.damping / mass),
        groove=groove and groove._replace(first=_scaled(groove.first, unit), last=_scaled(groove.last, unit)),
        motor=motor and motor._replace(strength=motor.strength / (force if groove else torque)),
    )


def _plan(layout: Layout, body: Body, unit: float, most_corners: int | None) -> BodyPlan:
    if not (item := body.item):
        return _ground(layout, body, unit)
    parts = parts_of(item.shape)
    weighed = sum((part.density or 1) * figure_of(part.shape).area for part in parts) if not item.static else 0
    # An engine's result can turn on the last bit, so this is the density as it was typed.
    density = float(f"{item.mass / weighed:.12g}") if weighed else 1
    fixtures = [
        Fixture(kind, numbers, density * (part.density or 1), item.friction if part.friction is None else part.friction)
        for part in parts
        for kind, numbers in _outlines(part, unit, most_corners)
    ]
    centre = item.shape.centre if isinstance(item.shape, Compound) else None
    return BodyPlan(
        *_scaled((item.x, item.y), unit),
        math.radians(item.angle),
        fixtures,
        replace(item, static=True) if item.held else item,
        centre and _scaled(centre, unit),
    )


def _ground(layout: Layout, ground: Body, unit: float) -> BodyPlan:
    size, slab = layout.tolerances.block_size, ground.solid.bounds
    reach = Bounds.union([body.solid.bounds for body in layout.bodies if body.item]).grown(_GROUND_MARGIN * size)
    left, right = (
        max(slab.left, min(reach.left, slab.right - size)),
        min(slab.right, max(reach.right, slab.left + size)),
    )
    depth = _GROUND_DEPTH * size
    box = Fixture("box", (0, 0, (right - left) / unit, depth / unit, 0), 1, ground.friction)
    return BodyPlan(*_scaled(((left + right) / 2, slab.top + depth / 2), unit), 0, [box], BodyProperties(static=True))


def _outlines(
    part: Part, unit: float, most_corners: int | None
) -> Iterator[tuple[Literal["box", "circle", "polygon", "edge"], list[float]]]:
    pose, shape = Pose(part.x, part.y, part.angle), part.shape

    def flat(points: Sequence[Vec]) -> list[float]:
        return [value / unit for point in pose.to_level(points) for value in point]

    if isinstance(shape, Box):
        yield "box", [*flat([(0, 0)]), shape.w / unit, shape.h / unit, math.radians(part.angle)]
    elif isinstance(shape, Edges):
        yield from (("edge", flat(ends)) for ends in pairwise(shape.points) if ends[0] != ends[1])
    else:
        for points, radius, _ in figure_of(shape).pieces:
            if radius:
                yield "circle", [*flat(points), radius / unit]
            else:
                # An engine would cut a larger polygon short, so it is made a fan of smaller ones.
                most = (most_corners or len(points)) - 1
                for at in range(1, len(points) - 1, most - 1):
                    yield "polygon", flat([points[0], *points[at : at + most]])

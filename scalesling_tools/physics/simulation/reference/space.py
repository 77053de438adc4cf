"""Builds a layout in a pymunk space."""

import math
import sys
from collections import Counter
from collections.abc import Collection, Mapping
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pymunk
import pymunk.batch
from numpy.typing import NDArray
from pymunk._chipmunk_cffi import lib as chipmunk

from scalesling_tools.geometry.broad_phase import connected_groups, near_pairs
from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.geometry.layout import Body, Layout
from scalesling_tools.geometry.links import WORLD, Link
from scalesling_tools.geometry.poses import Pose, is_upright
from scalesling_tools.model.objects import JointType, LevelObject
from scalesling_tools.model.shapes import Box, Vec
from scalesling_tools.physics.simulation.reference.collisions import Collisions, shape_filters
from scalesling_tools.physics.simulation.reference.constraints import BuiltJoint, join, let_pass
from scalesling_tools.physics.simulation.reference.request import BodyState, Priming
from scalesling_tools.physics.simulation.reference.welds import WeldedFrame, large_weld_groups

# In touch tolerances. pymunk misjudges shapes that line up exactly: it sees no overlap between boxes with one centre,
# and a deep one between a box and a ball that sits right over its corner. So each outline is shifted by a hair.
_HAIR = 1e-7
# In touch tolerances: the radius of a tilted box's corners, half a pixel for 40 px blocks.
_BEVEL = 5
# Degrees between two objects up to which they lie face to face, as in a stack that is a little askew.
_NEARLY_PARALLEL = 8
# Share of the slop by which a ball that barely touches is sunk.
_GRAZE = 1e-4
_POSE = pymunk.batch.BodyFields.ANGLE | pymunk.batch.BodyFields.POSITION
_SPEED = pymunk.batch.BodyFields.VELOCITY | pymunk.batch.BodyFields.ANGULAR_VELOCITY
_POSE_BYTES = 3 * 8
_STATE = _POSE | _SPEED


class World:
    """The fixed bodies of a layout, and some or all of its loose ones. `built[i]` is body i.

    pymunk lets a resting contact sink by its slop. Every shape is given a skin that makes up for that, so a stack
    rests as typed, or as far apart as the game's own engine keeps it.
    """

    def __init__(
        self,
        layout: Layout,
        members: Collection[int] | None = None,
        slop_share: float = 1,
        primed: bool = False,
        rigid_welds: bool = False,
    ) -> None:
        """Pass `rigid_welds` only for a run in which no body is destroyed."""
        members = set(layout.movable if members is None else members)
        self._layout = layout
        slop = slop_share * layout.tolerances.touch
        self.skin = (layout.physics.resting_gap + slop) / 2
        # Sunk by the slop, a ball by a seam also meets the next block's corner, which sets it rolling. A run that
        # starts without a jolt can afford to let it barely touch.
        self._ball_skin = self.skin - slop * (1 - _GRAZE) if primed else self.skin
        self.space = pymunk.Space()
        self.space.solver_mode = pymunk.SolverMode.BASELINE
        self.space.collision_slop = slop
        # `Space.step` checks its bodies on every call, which takes a small level longer than the step does.
        self.step = partial(chipmunk.cpSpaceStep, self.space._space)
        self._filters = shape_filters(body.filter for body in layout.bodies) if layout.filtered else {}

        # The space carries the commonest gravity and drag, so that few bodies need a call into Python each step.
        pulls = Counter(_pull_and_drag(layout.item(index)) for index in members)
        self._pull_and_drag = max(pulls, key=lambda pull: (pulls[pull], pull), default=(1.0, 0.0))
        self.space.gravity = 0, layout.physics.gravity * self._pull_and_drag[0]
        self.space.damping = math.exp(-self._pull_and_drag[1])

        self._loose, self._recorded = len(members), bytearray()
        self._buffer, self._outgoing = pymunk.batch.Buffer(), pymunk.batch.Buffer()
        self._bevelled = _meeting_at_corners(layout)
        self.shifts: dict[pymunk.Body, Vec] = {}
        self.shapes: dict[pymunk.Body, list[pymunk.Shape]] = {}
        """One for each piece of the body's figure, in order."""
        self.built = {
            index: self.add(body, index in members)
            for index, body in enumerate(layout.bodies)
            if index in members or not body.loose
        }
        self.collisions = Collisions(layout, self.space, self.built, self.shapes)
        groups = large_weld_groups(layout, members) if rigid_welds else []
        self.frames = [WeldedFrame(layout, self.space, group, self.built) for group in groups]
        for frame in (frame for frame in self.frames if not frame.is_anchored):
            self._give_own_pull_and_drag(frame.body, layout.item(min(frame.group)))
        framed = {index for group in groups for index in group}
        links = {
            rank: link
            for rank, link in enumerate(layout.links)
            if not members.isdisjoint(link.ends) and not (link.joint.type is JointType.WELD and framed & {*link.ends})
        }
        self.joints = {rank: self._join(link) for rank, link in links.items()}
        for first, second in sorted(layout.passing - {tuple(sorted(link.ends)) for link in links.values()}):
            if (first in members or second in members) and first in self.built and second in self.built:
                let_pass(self.space, self.built[first], self.built[second])
        self._listed = [self.built[index] for index in sorted(members)] if members & {*layout.sleepers} else []
        for first, *joined in connected_groups(members & {*layout.sleepers}, (link.ends for link in layout.links)):
            # Sleeping has to be on for this, but nothing may fall asleep by itself.
            self.space.sleep_time_threshold = sys.float_info.max
            self.built[first].sleep()
            for index in joined:
                self.built[index].sleep_with_group(self.built[first])

    def set_states(self, states: Mapping[int, BodyState]) -> None:
        for index, (pose, velocity, spin) in states.items():
            rigid = self.built[index]
            rigid.angle, rigid.position = math.radians(pose.angle), pose[:2]
            rigid.velocity, rigid.angular_velocity = velocity, spin
        for frame in self.frames:
            frame.follow_its_bodies()

    def prime(self, priming: Priming, step: float) -> None:
        """Find the forces at rest. The solver starts each step from the last one's, and the first from none.

        Every body is held in its place while the space is stepped, and most of its unspent speed is carried over.
        That is the heavy-ball method, which converges ten times as fast as more iterations do.
        """
        self.space.iterations = priming.iterations
        home = self._read(_POSE).copy()
        at_rest = np.hstack([home, np.zeros_like(home)])
        # From each body's speeds to its next state. A step begins by moving it at its speed, so it is put back by that.
        carry = priming.momentum * np.hstack([-step * np.eye(3)[:, [2, 0, 1]], np.eye(3)])
        enough = priming.residue * self._layout.physics.gravity * step
        for done in range(1, priming.rounds + 1):
            self.step(step)
            speeds = self._read(_SPEED)
            if done % 10 == 0 and np.abs(speeds[:, :2]).max() < enough:
                break
            self._write(speeds @ carry + at_rest)
        self._write(at_rest)

    def _read(self, fields: pymunk.batch.BodyFields) -> NDArray[np.float64]:
        """Three numbers for every body. They last until the next read."""
        self._buffer.clear()
        pymunk.batch.get_space_bodies(self.space, fields, self._buffer)
        return np.frombuffer(self._buffer.float_buf()).reshape(-1, 3)

    def _write(self, state: NDArray[np.float64]) -> None:
        flat = state.ravel()  # The buffer only borrows it.
        self._outgoing.set_float_buf(flat)
        pymunk.batch.set_space_bodies(self.space, _STATE, self._outgoing)

    def record(self) -> None:
        """Note the pose of every loose body. Unless some sleep, the space lists them first, as they were added."""
        if self._listed:
            self._recorded += np.array([(rigid.angle, *rigid.position) for rigid in self._listed]).tobytes()
            return
        self._buffer.clear()
        pymunk.batch.get_space_bodies(self.space, _POSE, self._buffer)
        self._recorded += self._buffer.float_buf()[: self._loose * _POSE_BYTES]

    def recording(self) -> NDArray[np.float64]:
        """x, y and degrees, for each frame and each loose body."""
        poses = np.frombuffer(self._recorded).reshape(-1, self._loose, 3)[..., [1, 2, 0]]
        poses[..., 2] = np.degrees(poses[..., 2])
        return poses

    def add(self, body: Body, moves: bool) -> pymunk.Body:
        figure, pose, item = body.solid.figure, body.solid.pose, body.item
        if item and moves:
            rigid = pymunk.Body(item.mass, item.mass * figure.gyration_squared if body.can_turn else math.inf)
            if any(figure.centroid):
                rigid.center_of_gravity = figure.centroid
        else:
            rigid = pymunk.Body(body_type=pymunk.Body.STATIC)
        # The angle comes first: a body turns about its centre of gravity, which would shift its position.
        if pose.angle:
            rigid.angle = math.radians(pose.angle)
        rigid.position = pose.x, pose.y
        shapes = self.shapes[rigid] = self._shapes(rigid, body)
        for shape in shapes:
            if item and item.sensor:
                shape.sensor = True
            elif self._filters and not (item and item.ghost):
                shape.filter = self._filters[body.filter]
        self.space.add(rigid, *shapes)
        if item and moves:
            self._give_own_pull_and_drag(rigid, item)
        return rigid

    def _shapes(self, rigid: pymunk.Body, body: Body) -> list[pymunk.Shape]:
        figure, item = body.solid.figure, body.item
        touch = self._layout.tolerances.touch
        # No two bodies get the same direction.
        turn = len(self.shifts) + 1
        dx, dy = self.shifts[rigid] = _HAIR * touch * math.cos(turn), _HAIR * touch * math.sin(turn)

        bevel = 0.0
        if item and item.index in self._bevelled and isinstance(item.shape, Box):
            bevel = min(_BEVEL * touch, item.shape.w / 10, item.shape.h / 10)
            figure = figure_of(Box(item.shape.w - 2 * bevel, item.shape.h - 2 * bevel))
        return [
            pymunk.Circle(rigid, max(radius + self._ball_skin, radius / 2), (points[0][0] + dx, points[0][1] + dy))
            if radius
            else pymunk.Poly(rigid, [(x + dx, y + dy) for x, y in points], radius=self.skin + bevel)
            for points, radius, _ in figure.pieces
        ]

    def _join(self, link: Link) -> BuiltJoint:
        second = self.space.static_body if link.second == WORLD else self.built[link.second]
        built = join(self.space, link.joint, self.built[link.first], second)
        built.forces[0].collide_bodies = tuple(sorted(link.ends)) not in self._layout.passing
        return built

    def _give_own_pull_and_drag(self, rigid: pymunk.Body, item: LevelObject) -> None:
        if _pull_and_drag(item) != self._pull_and_drag:
            gravity = 0.0, self._layout.physics.gravity * item.gravity_scale

            def update_velocity(rigid: pymunk.Body, _gravity: Any, _damping: float, step: float) -> None:
                pymunk.Body.update_velocity(rigid, gravity, math.exp(-item.linear_drag * step), step)

            rigid.velocity_func = update_velocity
        if item.angular_drag != item.linear_drag and rigid.moment != math.inf:
            # pymunk slows spin by the linear drag too. A damper, negative if need be, makes up the difference.
            damping = (item.angular_drag - item.linear_drag) * rigid.moment
            self.space.add(pymunk.DampedRotarySpring(self.space.static_body, rigid, 0, 0, damping))


def pose_of(rigid: pymunk.Body) -> Pose:
    x, y = rigid.position
    return Pose(x, y, math.degrees(rigid.angle))


def _meeting_at_corners(layout: Layout) -> set[int]:
    """The tilted objects that meet tip to tip, where sharp outlines would give the contact an arbitrary direction.

    Only these are bevelled, because a bevel also narrows the base that an object rocks on.
    """
    tilted = [body for body in layout.bodies if body.item and not is_upright(body.item.angle)]
    reach = layout.limits.drift
    meeting = set()
    for pair in near_pairs([body.solid.bounds for body in tilted], reach) if tilted else ():
        first, second = (tilted[rank].solid for rank in pair)
        corners = product(first.pose.to_level(first.figure.outline), second.pose.to_level(second.figure.outline))
        flush = abs(math.remainder(first.pose.angle - second.pose.angle, 180)) < _NEARLY_PARALLEL
        if not flush and any(math.dist(*both) <= reach for both in corners):
            meeting |= {body.item.index for rank in pair if (body := tilted[rank]).item and body.loose}
    return meeting


def _pull_and_drag(item: LevelObject) -> tuple[float, float]:
    return item.gravity_scale, item.linear_drag

"""Simulates one shot in pymunk. Each starts in a new space, so it depends only on the board and the shot."""

import gc
import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pymunk
import pymunk.batch

from scalesling_tools.geometry.flights import Flight
from scalesling_tools.geometry.layout import Layout
from scalesling_tools.geometry.poses import Bounds, Pose
from scalesling_tools.geometry.separation import nearest_on_segment
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.shapes import Vec
from scalesling_tools.physics.simulation.reference.collisions import closing_speed
from scalesling_tools.physics.simulation.reference.space import World, pose_of
from scalesling_tools.physics.simulation.results import FRAMES_PER_SECOND

_FRAME = 1 / FRAMES_PER_SECOND
_ITERATIONS, _FIRST_ITERATIONS = 12, 80
_MOST_STEPS_A_FRAME = 800
# In median blocks a second, and in frames: how slow everything must be, and for how long, to be at rest.
_RESTING_SPEED, _RESTING_FRAMES = 1 / 8, 6
# A frame's impacts may make something this much faster than anything was before them.
_SPEED_GAIN = 1.5
_LONGEST_FLIGHT = 60 * FRAMES_PER_SECOND
_FIELDS = pymunk.batch.BodyFields
_STATE = _FIELDS.BODY_ID | _FIELDS.ANGLE | _FIELDS.POSITION | _FIELDS.VELOCITY | _FIELDS.ANGULAR_VELOCITY


class Position(NamedTuple):
    """The board between two turns. Bodies go by their index in the layout."""

    poses: Mapping[int, Pose]
    """The poses of the loose bodies that are awake."""
    gone: frozenset[int]
    at_rest: bool = True


class Turn(NamedTuple):
    """What one shot did."""

    after: Position
    hits: Mapping[int, float]
    """The highest closing speed that each body met."""
    frames: list[dict[int, Pose]]
    """If asked for: where each moving body is, for as long as it lasts."""


class ShotSimulator:
    """Fires shots at one level."""

    def __init__(self, layout: Layout, ball: int) -> None:
        self.layout, self.ball = layout, ball
        self.strengths = [(body.item and body.item.breaks_at) or math.inf for body in layout.bodies]
        self.reaches = [math.hypot(*body.solid.figure.centroid) + body.solid.figure.reach for body in layout.bodies]
        self.longest_travel = max(layout.safe_travel(layout.movable), layout.tolerances.touch)
        self.least_rate = math.sqrt(layout.physics.gravity / layout.tolerances.free_fall_per_step)
        others = (body for index, body in enumerate(layout.bodies) if index != ball)
        floor = max(body.solid.bounds.bottom if body.item else body.solid.bounds.top for body in others)
        world = layout.world or Bounds(-math.inf, -math.inf, math.inf, math.inf)
        self.world = world._replace(bottom=min(world.bottom, floor + layout.tolerances.block_size))

    def play(self, position: Position, flight: Flight, record: bool = False) -> Turn:
        turn = _Play(self, position, flight, record).turn()
        # A space and its callbacks hold each other, and much more memory than Python can see.
        gc.collect(0)
        return turn

    @cached_property
    def _scenery(self) -> World:
        return World(self.layout, ())

    def is_blocked(self, flight: Flight, goal: Vec) -> bool:
        """Whether something fixed and unbreakable is in the way, well short of the goal."""
        world, radius = self._scenery, self.reaches[self.ball]
        solid = {rigid for index, rigid in world.built.items() if self.strengths[index] == math.inf}
        for frame in range(0, _LONGEST_FLIGHT, 2):
            start, end = flight.point(frame * _FRAME), flight.point((frame + 2) * _FRAME)
            if math.dist(nearest_on_segment(goal, start, end), goal) < radius or end[1] > self.world.bottom + abs(
                goal[1]
            ):
                return False
            for hit in world.space.segment_query(start, end, radius / 2, pymunk.ShapeFilter()):
                if hit.shape and hit.shape.body in solid:
                    return math.dist(hit.point, goal) > 2 * radius
        return False


class _Play:
    """One shot in progress."""

    def __init__(self, simulator: ShotSimulator, position: Position, flight: Flight, record: bool) -> None:
        self._simulator, self._flight, self._record, self._position = simulator, flight, record, position
        self._world = world = World(simulator.layout)
        self._bodies, self._space = dict(world.built), world.space
        self._index_of = {rigid: index for index, rigid in world.built.items()}
        self._by_id = {rigid.id: index for index, rigid in world.built.items()}
        self._buffer = pymunk.batch.Buffer()
        self._broken: set[int] = set()
        self._hits: dict[int, float] = {}
        self._frames: list[dict[int, Pose]] = []
        self._spinning: set[int] = set()
        self._flying = True
        self._weakest = min(simulator.strengths)
        self._remove(position.gone)
        for index, pose in position.poses.items():
            self._bodies[index].angle, self._bodies[index].position = math.radians(pose.angle), pose[:2]
        world.collisions.watch_play(self._met)

    def turn(self) -> Turn:
        simulator, space, layout = self._simulator, self._space, self._simulator.layout
        frame = self._skip_the_approach()
        frames_left, still, fastest = math.ceil(layout.limits.seconds * FRAMES_PER_SECOND), 0, 0.0
        space.iterations = _FIRST_ITERATIONS
        while frames_left and still < _RESTING_FRAMES:
            if self._flying:
                fastest = max(fastest, math.hypot(*self._flight.velocity_at(frame * _FRAME)))
            top_speed = _SPEED_GAIN * fastest + layout.physics.gravity * _FRAME
            steps = math.ceil(max(simulator.least_rate, top_speed / simulator.longest_travel) * _FRAME)
            if steps > _MOST_STEPS_A_FRAME:
                raise UndecidedError("a shot is too fast for the thinnest objects here to be sure of stopping it")
            step = _FRAME / steps
            if self._flying:
                self._put_ball(frame * _FRAME, step)
            self._note_frame()
            for _ in range(steps):
                space.step(step)
                if space.iterations != _ITERATIONS:
                    space.iterations = _ITERATIONS
                if self._broken:
                    self._remove(self._broken)
            frame += 1
            self._flying &= frame < _LONGEST_FLIGHT
            fastest, moving = self._look()
            frames_left -= not self._flying
            still = 0 if moving or self._flying else still + 1
            if still == _RESTING_FRAMES and simulator.ball in self._bodies:
                self._remove([simulator.ball])
                still = 0
        self._remove([simulator.ball])
        self._note_frame()
        gone = frozenset(self._world.built.keys() - self._bodies.keys() - {simulator.ball})
        return Turn(Position(self._poses(), gone, still == _RESTING_FRAMES), self._hits, self._frames)

    def _skip_the_approach(self) -> int:
        """Move the ball to just before it arrives, since a level at rest does nothing until then."""
        simulator, ball = self._simulator, self._bodies[self._simulator.ball]
        if not self._position.at_rest:
            return 0
        for index in self._position.poses:
            self._space.reindex_shapes_for_body(self._bodies[index])
        margin = simulator.reaches[simulator.ball] + simulator.layout.tolerances.block_size / 4
        for frame in range(_LONGEST_FLIGHT):
            swept = Bounds.around([self._flight.point((frame + ahead) * _FRAME) for ahead in (0, 1, 2)], margin)
            near = self._space.bb_query(pymunk.BB(*swept), pymunk.ShapeFilter())
            if not simulator.world.holds(swept) or any(shape.body is not ball for shape in near):
                break
            if self._record:
                self._put_ball(frame * _FRAME, 0)
                self._note_frame()
        return frame

    def _put_ball(self, time: float, step: float) -> None:
        """Put the ball where its flight has it at a time.

        A step moves it and only then speeds it up, so it is given the speed of the step's middle.
        """
        ball = self._bodies[self._simulator.ball]
        ball.position, ball.velocity = self._flight.point(time), self._flight.velocity_at(time + step / 2)

    def _met(self, arbiter: pymunk.Arbiter) -> None:
        simulator, pair = self._simulator, [self._index_of[rigid] for rigid in arbiter.bodies]
        self._flying &= simulator.ball not in pair
        speed = closing_speed(arbiter)
        if speed < _RESTING_SPEED * simulator.layout.tolerances.block_size:
            return
        if self._is_through_a_wall(arbiter):
            arbiter.process_collision = False
            return
        for index in pair:
            self._hits[index] = max(speed, self._hits.get(index, 0))
            if speed >= simulator.strengths[index]:
                self._broken.add(index)

    def _is_through_a_wall(self, arbiter: pymunk.Arbiter) -> bool:
        """True for a contact through a thin wall, which a fast body has sunk into. It must be ignored."""
        first, second = arbiter.bodies
        if pymunk.Body.STATIC in (first.body_type, second.body_type) and not any(
            self._simulator.strengths[self._index_of[shape]] < math.inf
            for shape in (first, second)
            if shape.body_type == pymunk.Body.STATIC
        ):
            return False
        start, end = (body.local_to_world(body.center_of_gravity) for body in (first, second))
        contact = arbiter.contact_point_set.points[0].point_a
        own = arbiter.shapes[0].filter
        return any(
            hit.shape.body not in (first, second)
            and hit.shape.body.body_type == pymunk.Body.STATIC
            and hit.shape.point_query(contact).distance < 2 * self._simulator.longest_travel
            for hit in self._space.segment_query(start, end, 0, own)
            if hit.shape and hit.shape.body
        )

    def _look(self) -> tuple[float, bool]:
        """Takes away what has left. Returns the highest speed, and whether anything that matters is moving."""
        simulator, world = self._simulator, self._simulator.world
        self._buffer.clear()
        pymunk.batch.get_space_bodies(self._space, _STATE, self._buffer)
        ids = np.frombuffer(self._buffer.int_buf(), np.uintp).tolist()
        states = np.frombuffer(self._buffer.float_buf()).reshape(-1, 6).tolist()
        resting = _RESTING_SPEED * simulator.layout.tolerances.block_size
        rows = [(self._by_id[key], state) for key, state in zip(ids, states, strict=True) if key in self._by_id]
        fastest, moving, spinning, left = 0.0, False, set(), []
        for index, (_, x, y, across, down, spin) in rows:
            rim = abs(spin) * simulator.reaches[index]
            if (speed := math.hypot(across, down)) + rim < resting:
                continue
            fastest = max(fastest, speed)
            is_round = simulator.layout.bodies[index].solid.figure.is_ball
            if not is_round and 4 * rim > self._weakest:
                spinning.add(index)
            if not (world.left < x < world.right and world.top < y < world.bottom) and self._has_left(
                index, across, down
            ):
                left.append(index)
            elif is_round and self._is_rolling_away(index, x, across, rows):
                left += [index] if index == simulator.ball else []
                moving |= math.isfinite(world.right if across > 0 else world.left) and index != simulator.ball
            else:
                moving = True
        for index in spinning ^ self._spinning:
            self._world.collisions.set_spinning(self._world.built[index], index in spinning)
        self._spinning = spinning
        self._remove(left)
        return fastest, moving

    def _has_left(self, index: int, across: float, down: float) -> bool:
        """True if a body has left the world. The projectile may start outside, on its way in."""
        boxes = [Bounds(*shape.bb) for shape in self._world.shapes[self._bodies[index]]]
        back = Bounds.union(boxes).gap_to(self._simulator.world)
        return any(
            gap and (index != self._simulator.ball or gap * speed <= 0)
            for gap, speed in zip(back, (across, down), strict=True)
        )

    def _is_rolling_away(self, index: int, x: float, across: float, rows: Sequence[tuple[int, list[float]]]) -> bool:
        """True if a ball is rolling off with nothing left to hit. Nothing would ever stop it."""
        reaches, bodies, sense = self._simulator.reaches, self._simulator.layout.bodies, math.copysign(1, across)
        return all(
            sense * (x - state[1]) > reaches[index] + reaches[other] or sense * state[3] > abs(across)
            for other, state in rows
            if other != index and bodies[other].item
        ) and (
            index == self._simulator.ball
            or (bool(bodies[0].item is None and abs(across) > 0) and self._is_grounded(index))
        )

    def _is_grounded(self, index: int) -> bool:
        rigid = self._bodies[index]
        return (
            self._simulator.layout.bodies[0].solid.bounds.top - rigid.position.y < self._simulator.reaches[index] * 1.05
        )

    def _remove(self, indices: Iterable[int]) -> None:
        for index in sorted(indices):
            if rigid := self._bodies.pop(index, None):
                joints = [constraint for constraint in self._space.constraints if rigid in (constraint.a, constraint.b)]
                self._space.remove(*joints, *self._world.shapes[rigid], rigid)
                self._flying &= index != self._simulator.ball
        self._broken = set()

    def _poses(self) -> dict[int, Pose]:
        loose = ((index, self._bodies.get(index)) for index in self._simulator.layout.movable)
        return {index: pose_of(rigid) for index, rigid in loose if rigid and not rigid.is_sleeping}

    def _note_frame(self) -> None:
        if self._record:
            self._frames.append({index: pose_of(rigid) for index, rigid in self._bodies.items()})

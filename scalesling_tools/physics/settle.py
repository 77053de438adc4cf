"""Letting a scene settle: nothing is fired, and every loose part is followed."""

import math
from collections.abc import Collection
from statistics import fmean, median

from scalesling_tools.geometry.scene import Scene
from scalesling_tools.geometry.solids import Bounds, Pose, Solid, displacement
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.physics.results import FRAMES_PER_SECOND, Run, Track
from scalesling_tools.physics.world import World, pose_of

_STEPS_PER_SECOND = 240
_MOST_STEPS_FOR_ACCURACY = 1920
_MOST_STEPS_FOR_THIN_SOLIDS = 24_000
_ITERATIONS = 20
_LEAST_FIRST_ITERATIONS = 60
# Iterations × bodies: about two seconds.
_MOST_FIRST_WORK = 20_000_000
# Steps × bodies, with a step itself costing as much as a few bodies: about a minute.
_MOST_WORK = 25_000_000
_STEP_OVERHEAD = 2
_FRAMES_PER_LOOK = 3
# A swaying tower looks still once at each end of its swing, but not this many times running.
_STILL_LOOKS = 3


def simulate(
    scene: Scene,
    members: Collection[int],
    fineness: int = 0,
    *,
    seconds: float = math.inf,
    stop_at_rest: bool = False,
    record: bool = False,
) -> Run:
    """Run these parts among the fixed ones. Each degree of `fineness` quarters the step and doubles the iterations.

    Pass fewer `seconds`, or `stop_at_rest`, only where equilibrium is proved: a slow toppler looks still at first.
    """
    if not members:
        return Run({}, 0)
    loose, seconds = sorted(members), min(seconds, scene.limits.seconds)
    looks = math.ceil(round(seconds * FRAMES_PER_SECOND / _FRAMES_PER_LOOK, 6))
    interval = seconds / looks
    steps = math.ceil(round(interval / _FRAMES_PER_LOOK * _step_rate(scene, loose, seconds) * 4**fineness, 6))
    step = interval / _FRAMES_PER_LOOK / steps

    if looks * _FRAMES_PER_LOOK * steps * (len(loose) + _STEP_OVERHEAD) > _MOST_WORK:
        raise UndecidedError("simulating this many objects this finely for this long would take too long")

    world = World(scene, loose)
    space, bodies = world.space, [world.bodies[index] for index in loose]
    space.iterations = _first_iterations(scene, loose) * 2**fineness
    space.step(step)
    space.iterations = _ITERATIONS * 2**fineness

    followers = [_Follower(scene.parts[index].solid, scene.limits.drift) for index in loose]
    forces: dict[int, list[float]] = {rank: [] for rank in world.joints}
    look = still_looks = 0
    while look < looks and not (stop_at_rest and still_looks == _STILL_LOOKS):
        for _ in range(_FRAMES_PER_LOOK):
            for _ in range(steps):
                space.step(step)
            if record:
                for follower, body in zip(followers, bodies, strict=True):
                    follower.frames.append(pose_of(body))
            for rank, joint in world.joints.items():
                forces[rank].append(joint.impulse / step)
        look += 1
        travels = [follower.look(pose_of(body)) for follower, body in zip(followers, bodies, strict=True)]
        if not math.isfinite(sum(travels)):
            raise UndecidedError("the simulation became unstable")
        still_looks = still_looks + 1 if max(travels) < scene.tolerances.still_speed * interval else 0
    tracks = {index: follower.track(scene, interval) for index, follower in zip(loose, followers, strict=True)}
    return Run(tracks, look * interval, {rank: fmean(seen[len(seen) // 2 :]) for rank, seen in forces.items()})


class _Follower:
    """One part's history, from a look at it every tenth of a second."""

    def __init__(self, solid: Solid, limit: float) -> None:
        self._solid, self._limit = solid, limit
        self._reach = math.hypot(*solid.figure.centroid) + solid.figure.reach
        self._poses = [solid.pose]
        self._departure: Pose | None = None
        self._latest = self._longest = 0.0
        self.frames: list[Pose] = []

    def look(self, pose: Pose) -> float:
        """How far it has gone since the last look."""
        self._latest = self._travel(self._poses[-1], pose)
        self._longest = max(self._longest, self._latest)
        self._poses.append(pose)
        if self._departure is None and self._travel(self._solid.pose, pose) > self._limit:
            self._departure = pose
        return self._latest

    def track(self, scene: Scene, interval: float) -> Track:
        solid, end = self._solid, self._poses[-1]
        if self._departure:
            # Between two looks it may have bounced out of line by about half of what it travelled.
            swept = Bounds.around([pose[:2] for pose in self._poses], self._reach + self._longest / 2)
        else:
            swept = solid.bounds.grown(self._limit)
        drift = displacement(solid.figure, solid.pose, end, scene.limits.drift_of)
        return Track(end, drift, self._latest / interval, self._departure or end, swept, tuple(self.frames))

    def _travel(self, start: Pose, end: Pose) -> float:
        """No less than the furthest that any of its points has gone."""
        return math.hypot(end.x - start.x, end.y - start.y) + math.radians(abs(end.angle - start.angle)) * self._reach


def _first_iterations(scene: Scene, loose: Collection[int]) -> int:
    """The solver starts each step from the last one's forces, and the first from none.

    Unaided, a tall stack sags and sways. Weight takes iterations by the square of the layers to reach the bottom.
    """
    boxes = [scene.parts[index].solid.bounds for index in loose]
    height = max(box.bottom for box in boxes) - min(box.top for box in boxes)
    layers = min(len(boxes), height / median(box.bottom - box.top for box in boxes))
    return round(min(max(_LEAST_FIRST_ITERATIONS, 2 * layers**2), _MOST_FIRST_WORK / len(boxes)))


def _step_rate(scene: Scene, loose: Collection[int], seconds: float) -> float:
    """Small blocks under strong gravity need shorter steps, and so does a long fall onto something thin."""
    gravity = scene.physics.gravity * max(scene.item(index).gravity_scale for index in loose)
    accurate = min(math.sqrt(gravity / scene.tolerances.free_fall_per_step), _MOST_STEPS_FOR_ACCURACY)

    height = max(part.solid.bounds.top for part in scene.parts) - min(
        scene.parts[index].solid.bounds.bottom for index in loose
    )
    top_speed = min(math.sqrt(2 * gravity * max(height, 0)), gravity * seconds)
    thinnest_loose = min(scene.parts[index].solid.figure.thickness for index in loose)
    thinnest = min(part.solid.figure.thickness for part in scene.parts)
    # A body passes through once its centre crosses the other's middle in one step. Half of that is allowed.
    safe = min(top_speed / ((thinnest_loose + thinnest) / 4), _MOST_STEPS_FOR_THIN_SOLIDS)
    return max(_STEPS_PER_SECOND, accurate, safe)

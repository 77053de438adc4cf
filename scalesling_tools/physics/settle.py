"""Letting a scene settle: nothing is fired, and every loose part is followed."""

import math

from scalesling_tools.geometry.scene import Scene
from scalesling_tools.geometry.solids import Pose, displacement
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.physics.results import Run, Track
from scalesling_tools.physics.world import World, pose_of

_STEPS_PER_SECOND = 240
_MOST_STEPS_PER_SECOND = 1920
_ITERATIONS = 20
# The solver starts each step from the last one's forces, and the first from none: unaided, a tall stack sags and sways.
_FIRST_STEP_EFFORT = 50
_LOOK_EVERY = 0.1
# A swaying tower looks still once at each end of its swing, but not this many times running.
_STILL_LOOKS = 3


def simulate(scene: Scene, fineness: int = 0, stop_at_rest: bool = False) -> Run:
    """Each degree of `fineness` quarters the step and doubles the solver's iterations.

    Pass `stop_at_rest` only where equilibrium is proved: a slow toppler looks still for a long time.
    """
    limits, loose = scene.limits, scene.loose
    looks = math.ceil(limits.seconds / _LOOK_EVERY)
    interval = limits.seconds / looks
    steps = math.ceil(round(interval * _step_rate(scene) * 4**fineness, 6))
    step = interval / steps
    iterations = _ITERATIONS * 2**fineness

    world = World(scene)
    bodies = [world.bodies[index] for index in loose]
    solids = [scene.parts[index].solid for index in loose]
    reaches = [math.hypot(*solid.figure.centroid) + solid.figure.reach for solid in solids]
    poses = [solid.pose for solid in solids]
    speeds = [0.0] * len(loose)
    departures: dict[int, Pose] = {}

    world.space.iterations = iterations * _FIRST_STEP_EFFORT
    world.space.step(step)
    world.space.iterations = iterations
    look = still_looks = 0
    while loose and look < looks and not (stop_at_rest and still_looks == _STILL_LOOKS):
        for _ in range(steps):
            world.space.step(step)
        look += 1
        before, poses = poses, [pose_of(body) for body in bodies]
        speeds = [_travel(old, new, reach) / interval for old, new, reach in zip(before, poses, reaches, strict=True)]
        if not math.isfinite(sum(speeds)):
            raise UndecidedError("the simulation became unstable")
        still_looks = still_looks + 1 if max(speeds) < scene.tolerances.still_speed else 0
        for rank, (solid, pose) in enumerate(zip(solids, poses, strict=True)):
            if rank not in departures and _travel(solid.pose, pose, reaches[rank]) > limits.drift:
                departures[rank] = pose

    tracks = {
        index: Track(
            pose,
            displacement(solid.figure, solid.pose, pose, limits.drift_of),
            speed,
            departures.get(rank, pose),
        )
        for rank, (index, solid, pose, speed) in enumerate(zip(loose, solids, poses, speeds, strict=True))
    }
    return Run(tracks, 1 / step, look * interval)


def _step_rate(scene: Scene) -> float:
    """Small blocks under strong gravity need shorter steps for the same accuracy."""
    gravity = scene.physics.gravity * max((scene.item(index).gravity_scale for index in scene.loose), default=0)
    needed = math.sqrt(gravity / scene.tolerances.free_fall_per_step)
    return min(max(needed, _STEPS_PER_SECOND), _MOST_STEPS_PER_SECOND)


def _travel(start: Pose, end: Pose, reach: float) -> float:
    """No less than the furthest that any point within `reach` of the origin has gone."""
    return math.hypot(end.x - start.x, end.y - start.y) + math.radians(abs(end.angle - start.angle)) * reach

"""Letting a scene settle: nothing is fired, and every loose body is followed."""

import math
from collections.abc import Collection, Mapping
from statistics import fmean, median

import numpy as np

from scalesling_tools.geometry.scene import Scene
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.simulation.engine import Aids, Priming, Request
from scalesling_tools.simulation.engines import own
from scalesling_tools.simulation.results import Run, Track, frame_count
from scalesling_tools.simulation.tracks import longest_stride, tracks_of

# At this fineness a step is four times the usual length, which serves only where nothing is expected to move.
COARSE = -1

_STEPS_PER_SECOND = 240
_MOST_STEPS_FOR_ACCURACY = 1920
_MOST_STEPS_FOR_THIN_SOLIDS = 24_000
_ITERATIONS = 20
_COARSE_ITERATIONS = 10
_LEAST_FIRST_ITERATIONS = 60
# Iterations × bodies: about two seconds.
_MOST_FIRST_WORK = 20_000_000
# Steps × bodies, with a step itself costing as much as a few bodies: about a minute.
_MOST_WORK = 25_000_000
_STEP_OVERHEAD = 2


def simulate(
    scene: Scene,
    members: Collection[int],
    fineness: int = 0,
    *,
    priming: Priming | None = None,
    seconds: float = math.inf,
) -> Run:
    """Run these bodies among the fixed ones. Each degree of `fineness` quarters the step and doubles the iterations.

    Pass `priming` only for what is in equilibrium as typed: it then starts without a jolt.
    """
    loose, seconds = sorted(members), min(seconds, scene.limits.seconds)
    if not loose:
        return Run({}, seconds)
    frames = frame_count(seconds)
    steps = math.ceil(round(seconds / frames * _step_rate(scene, loose, seconds) * 4**fineness, 6))
    step = seconds / frames / steps
    if frames * steps * (len(loose) + _STEP_OVERHEAD) > _MOST_WORK:
        raise UndecidedError("simulating this many objects this finely for this long would take too long")

    effort = 2 ** max(fineness, 0)
    aids = Aids(
        first_iterations=round(min(_first_iterations(scene, loose), _MOST_FIRST_WORK / len(loose))) * effort,
        priming=priming,
        # A contact may rest anywhere within the slop, which can leave a beam tilted enough to roll a ball.
        slop_share=1 / effort**3,
    )
    iterations = _COARSE_ITERATIONS if fineness == COARSE else _ITERATIONS * effort
    request = Request(loose, frames, steps, step, iterations, aids)
    poses, forces, impacts = own.run(scene, request)
    if not np.isfinite(poses).all():
        raise UndecidedError("the simulation became unstable")
    tracks = tracks_of(scene, loose, poses, seconds)
    if _could_break(scene, tracks, seconds / frames):
        impacts = own.run(scene, request._replace(wants_impacts=True)).impacts
    return Run(
        tracks,
        seconds,
        {rank: fmean(seen[len(seen) // 2 :]) for rank, seen in forces.items()},
        impacts=impacts,
    )


def _could_break(scene: Scene, tracks: Mapping[int, Track], frame: float) -> bool:
    """Watching impacts is slow, so the run is repeated for them only if two bodies may have met that fast."""
    weakest = min((body.item.breaks_at or math.inf for body in scene.bodies if body.item), default=math.inf)
    if weakest == math.inf:
        return False
    gravity = scene.physics.gravity * max(abs(scene.item(index).gravity_scale) for index in tracks)
    furthest = max(longest_stride(track, scene.bodies[index].solid.figure) for index, track in tracks.items())
    # A body that lands within a frame has not fallen further than it moved.
    return 2 * (furthest / frame + math.sqrt(2 * gravity * furthest)) >= weakest


def _first_iterations(scene: Scene, loose: Collection[int]) -> float:
    """The solver starts each step from the last one's forces, and the first from none.

    Unaided, a tall stack sags and sways. Weight takes iterations by the square of the layers to reach the bottom.
    """
    boxes = [scene.bodies[index].solid.bounds for index in loose]
    height = max(box.bottom for box in boxes) - min(box.top for box in boxes)
    layers = min(len(boxes), height / median(box.bottom - box.top for box in boxes))
    return max(_LEAST_FIRST_ITERATIONS, 2 * layers**2)


def _step_rate(scene: Scene, loose: Collection[int], seconds: float) -> float:
    """Small blocks under strong gravity need shorter steps, and so does a long fall onto something thin."""
    gravity = scene.physics.gravity * max(abs(scene.item(index).gravity_scale) for index in loose)
    accurate = min(math.sqrt(gravity / scene.tolerances.free_fall_per_step), _MOST_STEPS_FOR_ACCURACY)

    floors = (body.solid.bounds.bottom if body.solid.figure.welded else body.solid.bounds.top for body in scene.bodies)
    height = max(floors) - min(scene.bodies[index].solid.bounds.bottom for index in loose)
    top_speed = min(math.sqrt(2 * gravity * max(height, 0)), gravity * seconds)
    safe = min(top_speed / (scene.safe_stride(loose) or scene.tolerances.touch), _MOST_STEPS_FOR_THIN_SOLIDS)
    return max(_STEPS_PER_SECOND, accurate, safe)

"""Simulates a layout with no shot fired, and chooses the step and iterations for it."""

import math
from collections.abc import Collection, Mapping, Sequence
from statistics import fmean, median

import numpy as np
from numpy.typing import NDArray

from scalesling_tools.geometry.layout import Layout
from scalesling_tools.geometry.poses import Pose
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.objects import JointLoad
from scalesling_tools.physics.simulation.reference import stepping
from scalesling_tools.physics.simulation.reference.request import Aids, BodyState, Priming, RunRequest
from scalesling_tools.physics.simulation.results import FRAMES_PER_LOOK, Run, Track, frame_count
from scalesling_tools.physics.simulation.tracks import longest_travel, tracks_of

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
    layout: Layout,
    members: Collection[int],
    fineness: int = 0,
    *,
    priming: Priming | None = None,
    seconds: float = math.inf,
    after: Run | None = None,
    nudged: Mapping[int, Pose] | None = None,
) -> Run:
    """Run these bodies among the fixed ones. Each degree of `fineness` quarters the step and doubles the iterations.

    Pass `priming` only for what is in equilibrium as typed: it then starts without a jolt. A run that comes
    `after` another takes up where that ended, and its tracks cover both. `nudged` has other poses to start from.
    """
    loose, seconds = sorted(members), min(seconds, layout.limits.seconds)
    if not loose:
        return Run({}, seconds)
    frame = seconds / frame_count(seconds)
    past = _frames_so_far(after, loose) if after else np.empty((0, len(loose), 3))
    frames = max(FRAMES_PER_LOOK, frame_count(seconds) - len(past))
    steps = math.ceil(round(frame * _step_rate(layout, loose, seconds) * 4**fineness, 6))
    step = frame / steps
    if frames * steps * (len(loose) + _STEP_OVERHEAD) > _MOST_WORK:
        raise UndecidedError("simulating this many objects this finely for this long would take too long")

    effort = 2 ** max(fineness, 0)
    aids = Aids(
        first_iterations=round(min(_first_iterations(layout, loose), _MOST_FIRST_WORK / len(loose))) * effort,
        priming=priming,
        # A contact may rest anywhere within the slop, which can leave a beam tilted enough to roll a ball.
        slop_share=1 / effort**3,
    )
    iterations = _COARSE_ITERATIONS if fineness == COARSE else _ITERATIONS * effort
    moved = (index for index in loose if after and after.tracks[index].peak > 0)
    start = {index: BodyState(after.tracks[index].end, *after.velocities[index]) for index in moved if after}
    start |= {index: BodyState(pose) for index, pose in (nudged or {}).items()}
    request = RunRequest(loose, frames, steps, step, iterations, aids, start=start)
    poses, loads, impacts, velocities = stepping.run(layout, request)
    if not np.isfinite(poses).all():
        raise UndecidedError("the simulation became unstable")
    tracks = tracks_of(layout, loose, np.concatenate([past, poses]) if after else poses, seconds)
    if not (after or nudged) and _could_break(layout, tracks, frame):
        impacts = stepping.run(layout, request._replace(wants_impacts=True)).impacts
    return Run(
        tracks,
        seconds,
        {rank: JointLoad(*map(fmean, zip(*seen[len(seen) // 2 :], strict=True))) for rank, seen in loads.items()},
        impacts=impacts,
        velocities=velocities,
    )


def _frames_so_far(run: Run, loose: Sequence[int]) -> NDArray[np.float64]:
    """The frames of an earlier run, padded to one length. A body whose run was cut short stays where that left it."""
    tracks = [run.tracks[index].frames[1:] for index in loose]
    count = max(map(len, tracks))
    return np.stack([np.pad(track, ((0, count - len(track)), (0, 0)), "edge") for track in tracks], axis=1)


def _could_break(layout: Layout, tracks: Mapping[int, Track], frame: float) -> bool:
    """True if two bodies may have met fast enough to break. Only then is the run repeated to watch impacts."""
    speeds = (speed for body in layout.bodies if body.item for speed in (body.item.breaks_at, body.item.hurt_at))
    weakest = min(filter(None, speeds), default=math.inf)
    if weakest == math.inf:
        return False
    gravity = layout.physics.gravity * max(abs(layout.item(index).gravity_scale) for index in tracks)
    furthest = max(longest_travel(track, layout.bodies[index].solid.figure) for index, track in tracks.items())
    # A body that lands within a frame has not fallen further than it moved.
    return 2 * (furthest / frame + math.sqrt(2 * gravity * furthest)) >= weakest


def _first_iterations(layout: Layout, loose: Collection[int]) -> float:
    """How many iterations the first step needs, so that a tall stack starts out carrying its weight."""
    boxes = [layout.bodies[index].solid.bounds for index in loose]
    height = max(box.bottom for box in boxes) - min(box.top for box in boxes)
    layers = min(len(boxes), height / median(box.bottom - box.top for box in boxes))
    return max(_LEAST_FIRST_ITERATIONS, 2 * layers**2)


def _step_rate(layout: Layout, loose: Collection[int], seconds: float) -> float:
    """The steps a second to use.

    Small blocks under strong gravity need shorter steps, and so does a long fall onto something thin.
    """
    gravity = layout.physics.gravity * max(abs(layout.item(index).gravity_scale) for index in loose)
    accurate = min(math.sqrt(gravity / layout.tolerances.free_fall_per_step), _MOST_STEPS_FOR_ACCURACY)

    floors = (body.solid.bounds.bottom if body.solid.figure.welded else body.solid.bounds.top for body in layout.bodies)
    height = max(floors) - min(layout.bodies[index].solid.bounds.bottom for index in loose)
    top_speed = min(math.sqrt(2 * gravity * max(height, 0)), gravity * seconds)
    safe = min(top_speed / (layout.safe_travel(loose) or layout.tolerances.touch), _MOST_STEPS_FOR_THIN_SOLIDS)
    return max(_STEPS_PER_SECOND, accurate, safe)

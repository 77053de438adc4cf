"""Names how each body moved, such as "toppled" or "slid"."""

import math

from scalesling_tools.geometry.layout import Layout
from scalesling_tools.geometry.poses import Bounds, Pose
from scalesling_tools.geometry.solids import Solid, place
from scalesling_tools.model.tolerances import NOTICEABLE_TURN, STRAIGHT_FALL
from scalesling_tools.physics.simulation.results import Motion, Run, Track


def _world_floor(layout: Layout) -> float:
    """The y below which nothing can come to rest again."""
    return max(body.solid.bounds.bottom if body.item else body.solid.bounds.top for body in layout.bodies)


def _leaves(solid: Solid, track: Track, world: Bounds) -> bool:
    if world.grown(-track.peak).holds(solid.bounds) or not world.near(solid.bounds, 0):
        return False
    return any(not world.near(place(solid.figure, Pose(*frame)).bounds, 0) for frame in track.frames.tolist())


def _motion_of(layout: Layout, index: int, track: Track, floor: float) -> Motion:
    if (
        layout.world
        and track.peak > layout.tolerances.touch
        and _leaves(layout.bodies[index].solid, track, layout.world)
    ):
        return Motion.LEFT
    if track.peak <= layout.limits.drift:
        return Motion.SETTLED
    solid = layout.bodies[index].solid
    if place(solid.figure, track.end).bounds.top > floor + layout.tolerances.touch:
        return Motion.LEFT
    if track.returned:
        return Motion.SWUNG if index in layout.jointed else Motion.ROCKED
    x, y = place(solid.figure, track.departure).centre
    across, down = abs(x - solid.centre[0]), y - solid.centre[1]
    turn = math.radians(abs(track.departure.angle - solid.pose.angle))
    turning = turn * solid.figure.reach > math.hypot(across, down) / 2
    if across <= STRAIGHT_FALL * down and not turning:
        return Motion.FELL
    if solid.figure.is_round:
        return Motion.ROLLED if turning else Motion.SLID
    return Motion.TOPPLED if turn > NOTICEABLE_TURN else Motion.SLID


def motions_of(layout: Layout, run: Run) -> dict[int, Motion]:
    floor = _world_floor(layout) if run.tracks else 0
    return {index: _motion_of(layout, index, track, floor) for index, track in run.tracks.items()}

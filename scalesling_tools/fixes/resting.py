"""Where each body comes to rest, in numbers that an author could have typed."""

import math
from collections.abc import Collection, Iterator, Mapping

from scalesling_tools.geometry.broad_phase import near_pairs
from scalesling_tools.geometry.clearance import clearance
from scalesling_tools.geometry.layout import Layout
from scalesling_tools.geometry.penetration import way_out
from scalesling_tools.geometry.poses import Pose
from scalesling_tools.geometry.solids import Solid, place
from scalesling_tools.model.tolerances import DEGREE_DECIMALS, SMALLEST_BLOCK_IN_PIXELS
from scalesling_tools.physics.simulation.results import Track

# Degrees from lying flat within which a body may be doing so: the solver leaves narrow ones this far askew.
_NEARLY_FLAT = 1.5
# In touch tolerances: how far apart the solver may leave two bodies that rest on each other.
_RESTING = 2.5
_MOST_ROUNDS = 4
# As a share of a visible move: half of the overlap that passes by default.
_TRIFLE = 0.25


def resting_poses(layout: Layout, tracks: Mapping[int, Track]) -> Iterator[dict[int, Pose]]:
    """For the bodies in `tracks`: the tidiest reading of where they ended first, and the raw one last."""
    ends = {index: place(layout.bodies[index].solid.figure, track.end) for index, track in tracks.items()}
    ends |= {
        index: end.moved(0, 0, layout.bodies[index].solid.pose.angle - end.pose.angle)
        for index, end in ends.items()
        if end.is_ball
    }
    rolling = {
        index
        for index, track in tracks.items()
        if ends[index].is_ball and track.speed > layout.tolerances.visible_speed
    }
    # A ball that is still rolling has no place of rest but the one that it was given.
    if rolling:
        yield _tidy_poses(layout, ends | {index: _over_its_place(layout, index, ends[index]) for index in rolling}, ())
    tidy = _tidy_poses(layout, ends, ())
    yield {index: _without_tiny_moves(layout, index, pose) for index, pose in tidy.items()}
    yield tidy
    yield _tidy_poses(layout, ends, ends)
    # Many formats have no angle to write.
    yield _tidy_poses(layout, {index: _unturned(layout, index, end) for index, end in ends.items()}, ())
    yield {index: _rounded(layout, index, solid.pose) for index, solid in ends.items()}


def _without_tiny_moves(layout: Layout, index: int, pose: Pose) -> Pose:
    """The pose, with any move or turn that no player could see undone."""
    solid, trifle = layout.bodies[index].solid, _TRIFLE * layout.tolerances.visible_move
    typed = solid.pose
    if math.radians(abs(pose.angle - typed.angle)) * solid.figure.reach < trifle / 2:
        pose = pose._replace(angle=typed.angle)
    if math.dist(pose[:2], typed[:2]) < trifle:
        return typed._replace(angle=pose.angle)
    return pose._replace(x=typed.x) if abs(pose.x - typed.x) < trifle else pose


def _over_its_place(layout: Layout, index: int, end: Solid) -> Solid:
    return place(end.figure, end.pose._replace(x=layout.bodies[index].solid.pose.x))


def _unturned(layout: Layout, index: int, end: Solid) -> Solid:
    """The body at the angle that it was typed with, and no lower than it ended."""
    solid = place(end.figure, end.pose._replace(angle=layout.bodies[index].solid.pose.angle))
    return solid.moved(0, min(0.0, end.bounds.bottom - solid.bounds.bottom))


def _rounded(layout: Layout, index: int, pose: Pose) -> Pose:
    """A pose in round numbers. A value that hardly changed, and a ball's angle, stay as typed."""
    solid, decimals, slight = layout.bodies[index].solid, layout.tolerances.decimals, layout.tolerances.touch / 5
    x, y = (
        old if abs(new - old) < slight else round(new, decimals)
        for old, new in zip(solid.pose[:2], pose[:2], strict=True)
    )
    still = solid.is_ball or math.radians(abs(pose.angle - solid.pose.angle)) * solid.figure.reach < slight / 5
    return Pose(x, y, solid.pose.angle if still else round(pose.angle, DEGREE_DECIMALS) + 0.0)


def _tidy_poses(layout: Layout, ends: Mapping[int, Solid], precise: Collection[int]) -> dict[int, Pose]:
    """Flat, flush poses for all the bodies.

    Each body keeps its x, or gets a round one, unless it is `precise` or would then be inside a neighbour.
    """
    precise = set(precise)
    solids = [ends.get(index, body.solid) for index, body in enumerate(layout.bodies)]
    neighbours: dict[int, list[int]] = {index: [] for index in range(len(solids))}
    pairs = [
        pair for pair in near_pairs([solid.bounds for solid in solids], layout.limits.drift) if not layout.passes(*pair)
    ]
    for first, second in pairs:
        neighbours[first].append(second)
        neighbours[second].append(first)

    for _ in range(_MOST_ROUNDS):
        placed = {index: solid for index, solid in enumerate(solids) if index not in ends}
        for index in sorted(ends, key=lambda index: -ends[index].bounds.bottom):
            below = {other: placed[other] for other in neighbours[index] if other in placed}
            placed[index] = _put_down(layout, index, solids, below, index in precise)
        clashing = {
            index
            for pair in pairs
            if not precise.issuperset(ends.keys() & pair) and way_out(placed[pair[0]], placed[pair[1]])
            for index in pair
        }
        if not clashing:
            break
        precise |= clashing
    return {index: placed[index].pose for index in ends}


def _put_down(layout: Layout, index: int, ends: list[Solid], below: Mapping[int, Solid], precise: bool) -> Solid:
    """A body put down flush on the tidied ones below it, and flat if it then bears on all that it bore on."""
    end, typed, tolerances = ends[index], layout.bodies[index].solid.pose, layout.tolerances
    if index in layout.jointed:
        return place(end.figure, _rounded(layout, index, end.pose))
    lift = tolerances.visible_move + tolerances.resting_gap

    def gaps(solid: Solid, others: Mapping[int, Solid]) -> dict[int, float]:
        lifted = solid.moved(0, -lift)
        return {other: clearance(lifted, under, tolerances) - lift for other, under in others.items()}

    bearing = [
        other
        for other, gap in gaps(end, {other: ends[other] for other in below}).items()
        if -lift < gap <= _RESTING * tolerances.touch
    ]
    flat = _flat_angle(end) if all(_lies_flat(below[other]) for other in bearing) else None
    for angle in (*([] if flat is None else [flat]), end.pose.angle):
        pose = end.moved(0, 0, angle - end.pose.angle).pose._replace(angle=angle)
        if not precise:
            whole = tolerances.block_size >= SMALLEST_BLOCK_IN_PIXELS
            x = round(pose.x, 0 if whole else max(0, tolerances.decimals - 1))
            pose = pose._replace(x=typed.x if abs(pose.x - typed.x) <= tolerances.visible_move else x)
        solid = place(end.figure, _rounded(layout, index, pose)._replace(y=pose.y))
        drops = gaps(solid, below)
        drop = min((gap for gap in drops.values() if gap > -lift), default=0.0)
        if angle != flat or all(drops[other] - drop <= tolerances.touch for other in bearing):
            break
    y = solid.pose.y + (drop if drop <= layout.limits.drift else 0)
    return place(end.figure, solid.pose._replace(y=_rounded(layout, index, solid.pose._replace(y=y)).y))


def _flat_angle(solid: Solid) -> float | None:
    """The angle nearby at which one of its faces is level. It has one as it is if it is a ball."""
    if solid.is_ball:
        return solid.pose.angle
    tilts = [math.degrees(math.asin(nx * math.copysign(1, ny))) for piece in solid.pieces for nx, ny in piece.normals]
    tilt = min(tilts, key=abs, default=math.inf)
    return round(solid.pose.angle + tilt, DEGREE_DECIMALS) + 0.0 if abs(tilt) <= _NEARLY_FLAT else None


def _lies_flat(solid: Solid) -> bool:
    flat = _flat_angle(solid)
    return flat is not None and abs(flat - solid.pose.angle) < 10**-DEGREE_DECIMALS

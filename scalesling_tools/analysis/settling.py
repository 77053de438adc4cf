"""Simulation under the eye of statics, so that the solver's own error never becomes a verdict."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from scalesling_tools.geometry.broad_phase import near_pairs
from scalesling_tools.geometry.scene import Scene
from scalesling_tools.geometry.solids import Bounds
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.tolerances import NOTICEABLE_TURN
from scalesling_tools.physics.motion import motion_of, world_floor
from scalesling_tools.physics.results import Motion, Run
from scalesling_tools.statics.results import Support

# A drift within this share of the drop that statics foresaw is that drop.
_AGREEMENT = 0.1
# An inert structure is simulated only this long: whatever more it did would be the solver's own error.
_GLANCE_SECONDS = 1 / 40
# For each degree of fineness, the most bodies and joints that can be run at it in about ten seconds.
_MOST_BODIES = {1: 1000, 2: 125}


@dataclass(frozen=True, slots=True)
class Settling:
    run: Run
    motions: Mapping[int, Motion]

    @property
    def collapsed(self) -> bool:
        """Whether several things tumbled, so that where they ended is a matter of chance."""
        tumbling = (Motion.TOPPLED, Motion.ROLLED, Motion.LEFT)
        return sum(motion in tumbling for motion in self.motions.values()) > 1


def settle(scene: Scene, support: Support | None, overlaps: Mapping[int, float], record: bool = False) -> Settling:
    """`support` is None where statics gave up. `overlaps` gives each overlapping part its deepest overlap.

    Structures that are proved to be in equilibrium as typed get only a short run, unless something comes near them.
    """
    from scalesling_tools.physics.settle import simulate  # pymunk is slow to import.

    structures = support.structures if support else ()
    proved = [found.structure.loose for found in structures if found.balanced]
    inert = [found.structure.loose for found in structures if found.inert]
    glance = simulate(scene, [index for group in inert for index in group], seconds=_GLANCE_SECONDS)
    calm = [group for group in inert if all(glance.tracks[index].drift <= scene.limits.drift for index in group)]

    run = replace(glance, tracks={})
    while members := set(scene.loose).difference(*calm):
        run = _careful_run(scene, support, members, not members.difference(*proved), record)
        untouched = _untouched(scene, calm, run)
        if len(untouched) == len(calm):
            break
        calm = untouched
    # Whatever speed a calm part has left is the solver's own.
    tracks = {index: glance.tracks[index]._replace(speed=0) for group in calm for index in group} | dict(run.tracks)
    run = replace(run, tracks=dict(sorted(tracks.items())))
    return Settling(run, _motions(scene, support, run, overlaps))


def _careful_run(scene: Scene, support: Support | None, members: set[int], proved: bool, record: bool) -> Run:
    from scalesling_tools.physics.settle import simulate

    run = simulate(scene, members, stop_at_rest=proved, record=record)
    # The finest run is slow, and only worth it against a proof.
    for fineness in (1, 2) if proved else (1,):
        if not _needs_a_closer_look(scene, support, run):
            break
        if len(members) + len(scene.links) > _MOST_BODIES[fineness]:
            if proved and run.max_drift > scene.limits.drift:
                raise UndecidedError(
                    "statics and the simulation disagree, and the level is too large to simulate more finely"
                )
            break
        run = simulate(scene, members, fineness, stop_at_rest=proved, record=record)
    return run


def _untouched(scene: Scene, calm: list[frozenset[int]], run: Run) -> list[frozenset[int]]:
    """The calm structures that nothing in the run came near."""
    boxes = [Bounds.union([scene.parts[index].solid.bounds for index in group]) for group in calm]
    margin = scene.physics.resting_gap + scene.tolerances.touch
    pairs = near_pairs(boxes + [track.swept for track in run.tracks.values()], margin) if calm else ()
    reached = {first for first, second in pairs if first < len(calm) <= second}
    return [group for rank, group in enumerate(calm) if rank not in reached]


def _needs_a_closer_look(scene: Scene, support: Support | None, run: Run) -> bool:
    drifted = {index for index, track in run.tracks.items() if track.drift > scene.limits.drift}
    if support is None:
        return bool(drifted)
    if support.floating or support.unsupported:
        return not drifted
    if not drifted.isdisjoint(support.disturbed):
        return False
    foreseen = _lifted(scene, support, run) | _dropped(scene, support, run)
    moving = {index for index, track in run.tracks.items() if track.speed > scene.tolerances.visible_speed}
    return bool(drifted - foreseen or moving & support.standing)


def _dropped(scene: Scene, support: Support, run: Run) -> set[int]:
    """The parts that moved just as far as the gaps under them add up to."""
    return {
        index
        for index, drop in support.drops.items()
        if index in run.tracks and math.isclose(run.tracks[index].drift, drop, rel_tol=_AGREEMENT)
    }


def _lifted(scene: Scene, support: Support, run: Run) -> set[int]:
    """The parts of standing structures that the engine's contact skin has pushed past the limit.

    Such a part has neither turned nor dropped, and has moved no further than the joints around it can open.
    """
    if not scene.physics.resting_gap:
        return set()
    most = len(support.standing) * (scene.physics.resting_gap + scene.limits.overlap)
    lifted = set()
    for index in support.standing & run.tracks.keys():
        track, typed = run.tracks[index], scene.parts[index].solid.pose
        upright = math.radians(abs(track.end.angle - typed.angle)) < 10 * NOTICEABLE_TURN
        sunk = track.end.y - typed.y > scene.physics.resting_gap
        at_rest = track.speed <= scene.tolerances.visible_speed
        if scene.limits.drift < track.drift <= most and upright and at_rest and not sunk:
            lifted.add(index)
    return lifted


def _motions(scene: Scene, support: Support | None, run: Run, overlaps: Mapping[int, float]) -> dict[int, Motion]:
    if not run.tracks:
        return {}
    floor = world_floor(scene)
    motions = {index: motion_of(scene, scene.parts[index].solid, track, floor) for index, track in run.tracks.items()}
    motions |= dict.fromkeys(_pushed(scene, run, overlaps, support.disturbed if support else overlaps), Motion.PUSHED)
    if support:
        motions |= dict.fromkeys(_lifted(scene, support, run), Motion.LIFTED)
    return motions


def _pushed(scene: Scene, run: Run, overlaps: Mapping[int, float], nearby: Collection[int]) -> list[int]:
    """The parts that an overlap shifted, or lifted with it, and that nothing worse then befell."""
    furthest = sum(overlaps.values()) + len(nearby) * (scene.physics.resting_gap + scene.tolerances.touch)
    pushed = []
    for index in nearby:
        track, typed = run.tracks[index], scene.parts[index].solid.pose
        rose = typed.y - track.end.y > scene.limits.overlap
        sunk = track.end.y - typed.y > scene.limits.drift
        if scene.tolerances.touch < track.drift <= furthest and not sunk and (index in overlaps or rose):
            pushed.append(index)
    return pushed

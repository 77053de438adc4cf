"""Simulates a level, and checks the result against statics so that solver error never becomes a verdict."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import NamedTuple

from scalesling_tools.geometry.broad_phase import connected_groups, near_pairs
from scalesling_tools.geometry.layout import Layout
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.tolerances import FOLLOW_UP_FACTOR
from scalesling_tools.physics.inspection.islands import Island
from scalesling_tools.physics.simulation.motion import motions_of
from scalesling_tools.physics.simulation.reference.request import Priming
from scalesling_tools.physics.simulation.results import Motion, Run
from scalesling_tools.physics.statics.results import Support

QUICK_SECONDS = 1 / 40
# Tried in turn on an inert structure. Nineteen forts in twenty keep still after the first, and nearly all the rest
# after the second.
_PRIMINGS = (Priming(150, 20, 0.8, 1e-5), Priming(400, 20, 0.94))
# For each degree of fineness, the most bodies and joints that can be run at it in about ten seconds.
_MOST_BODIES = {1: 1000, 2: 125}


class Proofs(NamedTuple):
    """What statics has proved of a level's structures. Each list lies within the one before it."""

    balanced: Sequence[Island] = ()
    """These are in equilibrium once they have landed, and are not on a knife edge."""
    inert: Sequence[Island] = ()
    """These are in equilibrium just as they are typed."""
    cut_short: Sequence[Island] = ()
    """Stable with a real margin, and the caller has asked for a quick run."""


@dataclass(frozen=True, slots=True)
class Settling:
    """A run of a level, with a name for how each body moved."""

    run: Run
    motions: Mapping[int, Motion]

    @property
    def tumbled(self) -> list[int]:
        tumbling = (Motion.TOPPLED, Motion.ROLLED, Motion.LEFT)
        return [index for index, motion in self.motions.items() if motion in tumbling]

    @property
    def chaotic(self) -> bool:
        """Whether several things tumbled, so that where they ended is a matter of chance."""
        return len(self.tumbled) > 1

    def until(self, layout: Layout, seconds: float) -> "Settling":
        """The same run, cut off after this many seconds."""
        from scalesling_tools.physics.simulation.tracks import first_part  # NumPy is slow to import.

        run = Run(first_part(layout, self.run.tracks, seconds), seconds)
        return Settling(run, motions_of(layout, run))


def settle(layout: Layout, support: Support | None, proofs: Proofs, overlaps: Mapping[int, float]) -> Settling:
    """Simulate every structure.

    `support` is None where statics gave up. `overlaps` gives each overlapping body its deepest overlap.

    Inert structures are run coarsely first. Those that move are run again with care, and so is everything else.
    Structures are run apart only for as long as they never come near each other.
    """
    runs = _coarse_runs(layout, proofs)
    inert = frozenset().union(*proofs.inert)
    waiting = [inert.difference(*runs), layout.driven, frozenset(layout.movable) - inert - layout.driven]
    while waiting := [group for group in waiting if group]:
        for group in waiting:
            runs[group] = _careful_run(layout, support, group, proofs)
        waiting = _merge_those_that_met(layout, runs)

    run = Run(
        dict(sorted(item for run in runs.values() for item in run.tracks.items())),
        min((run.seconds for run in runs.values()), default=layout.limits.seconds),
        {
            rank: load
            for group, run in runs.items()
            for rank, load in run.joint_loads.items()
            if not group.isdisjoint(layout.links[rank].ends)
        },
        frozenset().union(*(group for group, run in runs.items() if run.seconds < layout.limits.seconds)),
        dict(sorted(item for run in runs.values() for item in run.impacts.items())),
        {index: run.velocities[index] for run in runs.values() for index in run.tracks},
    )
    return Settling(run, _motions(layout, support, run, overlaps))


def run_on(layout: Layout, members: Island, after: Run) -> Settling:
    """The rest of a longer run, for a few bodies. Any real move is confirmed more finely, where that is affordable."""
    from scalesling_tools.physics.simulation.runs import COARSE, simulate

    slow = layout.tolerances.visible_speed / FOLLOW_UP_FACTOR
    can_confirm = len(members) + len(layout.links) <= _MOST_BODIES[2]
    rolling = (layout.bodies[index].solid.figure.is_round for index in members if after.tracks[index].speed > slow)
    only_rolls = all(rolling) and layout.jointed.isdisjoint(members)
    fineness = COARSE if can_confirm and only_rolls else 0
    run = simulate(layout, members, fineness, after=after)

    def goes_far(index: int) -> bool:
        """A ball that only rolls on along the flat changes no verdict."""
        was, now, is_round = after.tracks[index], run.tracks[index], layout.bodies[index].solid.figure.is_round
        gain = now.peak_drop - was.peak_drop if is_round else now.peak - was.peak
        return gain > layout.tolerances.visible_move and now.peak > layout.limits.drift

    if can_confirm and any(map(goes_far, members)):
        run = simulate(layout, members, fineness + 1, after=after)
    return Settling(run, motions_of(layout, run))


def _coarse_runs(layout: Layout, proofs: Proofs) -> dict[Island, Run]:
    """The runs of the inert structures that a coarse step shows to keep still."""
    from scalesling_tools.physics.simulation.runs import COARSE, simulate  # NumPy is slow to import.

    runs: dict[Island, Run] = {}

    def keep(groups: Sequence[Island], look: Run, fastest: float) -> None:
        furthest = min(layout.tolerances.visible_move, layout.limits.drift)
        for group in groups:
            tracks = {index: look.tracks[index] for index in group}
            if all(track.peak <= furthest and track.speed <= fastest for track in tracks.values()):
                runs[group] = replace(look, tracks=tracks)

    keep(proofs.cut_short, simulate(layout, frozenset().union(*proofs.cut_short), COARSE, seconds=QUICK_SECONDS), inf)
    for priming in _PRIMINGS:
        groups = [group for group in proofs.inert if group not in runs]
        members = frozenset().union(*groups)
        if groups:
            keep(groups, simulate(layout, members, COARSE, priming=priming), layout.tolerances.visible_speed)
    return runs


def _careful_run(layout: Layout, support: Support | None, members: Island, proofs: Proofs) -> Run:
    from scalesling_tools.physics.simulation.runs import COARSE, simulate

    if members <= layout.driven and not any(link.joint.is_breakable for link in layout.links):
        return simulate(layout, members, COARSE)
    proved = not members.difference(*proofs.balanced)
    priming = None if members.difference(*proofs.inert) else _PRIMINGS[-1]
    run = simulate(layout, members, priming=priming)
    # The finest run is slow, and only worth it against a proof.
    for fineness in (1, 2) if proved else (1,):
        if not _needs_finer_run(layout, support, run):
            break
        if len(members) + len(layout.links) > _MOST_BODIES[fineness]:
            if proved and run.peak_drift > layout.limits.drift:
                raise UndecidedError(
                    "statics and the simulation disagree, and the level is too large to simulate more finely"
                )
            break
        run = simulate(layout, members, fineness, priming=priming)
    return run


def _merge_those_that_met(layout: Layout, runs: dict[Island, Run]) -> list[Island]:
    """Take out the runs that came near each other, and return their members, to be run together."""
    groups = list(runs)
    swept = [(rank, track) for rank, group in enumerate(groups) for track in runs[group].tracks.values()]
    gone = [track.peak > layout.limits.drift for _, track in swept]
    if len(groups) == 1 or not any(gone):
        return []
    pairs = near_pairs([track.swept for _, track in swept], layout.physics.resting_gap + layout.tolerances.touch)
    links = [(swept[first][0], swept[second][0]) for first, second in pairs if gone[first] or gone[second]]
    met = [[groups[rank] for rank in ranks] for ranks in connected_groups(range(len(groups)), links) if len(ranks) > 1]
    return [frozenset(index for group in together for index in runs.pop(group).tracks) for together in met]


def _needs_finer_run(layout: Layout, support: Support | None, run: Run) -> bool:
    if not layout.driven.isdisjoint(run.tracks):
        run = replace(run, tracks={index: track for index, track in run.tracks.items() if index not in layout.driven})
    drifted = {index for index, track in run.tracks.items() if track.peak > layout.limits.drift}
    if support is None:
        return bool(drifted)
    # A ball rolls on a hair of slope, and a taut chain sags as far as the solver lets it: neither confirms a fall.
    unconfirmed = {found.body for found in support.unsupported if found.creeps or found.body in layout.jointed}
    falling = {found.body for found in support.unsupported} - unconfirmed | {found.body for found in support.floating}
    if not run.tracks.keys().isdisjoint(falling):
        return not drifted
    if not drifted.isdisjoint(support.disturbed):
        return False
    foreseen = _lifted(layout, support, run) | _dropped(layout, support, run)
    moving = {index for index, track in run.tracks.items() if track.speed > layout.tolerances.visible_speed}
    return bool(drifted - foreseen or moving & (support.standing | unconfirmed))


def _dropped(layout: Layout, support: Support, run: Run) -> set[int]:
    """The bodies that the gaps under them take past the limit, and that did not stray by the limit again."""
    limit = layout.limits.drift
    return {
        index for index, track in run.tracks.items() if support.drops.get(index, 0) > max(limit, track.peak - limit)
    }


def _lifted(layout: Layout, support: Support, run: Run) -> set[int]:
    """The bodies of standing structures that the engine's contact skin has pushed past the limit.

    One contact opens by the resting gap, plus any overlap that passes, and a chain of contacts has at most one for
    each body. A body that went further, or down, or that has not stopped, was moved by something else.
    """
    gap = layout.physics.resting_gap
    most = len(support.standing) * (gap + layout.limits.overlap) if gap else 0
    return {
        index
        for index in support.standing & run.tracks.keys()
        if layout.limits.drift < (track := run.tracks[index]).peak <= most
        and track.end.y - layout.bodies[index].solid.pose.y <= gap
        and track.speed <= layout.tolerances.visible_speed
    }


def _motions(layout: Layout, support: Support | None, run: Run, overlaps: Mapping[int, float]) -> dict[int, Motion]:
    motions = motions_of(layout, run)
    motions |= dict.fromkeys(_pushed(layout, run, overlaps, support.disturbed if support else overlaps), Motion.PUSHED)
    if support:
        motions |= dict.fromkeys(_lifted(layout, support, run), Motion.LIFTED)
    return motions


def _pushed(layout: Layout, run: Run, overlaps: Mapping[int, float], nearby: Collection[int]) -> list[int]:
    """The bodies that an overlap shifted, or lifted with it, and that nothing worse then befell.

    Parting moves nothing further than all the overlaps laid end to end, plus the skin of each contact on the way.
    """
    furthest = sum(overlaps.values()) + len(nearby) * (layout.physics.resting_gap + layout.tolerances.touch)
    pushed = []
    for index in nearby:
        track, typed = run.tracks[index], layout.bodies[index].solid.pose
        rose = typed.y - track.end.y > layout.limits.overlap
        sunk = track.end.y - typed.y > layout.limits.drift
        if layout.tolerances.touch < track.drift <= furthest and not sunk and (index in overlaps or rose):
            pushed.append(index)
    return pushed

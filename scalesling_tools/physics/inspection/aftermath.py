"""Decides which bodies fall in a simulation, running on where something still moves when the time is up."""

import math
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from functools import cached_property
from statistics import median
from typing import NamedTuple

from scalesling_tools.geometry.layout import Layout
from scalesling_tools.geometry.solids import place
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.settings import USUAL_FALL, Profile
from scalesling_tools.model.tolerances import (
    SOON_FACTOR,
    STRAIGHT_FALL,
    follow_up_horizon,
)
from scalesling_tools.physics.inspection.by_design import moving_by_design
from scalesling_tools.physics.inspection.islands import Island, islands_of
from scalesling_tools.physics.inspection.neighbours import Neighbours
from scalesling_tools.physics.inspection.settling import Settling
from scalesling_tools.physics.simulation.results import FRAMES_PER_LOOK, FRAMES_PER_SECOND, Motion, Track, frame_count

Rerun = Callable[[Layout, Island], Settling]
"""Gives the same run over the longer time of this layout, for at least these bodies."""


class FallKind(Enum):
    """The ways in which a body can count as fallen."""

    LEAVES = auto()
    TURNS = auto()
    DROPS = auto()
    MOVES = auto()
    CREEPS = auto()
    """It is past the drift limit, and shows no sign of stopping."""
    RISES = auto()
    MISSES = auto()
    """It falls past a neighbour that it was drawn to lie on, or level with."""
    STRAYS = auto()
    """It ends well away from its place among its neighbours."""


class Fall(NamedTuple):
    """How a body goes past the limits of a collapse."""

    kind: FallKind
    amount: float
    limit: float
    peak: float
    is_straight_drop: bool = False
    seconds: float | None = None
    """If it fell only after the time was up, a time by which it had."""
    neighbour: int | None = None
    """The body that it misses, or strays from."""


class Aftermath:
    """Judges one run: which bodies fall, and how."""

    def __init__(
        self,
        layout: Layout,
        settling: Settling,
        rerun: Rerun,
        together: Iterable[Iterable[int]] = (),
        *,
        profile: Profile,
        decided: Mapping[Island, Mapping[int, Fall]] | None = None,
    ) -> None:
        """`decided` has the falls in each island that other runs have followed to the end."""
        self._decided = decided or {}
        self.by_design = moving_by_design(layout, settling.run, with_bouncers=profile is Profile.PLAYABLE)
        """The bodies that are built to move, each with the reason. Nothing that they do is a fall."""
        self.settling, self._layout, self._rerun, self._together = settling, layout, rerun, list(together)
        seconds = layout.limits.seconds
        self.horizon = follow_up_horizon(seconds)
        self.soon = min(SOON_FACTOR * seconds, self.horizon)

    @cached_property
    def islands(self) -> list[Island]:
        if not self.later:
            return self._first_islands
        return islands_of(self._layout, {**self.settling.run.tracks, **self.later.run.tracks}, self._first_islands)

    @cached_property
    def falls(self) -> dict[int, Fall]:
        """Each body that falls, the furthest first."""
        late: dict[int, Fall] = {}
        if self.later and (late := self._falls_in(self.later)):
            soon = self._falls_in(self.later.until(self._layout, self.soon), creeps=False)
            late |= {
                index: fall._replace(seconds=self.soon)
                for index, fall in late.items()
                if index in soon and fall.kind is not FallKind.CREEPS
            }
        since = frame_count(self._layout.limits.seconds) // FRAMES_PER_LOOK
        awake = (
            index for index in late.keys() & self._followed if not self._would_sleep(self.last_track(index), since)
        )
        found = {index: late[index] for index in awake} | self._first_falls
        found |= {index: fall for falls in self._decided.values() for index, fall in falls.items()}
        return dict(sorted(found.items(), key=lambda item: (bool(item[1].seconds), -round(item[1].peak, 6), item[0])))

    @cached_property
    def later(self) -> Settling | None:
        """A longer run of the islands in which nothing has fallen, and something is still going."""
        layout, run = self._layout, self.settling.run
        slowest = min(layout.tolerances.visible_speed, layout.limits.drift / self.horizon)
        going = {index for index, track in run.tracks.items() if track.speed > slowest} - run.cut_short
        going -= self.by_design.keys()
        going = {index for index in going if not self._would_sleep(run.tracks[index], since=-1)}
        members = self._members_of(self._first_islands, going) & self._followed if going else frozenset()
        longer, later = replace(layout, limits=replace(layout.limits, seconds=self.horizon)), None
        # A level that is too large to follow is still reported as moving.
        with suppress(UndecidedError):
            while members and not (later and members <= later.run.tracks.keys()):
                later = self._rerun(longer, members)
                met = islands_of(layout, {**run.tracks, **later.run.tracks}, self._first_islands)
                members = self._members_of(met, members)
        return later

    def goes_too_far(self, index: int) -> bool:
        """Whether a body passes the drift limit. Nothing here slows a ball, so a late roll does not count."""
        is_round = self._layout.bodies[index].solid.figure.is_round
        track = self.settling.run.tracks[index] if is_round else self.last_track(index)
        return track.peak > self._layout.limits.drift and index not in self.by_design

    def last_track(self, index: int) -> Track:
        """A body's way for as long as it was followed."""
        followed = self.later and index in self._followed and self.later.run.tracks.get(index)
        return followed or self.settling.run.tracks[index]

    @cached_property
    def _first_islands(self) -> list[Island]:
        return islands_of(self._layout, self.settling.run.tracks, self._together)

    @cached_property
    def _first_falls(self) -> dict[int, Fall]:
        decided = frozenset().union(*self._decided)
        return {
            index: fall for index, fall in self._falls_in(self.settling, creeps=False).items() if index not in decided
        }

    @cached_property
    def _followed(self) -> frozenset[int]:
        """The bodies that may be run on: those of structures that have not collapsed already."""
        collapsed = self._members_of(self._first_islands, self._first_falls)
        return frozenset(self.settling.run.tracks).difference(collapsed, *self._decided)

    def _would_sleep(self, track: Track, since: int) -> bool:
        """Whether, from this look on, a body is so slow that the game's engine would bring it to a stop."""
        (speed, spin), looks = self._layout.physics.sleeps_below, track.frames[::FRAMES_PER_LOOK]
        dx, dy, turn = abs(looks[1:] - looks[:-1])[since:].mean(0) * FRAMES_PER_SECOND / FRAMES_PER_LOOK
        return bool(math.hypot(dx, dy) < speed and turn < spin)

    def _members_of(self, islands: Iterable[Island], bodies: Iterable[int]) -> Island:
        wanted = set(bodies)
        return frozenset().union(*(island for island in islands if not wanted.isdisjoint(island)))

    @cached_property
    def _block_sizes(self) -> Mapping[int, float]:
        """For each body, the median block size of its own structure."""
        sizes = [body.solid.figure.size for body in self._layout.bodies]
        medians = ((island, median(sizes[index] for index in island)) for island in self._first_islands)
        return {index: size for island, size in medians for index in island}

    def _falls_in(self, settling: Settling, creeps: bool = True) -> dict[int, Fall]:
        judged = (index for index in settling.run.tracks if index not in self.by_design)
        falls = {index: fall for index in judged if (fall := self._fall_of(index, settling, creeps))}
        wrecked = self._members_of(
            self._first_islands, (key for key, fall in falls.items() if not fall.is_straight_drop)
        )
        falls |= self._displacements_in(settling, wrecked)
        seconds = None if settling is self.settling else settling.run.seconds
        return {index: fall._replace(seconds=seconds) for index, fall in falls.items()}

    def _displacements_in(self, settling: Settling, wrecked: Island) -> dict[int, Fall]:
        layout, tracks = self._layout, {**self.settling.run.tracks, **settling.run.tracks}
        moved = [
            index
            for index, track in settling.run.tracks.items()
            if index not in wrecked and index not in self.by_design and track.peak > layout.limits.drift
        ]
        if not (moved and layout.limits.fall):
            return {}
        moves = {}
        for index, track in tracks.items():
            solid = layout.bodies[index].solid
            x, y = place(solid.figure, track.end).centre
            moves[index] = x - solid.centre[0], y - solid.centre[1]
        reaches = {index: self._reach_of(index) for index in tracks}
        return {
            index: Fall(
                FallKind.MISSES if found.falls_past else FallKind.STRAYS,
                found.distance,
                found.limit,
                tracks[index].peak,
                neighbour=found.neighbour,
            )
            for index, found in Neighbours(layout, moves, reaches).displaced(moved).items()
        }

    def _reach_of(self, index: int) -> float:
        """How far a piece may rise, or move among its neighbours: one block, where `limits.fall` is the usual three."""
        return (self._layout.limits.fall or USUAL_FALL) / USUAL_FALL * self._block_sizes[index]

    def _fall_of(self, index: int, settling: Settling, creeps: bool) -> Fall | None:
        layout, track = self._layout, settling.run.tracks[index]
        is_round, limits = layout.bodies[index].solid.figure.is_round, layout.limits
        if settling.motions[index] is Motion.LEFT:
            return Fall(FallKind.LEAVES, 0, 0, track.peak)
        if not is_round and track.peak_turn > limits.turn:
            return Fall(FallKind.TURNS, track.peak_turn, limits.turn, track.peak)
        if max(track.peak, track.peak_shift) <= min(limits.drift, layout.tolerances.visible_move):
            return None
        if creeps and not is_round and track.peak > limits.drift and track.late_gain > layout.tolerances.visible_move:
            return Fall(FallKind.CREEPS, track.peak, limits.drift, track.peak)
        reach = max(self._reach_of(index), 2 * limits.drift)
        if track.peak_rise > reach and layout.bodies[index].weight > 0 and not self._is_on_a_spring(index):
            return Fall(FallKind.RISES, track.peak_rise, reach, track.peak)
        limit = (limits.fall or USUAL_FALL) * self._block_sizes[index]
        across = max(0, track.peak_shift**2 - track.peak_drop**2) ** 0.5
        if limits.fall and (track.peak_drop if is_round else track.peak_shift) > limit:
            if is_round or track.peak_drop > limit:
                straight = settling.motions[index] is Motion.FELL and across <= STRAIGHT_FALL * track.peak_drop
                return Fall(FallKind.DROPS, track.peak_drop, limit, track.peak, straight and across <= limit)
            return Fall(FallKind.MOVES, track.peak_shift, limit, track.peak)
        return Fall(FallKind.MOVES, across, limit, track.peak) if across > limit and not is_round else None

    def _is_on_a_spring(self, index: int) -> bool:
        return any(link.joint.spring and index in link.ends for link in self._layout.links)

"""Takes a level's measurements for the rules: overlaps, statics, simulation and margins. Each is taken once, on demand.

No waiver plays a part here, but that statics holds two bodies in place if they may overlap.
"""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from scalesling_tools.geometry.broad_phase import connected_groups
from scalesling_tools.geometry.layout import Layout, layout_of
from scalesling_tools.geometry.overlaps import Overlap, Overlaps, find_overlaps
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.evidence import Movement
from scalesling_tools.model.finding import DRIFT, OVERLAP
from scalesling_tools.model.level import Level
from scalesling_tools.model.numbers import rounded
from scalesling_tools.model.objects import JointLoad, LevelObject
from scalesling_tools.model.settings import Profile
from scalesling_tools.model.tolerances import KNIFE_EDGE, REAL_MARGIN, ROUNDING, WALL_SLOPE
from scalesling_tools.physics.inspection.aftermath import Aftermath, Fall, FallKind
from scalesling_tools.physics.inspection.collapse import Causes, causes_of
from scalesling_tools.physics.inspection.dump import Dump
from scalesling_tools.physics.inspection.fit import better_reading
from scalesling_tools.physics.inspection.islands import Island
from scalesling_tools.physics.inspection.neighbours import Neighbours
from scalesling_tools.physics.inspection.settling import Proofs, Settling, run_on, settle
from scalesling_tools.physics.simulation.reference.request import Impact
from scalesling_tools.physics.simulation.results import FRAMES_PER_SECOND
from scalesling_tools.physics.statics.balls import balls_rest_on_flats
from scalesling_tools.physics.statics.equilibrium import holds
from scalesling_tools.physics.statics.joint_loads import Overload, joint_loads, overload_of
from scalesling_tools.physics.statics.landing import gaps_below, landing_drops
from scalesling_tools.physics.statics.results import Floating, Support, Unsupported
from scalesling_tools.physics.statics.rocking import slightest_slope
from scalesling_tools.physics.statics.structure import Structure
from scalesling_tools.physics.statics.support import judge_support
from scalesling_tools.physics.statics.tidied import missing_supports
from scalesling_tools.physics.statics.tilt import Tilt, bears_lean, tilt_margin

if TYPE_CHECKING:
    from scalesling_tools.physics.inspection.engine_run import EngineRun
    from scalesling_tools.physics.inspection.second_opinion import SecondOpinion


class Inspection:
    """The measurements of one level. `support` and `settling` raise UndecidedError where a solver gives up."""

    def __init__(self, level: Level, quick: bool = False, dump: Dump | None = None, *, confirm: bool = True) -> None:
        """`quick` cuts the run short for what is proved stable. `dump` is the bodies as the game built them.

        Without `confirm`, a marginal collapse is taken from the first run, with no second opinion.
        """
        self.level = level
        self.dump = dump
        self._quick = quick
        self._confirms = confirm and level.settings.profile is Profile.PLAYABLE and not level.recorded
        self._margins: dict[frozenset[int], Tilt | None] = {}
        self._causes: dict[Island, Causes] = {}
        self._failures: dict[str, UndecidedError] = {}

    @cached_property
    def layout(self) -> Layout:
        return layout_of(self.level)

    @cached_property
    def better_reading(self) -> str | None:
        return better_reading(self.level)

    @cached_property
    def _overlaps(self) -> Overlaps:
        try:
            return find_overlaps(self.layout)
        except UndecidedError:
            return Overlaps([], complete=False)

    @property
    def overlaps(self) -> list[Overlap]:
        """Every overlap, of any depth, waived or not."""
        return self._overlaps.found

    def refuse_heap(self) -> None:
        if not self._overlaps.complete:
            raise UndecidedError(
                "so many objects lie in one heap that only a few overlaps are listed, and no more is checked"
            )

    @cached_property
    def deep_overlaps(self) -> list[Overlap]:
        """The overlaps that are past the limit."""
        limit = self.layout.limits.overlap + ROUNDING * self.layout.tolerances.block_size
        return [overlap for overlap in self.overlaps if overlap.depth > limit]

    @cached_property
    def faulty_overlaps(self) -> list[Overlap]:
        """The overlaps that are past the limit and not waived."""
        bodies = self.layout.bodies
        return [
            overlap
            for overlap in self.deep_overlaps
            if not self.level.waives(OVERLAP, (bodies[overlap.mover].item, bodies[overlap.other].item))
        ]

    @cached_property
    def _statics(self) -> Support:
        """The verdict of statics alone."""
        return self._judged(frozenset())

    def _judged(self, seen_to_stay: frozenset[int]) -> Support:
        with self._remembering_failure("support"):
            depths = {overlap.pair: overlap.depth for overlap in self.deep_overlaps}
            allowed = depths.keys() - {overlap.pair for overlap in self.faulty_overlaps}
            return judge_support(self.layout, depths, allowed, seen_to_stay)

    @cached_property
    def support(self) -> Support:
        """What holds each body up. It is statics' verdict, less the slow slides that the simulation shows to stop."""
        layout, statics = self.layout, self._statics
        creeping = [found.body for found in statics.unsupported if found.creeps]
        # A run must be long enough to show a roll down any slope that is not nearly level.
        if not creeping or slightest_slope(layout) > WALL_SLOPE:
            return statics
        staying = frozenset(index for index in creeping if self.settling.run.tracks[index].peak <= layout.limits.drift)
        return self._judged(staying) if staying else statics

    @property
    def support_if_known(self) -> Support | None:
        try:
            return self.support
        except UndecidedError:
            return None

    @cached_property
    def settling(self) -> Settling:
        return self.aftermath.settling

    @property
    def aftermath(self) -> Aftermath:
        return self._confirmed[0]

    @property
    def second_opinions(self) -> "list[SecondOpinion]":
        return self._confirmed[1]

    def second_opinion_on(self, index: int) -> "SecondOpinion | None":
        return next((opinion for opinion in self.second_opinions if index in opinion.island), None)

    @cached_property
    def _confirmed(self) -> "tuple[Aftermath, list[SecondOpinion]]":
        with self._remembering_failure("settling"):
            first, statics = self._aftermath_of(self._first_settling()), self._statics_if_known
            if not (self._confirms and statics and first.falls):
                return first, []
            proved = {found.body for found in statics.unsupported if not found.creeps}
            proved.update(found.body for found in statics.floating if not found.below)
            fallen = self._sure_falls(first)
            marginal = [island for island in first.islands if island & fallen.keys() and island.isdisjoint(proved)]
            if not marginal:
                return first, []
            from scalesling_tools.physics.inspection.second_opinion import second_opinions  # Few levels need it.

            block = self.layout.tolerances.block_size
            high = frozenset(found.body for found in statics.floating if found.below and found.below.gap > block)
            settling, opinions = second_opinions(self.layout, self.level.settings, first, marginal, high)
            decided = {opinion.island: opinion.shown for opinion in opinions}
            return self._aftermath_of(settling, decided) if opinions else first, opinions

    def _first_settling(self) -> Settling:
        if self.level.recorded:
            from scalesling_tools.physics.inspection.recorded import as_settling  # NumPy is slow to import.

            return as_settling(self.layout, self.level.recorded)
        return settle(self.layout, self._statics_if_known, self._proofs, self._depths(self.deep_overlaps))

    def _aftermath_of(self, settling: Settling, decided: dict[Island, dict[int, Fall]] | None = None) -> Aftermath:
        def follow_up(longer: Layout, members: Island) -> Settling:
            if not self.level.recorded:
                return run_on(longer, members, settling.run)
            from scalesling_tools.physics.inspection.recorded import as_settling

            return as_settling(longer, self.level.recorded)

        structures = self._statics_if_known.structures if self._statics_if_known else ()
        together = [*(structure.loose for structure in structures), *(decided or ())]
        return Aftermath(
            self.layout, settling, follow_up, together, profile=self.level.settings.profile, decided=decided
        )

    @cached_property
    def by_design(self) -> dict[str, str]:
        """The names of the objects that are built to move, each with the reason."""
        may_bounce = self.level.settings.profile is Profile.PLAYABLE and any(item.bounce for item in self.level.objects)
        if not (may_bounce or self.layout.driven):
            return {}
        return {self.layout.item(index).name: why for index, why in self.aftermath.by_design.items()}

    def is_meant_to_move(self, item: LevelObject) -> bool:
        return DRIFT in item.allow or item.origin.hidden or item.name in self.by_design

    @cached_property
    def engine_run(self) -> "EngineRun | None":
        """The level in the game's own engine, if one is configured."""
        if not (engine := self.level.settings.engine):
            return None
        from scalesling_tools.physics.inspection.engine_run import EngineRun  # Most runs have no engine.

        return EngineRun(self.layout, self.level.settings, engine) if self._overlaps.complete else None

    @cached_property
    def _statics_if_known(self) -> Support | None:
        with suppress(UndecidedError):
            return self._statics
        return None

    @cached_property
    def _proofs(self) -> Proofs:
        with suppress(UndecidedError):
            balanced = [
                found
                for found in self._statics.standing_structures
                if found.balanced and not ((tilt := self.margin(found.structure)) and tilt.degrees < KNIFE_EDGE)
            ]
            inert = [found.structure for found in balanced if found.inert and not self.layout.sleepers]
            return Proofs(
                [found.structure.loose for found in balanced],
                [structure.loose for structure in inert],
                [structure.loose for structure in inert if self._quick and self._is_surely_stable(structure)],
            )
        return Proofs()

    def _is_surely_stable(self, structure: Structure) -> bool:
        tilt = self.margin(structure)
        return (
            self.layout.jointed.isdisjoint(structure.loose)
            and balls_rest_on_flats(structure, self.layout.tolerances.visible_move, steepest=ROUNDING)
            and (tilt.degrees >= REAL_MARGIN if tilt else bears_lean(structure, REAL_MARGIN))
        )

    def movement_of(self, moved: Iterable[int], peak: float | None = None, lists_all: bool = True) -> Movement:
        layout, settling, support = self.layout, self.settling, self.support_if_known
        ends = {layout.item(index).identity: settling.run.tracks[index].drift for index in moved}
        return Movement(
            chaotic=settling.chaotic,
            tumbled=frozenset(layout.item(index).identity for index in settling.tumbled),
            ended_away={identity: rounded(drift) for identity, drift in ends.items() if drift > layout.limits.drift},
            harmless_drop=layout.limits.drift + max(support.drops.values() if support else (), default=0),
            peak=peak,
            lists_all=lists_all,
        )

    def margin(self, structure: Structure) -> Tilt | None:
        """The tilt margin of one of the standing structures."""
        if structure.loose not in self._margins:
            self._margins[structure.loose] = tilt_margin(structure)
        return self._margins[structure.loose]

    @property
    def simulated(self) -> bool:
        return "_confirmed" in vars(self)

    @contextmanager
    def _remembering_failure(self, measurement: str) -> Iterator[None]:
        """Cache a measurement's UndecidedError, since giving up can take a minute."""
        if measurement in self._failures:
            raise self._failures[measurement]
        try:
            self.refuse_heap()
            yield
        except UndecidedError as failure:
            self._failures[measurement] = failure
            raise

    @cached_property
    def tilts(self) -> list[Tilt]:
        """The tilt margin of each structure that stands, smallest first."""
        return sorted(filter(None, (self.margin(found.structure) for found in self.support.standing_structures)))

    @cached_property
    def least_tilt(self) -> Tilt | None:
        """The level's own margin, if all of it stands. One that cannot be measured is known not to be fragile."""
        support, layout = self.support, self.layout
        if len(support.standing) < len(layout.loose) or not self.tilts:
            return None
        structures = (found.structure for found in support.standing_structures)
        complete = all(self.margin(structure) or structure.loose <= layout.jointed for structure in structures)
        return self.tilts[0] if complete or self.tilts[0].degrees < layout.limits.tilt else None

    @cached_property
    def joint_loads(self) -> dict[int, JointLoad]:
        """The load at rest on each joint that stays in place, by its index in the layout.

        Statics gives it exactly for what is in equilibrium as typed. Anything else must move or stretch first, as a
        taut deck does, and only the simulation knows how far.
        """
        layout, support = self.layout, self.support
        balanced = [found.structure for found in support.standing_structures if found.balanced]
        # Bodies that overlap bear on each other at least as well once they are parted.
        weightless = {index for index in layout.loose if layout.bodies[index].weight <= 0}
        overlapping = (
            structure for structure in support.structures if structure.loose <= support.disturbed - weightless
        )
        balanced += [
            structure
            for structure in overlapping
            if not layout.jointed.isdisjoint(structure.loose) and holds(structure)
        ]
        loads: dict[int, JointLoad] = {}
        for structure in balanced:
            if not layout.jointed.isdisjoint(structure.loose):
                loads |= joint_loads(structure)
        for rank, link in enumerate(layout.links):
            if (
                rank not in loads
                and support.disturbed.isdisjoint(link.ends)
                and not self._held_by_joints.isdisjoint(link.ends)
            ):
                loads[rank] = self.settling.run.joint_loads.get(rank, JointLoad())
        return loads

    @cached_property
    def overloads(self) -> dict[int, Overload]:
        """The joints that break at rest, and the motors that give way, by their index in the layout."""
        links = self.layout.links
        if not any(link.joint.is_breakable or link.joint.motor for link in links):
            return {}
        found = {rank: overload_of(links[rank].joint, load) for rank, load in self.joint_loads.items()}
        # A motor that gives way by a hair may only let its body down onto a support.
        return {
            rank: overload
            for rank, overload in found.items()
            if overload and (overload.breaks or self.aftermath.goes_too_far(links[rank].first))
        }

    @cached_property
    def joints_broken_in_box2d(self) -> frozenset[int]:
        """The joints that statics finds sound, but that break in Box2D, which feels the first jolt as Unity does."""
        is_asked = self._confirms and self.layout.physics.built_on and not self.overloads
        if not (is_asked and any(link.joint.is_breakable for link in self.layout.links)):
            return frozenset()
        from scalesling_tools.physics.inspection.second_opinion import joints_broken_in_box2d

        broken = joints_broken_in_box2d(self.layout, self.level.settings)
        return frozenset(rank for rank in broken if self.layout.links[rank].first not in self.fallen)

    @cached_property
    def falls_once_broken(self) -> list[str]:
        """The names of the objects that fall once the overloaded joints have broken."""
        broken = {self.layout.links[rank].joint.index for rank, overload in self.overloads.items() if overload.breaks}
        if not broken or self.level.recorded:
            return []
        intact = tuple(joint for joint in self.level.joints if joint.index not in broken)
        after = Inspection(replace(self.level, joints=intact))
        return [after.layout.item(index).name for index in after.fallen]

    @cached_property
    def unsupported(self) -> list[Unsupported]:
        """The bodies that nothing can hold up.

        Statics cannot see a taut chain stiffen as it sags, so for jointed bodies the simulation must agree.
        """
        jointed, support = self.layout.jointed, self.support
        judged = [
            found
            for found in support.unsupported
            if found.body not in jointed or found.body not in self._held_by_joints
        ]
        hidden = (
            [found for found in self._missing_supports if found.body in support.disturbed] if support.disturbed else []
        )
        return judged + [found for found in hidden if all(found.body != other.body for other in judged)]

    @cached_property
    def floating(self) -> list[Floating]:
        """The bodies that hang in the air.

        Where an overlap leaves it open whether a body hangs, it does if it falls.
        """
        support = self.support
        return [*support.floating, *(found for found in support.perhaps_floating if found.body in self.fallen)]

    @cached_property
    def missed_supports(self) -> dict[int, int]:
        """For each floating body that would drop past a neighbour it was drawn to lie on, that neighbour."""
        layout, hanging = self.layout, [found.body for found in self.floating if found.below]
        if not (hanging and layout.limits.fall):
            return {}
        drops = landing_drops(layout, gaps_below(layout, layout.loose, math.inf))
        moves = {index: (0.0, drop) for index, drop in drops.items()}
        displaced = Neighbours(layout, moves, dict.fromkeys(moves, layout.tolerances.block_size)).displaced(hanging)
        return {index: found.neighbour for index, found in displaced.items() if found.falls_past}

    @cached_property
    def fallen(self) -> dict[int, Fall]:
        """The bodies that go past the limits of a collapse, the furthest gone first. A late fall must be sure."""
        return self._sure_falls(self.aftermath)

    def _sure_falls(self, aftermath: Aftermath) -> dict[int, Fall]:
        falls, statics = aftermath.falls, self._statics_if_known
        foreseen = {found.body for found in statics.unsupported} if statics else set()
        sure = {index for index, fall in falls.items() if index in foreseen or self._is_sure(aftermath, index, fall)}
        members = frozenset().union(*(island for island in aftermath.islands if not sure.isdisjoint(island)))
        return {index: fall for index, fall in falls.items() if index in members}

    def _is_sure(self, aftermath: Aftermath, index: int, fall: Fall) -> bool:
        """Whether a fall is more than chance. One that the game itself showed always is."""
        if self.level.recorded or (fall.seconds or 0) <= aftermath.soon or fall.kind is FallKind.CREEPS:
            return True
        is_on_its_way = aftermath.settling.run.tracks[index].speed > self.layout.tolerances.visible_speed
        return fall.kind is FallKind.LEAVES and is_on_its_way

    @cached_property
    def island_of(self) -> dict[int, Island]:
        return {index: island for island in self.aftermath.islands for index in island}

    @cached_property
    def broken(self) -> dict[int, Impact]:
        """The bodies that settling destroys, each with the impact that does it."""
        layout = self.layout
        if recorded := self.level.recorded:
            ends = {index: recorded.destroyed_at(layout.item(index).name) or math.inf for index in layout.movable}
            # After the time is up, a game may clear the board for reasons of its own.
            return {
                index: Impact(0, index)
                for index, end in ends.items()
                if end <= layout.limits.seconds + 1 / FRAMES_PER_SECOND
                or (end < math.inf and self.settling.run.tracks[index].speed > layout.tolerances.visible_speed)
            }
        if not any(item.breaks_at for item in self.level.objects):
            return {}
        return {
            index: impact
            for index, impact in self.settling.run.impacts.items()
            if impact.speed >= (layout.item(index).breaks_at or math.inf)
        }

    @cached_property
    def hurt(self) -> dict[int, Impact]:
        """The bodies that settling damages in our model, short of destroying them."""
        if self.level.recorded or not any(item.hurt_at for item in self.level.objects):
            return {}
        return {
            index: impact
            for index, impact in self.settling.run.impacts.items()
            if impact.speed >= (self.layout.item(index).hurt_at or math.inf) and index not in self.broken
        }

    @cached_property
    def _missing_supports(self) -> list[Unsupported]:
        """The bodies that would lack a support even with every gap and overlap mended, and that do fall."""
        support, found = self.support, []
        held = {floating.body for floating in self.floating}
        held.update(index for index in self.layout.loose if self.layout.bodies[index].weight <= 0)
        with suppress(UndecidedError):
            for structure in support.structures:
                if not structure.loose.isdisjoint(self.fallen):
                    found += [
                        unsupported
                        for unsupported in missing_supports(structure, held)
                        if unsupported.body in self.fallen
                    ]
        return found

    def causes_in(self, island: Island) -> Causes:
        """What brings down an island in which something falls or breaks."""
        if island not in self._causes:
            overlaps = [overlap for overlap in self.deep_overlaps if overlap.mover in island]
            self._causes[island] = Causes([], [], overlaps)
            if support := self.support_if_known:
                unsupported = [found for found in self.unsupported if found.body in island]
                missing = [
                    found for found in unsupported if any(found.body == other.body for other in self._missing_supports)
                ]
                faults = Causes(unsupported, [found for found in self.floating if found.body in island], overlaps)
                stricken = island.intersection([*self.fallen, *self.broken])
                self._causes[island] = causes_of(self.layout, support.structures, stricken, missing, faults)
        return self._causes[island]

    @cached_property
    def _held_by_joints(self) -> frozenset[int]:
        """The jointed bodies that, with all that they are joined to, never leave the drift limit."""
        layout, tracks = self.layout, self.settling.run.tracks
        groups = connected_groups(layout.jointed.intersection(layout.loose), (link.ends for link in layout.links))
        return frozenset(
            index
            for group in groups
            if all(tracks[index].peak <= layout.limits.drift for index in group)
            for index in group
        )

    def _depths(self, overlaps: Iterable[Overlap]) -> dict[int, float]:
        """The deepest of these overlaps for each loose body in them."""
        depths: dict[int, float] = {}
        for overlap in overlaps:
            for index in overlap.pair:
                if self.layout.bodies[index].loose:
                    depths[index] = max(depths.get(index, 0), overlap.depth)
        return depths

"""One level under inspection. Each measurement is taken when first asked for, and once.

No waiver plays a part here, but that statics holds two bodies in place if they may overlap.
"""

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING

from scalesling_tools.geometry.broad_phase import connected_groups
from scalesling_tools.geometry.layout import Layout, layout_of
from scalesling_tools.geometry.overlaps import Overlap, Overlaps, find_overlaps
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.evidence import Movement
from scalesling_tools.model.finding import OVERLAP
from scalesling_tools.model.level import Level
from scalesling_tools.model.numbers import rounded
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
from scalesling_tools.physics.statics.balls import balls_lie_free
from scalesling_tools.physics.statics.joint_loads import joint_forces
from scalesling_tools.physics.statics.landing import gaps_below, landing_drops
from scalesling_tools.physics.statics.results import Floating, Support, Unsupported
from scalesling_tools.physics.statics.rocking import slightest_slope
from scalesling_tools.physics.statics.structure import Structure
from scalesling_tools.physics.statics.support import judge_support
from scalesling_tools.physics.statics.tidied import missing_supports
from scalesling_tools.physics.statics.tilt import Tilt, bears_lean, tilt_margin

if TYPE_CHECKING:
    from scalesling_tools.physics.inspection.engine_run import EngineRun


class Inspection:
    """`support` and `settling` raise UndecidedError where a solver gives up."""

    def __init__(self, level: Level, quick: bool = False, dump: Dump | None = None) -> None:
        """`quick` cuts the run short for what is proved stable. `dump` is the bodies as the game built them."""
        self.level = level
        self.dump = dump
        self._quick = quick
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
        with self._giving_up_once("support"):
            depths = {overlap.pair: overlap.depth for overlap in self.deep_overlaps}
            allowed = depths.keys() - {overlap.pair for overlap in self.faulty_overlaps}
            return judge_support(self.layout, depths, allowed, seen_to_stay)

    @cached_property
    def support(self) -> Support:
        """Statics cannot tell whether a slope levels out, or how slowly a body creeps. The simulation has a say."""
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
        if self.level.recorded:
            from scalesling_tools.physics.inspection.recorded import as_settling  # NumPy is slow to import.

            return as_settling(self.layout, self.level.recorded)
        with self._giving_up_once("settling"):
            return settle(self.layout, self._statics_if_known, self._proofs, self._depths(self.deep_overlaps))

    @cached_property
    def aftermath(self) -> Aftermath:
        wholes = self._statics_if_known.wholes if self._statics_if_known else ()
        return Aftermath(self.layout, self.settling, self._run_on, (each.loose for each in wholes))

    def _run_on(self, longer: Layout, members: Island) -> Settling:
        if not self.level.recorded:
            return run_on(longer, members, self.settling.run)
        from scalesling_tools.physics.inspection.recorded import as_settling

        return as_settling(longer, self.level.recorded)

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
                for found in self._statics.structures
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
            and balls_lie_free(structure, self.layout.tolerances.visible_move, steepest=ROUNDING)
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
        return "settling" in vars(self)

    @contextmanager
    def _giving_up_once(self, measurement: str) -> Iterator[None]:
        """Giving up can take a minute, and a cached property would try again for each rule that asks."""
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
        return sorted(filter(None, (self.margin(found.structure) for found in self.support.structures)))

    @cached_property
    def least_tilt(self) -> Tilt | None:
        """The level's own margin, if all of it stands. One that cannot be measured is known not to be fragile."""
        support, layout = self.support, self.layout
        if len(support.standing) < len(layout.loose) or not self.tilts:
            return None
        structures = (found.structure for found in support.structures)
        complete = all(self.margin(structure) or structure.loose <= layout.jointed for structure in structures)
        return self.tilts[0] if complete or self.tilts[0].degrees < layout.limits.tilt else None

    @cached_property
    def joint_forces(self) -> dict[int, float]:
        """The load at rest on each joint that stays in place, by its index in the layout.

        Statics gives it exactly for what is in equilibrium as typed. Anything else must move or stretch first, as a
        taut deck does, and only the simulation knows how far.
        """
        layout, support = self.layout, self.support
        forces: dict[int, float] = {}
        for found in support.structures:
            if found.balanced and not layout.jointed.isdisjoint(found.structure.loose):
                forces |= joint_forces(found.structure)
        for rank, link in enumerate(layout.links):
            if (
                rank not in forces
                and support.disturbed.isdisjoint(link.ends)
                and not self._held_by_joints.isdisjoint(link.ends)
            ):
                forces[rank] = self.settling.run.joint_forces.get(rank, 0)
        return forces

    @cached_property
    def unsupported(self) -> list[Unsupported]:
        """Statics cannot see a taut chain stiffen as it sags, so for jointed bodies the simulation must agree."""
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
        """Where an overlap leaves it open whether a body hangs, it does if it falls."""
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
        falls, statics = self.aftermath.falls, self._statics_if_known
        foreseen = {found.body for found in statics.unsupported} if statics else set()
        sure = {
            self.island_of[index] for index, fall in falls.items() if index in foreseen or self._is_sure(index, fall)
        }
        return {index: fall for index, fall in falls.items() if self.island_of[index] in sure}

    def _is_sure(self, index: int, fall: Fall) -> bool:
        """Whether a fall is more than chance. One that the game itself showed always is."""
        if self.level.recorded or (fall.seconds or 0) <= self.aftermath.soon or fall.kind is FallKind.CREEPS:
            return True
        is_on_its_way = self.settling.run.tracks[index].speed > self.layout.tolerances.visible_speed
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
    def _missing_supports(self) -> list[Unsupported]:
        """Rough contacts make this a guess, so it counts only where the simulation shows that body falling."""
        support, found = self.support, []
        held = {each.body for each in self.floating}
        held.update(index for index in self.layout.loose if self.layout.bodies[index].weight <= 0)
        with suppress(UndecidedError):
            for structure in support.wholes:
                if not structure.loose.isdisjoint(self.fallen):
                    found += [each for each in missing_supports(structure, held) if each.body in self.fallen]
        return found

    def causes_in(self, island: Island) -> Causes:
        """What brings down an island in which something falls or breaks."""
        if island not in self._causes:
            overlaps = [overlap for overlap in self.deep_overlaps if overlap.mover in island]
            self._causes[island] = Causes([], [], overlaps)
            if support := self.support_if_known:
                unsupported = [found for found in self.unsupported if found.body in island]
                missing = [
                    each for each in unsupported if any(each.body == other.body for other in self._missing_supports)
                ]
                faults = Causes(unsupported, [found for found in self.floating if found.body in island], overlaps)
                stricken = island.intersection([*self.fallen, *self.broken])
                self._causes[island] = causes_of(self.layout, support.wholes, stricken, missing, faults)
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

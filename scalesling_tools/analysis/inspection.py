"""One level under inspection. Each measurement is taken when first asked for, and once."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property

from scalesling_tools.analysis.settling import Settling, settle
from scalesling_tools.formats.dump import Dump
from scalesling_tools.geometry.broad_phase import connected_groups
from scalesling_tools.geometry.overlaps import Overlap, Overlaps, find_overlaps
from scalesling_tools.geometry.scene import Scene, scene_of
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.level import Level, LevelObject
from scalesling_tools.model.tolerances import ROUNDING
from scalesling_tools.statics.joint_loads import joint_forces
from scalesling_tools.statics.results import Support, Unsupported
from scalesling_tools.statics.support import judge_support
from scalesling_tools.statics.tilt import Tilt, tilt_margin


class Inspection:
    """`support` and `settling` raise UndecidedError where a solver gives up."""

    def __init__(self, level: Level, record: bool = False, dump: Dump | None = None) -> None:
        """`record` keeps the simulation's frames, for a replay. `dump` is the bodies as the game built them."""
        self.level = level
        self.dump = dump
        self._record = record
        self._failures: dict[str, UndecidedError] = {}

    def waived(self, rule: str, items: Iterable[LevelObject | None] = ()) -> bool:
        """Whether the config turns a rule off, or the level or one of these objects allows it."""
        rules = self.level.settings.rules
        switched_off = rule in rules and rules[rule] is None
        return switched_off or rule in self.level.allow or any(item and rule in item.allow for item in items)

    @cached_property
    def scene(self) -> Scene:
        return scene_of(self.level)

    @cached_property
    def _overlaps(self) -> Overlaps:
        try:
            return find_overlaps(self.scene)
        except UndecidedError:
            return Overlaps([], complete=False)

    @property
    def overlaps(self) -> list[Overlap]:
        """Of any depth, waived or not."""
        return self._overlaps.found

    def refuse_heap(self) -> None:
        if not self._overlaps.complete:
            raise UndecidedError(
                "so many objects lie in one heap that only a few overlaps are listed, and no more is checked"
            )

    @cached_property
    def deep_overlaps(self) -> list[Overlap]:
        """Those past the limit."""
        limit = self.scene.limits.overlap + ROUNDING * self.scene.tolerances.block_size
        return [overlap for overlap in self.overlaps if overlap.depth > limit]

    @cached_property
    def faulty_overlaps(self) -> list[Overlap]:
        """Those past the limit that nothing waives."""
        parts = self.scene.parts
        return [
            overlap
            for overlap in self.deep_overlaps
            if not self.waived("overlap", (parts[overlap.mover].item, parts[overlap.other].item))
        ]

    @cached_property
    def support(self) -> Support:
        with self._giving_up_once("support"):
            faulty = {overlap.pair: overlap.depth for overlap in self.faulty_overlaps}
            waived = self._depths(set(self.deep_overlaps).difference(self.faulty_overlaps))
            return judge_support(self.scene, faulty, held=waived)

    @property
    def support_if_known(self) -> Support | None:
        try:
            return self.support
        except UndecidedError:
            return None

    @cached_property
    def settling(self) -> Settling:
        with self._giving_up_once("settling"):
            return settle(self.scene, self.support_if_known, self._depths(self.deep_overlaps), self._record)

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
        """Each structure's tilt margin, smallest first. Empty unless the whole level stands.

        Where one cannot be measured, the smallest margin is unknown, and only fragile ones are given.
        """
        support = self.support
        if len(support.standing) < len(self.scene.loose):
            return []
        swinging = self.scene.jointed
        tilts = [tilt_margin(found.structure) for found in support.structures if not found.structure.loose <= swinging]
        measured = sorted(filter(None, tilts))
        return measured if all(tilts) else [tilt for tilt in measured if tilt.degrees < self.scene.limits.tilt]

    @cached_property
    def joint_forces(self) -> dict[int, float]:
        """The load at rest on each joint that stays in place, by its index in the scene.

        Statics gives it exactly for what is in equilibrium as typed. Anything else must move or stretch first, as a
        taut deck does, and only the simulation knows how far.
        """
        scene, support = self.scene, self.support
        forces: dict[int, float] = {}
        for found in support.structures:
            if found.balanced and not scene.jointed.isdisjoint(found.structure.loose):
                forces |= joint_forces(found.structure)
        for rank, link in enumerate(scene.links):
            if (
                rank not in forces
                and support.disturbed.isdisjoint(link.ends)
                and not self._held_by_joints.isdisjoint(link.ends)
            ):
                forces[rank] = self.settling.run.joint_forces.get(rank, 0)
        return forces

    @cached_property
    def unsupported(self) -> list[Unsupported]:
        """Statics cannot see a taut chain stiffen as it sags, so for jointed parts the simulation must agree."""
        jointed = self.scene.jointed
        return [
            found
            for found in self.support.unsupported
            if found.part not in jointed or found.part not in self._held_by_joints
        ]

    @cached_property
    def _held_by_joints(self) -> frozenset[int]:
        """The jointed parts that, with all that they are joined to, stay within the drift limit."""
        scene, tracks = self.scene, self.settling.run.tracks
        groups = connected_groups(scene.jointed.intersection(scene.loose), (link.ends for link in scene.links))
        return frozenset(
            index
            for group in groups
            if all(tracks[index].drift <= scene.limits.drift for index in group)
            for index in group
        )

    def _depths(self, overlaps: Iterable[Overlap]) -> dict[int, float]:
        """The deepest of these overlaps for each loose part in them."""
        depths: dict[int, float] = {}
        for overlap in overlaps:
            for index in overlap.pair:
                if self.scene.parts[index].loose:
                    depths[index] = max(depths.get(index, 0), overlap.depth)
        return depths

"""Judges a trial repair: whether the changed level is sound, or at least no worse."""

from collections.abc import Collection, Mapping
from functools import cached_property

from scalesling_tools.fixes.wrong_sizes import is_supported_on_both_sides, lies_flush
from scalesling_tools.geometry.broad_phase import near_pairs
from scalesling_tools.model import wording
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.finding import Finding, Severity
from scalesling_tools.model.level import Level
from scalesling_tools.model.tolerances import REAL_MARGIN
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.simulation.results import Motion
from scalesling_tools.rules import breaks_at_load, drift, engine_drift, fragile, not_checked
from scalesling_tools.rules.registry import RULES
from scalesling_tools.rules.rule import Concern
from scalesling_tools.verdict.policy import findings_of

# A collapse is chaotic: the same one ends this much further or nearer after an unrelated change.
_COLLAPSE_SPREAD = 1.1
_STATIC_RULES = [rule for rule in RULES.values() if rule.concern in (Concern.PLACEMENT, Concern.SUPPORT)]


class Trial:
    """One version of a level, with its faults measured on demand."""

    def __init__(self, level: Level, simulate: bool, inspection: Inspection | None = None) -> None:
        self.inspection = inspection or Inspection(level, confirm=False)
        self._simulate = simulate

    @cached_property
    def _static_faults(self) -> list[Finding]:
        return findings_of(self.inspection, _STATIC_RULES)

    @cached_property
    def _drift_faults(self) -> list[Finding]:
        found = findings_of(self.inspection, [breaks_at_load.RULE, drift.RULE]) if self._simulate else []
        return [finding for finding in found if finding.severity is Severity.ERROR]

    @property
    def late_fall(self) -> str | None:
        """What would fall once the time is up, even if only by chance."""
        falls = self.inspection.aftermath.falls if self._simulate else {}
        items = (item for item in map(self.inspection.layout.item, falls) if not self.inspection.is_meant_to_move(item))
        return next((f"{item.label} would not stay" for item in items), None)

    @property
    def faults(self) -> set[tuple[str, ...]]:
        return set(map(fault_key, self._static_faults))

    @property
    def sound(self) -> bool:
        return not (self.inspection.faulty_overlaps or self._static_faults or self._drift_faults)

    @property
    def steady(self) -> bool:
        """Sound, and not fragile either."""
        return self.sound and not findings_of(self.inspection, [fragile.RULE])

    def harm_since(self, before: "Trial") -> str | None:
        """What is wrong now that was not wrong before, if anything."""
        known = before.faults
        if new := next((finding for finding in self._static_faults if fault_key(finding) not in known), None):
            return new.message
        try:
            return self._motion_harm_since(before) if self._simulate else None
        except UndecidedError as failure:
            return None if before._is_undecided else str(failure)

    @property
    def _is_undecided(self) -> bool:
        return any(found.rule == not_checked.RULE.name for found in findings_of(self.inspection, [drift.RULE]))

    def _motion_harm_since(self, before: "Trial") -> str | None:
        """What now moves more than it did, if anything. An unchanged structure that falls another way is no harm."""
        old, new = before.inspection, self.inspection
        was = {(body.solid.pose, body.solid.figure.area): index for index, body in enumerate(old.layout.bodies)}
        same = {
            index: was.get((body.solid.pose, body.solid.figure.area)) for index, body in enumerate(new.layout.bodies)
        }
        statics_stay = all(same[index] is not None for index in same.keys() - new.layout.movable)
        for island in new.aftermath.islands:
            if statics_stay and frozenset(map(same.get, island)) in old.aftermath.islands:
                continue
            earlier = {
                index: old.layout.index_of.get(new.layout.item(index).name) if same[index] is None else same[index]
                for index in island
                if not new.is_meant_to_move(new.layout.item(index))
            }
            if harm := _harm_to(new, old, earlier):
                return harm
        return None

    def collapse_near(self, objects: Collection[int]) -> str | None:
        """What would still fall near these objects, if anything. Such a repair is not worth writing."""
        inspection, layout = self.inspection, self.inspection.layout
        for index in inspection.fallen if self._simulate else ():
            is_near = any(layout.item(other).index in objects for other in inspection.island_of[index])
            if is_near and not inspection.is_meant_to_move(layout.item(index)):
                return f"{layout.item(index).label} would still fall"
        return None

    def distortion_since(self, before: "Trial") -> str | None:
        """How the repair changes the design, as by lifting a block off its support, if it does."""
        old, new = before.inspection.layout, self.inspection.layout
        places = {body.item.index if body.item else None: index for index, body in enumerate(new.bodies)}
        now = [places[body.item.index if body.item else None] for body in old.bodies]
        unmoved = {now[index] for index, body in enumerate(old.bodies) if body.solid == new.bodies[now[index]].solid}
        changed = set(new.loose) - unmoved
        for pair in near_pairs(
            [body.solid.bounds for body in old.bodies], old.physics.resting_gap + old.tolerances.touch
        ):
            for upper, lower in (pair, pair[::-1]) if changed.intersection(now[index] for index in pair) else ():
                rested = old.bodies[upper].loose and lies_flush(old, upper, lower)
                parted = rested and not lies_flush(new, now[upper], now[lower], new.limits.overlap)
                # A contact that bore nothing may be an accident of the slip, if the repair finds a proper support.
                if parted and (
                    is_supported_on_both_sides(old, upper) or not is_supported_on_both_sides(new, now[upper])
                ):
                    return f"{old.bodies[upper].label} would no longer rest on {old.bodies[lower].label}"
        return self.knife_edge(changed, REAL_MARGIN) or self.engine_harm_since(before)

    def engine_harm_since(self, before: "Trial") -> str | None:
        """How the level now does worse in the game's own engine, if it does."""
        old, new = before.inspection.engine_run, self.inspection.engine_run
        if not (self._simulate and old and new) or self.inspection.level.waives(engine_drift.RULE.name):
            return None
        name, limit = new.engine.name, self.inspection.layout.limits.drift
        try:
            if not self._moved_in_engine:
                return None
            was, now = old.result, new.result
        except UndecidedError as failure:
            return f"it could not be tried in {name}: {failure}"
        if before._moved_in_engine and now.peak_drift <= was.peak_drift and now.max_drift <= max(was.max_drift, limit):
            return None
        pairs = (was.peak_drift, now.peak_drift), (was.max_drift, now.max_drift)
        then, far = (wording.length(self.inspection.level, drift) for drift in max(pairs, key=lambda p: p[1] - p[0]))
        return f"it would move {far} in {name}, where it now moves {then}"

    @property
    def _moved_in_engine(self) -> bool:
        in_engine, layout = self.inspection.engine_run, self.inspection.layout
        items = map(layout.item, in_engine.moved if in_engine else ())
        return any(
            not (self.inspection.is_meant_to_move(item) or engine_drift.RULE.name in item.allow) for item in items
        )

    def knife_edge(self, bodies: Collection[int], least: float) -> str | None:
        """A message if a structure with one of these bodies has a tilt margin under `least` degrees."""
        support = self.inspection.support_if_known
        for found in support.standing_structures if support else ():
            tilt = None if found.structure.loose.isdisjoint(bodies) else self.inspection.margin(found.structure)
            if tilt and tilt.degrees < least:
                label = self.inspection.layout.bodies[tilt.body].label
                return f"{label} would be left on a knife edge, with a margin of {tilt.degrees:.2f}°"
        return None

    @property
    def first_fault(self) -> str | None:
        return next((finding.message for finding in self._static_faults or self._drift_faults), None)

    def mends(self, before: "Trial") -> bool:
        """Whether a fault has gone."""
        return bool(before.faults - self.faults)


def fault_key(finding: Finding) -> tuple[str, ...]:
    return finding.rule, *sorted(finding.objects)


def _harm_to(new: Inspection, old: Inspection, earlier: Mapping[int, int | None]) -> str | None:
    """What in one structure now moves further than it did, if anything.

    `earlier` has, for each body of one structure, what it was in the old level.
    """
    limit, tracks = new.layout.limits.drift, new.settling.run.tracks
    was = [index for index in earlier.values() if index is not None and index in old.settling.run.tracks]
    peaks = [old.settling.run.tracks[index].peak for index in was]
    for index, before in earlier.items():
        if index in new.broken and before not in old.broken:
            return f"{new.layout.item(index).label} would break"
        if index in new.fallen and old.fallen.keys().isdisjoint(was):
            return f"{new.layout.item(index).label} would fall"
    gone = [
        index for index in earlier if tracks[index].peak > limit and new.settling.motions[index] is not Motion.LIFTED
    ]
    worst = max(gone, key=lambda index: tracks[index].peak, default=None)
    if worst is not None and (
        len(gone) > sum(peak > limit for peak in peaks) or tracks[worst].peak > max(peaks) * _COLLAPSE_SPREAD
    ):
        return f"{new.layout.item(worst).label} would move {wording.length(new.level, tracks[worst].peak)}"
    return None

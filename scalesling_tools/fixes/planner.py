"""Choosing repairs, one structure at a time. A repair is kept only if the rules find the result no worse."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from scalesling_tools.fixes.edits import edits_for, require_writable
from scalesling_tools.fixes.lowerings import harmed_by_landing, lowerings
from scalesling_tools.fixes.plan import Plan, is_rotated, why_rotated_stays
from scalesling_tools.fixes.posts import post_plans
from scalesling_tools.fixes.scope import RepairScope
from scalesling_tools.fixes.separations import obstacle, separations
from scalesling_tools.fixes.trial import Trial
from scalesling_tools.fixes.wrong_sizes import too_tall
from scalesling_tools.geometry.broad_phase import connected_groups, near_pairs
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.moves import UnwritableError, ValueKey
from scalesling_tools.model.source import Span
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.rules import unsupported as unsupported_rule
from scalesling_tools.rules.rule import Remedy

Declined = dict[tuple[Remedy, frozenset[int]], str]
"""Why a repair was not made, by the objects that it was for."""

# The repairs that plain `fix` makes to the board.
STRUCTURAL = (Remedy.PARTING, Remedy.POST)


class Effort(NamedTuple):
    """Limits on how hard the planner tries."""

    simulate: bool
    most_overlaps: int
    """A structure with more overlaps than this is left alone: a size or the scale is wrong, and not a position."""
    most_structures: int
    most_ways: int
    most_fallbacks: int


THOROUGH = Effort(simulate=True, most_overlaps=100, most_structures=500, most_ways=24, most_fallbacks=3)
# Enough for `check` to say that a finding looks fixable, at a fraction of the cost.
GLANCE = Effort(simulate=False, most_overlaps=10, most_structures=20, most_ways=3, most_fallbacks=1)


class Planner:
    """Chooses a level's repairs.

    After `run`, `plan` holds the repairs, and `declined` says why others were not made.
    """

    def __init__(self, start: Plan, scope: RepairScope, effort: Effort = THOROUGH) -> None:
        self.plan = start
        self.declined: Declined = {}
        self.inspection: Inspection | None = None
        """The inspection of the planned level, once a thorough run has changed it."""
        self._scope = scope
        self._effort = effort
        self._locked: set[ValueKey] = set()
        self._settled: set[tuple[object, ...]] = set()

    def run(self, inspection: Inspection) -> None:
        """Plan repairs until a pass finds nothing to do, so that a second `fix` changes nothing."""
        while True:
            start = self.plan
            with suppress(UndecidedError):
                inspection.refuse_heap()
                for members in _troubled_structures(inspection)[: self._effort.most_structures]:
                    with suppress(UndecidedError):
                        self._repair(members)
            if self._scope.lower and self.plan is start:
                with suppress(UndecidedError):
                    self._lower(inspection)
            if self._scope.gaps and self.plan is start and self._effort.simulate:
                with suppress(UndecidedError):
                    self._close_gaps(inspection)
            if self.plan is start or not self._effort.simulate:
                return
            inspection = self.inspection = Inspection(self.plan.level)

    def _trial(self, plan: Plan, members: list[int]) -> Trial:
        return Trial(plan.excerpt(members), self._effort.simulate)

    def _repair(self, members: list[int]) -> None:
        state = tuple((index, self.plan.moves.get(index)) for index in members)
        if state in self._settled:
            return
        before = self._trial(self.plan, members)
        if before.inspection.faulty_overlaps:
            repaired = self._separated(members, before) if self._scope.overlaps else None
        else:
            repaired = self._with_posts(self.plan, members, before) if self._scope.posts else None
        if repaired:
            self.plan = repaired
        else:
            self._settled.add(state)

    def _separated(self, members: list[int], before: Trial) -> Plan | None:
        """The best way to part a structure's overlaps, or None with the reason noted in `declined`.

        A way under which it stands and is not fragile is taken at once. Failing that come, in turn, one under which it
        merely stands, one under which it stands once a post is added, and one that cures something and harms nothing.
        """
        layout, overlaps = before.inspection.layout, before.inspection.faulty_overlaps
        reason, unwritable = "there is no room nearby to move them apart", None
        distortions: list[str] = []
        fallbacks: list[tuple[Plan, Trial]] = []
        if len(overlaps) > self._effort.most_overlaps:
            reason = f"{len(overlaps)} overlaps in one structure point to a wrong size or scale"
        else:
            try:
                for plan in self._ways_apart(members, before):
                    if excess := self._scope.excess(plan):
                        reason = excess
                        continue
                    trial = self._trial(plan, members)
                    if distortion := trial.distortion_since(before):
                        distortions.append(distortion)
                    elif trial.steady if self._effort.simulate else trial.sound:
                        return plan
                    else:
                        fallbacks.append((plan, trial))
            except UnwritableError as failure:
                unwritable = str(failure)
        if standing := next((plan for plan, trial in fallbacks if trial.sound), None):
            return standing
        fallbacks.sort(key=lambda fallback: len(fallback[1].inspection.faulty_overlaps))
        if fallbacks and self._scope.posts:
            plan, trial = fallbacks[0]
            propped = None if trial.inspection.faulty_overlaps else self._with_posts(plan, members, trial)
            if propped and self._trial(propped, members).sound:
                return propped
        for rank, (plan, trial) in enumerate(fallbacks[: self._effort.most_fallbacks]):
            harm = trial.harm_since(before) or trial.collapse_near(plan.moves.keys() - self.plan.moves.keys())
            if not harm and trial.mends(before):
                return plan
            if harm and not rank:
                reason = f"once they are apart, {harm}"
        if distortions:
            reason = f"once they are apart, {distortions[0]}"
        for overlap in overlaps:
            items = frozenset(item.index for index in overlap.pair if (item := layout.bodies[index].item))
            self.declined[Remedy.PARTING, items] = (
                obstacle(self.plan, layout, overlap, self._scope)
                or unwritable
                or too_tall(self.plan.original, layout, overlap)
                or reason
            )
        return None

    def _ways_apart(self, members: list[int], before: Trial) -> Iterator[Plan]:
        """Yield plans that part the overlaps. With `lower`, each comes first with the gaps closed too."""
        for plan in self._writable_separations(before):
            if self._scope.lower:
                piles = lowerings(plan, Inspection(plan.excerpt(members)))
                lowered = plan.with_moves({index: move for pile in piles for index, move in pile.items()})
                with suppress(UnwritableError):
                    edits_for(lowered)
                    if lowered.moves != plan.moves:
                        yield lowered
            yield plan

    def _writable_separations(self, before: Trial) -> Iterator[Plan]:
        """The ways to part a structure that the file can hold.

        When a way needs a coordinate that cannot be written, that coordinate is locked and the search starts again.
        If no way is accepted, the UnwritableError for the first such coordinate is raised, to serve as the reason.
        """
        for plan in separations(self.plan, before.inspection, self._scope, self._locked, self._effort.most_ways):
            try:
                edits_for(plan)
            except UnwritableError as failure:
                if not failure.keys <= self._locked:
                    self._locked |= failure.keys
                    with suppress(UnwritableError):
                        yield from self._writable_separations(before)
                raise
            yield plan

    def _with_posts(self, start: Plan, members: list[int], before: Trial) -> Plan | None:
        """Posts under every span that needs one, if the structure then stands."""
        plan, trial = start, before
        while unsupported := [
            found
            for found in trial.inspection.support.unsupported
            if not trial.inspection.level.waives(unsupported_rule.RULE.name, [trial.inspection.layout.item(found.body)])
        ]:
            layout, found = trial.inspection.layout, unsupported[0]
            key = Remedy.POST, frozenset([layout.item(found.body).index])
            self.declined[key], candidates = post_plans(plan, layout, found)
            for candidate in candidates:
                if excess := self._scope.excess(candidate):
                    self.declined[key] = excess
                    continue
                attempt = self._trial(candidate, [*members, *candidate.moves])
                if attempt.faults < trial.faults:
                    plan, trial = candidate, attempt
                    break
            else:
                return None
        if plan is start:
            return None
        try:
            require_writable(plan)
            problem = None if trial.sound else "the structure would not stand even with another post"
            problem = problem or ((flaw := trial.distortion_since(before)) and f"even with another post, {flaw}")
        except UnwritableError as failure:
            problem = str(failure)
        if not problem:
            return plan
        for found in before.inspection.support.unsupported:
            self.declined[Remedy.POST, frozenset([before.inspection.layout.item(found.body).index])] = problem
        return None

    def _close_gaps(self, inspection: Inspection) -> None:
        """Lower each structure that is harmed by its own landing, if it then stands."""
        for island in harmed_by_landing(inspection):
            members = [inspection.layout.item(index).index for index in island]
            piles = lowerings(self.plan, inspection)
            plan = self.plan.with_moves(
                {index: move for pile in piles for index, move in pile.items() if index in members}
            )
            if plan.moves == self.plan.moves or self._scope.excess(plan):
                continue
            before, trial = Trial(self.plan.excerpt(members), False), Trial(plan.excerpt(members), True)
            is_harmed = trial.late_fall or trial.inspection.broken or trial.inspection.hurt
            if not (is_harmed or trial.faults - before.faults or trial.distortion_since(before)):
                with suppress(UnwritableError):
                    require_writable(plan)
                    self.plan = plan

    def _lower(self, inspection: Inspection) -> None:
        before = Trial(self.plan.level, self._effort.simulate, inspection)
        for item in filter(is_rotated, self.plan.level.objects):
            self.declined[Remedy.LOWERING, frozenset([item.index])] = why_rotated_stays(item)
        for index, support in inspection.missed_supports.items():
            reason = f"it would drop past {inspection.layout.bodies[support].label}, and a collapse is never saved"
            self.declined[Remedy.LOWERING, frozenset([inspection.layout.item(index).index])] = reason
        for moves in lowerings(self.plan, inspection):
            plan = self.plan.with_moves(moves)
            trial = Trial(plan.level, self._effort.simulate)
            try:
                require_writable(plan)
                harm = trial.harm_since(before) or trial.distortion_since(before)
                problem = self._scope.excess(plan) or (harm and f"once it is lowered, {harm}")
            except UnwritableError as failure:
                problem = str(failure)
            if problem:
                self.declined |= {(Remedy.LOWERING, frozenset([index])): problem for index in moves}
            else:
                self.plan, before = plan, trial


def _troubled_structures(inspection: Inspection) -> list[list[int]]:
    """The object indices of each group that has a fault, with everything near enough for a repair to meet."""
    layout, support = inspection.layout, inspection.support_if_known
    unsupported = {found.body for found in support.unsupported} if support else set()
    troubled = unsupported | {overlap.mover for overlap in inspection.faulty_overlaps}
    if not troubled:
        return []
    margin = layout.limits.drift + 2 * max((overlap.depth for overlap in inspection.faulty_overlaps), default=0)
    boxes = [body.solid.bounds for body in layout.bodies]
    # A new post, or a block that is lowered, could meet anything between there and the floor.
    floor = max(box.bottom for box in boxes)
    for index in unsupported.union(found.body for found in (inspection.floating if support else ())):
        boxes[index] = boxes[index]._replace(bottom=floor)
    # Objects that share a coordinate through a YAML alias are repaired together, since one edit may move them all.
    first_user: dict[Span, int] = {}
    sharing = [
        (first_user.setdefault(typed.home, index), index)
        for index in sorted(troubled)
        for key, typed in layout.item(index).origin.values.items()
        if key in ("x", "y")
    ]
    groups = connected_groups(
        layout.loose, [*near_pairs(boxes, margin), *sharing, *(link.ends for link in layout.links)]
    )
    return [[layout.item(index).index for index in group] for group in groups if not troubled.isdisjoint(group)]

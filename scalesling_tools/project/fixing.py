"""Runs `fix` on a project. Workers plan, and a file is saved only if no level that uses it gets worse."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import zip_longest
from typing import NamedTuple

from scalesling_tools.files.reads import recording
from scalesling_tools.files.sources import Files
from scalesling_tools.fixes.offers import without_offer
from scalesling_tools.fixes.repair import Guard, repair_levels
from scalesling_tools.fixes.scope import RepairScope
from scalesling_tools.fixes.trial import Trial
from scalesling_tools.model.errors import LevelError
from scalesling_tools.model.finding import Offer, Severity
from scalesling_tools.model.level import Level
from scalesling_tools.model.report import Fixes, Leniency, Report
from scalesling_tools.model.source import Source
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.project.check import killed
from scalesling_tools.project.dependents import Dependents
from scalesling_tools.project.target import Target
from scalesling_tools.project.workers import results_for
from scalesling_tools.rules.rule import Family
from scalesling_tools.verdict.reports import run_rules, unreadable

# One repair can open the way for another. Past this many rounds a level is only checked.
_MOST_ROUNDS = 5
_NOTHING = RepairScope(overlaps=False, posts=False, stars=False, gaps=False)
Save = Callable[[Source, Source], bool]
"""Takes a file before and after, and says whether it was saved."""
Progress = Callable[[Iterable["Repairs"], int], Iterable["Repairs"]]


class Repairs(NamedTuple):
    """What `fix` would make of one file's levels. Nothing has been saved."""

    reports: list[Report]
    unrepaired: list[Report]
    rewrites: list[tuple[Source, Source]]
    """Each file that changes, before and after."""
    uses: frozenset[str]
    """The real paths of all that it was planned from."""


@dataclass
class ProjectFix:
    """One run of `fix` over many files."""

    scope: RepairScope
    family: Family
    dependents: Dependents
    save: Save
    reports: dict[str, list[Report]] = field(default_factory=dict)
    """By target: as things stand at the end, with all the changes that led there."""
    rewrites: dict[str, tuple[Source, Source]] = field(default_factory=dict)
    """By real path: each file as it was found, and as it ends."""
    edited_by: dict[str, set[str]] = field(default_factory=dict)
    """The real paths that each target's repairs changed."""

    def run(self, targets: Sequence[Target], jobs: int | None, progress: Progress) -> None:
        uses: dict[str, frozenset[str]] = {}
        pending, unsaved = list(targets), set[str]()
        for round_ in range(_MOST_ROUNDS + 1):
            scope = self.scope if round_ < _MOST_ROUNDS else _NOTHING
            job = partial(repair_target, scope=scope, family=self.family, texts=self._texts)
            planned = list(progress(results_for(pending, job, _killed, jobs), len(pending)))
            changed, stale = set[str](), set[str]()
            # What others are built on comes first, or they would override the very faults that it is about to lose.
            for target, found in sorted(zip(pending, planned, strict=True), key=lambda pair: len(pair[1].uses)):
                if target.path in unsaved or not changed.isdisjoint(found.uses):
                    found = repair_target(
                        target, _NOTHING if target.path in unsaved else scope, self.family, self._texts
                    )
                found = self._guarded(target, found)
                saved = self._commit(target, found)
                if len(saved) < len(found.rewrites):
                    unsaved.add(target.path)
                uses[target.path], changed = found.uses, changed | saved
                if saved:
                    stale.update(path for path, used in uses.items() if not saved.isdisjoint(used))
                if not (saved and any(report.findings for report in self.reports[target.path])):
                    stale.discard(target.path)
            if not (pending := [target for target in targets if target.path in stale]):
                return

    @property
    def _texts(self) -> list[Source]:
        return [after for _, after in self.rewrites.values()]

    def _guarded(self, target: Target, found: Repairs) -> Repairs:
        """Plan a file's repairs again, checking the other levels that use what they change."""
        others = self.dependents.of(target, (before.path for before, _ in found.rewrites))
        if not others:
            return found
        found = repair_target(target, self.scope, self.family, self._texts, guard_for(others, self._texts))
        theirs = (str(path) for other in others for path in self.dependents.uses(other))
        return found._replace(uses=found.uses.union(theirs))

    def _commit(self, target: Target, found: Repairs) -> set[str]:
        """Save a target's repairs. Returns the real paths that were saved."""
        saved = set()
        for before, after in found.rewrites:
            if not self.save(before, after):
                break
            saved.add(real := os.path.realpath(before.path))
            self.rewrites[real] = self.rewrites.get(real, (before,))[0], after
        self.edited_by.setdefault(target.path, set()).update(saved)
        latest = found.reports if len(saved) == len(found.rewrites) else found.unrepaired
        earlier = {report.fragment: report.fixes for report in self.reports.get(target.path, ())}
        self.reports[target.path] = [_after(earlier.get(report.fragment), report) for report in latest]
        return saved


def _after(earlier: Fixes | None, report: Report) -> Report:
    if not (earlier and earlier.changes and (fixes := report.fixes)):
        return report
    first = next((drift for drift in (earlier.drift_before, fixes.drift_before) if drift is not None), None)
    last = next((drift for drift in (fixes.drift_after, earlier.drift_after) if drift is not None), None)
    return replace(report, fixes=Fixes((*earlier.changes, *fixes.changes), first, last, declined=fixes.declined))


def repair_target(
    target: Target, scope: RepairScope, family: Family, texts: Sequence[Source] = (), guard: Guard | None = None
) -> Repairs:
    # The file's other levels are read too, since an edit must leave them as they are.
    with recording() as reads:
        read = list(replace(target, only=None).levels(Files(texts)))
    levels = [level for level in read if isinstance(level, Level)]
    repairs = repair_levels(levels, [scope if target.wants(level) else _NOTHING for level in levels], family, guard)
    done = iter(repairs)
    reports_of_target = [
        unreadable(level, target.path) if isinstance(level, LevelError) else next(done) for level in read
    ]
    reports_of_target = [one for one, level in zip(reports_of_target, read, strict=True) if target.wants(level)]
    before = {path: source for one in repairs for path, source in one.before.sources.items()}
    after = {path: source for one in repairs for path, source in one.after.sources.items()}
    return Repairs(
        [one if isinstance(one, Report) else one.report for one in reports_of_target],
        [one if isinstance(one, Report) else one.unrepaired for one in reports_of_target],
        [(source, after[path]) for path, source in sorted(before.items()) if after.get(path, source) != source],
        frozenset(map(os.path.realpath, (target.path, *reads.paths))),
    )


def _killed(target: Target) -> Repairs:
    return Repairs(killed(target).reports, killed(target).reports, [], frozenset())


def guard_for(others: Sequence[Target], texts: Sequence[Source]) -> Guard:
    as_they_are = cache(lambda: [list(_inspections(target, texts)) for target in others])

    def guard(edited: Mapping[str, Source]) -> str | None:
        for other, before in zip(others, as_they_are(), strict=True):
            after = list(_inspections(other, [*texts, *edited.values()]))
            for old, new in zip_longest(before, after):
                if harm := old and (_harm(old, new) if new else "it could no longer be read"):
                    return f"{other.path} is built on this level, and there {harm}"
        return None

    return guard


def _inspections(target: Target, texts: Sequence[Source]) -> Iterator[Inspection | None]:
    return (Inspection(level) if isinstance(level, Level) else None for level in target.levels(Files(texts)))


def _harm(old: Inspection, new: Inspection) -> str | None:
    before, after = Trial(old.level, True, old), Trial(new.level, True, new)
    if harm := after.harm_since(before) or after.engine_harm_since(before):
        return harm
    # A level that had no finding may not gain even a warning.
    known = {(found.rule, found.severity) for found in run_rules(old).findings}
    gained = (found for found in run_rules(new).findings if (found.rule, found.severity) not in known)
    return next((found.message for found in gained if not known or found.severity is Severity.ERROR), None)


def without_harmful_fixes(target: Target, reports: list[Report], dependents: Dependents) -> list[Report]:
    """Withdraw the repairs that `fix` would refuse for the sake of another level, which a worker cannot see."""
    options = {found.fix.option for report in reports for found in report.findings if found.fix}
    options.update(Offer.SETTLE for report in reports if Leniency.FIX_SETTLE in report.passes_with)
    if not options or not (others := dependents.of(target, [target.path])):
        return reports
    guard = guard_for(others, ())
    for option in sorted(options, key=str):
        scope = RepairScope(settle=option is Offer.SETTLE, lower=option is Offer.LOWER)
        rewrites = repair_target(target, scope, Family.ALL).rewrites
        if rewrites and (harm := guard({after.path: after for _, after in rewrites})):
            reports = [without_offer(report, option, harm if option else "") for report in reports]
    return reports

"""`fix --run`: repairs are planned on the bodies that the game built, and kept only if an edited copy agrees."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import NamedTuple

from scalesling_tools.files.sources import Files
from scalesling_tools.fixes.changes import changes_of
from scalesling_tools.fixes.edits import edits_for, post_edits
from scalesling_tools.fixes.plan import Plan
from scalesling_tools.fixes.proposal import Proposal, propose
from scalesling_tools.fixes.repair import why_not_fixed
from scalesling_tools.fixes.scope import RepairScope
from scalesling_tools.model.errors import LevelError, UndecidedError
from scalesling_tools.model.finding import Severity
from scalesling_tools.model.level import Level
from scalesling_tools.model.moves import UnwritableError
from scalesling_tools.model.report import Change, Fixes, Outcome, Report
from scalesling_tools.model.source import Edit, Source, Span
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.project.fixing import Save, repair_target
from scalesling_tools.project.game_levels import recorded_again
from scalesling_tools.project.target import Target
from scalesling_tools.rules.registry import RULES
from scalesling_tools.rules.rule import Family, Remedy, grouped
from scalesling_tools.syntax.editor import edited
from scalesling_tools.verdict.reports import run_rules, unreadable

# One repair can open the way for another, as a post in a helper does for the stars of every level that uses it.
_MOST_ROUNDS = 4
_OUTCOMES = [*Outcome, None]


class GameState(NamedTuple):
    """The game with some edits, as it ran."""

    texts: Mapping[str, Source]
    targets: Sequence[Target]
    levels: Sequence[Level | LevelError]
    reports: Sequence[Report]


class LevelRepair(NamedTuple):
    """One level's repairs."""

    edits: frozenset[Edit]
    """Each has its file's path."""
    sources: Mapping[str, Source] = {}
    """The texts that they are edits of."""
    plan: Plan | None = None
    changes: Sequence[Change] = ()
    """Where there is no plan to tell them from."""


@dataclass
class GameFix:
    """One run of `fix --run`.

    Every level is run, since an edit may reach any. Only those at the `wanted` places are repaired.
    """

    scope: RepairScope
    family: Family
    wanted: Collection[int]
    _changes: dict[int, list[Change]] = field(default_factory=dict)
    _originals: dict[str, Source] = field(default_factory=dict)
    """As they were before any run, so that a file which its author has saved since is not written over."""
    _refused: dict[int, str] = field(default_factory=dict)
    _proposals: dict[int, Proposal] = field(default_factory=dict)

    def run(self, targets: Sequence[Target]) -> tuple[list[Report], list[Report], list[tuple[Source, Source]]]:
        """The reports with the repairs and without them, and each file before and after. Nothing is saved."""
        first = state = self._state(targets, {})
        for _ in range(_MOST_ROUNDS):
            if not (attempts := dict(self._attempts(state, first))):
                break
            state = self._tried(state, attempts)
        if self.scope.posts and any(
            _stale_stars(new) > _stale_stars(old) for old, new in zip(first.reports, state.reports, strict=True)
        ):
            return GameFix(replace(self.scope, posts=False), self.family, self.wanted).run(targets)
        shown = [rank for rank in range(len(targets)) if rank in self.wanted or rank in self._changes]
        rewrites = [(self._originals[path], text) for path, text in sorted(state.texts.items())]
        return [self._report(state, rank) for rank in shown], [first.reports[rank] for rank in shown], rewrites

    def _state(self, targets: Sequence[Target], texts: Mapping[str, Source]) -> GameState:
        levels = [next(target.levels(Files(texts.values()))) for target in targets]
        reports = [
            run_rules(Inspection(level)) if isinstance(level, Level) else unreadable(level, target.path)
            for target, level in zip(targets, levels, strict=True)
        ]
        return GameState(texts, targets, levels, reports)

    def _attempts(self, state: GameState, first: GameState) -> Iterator[tuple[int, LevelRepair]]:
        """Yield the repairs to try for each level.

        A level that was not asked for has only its stars recomputed, if a shared repair has changed its board.
        """
        taken: dict[Span, Edit] = {}
        for rank, level in enumerate(state.levels):
            is_affected = _stale_stars(state.reports[rank]) > _stale_stars(first.reports[rank])
            if isinstance(level, Level) and rank not in self._refused and (rank in self.wanted or is_affected):
                scope = self.scope if rank in self.wanted else RepairScope(overlaps=False, posts=False, gaps=False)
                attempt = self._attempt(state, rank, level, replace(scope, stars=scope.stars or is_affected))
                # Two levels may want a shared line changed in two ways. The later one waits for the next round.
                if attempt.edits and all(taken.get(edit.span, edit) == edit for edit in attempt.edits):
                    taken |= {edit.span: edit for edit in attempt.edits}
                    yield rank, attempt

    def _attempt(self, state: GameState, rank: int, level: Level, scope: RepairScope) -> LevelRepair:
        if level.notation.from_editor:
            scene = replace(state.targets[rank], capture=None)
            found = repair_target(scene, scope, self.family, list(state.texts.values()))
            whole = (Edit(Span(0, len(old.text), old.path), new.text) for old, new in found.rewrites)
            changes = [change for report in found.reports if report.fixes for change in report.fixes.changes]
            return LevelRepair(frozenset(whole), {old.path: old for old, _ in found.rewrites}, None, changes)
        if not state.reports[rank].findings:
            return LevelRepair(frozenset())
        assert level.recorded
        proposal = self._proposals[rank] = propose(Inspection(replace(level, recorded=None)), scope)
        if level.recorded.mismatches:
            _leave_mismatches(proposal, level.recorded.mismatches.keys())
        try:
            edits = [*edits_for(proposal.plan), *post_edits(proposal.plan)]
        except UnwritableError as failure:
            self._refused[rank], edits = str(failure), []
        return LevelRepair(frozenset(edits), level.sources, proposal.plan)

    def _tried(self, state: GameState, attempts: Mapping[int, LevelRepair]) -> GameState:
        """The state with these repairs, or the same one if any of them must be refused."""
        sources = {path: source for attempt in attempts.values() for path, source in attempt.sources.items()}
        texts = dict(state.texts)
        edits = {edit for attempt in attempts.values() for edit in attempt.edits}
        for path, own in grouped(edits, lambda edit: edit.span.file).items():
            texts[path] = edited(sources[path], own)
            self._originals.setdefault(path, sources[path])
        after = self._state(recorded_again(state.targets, list(texts.values())), texts)
        refused = {rank: why for rank, attempt in attempts.items() if (why := _failure(state, after, rank, attempt))}
        for rank in range(len(state.targets)):
            if rank not in attempts and (harm := _harm(state.reports[rank], after.reports[rank])):
                cause = f"{after.reports[rank].address} is built on the same lines, and there {harm}"
                used = _record_spans(state.levels[rank])
                sharing = [other for other in attempts if used & _record_spans(state.levels[other])]
                refused |= dict.fromkeys(sharing or attempts, cause)
        if refused:
            self._refused |= refused
            return state
        told: set[object] = set()
        for rank, (_, _, plan, changes) in attempts.items():
            built = plan and _as_built(plan, after.levels[rank])
            made = list(changes_of(plan, built) if plan and built else changes)
            # A change in a helper is one, however many levels it mends.
            self._changes.setdefault(rank, []).extend(
                own for own in made if not own.path or (own.path, own.line) not in told
            )
            told.update((own.path, own.line) for own in made if own.kind == "post")
        return after

    def _report(self, state: GameState, rank: int) -> Report:
        report, level, proposal = state.reports[rank], state.levels[rank], self._proposals.get(rank)
        if isinstance(level, Level) and self.family is not Family.ALL:
            report = run_rules(Inspection(level), self.family)
        index_of = {item.name: item.index for item in proposal.inspection.level.objects} if proposal else {}
        findings = []
        for found in report.findings:
            indices = [index_of[name] for name in found.objects if name in index_of]
            why = self._refused.get(rank) if RULES[found.rule].remedy else None
            why = why or (why_not_fixed(found, indices, proposal) if proposal else None)
            findings.append(replace(found, not_fixed=why))
        return replace(report, findings=tuple(findings), fixes=Fixes(tuple(self._changes.get(rank, ()))))


def save_all(rewrites: Sequence[tuple[Source, Source]], save: Save) -> bool:
    """Save every file, or none. The repairs were proved together, so a failure puts the others back."""
    saved = list(takewhile(lambda pair: save(*pair), rewrites))
    for before, after in saved if len(saved) < len(rewrites) else ():
        save(after, before)
    return len(saved) == len(rewrites)


def _leave_mismatches(proposal: Proposal, names: Collection[str]) -> None:
    """Drop the repairs near a body that the game builds at the wrong size. They would only hide that."""
    layout, cause = proposal.inspection.layout, "first put the `body-mismatch` right, which this would only hide"
    try:
        islands = proposal.inspection.aftermath.islands
    except UndecidedError:
        islands = [frozenset(layout.movable)]
    for island in islands:
        if any(layout.item(index).name in names for index in island):
            proposal.left_alone |= {layout.item(index).index: cause for index in island}
    proposal.plan = proposal.only_for(proposal.plan.touched - proposal.left_alone.keys())


def _failure(before: GameState, after: GameState, rank: int, attempt: LevelRepair) -> str | None:
    old, new = before.reports[rank], after.reports[rank]
    if harm := _harm(old, new):
        return f"when the edited game was run, {harm}"
    if attempt.plan and not _as_built(attempt.plan, after.levels[rank]):
        return "when the edited game was run, its bodies were not where the repair meant them to be"
    is_no_better = len(new.findings) >= len(old.findings) and new.outcome == old.outcome
    return "when the edited game was run, it was no better" if is_no_better else None


def _harm(old: Report, new: Report) -> str | None:
    """How a level got worse, if it did. Stars are left out, since they are recomputed once the board is right."""
    known = Counter(found.rule for found in old.findings if found.severity is Severity.ERROR)
    for found in new.findings:
        if RULES[found.rule].remedy is not Remedy.STARS and (found.severity is Severity.ERROR or not old.findings):
            known[found.rule] -= 1
            if known[found.rule] < 0:
                return found.message
    is_worse = _OUTCOMES.index(new.outcome) > _OUTCOMES.index(old.outcome)
    return f"it {new.outcome or 'could not be judged'}" if is_worse else None


def _stale_stars(report: Report) -> bool:
    return any(RULES[found.rule].remedy is Remedy.STARS for found in report.findings)


def _record_spans(level: Level | LevelError) -> set[Span]:
    return {item.origin.span for item in level.objects if item.origin.is_shared} if isinstance(level, Level) else set()


def _as_built(plan: Plan, level: Level | LevelError) -> Level | None:
    """The new level with its objects in the plan's order, if the game has built each where it was planned."""
    if not isinstance(level, Level):
        return None
    planned, slack = [plan.level.objects[index] for index in plan.file_order], level.settings.limits.overlap
    found = [min(level.objects, key=lambda new: math.dist((new.x, new.y), (old.x, old.y))) for old in planned]
    is_there = (math.dist((new.x, new.y), (old.x, old.y)) <= slack for old, new in zip(planned, found, strict=True))
    return replace(level, objects=tuple(found)) if all(is_there) else None

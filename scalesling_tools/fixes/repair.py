"""Repairing the levels of one file: propose, write into the text, read back, and keep only what does no harm."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter

from scalesling_tools.fixes.changes import changes_of
from scalesling_tools.fixes.edits import edited_sources, read_back
from scalesling_tools.fixes.offers import with_fixes
from scalesling_tools.fixes.plan import Plan
from scalesling_tools.fixes.planner import STRUCTURAL
from scalesling_tools.fixes.proposal import Proposal, propose
from scalesling_tools.fixes.scope import RepairScope
from scalesling_tools.fixes.trial import Trial
from scalesling_tools.model import wording
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.finding import Finding
from scalesling_tools.model.level import Level
from scalesling_tools.model.moves import UnwritableError
from scalesling_tools.model.numbers import rounded
from scalesling_tools.model.report import Change, Fixes, Report
from scalesling_tools.model.source import Source
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.rules.registry import RULES
from scalesling_tools.rules.rule import Family, Remedy, grouped
from scalesling_tools.verdict.downgrades import Omissions
from scalesling_tools.verdict.reports import run_rules

Guard = Callable[[Mapping[str, Source]], str | None]
"""Takes the edited texts, and says what harm they would do to the levels of other files."""


@dataclass(frozen=True, slots=True)
class Repair:
    """One level before and after `fix`, with its report."""

    before: Level
    after: Level
    """The level as it is read back from the edited text."""
    report: Report
    """The report on the repaired level, with what was done to it."""
    unrepaired: Report
    """What holds if the repaired text cannot be saved."""


def repair(level: Level, scope: RepairScope, family: Family) -> Repair:
    return repair_levels([level], [scope], family)[0]


def repair_levels(
    levels: Sequence[Level], scopes: Sequence[RepairScope], family: Family, guard: Guard | None = None
) -> list[Repair]:
    """Repair the levels of one file.

    All the edits are tried at once. Only if that fails is each structure's repair tried by itself.
    """
    proposals = [propose(Inspection(level), scope) for level, scope in zip(levels, scopes, strict=True)]
    plans = [proposal.plan for proposal in proposals]
    results, harms = _tried(proposals, plans, guard)
    if harms:
        suspects = [rank for rank in harms if rank is not None and _changes(plans[rank])]
        for ranks in (suspects, range(len(plans))):
            plans = [Plan(plan.original) if rank in ranks else plan for rank, plan in enumerate(plans)]
            results, harms = _tried(proposals, plans, guard)
            if not harms:
                break
        for rank in ranks:
            results = _one_by_one(proposals, plans, rank, guard) or results
    return [_finished(*parts, family) for parts in zip(proposals, plans, results, strict=True)]


def _changes(plan: Plan) -> bool:
    return plan.changes_board or bool(plan.stars)


def _tried(
    proposals: Sequence[Proposal], plans: Sequence[Plan], guard: Guard | None
) -> tuple[list[Inspection], dict[int | None, str]]:
    """Each level as it is read back, and any harm: by the level's place in the file, or under None."""
    if not any(map(_changes, plans)):
        return [proposal.inspection for proposal in proposals], {}
    try:
        sources = edited_sources(plans)
    except UnwritableError as failure:
        return [], {None: str(failure)}
    results, harms = [], dict[int | None, str]()
    for rank, (proposal, plan) in enumerate(zip(proposals, plans, strict=True)):
        try:
            results.append(Inspection(read_back(plan, sources)))
        except UnwritableError as failure:
            harms[rank] = str(failure)
        else:
            if plan.changes_board and (harm := _harm(proposal.inspection, results[-1], plan)):
                harms[rank] = f"once it is repaired, {harm}"
    if (
        guard
        and not harms
        and (harm := guard({path: source for result in results for path, source in result.level.sources.items()}))
    ):
        harms[None] = harm
    return results, harms


def _harm(old: Inspection, new: Inspection, plan: Plan) -> str | None:
    """What the repairs made worse in the whole level, if anything. One structure may now fall on another."""
    before, after = Trial(old.level, True, old), Trial(new.level, True, new)
    moved = {place for place, index in enumerate(plan.file_order) if index in plan.moves}
    try:
        islands = (new.island_of[index] for index in new.layout.movable if new.layout.item(index).index in moved)
        if new.level.unread and any(map(Omissions(new).near, islands)):
            return "it would be near what is only partly read"
        return after.harm_since(before) or after.collapse_near(moved) or after.engine_harm_since(before)
    except UndecidedError:
        return after.harm_since(before)


def _one_by_one(
    proposals: Sequence[Proposal], plans: list[Plan], rank: int, guard: Guard | None
) -> list[Inspection] | None:
    """Adds to `plans` whatever of one level's repairs does no harm, and returns the levels as they then are."""
    proposal, kept, results = proposals[rank], set[int](), None
    stars = True
    for members in (set(), *proposal.structures()):
        plan = proposal.only_for(kept | members, stars)
        if _changes(plan) and plan != plans[rank]:
            tried, harms = _tried(proposals, [*plans[:rank], plan, *plans[rank + 1 :]], guard)
            if harm := next(iter(harms.values()), None):
                proposal.left_alone |= dict.fromkeys(members, harm)
                if not members:
                    proposal.declined[Remedy.STARS, frozenset()], stars = harm, False
            else:
                plans[rank], kept, results = plan, kept | members, tried
    return results


def _finished(proposal: Proposal, plan: Plan, after: Inspection, family: Family) -> Repair:
    before = proposal.inspection
    unrepaired = run_rules(before, family)
    report = unrepaired if after is before else run_rules(after, family)
    fixes = Fixes(tuple(changes_of(plan, after.level)))
    if plan.changes_board:
        fixes = replace(fixes, drift_before=_max_drift(before), drift_after=_max_drift(after))
    index_of = {item.name: index for item, index in zip(after.level.objects, plan.file_order, strict=True)}
    findings = tuple(
        replace(
            found,
            not_fixed=why_not_fixed(found, [index_of[name] for name in found.objects if name in index_of], proposal),
        )
        for found in report.findings
    )
    fixes = replace(fixes, declined=tuple(_reasons_not_settled(proposal, plan, findings)))
    report = with_fixes(replace(report, findings=findings, fixes=fixes), after, proposal.scope)
    return Repair(before.level, after.level, report, replace(unrepaired, fixes=Fixes()))


def _reasons_not_settled(proposal: Proposal, plan: Plan, findings: Sequence[Finding]) -> Iterator[Change]:
    """One line for each reason why something was not put at rest, unless a finding already has it."""
    level, told = plan.original, {found.not_fixed for found in findings}
    named = {name for found in findings if found.not_fixed for name in found.objects}
    withdrawn = {index: why for index, why in proposal.left_alone.items() if index in proposal.plan.touched}
    for reason, pairs in grouped(sorted((proposal.not_settled | withdrawn).items()), itemgetter(1)).items():
        items = [level.objects[index] for index, _ in pairs]
        if reason not in told and not any(item.index in plan.touched or item.name in named for item in items):
            span, names = items[0].origin.span, tuple(item.name for item in items)
            message = f"{wording.listed(item.label for item in items)} stayed in place: {reason}"
            yield Change("declined", level.line_of(span), message, names, {}, span.file)


def _max_drift(inspection: Inspection) -> float | None:
    try:
        return rounded(inspection.settling.run.max_drift)
    except UndecidedError:
        return None


def why_not_fixed(finding: Finding, indices: Sequence[int], proposal: Proposal) -> str | None:
    rule, scope = RULES[finding.rule], proposal.scope
    left_alone = next(filter(None, map(proposal.left_alone.get, indices)), None)
    not_settled = next(filter(None, map(proposal.not_settled.get, indices)), None)
    if rule.remedy is None:
        return (not_settled or left_alone) if rule.level_wide and rule.settling_cures else None
    if left_alone:
        return left_alone
    if rule.remedy is Remedy.POST and not scope.posts and scope.overlaps:
        return "posts are not added under `--no-posts`"
    if rule.remedy is Remedy.LOWERING and not scope.lower:
        return "blocks are lowered only with `--lower`"
    return proposal.declined.get((rule.remedy, frozenset(indices)), not_settled if rule.remedy in STRUCTURAL else None)

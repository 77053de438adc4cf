"""Repairing one level: plan, write into the text, read back, and check again."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from scalesling_tools.check.runner import run_rules
from scalesling_tools.fixes.edits import MISREAD, rewritten, written
from scalesling_tools.fixes.plan import Plan
from scalesling_tools.fixes.planner import STRUCTURAL, Declined, Planner
from scalesling_tools.fixes.scope import Scope
from scalesling_tools.fixes.settlement import Settlement, settlement
from scalesling_tools.fixes.trial import Trial
from scalesling_tools.inspection.inspection import Inspection
from scalesling_tools.inspection.scoring import expected_stars, pasted_twice
from scalesling_tools.inspection.star_wording import as_list
from scalesling_tools.model import wording
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.finding import Finding
from scalesling_tools.model.level import Level
from scalesling_tools.model.numbers import in_full, rounded
from scalesling_tools.model.report import Change, Fixes, Report
from scalesling_tools.model.writer import UnwritableError
from scalesling_tools.rules import engine_drift, settles
from scalesling_tools.rules.registry import RULES
from scalesling_tools.rules.rule import Concern, Family, Remedy
from scalesling_tools.verdict.hints import hint_for
from scalesling_tools.verdict.policy import findings_of

_LOWER_HINT = "blocks are lowered only with `--lower`"


@dataclass(frozen=True, slots=True)
class Repair:
    before: Level
    after: Level
    """As read back from the edited text."""
    report: Report
    """Of the repaired level, with what was done to it."""
    unrepaired: Report
    """What holds if the repaired text cannot be saved."""


class Repaired(NamedTuple):
    plan: Plan
    level: Level
    """As read back from the edited text."""
    changes: list[Change]
    trial: Trial | None
    """Of the planned level, if any object was moved or added."""
    declined: Declined
    general_reason: str | None
    """Why the whole plan was dropped, if it was."""
    unsettled: str | None
    """Why the level was not put at rest, if that was asked for."""
    doubt: str | None = None
    """Why nothing was even tried."""


def repaired(inspection: Inspection, scope: Scope) -> Repaired:
    level, unsettled = inspection.level, None
    if doubt := _doubt(inspection):
        return Repaired(Plan(level), level, [], None, {}, None, None, doubt)
    settled = settlement(inspection, scope) if scope.settle and _is_unsettled(inspection) else None
    trial: Trial | None
    if isinstance(settled, Settlement):
        (plan, result, trial), general_reason = settled, None
        declined: Declined = {}
    else:
        plan, result, trial, declined, general_reason = _planned(inspection, scope)
        unsettled = settled
    changes = list(_object_changes(plan, result))
    if scope.stars or plan.posts:
        try:
            result, star_changes = _with_stars(result)
            changes += star_changes
        except UnwritableError as failure:
            declined[Remedy.STARS, frozenset()] = str(failure)
            if plan.posts and not _has_star_fault(level):
                return repaired(inspection, replace(scope, posts=False))
    return Repaired(plan, result, changes, trial, declined, general_reason, unsettled)


def _doubt(inspection: Inspection) -> str | None:
    if inspection.level.unread:
        return "nothing is changed in a level that is only partly read"
    findings = findings_of(
        inspection, [rule for rule in RULES.values() if rule.remedy in (*STRUCTURAL, Remedy.LOWERING)]
    )
    return "nothing is changed while the hint above stands" if hint_for(inspection, bool(findings)) else None


def _is_unsettled(inspection: Inspection) -> bool:
    """False too where that is not known."""
    rules = [rule for rule in RULES.values() if rule.implies_motion or rule.concern is Concern.ENGINE]
    findings = findings_of(inspection, rules)
    return bool(findings) and all(RULES[found.rule] in rules for found in findings)


def _planned(inspection: Inspection, scope: Scope) -> tuple[Plan, Level, Trial | None, Declined, str | None]:
    """The ordinary repairs, the level that they give and its trial; or none of them, and why."""
    level, planner = inspection.level, Planner(inspection.level, scope)
    if scope.overlaps or scope.posts or scope.lower:
        planner.run(inspection)
    plan, reason = planner.plan, None
    if plan.changes_board:
        try:
            # Each structure was checked alone, but one may yet fall on another.
            trial = Trial(plan.level, simulate=True, inspection=planner.inspection)
            before = Trial(level, simulate=True, inspection=inspection)
            if not (harm := trial.harm_since(before)):
                # The game makes a post where the file has it, so its engine is given the written level.
                result = written(plan)
                if not (harm := Trial(result, simulate=True).engine_harm_since(before)):
                    return plan, result, trial, planner.declined, None
            reason = f"once the level is repaired, {harm}"
        except UnwritableError as failure:
            reason = str(failure)
    return Plan(level), level, None, planner.declined, reason


def repair(level: Level, scope: Scope, family: Family) -> Repair:
    inspection = Inspection(level)
    unrepaired = run_rules(inspection, family)
    plan, result, changes, trial, declined, general_reason, unsettled, doubt = repaired(inspection, scope)
    if doubt:
        left = (replace(found, not_fixed=doubt) if _has_repair(found) else found for found in unrepaired.findings)
        report = replace(unrepaired, findings=tuple(left), fixes=Fixes())
        return Repair(level, level, report, report)
    after = (
        trial.inspection
        if trial and trial.inspection.level is result
        else Inspection(result)
        if changes
        else inspection
    )
    report = run_rules(after, family) if changes else unrepaired
    fixes = Fixes(tuple(changes))
    if plan.changes_board:
        fixes = replace(fixes, drift_before=_max_drift(inspection), drift_after=_max_drift(after))
    index_of = {item.name: index for item, index in zip(result.objects, plan.file_order, strict=True)}
    # Why a level was not put at rest is said once, on the last of its faults, which is their effect.
    last = next(
        (
            found
            for found in reversed(report.findings)
            if RULES[found.rule].implies_motion or found.rule in (settles.RULE.name, engine_drift.RULE.name)
        ),
        None,
    )
    findings = tuple(
        replace(
            finding,
            not_fixed=_why_not(finding, index_of, declined, scope, general_reason)
            if finding is not last or not unsettled
            else unsettled,
        )
        for finding in report.findings
    )
    return Repair(level, result, replace(report, findings=findings, fixes=fixes), replace(unrepaired, fixes=Fixes()))


def _has_repair(finding: Finding) -> bool:
    return bool(RULES[finding.rule].remedy) or finding.rule == settles.RULE.name


def _has_star_fault(level: Level) -> bool:
    return bool(findings_of(Inspection(level), [rule for rule in RULES.values() if rule.remedy is Remedy.STARS]))


def _with_stars(level: Level) -> tuple[Level, list[Change]]:
    expected = expected_stars(level)
    if not (level.stars and _has_star_fault(level)):
        return level, []
    if expected is None:
        raise UnwritableError("the game sets its own stars (`stars: null`), so they are never written")
    if pasted := pasted_twice(level):
        raise UnwritableError(f"{wording.located(level, pasted)} looks pasted twice, and the stars would count both")
    result = rewritten(level, level.writer.set_stars(level, expected))
    if not result.stars or list(result.stars.thresholds) != expected or len(result.objects) != len(level.objects):
        raise UnwritableError(MISREAD)
    message = f"set the stars to {as_list(expected)} (were {as_list(level.stars.thresholds)})"
    span = result.stars.span
    return result, [Change("stars", result.line_of(span), message, (), {"stars": expected}, span.file)]


def _object_changes(plan: Plan, result: Level) -> Iterator[Change]:
    typed = len(plan.original.objects)
    for item, index in zip(result.objects, plan.file_order, strict=True):
        line = result.line_of(item.origin.span)
        if index >= typed:
            post = plan.posts[index - typed]
            size = f"{in_full(post.shape.w)} x {in_full(post.shape.h)}"
            message = f"added {item.label}, a {size} post, under {plan.level.objects[post.beam].label}"
            if left_out := plan.original.writer.identities(plan.original.objects[post.model]):
                message += f"; left out {wording.listed(f'`{path}`' for path in left_out)}, which must be its own"
            yield Change("post", line, message, (item.name,), {"x": item.x, "y": item.y})
        elif index in plan.moves:
            old, (dx, dy, turn) = plan.original.objects[index].origin.values, plan.moves[index]
            values = ", ".join(
                f"{key} {old[key].text if key in old else 'not given'} -> {new.text}"
                for key in ("x", "y", "angle")
                if (new := item.origin.values.get(key)) and (key not in old or old[key].text != new.text)
            )
            steps = [f"moved {item.label} {wording.shift(result, (dx, dy))}"] if dx or dy else []
            steps += [f"turned {'it' if steps else item.label} by {in_full(turn)}°"] if turn else []
            message = " and ".join(steps) + (f" ({values})" if values else "")
            if any(index in (joint.a, joint.b) for joint in plan.original.joints):
                message += ", and its joints' anchors with it"
            data = {"dx": rounded(dx), "dy": rounded(dy)} | ({"turn": rounded(turn)} if turn else {})
            yield Change("move", line, message, (item.name,), data, item.origin.span.file)


def _max_drift(inspection: Inspection) -> float | None:
    try:
        return rounded(inspection.settling.run.max_drift)
    except UndecidedError:
        return None


def _why_not(
    finding: Finding, index_of: Mapping[str, int], declined: Declined, scope: Scope, general: str | None
) -> str | None:
    indices = frozenset(index_of[name] for name in finding.objects if name in index_of)
    remedy = RULES[finding.rule].remedy
    if remedy is Remedy.POST and not scope.posts and scope.overlaps:
        return "posts are not added under `--no-posts`"
    if remedy is Remedy.LOWERING and not scope.lower:
        return _LOWER_HINT
    return remedy and declined.get((remedy, indices), general if remedy in STRUCTURAL else None)

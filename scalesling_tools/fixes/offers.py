"""Marks the findings that `fix` can repair, and names the option of `fix` that a cure needs."""

from dataclasses import replace

from scalesling_tools.fixes.lowerings import harmed_by_landing
from scalesling_tools.fixes.plan import Plan
from scalesling_tools.fixes.planner import GLANCE, STRUCTURAL, Planner
from scalesling_tools.fixes.proposal import Proposal, propose
from scalesling_tools.fixes.scope import RepairScope
from scalesling_tools.fixes.trial import Trial, fault_key
from scalesling_tools.model import wording
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.finding import Finding, Fix, Offer, Severity
from scalesling_tools.model.report import Leniency, Outcome, Report
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.rules.registry import RULES
from scalesling_tools.rules.rule import Concern, Remedy
from scalesling_tools.verdict.policy import UNSETTLED_RULES, findings_of

# Trying the repair of more faults than this would take longer than the check.
_MOST_TRIED = 30


def with_fixes(report: Report, inspection: Inspection, tried: RepairScope | None = None) -> Report:
    """Give each finding the repair that cures it, if any does. `tried` is what `fix` has just done to the level."""
    report = report if tried else _with_plain_fixes(report, inspection)
    offers = {found.offer for found in report.findings}
    if Leniency.FIX_SETTLE in report.passes_with:
        offers.add(Offer.SETTLE)
    for offer in filter(offers.__contains__, Offer):
        was_tried = tried and (tried.settle if offer is Offer.SETTLE else tried.lower)
        report = without_offer(report, offer, "") if was_tried else _with_offer(report, inspection, offer)
    return report


def _with_plain_fixes(report: Report, inspection: Inspection) -> Report:
    """Mark the findings that plain `fix` cures, by making its repairs in memory. Hopeless levels are skipped."""
    remedies, hopeful = {RULES[finding.rule].remedy for finding in report.findings}, False
    structural = sum(RULES[finding.rule].remedy in STRUCTURAL for finding in report.findings)
    if structural and max(structural, _pieces_to_part(inspection)) <= _MOST_TRIED:
        planner = Planner(Plan(inspection.level), RepairScope(), GLANCE)
        planner.run(inspection)
        hopeful = planner.plan.changes_board
    has_gaps = _has_harmful_gaps(inspection)
    if not (hopeful or has_gaps or Remedy.STARS in remedies):
        return report
    plan = propose(inspection, RepairScope(overlaps=hopeful, posts=hopeful, gaps=has_gaps)).plan
    before, after = Trial(inspection.level, True, inspection), Trial(plan.level, simulate=True)
    is_kept = plan.changes_board and not (after.harm_since(before) or after.engine_harm_since(before))

    def is_fixable(finding: Finding) -> bool:
        rule = RULES[finding.rule]
        if rule.remedy is Remedy.STARS:
            return bool(plan.stars)
        if rule.remedy in STRUCTURAL or (has_gaps and rule.remedy is Remedy.LOWERING):
            return is_kept and fault_key(finding) not in after.faults
        if has_gaps and _is_about_harm(finding):
            return is_kept and not (after.late_fall or after.inspection.broken or after.inspection.hurt)
        return (
            is_kept and rule.level_wide and rule.implies_motion and finding.severity is Severity.ERROR and after.sound
        )

    findings = (_fixed_by(found, plan, None) if is_fixable(found) else found for found in report.findings)
    return replace(report, findings=tuple(findings))


def _has_harmful_gaps(inspection: Inspection) -> bool:
    try:
        return inspection.simulated and bool(harmed_by_landing(inspection))
    except UndecidedError:
        return False


def _is_about_harm(finding: Finding) -> bool:
    """Whether it says that something falls, may fall or takes damage in our simulation."""
    collapses = finding.tells_outcome and finding.severity is Severity.ERROR
    return collapses or RULES[finding.rule].concern is Concern.DAMAGE or "falls" in finding.data


def _fixed_by(finding: Finding, plan: Plan, option: Offer | None) -> Finding:
    moves = {plan.original.objects[index].name: move for index, move in plan.moves.items()}
    cure = f"{option}; or {finding.cure}" if option else finding.cure
    return replace(finding, cure=cure, fix=Fix(option, moves, finding.cure))


def _pieces_to_part(inspection: Inspection) -> int:
    """How many convex pieces the overlapping bodies have, which is what parting them costs."""
    bodies = inspection.layout.bodies
    return sum(len(bodies[overlap.mover].solid.pieces) for overlap in inspection.faulty_overlaps)


def _with_offer(report: Report, inspection: Inspection, offer: Offer) -> Report:
    """Name an option of `fix` in the cures, if trying it shows that it works."""
    scope = (
        RepairScope(settle=True, overlaps=False, posts=False, gaps=False)
        if offer is Offer.SETTLE
        else RepairScope(lower=True)
    )
    proposal = propose(inspection, replace(scope, stars=False), GLANCE)
    if (refusal := _refusal(proposal, report, offer)) is not None:
        return without_offer(report, offer, refusal)
    findings = (
        _fixed_by(found, proposal.plan, offer) if found.offer is offer and not found.fix else found
        for found in report.findings
    )
    return replace(report, findings=tuple(findings))


def without_offer(report: Report, offer: Offer | None, reason: str) -> Report:
    """Withdraw an option of `fix`, or with None its plain repairs. Each finding keeps the edit to make by hand."""
    refusal = f". `fix` cannot do it: {reason}" if reason else ""
    findings = (
        replace(found, cure=(found.fix.cure_by_hand if found.fix else found.cure) + refusal, offer=None, fix=None)
        if (found.fix.option is offer if found.fix else offer and found.offer is offer)
        else found
        for found in report.findings
    )
    passes_with = report.passes_with & ~Leniency.FIX_SETTLE if offer is Offer.SETTLE else report.passes_with
    return replace(report, findings=tuple(findings), passes_with=passes_with)


def _refusal(proposal: Proposal, report: Report, offer: Offer) -> str | None:
    """Why an option of `fix` does not work here, which may be empty. None if it works."""
    level = proposal.inspection.level
    named = {level.by_name[name].index for found in report.findings if found.offer is offer for name in found.objects}
    reasons = {**proposal.left_alone, **proposal.not_settled}
    if offer is Offer.LOWER:
        reasons |= {
            index: why
            for (remedy, members), why in proposal.declined.items()
            if remedy is Remedy.LOWERING
            for index in members
        }
    if reason := next((why for index, why in sorted(reasons.items()) if index in named or not named), None):
        return reason
    # The finding names only what moves most, and stands for every structure that settles.
    if offer is Offer.SETTLE and reasons and report.outcome is not Outcome.COLLAPSES:
        faulty = {name for found in findings_of(proposal.inspection, UNSETTLED_RULES) for name in found.objects}
        for stuck in (index for index in sorted(reasons) if level.objects[index].name in faulty):
            return f"{wording.located(level, level.objects[stuck])} cannot be put at rest: {reasons[stuck]}"
    return None if proposal.plan.moves else ""

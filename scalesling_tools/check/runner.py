"""Running a family of rules over one level."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from scalesling_tools.check.doubts import with_doubts_allowed, with_skip_advice
from scalesling_tools.check.hints import hint_for
from scalesling_tools.check.profile import as_playable, outcome_of
from scalesling_tools.check.tables import drift_rows, tables_for
from scalesling_tools.inspection.inspection import Inspection
from scalesling_tools.model.errors import LevelError, UndecidedError
from scalesling_tools.model.evidence import Remark
from scalesling_tools.model.finding import Finding
from scalesling_tools.model.level import Level
from scalesling_tools.model.numbers import plain, rounded
from scalesling_tools.model.report import Outcome, Report
from scalesling_tools.model.settings import Profile
from scalesling_tools.model.source import FILE_START, Source
from scalesling_tools.rules import invalid_level, not_checked
from scalesling_tools.rules.registry import RANKS, RULES
from scalesling_tools.rules.rule import Family, Fault, Rule


def findings_of(inspection: Inspection, rules: Iterable[Rule], family: Family = Family.ALL) -> list[Finding]:
    level = inspection.level
    findings: list[Finding] = []
    gave_up: dict[str, None] = {}
    for rule in rules:
        if inspection.waived(rule.name):
            continue
        try:
            faults = rule.partial_checks.get(family, rule.check)(inspection)
            findings.extend(rule.finding_in(level, fault) for fault in faults)
        except UndecidedError as failure:
            gave_up[str(failure)] = None
    return _in_order(level, [*findings, *(not_checked_finding(level, reason) for reason in gave_up)])


def _in_order(level: Level, findings: list[Finding]) -> list[Finding]:
    findings.sort(
        key=lambda found: (
            RANKS[found.rule],
            found.path != level.path,
            found.path,
            found.line,
            found.column,
            found.objects,
        )
    )
    if not any(finding.objects for finding in findings):
        return findings
    by_name = {item.name: item for item in level.objects}
    return [
        replace(found, identities=tuple(by_name[name].identity if name in by_name else name for name in found.objects))
        for found in findings
    ]


def run_rules(inspection: Inspection, family: Family = Family.ALL) -> Report:
    level = inspection.level
    findings = findings_of(inspection, [rule for rule in RULES.values() if rule.runs_in(family)], family)
    outcome, shown = _judged(inspection, findings, family)
    ground = level.ground.y if level.ground else None
    checked = not any(found.rule == not_checked.RULE.name for found in findings)
    hint = (
        hint_for(inspection, findings)
        if checked and family not in (Family.STARS, Family.BODIES, Family.SOLVE)
        else None
    )
    if hint or level.unread:
        shown = with_doubts_allowed(inspection, shown, misread=bool(hint and hint.explains_findings))
    shown = with_skip_advice(level, shown)
    file_names = {item.name: item.file_name for item in level.objects if item.origin.place and item.id is None}
    report = Report(level.path, level.name, tuple(shown), level.settings.unit, ground, outcome)
    report = replace(report, hint=hint and hint.text, file_names=file_names, part=level.part)
    if family in (Family.ALL, Family.STARS, Family.SOLVE):
        report = replace(report, total_points=plain(level.total_points))
    # Each rule that needed a missing measurement has said so already.
    with suppress(UndecidedError):
        report = replace(report, tables=tables_for(family, inspection))
        if family in (Family.ALL, Family.SUPPORTS) and inspection.support_if_known and inspection.tilts:
            least = inspection.tilts[0]
            report = replace(
                report, tilt_margin=round(least.degrees, 2), tilt_object=inspection.scene.bodies[least.body].name
            )
        if family is Family.SETTLE or (family is Family.ALL and inspection.simulated):
            rows, run = report.tables.settling or drift_rows(inspection), inspection.settling.run
            report = replace(
                report,
                max_drift=max((row.drift for row in rows), default=0.0),
                peak_drift=rounded(run.peak_drift),
                simulated_seconds=run.seconds,
                cut_short=bool(run.cut_short),
                drift={row.object: row.drift for row in rows},
                motion={row.object: row.motion for row in rows},
            )
    if family in (Family.ALL, Family.SETTLE) and (opinion := inspection.second_opinion):
        with suppress(UndecidedError):
            report = replace(report, engine=opinion.result)
    return report


def _judged(inspection: Inspection, findings: list[Finding], family: Family) -> tuple[Outcome | None, list[Finding]]:
    """The outcome, if the level is simulated for this command, and the findings as the profile has them."""
    level, unsettled = inspection.level, any(RULES[finding.rule].unsettles for finding in findings)
    playable = level.settings.profile is Profile.PLAYABLE
    simulated = family is Family.SETTLE or (family is Family.ALL and inspection.simulated)
    if not (simulated or (playable and unsettled)) or (level.unread and not inspection.scene.movable):
        return None, findings
    try:
        exact = (
            findings if family is Family.ALL else findings_of(inspection, [r for r in RULES.values() if r.unsettles])
        )
        outcome = outcome_of(inspection, exact)
        if not playable:
            return outcome, findings
        kept = as_playable(inspection, findings, outcome)
    except UndecidedError:
        return None, findings
    # A shared message would count findings that are no longer shown.
    thinned = {found.shared_cause for found in findings if found.shared_cause and found not in kept}
    kept = [replace(found, shared_cause=None) if found.shared_cause in thinned else found for found in kept]
    return outcome, _in_order(level, kept)


def unreadable(failure: LevelError, path: str | None = None) -> Report:
    """`path` is the level's, where the failure may be in a file that it draws on."""
    fault = Fault(failure.span, failure.cause, "", evidence=Remark(failure.gist))
    finding = invalid_level.RULE.finding(fault, failure.source)
    return Report(path or failure.path, failure.part, (finding,), part=failure.part)


def abandoned(path: str, reason: str) -> Report:
    return Report(path, None, (not_checked.RULE.finding(Fault(FILE_START, reason, ""), Source(path, "")),))


def not_checked_finding(level: Level, reason: str) -> Finding:
    fault = Fault(FILE_START, reason, "see `scalesling explain not-checked`")
    return not_checked.RULE.finding(fault, level.source)

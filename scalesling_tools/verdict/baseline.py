"""Compares findings with a baseline, to tell which are already known and which are new or worse."""

from collections.abc import Sequence
from dataclasses import replace

from scalesling_tools.model.evidence import Hover, Movement, Overhang, Remark
from scalesling_tools.model.finding import Finding, Severity
from scalesling_tools.model.numbers import shown
from scalesling_tools.model.report import Outcome, Report
from scalesling_tools.rules import drift, floating, overlap
from scalesling_tools.rules.registry import RULES
from scalesling_tools.rules.rule import Concern
from scalesling_tools.verdict.baseline_format import KnownFinding

# How much a measure may grow and still be the same: a simulation's varies between machines, geometry's does not.
_SIMULATED_SLACK = 1.1
_EXACT_SLACK = 1.001


def entries_for(report: Report) -> list[KnownFinding]:
    """Return a report's baseline entries, sorted so that moving lines in a level leaves the baseline as it was."""
    chaotic = any(isinstance(found.evidence, Movement) and found.evidence.chaotic for found in report.findings)
    recorded = [found for found in report.findings if RULES[found.rule].recordable]
    entries = [_entry(found)._replace(outcome=report.outcome, chaotic=chaotic) for found in recorded]
    return sorted(entries, key=lambda entry: (entry.rule, entry.objects, entry.measure or 0))


def against_baseline(report: Report, entries: Sequence[KnownFinding]) -> tuple[list[Finding], list[KnownFinding]]:
    """The findings that are new or worse, and the entries that match nothing. An entry excuses one finding."""
    findings = report.findings
    unused: dict[tuple[object, ...], list[KnownFinding]] = {}
    for entry in entries:
        unused.setdefault(_key(entry), []).append(entry)
    was = next((entry.outcome for entry in entries if entry.outcome), Outcome.COLLAPSES)
    alarm = _sign_of_collapse(findings) if report.outcome is Outcome.COLLAPSES and was is not report.outcome else None
    remaining = []
    for finding in findings:
        now, rule = _entry(finding), RULES[finding.rule]
        keys = [_key(now), _key(now._replace(rule=(rule.improves_on or rule).name))]
        if isinstance(finding.evidence, Remark):
            # An entry with no object excuses one remark of its rule, about anything.
            keys.append((finding.rule,))
        matches = next((unused[key] for key in keys if unused.get(key)), None)
        if finding is alarm or _follows_from(finding, entries):
            if matches:
                matches.pop()
            if finding is alarm:
                remaining.append(_worse(finding, "it did not collapse"))
            continue
        if not matches or not rule.recordable:
            remaining.append(finding)
            continue
        recorded = next((entry for entry in matches if not _worsening(finding, entry)), matches[0])
        matches.remove(recorded)
        if worsening := _worsening(finding, recorded):
            remaining.append(_worse(finding, worsening))
    # If nothing else is new, the faults that an overlap hid were there all along.
    if any(entry.covers_effects for entry in entries) and all(
        _is_behind_overlap(found) for found in remaining if RULES[found.rule].implies_motion
    ):
        remaining = [found for found in remaining if not _is_behind_overlap(found)]
    if len(remaining) < len(findings):
        # A shared message would count findings that are no longer shown.
        remaining = [replace(finding, shared_cause=None) for finding in remaining]
    return remaining, [entry for left in unused.values() for entry in left]


def _sign_of_collapse(findings: Sequence[Finding]) -> Finding | None:
    """Effects come last, so this is the drift if there is one."""
    return next(
        (
            found
            for found in reversed(findings)
            if RULES[found.rule].implies_motion or RULES[found.rule].concern is Concern.DAMAGE
        ),
        None,
    )


def _worse(finding: Finding, how: str) -> Finding:
    return replace(finding, message=f"{finding.message}; worse than the baseline: {how}")


def _is_behind_overlap(finding: Finding) -> bool:
    return isinstance(finding.evidence, Hover | Overhang) and finding.evidence.behind_overlap


def _entry(finding: Finding) -> KnownFinding:
    subject = finding.identities
    if isinstance(finding.evidence, Remark):
        subject = (finding.evidence.subject,) if finding.evidence.subject else ()
    return KnownFinding(finding.rule, finding.severity, tuple(sorted(subject)), finding.measure)


def _key(entry: KnownFinding) -> tuple[object, ...]:
    return (entry.rule,) if RULES[entry.rule].level_wide else (entry.rule, *sorted(entry.objects))


def _follows_from(finding: Finding, entries: Sequence[KnownFinding]) -> bool:
    """Whether it is a movement that the recorded faults account for, and that no measure can be compared with."""
    movement = finding.evidence
    if not isinstance(movement, Movement):
        return False
    if not movement.lists_all:
        # Mere settling is no worse than any of the faults that it stands in for.
        return any(RULES[entry.rule].implies_motion for entry in entries)
    if movement.chaotic:
        # A collapse ends differently after any small change.
        return _had_collapsed(movement, entries)
    is_covered = any(entry.covers_effects and RULES[entry.rule].implies_motion for entry in entries)
    return is_covered and (finding.measure is None or not movement.ended_away)


def _worsening(finding: Finding, recorded: KnownFinding) -> str | None:
    if finding.severity is Severity.ERROR and recorded.severity is Severity.WARNING:
        return "it was a warning"
    objects, measure = set(finding.identities), finding.measure
    slack = _SIMULATED_SLACK if RULES[finding.rule].concern in (Concern.DAMAGE, Concern.ENGINE) else _EXACT_SLACK
    if isinstance(movement := finding.evidence, Movement):
        if movement.chaotic and recorded.chaotic is False and movement.lists_all:
            return "more objects tumble"
        if recorded.measured_at_end and measure is not None:
            objects, measure = set(movement.ended_away), max(movement.ended_away.values(), default=0)
        if movement.lists_all and not objects <= set(recorded.objects):
            return "more objects move"
        slack = _SIMULATED_SLACK
    if measure is not None and recorded.measure is not None and measure > recorded.measure * slack:
        return f"it was {shown(recorded.measure)}"
    return None


def _had_collapsed(now: Movement, entries: Sequence[KnownFinding]) -> bool:
    """Whether the level had collapsed at the baseline. For an old entry, it is inferred from how far things moved."""
    moved = next((entry for entry in entries if entry.rule == drift.RULE.name), None)
    if moved is None or moved.chaotic is not None:
        return any(entry.chaotic for entry in entries)
    displacing = (overlap.RULE.name, floating.RULE.name)
    settling = now.harmless_drop + sum(entry.measure or 0 for entry in entries if entry.rule in displacing)
    known = len(now.tumbled.intersection(moved.objects))
    return known >= max(2, len(now.tumbled) / 2) and (moved.measure or 0) > settling

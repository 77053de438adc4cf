"""Which findings a baseline already knows, and which are new or worse."""

from collections.abc import Sequence
from dataclasses import replace

from scalesling_tools.model.evidence import Movement, Remark
from scalesling_tools.model.finding import Finding, Severity
from scalesling_tools.model.numbers import shown
from scalesling_tools.readers.baseline import KnownFinding
from scalesling_tools.rules import drift, floating, overlap
from scalesling_tools.rules.registry import RULES

# How much a measure may grow and still be the same: a simulation's varies between machines, geometry's does not.
_SIMULATED_SLACK = 1.1
_EXACT_SLACK = 1.001


def entries_for(findings: Sequence[Finding]) -> list[KnownFinding]:
    """Sorted, so that moving lines in a level leaves the baseline as it was."""
    collapsed = any(isinstance(found.evidence, Movement) and found.evidence.collapsed for found in findings)
    entries = [_entry(found)._replace(collapsed=collapsed) for found in findings if RULES[found.rule].recordable]
    return sorted(entries, key=lambda entry: (entry.rule, entry.objects, entry.measure or 0))


def against_baseline(
    findings: Sequence[Finding], entries: Sequence[KnownFinding]
) -> tuple[list[Finding], list[KnownFinding]]:
    """The findings that are new or worse, and the entries that match nothing. An entry excuses one finding."""
    unused: dict[tuple[object, ...], list[KnownFinding]] = {}
    for entry in entries:
        unused.setdefault(_key(entry), []).append(entry)
    remaining = []
    for finding in findings:
        now, rule = _entry(finding), RULES[finding.rule]
        keys = _key(now), _key(now._replace(rule=(rule.improves_on or rule).name))
        matches = next((unused[key] for key in keys if unused.get(key)), None)
        if _follows_from(finding, entries):
            if matches:
                matches.pop()
            continue
        if not matches or not rule.recordable:
            remaining.append(finding)
            continue
        recorded = next((entry for entry in matches if not _worsening(finding, entry)), matches[0])
        matches.remove(recorded)
        if worsening := _worsening(finding, recorded):
            remaining.append(replace(finding, message=f"{finding.message}; worse than the baseline: {worsening}"))
    if len(remaining) < len(findings):
        # A shared message would count findings that are no longer shown.
        remaining = [replace(finding, shared_cause=None) for finding in remaining]
    return remaining, [entry for left in unused.values() for entry in left]


def _entry(finding: Finding) -> KnownFinding:
    subject = (finding.evidence.gist,) if isinstance(finding.evidence, Remark) else finding.identities
    return KnownFinding(finding.rule, finding.severity, tuple(sorted(subject)), finding.measure)


def _key(entry: KnownFinding) -> tuple[object, ...]:
    return (entry.rule,) if RULES[entry.rule].level_wide else (entry.rule, *sorted(entry.objects))


def _follows_from(finding: Finding, entries: Sequence[KnownFinding]) -> bool:
    """Whether it is a movement that the recorded faults account for, and that no measure can be compared with."""
    movement = finding.evidence
    if not isinstance(movement, Movement):
        return False
    if movement.collapsed:
        # A collapse ends differently after any small change.
        return _had_collapsed(movement, entries)
    # Version 1 did not see the swaying that a recorded fault sets off.
    released_fault = any(entry.collapsed is None and RULES[entry.rule].unsettles for entry in entries)
    return released_fault and (finding.measure is None or not movement.ended_away)


def _worsening(finding: Finding, recorded: KnownFinding) -> str | None:
    if finding.severity is Severity.ERROR and recorded.severity is Severity.WARNING:
        return "it was a warning"
    objects, measure, slack = set(finding.identities), finding.measure, _EXACT_SLACK
    if isinstance(movement := finding.evidence, Movement):
        if movement.collapsed and recorded.collapsed is False:
            return "it did not collapse"
        if recorded.collapsed is None and measure is not None:
            # Version 1 knew only where things ended.
            objects, measure = set(movement.ended_away), max(movement.ended_away.values(), default=0)
        if not objects <= set(recorded.objects):
            return "more objects move"
        slack = _SIMULATED_SLACK
    if measure is not None and recorded.measure is not None and measure > recorded.measure * slack:
        return f"it was {shown(recorded.measure)}"
    return None


def _had_collapsed(now: Movement, entries: Sequence[KnownFinding]) -> bool:
    """A version 1 entry is of this collapse if the same things moved, and further than mere settling takes them."""
    moved = next((entry for entry in entries if entry.rule == drift.RULE.name), None)
    if moved is None or moved.collapsed is not None:
        return any(entry.collapsed for entry in entries)
    displacing = (overlap.RULE.name, floating.RULE.name)
    settling = now.harmless_drop + sum(entry.measure or 0 for entry in entries if entry.rule in displacing)
    known = len(now.tumbled.intersection(moved.objects))
    return known >= max(2, len(now.tumbled) / 2) and (moved.measure or 0) > settling

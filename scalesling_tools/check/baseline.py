"""Which findings a baseline already knows, and which are new or worse."""

import re
from collections.abc import Sequence
from dataclasses import replace

from scalesling_tools.model.finding import LEVEL_WIDE_RULES, Finding, Movement, Severity
from scalesling_tools.model.numbers import shown
from scalesling_tools.readers.baseline import KnownFinding

# These concern no object, so their message tells one from another.
_BY_MESSAGE = ("invalid-level", "nonstandard-file")
# Stars that come within reach have improved.
_IMPROVES_ON = {"stars-stale": "stars-unreachable"}
# How much a measure may grow and still be the same: a simulation's varies between machines, geometry's does not.
_SIMULATED_SLACK = 1.1
_EXACT_SLACK = 1.001
_CAUSES = ("overlap", "floating", "unsupported", "drift")
_NEVER_RECORDED = "not-checked"


def entries_for(findings: Sequence[Finding]) -> list[KnownFinding]:
    """Sorted, so that moving lines in a level leaves the baseline as it was."""
    collapsed = any(finding.movement and finding.movement.collapsed for finding in findings)
    entries = [_entry(found)._replace(collapsed=collapsed) for found in findings if found.rule != _NEVER_RECORDED]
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
        now = _entry(finding)
        keys = _key(now), _key(now._replace(rule=_IMPROVES_ON.get(now.rule, now.rule)))
        matches = next((unused[key] for key in keys if unused.get(key)), None)
        if _follows_from(finding, entries):
            if matches:
                matches.pop()
            continue
        if not matches or finding.rule == _NEVER_RECORDED:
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
    subject = (re.sub(r"line \d+", "line", finding.message),) if finding.rule in _BY_MESSAGE else finding.identities
    return KnownFinding(finding.rule, finding.severity, tuple(sorted(subject)), finding.measure)


def _key(entry: KnownFinding) -> tuple[object, ...]:
    return (entry.rule,) if entry.rule in LEVEL_WIDE_RULES else (entry.rule, *sorted(entry.objects))


def _follows_from(finding: Finding, entries: Sequence[KnownFinding]) -> bool:
    """Whether it is a movement that the recorded faults account for, and that no measure can be compared with."""
    movement = finding.movement
    if movement is None:
        return False
    if movement.collapsed:
        # A collapse ends differently after any small change.
        return _had_collapsed(movement, entries)
    # Version 1 did not see the swaying that a recorded fault sets off.
    released_fault = any(entry.collapsed is None and entry.rule in _CAUSES for entry in entries)
    return released_fault and (finding.measure is None or not movement.ended_away)


def _worsening(finding: Finding, recorded: KnownFinding) -> str | None:
    if finding.severity is Severity.ERROR and recorded.severity is Severity.WARNING:
        return "it was a warning"
    objects, measure, slack = set(finding.identities), finding.measure, _EXACT_SLACK
    if movement := finding.movement:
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
    drift = next((entry for entry in entries if entry.rule == "drift"), None)
    if drift is None or drift.collapsed is not None:
        return any(entry.collapsed for entry in entries)
    settling = now.harmless_drop + sum(entry.measure or 0 for entry in entries if entry.rule in ("overlap", "floating"))
    known = len(now.tumbled.intersection(drift.objects))
    return known >= max(2, len(now.tumbled) / 2) and (drift.measure or 0) > settling

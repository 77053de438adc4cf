"""Merges findings that have one cause, within a level and across levels, so that people are told once."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from pathlib import PurePath

from scalesling_tools.model.evidence import Movement, Remark
from scalesling_tools.model.finding import Finding, Severity
from scalesling_tools.model.report import Report
from scalesling_tools.model.wording import listed
from scalesling_tools.rules.registry import RULES
from scalesling_tools.rules.rule import Concern

# In fewer levels than this, a message for each is still short to read.
_LEAST_COPIES, _LEAST_SLIGHT = 3, 5


def by_cause(report: Report) -> list[list[Finding]]:
    """Group a report's findings, one group for each message. A redundant finding joins the one that it repeats."""
    groups: dict[object, list[Finding]] = {}
    for rank, finding in enumerate(report.findings):
        groups.setdefault(finding.shared_cause or rank, []).append(finding)
    kept: list[list[Finding]] = []
    for group in groups.values():
        first = group[0]
        told = (
            [kept_group for kept_group in kept if kept_group[0].severity in (Severity.ERROR, first.severity)]
            if first.is_echo
            else []
        )
        if not told:
            kept.append(group)
        elif same := next((kept_group for kept_group in told if {*kept_group[0].objects} & {*first.objects}), None):
            same += group
    return kept


def messages(report: Report) -> list[Finding]:
    """A report's findings as people see them: those that share a cause become one."""
    told: list[Finding] = []
    for first, *_ in by_cause(report):
        if shared := first.shared_cause:
            place = first.shared_place._asdict() if first.shared_place else {}
            first = replace(first, message=shared.message, cure=shared.cure, **place)
        told.append(first)
    return told


def said_once(reports: Sequence[Report], verbose: bool = False) -> list[list[Finding]]:
    """Each report's messages, less those that another level shares. A shared one names the levels that have it."""
    told = _merged(reports, [messages(report) for report in reports], _shared_key, 1, _with_levels)
    if not verbose:
        told = _merged(reports, told, _copy_key, _LEAST_COPIES, _with_copies)
        told = _merged(reports, told, _slight_key, _LEAST_SLIGHT, _with_other_slight_levels, worst_tells=True)
    return told


def _merged(
    reports: Sequence[Report],
    findings: Sequence[Sequence[Finding]],
    key_of: Callable[[Report, Finding], Hashable],
    least: int,
    reworded: Callable[[Finding, Sequence[Report], int], Finding],
    worst_tells: bool = False,
) -> list[list[Finding]]:
    """Merge findings across levels.

    Where `least` levels have findings with one key, only the first level, or the worst, keeps its own.
    """
    keyed = [
        (key_of(report, finding) or (rank, id(finding)), rank, finding)
        for rank, report in enumerate(reports)
        for finding in findings[rank]
    ]
    groups: dict[Hashable, dict[int, Finding]] = {}
    for key, rank, finding in keyed:
        groups.setdefault(key, {}).setdefault(rank, finding)
    ranks_of = {key: _worst_first(group) if worst_tells else list(group) for key, group in groups.items()}
    merged: list[list[Finding]] = [[] for _ in reports]
    for key, rank, finding in keyed:
        ranks = ranks_of[key]
        if len(ranks) < least:
            merged[rank].append(finding)
        elif ranks[0] == rank:
            merged[rank].append(reworded(finding, [reports[other] for other in ranks], len(reports)))
    return merged


def _worst_first(group: dict[int, Finding]) -> list[int]:
    return sorted(group, key=lambda rank: -(group[rank].measure or 0))


def _copy_key(report: Report, finding: Finding) -> Hashable:
    """A key that is equal for a fault that was copied with its scene."""
    message = finding.message.replace(PurePath(report.path).stem, "")
    return report.from_editor and (finding.rule, finding.severity, finding.line, message)


def _with_copies(finding: Finding, levels: Sequence[Report], total: int) -> Finding:
    return replace(finding, message=f"{finding.message} (the same, at this line, in {_others(levels)})")


def _slight_key(report: Report, finding: Finding) -> Hashable:
    is_slight = isinstance(finding.evidence, Movement) and finding.evidence.is_slight
    return is_slight and report.from_editor and finding.severity is Severity.WARNING


def _with_other_slight_levels(finding: Finding, levels: Sequence[Report], total: int) -> Finding:
    return replace(finding, message=f"{finding.message} (less in {_others(levels)}; --verbose shows each)")


def _others(levels: Sequence[Report]) -> str:
    return f"{len(levels) - 1} more levels: {listed(PurePath(level.path).stem for level in levels[1:])}"


def _shared_key(report: Report, finding: Finding) -> Hashable:
    """A key that is equal for two levels' findings if one edit cures both. None for a level's own finding."""
    if finding.is_shared:
        return finding.path, finding.line, finding.column, finding.rule, finding.shared_cause and finding.message
    if isinstance(finding.evidence, Remark) and finding.evidence.project_cause:
        return finding.evidence.project_cause
    if RULES[finding.rule].concern is Concern.FILE and finding.path != report.path:
        return finding.path, finding.line, finding.rule, finding.severity
    if home := finding.home:
        return home.path, home.line, finding.rule, finding.severity, f"{finding.measure or 0:.2g}"
    return None


def _with_levels(finding: Finding, levels: Sequence[Report], total: int) -> Finding:
    """The finding, with its message naming the levels that have it."""
    if names := [level.fragment for level in levels if level.from_game and level.fragment]:
        which = f"level {names[0]}" if len(names) == 1 else f"levels {listed(names)}"
        return replace(
            finding, message=f"in {f'all {total} levels' if len(names) == total > 2 else which}, {finding.message}"
        )
    if len(levels) == 1:
        return finding
    which = listed(level.fragment or PurePath(level.path).stem for level in levels)
    place = finding.home._asdict() if finding.home and not finding.is_shared else {}
    return replace(finding, message=f"{finding.message} (in {len(levels)} levels: {which})", **place)

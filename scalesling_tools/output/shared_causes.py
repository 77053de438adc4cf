"""Merges findings that have one cause, within a level and across levels, so that people are told once."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath

from scalesling_tools.model.evidence import Remark
from scalesling_tools.model.finding import Finding, Severity
from scalesling_tools.model.report import Report
from scalesling_tools.model.wording import listed
from scalesling_tools.rules.registry import RULES
from scalesling_tools.rules.rule import Concern


def by_cause(report: Report) -> list[list[Finding]]:
    """A group for each message. An echo goes with the finding about the same object, if there is one."""
    groups: dict[object, list[Finding]] = {}
    for rank, finding in enumerate(report.findings):
        groups.setdefault(finding.shared_cause or rank, []).append(finding)
    kept: list[list[Finding]] = []
    for group in groups.values():
        first = group[0]
        told = [each for each in kept if each[0].severity in (Severity.ERROR, first.severity)] if first.is_echo else []
        if not told:
            kept.append(group)
        elif same := next((each for each in told if {*each[0].objects} & {*first.objects}), None):
            same += group
    return kept


def messages(report: Report) -> list[Finding]:
    """What people are told: for findings that share a cause, one message, on the line that it is about."""
    told: list[Finding] = []
    for first, *_ in by_cause(report):
        if shared := first.shared_cause:
            place = first.shared_place._asdict() if first.shared_place else {}
            first = replace(first, message=shared.message, cure=shared.cure, **place)
        told.append(first)
    return told


def said_once(reports: Sequence[Report]) -> Iterator[list[Finding]]:
    """Each report's messages, less those that an earlier level shares. A shared one names the levels that have it."""
    keyed = [[(_shared_key(report, finding), finding) for finding in messages(report)] for report in reports]
    users: dict[Hashable, list[Report]] = {}
    for report, pairs in zip(reports, keyed, strict=True):
        for key in dict.fromkeys(key for key, _ in pairs if key):
            users.setdefault(key, []).append(report)
    for report, pairs in zip(reports, keyed, strict=True):
        sharing = ((finding, users.get(key, [report])) for key, finding in pairs)
        yield [_with_levels(finding, levels, len(reports)) for finding, levels in sharing if levels[0] is report]


def _shared_key(report: Report, finding: Finding) -> Hashable:
    """The same for two levels' findings if one edit cures both. None for a finding that is the level's own."""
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
    """The line alone does not say which levels a finding is in, if it is shared or comes from a running game."""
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

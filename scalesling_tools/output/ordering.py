"""Orders and words findings for the CI formats."""

from collections.abc import Sequence

from scalesling_tools.model.finding import Finding, Severity
from scalesling_tools.model.report import Report
from scalesling_tools.output.escaping import inert
from scalesling_tools.rules.registry import RANKS, RULES

Located = tuple[Report, Finding]


def subjects(finding: Finding) -> list[str]:
    """What tells a finding from the others of its rule, wherever its lines move and whatever it measures."""
    return [] if RULES[finding.rule].level_wide else sorted(finding.identities)


def all_findings(reports: Sequence[Report]) -> list[Located]:
    return [(report, finding) for report in reports for finding in report.findings]


def worst_first(reports: Sequence[Report]) -> list[Located]:
    """Errors before warnings, causes before effects, and then the largest."""

    def badness(located: Located) -> tuple[bool, int, float]:
        finding = located[1]
        return finding.severity is not Severity.ERROR, RANKS[finding.rule], -(finding.measure or 0)

    return sorted(all_findings(reports), key=badness)


def full_message(report: Report, finding: Finding) -> str:
    """For a format that shows each finding on its own: the message, the cure, and what becomes of the level."""
    said = f"{finding.message}. Cure: {finding.cure}" if finding.cure else finding.message
    if report.outcome and RULES[finding.rule].implies_motion and not finding.tells_outcome:
        said += f". The level {report.outcome}"
    return inert(said)


def end_column(finding: Finding) -> int:
    """The column just after the finding's end, on its first line."""
    return finding.column + max(1, finding.excerpt.end - finding.excerpt.start)

"""Findings for people: the place, the source line, the measurement and the cure."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.text import Text

from scalesling_tools.model.finding import Finding, Severity
from scalesling_tools.model.report import Report
from scalesling_tools.reporting.escaping import inert
from scalesling_tools.reporting.text_tables import table_lines

_STYLES = {Severity.ERROR: "bold red", Severity.WARNING: "bold yellow"}


def text_lines(reports: Sequence[Report]) -> Iterator[Text]:
    for report in reports:
        yield from table_lines(report)
        shown_lines: set[tuple[int, int]] = set()
        findings = messages(report)
        for finding in findings:
            place = finding.line, finding.column
            yield from _finding_lines(report.path, finding, with_source=place not in shown_lines)
            shown_lines.add(place)
        if findings:
            yield Text()
    yield _summary(reports)


def messages(report: Report) -> list[Finding]:
    """The findings that get a message: of those that share a cause, the first."""
    first = {(finding.shared_cause or rank): finding for rank, finding in reversed(list(enumerate(report.findings)))}
    chosen = set(map(id, first.values()))
    return [finding for finding in report.findings if id(finding) in chosen]


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _finding_lines(path: str, finding: Finding, with_source: bool) -> Iterator[Text]:
    style = _STYLES[finding.severity]
    said = finding.shared_cause or finding
    yield Text.assemble(
        (f"{inert(path)}:{finding.line}:{finding.column}:", "bold"),
        " ",
        (f"{finding.severity}[{finding.rule}]", style),
        f": {inert(said.message)}",
    )
    gutter = " " * max(4, len(str(finding.line)) + 1)
    text, start, end = finding.excerpt
    if with_source and text.strip():
        before, meant, after = (
            inert(part.replace("\t", "    ")) for part in (text[:start], text[start:end], text[end:])
        )
        yield Text.assemble((f"{finding.line:>{len(gutter)}} | ", "blue"), before, meant, after)
        yield Text.assemble((f"{gutter} | ", "blue"), " " * cell_len(before), ("^" * max(1, cell_len(meant)), style))
    if said.cure:
        yield Text.assemble((f"{gutter} = ", "blue"), ("cure", "bold"), f": {inert(said.cure)}")


def _summary(reports: Sequence[Report]) -> Text:
    severities = [finding.severity for report in reports for finding in messages(report)]
    checked = f"Checked {counted(len(reports), 'level')}: "
    if not severities:
        return Text.assemble(checked, ("no problems", "bold green"), ".")
    counts = [
        Text(counted(severities.count(severity), severity), _STYLES[severity])
        for severity in Severity
        if severity in severities
    ]
    affected = sum(bool(report.findings) for report in reports)
    return Text.assemble(checked, Text(" and ").join(counts), f" in {counted(affected, 'level')}.")

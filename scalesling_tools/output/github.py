"""GitHub Actions: annotations on the lines of a pull request, and the step summary."""

from collections.abc import Sequence

from scalesling_tools.model.report import Report
from scalesling_tools.output.escaping import as_markdown, inert
from scalesling_tools.output.ordering import end_column, full_message, worst_first
from scalesling_tools.output.solutions import solution_sentences
from scalesling_tools.output.text import outcome_lines, summary

# GitHub cuts a message at 4,096 characters, and drops a summary over 1 MiB.
_LONGEST_MESSAGE = 4000
_SUMMARY_ROWS = 200
_LONGEST_CELL = 400


def annotations(reports: Sequence[Report]) -> str:
    return "".join(
        f"::{finding.severity} file={_property(finding.path)},line={finding.line},endLine={finding.line},"
        f"col={finding.column},endColumn={end_column(finding) - 1},title={_property(f'scalesling {finding.rule}')}"
        f"::{_data(full_message(report, finding)[:_LONGEST_MESSAGE])}\n"
        for report, finding in worst_first(reports)
    )


def step_summary(reports: Sequence[Report]) -> str:
    lines = ["### scalesling", "", " ".join(line.plain for line in (summary(reports), *outcome_lines(reports))), ""]
    if solved := [report for report in reports if report.solution][:_SUMMARY_ROWS]:
        wins = (f"{report.address}: {' '.join(solution_sentences(report)[:1])}" for report in solved)
        lines += [*(f"- {as_markdown(text[:_LONGEST_CELL])}" for text in wins), ""]
    if findings := worst_first(reports):
        lines += ["| where | severity | rule | finding |", "|---|---|---|---|"]
        for report, finding in findings[:_SUMMARY_ROWS]:
            where, said = (as_markdown(text[:_LONGEST_CELL]) for text in (finding.path, full_message(report, finding)))
            lines.append(f"| {where}:{finding.line} | {finding.severity} | `{finding.rule}` | {said} |")
        if len(findings) > _SUMMARY_ROWS:
            lines += ["", f"{len(findings) - _SUMMARY_ROWS} more are in the log."]
    return "\n".join([*lines, "", ""])


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return inert(_data(text).replace(":", "%3A").replace(",", "%2C"))

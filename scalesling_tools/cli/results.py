"""Publishes a run's reports: applies the baseline, writes the chosen format, and picks the exit code."""

import os
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NoReturn

import typer
from rich.text import Text

from scalesling_tools.cli import terminal
from scalesling_tools.cli.exits import ExitCode, exit_code_for
from scalesling_tools.cli.options import Output, OutputFormat, Selection, installed_version
from scalesling_tools.files.paths import path_from
from scalesling_tools.files.saving import write_result
from scalesling_tools.model.errors import RunError
from scalesling_tools.model.report import Report
from scalesling_tools.output.json_report import render_json
from scalesling_tools.output.solutions import solution_lines
from scalesling_tools.output.text import summary, text_lines
from scalesling_tools.project.baseline_file import Baseline
from scalesling_tools.project.discovery import git
from scalesling_tools.rules.rule import Family

_MOST_MENTIONED = 10
_WITH_SUMMARY = (OutputFormat.TEXT, OutputFormat.JSON, OutputFormat.GITHUB)


class Results:
    """Publishes one run's reports. Create it before checking, so that a bad baseline stops the run at once."""

    def __init__(self, family: Family, selection: Selection, output: Output) -> None:
        self._family, self._selection, self._output = family, selection, output
        if output.write_baseline and (selection.changed_since or selection.only_levels or selection.is_narrowed):
            raise RunError(
                "--write-baseline records every level, so it cannot go with --changed-since, --only-levels or --level"
            )
        self._baseline = None if output.write_baseline else selection.known_findings()

    def publish(self, reports: Sequence[Report], diff: bytes | None = None) -> ExitCode:
        """Write the reports, and return the exit code.

        A diff takes the place of the text report, which then goes to standard error.
        """
        baseline, destination = self._baseline, self._output.output
        reports, passed_over = self._selection.sifted(reports)
        lines = partial(text_lines, passed_over=passed_over, verbose=self._selection.verbose)
        if self._output.write_baseline:
            baseline = Baseline.write(self._output.write_baseline, reports)
            terminal.print_note(f"findings recorded in {baseline.path}: {sum(map(len, baseline.entries.values()))}")
        if baseline:
            reports, outdated = baseline.apply(reports, self._family, not self._selection.is_narrowed)
            for what in outdated[:_MOST_MENTIONED]:
                terminal.print_note(f"{baseline.path}: an entry no longer applies: {what}")
            if outdated:
                terminal.print_note(f"{len(outdated)} stale in the baseline; --write-baseline drops them")

        if self._output.format is not OutputFormat.TEXT:
            send(self._rendered(reports, passed_over, lines(reports)), destination)
        elif diff is not None:
            send(diff, destination)
            terminal.print_lines(lines(reports), stderr=True)
        elif destination:
            send(plain_text(lines(reports)), destination)
        else:
            terminal.print_lines(lines(reports))
        # Some formats have no place to say that a run was cut short, or saw only one level.
        unsaid = self._output.format not in _WITH_SUMMARY and any(
            report.cut_short or report.only_opening for report in reports
        )
        if self._output.format not in _WITH_SUMMARY:
            terminal.print_lines((line for report in reports for line in solution_lines(report)), stderr=True)
        if unsaid or (destination and diff is None):
            terminal.print_lines([summary(reports)], stderr=True)
        return exit_code_for(reports, self._selection.strict)

    def _rendered(self, reports: Sequence[Report], passed_over: Sequence[Report], lines: Iterable[Text]) -> str:
        if self._output.format is OutputFormat.JSON:
            return render_json(reports, self._family is Family.BODIES, passed_over)
        from scalesling_tools.output import github, gitlab, junit, sarif  # Only CI pays for loading these.

        rooted = from_repository_root(reports)
        match self._output.format:
            case OutputFormat.SARIF:
                return sarif.render_sarif(rooted, installed_version())
            case OutputFormat.JUNIT:
                return junit.render_junit(rooted, self._selection.strict)
            case OutputFormat.GITLAB:
                return gitlab.render_gitlab(rooted)
        add_to_step_summary(github.step_summary(rooted))
        # GitHub shows only ten annotations of a kind, so the log gets the whole list too.
        return github.annotations(rooted) + plain_text(lines)


def finish_picture(output: Path, content: bytes, reports: Sequence[Report], selection: Selection) -> NoReturn:
    write_result(output, content)
    terminal.print_lines(line for report in reports for line in solution_lines(report))
    terminal.print_lines([summary(reports)])
    terminal.print_note(f"wrote {output}")
    raise typer.Exit(exit_code_for(reports, selection.strict))


def send(content: str | bytes, destination: Path | None) -> None:
    """Write results to a file, or else to standard output."""
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    if destination:
        write_result(destination, data)
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write(data)


def add_to_step_summary(markdown: str) -> None:
    """Append to GitHub's step summary. Does nothing outside GitHub Actions."""
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with Path(path).open("a", encoding="utf-8") as file:
                file.write(markdown)
        except OSError as failure:
            terminal.print_note(f"cannot write the step summary to {path}: {failure.strerror}")


def from_repository_root(reports: Sequence[Report]) -> list[Report]:
    """The same reports, with their paths as CI services want them."""
    root = git.repository_root(Path.cwd()) or Path.cwd()
    return [_from_root(root, report) for report in reports]


def _from_root(root: Path, report: Report) -> Report:
    paths = {path: path_from(root, path) for path in {report.path, *(finding.path for finding in report.findings)}}
    findings = tuple(replace(finding, path=paths[finding.path]) for finding in report.findings)
    return replace(report, path=paths[report.path], findings=findings)


def plain_text(lines: Iterable[Text]) -> str:
    return "".join(f"{line.plain}\n" for line in lines)

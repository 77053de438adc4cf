"""Reading, writing and applying a baseline, whose paths run from its own folder."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from scalesling_tools.check.baseline import against_baseline, entries_for
from scalesling_tools.cli import terminal
from scalesling_tools.cli.exits import RunError
from scalesling_tools.model.errors import ConfigError
from scalesling_tools.model.finding import UNWAIVABLE
from scalesling_tools.model.report import Report
from scalesling_tools.project.atomic_files import write_result
from scalesling_tools.project.git import relative_to
from scalesling_tools.readers.baseline import KnownFinding, baseline_document, load_baseline
from scalesling_tools.reporting.escaping import as_json
from scalesling_tools.rules.registry import FAMILIES, Family

_MOST_MENTIONED = 10


@dataclass(frozen=True)
class Baseline:
    path: Path
    entries: Mapping[str, Sequence[KnownFinding]]

    @staticmethod
    def read(path: Path) -> "Baseline":
        return Baseline(path, load_baseline(path))

    @staticmethod
    def write(path: Path, reports: Sequence[Report]) -> "Baseline":
        if path.is_file() and path.stat().st_size:
            try:
                load_baseline(path)
            except ConfigError as failure:
                if '"baseline"' not in path.read_text(errors="replace"):
                    raise RunError(f"{path} exists and is not a baseline, so it was left alone") from failure
        entries = {_key(path, report.path): entries_for(report.findings) for report in reports}
        write_result(path, as_json(baseline_document(entries)).encode())
        terminal.print_note(f"findings recorded in {path}: {sum(map(len, entries.values()))}")
        return Baseline(path, entries)

    def excuse(self, report: Report) -> tuple[Report, list[KnownFinding]]:
        """The report without its known findings, and the entries that it did not need."""
        findings, unused = against_baseline(report.findings, self.entries.get(_key(self.path, report.path), ()))
        return replace(report, findings=tuple(findings), baselined=len(report.findings) - len(findings)), unused

    def apply(self, reports: Sequence[Report], family: Family) -> list[Report]:
        """Take away what is known, and mention the entries that no longer apply."""
        looked_for = {rule.name for rule in FAMILIES[family]} - ({"overlap"} if family is Family.SUPPORTS else set())
        checked = {_key(self.path, report.path) for report in reports}
        outdated = [
            f"{name} (the file is gone)"
            for name in self.entries
            if name not in checked and not (self.path.parent / name).exists()
        ]
        filtered = []
        for report in reports:
            excused, unused = self.excuse(report)
            filtered.append(excused)
            if not any(finding.rule in UNWAIVABLE for finding in report.findings):
                outdated += [_described(report.path, entry) for entry in unused if entry.rule in looked_for]
        for what in outdated[:_MOST_MENTIONED]:
            terminal.print_note(f"{self.path}: an entry no longer applies: {what}")
        if outdated:
            terminal.print_note(f"{len(outdated)} stale in the baseline; --write-baseline drops them")
        return filtered


def _key(baseline: Path, level: str) -> str:
    return relative_to(baseline.parent.resolve(), os.path.realpath(level)).as_posix()


def _described(path: str, entry: KnownFinding) -> str:
    return f"{entry.rule} in {path}" + (f" ({', '.join(entry.objects[:2])})" if entry.objects else "")

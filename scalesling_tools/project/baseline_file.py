"""Reads, writes and applies a baseline file. Its paths are relative to its own folder."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from scalesling_tools.files.paths import relative_to
from scalesling_tools.files.saving import write_result
from scalesling_tools.model.errors import ConfigError, RunError
from scalesling_tools.model.report import Report
from scalesling_tools.output.escaping import as_json
from scalesling_tools.rules.registry import RULE_NAMES, RULES
from scalesling_tools.rules.rule import Concern, Family
from scalesling_tools.verdict.baseline import against_baseline, entries_for
from scalesling_tools.verdict.baseline_format import KnownFinding, baseline_document, load_baseline


@dataclass(frozen=True)
class Baseline:
    """A baseline file and its entries."""

    path: Path
    entries: Mapping[str, Sequence[KnownFinding]]

    @staticmethod
    def read(path: Path) -> "Baseline":
        return Baseline(path, load_baseline(path, RULE_NAMES))

    @staticmethod
    def write(path: Path, reports: Sequence[Report]) -> "Baseline":
        if path.is_file() and path.stat().st_size:
            try:
                load_baseline(path, RULE_NAMES)
            except ConfigError as failure:
                if '"baseline"' not in path.read_text(errors="replace"):
                    raise RunError(f"{path} exists and is not a baseline, so it was left alone") from failure
        entries = {_key(path, report): entries_for(report) for report in reports}
        write_result(path, as_json(baseline_document(entries)).encode())
        return Baseline(path, entries)

    def excuse(self, report: Report) -> tuple[Report, list[KnownFinding]]:
        """The report without its known findings, and the entries that it did not need."""
        findings, unused = against_baseline(report, self.entries.get(_key(self.path, report), ()))
        return replace(report, findings=tuple(findings), baselined=len(report.findings) - len(findings)), unused

    def apply(self, reports: Sequence[Report], family: Family, whole_files: bool) -> tuple[list[Report], list[str]]:
        """The reports without what is known, and the entries that no longer apply, in words."""
        looked_for = {
            name for name, rule in RULES.items() if rule.runs_in(family) and family not in rule.partial_checks
        }
        checked = {_key(self.path, report) for report in reports}
        files = {name.partition("#")[0] for name in checked if whole_files}
        outdated = [
            f"{name} (the {'level' if name.partition('#')[0] in files else 'file'} is gone)"
            for name in self.entries
            if name not in checked and (name.partition("#")[0] in files or not self._has_file(name))
        ]
        filtered = []
        for report in reports:
            excused, unused = self.excuse(report)
            filtered.append(excused)
            if not any(RULES[finding.rule].concern is Concern.CHECKING for finding in report.findings):
                outdated += [_described(report.address, entry) for entry in unused if entry.rule in looked_for]
        return filtered, outdated

    def _has_file(self, name: str) -> bool:
        return any((self.path.parent / form).exists() for form in (name, name.partition("#")[0]))


def _key(baseline: Path, report: Report) -> str:
    path = relative_to(baseline.parent.resolve(), os.path.realpath(report.path)).as_posix()
    return replace(report, path=path).address


def _described(path: str, entry: KnownFinding) -> str:
    return f"{entry.rule} in {path}" + (f" ({', '.join(entry.objects[:2])})" if entry.objects else "")

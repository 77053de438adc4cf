"""How a run ends."""

from collections.abc import Sequence
from enum import IntEnum

from scalesling_tools.model.report import Report


class ExitCode(IntEnum):
    PASSED = 0
    LEVEL_FAILED = 1
    RUN_FAILED = 2
    INTERRUPTED = 130


def verdict(reports: Sequence[Report], strict: bool) -> ExitCode:
    failed = any(report.findings if strict else not report.ok for report in reports)
    failed |= any(report.solution and not report.solution.won for report in reports)
    return ExitCode.LEVEL_FAILED if failed else ExitCode.PASSED

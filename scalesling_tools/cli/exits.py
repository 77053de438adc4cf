"""Exit codes, and the signals that end a run."""

import signal
from collections.abc import Sequence
from enum import IntEnum

from scalesling_tools.model.report import Report


class ExitCode(IntEnum):
    PASSED = 0
    LEVEL_FAILED = 1
    RUN_FAILED = 2
    INTERRUPTED = 130


def exit_code_for(reports: Sequence[Report], strict: bool) -> ExitCode:
    failed = any(report.findings if strict else not report.ok for report in reports)
    failed |= any(report.solution and not report.solution.won for report in reports)
    return ExitCode.LEVEL_FAILED if failed else ExitCode.PASSED


def interrupt_on_signals() -> None:
    """Treat each signal that ends a process as Ctrl-C, so that a running game is stopped and its copy removed."""
    endings = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, name)]

    def interrupt(*_: object) -> None:
        # A second signal would cut the clean-up short.
        for ending in endings:
            signal.signal(ending, signal.SIG_IGN)
        raise KeyboardInterrupt

    for ending in endings:
        # Under `nohup`, a hang-up is meant to be ignored.
        if signal.getsignal(ending) is not signal.SIG_IGN:
            signal.signal(ending, interrupt)

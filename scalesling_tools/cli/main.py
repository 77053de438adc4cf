"""The `scalesling` command."""

import errno
import io
import os
import sys

from scalesling_tools.cli import terminal
from scalesling_tools.cli.commands import app_for
from scalesling_tools.cli.exits import ExitCode
from scalesling_tools.model.errors import ConfigError, IncompleteError, RunError
from scalesling_tools.project.workers import stop_workers


def _is_closed_pipe(failure: Exception) -> bool:
    """Windows reports a write to a closed pipe as an invalid argument, with no file name."""
    if sys.platform == "win32" and isinstance(failure, OSError):
        return failure.errno in (errno.EPIPE, errno.EINVAL) and failure.filename is None
    return isinstance(failure, BrokenPipeError)


def main() -> None:
    # NumPy arrives with the solver, and would start a thread for each processor that nothing here uses.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write to a pipe or a file in its legacy code page.
            is_legacy = sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ
            stream.reconfigure(encoding="utf-8" if is_legacy else None, errors="backslashreplace")
    try:
        try:
            app_for(sys.argv[1:])(prog_name="scalesling")
        finally:
            stop_workers()
            sys.stdout.flush()
    except Exception as failure:
        if _is_closed_pipe(failure):
            # The reader has gone, as `head` does. Python would complain again when it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(ExitCode.LEVEL_FAILED)
        if os.environ.get("SCALESLING_TRACEBACK"):
            raise
        expected = isinstance(failure, RunError | ConfigError | OSError)
        message = str(failure) if expected else f"internal error: {failure!r}. This is a bug in scalesling"
        terminal.print_error(message, failure.lines if isinstance(failure, IncompleteError) else ())
        sys.exit(ExitCode.RUN_FAILED)

"""The `scalesling` command."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

import typer

from scalesling_tools.cli import terminal
from scalesling_tools.cli.check import check
from scalesling_tools.cli.commands import app_for
from scalesling_tools.cli.exits import ExitCode
from scalesling_tools.cli.options import Output, OutputFormat, Selection
from scalesling_tools.model.errors import ConfigError, IncompleteError, RunError
from scalesling_tools.project.workers import stop_workers


def _usual_check(arguments: Sequence[str]) -> tuple[Selection, Output] | None:
    """What a hook runs on every commit, to which Typer's parser would add a quarter. Anything else is left to that."""
    # On Windows, Typer also expands the wildcards that the shell does not.
    if arguments[:1] != ["check"] or "--" in arguments or os.name == "nt":
        return None
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("--format", type=OutputFormat, default=OutputFormat.TEXT)
    for flag in ("--only-levels", "--strict"):
        parser.add_argument(flag, action="store_true")
    with suppress(argparse.ArgumentError):
        given, paths = parser.parse_known_args(arguments[1:])
        if not any(each.startswith("-") for each in paths):
            return Selection(paths, only_levels=given.only_levels, strict=given.strict), Output(given.format)
    return None


def _run(arguments: Sequence[str]) -> None:
    usual = _usual_check(arguments)
    if usual is None:
        app_for(arguments)(prog_name="scalesling")
        return
    try:
        check(*usual)
    except typer.Exit as ending:
        sys.exit(ending.exit_code)
    except KeyboardInterrupt:
        sys.exit(ExitCode.INTERRUPTED)


def main() -> None:
    # NumPy arrives with the solver, and would start a thread for each processor that nothing here uses.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        try:
            _run(sys.argv[1:])
        finally:
            stop_workers()
            sys.stdout.flush()
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(ExitCode.LEVEL_FAILED)
    except Exception as failure:
        if os.environ.get("SCALESLING_TRACEBACK"):
            raise
        expected = isinstance(failure, RunError | ConfigError | OSError)
        message = str(failure) if expected else f"internal error: {failure!r}. This is a bug in scalesling"
        terminal.print_error(message, failure.lines if isinstance(failure, IncompleteError) else ())
        sys.exit(ExitCode.RUN_FAILED)

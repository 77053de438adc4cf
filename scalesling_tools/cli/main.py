"""The `scalesling` command."""

import io
import os
import sys

import typer

from scalesling_tools.cli import options, terminal
from scalesling_tools.cli.bodies import bodies
from scalesling_tools.cli.check import check
from scalesling_tools.cli.exits import ExitCode
from scalesling_tools.cli.explain import explain
from scalesling_tools.cli.fix import fix
from scalesling_tools.cli.init import init
from scalesling_tools.cli.overlaps import overlaps
from scalesling_tools.cli.render import render
from scalesling_tools.cli.report import report
from scalesling_tools.cli.schema import schema
from scalesling_tools.cli.settle import settle
from scalesling_tools.cli.solve import solve
from scalesling_tools.cli.stars import stars
from scalesling_tools.cli.supports import supports
from scalesling_tools.cli.watch import watch
from scalesling_tools.model.errors import ConfigError, IncompleteError, RunError
from scalesling_tools.project.workers import stop_workers

app = typer.Typer(name="scalesling", no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.callback()
def _root(version: options.Version = False) -> None:
    """Check that every fort is standing when the player arrives."""


for _command in (
    check,
    fix,
    watch,
    solve,
    overlaps,
    supports,
    settle,
    stars,
    bodies,
    render,
    report,
    init,
    explain,
    schema,
):
    app.command()(options.with_option_groups(_command))


def main() -> None:
    # NumPy arrives with the solver, and would start a thread for each processor that nothing here uses.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        try:
            app(prog_name="scalesling")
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

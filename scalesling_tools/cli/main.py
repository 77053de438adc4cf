"""The `scalesling` command."""

import io
import os
import sys

import typer

from scalesling_tools.cli import check as checking
from scalesling_tools.cli import fix as fixing
from scalesling_tools.cli import init as starting
from scalesling_tools.cli import options, reference, terminal
from scalesling_tools.cli import render as showing
from scalesling_tools.cli.exits import ExitCode, RunError
from scalesling_tools.model.errors import ConfigError
from scalesling_tools.project.workers import stop_workers

app = typer.Typer(name="scalesling", no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.callback()
def _root(version: options.Version = False) -> None:
    """Check that every fort is standing when the player arrives."""


for _command in (
    checking.check,
    fixing.fix,
    checking.overlaps,
    checking.supports,
    checking.settle,
    checking.stars,
    checking.bodies,
    showing.render,
    showing.report,
):
    app.command()(options.with_option_groups(_command))
app.command()(starting.init)
app.command()(reference.explain)
app.command()(reference.schema)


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
        terminal.print_error(str(failure) if expected else f"internal error: {failure!r}. This is a bug in scalesling")
        sys.exit(ExitCode.RUN_FAILED)

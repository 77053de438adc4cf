"""Every command, by the task that it serves. Each is the function of that name in the module of that name."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup

from scalesling_tools.cli import options

_BY_TASK = {
    "Check and repair": ("check", "fix", "watch", "solve"),
    "See it": ("render", "report", "diff"),
    "Measure one thing": ("overlaps", "supports", "settle", "stars", "bodies"),
    "Set up and look up": ("init", "explain", "schema"),
}
_NAMES = [name for names in _BY_TASK.values() for name in names]


class _Tasks(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, _NAMES))
        for task, names in _BY_TASK.items():
            with formatter.section(task):
                formatter.write_dl([(name.ljust(width), self.commands[name].get_short_help_str(200)) for name in names])


def _root(version: options.Version = False) -> None:
    """Check that every fort is standing when the player arrives."""


def app_for(arguments: Sequence[str]) -> typer.Typer:
    """Build the command-line app. Setting a command up takes time, so where one is named, it is the only one."""
    app = typer.Typer(
        name="scalesling", cls=_Tasks, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    app.callback()(_root)
    for name in [argument for argument in arguments[:1] if argument in _NAMES] or _NAMES:
        app.command()(options.with_option_groups(getattr(import_module(f"scalesling_tools.cli.{name}"), name)))
    return app

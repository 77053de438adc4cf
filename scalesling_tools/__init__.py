"""A level validator for physics-demolition games.

The names in `__all__` are the whole public API; docs/python-api.md describes them.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scalesling_tools.api import check_level, load_level, load_levels, parse_level
    from scalesling_tools.model.errors import ConfigError, LevelError
    from scalesling_tools.model.finding import Finding, Severity
    from scalesling_tools.model.level import Level
    from scalesling_tools.model.report import Report

__all__ = [
    "ConfigError",
    "Finding",
    "Level",
    "LevelError",
    "Report",
    "Severity",
    "check_level",
    "load_level",
    "load_levels",
    "parse_level",
]

_HOMES = ("api", "model.errors", "model.finding")


def __getattr__(name: str) -> object:
    """The API is loaded on first use, so that the command can set the process up before anything else."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    modules = (import_module(f"{__name__}.{home}") for home in _HOMES)
    return next(getattr(module, name) for module in modules if hasattr(module, name))

"""A level validator for physics-demolition games.

The names in `__all__` are the whole public API; docs/python-api.md describes them.
"""

from scalesling_tools.api import check_level, load_level, parse_level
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
    "parse_level",
]

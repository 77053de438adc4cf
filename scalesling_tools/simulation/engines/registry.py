"""Every engine. Each is slow to import, so it is named by its module."""

from importlib import import_module
from typing import cast

from scalesling_tools.simulation.engine import Engine

OWN = "own"
_MODULES = {OWN: "own"}


def engine_named(name: str) -> Engine:
    return cast(Engine, import_module(f"{__package__}.{_MODULES[name]}"))

"""`scalesling schema`."""

import sys
from typing import Annotated

import typer

from scalesling_tools.model.errors import RunError
from scalesling_tools.output.schemas import SCHEMAS, render_schema
from scalesling_tools.syntax.spelling import suggestion


def schema(
    name: Annotated[str, typer.Argument(autocompletion=lambda: list(SCHEMAS), help=", ".join(SCHEMAS))],
) -> None:
    """Print the JSON Schema of a level, a config, the JSON report or a recording."""
    if name not in SCHEMAS:
        raise RunError(f"unknown schema `{name}`; {suggestion(name, SCHEMAS)}")
    sys.stdout.write(render_schema(name))

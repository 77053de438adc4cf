"""The options that commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from scalesling_tools.formats.config import PRESETS
from scalesling_tools.formats.spelling import suggestion


class OutputFormat(StrEnum):
    TEXT = "text"
    JSON = "json"


def installed_version() -> str:
    from importlib.metadata import version  # Slow to import.

    return version("scalesling")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"scalesling {installed_version()}")
        raise typer.Exit


def _known_preset(name: str | None) -> str | None:
    if name is not None and name not in PRESETS:
        raise typer.BadParameter(f"unknown preset `{name}`; {suggestion(name, PRESETS)}")
    return name


Paths = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[PATHS]...",
        show_default=False,
        help="Files, folders, or - for standard input. Default: the config's levels, else levels/.",
    ),
]
ConfigFile = Annotated[
    Path | None,
    typer.Option("--config", metavar="FILE", help="Use this config, not the nearest scalesling.yaml."),
]
Preset = Annotated[
    str | None,
    typer.Option(
        "--preset",
        metavar="NAME",
        callback=_known_preset,
        autocompletion=lambda: PRESETS,
        help=f"The build that Science Birds XML is for: {', '.join(PRESETS)}.",
    ),
]
Format = Annotated[OutputFormat, typer.Option("--format", help="How to write the results.")]
Jobs = Annotated[
    int | None,
    typer.Option("--jobs", "-j", min=1, metavar="N", help="Worker processes. Default: as many as pay."),
]
Strict = Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")]
Version = Annotated[
    bool,
    typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version and exit."),
]

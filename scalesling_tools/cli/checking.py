"""The commands that check levels: `check`, and one for each family of rules."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from scalesling_tools.analysis.inspection import Inspection
from scalesling_tools.cli import options, terminal
from scalesling_tools.cli.discovery import Configs, Target, find_targets
from scalesling_tools.cli.exits import verdict
from scalesling_tools.cli.options import OutputFormat
from scalesling_tools.cli.workers import results_for
from scalesling_tools.formats.fields import LARGEST_NUMBER, SMALLEST_SIZE
from scalesling_tools.formats.shared_fields import MAX_SECONDS
from scalesling_tools.model.errors import LevelError
from scalesling_tools.model.report import Report
from scalesling_tools.reporting.json_report import render_json
from scalesling_tools.reporting.text import text_lines
from scalesling_tools.rules.registry import Family
from scalesling_tools.rules.runner import abandoned, run_rules, unreadable


def command_for(family: Family) -> Callable[..., None]:
    def command(
        paths: options.Paths = None,
        config: options.ConfigFile = None,
        preset: options.Preset = None,
        output_format: options.Format = OutputFormat.TEXT,
        jobs: options.Jobs = None,
        strict: options.Strict = False,
        version: options.Version = False,
    ) -> None:
        _run(family, paths, config, preset, output_format, jobs, strict, {})

    return command


def _up_to(most: float) -> Callable[[float | None], float | None]:
    def check(value: float | None) -> float | None:
        if value is not None and not SMALLEST_SIZE <= value <= most:
            raise typer.BadParameter(f"it must be above 0 and at most {most:,.0f}")
        return value

    return check


def settle(
    paths: options.Paths = None,
    seconds: Annotated[
        float | None,
        typer.Option(callback=_up_to(MAX_SECONDS), help="How long to simulate. Default: limits.seconds."),
    ] = None,
    max_drift: Annotated[
        float | None,
        typer.Option(callback=_up_to(LARGEST_NUMBER), help="The drift that passes. Default: limits.drift."),
    ] = None,
    config: options.ConfigFile = None,
    preset: options.Preset = None,
    output_format: options.Format = OutputFormat.TEXT,
    jobs: options.Jobs = None,
    strict: options.Strict = False,
    version: options.Version = False,
) -> None:
    """Simulate, and show how far and how every block moved."""
    limits = {key: value for key, value in (("seconds", seconds), ("drift", max_drift)) if value is not None}
    _run(Family.SETTLE, paths, config, preset, output_format, jobs, strict, limits)


def _run(
    family: Family,
    paths: list[str] | None,
    config: Path | None,
    preset: str | None,
    output_format: OutputFormat,
    jobs: int | None,
    strict: bool,
    limits: dict[str, float],
) -> None:
    targets = find_targets(paths or [], Configs(config), preset, limits)
    results = results_for(targets, partial(_report_on, family), _killed, jobs)
    reports = list(terminal.with_progress(results, len(targets), "Checking"))
    if output_format is OutputFormat.JSON:
        sys.stdout.write(render_json(reports, with_bodies=family is Family.BODIES))
    else:
        terminal.print_lines(text_lines(reports))
    raise typer.Exit(verdict(reports, strict))


def _report_on(family: Family, target: Target) -> Report:
    try:
        return run_rules(Inspection(target.load()), family)
    except LevelError as failure:
        return unreadable(failure)


def _killed(target: Target) -> Report:
    return abandoned(target.path, "the process that was checking this level died")

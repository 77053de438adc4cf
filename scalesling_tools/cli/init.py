"""`scalesling init`."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from scalesling_tools.cli import terminal
from scalesling_tools.cli.options import Selection
from scalesling_tools.config.config import CONFIG_NAME
from scalesling_tools.files.disk import read_source
from scalesling_tools.files.saving import write_result
from scalesling_tools.model.errors import ConfigError, RunError
from scalesling_tools.model.wording import counted
from scalesling_tools.output.escaping import inert


def init(
    files: Annotated[
        list[Path] | None, typer.Argument(help="Sample level files, or a folder. Default: this folder.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help=f"Replace an existing {CONFIG_NAME}.")] = False,
    run: Annotated[
        bool, typer.Option("--run", help="Start the game, and save how to open its levels. This runs its code.")
    ] = False,
) -> None:
    """Draft scalesling.yaml in this folder, from the game or from sample levels."""
    from scalesling_tools.project.discovery.drafts import draft_for  # Only `init` needs it.

    if os.path.lexists(CONFIG_NAME) and not force:
        if run:
            return _write_run_section()
        raise RunError(f"{CONFIG_NAME} already exists; pass --force to replace it")
    draft = draft_for(files or [Path()])
    write_result(Path(CONFIG_NAME), draft.text().encode())

    lines = [f"Wrote {CONFIG_NAME}. It guesses that:", *(f"  - {guess}" for guess in draft.guesses)]
    if draft.questions:
        lines += ["The files cannot say, so answer these in it:", *(f"  - {question}" for question in draft.questions)]
    lines.append(f"Then run `scalesling check{' --run' if 'run' in draft.top else ''}`.")
    terminal.print_lines(Text(inert(line)) for line in lines)
    return _write_run_section() if run else None


def _write_run_section() -> None:
    """Start the game, and save how its levels were entered under `run`. The rest of the config is left as it is."""
    from scalesling_tools.init.run_section import with_run_keys

    captures = [target.capture for target in Selection(run=True).targets([]) if target.capture]
    if not (keys := next((capture.found for capture in captures if capture.found), None)):
        failures = (capture.recording for capture in captures if not isinstance(capture.recording, str))
        if error := next((recording["error"] for recording in failures if "error" in recording), None):
            raise RunError(error["message"])
        return terminal.print_note("the config already reaches every level that was found")
    source = read_source(Path(CONFIG_NAME), ConfigError)
    write_result(Path(CONFIG_NAME), replace(source, text=with_run_keys(source, keys)).content)
    return terminal.print_lines(
        [Text(inert(f"Found {counted(len(captures), 'level')}, and wrote `run` in {CONFIG_NAME}."))]
    )

"""`scalesling init`."""

import os
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from scalesling_tools.cli import terminal
from scalesling_tools.config.config import CONFIG_NAME
from scalesling_tools.files.saving import write_result
from scalesling_tools.model.errors import RunError
from scalesling_tools.output.escaping import inert


def init(
    files: Annotated[
        list[Path] | None, typer.Argument(help="Sample level files, or a folder. Default: this folder.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help=f"Replace an existing {CONFIG_NAME}.")] = False,
) -> None:
    """Draft scalesling.yaml in this folder, from the game or from sample levels."""
    from scalesling_tools.project.discovery.drafts import draft_for  # Only `init` needs it.

    if os.path.lexists(CONFIG_NAME) and not force:
        raise RunError(f"{CONFIG_NAME} already exists; pass --force to replace it")
    draft = draft_for(files or [Path()])
    write_result(Path(CONFIG_NAME), draft.text().encode())

    lines = [f"Wrote {CONFIG_NAME}. It guesses that:", *(f"  - {guess}" for guess in draft.guesses)]
    if draft.questions:
        lines += ["The files cannot say, so answer these in it:", *(f"  - {question}" for question in draft.questions)]
    lines.append(f"Then run `scalesling check{' --run' * ('run' in draft.top)}`.")
    terminal.print_lines(Text(inert(line)) for line in lines)

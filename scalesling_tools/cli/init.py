"""`scalesling init`."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from scalesling_tools.check.configs import NO_CONFIG
from scalesling_tools.cli import terminal
from scalesling_tools.config.config import CONFIG_NAME
from scalesling_tools.model.errors import LevelError, RunError
from scalesling_tools.project.atomic_files import write_result
from scalesling_tools.project.paths import relative_to
from scalesling_tools.project.scenes import is_scene, project_around, scene_levels
from scalesling_tools.project.scripts import is_script
from scalesling_tools.reporting.escaping import inert
from scalesling_tools.syntax.decoding import read_source
from scalesling_tools.syntax.documents import KNOWN_SUFFIXES

_NOT_LEVELS = re.compile(rf"{CONFIG_NAME}|node_modules|dist|(?:package(?:-lock)?|[jt]sconfig.*)\.json|.*\.min\.js")


def init(
    files: Annotated[
        list[Path] | None, typer.Argument(help="Sample level files, or a folder. A Godot or Unity project needs none.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help=f"Replace an existing {CONFIG_NAME}.")] = False,
) -> None:
    """Draft scalesling.yaml in this folder from sample levels."""
    from scalesling_tools.drafting.config import draft_config, draft_for_scenes, suggest_engine  # Only `init` needs it.

    if os.path.lexists(CONFIG_NAME) and not force:
        raise RunError(f"{CONFIG_NAME} already exists; pass --force to replace it")
    if not (files or project_around(Path())):
        raise RunError("name some sample levels, or a folder of them")
    samples = sorted({relative_to(Path(), file) for path in files or [Path()] for file in _samples(path)})
    if not samples:
        raise RunError("no level found in what was named")
    try:
        scenes = all(map(is_scene, samples))
        draft = draft_for_scenes() if scenes else draft_config([read_source(path, LevelError) for path in samples])
        if (manifest := Path("package.json")).is_file():
            with suppress(LevelError):
                suggest_engine(draft, read_source(manifest, LevelError))
    except LevelError as failure:
        raise RunError(str(failure)) from None
    write_result(Path(CONFIG_NAME), draft.text().encode())

    lines = [f"Wrote {CONFIG_NAME}. It guesses that:", *(f"  - {guess}" for guess in draft.guesses)]
    if draft.questions:
        lines += ["The files cannot say, so answer these in it:", *(f"  - {question}" for question in draft.questions)]
    lines.append("Then run `scalesling check`.")
    terminal.print_lines(Text(inert(line)) for line in lines)


def _samples(path: Path) -> list[Path]:
    if not path.exists():
        raise RunError(f"{path}: no such file or folder")
    if not path.is_dir():
        return [path]
    files = [
        file
        for file in path.rglob("[!.]*")
        if file.suffix.lower() in KNOWN_SUFFIXES and not any(map(_NOT_LEVELS.fullmatch, file.relative_to(path).parts))
    ]
    return scene_levels(path, NO_CONFIG) or [file for file in files if not is_script(file)] or files

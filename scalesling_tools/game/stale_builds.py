"""Finds a built page that is older than its sources."""

import os
from collections.abc import Iterable
from pathlib import Path

from scalesling_tools.files.disk import bytes_of
from scalesling_tools.files.folders import files_under, is_within
from scalesling_tools.game.source_maps import sources_of

_BUILD_FOLDERS = {"dist", "build", "out"}
# A checkout writes its files in the order of their names, which puts `dist` a moment before `src`.
_SLACK_SECONDS = 0.5


def newer_source(folder: Path, served: Iterable[Path]) -> tuple[Path, Path] | None:
    """A source that has changed since a script that the page loaded was built, and that script."""
    for script in served:
        parts = Path(os.path.relpath(script, folder)).parts
        if script.suffix not in (".js", ".mjs") or "node_modules" in parts:
            continue
        sources = sources_of(script, folder)
        if not sources and _BUILD_FOLDERS.intersection(parts):
            sources = dict.fromkeys(map(Path, files_under(folder / "src", False)))
        for source, content in sources.items():
            if (
                is_within(folder, source)
                and "node_modules" not in source.parts
                and _has_changed(source, content, script)
            ):
                return source, script
    return None


def _has_changed(source: Path, built_from: str | None, script: Path) -> bool:
    """True if a source differs from what was built. The text in the source map outranks file times."""
    if not source.is_file() or source.stat().st_mtime <= script.stat().st_mtime + (0 if built_from else _SLACK_SECONDS):
        return False
    return built_from is None or bytes_of(source).decode("utf-8-sig", "replace").split() != built_from.split()

"""Works out which levels a changed file affects, for hooks, `--changed-since`, `diff`, `watch` and `fix`."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path

from scalesling_tools.config.config import CONFIG_NAME
from scalesling_tools.files import kept
from scalesling_tools.files.folders import folders_above
from scalesling_tools.files.reads import Reads, is_affected
from scalesling_tools.project.target import Target
from scalesling_tools.readers.registry import FORMATS

_LOCK_FILES = (
    *(
        "package.json",
        "package-lock.json",
        "npm-shrinkwrap.json",
        "yarn.lock",
        "pnpm-lock.yaml",
        "bun.lock",
        "bun.lockb",
    ),
    *("requirements.txt", "pyproject.toml", "uv.lock", "poetry.lock", "Pipfile.lock"),
)
_NEVER_RUN = (".md", ".rst")
Uses = frozenset[Path]
"""Absolute paths of the files that a target's result depends on, whether or not they exist."""


def may_be_dependency(path: Path) -> bool:
    """True if a level could use this file, going by its name. A submodule may hold anything."""
    return not path.suffix or any(path.suffix.lower() in form.dependency_suffixes for form in FORMATS)


def affects(changes: Collection[Path], uses: Uses) -> bool:
    return is_affected(uses, changes, may_be_dependency)


def affects_target(changes: Collection[Path], target: Target) -> bool:
    """True if a target uses a changed file. The level is read only if its format could use that kind of file."""
    if affects(changes, uses_in(target, Reads())):
        return True
    suffix, is_mapped = Path(target.path).suffix.lower(), target.loader.config.mapping is not None
    formats = [form for form in FORMATS if suffix in form.suffixes or (is_mapped and not form.is_code)]
    may_draw_on = (
        change.suffix.lower() in (*form.dependency_suffixes, "") or form.may_be_host(change)
        for form in formats
        if form.dependency_suffixes
        for change in changes
    )
    return (any(may_draw_on) or "types_from" in target.loader.config.values) and affects(changes, uses_of(target))


def affects_game(changes: Collection[Path], folder: Path) -> bool:
    """True if a running game could load a changed file, or a lock file above it changed."""
    loadable = [change for change in changes if change.suffix.lower() not in _NEVER_RUN]
    inside = any(change.is_relative_to(folder.resolve()) for change in loadable)
    return inside or affects(loadable, places_of([folder, *_lock_files(folder)]))


def uses_of(target: Target) -> Uses:
    key = target.key and ("uses", target.key)
    _, reads = (key and kept.recall(key)) or kept.compute(lambda: len([*target.levels()]), key)
    return uses_in(target, reads)


def uses_in(target: Target, reads: Reads) -> Uses:
    """The files that a target depends on: those it read, its config, any nearer config, and its engine."""
    path, config = Path(target.path), target.loader.config
    paths = [path, *map(Path, reads.paths)]
    for folder in folders_above(path.parent):
        paths.append(folder / CONFIG_NAME)
        if paths[-1].exists() or (folder / ".git").exists():
            break
    if config.source.text:
        paths.append(Path(config.source.path))
    if host := config.host:
        paths.append(Path(host.path))
    if engine := config.engine(target.loader.engine):
        paths += _lock_files(config.folder)
        paths += (config.folder / "node_modules" / name / "package.json" for name in engine.kind.npm_names)
    return places_of(paths)


def places_of(paths: Iterable[Path]) -> Uses:
    """Each path both as written and with links followed, since either may be what changes."""
    usable = (path for path in paths if "\0" not in str(path))
    return frozenset(Path(place) for path in usable for place in (os.path.realpath(path), _unfollowed(path)))


def _unfollowed(path: Path) -> str:
    return os.path.normpath(Path(os.path.realpath(path.parent), path.name))


def _lock_files(folder: Path) -> list[Path]:
    """The possible lock files of a folder, up to the root of the repository."""
    found: list[Path] = []
    for above in folders_above(folder):
        found += (above / name for name in _LOCK_FILES)
        if (above / ".git").exists():
            return found
    return found[: len(_LOCK_FILES)]

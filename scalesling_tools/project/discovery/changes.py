"""Which levels a set of changed files affects."""

from collections.abc import Collection
from pathlib import Path

from scalesling_tools.config.config import CONFIG_NAME
from scalesling_tools.files.sources import ANY_FILE
from scalesling_tools.project.target import Target
from scalesling_tools.readers.registry import FORMATS


def may_be_dependency(changes: Collection[Path]) -> bool:
    return any(path.suffix.lower() in form.dependency_suffixes for form in FORMATS for path in changes)


def draws_on(target: Target, changes: Collection[Path]) -> bool:
    """Whether its levels use one of these files. That takes reading it, so the suffixes are asked first."""
    path = Path(target.path)
    suffixes = {changed.suffix.lower() for changed in changes}
    if (host := target.loader.config.host) and Path(host.path).resolve() in changes:
        return True
    mapped = target.loader.config.mapping is not None
    formats = [form for form in FORMATS if path.suffix.lower() in form.suffixes or (mapped and not form.is_code)]
    # A changed submodule is a folder, which may hold anything.
    if not any(
        (form.dependency_suffixes and ("" in suffixes or suffixes.intersection(form.dependency_suffixes)))
        or any(map(form.may_be_host, changes))
        for form in formats
    ):
        return False
    used = [Path(each).resolve() for each in target.loader.dependencies(path)]
    folders = [each.parent for each in used if each.name == ANY_FILE]
    lost = (changed for changed in changes if not changed.exists() and may_be_dependency([changed]))
    return any(_is_among(each, changes) for each in used) or any(_is_among(each, folders) for each in lost)


def is_affected(target: Target, changes: set[Path]) -> bool:
    """Whether the level, a file that it uses, its config, or a config that was between the two, has changed."""
    path, config = Path(target.path), target.loader.config
    in_place = path.parent.resolve() / path.name
    if _is_among(path.resolve(), changes) or _is_among(in_place, changes):
        return True
    for folder in in_place.parents:
        if folder / CONFIG_NAME in changes:
            return True
        if (folder / CONFIG_NAME).exists():
            break
    if config.source.text and _is_among(Path(config.source.path).resolve(), changes):
        return True
    return draws_on(target, changes)


def _is_among(path: Path, changes: Collection[Path]) -> bool:
    """Git names a changed submodule, and not the files in it."""
    return any(each in changes for each in (path, *path.parents))

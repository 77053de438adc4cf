"""Finds the levels that use a file, whether or not the command named them."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from scalesling_tools.config.config import Config
from scalesling_tools.files.reads import Reads
from scalesling_tools.project.changes import Uses, places_of, uses_in, uses_of
from scalesling_tools.project.discovery.configs import Configs
from scalesling_tools.project.discovery.folders import files_at, folders_with_configs, levels_of
from scalesling_tools.project.discovery.scenes import is_passed_over, is_scene, project_around, scenes_in
from scalesling_tools.project.target import Target
from scalesling_tools.readers.registry import FORMATS

# Only scenes and scripts are ever built on other levels.
_REUSERS = [form for form in FORMATS if form.finder or form.is_code]


class Dependents:
    """A lookup from a file to the levels that use it."""

    def __init__(self, named: Sequence[Target], config: Path | None, reads: Mapping[str, Reads] | None = None) -> None:
        """`reads` is what each of the named targets read, where that is known already."""
        self._named, self._configs = named, Configs(config, may_be_open=True)
        self._reads, self._uses = reads or {}, dict[str, Uses]()
        self._users: dict[tuple[Config, Path | None, tuple[str, ...]], dict[Path, list[Target]]] = {}

    def of(self, target: Target, paths: Iterable[str]) -> list[Target]:
        """The other levels that use any of these files of a target."""
        changes = places_of(map(Path, paths))
        suffixes = {path.suffix.lower() for path in changes}
        kinds = tuple(kind for form in _REUSERS if suffixes & {*form.dependency_suffixes} for kind in form.suffixes)
        if not kinds or not (is_scene(Path(target.path)) or target.loader.config.mapping):
            return []
        users = self._users_near(target, kinds)
        found = {os.path.realpath(user.path): user for path in changes for user in users.get(path, ())}
        found.pop(os.path.realpath(target.path), None)
        return [found[path] for path in sorted(found)]

    def uses(self, target: Target) -> Uses:
        if target.path not in self._uses:
            reads = self._reads.get(target.path)
            self._uses[target.path] = uses_in(target, reads) if reads else uses_of(target)
        return self._uses[target.path]

    def _users_near(self, target: Target, kinds: tuple[str, ...]) -> dict[Path, list[Target]]:
        """For each file, the levels with one of these suffixes that use it."""
        path = Path(target.path)
        key = target.loader.config, project_around(path.parent) if is_scene(path) else None, kinds
        if key not in self._users:
            self._users[key] = {}
            for other in (other for other in self._near(target, key[1]) if other.path.lower().endswith(kinds)):
                for used in self.uses(other):
                    self._users[key].setdefault(used, []).append(replace(other, only=None))
        return self._users[key]

    def _near(self, target: Target, root: Path | None) -> list[Target]:
        path, config = Path(target.path), target.loader.config
        configs = {config, *map(self._configs.for_folder, folders_with_configs())}
        files = {file: candidate for other in configs for file, candidate in levels_of(other).items()}
        if root:
            files = scenes_in(root) | files
        elif config.level_globs is None:
            files |= files_at(config.folder if config.source.text else path.parent, self._configs.for_folder)
        found = [
            Target(file.as_posix(), loader, None, candidate, use_cache=target.use_cache)
            for file, candidate in files.items()
            if (loader := replace(target.loader, config=self._configs.for_folder(file.parent)))
        ]
        return [other for other in (*found, *self._named) if not is_passed_over(other.candidate)]

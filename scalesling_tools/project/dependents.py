"""The levels that are built on a file, whether or not the command named them."""

import os
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from scalesling_tools.config.config import Config
from scalesling_tools.project.discovery.configs import Configs
from scalesling_tools.project.discovery.folders import files_at, folders_with_configs, levels_of
from scalesling_tools.project.discovery.scenes import is_passed_over, is_scene, project_around, scenes_in
from scalesling_tools.project.target import Target
from scalesling_tools.readers.registry import FORMATS

# Only scenes and scripts are ever built on other levels.
_REUSERS = [form for form in FORMATS if form.finder or form.is_code]


class Dependents:
    def __init__(self, named: Sequence[Target], config: Path | None) -> None:
        self._named, self._configs = named, Configs(config)
        self._candidates: dict[tuple[Config, Path | None], list[Target]] = {}
        self._uses: dict[str, frozenset[str]] = {}

    def of(self, target: Target, paths: Iterable[str]) -> list[Target]:
        """The other levels that use any of these files of a target."""
        real = {os.path.realpath(path) for path in paths}
        suffixes = {Path(path).suffix.lower() for path in real}
        kinds = tuple(
            each for form in _REUSERS if suffixes.intersection(form.dependency_suffixes) for each in form.suffixes
        )
        if not kinds or not (is_scene(Path(target.path)) or target.loader.config.mapping):
            return []
        found = {os.path.realpath(each.path): each for each in self._near(target) if each.path.lower().endswith(kinds)}
        found.pop(os.path.realpath(target.path), None)
        return [each for path, each in sorted(found.items()) if path in real or not real.isdisjoint(self.uses(each))]

    def uses(self, target: Target) -> Collection[str]:
        """The real paths of the files that a target draws on."""
        if target.path not in self._uses:
            self._uses[target.path] = frozenset(map(os.path.realpath, target.loader.dependencies(Path(target.path))))
        return self._uses[target.path]

    def _near(self, target: Target) -> list[Target]:
        path, config = Path(target.path), target.loader.config
        root = project_around(path.parent) if is_scene(path) else None
        if (config, root) not in self._candidates:
            configs = {config, *map(self._configs.for_folder, folders_with_configs())}
            files = {file: candidate for each in configs for file, candidate in levels_of(each).items()}
            if root:
                files = scenes_in(root) | files
            elif config.level_globs is None:
                files |= files_at(config.folder if config.source.text else path.parent, self._configs.for_folder)
            self._candidates[config, root] = [
                Target(
                    file.as_posix(), replace(target.loader, config=self._configs.for_folder(file.parent)), None, each
                )
                for file, each in files.items()
            ]
        return [each for each in (*self._candidates[config, root], *self._named) if not is_passed_over(each.candidate)]

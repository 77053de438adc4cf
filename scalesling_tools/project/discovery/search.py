"""Finds the level files for the paths on the command line, each with the config that applies to it."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn

from scalesling_tools.config.config import CONFIG_NAME, Config
from scalesling_tools.files.paths import same_file
from scalesling_tools.files.reads import forget_searches
from scalesling_tools.model.errors import NoLevelsError, RunError
from scalesling_tools.model.settings import Profile
from scalesling_tools.project.changes import affects_target, may_be_dependency, places_of
from scalesling_tools.project.discovery import git
from scalesling_tools.project.discovery.configs import Configs
from scalesling_tools.project.discovery.folders import DEFAULT_FOLDER, files_at, folders_with_configs, levels_of
from scalesling_tools.project.discovery.scenes import LevelFiles, is_passed_over, is_scene, through_users
from scalesling_tools.project.discovery.scripts import is_script
from scalesling_tools.project.target import Target
from scalesling_tools.readers.format import Candidate
from scalesling_tools.readers.loader import Loader

STDIN = "-"
_OUR_FILES = (CONFIG_NAME, "scalesling-baseline.json", "scalesling-wins.json")


@dataclass(frozen=True)
class LevelSearch:
    """Which levels to read, and how."""

    paths: Sequence[str] = ()
    config: Path | None = None
    preset: str | None = None
    limits: Mapping[str, float] = field(default_factory=dict)
    changed_since: str | None = None
    only_levels: bool = False
    """`paths` are the files of a commit, and need not be levels."""
    baseline: Path | None = None
    outputs: Sequence[Path | None] = ()
    """Files that the run writes, or reads for another purpose."""
    profile: Profile | None = None
    through_hosts: bool = True
    """Whether a scene that has no floor stands for the levels that hold it."""
    engine: str | None = None
    run: bool = False
    """Whether to start the game, and take the levels that it builds."""
    levels: Sequence[str] = ()
    """The names of the only levels to take."""
    may_lack_levels: bool = False
    """Whether a name in `levels` that matches nothing is no error."""
    use_cache: bool = False
    paints: bool = False
    """Whether a running game is to paint each level, for a picture."""
    to_play: bool = False
    """Whether the levels of a running game are only to be played, so that their other openings need no trying."""


def find_targets(search: LevelSearch, read_input: Callable[[], bytes] = bytes) -> list[Target]:
    """The targets, sorted by path and each once, so that the order of the arguments changes nothing."""
    paths, configs = search.paths, Configs(search.config, search.run)
    forget_searches()

    def target(name: str, folder: Path, content: bytes | None = None, candidate: Candidate | None = None) -> Target:
        loader = Loader(configs.for_folder(folder), search.preset, dict(search.limits), search.profile, search.engine)
        return Target(name, loader, content, candidate, use_cache=search.use_cache)

    named = [files_at(Path(path), configs.for_folder) for path in paths if path != STDIN]
    # To name a scene outranks finding it in a folder.
    files = dict(
        sorted((pair for level_files in named for pair in level_files.items()), key=lambda pair: pair[1] is None)
    )
    if not paths:
        files = levels_of(config := configs.for_folder(Path())) or _refuse_no_levels(config)
    elif search.only_levels:
        files = _levels_among(list(files), configs, lambda file: target(file.as_posix(), file.parent))
    elif search.through_hosts:
        for scene in [file for file, candidate in files.items() if not candidate and is_scene(file)]:
            del files[scene]
            files |= through_users(scene, configs.for_folder(scene.parent))
    if clash := next((out for out in search.outputs if out and any(same_file(out, Path(one)) for one in paths)), None):
        raise RunError(f"{clash} is named both as a level and as the file to write")
    ours = {os.path.realpath(path) for path in (search.config, search.baseline, *search.outputs) if path}
    by_identity = {os.path.realpath(file): file for file in sorted(files, key=Path.as_posix, reverse=True)}
    kept = [file for real, file in by_identity.items() if real not in ours and file.name not in _OUR_FILES]
    targets = [target(file.as_posix(), file.parent, None, files[file]) for file in sorted(kept, key=Path.as_posix)]
    if not (targets or STDIN in paths or search.only_levels):
        raise NoLevelsError(f"no level found in {', '.join(paths) or DEFAULT_FOLDER}")
    if search.changed_since is not None and targets:
        changes = git.changes_since(search.changed_since, (Path(found.path).parent for found in targets))
        targets = [
            target for target in targets if not is_passed_over(target.candidate) and affects_target(changes, target)
        ]
    if STDIN in paths:
        targets.insert(0, target("<stdin>", Path(), read_input()))
    return targets


def _refuse_no_levels(config: Config) -> NoReturn:
    if config.level_globs is not None:
        raise NoLevelsError(f"no level found: `levels` in {config.source.path} matches no file")
    raise NoLevelsError(
        f"no level found: name a file or folder, fill {DEFAULT_FOLDER}/, or set `levels` in {CONFIG_NAME}. "
        "`scalesling init` detects your engine and drafts a config"
    )


def _levels_among(files: Sequence[Path], configs: Configs, target_for: Callable[[Path], Target]) -> LevelFiles:
    """The levels that a commit's files affect. A config, or a file that levels use, stands for those levels."""
    outermost = configs.for_folder(Path())
    levels = {config: levels_of(config) for config in (outermost, *(configs.for_folder(file.parent) for file in files))}
    # A hook's output is hidden when it passes, so one that can never check anything must fail.
    for config, found in levels.items():
        if not found and config.level_globs:
            _refuse_no_levels(config)
    every = {level: candidate for found in levels.values() for level, candidate in found.items()}
    known = {os.path.realpath(level): level for level, candidate in every.items() if not is_passed_over(candidate)}
    others = places_of(
        file for file in files if is_scene(file) or is_script(file) or os.path.realpath(file) not in known
    )
    if not known or any(map(may_be_dependency, others)):
        for folder in folders_with_configs():
            every |= levels_of(configs.for_folder(folder))
        known = {os.path.realpath(level): level for level, candidate in every.items() if not is_passed_over(candidate)}
    if not known:
        _refuse_no_levels(outermost)

    chosen = [file for file in files if os.path.realpath(file) in known]
    for file in filter(configs.is_config, files):
        config = configs.for_folder(file.parent)
        chosen += [
            level for level in known.values() if level in levels[config] or configs.for_folder(level.parent) is config
        ]
    chosen += [
        level
        for level in known.values()
        if others and level not in chosen and affects_target(others, target_for(level))
    ]
    return {level: every[known[os.path.realpath(level)]] for level in chosen}

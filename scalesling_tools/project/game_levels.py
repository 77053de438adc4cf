"""Under `--run`: which levels to enter in the game, and a target for what it recorded of each."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import compress
from pathlib import Path
from typing import NamedTuple

from scalesling_tools.config.config import CONFIG_NAME, Config
from scalesling_tools.config.run import WAYS
from scalesling_tools.files.disk import bytes_of
from scalesling_tools.files.folders import GODOT_PROJECT, is_within, root_of
from scalesling_tools.files.paths import same_file, shortened
from scalesling_tools.files.reads import forget_searches
from scalesling_tools.game.builds import recipe_for
from scalesling_tools.game.entrance import RunConfig, filled
from scalesling_tools.game.levels import GameRecording, record_game
from scalesling_tools.game.programs import is_own_recorder
from scalesling_tools.init.games import game_in
from scalesling_tools.model.errors import NoLevelsError, NotALevelError, RunError
from scalesling_tools.model.level import Host, Level
from scalesling_tools.model.settings import Settings
from scalesling_tools.model.source import Source
from scalesling_tools.project.changes import affects_game, places_of
from scalesling_tools.project.discovery import git
from scalesling_tools.project.discovery.configs import Configs
from scalesling_tools.project.discovery.scenes import is_scene, scenes_in
from scalesling_tools.project.discovery.search import STDIN, LevelSearch, find_targets
from scalesling_tools.project.target import Target
from scalesling_tools.project.tracing import traced
from scalesling_tools.readers.godot.resources import located
from scalesling_tools.readers.loader import Loader
from scalesling_tools.readers.recording.reader import Capture
from scalesling_tools.rules.rule import grouped

_MAIN_SCENE = re.compile(rb'run/main_scene\s*=\s*"([^"]*)"')


class Visit(NamedTuple):
    """One level to enter."""

    target: Target
    folder: Path
    """The game's."""
    run: RunConfig
    """With `explore` if its levels are still to be found."""


def recorded_targets(
    search: LevelSearch, choose: Callable[[Sequence[tuple[str, str | None]]], list[bool]]
) -> list[Target]:
    """Start the game, and record each level that was asked for. Raises RunError."""
    _refuse_unused_options(search)
    visits, passed_over = plan_visits(search)
    is_listed = not any(visit.run.get("explore") for visit in visits)
    if is_listed:
        visits = list(compress(visits, choose([(visit.target.path, visit.run.get("level")) for visit in visits])))
    targets = []
    for (folder, config), own in grouped(visits, lambda visit: (visit.folder, visit.target.loader.config)).items():
        seconds = config.over(Settings()).limits.with_given(search.limits).seconds
        runs = [{**visit.run, "retries": not search.to_play, "paints": search.paints} for visit in own]
        recorded = record_game(folder, runs, config.folder, seconds)
        for visit, (run, recording, found) in (
            (visit, level) for visit, levels in zip(own, recorded, strict=True) for level in levels
        ):
            is_opening = not {"level", "enter"} & run.keys() and (found is not None or "scene" not in run)
            capture = Capture(recording, folder, seconds, run.get("level"), is_opening, found, {**run, "paints": False})
            path = _file_of(run, "page", config, folder) if found and "page" in found else visit.target.path
            targets.append(replace(visit.target, path=path, candidate=None, capture=capture))
    targets = _traced(targets, ())
    if not is_listed:
        targets = list(
            compress(targets, choose([(found.path, found.capture and found.capture.name) for found in targets]))
        )
    return targets + passed_over


def recorded_again(targets: Sequence[Target], texts: Sequence[Source]) -> list[Target]:
    """The same levels, from the game with these texts in place of its own. Raises RunError."""
    again = {}
    for own in by_game(targets):
        captures = [target.capture for target in own if target.capture]
        for target, old, new in zip(own, captures, _recordings(own[0].loader, captures, texts), strict=True):
            again[id(target)] = replace(target, capture=old._replace(recording=new))
    return _traced([again.get(id(target), target) for target in targets], texts)


def _recordings(loader: Loader, captures: Sequence[Capture], texts: Sequence[Source]) -> list[GameRecording]:
    folder, runs = captures[0].folder, [capture.run for capture in captures]
    return [own[0].recording for own in record_game(folder, runs, loader.config.folder, captures[0].seconds, texts)]


def _traced(targets: Sequence[Target], texts: Sequence[Source]) -> list[Target]:
    """The targets, with each body traced to its data. A scene's bodies go by their nodes, and need no tracing."""
    found = {}
    for own in by_game([target for target in targets if not is_scene(Path(target.path))]):
        loader, captures = own[0].loader, [target.capture for target in own if target.capture]
        for target, capture in zip(own, traced(captures, loader, texts, partial(_recordings, loader)), strict=True):
            found[id(target)] = replace(target, capture=capture)
    return [found.get(id(target), target) for target in targets]


def by_game(targets: Sequence[Target]) -> list[list[Target]]:
    recorded = (target for target in targets if target.capture)
    return list(grouped(recorded, lambda own: (own.capture and own.capture.folder, own.loader.config)).values())


def plan_visits(search: LevelSearch) -> tuple[list[Visit], list[Target]]:
    """The levels to enter, and the scenes that are none."""
    configs = Configs(search.config, may_be_open=True)
    forget_searches()
    named = [Path(path) for path in search.paths if not search.only_levels]
    if missing := next((path for path in named if not path.exists()), None):
        raise RunError(f"{missing}: no such file or folder")
    visits: list[Visit] = []
    passed_over: list[Target] = []
    by_config = grouped(sorted(named), lambda path: configs.for_folder(path if path.is_dir() else path.parent))
    for config, paths in (by_config or {configs.for_folder(Path()): []}).items():
        loader = Loader(config, search.preset, dict(search.limits), search.profile)
        run = {**_detected_run(config, paths), **config.values.get("run", {})}
        if way := next((way for way in WAYS if way in run), None):
            folder = config.folder if config.source.text or not paths else _folder_of(paths[0])
            visits += _configured_visits(loader, folder, run, way, paths) if _is_affected(search, folder) else []
        else:
            own = replace(search, paths=[path.as_posix() for path in paths]) if paths else search
            found, others = _godot_visits(own, loader)
            visits, passed_over = visits + found, passed_over + others
    return visits, passed_over


def _folder_of(path: Path) -> Path:
    return path if path.is_dir() else path.parent


def _detected_run(config: Config, paths: Sequence[Path]) -> RunConfig:
    """How the game starts, where the config does not say and it is not a Godot project."""
    folder = config.folder if config.source.text or not paths else _folder_of(paths[0])
    is_godot = root_of(folder / "any", GODOT_PROJECT) or scenes_in(folder)
    if is_godot or any(way in config.values.get("run", {}) for way in WAYS):
        return {}
    if (game := game_in(folder)) and not game.run:
        raise RunError(f"--run cannot start it: {game.advice}")
    return game.run if game and game.run else {}


def _refuse_unused_options(search: LevelSearch) -> None:
    if STDIN in search.paths:
        raise RunError("--run starts the game, so it cannot go with standard input")
    for option, given in (("--engine", search.engine), ("--preset", search.preset)):
        if given:
            raise RunError(f"--run takes its physics from the game itself, so it cannot go with {option}")


def _is_affected(search: LevelSearch, folder: Path) -> bool:
    if search.only_levels and not affects_game(places_of(map(Path, search.paths)), folder):
        return False
    return search.changed_since is None or affects_game(git.changes_since(search.changed_since, [folder]), folder)


def _runs_of(config: Config, run: RunConfig, may_explore: bool) -> list[RunConfig]:
    """The `run` section, filled in for each of its levels."""
    records_itself = is_own_recorder(config.folder, run)
    if "window" in run and ("python" in run or "command" in run):
        raise RunError(f"{config.source.path}: `window` under `run` is for a page or a Godot game")
    if "program" in run and records_itself:
        raise RunError(f"{config.source.path}: `program` under `run` cannot go with a `command`, which names its own")
    if "levels" not in run:
        is_counted = may_explore and "$level" in run.get("enter", "") and "$level" not in str({**run, "enter": ""})
        if "$level" in str(run) and not is_counted:
            raise RunError(f"{config.source.path}: `run` uses $level, and has no `levels` to say what that stands for")
        is_open = is_counted or (may_explore and not {"enter", "ready", "press"} & run.keys())
        return [{**run, "explore": is_open and not records_itself}]
    if len(run["levels"]) > 1 and "$level" not in str(run) and not records_itself:
        raise RunError(
            f"{config.source.path}: `run` has {len(run['levels'])} `levels`, and nothing uses $level, so each would be "
            'the same one. Say how a level is entered, as with `enter: "load_level($level)"`'
        )
    return [filled(run, name) for name in run["levels"]]


def _configured_visits(
    loader: Loader, folder: Path, section: RunConfig, way: str, paths: Sequence[Path]
) -> list[Visit]:
    config, visits = loader.config, []
    for run in _runs_of(config, section, may_explore=True):
        target = Target(_file_of(run, way, config, folder), loader)
        if way == "scene":
            level = next(target.levels(any_scene=True))
            is_typed = isinstance(level, Level) and any(item.loose for item in level.objects)
            run = {**run, "explore": False} if is_typed and "$level" not in str(run) else run
            visits.append(_scene_visit(target, run, level.host if isinstance(level, Level) else None))
        else:
            visits.append(Visit(target, folder, run))
    chosen: list[Visit] = []
    for path in paths:
        is_whole = path.is_dir() and is_within(path, folder)
        own = [visit for visit in visits if is_whole or same_file(path, Path(visit.target.path))]
        if not own:
            raise RunError(
                f"--run starts the game as {config.source.path} says, so it cannot check {path} alone. "
                "Leave the path out, or choose a level with --level"
            )
        chosen += own
    return [visit for visit in visits if not paths or visit in chosen]


def _file_of(run: RunConfig, way: str, config: Config, folder: Path) -> str:
    """The file that a level goes by."""
    if way == "command":
        words = (folder / word for word in reversed(run[way]))
        files = (path for word in words for path in (word, word / "main.lua") if is_within(folder, path))
        texts = (path for path in files if (head := bytes_of(path, 4096)) and b"\0" not in head)
        return shortened(next(texts, Path(config.source.path))).as_posix()
    path = folder / run[way].removeprefix("res://").partition("?")[0]
    if way == "page" and not os.path.isfile(path) and recipe_for(folder, run):  # noqa: PTH113
        path = folder / "package.json" if (folder / "package.json").is_file() else Path(config.source.path)
    if not (os.path.isfile(path) and is_within(folder, path)):  # noqa: PTH113
        raise RunError(f"{config.source.path}: the `{way}` under `run`, {run[way]}, is no file in this config's folder")
    return shortened(path).as_posix()


def _godot_visits(search: LevelSearch, loader: Loader) -> tuple[list[Visit], list[Target]]:
    found: list[Target] = []
    with suppress(NoLevelsError):
        found = find_targets(
            replace(search, changed_since=None, only_levels=False, paths=() if search.only_levels else search.paths)
        )
    scenes = [target for target in found if is_scene(Path(target.path)) and root_of(Path(target.path), GODOT_PROJECT)]
    if not scenes and (search.only_levels or search.changed_since):
        return [], []
    if not scenes:
        raise RunError(
            f"--run found no Godot project, page, Python script or LÖVE game. Say how the game starts under `run` in "
            f"{CONFIG_NAME}, as with `run: {{page: index.html}}`"
        )
    named = (path for path in search.paths if not search.only_levels and Path(path).is_file())
    if other := next((path for path in named if not is_scene(Path(path))), None):
        raise RunError(f"--run opens a Godot project's scenes, so it cannot check {other}")
    visits: list[Visit] = []
    passed_over: list[Target] = []
    for root, own in grouped(scenes, _root_of).items():
        if _is_affected(search, root):
            found_visits, others = _scenes_to_visit(root, own)
            visits, passed_over = visits + found_visits, passed_over + others
    return _with_siblings(visits), passed_over


def _scenes_to_visit(root: Path, scenes: Sequence[Target]) -> tuple[list[Visit], list[Target]]:
    """The Godot scenes to open, and those that are no levels.

    A project in which no scene is a level is explored from its main scene.
    """
    config = scenes[0].loader.config
    read = [(target, next(target.levels(any_scene=True))) for target in scenes]
    others = [target for target, level in read if isinstance(level, NotALevelError)]
    hosts = [
        (target, level.host if isinstance(level, Level) else None) for target, level in read if target not in others
    ]
    runs = _runs_of(config, config.values.get("run", {}), may_explore=not hosts)
    hosts = hosts or [(main, None) for main in _main_scene(root, scenes[0].loader)]
    visited = {target.path for target, _ in hosts}
    visits = [_scene_visit(target, run, host) for target, host in hosts for run in runs]
    return visits, [target for target in others if target.path not in visited]


def _root_of(target: Target) -> Path:
    if root := root_of(Path(target.path), GODOT_PROJECT):
        return root
    raise RunError(f"there is no {GODOT_PROJECT} above {target.path}, so Godot cannot run it")


def _main_scene(root: Path, loader: Loader) -> Iterator[Target]:
    """Yield the project's main scene, if it has one. Scripts may build every level from there."""
    if main := _MAIN_SCENE.search(bytes_of(root / GODOT_PROJECT)):
        yield Target(shortened(located(root, main[1].decode(errors="replace"), "", root)).as_posix(), loader)


def _resource(root: Path, path: str) -> str:
    return f"res://{Path(os.path.relpath(path, root)).as_posix()}"


def _scene_visit(target: Target, run: RunConfig, host: Host | None) -> Visit:
    root = _root_of(target)
    more: RunConfig = {"host": _resource(root, host.path), "at": host.at, "swapped": []} if host else {}
    return Visit(target, root, {**run, **more, "scene": _resource(root, target.path), "file": target.path})


def _with_siblings(visits: list[Visit]) -> list[Visit]:
    """Tell each hosted visit which other levels its host may load, so that the right one is swapped in."""
    hosted: dict[tuple[Path, str], set[str]] = {}
    for root, own in grouped((visit for visit in visits if "host" in visit.run), lambda visit: visit.folder).items():
        for path, candidate in scenes_in(root).items():
            level = next(Target(path.as_posix(), own[0].target.loader, None, candidate).levels())
            if isinstance(level, Level) and level.host:
                hosted.setdefault((root, _resource(root, level.host.path)), set()).add(_resource(root, level.path))
    return [
        visit._replace(run={**visit.run, "swapped": sorted(hosted.get((visit.folder, visit.run["host"]), ()))})
        if "host" in visit.run
        else visit
        for visit in visits
    ]

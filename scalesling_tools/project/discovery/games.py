"""Under `--run`: starting the game for each of its levels, and making targets of what it recorded."""

import os
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

from scalesling_tools.config.config import CONFIG_NAME, Config
from scalesling_tools.config.run import WAYS
from scalesling_tools.model.errors import NotALevelError, RunError
from scalesling_tools.model.level import Level
from scalesling_tools.model.settings import Settings
from scalesling_tools.project.discovery.scenes import scenes_in
from scalesling_tools.project.paths import shortened
from scalesling_tools.project.target import Target
from scalesling_tools.readers.godot.resources import located
from scalesling_tools.readers.loader import Loader
from scalesling_tools.readers.recording.reader import Capture
from scalesling_tools.readers.scenes.projects import GODOT_PROJECT, bytes_of, is_within, root_of
from scalesling_tools.recorders.commands import record_command, record_python
from scalesling_tools.recorders.godot import prepared
from scalesling_tools.recorders.processes import stopping_games
from scalesling_tools.recorders.request import Request

_MAIN_SCENE = re.compile(rb'run/main_scene\s*=\s*"([^"]*)"')


def recorded_targets(loader: Loader, scenes: Callable[[], Sequence[Target]], jobs: int) -> list[Target]:
    """`scenes` finds the editor's scenes that were asked for. Raises RunError."""
    config = loader.config
    run: dict[str, Any] = config.values.get("run", {})
    seconds = config.over(Settings()).limits.with_given(loader.limits).seconds
    way = next((each for each in WAYS if each in run), None)
    names = run.get("levels", [None])
    requests = [Request(config.folder, {**_filled(run, name), "level": name or ""}, seconds) for name in names]
    if way is None or way == "scene":
        return _godot_targets(loader, requests, scenes if way is None else None, jobs)
    paths = [_file_of(each, way, config) for each in requests]
    if way == "page":
        from scalesling_tools.recorders.browser import record_pages

        texts = record_pages(requests, jobs)
    else:
        texts = _each([partial(record_python if way == "python" else record_command, each) for each in requests], jobs)
    return [
        Target(path, loader, capture=Capture(text, config.folder, name))
        for path, text, name in zip(paths, texts, names, strict=True)
    ]


def _filled(value: Any, name: str | None) -> Any:
    if isinstance(value, dict):
        return {key: _filled(inner, name) for key, inner in value.items()}
    if isinstance(value, tuple):
        return [_filled(inner, name) for inner in value]
    return value.replace("$level", name) if isinstance(value, str) and name is not None else value


def _file_of(request: Request, way: str, config: Config) -> str:
    """The file that a level goes by."""
    if way == "command":
        words = (config.folder / word for word in reversed(request.run[way]))
        own = (
            each
            for word in words
            for each in (word, word / "main.lua")
            if is_within(config.folder, each) and bytes_of(each, 1)
        )
        return shortened(
            next((each for each in own if b"\0" not in bytes_of(each, 4096)), Path(config.source.path))
        ).as_posix()
    path = config.folder / request.run[way].removeprefix("res://").partition("?")[0]
    if not (os.path.isfile(path) and is_within(config.folder, path)):  # noqa: PTH113
        raise RunError(
            f"{config.source.path}: the `{way}` under `run`, {request.run[way]}, is no file in this config's folder"
        )
    return shortened(path).as_posix()


def _each(jobs: Sequence[Callable[[], str]], at_once: int) -> list[str]:
    with ThreadPoolExecutor(at_once) as pool, stopping_games():
        try:
            return list(pool.map(lambda job: job(), jobs))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


def _godot_targets(
    loader: Loader, requests: Sequence[Request], scenes: Callable[[], Sequence[Target]] | None, jobs: int
) -> list[Target]:
    config = loader.config
    found = scenes() if scenes else [Target(_file_of(each, "scene", config), loader) for each in requests]
    root = next((root for each in found if (root := root_of(Path(each.path), GODOT_PROJECT))), None)
    if root is None:
        raise RunError(
            f"--run needs a Godot project, or `run` in {CONFIG_NAME} to say how the game starts. "
            "`scalesling init` drafts that; see docs/running.md"
        )

    def resource(path: str | Path) -> str:
        return f"res://{Path(os.path.relpath(path, root)).as_posix()}"

    read = [(each, next(each.levels(any_scene=True))) for each in found]
    others = [each for each, level in read if isinstance(level, NotALevelError)]
    levels = [(each, level) for each, level in read if each not in others]
    if not levels and (main := _MAIN_SCENE.search(bytes_of(root / GODOT_PROJECT))):
        # Scripts may build all of a level.
        first = Target(shortened(located(root, main[1].decode(errors="replace"), "", root)).as_posix(), loader)
        levels, others = (
            [(first, next(first.levels(any_scene=True)))],
            [each for each in others if each.path != first.path],
        )
    pairs = zip(levels, requests, strict=True) if not scenes else product(levels, requests)
    godot, runs = prepared(root, requests[0].run.get("program"), config.folder), []
    hosted = {(target.path, level.host) for target, level in levels if isinstance(level, Level) and level.host}
    if hosted and len(levels) < 2:
        siblings = (Target(path.as_posix(), loader, None, each) for path, each in scenes_in(root).items())
        hosted |= {
            (each.path, level.host)
            for each in siblings
            if isinstance(level := next(each.levels()), Level) and level.host
        }
    for (target, level), request in pairs:
        host = level.host if isinstance(level, Level) else None
        more = {"scene": resource(target.path), "host": host and resource(host.path), "at": host and host.at}
        swapped = sorted(resource(path) for path, own in hosted if host and own.path == host.path)
        runs.append(
            (
                target,
                request.run["level"],
                partial(godot.record, request._replace(run={**request.run, **more}), swapped),
            )
        )
    texts = _each([job for _, _, job in runs], jobs)
    done = [
        replace(target, candidate=None, capture=Capture(text, root, name or None))
        for (target, name, _), text in zip(runs, texts, strict=True)
    ]
    return done + others

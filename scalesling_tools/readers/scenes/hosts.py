"""Finds the host scene that gives a level its floor, and places the level in it."""

import os
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import Any, Protocol, TypeVar

from scalesling_tools.files.reads import ANY_FILE, depend_on
from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.geometry.solids import place
from scalesling_tools.model.level import Host
from scalesling_tools.model.level_names import is_named_like_a_level, is_numbered, mentions_a_level
from scalesling_tools.model.roles import looks_thrown
from scalesling_tools.model.shapes import Vec
from scalesling_tools.model.source import FILE_START, Source
from scalesling_tools.readers.format import LevelFile
from scalesling_tools.readers.scenes.contents import NodePath, SceneContents
from scalesling_tools.readers.scenes.holding import frozen_to_release, is_thrown, waiting_for_start
from scalesling_tools.readers.scenes.mistakes import stands_on
from scalesling_tools.readers.scenes.outlines import bounds_of
from scalesling_tools.readers.scenes.projects import MissingError
from scalesling_tools.readers.scenes.scripts import AttachedScript
from scalesling_tools.readers.scenes.survey import MAKES_A_SCENE, Survey, possible_floors, possible_hosts

_VECTOR = re.compile(r"(?:new)?Vector[23]\((-?[\d.]+)f?,(-?[\d.]+)f?(?:,-?[\d.]+f?)?\)")
_ZERO = re.compile(r"(?:new)?Vector[23](?:\.zero|\(\))", re.IGNORECASE)
# The shortest start of a level's name that a script can be taken to complete.
_SHORTEST_PREFIX = 3


class HostableScene(Protocol):
    """What this module needs from a Godot or Unity scene."""

    contents: SceneContents

    def scripts(self) -> Iterator[tuple[Any, AttachedScript]]:
        """Each with the node that it is on."""

    @property
    def placement(self) -> Callable[[Any, AttachedScript, Path, Vec], Vec | None]:
        """Where a script puts the root of a level that it adds, or None if it leaves it. Raises MissingError."""


S = TypeVar("S", bound=HostableScene)
Read = Callable[[Source, Vec | None, Collection[NodePath]], S]
"""Takes a scene's file, where its root goes, and the frozen bodies to read as loose ones."""


def in_its_host(file: LevelFile, survey: Survey, read: Read[S], name_in_scripts: str) -> tuple[S, Host | None]:
    """Read a level inside its host scene if it has no floor of its own, and return the scene and the host."""
    scene, path = read(file.source, None, ()), Path(file.source.path)
    if released := frozen_to_release(scene.contents, file.config):
        scene = read(file.source, None, released)
    unfloored = _unfloored(scene.contents)
    if "scenery" in file.config.values:
        return scene, None
    is_spawned = path.suffix.lower() == ".prefab" and not (unfloored or file.config.host)
    if is_spawned and _hanging_by_joints(scene.contents):
        return _where_it_is_spawned(file, survey, read, scene, released)
    if not (unfloored or (file.config.host and _hanging_by_joints(scene.contents))):
        return scene, None
    host, outer = file.config.host, None
    if host and os.path.realpath(host.path) != os.path.realpath(path):
        outer = read(file.files.source(Path(host.path)), None, ())
    elif not host and survey.kind.is_loaded_beside(path):
        if len(floors := list(_floors(file, survey, read, scene.contents))) == 1:
            host, outer = floors[0]
    elif not host and (len(scene.contents.bodies) > 1 or is_named_like_a_level(path)):
        may_guess = unfloored == sum(
            body.loose and not body.hold and not is_thrown(body) for body in scene.contents.bodies
        )
        found = list(_hosts(file, survey, read, name_in_scripts, may_guess and is_named_like_a_level(path)))
        found = [guess for guess in found if guess[-1]] or found
        if len(found) == 1:
            host_path, outer, adders, _ = found[0]
            try:
                places = {outer.placement(*adder, path, scene.contents.root_offset or (0, 0)) for adder in adders}
                if len(places) > 1:
                    raise MissingError("its scripts disagree")
                host = Host(host_path, places.pop())
            except MissingError:
                what = f"a script of {host_path} places it, and where was not read. Give that in scalesling.yaml, as "
                scene.contents.note((), f"{what}`host: {{scene: {host_path}, at: [x, y]}}`", FILE_START)
                return scene, Host(host_path, is_placed=False)
    if not (host and outer):
        if unfloored == sum(body.loose and not body.hold for body in scene.contents.bodies):
            # Any scene or script may have been its host until it was changed.
            depend_on(survey.root / ANY_FILE)
        return scene, None
    scene = scene if host.at is None else read(file.source, host.at, released)
    scene.contents.take_in(outer.contents)
    return scene, host


def _where_it_is_spawned(
    file: LevelFile, survey: Survey, read: Read[S], scene: S, released: Collection[NodePath]
) -> tuple[S, Host | None]:
    """For a prefab that could hang by its joints or stand on a floor. Any one place that gives it a floor will do."""
    path, is_spawned = Path(file.source.path), False
    for host_path, outer, adders, is_listed in _hosts(file, survey, read, path.stem, may_guess=False):
        is_spawned |= is_listed
        for adder in adders if is_listed and _is_bare(outer.contents) else ():
            with suppress(MissingError):
                at = outer.placement(*adder, path, scene.contents.root_offset or (0, 0))
                placed = read(file.source, at, released)
                if _stands_on(placed.contents, outer.contents):
                    placed.contents.take_in(outer.contents)
                    return placed, Host(host_path, at)
    if is_spawned:
        what = "a script adds it to the game, and the floor that it then has was not found. Name that under `host`"
        scene.contents.note((), what, FILE_START)
    return scene, None


def _hanging_by_joints(contents: SceneContents) -> bool:
    """Whether most of its loose bodies have nothing fixed below them."""
    loose = [bounds_of(body.shape, body.pose) for body in contents.bodies if body.loose and not body.hold]
    fixed = [bounds_of(body.shape, body.pose) for body in contents.bodies if not (body.loose or body.carrier)]
    return bool(contents.joints) and 2 * sum(not any(stands_on(own, under) for under in fixed) for own in loose) > len(
        loose
    )


def _stands_on(level: SceneContents, host: SceneContents) -> bool:
    """Whether the bottom of a level is within a block of something fixed in its host, and not buried in that."""
    solids = [place(figure_of(body.shape), body.pose) for body in level.bodies]
    foot, size = max(solids, key=lambda solid: solid.bounds.bottom), median(solid.figure.size for solid in solids)
    around = foot.bounds.grown(size)
    floors = (place(figure_of(body.shape), body.pose) for body in host.bodies if not body.loose)
    tops = [piece.bounds.top for floor in floors for piece in floor.pieces_near(around) if piece.bounds.near(around, 0)]
    return bool(tops) and abs(min(tops) - foot.bounds.bottom) < size


def vector_in(expressions: Sequence[str]) -> Vec | None:
    for expression in expressions:
        if found := _VECTOR.fullmatch(expression):
            return float(found[1]), float(found[2])
        if _ZERO.fullmatch(expression):
            return 0, 0
    return None


def level_variables(script: AttachedScript, level: Path) -> set[str]:
    """The names under which a script keeps a level that it has made."""
    names = {name for behaviour in script.classes for name in behaviour.bindings}
    made = {name: " ".join((name, *script.meanings(name))) for name in names}
    made = {name: text for name, text in made.items() if MAKES_A_SCENE.search(text.encode())}
    levels = {name for name, text in made.items() if mentions_a_level(text) or level.stem[:4].lower() in text.lower()}
    return levels or {name for name, text in made.items() if len(made) == 1 and not looks_thrown(text)}


def names_level(strings: Sequence[str], name: str) -> bool:
    """Whether one of a script's strings is a level's name, or the start of it that the script completes."""
    starts = (re.split("[%{]", string.removeprefix("res://"))[0] for string in strings)
    return any(len(start) >= _SHORTEST_PREFIX and name.startswith(start) for start in starts)


def _unfloored(contents: SceneContents) -> int:
    """How many of the bodies that are meant to stand have nothing fixed below them."""
    fixed = [bounds_of(body.shape, body.pose) for body in contents.bodies if not (body.loose or body.carrier)]
    holding = (
        joint for joint in contents.joints if not (joint.is_axis_lock and joint.groove and joint.groove.is_vertical)
    )
    jointed = {end for joint in holding for end in joint.ends}
    waiting = waiting_for_start(contents.bodies)
    falling = (body for body in contents.bodies if body.loose and (body in waiting or not body.hold))
    free = (body for body in falling if not (body in jointed or is_thrown(body)))
    return sum(not any(stands_on(bounds_of(body.shape, body.pose), under) for under in fixed) for body in free)


def _is_bare(contents: SceneContents) -> bool:
    return all(not body.loose or body.hold or is_thrown(body) for body in contents.bodies)


def _floors(file: LevelFile, survey: Survey, read: Read[S], level: SceneContents) -> Iterator[tuple[Host, S]]:
    """In a game that loads one scene beside another: those with no fort, and a floor for all of this one."""
    for path in possible_floors(survey.kind.editor, survey.root):
        outer = read(file.files.source(path), None, ())
        together = replace(level, bodies=[*level.bodies, *outer.contents.bodies])
        if _is_bare(outer.contents) and not _unfloored(together):
            yield Host(depend_on(path)), outer


def _hosts(
    file: LevelFile, survey: Survey, read: Read[S], name: str, may_guess: bool
) -> Iterator[tuple[str, S, list[tuple[Any, AttachedScript]], bool]]:
    """Each scene with a floor and a script that makes scenes: its path, those scripts, and if it names the level."""
    level = os.path.abspath(file.source.path)  # noqa: PTH100
    for path, parts, mentions, texts in possible_hosts(survey.kind.editor, survey.root):
        is_other, is_listed = level != os.path.abspath(path) and level not in parts, level in mentions  # noqa: PTH100
        may_name_it = may_guess or any(name[:_SHORTEST_PREFIX].encode() in text for text in texts)
        # One of a series of prefabs is most likely a level itself, and reading them all for each other is slow.
        is_in_series = path.suffix.lower() == ".prefab" and is_numbered(path)
        if not (is_other and (is_listed or (may_name_it and not is_in_series))):
            continue
        outer = read(file.files.source(path), None, ())
        makers = [
            pair
            for pair in outer.scripts()
            if any(re.search("nstan(ce|tiate)", step.target) for step in pair[1].steps())
        ]
        naming = [pair for pair in makers if any(names_level(behaviour.strings, name) for behaviour in pair[1].classes)]
        bodies = outer.contents.bodies
        is_bare = _is_bare(outer.contents)
        about_levels = [
            pair
            for pair in makers
            if any(mentions_a_level(word) for behaviour in pair[1].classes for word in behaviour.words)
        ]
        adders = naming or (about_levels or makers if is_listed else about_levels if may_guess and is_bare else [])
        if adders and any(not body.loose for body in bodies):
            yield depend_on(path), outer, adders, bool(naming or is_listed)

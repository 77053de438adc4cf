"""The targets of a run: level files, or under `--run` the levels that the game built."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from scalesling_tools.files.paths import same_file
from scalesling_tools.model.errors import RunError
from scalesling_tools.project.discovery.search import LevelSearch, find_targets
from scalesling_tools.project.target import Target
from scalesling_tools.syntax.spelling import suggestion


def select_targets(search: LevelSearch, read_input: Callable[[], bytes] = bytes) -> list[Target]:
    """The targets that the paths and level names select. Raises RunError for a name that matches none."""
    addresses = [_address(path) for path in search.paths]
    search, choice = replace(search, paths=[path for path, _ in addresses]), Choice(search, addresses)
    if search.run:
        from scalesling_tools.project.game_levels import recorded_targets  # Only `--run` needs it.

        return recorded_targets(search, choice.of_game)
    targets = find_targets(search, read_input)
    return choice.of_files(targets) if choice.is_narrow else targets


def whole_game(search: LevelSearch) -> tuple[list[Target], set[int]]:
    """Every level that the search reaches in the running game, and the places of those that were asked for by name."""
    addresses = [_address(path) for path in search.paths]
    targets = select_targets(replace(search, paths=[path for path, _ in addresses], levels=()))
    chosen = Choice(search, addresses).of_game([(own.path, own.capture and own.capture.name) for own in targets])
    return targets, {rank for rank, is_chosen in enumerate(chosen) if is_chosen}


def require_one_level(targets: Sequence[Target], why: str) -> None:
    """Raise RunError unless these targets hold exactly one level."""
    if len(targets) != 1:
        raise RunError(f"{why}; {len(targets)} were found. Name one, as a path or with --level")
    if len(levels := list(targets[0].levels(any_scene=True))) > 1:
        names = suggestion("", [level.fragment or "" for level in levels])
        raise RunError(f"{why}; name one of those in {targets[0].path} with --level; {names}")


def names_levels(paths: Sequence[str]) -> bool:
    return any(name is not None for _, name in map(_address, paths))


def file_of(path: str) -> str:
    """The file of `FILE#NAME`. Any other path stays as it is."""
    return _address(path)[0]


def _address(path: str) -> tuple[str, str | None]:
    """Split `FILE#NAME` into its file and its level, unless a file has that very name."""
    if not os.path.lexists(path):
        for place in (place for place, letter in enumerate(path) if letter == "#"):
            if os.path.lexists(path[:place]):
                return path[:place], path[place + 1 :]
    return path, None


class Choice:
    """The levels that `--level NAME` and `FILE#NAME` ask for."""

    def __init__(self, search: LevelSearch, addresses: Sequence[tuple[str, str | None]]) -> None:
        self._names = list(search.levels)
        self._may_be_absent = bool(search.changed_since or search.only_levels or search.may_lack_levels)
        self._addresses = [(Path(path), name) for path, name in addresses]
        self.is_narrow = bool(self._names) or any(name is not None for _, name in addresses)

    def of_files(self, targets: Sequence[Target]) -> list[Target]:
        addressed = [file for file, name in self._addresses if name is not None]
        names = [
            target.level_names() if self._names or any(same_file(file, Path(target.path)) for file in addressed) else {}
            for target in targets
        ]
        self._require_matches([(target.path, [*own]) for target, own in zip(targets, names, strict=True)])
        chosen = []
        for target, own in zip(targets, names, strict=True):
            if not (wanted := self._wanted(target.path)):
                chosen.append(target)
            elif fragments := frozenset(own[name] for name in wanted if name in own):
                chosen.append(replace(target, only=fragments))
        return chosen

    def of_game(self, levels: Sequence[tuple[str, str | None]]) -> list[bool]:
        """Takes each level's file and name in the game, and says which are wanted."""
        named = [(path, [Path(path).stem if name is None else name]) for path, name in levels]
        self._require_matches(named)
        return [not (wanted := self._wanted(path)) or names[0] in wanted for path, names in named]

    def _wanted(self, path: str) -> list[str]:
        """The names that are asked of a file. Empty if all of its levels are."""
        own = [name for file, name in self._addresses if same_file(file, Path(path))]
        return [*self._names, *(name for name in own if name is not None and None not in own)]

    def _require_matches(self, known: Sequence[tuple[str, Sequence[str]]]) -> None:
        asked = [*((None, name) for name in self._names), *self._addresses]
        for file, name in () if self._may_be_absent else asked:
            names = [found for path, own in known if not file or same_file(file, Path(path)) for found in own]
            if name is not None and name not in names:
                where = f"{file} has no level" if file else "there is no level"
                raise RunError(f"{where} called `{name}`; {suggestion(name, names)}")

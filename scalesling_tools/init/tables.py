"""Finds sizes, types and the ground among a game's own constants, where its level files leave them out."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from scalesling_tools.files.disk import bytes_of
from scalesling_tools.files.sources import Files
from scalesling_tools.init.draft import Draft
from scalesling_tools.init.survey import is_number
from scalesling_tools.model.errors import LevelError
from scalesling_tools.readers.game_types import entries_of, root_of
from scalesling_tools.readers.tracing.sources import MOST_BYTES, own_files
from scalesling_tools.syntax.code import Block
from scalesling_tools.syntax.documents import SCRIPT_SUFFIXES
from scalesling_tools.syntax.nodes import Node, ReadError, Table, text_of

_GROUND = re.compile(r"(?:ground|floor)_?(?:y|level|top)?", re.IGNORECASE)
_SIDES = {"r": "r|radius", "w": "w|width", "h": "h|height"}
_MOST_FILES = 200


class Declared(NamedTuple):
    """A top-level constant in one of the game's files."""

    file: str
    name: str
    """Empty for the whole of a file of data."""
    node: Node


def declared_in(folder: Path, skipped: Collection[str]) -> list[Declared]:
    """Every top-level name. `skipped` are the paths of files that hold only levels."""
    files, found = Files(), list[Declared]()
    paths = own_files(folder, (*SCRIPT_SUFFIXES, ".json", ".yaml", ".yml", ".py", ".lua"))
    for path in [path for path in paths if path.as_posix() not in skipped][:_MOST_FILES]:
        with suppress(LevelError, ReadError):
            root = (
                root_of(files.source(path), files, folder)
                if len(bytes_of(path, MOST_BYTES + 1)) <= MOST_BYTES
                else None
            )
            if root and not isinstance(root, Block):
                found.append(Declared(path.as_posix(), "", root))
            entries = root.entries if isinstance(root, Table) else {}
            for name in entries.keys() - getattr(root, "imported", ()):
                with suppress(ReadError):
                    found.append(Declared(path.as_posix(), name, entries[name].value))
    return sorted(found, key=lambda own: own[:2])


def answer_from(draft: Draft, declared: Sequence[Declared], known_types: Collection[str]) -> None:
    """Name each list's type as the game does, and take its size from the game's constants."""
    for rule in (rule for rule in draft.rules if "type" not in rule and rule.get("list") in draft.types):
        if (single := rule["list"].removesuffix("s")) in known_types and single not in draft.types:
            rule["type"], given = single, draft.types.pop(rule["list"])
            draft.types[single] = given.replace(rule["list"], single) if isinstance(given, str) else given
    for name in (name for name, given in draft.types.items() if given in draft.questions):
        sizes = dict(_sizes_of(name, declared))
        if sides := ["r"] if "r" in sizes else ["w", "h"] if {"w", "h"} <= sizes.keys() else []:
            draft.types[name] = {side: sizes[side][0] for side in sides}
            draft.guesses.append(f"the size of `{name}` is {' and '.join(sizes[side][1] for side in sides)}")


def add_ground(draft: Draft, declared: Sequence[Declared], levels: Node | None) -> None:
    """Take the ground from the game's constants. `levels` is the root of the levels' file, if they share one."""
    grounds = [own for own in declared if _GROUND.fullmatch(own.name) and is_number(own.node)]
    if len({text_of(own.node) for own in grounds}) == 1:
        (file, name, node), found = grounds[0], draft.mapping.get("ground")
        if found in draft.questions or found == float(text_of(node)):
            # A constant that the levels' own file can see is read from there on every run.
            is_in_sight = isinstance(levels, Block) and name in levels.entries
            draft.mapping["ground"] = f"${name}" if is_in_sight else float(text_of(node))
            draft.guesses = [guess for guess in draft.guesses if not guess.startswith("the ground is")]
            draft.guesses.append(f"the ground is `{name}`, in {file}")


def _sizes_of(kind: str, declared: Sequence[Declared]) -> Iterator[tuple[str, tuple[float, str]]]:
    """Yield a type's sizes from constants such as `TROLL_RADIUS`, `TROLL.radius` or `TYPES.troll.radius`."""
    own = re.escape(kind.removesuffix("s"))
    for file, name, node in declared:
        leaves = {name: node}
        with suppress(ReadError):
            for key, entry in entries_of(node):
                leaves |= {f"{name}.{key}": entry} | {f"{name}.{key}.{last}": leaf for last, leaf in entries_of(entry)}
        for path, leaf in leaves.items():
            for side, words in _SIDES.items():
                if is_number(leaf) and re.search(rf"(?:^|\.){own}s?[._]?(?:{words})$", path, re.IGNORECASE):
                    yield side, (float(text_of(leaf)), f"`{path.lstrip('.')}` in {file}")

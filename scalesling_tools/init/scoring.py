"""Finds where a game keeps its points and stars, so that the config can name those places and copy no number."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from scalesling_tools.files.disk import bytes_of
from scalesling_tools.init.draft import Draft
from scalesling_tools.init.tables import Declared
from scalesling_tools.model.level import Level
from scalesling_tools.model.roles import STARS_NAME
from scalesling_tools.physics.inspection.scoring import thresholds_from
from scalesling_tools.readers.game_types import entries_of
from scalesling_tools.readers.tracing.sources import own_files
from scalesling_tools.syntax.nodes import ReadError, Scalar, Table

_POINTS = re.compile(r"_?(?:points?|score)_?(?:value|worth)?|value|worth", re.IGNORECASE)
_EXPORTED = re.compile(rb"(?:export\b.*\bvar|(?:public|SerializeField\])[ \w<>\[\]]*) (\w+)\s*[:=;\r\n]")
_SHOTS = re.compile(r"(?:max_?|num_?|total_?)?(?:shots|ammo)", re.IGNORECASE)
_MOST_TRIED = 3
LevelReader = Callable[[Draft], list[Level]]


def add_points_table(draft: Draft, declared: Sequence[Declared], read: LevelReader) -> None:
    """Add `types_from`, naming the table that has points for most of the levels' types."""
    offers = [(len(names & draft.types.keys()), given) for names, given in _points_tables(declared)]
    count, given = max(offers, key=lambda offer: offer[0], default=(0, {}))
    if "stars" in draft.mapping and count == len(draft.types):
        _keep_if_stars_agree(draft, "types_from", given, read)
        if "types_from" in draft.top:
            draft.guesses.append(f"each type's points are in `{given.get('table', 'the table')}`, in {given['file']}")


def add_exported(draft: Draft, folder: Path, read: LevelReader) -> None:
    """Add `exported`, naming the script properties that hold a Godot or Unity game's stars and points."""
    scripts = own_files(folder, (".gd", ".cs"))
    names = Counter(name.decode() for path in scripts for name in _EXPORTED.findall(bytes_of(path)))
    stars, points = (
        [name for name in names if pattern.fullmatch(name)][:_MOST_TRIED] for pattern in (STARS_NAME, _POINTS)
    )
    for given in ({"stars": star, "points": point} for star in stars for point in points):
        if "exported" not in draft.top:
            _keep_if_stars_agree(draft, "exported", given, read)
    if given := draft.top.get("exported", {}):
        given.update(("shots", name) for name in names if _SHOTS.fullmatch(name))
        draft.guesses.append(f"a level's stars are its `{given['stars']}`, and a body scores its `{given['points']}`")


def type_names(declared: Sequence[Declared]) -> set[str]:
    return {name for names, _ in _points_tables(declared) for name in names}


def _points_tables(declared: Sequence[Declared]) -> Iterator[tuple[set[str], dict[str, Any]]]:
    for file, name, node in declared:
        with suppress(ReadError):
            entries, where = dict(entries_of(node)), {"file": file, **({"table": name} if name else {})}
            keys = Counter(key for entry in entries.values() if isinstance(entry, Table) for key in entry.entries)
            if key := next((key for key, _ in keys.most_common() if _POINTS.fullmatch(key)), None):
                yield set(entries), {**where, "points": f"${key}"}
            elif re.search("point|score", name or file, re.I) and all(
                isinstance(own, Scalar) for own in entries.values()
            ):
                yield set(entries), {**where, "points": "$"}


def _keep_if_stars_agree(draft: Draft, key: str, given: dict[str, Any], read: LevelReader) -> None:
    """Keep a source of points only if most levels' stars can be reached with those points."""
    levels = [level for level in read(replace(draft, top={**draft.top, key: given})) if level.stars]
    boards = [(level.stars.thresholds, level.best_score) for level in levels if level.stars and level.stars.thresholds]
    if 2 * sum(max(stars) <= total for stars, total in boards) > len(boards):
        draft.top[key] = given
        if shares := _usual_shares(boards):
            draft.top["stars"] = [float(share) for share in shares]
            draft.guesses.append("most levels' stars are the shares of their points that `stars` lists")


def _usual_shares(boards: Sequence[tuple[Sequence[Fraction], Fraction]]) -> tuple[Fraction, ...] | None:
    """The whole percentages that give most levels' stars, if any do for two levels or more."""
    offers = {tuple(Fraction(round(100 * star / total), 100) for star in stars) for stars, total in boards if total}
    for shares in sorted(offer for offer in offers if max(offer) <= 1 and list(offer) == sorted(offer)):
        count = sum(thresholds_from(shares, total) == list(stars) for stars, total in boards)
        if count > 1 and 2 * count > len(boards):
            return shares
    return None

"""Phrases that messages share."""

import glob
import json
from collections.abc import Iterable, Sequence

from scalesling_tools.model.level import Level
from scalesling_tools.model.numbers import in_full, shown
from scalesling_tools.model.objects import LevelObject
from scalesling_tools.model.shapes import Vec
from scalesling_tools.model.source import Span

_MOST_LISTED = 4


def length(level: Level, value: float, unlike: float | None = None) -> str:
    return f"{shown(value, unlike)} {level.settings.unit}"


def limit(level: Level, value: float) -> str:
    return f"(limit {in_full(value)} {level.settings.unit})"


def length_range(level: Level, values: Sequence[float]) -> str:
    least, most = shown(min(values)), shown(max(values))
    return f"{least if least == most else f'{least} to {most}'} {level.settings.unit}"


def shift(level: Level, move: Vec) -> str:
    return shift_in(level.settings.unit, move)


def shift_in(unit: str, move: Vec) -> str:
    """A move in the words of the screen, which hold in any file's axes: "3 px left and 1 px up"."""
    noise = max(map(abs, move)) / 1000
    steps = [
        f"{shown(abs(amount))} {unit} {words[amount > 0]}"
        for amount, words in zip(move, (("left", "right"), ("up", "down")), strict=True)
        if abs(amount) > noise
    ]
    return " and ".join(steps)


def listed(words: Iterable[str]) -> str:
    """Join words as "a, b and c". A long list ends "and 5 more"."""
    items = list(words)
    if len(items) > _MOST_LISTED:
        items[_MOST_LISTED - 1 :] = [f"{len(items) - _MOST_LISTED + 1} more"]
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def config_advice(key: str, names: Iterable[str]) -> str:
    patterns = [glob.escape(name) for name in dict.fromkeys(names)]
    return f"add `{key}: {json.dumps(patterns, ensure_ascii=False)}` to scalesling.yaml"


def line(level: Level, span: Span) -> str:
    return f"line {level.line_of(span)}" + (f" of {span.file}" if span.file and span.file != level.path else "")


def located(level: Level, item: LevelObject) -> str:
    return f"{item.label} ({line(level, item.origin.span)})"


def substep_cure(count: int) -> str:
    return f"Step it {count} times a frame, and set `substeps: {count}` under `engine` in scalesling.yaml"

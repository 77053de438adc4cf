"""The levels with known answers, which live beside the checkout."""

import csv
import json
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
_PRESETS = {"chatgpt4pcg": "science-birds-chatgpt4pcg", "phy-q": "science-birds-phyq"}


def require_shared() -> None:
    if not SHARED.is_dir():
        sys.exit("this benchmark needs the outside levels in ../shared")


def forts(kind: str) -> list[Path]:
    return sorted((SHARED / "forts" / kind).glob("*.yaml"))


def game_levels() -> Iterator[tuple[Path, Path]]:
    """Each level of the public games, with the example config that reads it."""
    for config in sorted(ROOT.glob("examples/games/*.yaml")):
        folder = SHARED / "games" / config.stem
        for name in json.loads((folder / "expected.json").read_text()):
            yield folder / name, config


def table(path: Path) -> list[dict[str, str]]:
    with path.open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def science_birds(table_name: str) -> Iterator[tuple[Path, str | None, dict[str, str]]]:
    """Each level in the folders that have this table, with its preset and its row."""
    for listing in sorted(SHARED.glob(f"science-birds/levels/*/{table_name}")):
        for row in table(listing):
            yield listing.parent / row["file"], _PRESETS.get(listing.parent.name), row

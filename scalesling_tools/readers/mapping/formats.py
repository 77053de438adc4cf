"""The formats that are read through a mapping. Their readers are loaded on first use."""

from collections.abc import Callable
from dataclasses import replace
from importlib import import_module

from scalesling_tools.model.level import Level
from scalesling_tools.readers.format import Format, LevelFile
from scalesling_tools.syntax.documents import JAVASCRIPT, SCRIPT_SUFFIXES, SUFFIXES, TILED
from scalesling_tools.syntax.nodes import Element, Node, Table


def is_tiled(root: Node) -> bool:
    if isinstance(root, Element):
        return root.name == "map"
    if not isinstance(root, Table) or "layers" not in root.entries:
        return False
    return "tilewidth" in root.entries or "tiledversion" in root.entries or root.text_at("type") == "map"


def _reader(package: str) -> Callable[[LevelFile, int], Level]:
    return lambda file, rank: import_module(f"scalesling_tools.readers.{package}.reader").read(file, rank)


TILED_MAPS = Format(
    SUFFIXES[TILED],
    lambda file: file.config.mapping.format == TILED if file.config.mapping else is_tiled(file.document.root),
    _reader("tiled"),
    dependency_suffixes=(".tx", ".tsx", ".tj", ".tsj", ".json", ".xml"),
)
MAPPED = Format(
    (),
    lambda file: file.config.mapping is not None,
    _reader("mapping"),
    lambda file: [root.fragment for root in file.roots],
)
SCRIPTS = replace(
    MAPPED,
    suffixes=SCRIPT_SUFFIXES,
    recognises=lambda file: MAPPED.recognises(file) and file.document.syntax == JAVASCRIPT,
    dependency_suffixes=(*SCRIPT_SUFFIXES, ".json"),
    is_code=True,
)

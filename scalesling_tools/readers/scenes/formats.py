"""Registers the Godot and Unity scene formats. Their readers are imported on first use."""

from dataclasses import replace
from importlib import import_module
from types import ModuleType

from scalesling_tools.files.folders import GODOT_PROJECT, UNITY_SETTINGS
from scalesling_tools.model.level_names import is_numbered
from scalesling_tools.readers.format import Finder, Format


def _module(name: str) -> ModuleType:
    return import_module(f"scalesling_tools.readers.{name}")


def _finder(engine: str, marker: str) -> Finder:
    return Finder(
        marker,
        lambda folder: _module(f"{engine}.survey").KIND.candidates(folder),
        lambda path: _module(f"{engine}.survey").KIND.survey_around(path).users_of(path),
        lambda level, candidate: _module("scenes.levels").why_no_level(level, candidate),
        lambda path: _module(f"{engine}.survey").KIND.why_unreadable(path),
    )


def _scene_format(engine: str, finder: Finder, suffixes: tuple[str, ...], others: tuple[str, ...]) -> Format:
    return Format(
        suffixes,
        lambda file: file.source.path.lower().endswith(suffixes),
        lambda file, rank: _module(f"{engine}.reader").read(file),
        dependency_suffixes=others,
        finder=finder,
    )


_GODOT, _UNITY = _finder("godot", GODOT_PROJECT), _finder("unity", UNITY_SETTINGS)
_UNITY_ASSETS = (".prefab", ".meta", ".asset", ".physicsmaterial2d", ".cs", ".png")
SCENES = (
    _scene_format(
        "godot", _GODOT, (".tscn", ".escn"), (".tscn", ".escn", ".tres", ".godot", ".cfg", ".gd", ".cs", ".png")
    ),
    # A numbered scene is never taken for a floor, which spares a hook from reading every level when one changes.
    replace(
        _scene_format("unity", _UNITY, (".unity",), _UNITY_ASSETS),
        may_be_host=lambda path: path.suffix.lower() == ".unity" and not is_numbered(path),
    ),
    # Only a prefab is put into a scene by a script.
    _scene_format("unity", _UNITY, (".prefab",), (*_UNITY_ASSETS, ".unity")),
)

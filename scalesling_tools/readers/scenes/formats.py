"""The formats of editors' scenes. Their readers are loaded on first use."""

from importlib import import_module

from scalesling_tools.readers.format import Format


def _scene_format(
    engine: str, suffixes: tuple[str, ...], named: tuple[str, ...], dependency_suffixes: tuple[str, ...]
) -> Format:
    """The `named` suffixes are read if they are asked for, and never looked for."""
    return Format(
        suffixes,
        lambda file: file.source.path.lower().endswith((*suffixes, *named)),
        lambda file, rank: import_module(f"scalesling_tools.readers.{engine}.reader").read(file),
        dependency_suffixes=dependency_suffixes,
        is_scene=True,
    )


GODOT = _scene_format("godot", (".tscn",), (".escn",), (".tscn", ".escn", ".tres", ".godot"))
UNITY = _scene_format("unity", (".unity",), (".prefab",), (".prefab", ".meta", ".asset", ".physicsmaterial2d"))
SCENE_SUFFIXES = (*GODOT.suffixes, *UNITY.suffixes)

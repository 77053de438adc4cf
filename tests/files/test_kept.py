"""A kept result is used again only while all that it read is unchanged. A stale one would be a silent pass."""

import os
import pickle
import struct
from pathlib import Path

import pytest

from scalesling_tools.files.cache_folder import cache_folder
from scalesling_tools.project import check
from tests.editors import (
    add_prefab,
    add_script,
    body,
    game_object,
    godot,
    godot_level,
    godot_project,
    node,
    placed,
    rectangle,
    script,
    section,
    unity_level,
    unity_project,
    uses,
    xy,
)
from tests.scenes import FENCE, SOUND

FREEZES = "extends RigidBody2D\nfunc _ready():\n\tfreeze = true\n"
MAPPING = (
    "levels: [a.js]\nmapping: {format: javascript, level: level, ground: 600, list: objects, type: $type, x: $x, y: $y}"
)


def replace_in(name, old, new):
    """With its size and time as they were, where the two texts are as long."""
    path, before = Path(name), Path(name).stat()
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def png(side):
    return b"\x89PNG" + bytes(12) + struct.pack(">II", side, side)


def native(game):
    game("levels/a.yaml", SOUND)
    game("scalesling.yaml", "limits: {drift: 12}")


def imported(game):
    game("scalesling.yaml", MAPPING)
    game("sizes.js", "export const Y = 573")
    game("a.js", 'import {Y} from "./sizes.js"; export const level = {objects: [{type: "troll", x: 0, y: Y}]}')


def in_godot(game):
    godot_project(game)
    game("hold.gd", FREEZES)
    game("look.png", png(40))
    texture = section('ext_resource path="res://look.png" type="Texture2D" id=6')
    crates = (
        node("A", instance=1, position=(100, 580)),
        node("B", instance=1, position=(400, 99), script="ExtResource(5)"),
    )
    sprite = node("Look", "Sprite2D", "A", texture="ExtResource(6)")
    game("level.tscn", godot_level(*crates, sprite, before=[script(5, "hold.gd"), texture]))


def add_host(game, name="main"):
    game(f"{name}.gd", 'extends Node2D\nfunc _ready():\n\tadd_child(load("res://level1.tscn").instantiate())\n')
    text = godot_level(before=[script(5, f"{name}.gd")])
    game(f"{name}.tscn", text.replace('type="Node2D"]', 'type="Node2D"]\nscript = ExtResource(5)'))


def hosted(game):
    godot_project(game)
    crates = (node(name, instance=1, position=(x, 580)) for name, x in (("A", 100), ("B", 300)))
    game("level1.tscn", godot(uses(1, "crate.tscn"), node("Level", "Node2D", None), *crates))
    add_host(game)


def in_unity(game):
    unity_project(game)
    held = add_script(game, "Held", "void Start() { GetComponent<Rigidbody2D>().isKinematic = true; }")
    parts = {"Rigidbody2D": {}, "BoxCollider2D": {"m_Size": xy(1, 1)}, "MonoBehaviour": held}
    game("Assets/Level.unity", unity_level(placed(100, "Crate", "A", 0, 0.515), game_object(20, "B", 9, 9, **parts)))


def lacks_a_prefab(game):
    unity_project(game)
    game("Assets/Level.unity", unity_level(placed(100, "Crate", "A", 0, 0.515), placed(200, "Keg", "B", 9, 0.515)))


CHANGES = {
    "the level": (native, lambda game: replace_in("levels/a.yaml", "573", "473")),
    "a new level": (native, lambda game: game("levels/b.yaml", FENCE)),
    "the config": (native, lambda game: game("scalesling.yaml", "types: {troll: {r: 5}}")),
    "a nearer config": (native, lambda game: game("levels/scalesling.yaml", "types: {troll: {r: 5}}")),
    "an import": (imported, lambda game: replace_in("sizes.js", "573", "473")),
    "an instanced scene": (
        in_godot,
        lambda game: game("crate.tscn", godot(rectangle(1, 40, 90), body("C", 1, parent=None))),
    ),
    "a deleted scene": (in_godot, lambda game: Path("crate.tscn").unlink()),
    "a GDScript": (in_godot, lambda game: replace_in("hold.gd", "freeze", "frieze")),
    "a picture": (in_godot, lambda game: game("look.png", png(10))),
    "the project's settings": (in_godot, lambda game: replace_in("project.godot", "=500", "=-50")),
    "new overrides": (in_godot, lambda game: game("override.cfg", "[physics]\n2d/default_gravity=-500")),
    "the host": (hosted, lambda game: replace_in("main.tscn", "620", "920")),
    "the host's script": (hosted, lambda game: replace_in("main.gd", "instantiate", "instantixxx")),
    "a second host": (hosted, lambda game: add_host(game, "other")),
    "a prefab": (in_unity, lambda game: replace_in("Assets/Prefabs/Crate.prefab", "x: 1, y: 1}", "x: 1, y: 3}")),
    "a meta file": (in_unity, lambda game: game("Assets/Prefabs/Crate.prefab.meta", f"guid: {'0' * 32}")),
    "a C# script": (in_unity, lambda game: replace_in("Assets/Held.cs", "true", "false")),
    "a prefab that comes back": (lacks_a_prefab, lambda game: add_prefab(game, "Keg", game_object(10, "Keg"))),
}


@pytest.mark.parametrize("name", CHANGES)
def test_each_kind_of_change_is_seen(cli, game, monkeypatch, name):
    make, change = CHANGES[name]
    make(game)
    first = cli("check")
    with monkeypatch.context() as patched:
        patched.setattr(check, "check_levels", None)
        assert cli("check") == first
    change(game)
    assert first != cli("check") == cli("check", "--no-cache")


@pytest.mark.parametrize(
    "words", [["--profile", "playable"], ["--format", "json", "--quick"], ["--engine", "chipmunk"]]
)
def test_an_option_is_part_of_the_key(cli, game, words):
    game("levels/a.yaml", SOUND.replace("573", "553"))
    game("levels/b.yaml", SOUND)
    cli("check")
    assert cli("check", *words) == cli("check", *words, "--no-cache")


def test_no_cache_writes_nothing_and_an_unwritable_one_is_no_error(cli, game, monkeypatch):
    game("levels/a.yaml", SOUND)
    assert (cli("check", "--no-cache").code, cache_folder().exists()) == (0, False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(game("a-file", "")))
    assert cli("check").code == 0


def test_a_kept_result_runs_no_code(cli, game, tmp_path):
    class Planted:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    game("levels/a.yaml", FENCE)
    first = cli("check")
    (kept,) = cache_folder().glob("results/*/*")
    kept.write_bytes(pickle.dumps(Planted()))
    assert (cli("check"), Path("made").exists()) == (first, False)


def test_a_user_with_no_home_folder_gets_a_verdict(cli, game, monkeypatch):
    def no_home():
        raise RuntimeError("Could not determine home directory.")

    game("levels/a.yaml", SOUND)
    monkeypatch.delenv("XDG_CACHE_HOME")
    monkeypatch.setattr(Path, "home", no_home)
    assert (cli("check").code, [path.name for path in Path().iterdir()]) == (0, ["levels"])

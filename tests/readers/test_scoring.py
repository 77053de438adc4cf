"""Points and stars are read from the game's own tables and properties."""

import json
import shutil
from pathlib import Path

import pytest

from tests.scenes import ROOT

LEVEL = {"stars": [150, 300], "blocks": [{"kind": "oak", "x": x, "y": 580, "w": 40, "h": 40} for x in (100, 200, 300)]}
MAPPING = {"ground": 600, "stars": "$stars", "list": "blocks", "type": "$kind", **{key: f"${key}" for key in "xywh"}}
TABLES = {
    "types.ts": ("export const KINDS = {oak: {score: 2 * 50}} as const;", {"table": "KINDS", "points": "$score"}),
    "types.json": ('{"all": [{"name": "oak", "score": 100}]}', {"table": "all", "points": "$score"}),
    "types.yaml": ("oak: 100", {"points": "$"}),
    "types.py": ('BASE = 100\nKINDS = {"oak": {"score": BASE}}', {"table": "KINDS", "points": "$score"}),
    "types.lua": ("local KINDS = { oak = { score = 100 } }", {"table": "KINDS", "points": "$score"}),
}


def rules(result):
    return [found["rule"] for level in result.levels for found in level["findings"]]


def with_table(game, name, **more):
    text, keys = TABLES[name]
    game(name, text)
    game("levels/1.json", json.dumps(LEVEL))
    config = {
        "levels": ["levels/*"],
        "stars": [0.5, 1],
        "mapping": MAPPING,
        "types_from": {"file": name, **keys, **more},
    }
    game("scalesling.yaml", json.dumps(config))


@pytest.mark.parametrize("name", TABLES)
def test_the_games_table_is_read_on_every_run(cli, game, name):
    with_table(game, name)
    assert rules(cli("check", "--format", "json")) == []
    game(name, TABLES[name][0].replace("100", "90").replace("50", "45"))
    assert rules(cli("check", "--format", "json")) == ["stars-unreachable"]
    assert rules(cli("check", "--only-levels", name, "--format", "json")) == ["stars-unreachable"]


@pytest.mark.parametrize(
    ("more", "cause"), [({"table": "NOTHING"}, "no table of types"), ({"file": "x.ts"}, "cannot read")]
)
def test_a_table_that_is_not_there_is_an_error_in_the_config(cli, game, more, cause):
    with_table(game, "types.ts", **more)
    result = cli("check")
    assert (result.code, "scalesling.yaml:1:" in result.err, cause in result.err) == (2, True, True)


def test_init_finds_the_table_and_the_shares_that_most_levels_follow(cli, game):
    shutil.copytree(
        ROOT / "examples/goblin-keep", ".", dirs_exist_ok=True, ignore=shutil.ignore_patterns("node_modules")
    )
    cli("init")
    config = Path("scalesling.yaml").read_text()
    assert "types_from: {file: src/materials.js, table: MATERIALS, points: $score}" in config
    assert "stars: [0.4, 0.7, 0.9]" in config


def test_a_todo_stops_only_the_levels_that_need_it(cli, game):
    hut = "The hut\nwood,400,560,20,80\nwood,500,560,20,80\nwood,450,510,140,20\n"
    game("levels/1.csv", hut)
    game("levels/2.csv", f"{hut}pig,450,580\n")
    assert "how big is `pig`" in cli("init").out
    first, second = cli("check", "--format", "json").levels
    assert (first["outcome"], "TODO" in second["findings"][0]["message"]) == ("stands", True)


SCENE = """\
[gd_scene format=3]
[ext_resource type="Script" path="res://level.gd" id="1"]
[ext_resource type="Script" path="res://piece.gd" id="2"]
[sub_resource type="RectangleShape2D" id="s"]
size = Vector2(40, 40)
[node name="Level" type="Node2D"]
script = ExtResource("1")
{stars}
[node name="Floor" type="StaticBody2D" parent="."]
position = Vector2(0, 80)
[node name="Shape" type="CollisionShape2D" parent="Floor"]
shape = SubResource("s")
[node name="Crate" type="RigidBody2D" parent="."]
position = Vector2(0, 40)
script = ExtResource("2")
[node name="Shape" type="CollisionShape2D" parent="Crate"]
shape = SubResource("s")
[node name="Pig" type="RigidBody2D" parent="."]
script = ExtResource("2")
points = 500
[node name="Shape" type="CollisionShape2D" parent="Pig"]
shape = SubResource("s")
"""


def test_a_godot_level_has_the_stars_and_points_that_its_scripts_export(cli, game):
    game("project.godot", "config_version=5\n")
    game("level.gd", "extends Node2D\n@export var stars: Array[int] = [300, 600]\n")
    game("piece.gd", "extends RigidBody2D\n@export var points := 100\n")
    for number, stars in enumerate(["", "stars = Array[int]([300, 600])", "stars = Array[int]([300, 900])"], 1):
        game(f"level_{number}.tscn", SCENE.format(stars=stars))
    cli("init")
    levels = cli("check", "--format", "json").levels
    assert [(level["total_points"], len(level["findings"])) for level in levels] == [(600, 0), (600, 0), (600, 1)]
    assert cli("fix").code == 0
    assert Path("level_3.tscn").read_text() == Path("level_2.tscn").read_text()


@pytest.mark.parametrize("stars", ["  stars: 2c01000084030000", "  stars:\n  - 300\n  - 900"])
def test_a_unity_level_has_them_in_its_saved_fields(cli, game, stars):
    game("ProjectSettings/ProjectVersion.txt", "m_EditorVersion: 2022.3.0f1")
    parts = [
        "GameObject:\n  m_Name: Pig",
        "Transform:",
        "Rigidbody2D:",
        "BoxCollider2D:",
        f"MonoBehaviour:\n  points: 600\n{stars}",
    ]
    documents = [
        f"--- !u!{kind} &{rank}\n{part}\n"
        for rank, (kind, part) in enumerate(zip((1, 4, 50, 61, 114), parts, strict=True), 1)
    ]
    owned = [documents[0], *(f"{document}  m_GameObject: {{fileID: 1}}\n" for document in documents[1:])]
    game("Assets/Level1.unity", "%YAML 1.1\n" + "".join(owned))
    game("scalesling.yaml", "exported: {stars: stars, points: points}")
    assert "need up to 900 points, but the board holds 600" in cli("stars", "Assets/Level1.unity").out

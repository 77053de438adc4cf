"""Scenes that lose a piece, and names that must not hide a fault."""

import json
from pathlib import Path

import pytest

from tests.editors import (
    add_prefab,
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


def crate(name, x, y, **more):
    return node(name, instance=1, position=(x, y), **more)


def found_in(cli, *arguments):
    result = cli("check", "level.tscn", "--format", "json", *arguments)
    return result.code, [(found["rule"], found["severity"]) for found in result.levels[0]["findings"]]


def with_script(game, code, *sections):
    game("level.gd", f"extends Node2D\n{code}\n")
    text = godot_level(*sections, before=[script(5, "level.gd")])
    return game("level.tscn", text.replace('type="Node2D"]', 'type="Node2D"]\nscript = ExtResource(5)'))


def test_a_missing_scene_is_an_error_unless_the_config_says_otherwise(cli, game):
    godot_project(game)
    game("level.tscn", godot_level(crate("A", 100, 580), node("Pig", instance=2), before=[uses(2, "pig.tscn")]))
    assert found_in(cli)[0] == 1 and ("partly-read", "error") in found_in(cli)[1]
    game("scalesling.yaml", "skip: [Pig]")
    assert found_in(cli) == (0, [])


@pytest.mark.parametrize(("ids", "name"), [("6, 103", "Box/Body"), ("6, 999", None)])
def test_a_node_under_a_renamed_parent_is_found_by_its_ids(cli, game, ids, name):
    godot_project(game)
    game(
        "box.tscn",
        godot(node("Box", "Node2D", None), section('node name="Body" type="RigidBody2D" parent="." unique_id=103')),
    )
    box = section('node name="Box" parent="." unique_id=6 instance=ExtResource(2)', position=(500, 100))
    heading = f'node name="S" type="CollisionShape2D" parent="Box/Old" parent_id_path=PackedInt32Array({ids})'
    shape = section(heading, shape="SubResource(4)")
    game(
        "level.tscn", godot_level(crate("A", 100, 580), box, shape, before=[uses(2, "box.tscn"), rectangle(4, 40, 40)])
    )
    (level,) = cli("check", "level.tscn", "--format", "json").levels
    assert [found["objects"] for found in level["findings"] if found["rule"] == "floating"] == (
        [[name]] if name else []
    )


@pytest.mark.parametrize("word", ["Bird", "Birdhouse", "Player", "Ammo"])
def test_a_stack_is_judged_whatever_it_is_called(cli, game, word):
    godot_project(game)
    with_script(
        game, "func hold(b):\n\tb.freeze = true", crate(f"{word}Post", 100, 580), crate(f"{word}Roof", 130, 540)
    )
    assert found_in(cli) == (1, [("unsupported", "error"), ("drift", "error")])
    assert cli("check").code == 1


def test_a_lone_bird_is_judged_where_no_script_could_hold_it(cli, game):
    godot_project(game)
    with_script(game, "func _ready():\n\tprint(1)", crate("A", 600, 580), crate("Bird", 100, 200))
    assert found_in(cli)[0] == 1


@pytest.mark.parametrize(
    "code",
    [
        'func _ready():\n\tload_sling(get_node("Rock"))\nfunc load_sling(b):\n\tb.freeze = true',
        'func _ready():\n\tfor b in get_tree().get_nodes_in_group("stones"):\n\t\tb.freeze = true',
        'func _ready():\n\tget_tree().set_group("stones", "freeze", true)',
        'func _ready():\n\tget_tree().call_group("stones", "set_freeze_enabled", true)',
    ],
)
def test_settling_leaves_what_a_script_may_hold_and_rests_the_rest(cli, game, code):
    godot_project(game)
    rock = section('node name="Rock" parent="." groups=["stones"] instance=ExtResource(1)', position=(100, 500))
    path = with_script(game, code, rock, crate("Crate", 600, 560))
    assert "a script may hold it" in cli("fix", "--settle").out
    assert "(100, 500)" in path.read_text() and "(600, 580)" in path.read_text()


def test_settling_rests_gaps_that_are_too_small_for_a_finding(cli, game):
    godot_project(game)
    path = game("level.tscn", godot_level(crate("A", 100, 575), crate("B", 100, 530)))
    assert found_in(cli) == (0, [])
    cli("fix", "--settle")
    assert "(100, 580)" in path.read_text() and "(100, 540)" in path.read_text()


def test_settling_parts_a_post_squarely(cli, game):
    godot_project(game)
    posts = [body(name, 4, position=(x, 550)) for name, x in (("West", 750), ("East", 850))]
    pig = body("Pig", 6, position=(772, 580))
    shapes = [
        rectangle(4, 20, 100),
        rectangle(5, 140, 20),
        section('sub_resource type="CircleShape2D" id=6', radius=20),
    ]
    path = game("level.tscn", godot_level(*posts, body("Roof", 5, position=(800, 490)), pig, before=shapes))
    assert "no problems" in cli("fix", "--settle").out
    assert "rotation" not in path.read_text()


def test_a_baseline_knows_a_remark_by_its_object_and_not_by_its_words(cli, game):
    godot_project(game)
    game("level.tscn", godot_level(crate("A", 100, 580), crate("B", 900, 580, angular_velocity=6)))
    for subject, code in (("B is not fully read: in other words", 0), ("A is not fully read: so", 1), ("anything", 0)):
        entry = {"rule": "partly-read", "severity": "warning", "objects": [subject], "chaotic": False}
        game("known.json", json.dumps({"scalesling": 1, "baseline": {"level.tscn": [entry]}}))
        assert found_in(cli, "--baseline", "known.json", "--strict")[0] == code
    cli("check", "--write-baseline", "known.json")
    assert json.loads(Path("known.json").read_text())["baseline"]["level.tscn"][0]["objects"] == ["B"]


def test_a_missing_prefab_is_an_error(cli, game):
    unity_project(game)
    game("Assets/Level.unity", unity_level(placed(100, "Crate", "A", 0, 0.515), placed(200, "Gone", "Pig", 9, 1)))
    result = cli("check")
    assert (result.code, "Pig is missing from the level" in result.out) == (1, True)


@pytest.mark.parametrize(("is_anchored", "outcome"), [(1, "stands"), (0, "collapses")])
def test_a_hinge_with_no_connected_anchor_holds_nothing(cli, game, is_anchored, outcome):
    unity_project(game)
    hinge = {"m_AutoConfigureConnectedAnchor": 1, "m_Anchor": xy(0, 0.5), "m_UseConnectedAnchor": is_anchored}
    parts = {"Rigidbody2D": {}, "BoxCollider2D": {"m_Size": xy(1, 1)}, "HingeJoint2D": hinge}
    game("Assets/Level.unity", unity_level(game_object(20, "Sign", 0, 6, **parts)))
    assert cli("check", "--format", "json").levels[0]["outcome"] == outcome


def test_a_few_bodies_of_one_instance_get_overrides(cli, game):
    unity_project(game)
    parts = {"Rigidbody2D": {}, "BoxCollider2D": {"m_Size": xy(1, 1)}}
    heights = (0.9, 0.515, 0.515, 0.515)
    crates = [
        game_object(20 + 10 * rank, f"C{rank}", 3 * rank, y, parent=11, **parts) for rank, y in enumerate(heights)
    ]
    add_prefab(game, "Yard", game_object(10, "Yard"), *crates)
    game("Assets/Level.unity", unity_level(placed(100, "Yard", "Yard", 0, 0)))
    assert "`scalesling fix --settle` puts it at rest" in cli("check").out
    assert "no problems" in cli("fix", "--settle").out


@pytest.mark.parametrize(
    ("code", "held"), [("$Keg.freeze = true", ["Keg"]), ("if randf() > 0.5: $Keg.freeze = true", [])]
)
def test_only_a_freeze_that_always_happens_holds_a_body(cli, game, code, held):
    godot_project(game)
    with_script(game, f"func _ready():\n\t{code}", crate("A", 600, 580), crate("Keg", 100, 200))
    (level,) = cli("check", "level.tscn", "--format", "json").levels
    assert (level["held"], bool(level["findings"])) == (held, not held)


def test_nothing_is_repaired_beside_what_is_unread_and_the_rest_is(cli, game):
    godot_project(game)
    near = crate("A", 100, 585), crate("Spinner", 142, 580, angular_velocity=6)
    path = game("level.tscn", godot_level(*near, crate("Far", 900, 586)))
    said = cli("fix", "--profile", "exact").out
    assert "(100, 585)" in path.read_text() and "(900, 580)" in path.read_text()
    assert "nothing is changed near what is only partly read" in said

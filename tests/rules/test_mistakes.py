"""What is set up wrongly in an editor is named, is cited as the cause, and is not repaired around."""

import json

import pytest

from tests.editors import (
    body,
    game_object,
    godot_level,
    godot_project,
    node,
    placed,
    rectangle,
    unity_level,
    unity_project,
)
from tests.scenes import box, troll

LOOK = {"polygon": "PackedVector2Array(-10, -50, 10, -50, 10, 50, -10, 50)"}
PIN = {"position": (100, 280), "node_a": 'NodePath("../Floor")'}
MISTAKES = {
    "is under Look, which is not a body": (
        "no-collider",
        node("Pig", "RigidBody2D", position=(100, 580)),
        node("Look", "Sprite2D", "Pig"),
        node("S", "CollisionShape2D", "Pig/Look", shape="SubResource(2)"),
    ),
    "has no solid shape": (
        "no-collider",
        node("Pig", "RigidBody2D", position=(100, 580)),
        node("Look", "Sprite2D", "Pig"),
    ),
    "masks match only one way": (
        "no-collider",
        body("Low", 2, position=(100, 590), collision_layer=2, collision_mask=5),
        body("Top", 2, position=(100, 570), collision_layer=4),
    ),
    "collides as 160 × 20 but is drawn 20 × 100": (
        "collider-mismatch",
        body("Post", 2, position=(100, 550)),
        node("Look", "Polygon2D", "Post", **LOOK),
    ),
    "its centre of mass outside its shape": (
        "collider-mismatch",
        body("Slab", 2, position=(100, 590), center_of_mass_mode=1, center_of_mass=(95, 0)),
    ),
    "its Node B is empty": ("idle-joint", body("Deck", 2, position=(100, 280)), node("Pin", "PinJoint2D", **PIN)),
}


@pytest.mark.parametrize("said", MISTAKES)
def test_in_godot(cli, game, said):
    rule, *nodes = MISTAKES[said]
    godot_project(game)
    sound = node("Sound", instance=1, position=(900, 580))
    path = game("level.tscn", text := godot_level(sound, *nodes, before=[rectangle(2, 160, 20)]))
    findings = cli("check", "--format", "json").levels[0]["findings"]
    assert [finding["severity"] for finding in findings if finding["rule"] == rule and said in finding["message"]] == [
        "error" if said in ("has no solid shape", "is under Look, which is not a body") else "warning"
    ]
    assert all(said in finding["cure"] for finding in findings if finding["rule"] != rule)
    cli("fix", "--settle", "--lower")
    assert path.read_text() == text


def test_a_3d_collider_is_a_mistake_only_under_something(cli, game):
    unity_project(game)
    ledge = game_object(10, "Ledge", 0, 4, BoxCollider={"m_Size": "{x: 4, y: 1, z: 1}"})
    for x, y, count in ((0, 5.015, 2), (9, 0.515, 0)):
        game("Assets/Level.unity", unity_level(ledge, placed(100, "Crate", "A", x, y)))
        assert cli("check").out.count("has a 3D collider") == count


@pytest.mark.parametrize(("radius", "is_said"), [(26, True), (21, False)])
def test_solve_says_when_no_opening_admits_the_ball(cli, game, radius, is_said):
    walls = [box("l", 500, 500, 20, 200, "platform"), box("r", 700, 500, 20, 200, "platform")]
    walls += [box("a", 534, 390, 88, 20, "platform"), box("b", 666, 390, 88, 20, "platform")]
    game("a.json", json.dumps({"scalesling": 2, "objects": [*walls, troll("t", 600, breaks_at=50)]}))
    game("scalesling.yaml", f"launcher: {{x: 0, y: 500}}\nprojectile: {{r: {radius}, speed: 300}}")
    said = cli("solve", "a.json", "--budget", 3).out
    assert "Never touched" in said
    assert ("the widest is 44 px, and the ball 52" in said, "No opening" in said) == (is_said, is_said)

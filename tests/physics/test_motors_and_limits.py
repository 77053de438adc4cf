"""Joints that break, drive or stop, against closed forms, Box2D and the real Godot."""

import json
import math
import subprocess
from pathlib import Path

import pytest

from scalesling_tools import load_level
from scalesling_tools.model.engines import GameEngine
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.simulation.engines.runs import file_order, run_in_game
from tests.editors import (
    body,
    game_object,
    godot_level,
    godot_program,
    godot_project,
    node,
    rectangle,
    unity_level,
    unity_project,
    xy,
)

SCENE = "Assets/Level.unity"
# A deck of mass 4 and length 4, held at its left end.
WEIGHT, TORQUE = 4 * 9.81, 4 * 9.81 * 2


def deck(game, kind, anchor=-2, **joint):
    unity_project(game)
    joint = {"m_Anchor": xy(anchor, 0), "m_AutoConfigureConnectedAnchor": 1, **joint}
    parts = {"Rigidbody2D": {"m_Mass": 4}, "BoxCollider2D": {"m_Size": xy(4, 0.4)}, kind: joint}
    game(SCENE, unity_level(game_object(10, "Deck", 2, 6, **parts)))


def motor(speed, strength):
    return {"m_UseMotor": 1, "m_Motor": f"{{m_MotorSpeed: {speed}, m_MaximumMotorForce: {strength}}}"}


def limits(least, most):
    return {"m_UseLimits": 1, "m_AngleLimits": f"{{m_LowerAngle: {least}, m_UpperAngle: {most}}}"}


def checked(cli):
    level = cli("check", "--format", "json").levels[0]
    return level, {finding["rule"]: finding for finding in level["findings"]}


def in_box2d(level):
    pytest.importorskip("Box2D")
    layout = Inspection(level).layout
    run = run_in_game(layout, level.settings, GameEngine("box2d", step=0.02, scale=1), file_order(layout))[1]
    return run, run.tracks[layout.index_of["Deck"]]


@pytest.mark.parametrize(("key", "load"), [("m_BreakForce", WEIGHT), ("m_BreakTorque", TORQUE)])
@pytest.mark.parametrize("share", [0.9, 1.1])
def test_a_weld_breaks_where_the_closed_form_and_box2d_say(cli, game, key, load, share):
    deck(game, "FixedJoint2D", **{key: share * load})
    level, findings = checked(cli)
    if share > 1:
        assert (level["outcome"], findings) == ("stands", {})
    else:
        assert (level["outcome"], findings["joint-overload"]["severity"]) == ("collapses", "error")
        assert [*findings["joint-overload"]["data"].values()] == [pytest.approx(load, rel=0.01)]
    assert bool(in_box2d(load_level(SCENE))[0].broken_joints) == (share < 1)


@pytest.mark.parametrize("share", [0.8, 1.2])
def test_a_motor_holds_only_as_much_as_its_strength(cli, game, share):
    deck(game, "HingeJoint2D", **motor(0, share * TORQUE))
    level, findings = checked(cli)
    assert level["outcome"] == ("stands" if share > 1 else "collapses")
    if share < 1:
        assert "motor's strength" in findings["joint-overload"]["message"]
        assert "hinge on Deck" in findings["drift"]["cure"]
    assert (in_box2d(load_level(SCENE))[1].peak_turn > 15) == (share < 1)


def test_a_motor_that_is_off_is_named(cli, game):
    deck(game, "HingeJoint2D", m_UseMotor=0)
    line = Path(SCENE).read_text().partition("m_UseMotor")[0].count("\n") + 1
    assert f"the motor of its hinge is off (line {line})" in checked(cli)[1]["unsupported"]["message"]


@pytest.mark.parametrize(("least", "most", "turn"), [(-40, 0, 0), (0, 40, 40), (-5, 25, 25)])
def test_a_limit_stops_the_deck_at_its_angle(cli, game, least, most, turn):
    deck(game, "HingeJoint2D", **limits(least, most))
    level = load_level(SCENE)
    inspection = Inspection(level, confirm=False)
    assert inspection.settling.run.tracks[inspection.layout.index_of["Deck"]].end.angle == pytest.approx(turn, abs=0.5)
    assert checked(cli)[0]["outcome"] == ("collapses" if turn else "stands")
    assert in_box2d(level)[1].end.angle == pytest.approx(turn, abs=2.5)


def test_a_windmill_turns_by_design(cli, game):
    deck(game, "HingeJoint2D", anchor=0, **motor(20, 10_000))
    level, findings = checked(cli)
    assert (level["outcome"], findings) == ("stands", {})
    inspection = Inspection(load_level(SCENE))
    assert inspection.settling.run.tracks[inspection.layout.index_of["Deck"]].end.angle == pytest.approx(80, abs=1)
    assert in_box2d(inspection.level)[1].end.angle == pytest.approx(80, abs=1)


def test_a_motor_that_its_load_overpowers_is_no_design(cli, game):
    deck(game, "HingeJoint2D", **motor(-20, TORQUE / 2))
    level, findings = checked(cli)
    assert level["outcome"] == "collapses"
    assert "joint-overload" in findings


def bouncer(game, bounce, x=0):
    unity_project(game)
    game("Assets/Rubber.physicsMaterial2D", f"%YAML 1.1\n--- !u!62 &1\nPhysicsMaterial2D:\n  bounciness: {bounce}\n")
    game("Assets/Rubber.physicsMaterial2D.meta", f"guid: {'a' * 32}\n")
    collider = {"m_Size": xy(1, 1), "m_Material": f"{{fileID: 1, guid: {'a' * 32}, type: 2}}"}
    game(SCENE, unity_level(game_object(10, "Hopper", x, 7, Rigidbody2D={"m_Constraints": 5}, BoxCollider2D=collider)))


@pytest.mark.parametrize(("bounce", "x", "rules"), [(1, 0, []), (0.5, 0, ["floating"]), (1, 99, ["floating"])])
def test_only_what_keeps_bouncing_in_place_does_so_by_design(cli, game, bounce, x, rules):
    bouncer(game, bounce, x)
    findings = cli("check", SCENE, "--format", "json").levels[0]["findings"]
    assert not any("joint" in finding["message"] for finding in findings)
    assert ("floating" in [finding["rule"] for finding in findings]) == bool(rules)
    assert bool(findings) == bool(rules)


@pytest.mark.parametrize("is_anchored", [True, False])
def test_a_tall_welded_tower_is_rigid(cli, game, is_anchored):
    """Thirty bricks lean out from a wide foot."""
    unity_project(game, m_DefaultContactOffset=0)
    foot = {"Rigidbody2D": {"m_Mass": 30, "m_BodyType": 2 * is_anchored}, "BoxCollider2D": {"m_Size": xy(12, 1)}}
    bricks = [game_object(10, "Foot", 0, 0.5, **foot)]
    for rank in range(1, 31):
        weld = {"m_ConnectedRigidBody": f"{{fileID: {10 * rank + 2}}}", "m_AutoConfigureConnectedAnchor": 1}
        parts = {"Rigidbody2D": {}, "BoxCollider2D": {"m_Size": xy(1, 1)}, "FixedJoint2D": weld}
        bricks.append(game_object(10 * rank + 10, f"Brick{rank}", 0.25 * rank, 0.5 + rank, **parts))
    game(SCENE, unity_level(*bricks))
    level, _ = checked(cli)
    assert level["outcome"] == "stands"
    assert level["peak_drift"] < 0.1


def test_a_link_with_no_collider_passes_its_load_on(cli, game):
    unity_project(game)
    hinge = {"m_AutoConfigureConnectedAnchor": 1, "m_Anchor": xy(0, 1)}
    link = game_object(10, "Link", 0, 5, Rigidbody2D={}, SpriteRenderer={}, HingeJoint2D=hinge)
    to_link = hinge | {"m_ConnectedRigidBody": "{fileID: 12}", "m_BreakForce": 5}
    crate = game_object(20, "Crate", 0, 3, Rigidbody2D={}, BoxCollider2D={}, HingeJoint2D=to_link)
    game(SCENE, unity_level(link, crate))
    findings = checked(cli)[1]
    assert list(findings) == ["joint-overload"]
    assert findings["joint-overload"]["data"]["force"] == pytest.approx(9.81, rel=0.01)


TURNS = """extends SceneTree
func _initialize():
	var level = load("res://level.tscn").instantiate()
	root.add_child(level)
	var turn := 0.0
	var most := 0.0
	for i in 240:
		await physics_frame
		turn += rad_to_deg(level.get_node("Shelf").angular_velocity) / 60
		most = max(most, abs(turn))
	print("TURNS ", JSON.stringify([turn, most]))
	quit()
"""


def pinned_shelf(game, pin_x, **pin):
    godot_project(game)
    shelf = body("Shelf", 2, position=(700, 300))
    ends = {"node_a": 'NodePath("../Floor")', "node_b": 'NodePath("../Shelf")'}
    hinge = node("Hinge", "PinJoint2D", position=(pin_x, 300), **ends, **pin)
    game("level.tscn", godot_level(shelf, hinge, before=[rectangle(2, 100, 20)]))


def turns_in_godot(game):
    command = [godot_program(4), "--headless", "--fixed-fps", "60", "--path", ".", "-s", game("turns.gd", TURNS)]
    printed = subprocess.run(command, capture_output=True, text=True, timeout=60).stdout
    return json.loads(printed.partition("TURNS ")[2].splitlines()[0])


@pytest.mark.parametrize(
    "pin",
    [
        {"angular_limit_enabled": True, "angular_limit_lower": -0.03, "angular_limit_upper": 0.03},
        {"motor_enabled": True},
    ],
)
def test_godots_limit_and_brake_hold_nothing_and_are_named(cli, game, pin):
    pinned_shelf(game, 650, **pin)
    level, findings = checked(cli)
    assert level["outcome"] == "collapses"
    assert findings["idle-joint"]["message"].startswith("Hinge has")
    assert "Hinge" in findings["drift"]["cure"]
    assert turns_in_godot(game)[1] > 45


@pytest.mark.parametrize("speed", [1.0, -1.0])
def test_godots_motor_turns_a_balanced_shelf_the_same_way(cli, game, speed):
    pinned_shelf(game, 700, motor_enabled=True, motor_target_velocity=speed)
    assert checked(cli)[1] == {}
    inspection = Inspection(load_level("level.tscn"))
    ours = inspection.settling.run.tracks[inspection.layout.index_of["Shelf"]].end.angle
    assert math.copysign(1, ours) == speed == math.copysign(1, turns_in_godot(game)[0])

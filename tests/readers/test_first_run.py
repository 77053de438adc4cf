"""Finding a project's levels, their hosts, and the bodies that scripts hold."""

import json
from pathlib import Path

import pytest
import yaml

from tests.editors import (
    add_script,
    game_object,
    godot,
    godot_level,
    godot_project,
    node,
    placed,
    script,
    unity,
    unity_level,
    unity_project,
    uses,
    xy,
)

BOX = {"BoxCollider2D": {"m_Size": xy(1, 1)}}


def crate(name, x, y, **values):
    return node(name, instance=1, position=(x, y), **values)


def checked(cli, *arguments):
    return json.loads(cli("check", "--format", "json", *arguments).out)


def rules_of(level):
    return [finding["rule"] for finding in level["findings"]]


@pytest.mark.parametrize(
    ("code", "is_held"),
    [
        ("func _ready():\n\tfreeze = true", True),
        ("func _ready():\n\tset_deferred('freeze', true)", True),
        ("func _ready():\n\trest()\nfunc rest():\n\tself.gravity_scale = 0.0", True),
        ("extends 'res://base.gd'\nfunc _ready():\n\tsuper()", True),
        ("func _ready():\n\tfreeze = true\n\tfreeze = false", False),
        ("func die():\n\tfreeze = true", False),
        ("func _ready():\n\tpass # freeze = true", False),
        ("func _ready():\n\tvar text = 'freeze = true'", False),
    ],
)
def test_only_what_start_up_always_does_holds_a_body(cli, game, code, is_held):
    godot_project(game)
    game("base.gd", "extends RigidBody2D\nfunc _ready():\n\tfreeze = true\n")
    game("own.gd", code + "\n")
    pig = crate("Pig", 100, 100, script="ExtResource(5)")
    path = game("level.tscn", godot_level(crate("A", 300, 580), pig, before=[script(5, "own.gd")]))
    (level,) = checked(cli)["levels"]
    assert (level["held"], "floating" in rules_of(level)) == (["Pig"] * is_held, not is_held)
    if is_held:
        text = path.read_text()
        assert (cli("fix", "--settle", "--lower").code, path.read_text()) == (0, text)
        assert "Pig is held: a script" in cli("check", "--verbose").out
        game("scalesling.yaml", 'held: ["!Pig"]')
        assert cli("check").code == 1


@pytest.mark.parametrize(
    ("code", "is_held"),
    [
        (
            "Rigidbody2D b; void Awake() { b = GetComponent<Rigidbody2D>(); } void Start() { b.isKinematic = true; }",
            True,
        ),
        ("void Start() { GetComponent<Rigidbody2D>().bodyType = RigidbodyType2D.Kinematic; }", True),
        ("void Start() { GetComponent<Rigidbody2D>().simulated = false; }", True),
        ("void OnCollisionEnter2D(Collision2D c) { GetComponent<Rigidbody2D>().isKinematic = true; }", False),
        ("public Rigidbody2D other; void Start() { other.isKinematic = true; }", False),
    ],
)
def test_the_same_in_c_sharp(cli, game, code, is_held):
    unity_project(game)
    pig = game_object(10, "Pig", 0, 9, Rigidbody2D={}, **BOX, MonoBehaviour=add_script(game, "Own", code))
    game("Assets/Level.unity", unity_level(pig, placed(100, "Crate", "A", 5, 0.515)))
    (level,) = checked(cli)["levels"]
    assert (level["held"], "floating" in rules_of(level)) == (["Pig"] * is_held, not is_held)


@pytest.mark.parametrize(("name", "held"), [("Bird", ["Bird"]), ("Lamp", [])])
def test_only_ammunition_on_a_spring_is_held(cli, game, name, held):
    unity_project(game)
    spring = {"m_ConnectedAnchor": xy(0, 6), "m_Distance": 1, "m_Frequency": 2}
    hanging = game_object(10, name, 0, 5, Rigidbody2D={}, **BOX, SpringJoint2D=spring)
    game("Assets/Level.unity", unity_level(hanging, placed(100, "Crate", "A", 5, 0.515)))
    assert checked(cli)["levels"][0]["held"] == held


def test_a_weightless_body_holds_up_nothing(cli, game):
    godot_project(game)
    game("own.gd", "extends RigidBody2D\nfunc _ready():\n\tgravity_scale = 0\n")
    shelf = crate("Shelf", 100, 200, script="ExtResource(5)")
    game("level.tscn", godot_level(shelf, crate("Load", 100, 160), before=[script(5, "own.gd")]))
    (level,) = checked(cli)["levels"]
    assert (level["held"], level["drift"]["Load"]) == ([], pytest.approx(380, abs=1))


def test_a_prefabs_hidden_spares_are_passed_over_but_not_what_a_level_hides(cli, game):
    godot_project(game)
    spare = crate("Spare", 0, -300, visible=False)
    game("barrel.tscn", godot(uses(1, "crate.tscn"), node("Barrel", "Node2D", None), crate("Whole", 0, 0), spare))
    barrel = node("Barrel", instance=2, position=(100, 580))
    game("level.tscn", godot_level(barrel, crate("Unseen", 400, 200, visible=False), before=[uses(2, "barrel.tscn")]))
    (level,) = checked(cli, "level.tscn")["levels"]
    assert {name for finding in level["findings"] for name in finding["objects"]} == {"Unseen"}


def test_parked_birds_are_one_line_and_the_fort_is_judged(cli, game):
    godot_project(game)
    game("level.gd", "extends Node2D\n")
    birds = [crate(f"Bird{rank}", rank, 0) for rank in range(3)]
    text = godot_level(crate("A", 300, 580), *birds, before=[script(5, "level.gd")])
    game("level.tscn", text.replace('type="Node2D"]', 'type="Node2D"]\nscript = ExtResource(5)'))
    assert cli("check").out.splitlines()[:2] == [
        "Passed over 1 scene and held 3 bodies still; --verbose says which, and why.",
        "Checked 1 level: no problems.",
    ]


def hosted(game, placing=""):
    making = 'load("res://fort_%d.tscn" % 1).instantiate()'
    godot_project(game)
    game(
        "arena.gd",
        f"extends Node2D\nfunc _ready():\n\tvar fort = {making}\n\t{placing}\n\tadd_child(fort)\n",
    )
    arena = godot_level(node("Spot", "Marker2D", position=(700, 100)), before=[script(5, "arena.gd")])
    game("arena.tscn", arena.replace('type="Node2D"]', 'type="Node2D"]\nscript = ExtResource(5)'))
    fort = godot(uses(1, "crate.tscn"), node("Fort", "Node2D", None), crate("A", 0, 480), crate("B", 0, 446))
    return game("fort_1.tscn", fort)


def test_a_level_is_put_where_its_hosts_script_puts_it_and_is_fixed_in_its_own_file(cli, game):
    path, arena = hosted(game, "fort.position = $Spot.position"), Path("arena.tscn").read_text()
    report = checked(cli)
    assert [(level["path"], level["outcome"]) for level in report["levels"]] == [("fort_1.tscn", "settles")]
    assert {scene["path"] for scene in report["passed_over"]} == {"arena.tscn", "crate.tscn"}
    for changed in ("arena.tscn", "arena.gd"):
        assert [level["path"] for level in checked(cli, "--only-levels", changed)["levels"]] == ["fort_1.tscn"]
    assert cli("fix").code == 0
    assert ("Vector2(0, 440)" in path.read_text(), Path("arena.tscn").read_text()) == (True, arena)
    assert cli("init").code == 0
    assert yaml.safe_load(Path("scalesling.yaml").read_text())["host"] == {"scene": "arena.tscn", "at": [700, 100]}
    assert [level["path"] for level in checked(cli, "--only-levels", "arena.tscn")["levels"]] == ["fort_1.tscn"]


def test_a_place_that_is_worked_out_is_asked_for_and_never_guessed(cli, game):
    hosted(game, "fort.position = spot_for(fort)")
    (level,) = checked(cli)["levels"]
    assert (level["outcome"], "not-checked" in rules_of(level)) == (None, True)
    game("scalesling.yaml", "host: {scene: arena.tscn, at: [0, 100]}")
    assert checked(cli)["levels"][0]["outcome"] == "settles"


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("SubResource(9)\n", "SubResource(9)\ndisabled = true\n", "Floor/Shape is disabled"),
        ("StaticBody2D", "RigidBody2D", "Floor is a loose body"),
        ("StaticBody2D", "Area2D", "Floor is an Area2D"),
        ("(500, 620)", "(500, 62)", "Floor is 558 px too high"),
        ("crate.tscn", "gone.tscn", "has no `gone.tscn`"),
    ],
)
def test_a_scene_that_breaks_stays_a_level(cli, game, old, new, said):
    godot_project(game)
    game("sound.tscn", text := godot_level(crate("A", 100, 580), crate("B", 100, 540)))
    game("broken.tscn", text.replace(old, new))
    result = cli("check")
    assert (result.code, said in result.out, "Checked 2 levels" in result.out) == (1, True, True)


def test_a_scene_that_has_lost_all_but_its_bird_stays_a_level(cli, game):
    unity_project(game)
    game("Assets/Game.unity", unity_level(placed(100, "Crate", "Bird", 0, 0.515), placed(200, "Gone", "Fort", 9, 0)))
    assert "partly-read" in rules_of(checked(cli)["levels"][0])


def test_no_level_says_what_was_seen(cli, game):
    godot_project(game)
    game("menu.tscn", godot_level())
    result = cli("check")
    assert result.code == cli("check", "menu.tscn").code == 2
    assert "crate.tscn: it is one body" in result.err and "menu.tscn: it has no loose body" in result.err


def test_a_fault_of_the_project_is_said_once(cli, game):
    unity_project(game)
    for name in "AB":
        game(f"Assets/{name}.unity", unity_level(placed(100, "Crate", "A", 5, 0.515)))
    settings = Path("ProjectSettings/Physics2DSettings.asset")
    text = settings.read_text()
    settings.write_text(text + "  m_Colour: 1\n  m_Colour: 2\n")
    assert "Checked 2 levels: no problems" in cli("check").out
    settings.write_text(text + "  m_Gravity: {x: 0, y: -1}\n")
    assert cli("check").out.count("is given twice") == 1
    for name in "AB":
        game(f"Assets/{name}.unity", b"\0\1\xa2\7\0\1\xe5\x18\0\0\0\x11" + name.encode())
    assert cli("check").out.count("Force Text") == 1


def test_the_build_list_tells_demos_from_levels_that_are_not_in_it_yet(cli, game):
    unity_project(game)
    level = unity_level(placed(100, "Crate", "A", 5, 0.515))
    for name in ("Scenes/Level1", "Scenes/Level2", "Scenes/Level3", "Tween/Showcase", "Scenes/Library/Level4"):
        game(f"Assets/{name}.unity", level)
    game("Library/Level9.unity", level)
    game(
        "ProjectSettings/EditorBuildSettings.asset",
        "".join(f"  - enabled: 1\n    path: Assets/Scenes/Level{n}.unity\n" for n in (1, 2)),
    )
    game("Assets/Resources/Levels/Five.prefab", level)
    report = checked(cli)
    assert sorted(Path(level["path"]).stem for level in report["levels"]) == [
        "Five",
        "Level1",
        "Level2",
        "Level3",
        "Level4",
    ]
    assert report["passed_over"] == [{"path": "Assets/Tween/Showcase.unity", "reason": "it is not in the build list"}]


def test_a_unity_excerpt_has_the_name_and_the_coordinate_at_fault(cli, game):
    unity_project(game)
    game("Assets/Level.unity", unity_level(placed(100, "Crate", "Lid", 5, 9)))
    said = cli("check").out
    assert "value: Lid" in said and "m_LocalPosition.y" in said and "m_LocalPosition.x" not in said
    assert said.count("error[") + said.count("warning[") == 1


def test_a_unity_scene_that_is_loaded_beside_its_floor(cli, game):
    unity_project(game)
    game("Assets/Level1.unity", unity(placed(100, "Crate", "A", 5, 0.515), placed(200, "Crate", "B", 5, 1.53)))
    game("Assets/Main.unity", unity_level(placed(100, "Crate", "Bird", 0, 0.515)))
    assert rules_of(checked(cli)["levels"][0])[:2] == ["partly-read", "not-checked"]
    add_script(game, "Loader", "void Start() { SceneManager.LoadScene(1, LoadSceneMode.Additive); }")
    assert [(level["path"], level["outcome"]) for level in checked(cli)["levels"]] == [
        ("Assets/Level1.unity", "stands")
    ]
    assert [level["path"] for level in checked(cli, "--only-levels", "Assets/Main.unity")["levels"]] == [
        "Assets/Level1.unity"
    ]


def test_what_cannot_be_read_at_all_says_why(cli, game):
    unity_project(game)
    game("Assets/A.unity", unity(game_object(10, "Ball", Rigidbody={})))
    assert "its bodies are 3D" in cli("check").err
    game("Assets/A.unity", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n")
    assert "run `git lfs pull`" in cli("check").out
    game("ProjectSettings/Physics2DSettings.asset", b"\0\0\x0eM\0\0\x11`\0\0\0\x15")
    assert "Force Text" in cli("check").out

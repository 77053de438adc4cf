import shutil
from pathlib import Path

import pytest

from tests.editors import (
    add_prefab,
    document,
    game_object,
    guid,
    instance,
    placed,
    unity,
    unity_level,
    unity_project,
    xy,
)
from tests.scenes import ROOT

SCENE = "Assets/Scenes/One.unity"
BOX = {"BoxCollider2D": {"m_Size": xy(1, 1)}}


@pytest.fixture
def level(game):
    def write(*documents, **settings):
        unity_project(game, **settings)
        return game(SCENE, unity_level(*documents))

    return write


def bodies(cli):
    return {body["id"]: body for body in cli("bodies", "--format", "json", SCENE).levels[0]["bodies"]}


def outcome(cli):
    (report,) = cli("check", "--format", "json").levels
    return report["outcome"]


def test_a_project_needs_no_config(cli, game, level):
    level(placed(100, "Crate", "A", 0, 0.515))
    game("Assets/Scenes/Menu.unity", unity(game_object(10, "Camera")))
    game("Library/Copy.unity", unity_level(placed(100, "Crate", "A", 0, 9)))
    assert outcome(cli) == "stands"
    assert bodies(cli)["A"]["mass"] == 2


@pytest.mark.parametrize(
    ("collider", "bbox"),
    [
        ({"BoxCollider2D": {"m_Size": xy(1, 2), "m_Offset": xy(1, 1)}}, [1, -6, 3, 0]),
        ({"CircleCollider2D": {"m_Radius": 1}}, [-3, -3, 3, 3]),
        ({"CapsuleCollider2D": {"m_Size": xy(4, 1), "m_Direction": 1}}, [-4, -1.5, 4, 1.5]),
        ({"PolygonCollider2D": {"m_Points": f"{{m_Paths: [[{xy(0, 0)}, {xy(1, 0)}, {xy(0, 1)}]]}}"}}, [0, -3, 2, 0]),
        ({"EdgeCollider2D": {"m_Points": f"[{xy(-1, 0)}, {xy(1, 1)}]"}}, [-2, -3, 2, 0]),
    ],
)
def test_colliders_under_a_scale(cli, level, collider, bbox):
    level(game_object(10, "A", scale=(2, 3), **collider))
    assert bodies(cli)["A"]["bbox"] == pytest.approx(bbox, abs=1e-4)


def test_colliders_on_children_join_the_body_above(cli, level):
    child = game_object(20, "Arm", 2, 0, parent=11, BoxCollider2D={"m_Size": xy(1, 1), "m_Density": 3})
    off = game_object(30, "Off", 9, 0, parent=11, active=0, **BOX)
    level(game_object(10, "A", 0, 5, degrees=90, Rigidbody2D={"m_UseAutoMass": 1}, **BOX), child, off)
    found = bodies(cli)
    assert (set(found), found["A"]["mass"]) == ({"Ground", "A"}, pytest.approx(4))
    assert found["A"]["bbox"] == pytest.approx([-0.5, -7.5, 0.5, -4.5], abs=1e-4)


def test_variants_nested_prefabs_and_removed_components(cli, game, level):
    level(
        instance(100, "Tower", {(500 ^ 11, "m_LocalPosition.x"): 4, (500 ^ 10, "m_Name"): "Top"}),
        placed(200, "Crate", "Fixed", 9, 3, removed=[12]),
    )
    add_prefab(game, "Wide", instance(77, "Crate", {(13, "m_Size.x"): 3}))
    add_prefab(game, "Tower", game_object(40, "Tower", 1, 1), instance(500 ^ 77, "Wide", {}, parent=41))
    found = bodies(cli)
    assert (found["Tower/Top"]["bbox"], found["Fixed"]["static"]) == ([3.5, -1.5, 6.5, -0.5], True)


def test_the_layer_matrix(cli, level):
    crate = game_object(10, "A", 0, 0.515, layer=1, Rigidbody2D={}, **BOX)
    held = game_object(20, "B", 5, 0.515, Rigidbody2D={}, **BOX)
    level(crate, held, m_LayerCollisionMatrix="fdffffff" + "feffffff" + "f" * 240)
    assert outcome(cli) == "collapses"


@pytest.mark.parametrize(("friction", "expected"), [(0.2, "collapses"), (0.9, "stands")])
def test_friction_is_the_geometric_mean(cli, game, level, friction, expected):
    """On 25°, sqrt(0.4 × friction) must reach 0.47."""
    game("Assets/M.physicsMaterial2D", unity(document("PhysicsMaterial2D", 6200000, friction=friction)))
    game("Assets/M.physicsMaterial2D.meta", f"guid: {guid('M')}\n")
    material = {"m_Material": f"{{fileID: 6200000, guid: {guid('M')}, type: 2}}"}
    ramp = game_object(10, "Ramp", 0, 9, 25, BoxCollider2D={"m_Size": xy(30, 1)})
    level(ramp, game_object(20, "A", 0, 1.015, parent=11, Rigidbody2D=material, **BOX))
    assert outcome(cli) == expected


@pytest.mark.parametrize("kind", ["HingeJoint2D", "FixedJoint2D", "DistanceJoint2D", "SpringJoint2D"])
def test_joints(cli, level, kind):
    joint = {
        "m_Anchor": xy(0, 0.5),
        "m_ConnectedAnchor": xy(0, 9),
        "m_AutoConfigureConnectedAnchor": 1,
    }
    joint |= {"m_AutoConfigureDistance": 1} if kind in ("DistanceJoint2D", "SpringJoint2D") else {}
    level(game_object(10, "A", 0, 5, Rigidbody2D={}, **BOX, **{kind: joint}))
    result = cli("check")
    assert (result.code, "partly-read" in result.out) == (0, False)
    assert outcome(cli) == ("settles" if kind == "SpringJoint2D" else "stands")


@pytest.mark.parametrize(("one_way", "used", "code"), [(1, 1, 0), (0, 1, 1), (1, 0, 1)])
def test_a_crate_that_reaches_up_into_a_one_way_platform_is_no_error(cli, level, one_way, used, code):
    collider = {"m_Size": xy(4, 1), "m_UsedByEffector": used}
    platform = game_object(10, "P", 0, 1.3, BoxCollider2D=collider, PlatformEffector2D={"m_UseOneWay": one_way})
    level(platform, placed(100, "Crate", "A", 0, 0.515))
    result = cli("check", "--profile", "exact")
    assert ("error[overlap]" in result.out, result.code) == (code, code)


def test_missing_binary_and_circular_files(cli, game, level):
    level(placed(100, "Crate", "A", 0, 5), placed(200, "Gone", "B", 0, 1))
    assert f"no prefab in the project has the guid {guid('Gone')}" in cli("check").out
    add_prefab(game, "Gone", instance(5, "Gone", {}))
    assert "contains itself" in cli("check").out
    game(SCENE, b"\0\0\0\x9c\0\0\x12\xff binary")
    assert "invalid-level" in cli("check").out


def test_settling_writes_overrides_and_leaves_the_prefab(cli, game, level):
    path = level(
        game_object(50, "Fort", 3, 1, degrees=30, scale=(2, 2)),
        game_object(60, "Plain", 0, 0, degrees=-27, scale=(0.5, 0.5), parent=51, Rigidbody2D={}, **BOX),
        instance(100, "Crate", {}),
        instance(
            200,
            "Crate",
            {(11, "m_LocalPosition.x"): -4, (11, "m_LocalPosition.y"): 0.8, (11, "m_LocalRotation.z"): 0.02},
        ),
    )
    prefab, before = Path("Assets/Prefabs/Crate.prefab").read_text(), path.read_text()
    assert cli("fix", "--settle").code == cli("check", "--profile", "exact", "--strict").code == 0
    assert Path("Assets/Prefabs/Crate.prefab").read_text() == prefab
    assert [body["bbox"][3] for body in bodies(cli).values() if not body["static"]] == pytest.approx(
        [-0.015] * 3, abs=2e-3
    )
    lost = set(before.splitlines()) - set(path.read_text().splitlines())
    assert all(any(key in line for key in ("value:", "m_Local", "m_Modifications")) for line in lost)
    assert cli("fix", "--settle", "--diff").out == ""


def test_a_changed_prefab_rechecks_its_levels(cli, game, level):
    level(placed(100, "Crate", "A", 0, 0.515))
    game("Assets/Scenes/Two.unity", unity_level(game_object(10, "A", 0, 0.515, Rigidbody2D={}, **BOX)))
    changed = cli("check", "--only-levels", "Assets/Prefabs/Crate.prefab", "--format", "json")
    assert [other["path"] for other in changed.levels] == [SCENE]


def test_a_half_saved_prefab_is_not_passed_over(game, cli):
    shutil.copytree(ROOT / "examples/unity", ".", dirs_exist_ok=True)
    game("Assets/Prefabs/Post.prefab", "%YAML 1.1\n")
    assert "`Post.prefab` holds no object" in cli("check").out


@pytest.mark.parametrize("line_end", ["\r\n", "\r", "\r\r\n", "\n\n", " \n"])
def test_any_line_ends_read_and_settle_alike(cli, level, line_end):
    scripted = game_object(10, "B", 3, 0.9, Rigidbody2D={}, MonoBehaviour={}, **BOX)
    path = level(placed(100, "Crate", "A", 0, 0.9), scripted)
    clean = bodies(cli)
    for other in filter(Path.is_file, Path().rglob("*")):
        other.write_bytes(other.read_bytes().replace(b"\n", line_end.encode()))
    assert (bodies(cli), outcome(cli)) == (clean, "settles")
    assert cli("fix", "--settle").code == 0
    assert outcome(cli) == "stands"
    assert set(path.read_bytes()) & set(b"\r\n") == set(line_end.encode()) & set(b"\r\n")


@pytest.mark.parametrize("header", ["--- !u!50 12", "--- !u!50 &", "---", "-- !u!50 &12", " --- !u!50 &12"])
def test_a_damaged_header_is_refused_on_its_line(cli, game, level, header):
    """The sprite before it is never parsed, so nothing else would notice that the crate has lost its body."""
    path = level(game_object(10, "A", 0, 9, Rigidbody2D={}, **BOX))
    text = path.read_text().replace("--- !u!50 &12", document("SpriteRenderer", 9, m_Enabled=1) + header)
    game(SCENE, text)
    (finding,) = cli("check", "--format", "json").levels[0]["findings"]
    assert (finding["rule"], finding["line"]) == ("invalid-level", text.splitlines().index(header) + 1)


def test_a_scene_without_objects_is_refused(cli, game, level):
    level()
    game(SCENE, unity())
    result = cli("check", SCENE)
    assert (result.code, "the scene holds no object" in result.out) == (1, True)


def test_half_saved_settings_are_not_taken_for_the_defaults(cli, game, level):
    level(placed(100, "Crate", "A", 0, 0.515))
    game("ProjectSettings/Physics2DSettings.asset", unity())
    assert "`Physics2DSettings.asset` holds no object" in cli("check").out

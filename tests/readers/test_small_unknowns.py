"""What an editor leaves behind costs a level nothing."""

import pytest
from PIL import Image

from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.readers.scenes.outlines import filled
from scalesling_tools.readers.scenes.projects import MissingError
from tests.editors import (
    add_prefab,
    add_script,
    body,
    game_object,
    godot,
    godot_level,
    godot_project,
    guid,
    node,
    placed,
    rectangle,
    script,
    unity,
    unity_fort,
    unity_level,
    unity_project,
    uses,
    xy,
)


def test_a_sliver_that_crosses_an_outline_is_left_out_and_a_real_crossing_is_not_read():
    with_loop = [(0, 0), (100, 0), (100, 100), (1, 100), (-1, 101), (-1, 99), (0, 101)]
    assert sum(figure_of(part.shape).area for part in filled([with_loop])) == pytest.approx(10_000, rel=0.01)
    with pytest.raises(MissingError, match="crosses itself"):
        filled([[(0, 0), (9, 9), (9, 0), (0, 9)]])


def test_the_state_of_godots_inspector_is_no_property(cli, game):
    godot_project(game)
    game("level.tscn", godot_level(node("Crate", instance=1, position=(100, 580), _sections_unfolded='["Transform"]')))
    assert cli("check", "level.tscn", "--format", "json").levels[0]["findings"] == []


def test_unitys_backups_are_no_levels(cli, game):
    unity_project(game)
    for name in ("Assets/Level.unity", "Assets/_Recovery/0.unity"):
        unity_fort(
            game, [{"id": f"a{x}", "type": "wood", "x": x, "y": 580, "w": 40, "h": 40} for x in (0, 90)], name=name
        )
    assert [level["path"] for level in cli("check", "--format", "json").levels] == ["Assets/Level.unity"]


def test_a_project_with_no_meta_files_is_told_so(cli, game):
    game("ProjectSettings/ProjectVersion.txt", "m_EditorVersion: 2022.3.0f1")
    game("Assets/Level1.unity", unity_level(placed(500, "Crate", "A", 0, 1), placed(600, "Pig", "B", 2, 1)))
    assert cli("check").out.count("the project has no .meta files") == 1


def findings_of(cli, *arguments):
    return [finding for level in cli("check", *arguments, "--format", "json").levels for finding in level["findings"]]


def polygon(points):
    listed = "".join(f"\n    {' ' if rank else '-'} - {xy(*point)}" for rank, point in enumerate(points))
    return {"m_Points": f"\n    m_Paths:{listed}"}


def ledges(game, outline, count):
    unity_project(game)
    add_prefab(game, "Ledge", game_object(10, "Ledge", PolygonCollider2D=polygon(outline)))
    for number in range(count):
        crates = placed(600, "Crate", "High", 0, 3.515), placed(700, "Crate", "Far", 20, 0.515)
        game(f"Assets/Level{number}.unity", unity_level(placed(500, "Ledge", "Ledge", 0, 2), *crates))


def test_a_sliver_in_a_prefab_is_one_warning_there_however_many_levels_use_it(cli, game):
    ledges(game, [(-2, 0), (2, 0), (2, 1), (-1.98, 1), (-2.02, 1.02), (-2.02, 0.98), (-2, 1.02)], 3)
    result = cli("check")
    assert result.code == 0
    assert result.out.count("warning[") == 1
    assert result.out.startswith("Assets/Prefabs/Ledge.prefab:")
    assert "(in 3 levels: Level0, Level1 and Level2)" in result.out


def test_an_outline_that_is_not_read_excuses_only_what_is_near_it_and_is_never_to_be_skipped(cli, game):
    ledges(game, [(-2, 0), (2, 1), (2, 0), (-2, 1)], 1)
    (level,) = cli("check", "--format", "json").levels
    assert level["outcome"] == "stands"
    assert {finding["severity"] for finding in level["findings"]} == {"warning"}
    assert not any("skip" in finding["cure"] for finding in level["findings"])


def test_a_fault_inside_a_prefab_is_said_once_at_the_prefab(cli, game):
    unity_project(game)
    block = {"Rigidbody2D": {}, "BoxCollider2D": {"m_Size": xy(1, 1)}}
    parts = game_object(20, "Low", 0, 0.515, parent=11, **block), game_object(30, "High", 0, 1.4, parent=11, **block)
    add_prefab(game, "Hut", game_object(10, "Hut"), *parts)
    for number in range(2):
        game(f"Assets/Level{number}.unity", unity_level(placed(500, "Hut", "Hut", 3 * number, 0)))
    out = cli("check").out
    assert out.count("warning[settles]") == 1
    assert out.startswith("Assets/Prefabs/Hut.prefab:")


def test_a_lack_of_meta_files_is_one_error_for_the_whole_project(cli, game):
    game("ProjectSettings/ProjectVersion.txt", "m_EditorVersion: 2022.3.0f1")
    for number in range(3):
        game(f"Assets/Level{number}.unity", unity_level(placed(500, "Crate", "A", 0, 1)))
    out = cli("check").out
    assert (out.count("no .meta files"), out.count("error["), "skip" in out) == (1, 1, False)


def test_a_large_game_ends_with_its_worst_levels(cli, game):
    unity_project(game)
    for number in range(14):
        game(
            f"Assets/Level{number}.unity",
            unity_level(placed(500, "Crate", "A", 0, 9 if number == 7 else 1.2 + number / 50)),
        )
    ranked = cli("check").out.partition("Worst first:\n")[2].splitlines()
    assert ranked[0].startswith("  Assets/Level7.unity: collapses; ")
    assert ranked[10] == "  and 4 more"
    assert len(ranked) < 20


def test_a_second_copy_of_the_project_is_left_out_and_another_project_is_not(cli, game):
    level = unity_level(placed(500, "Crate", "A", 0, 0.515))
    for folder, name in (("", "Level1"), ("Copy/", "Level1"), ("Other/", "Yard")):
        unity_project(lambda path, text, folder=folder: game(folder + path, text))
        game(f"{folder}Assets/{name}.unity", level)
    assert [level["path"] for level in cli("check", "--format", "json").levels] == [
        "Assets/Level1.unity",
        "Other/Assets/Yard.unity",
    ]
    assert cli("check").out.count("Copy is a second copy of the project") == 1


def test_what_the_game_never_loads_is_no_level(cli, game):
    unity_project(game)
    game("ProjectSettings/EditorBuildSettings.asset", "  - enabled: 1\n    path: Assets/Yard.unity\n")
    crates = placed(500, "Crate", "A", 0, 0.515), placed(600, "Crate", "B", 3, 0.515)
    for name in ("Yard", "Scratch", "Level2"):
        game(f"Assets/{name}.unity", unity_level(*crates))
    game("Assets/Prefabs/Shed.prefab", unity_level(*crates))
    game("Assets/Prefabs/Shed.prefab.meta", f"guid: {guid('Shed')}\n")
    paths = [level["path"] for level in cli("check", "--format", "json").levels]
    assert paths == ["Assets/Level2.unity", "Assets/Yard.unity"]


def test_a_box_of_spare_pieces_is_no_level(cli, game):
    godot_project(game)
    game("yard.gd", 'extends Node2D\nfunc _ready():\n\tadd_child(load("res://spares.tscn").instantiate())\n')
    game("yard.tscn", godot_level(node("Maker", "Node", script="ExtResource(5)"), before=[script(5, "yard.gd")]))
    heap = (node(f"Piece{rank}", instance=1, position=(500 + rank, 300)) for rank in range(4))
    game("spares.tscn", godot(uses(1, "crate.tscn"), node("Spares", "Node2D", None), *heap))
    assert "spares.tscn: it is a box of spare pieces" in cli("check").err


def frozen_in_godot(game):
    godot_project(game)
    game("start.gd", "extends Node2D\nfunc go():\n\tfor block in get_children():\n\t\tblock.freeze = false\n")
    places = {"Block1": (500, 580), "Block2": (530, 540)}
    blocks = (node(name, parent="Fort", instance=1, position=at, freeze=True) for name, at in places.items())
    game(
        "level.tscn",
        godot_level(node("Fort", "Node2D", script="ExtResource(5)"), *blocks, before=[script(5, "start.gd")]),
    )


def frozen_in_unity(game):
    unity_project(game)
    release = add_script(game, "Block", "void Go() { GetComponent<Rigidbody2D>().bodyType = RigidbodyType2D.Dynamic; }")
    parts = {"Rigidbody2D": {"m_BodyType": 1}, "BoxCollider2D": {}, "MonoBehaviour": release}
    game(
        "Assets/Level.unity",
        unity_level(game_object(10, "Block1", 0, 0.515, **parts), game_object(20, "Block2", 0.75, 1.53, **parts)),
    )


@pytest.mark.parametrize("build", [frozen_in_godot, frozen_in_unity])
def test_blocks_that_wait_for_start_are_judged_as_released(cli, game, build):
    build(game)
    (finding,) = findings_of(cli)
    assert (finding["rule"], finding["severity"]) == ("sometimes-falls", "warning")
    assert finding["objects"][0].endswith("Block2")
    game("scalesling.yaml", finding["cure"].split("`")[-2] + "\n")
    assert cli("check", "--format", "json").levels[0]["outcome"] == "collapses"


def test_an_autoload_that_keeps_scales_is_not_read_as_a_thin_pole(cli, game):
    godot_project(game)
    game("project.godot", 'config_version=5\n[autoload]\nKeep="*res://keep.gd"\n')
    game("keep.gd", "extends Node\nfunc keep(n):\n\tif n is RigidBody2D:\n\t\tn.get_child(0).scale = n.scale\n")
    game("level.tscn", godot_level(body("Deck", 2, position=(500, 570), scale=(300, 1)), before=[rectangle(2, 1, 60)]))
    assert [finding["rule"] for finding in findings_of(cli)] == ["partly-read"]


def test_a_tiled_box_that_is_larger_than_its_tile_is_cut_and_said_to_be(cli, game):
    unity_project(game)
    tiling = "{border: {x: 0, y: 0, z: 0, w: 0}, pivot: {x: 0.5, y: 0.5}, oldSize: {x: 2, y: 2}}"
    collider = {"m_AutoTiling": 1, "m_Size": xy(6, 9), "m_SpriteTilingProperty": tiling}
    floor = game_object(
        10, "Floor", 0, -1, SpriteRenderer={"m_DrawMode": 2, "m_Size": xy(30, 2)}, BoxCollider2D=collider
    )
    game("Assets/Level.unity", unity(floor, placed(500, "Crate", "A", 0, 0.515)))
    (level,) = cli("check", "--format", "json").levels
    assert (level["outcome"], [finding["rule"] for finding in level["findings"]]) == ("stands", ["partly-read"])


def test_a_shapeless_body_on_a_pin_does_not_fall_for_ever(cli, game):
    godot_project(game)
    link = node("Link", "RigidBody2D", position=(500, 300)) + "\n" + node("Look", "Sprite2D", "Link")
    pins = [
        node(f"Pin{y}", "PinJoint2D", position=(500, y), node_a=f'NodePath("../{a}")', node_b=f'NodePath("../{b}")')
        for y, a, b in ((280, "Floor", "Link"), (320, "Link", "Crate"))
    ]
    game("level.tscn", godot_level(link, node("Crate", instance=1, position=(500, 340)), *pins))
    assert findings_of(cli) == []


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({}, "Contact Monitor is off"),
        ({"contact_monitor": True}, "Max Contacts Reported is 0"),
        ({"contact_monitor": True, "max_contacts_reported": 1}, None),
    ],
)
@pytest.mark.parametrize("by_script", [True, False])
def test_a_contact_signal_that_cannot_fire(cli, game, settings, cause, by_script):
    godot_project(game)
    game("pig.gd", "extends RigidBody2D\nfunc _ready():\n\t" + ("body_entered.connect(hit)" if by_script else "pass"))
    pig = node("Pig", instance=1, position=(500, 580), script="ExtResource(5)", **settings)
    signal = "" if by_script else '[connection signal="body_entered" from="Pig" to="Pig" method="hit"]\n'
    game("level.tscn", godot_level(pig, signal, before=[script(5, "pig.gd")]))
    assert [(found["rule"], cause in found["message"]) for found in findings_of(cli)] == (
        [("silent-hit", True)] if cause else []
    )


@pytest.mark.parametrize(
    ("handler", "count"), [("OnCollisionEnter", 1), ("onCollisionEnter2d", 1), ("OnCollisionEnter2D", 0)]
)
def test_a_hit_handler_that_unity_never_calls(cli, game, handler, count):
    unity_project(game)
    code = add_script(game, "Pig", f"void {handler}(Collision2D hit) {{ }}")
    game(
        "Assets/Level.unity",
        unity_level(game_object(10, "Pig", 0, 0.515, Rigidbody2D={}, BoxCollider2D={}, MonoBehaviour=code)),
    )
    assert [finding["rule"] for finding in findings_of(cli)] == ["silent-hit"] * count


@pytest.mark.parametrize(
    ("collider_type", "is_solid", "rules"), [(2, False, []), (1, True, []), (1, False, ["partly-read"])]
)
def test_a_unity_tile_map_is_a_floor(cli, game, collider_type, is_solid, rules):
    unity_project(game)
    picture = Image.new("RGBA", (16, 16), "green")
    if not is_solid:
        picture.paste((0, 0, 0, 0), (0, 0, 8, 8))
    picture.save(game("Assets/Grass.png", ""))
    game(
        "Assets/Grass.png.meta", f"guid: {guid('png')}\nTextureImporter:\n  spriteMode: 1\n  spritePixelsToUnits: 16\n"
    )
    game("Assets/Grass.asset", f"  m_ColliderType: {collider_type}\n")
    game("Assets/Grass.asset.meta", f"guid: {guid('tile')}\n")
    second = "second:\n      m_TileIndex: 0\n      m_TileSpriteIndex: 0\n      m_TileMatrixIndex: 0"
    tiles = {
        "m_Tiles": "".join(f"\n  - first: {{x: {x}, y: 1, z: 0}}\n    {second}" for x in range(-3, 4)),
        "m_TileAssetArray": f"\n  - m_Data: {{fileID: 1, guid: {guid('tile')}, type: 2}}",
        "m_TileSpriteArray": f"\n  - m_Data: {{fileID: 21300000, guid: {guid('png')}, type: 3}}",
    }
    ground = game_object(20, "Tiles", parent=11, Tilemap=tiles, TilemapCollider2D={})
    game(
        "Assets/Level.unity",
        unity(game_object(10, "Grid", 0, -5, Grid={}), ground, placed(500, "Crate", "A", 0, -2.485)),
    )
    (level,) = cli("check", "--format", "json").levels
    assert (level["outcome"], [finding["rule"] for finding in level["findings"]]) == ("stands", rules)
    assert cli("bodies", "--format", "json").levels[0]["bodies"][0]["bbox"] == pytest.approx([-3, 3, 4, 4], abs=1e-4)


def test_slight_settling_in_many_levels_is_said_once_at_the_worst(cli, game):
    unity_project(game)
    for number in range(6):
        game(f"Assets/Level{number}.unity", unity_level(placed(500, "Crate", "A", 0, 0.82 + number / 50)))
    game("Assets/Level9.unity", unity_level(placed(500, "Crate", "A", 0, 1.5)))
    told = [line for line in cli("check").out.splitlines() if "warning[settles]" in line]
    assert [line.partition(":")[0] for line in told] == ["Assets/Level5.unity", "Assets/Level9.unity"]
    assert "less in 5 more levels: Level4, Level3" in told[0]
    assert cli("check", "--verbose").out.count("warning[settles]") == 7
    assert all(level["findings"] for level in cli("check", "--format", "json").levels)


def test_a_fault_that_was_copied_with_its_scene_is_said_once(cli, game):
    unity_project(game)
    for number in range(6):
        game(f"Assets/Level{number}.unity", unity_level(placed(500, "Crate", "A", 0, 9)))
    out = cli("check").out
    assert out.count("error[floating]") == 1
    assert "the same, at this line, in 5 more levels" in out


def test_a_level_that_the_next_is_built_on_is_still_a_level(cli, game):
    godot_project(game)
    game("level1.tscn", godot_level(node("A", instance=1, position=(0, 580))))
    game("level2.tscn", godot(uses(1, "level1.tscn"), node("Level", parent=None, instance=1)))
    game("level3.tscn", godot(uses(1, "level1.tscn"), node("Level", parent=None, instance=1)))
    assert len(cli("check", "--format", "json").levels) == 3

import base64
import struct
from pathlib import Path

import pytest

from tests.editors import body, godot, godot_level, godot_project, in_godot, node, rectangle, section, uses
from tests.repositories import commit_all, git
from tests.scenes import SOUND


@pytest.fixture
def level(game):
    def write(*sections, form=3, **more):
        godot_project(game, form)
        return game("level.tscn", godot_level(*sections, form=form, **more))

    return write


def bodies(cli):
    return {body["id"]: body for body in cli("bodies", "level.tscn", "--format", "json").levels[0]["bodies"]}


def crate(name, x, y, **values):
    return node(name, instance=1, position=(x, y), **values)


def test_a_project_needs_no_config_and_its_prefabs_and_menus_are_no_levels(cli, game, level):
    level(crate("A", 100, 575))
    game("menu.tscn", godot(node("Menu", "Control", None)))
    game("addons/demo/demo.tscn", godot_level(crate("A", 0, 0)))
    result = cli("check", "--format", "json")
    assert (result.code, [(other["path"], other["outcome"]) for other in result.levels]) == (
        0,
        [("level.tscn", "stands")],
    )


def test_a_project_with_globs_sees_no_new_files(cli, game, level):
    level(crate("A", 100, 0))
    game("data/a.yaml", SOUND)
    game("scalesling.yaml", "levels: [data/*.yaml]")
    assert [other["path"] for other in cli("check", "--format", "json").levels] == ["data/a.yaml"]


def test_a_fort_is_checked_through_the_scene_that_has_its_floor(cli, game, level):
    game(
        "fort.tscn", godot(uses(1, "crate.tscn"), node("Fort", "Node2D", None), crate("A", 0, -20), crate("B", 35, -60))
    )
    path = level(node("Fort", instance=2, position=(300, 600)), before=[uses(2, "fort.tscn")])
    (report,) = cli("check", "fort.tscn", "--format", "json").levels
    cause = report["findings"][0]
    assert (report["path"], report["outcome"], cause["objects"]) == ("level.tscn", "collapses", ["Fort/B"])
    assert path.read_text().splitlines()[cause["line"] - 1] == "position = Vector2(300, 600)"


@pytest.mark.parametrize(
    ("form", "kind", "values", "bbox"),
    [
        (2, "CapsuleShape2D", {"radius": 10, "height": 40}, [-10, -30, 10, 30]),
        (3, "CapsuleShape2D", {"radius": 10, "height": 40}, [-10, -20, 10, 20]),
        (3, "RectangleShape2D", {"size": (30, 8)}, [-15, -4, 15, 4]),
        (2, "RectangleShape2D", {}, [-10, -10, 10, 10]),
        (3, "CircleShape2D", {}, [-10, -10, 10, 10]),
        (3, "SegmentShape2D", {"b": (50, 9)}, [0, 0, 50, 9]),
        (3, "ConvexPolygonShape2D", {"points": "PackedVector2Array(0, 0, 9, 0, 0, 7)"}, [0, 0, 9, 7]),
        (3, "ConcavePolygonShape2D", {"segments": "PackedVector2Array(0, 0, 9, 0, 20, 5, 30, 7)"}, [0, 0, 30, 7]),
    ],
)
def test_shapes(cli, level, form, kind, values, bbox):
    level(body("A", 1, "StaticBody2D"), before=[section(f'sub_resource type="{kind}" id=1', **values)], form=form)
    assert bodies(cli)["A"]["bbox"] == pytest.approx(bbox, abs=1e-3)


def test_only_a_fixed_body_keeps_its_scale(cli, level):
    group = node("G", "Node2D", position=(100, 0), scale=(2, 3))
    level(group, crate("A", 10, 10, parent="G"), crate("B", 50, 10, parent="G", freeze=True))
    found = bodies(cli)
    assert (found["G/A"]["bbox"], found["G/B"]["bbox"]) == ([100, 10, 140, 50], [160, -30, 240, 90])


def test_a_mirrored_body_is_listed_as_loaded_and_simulated_as_the_engine_steps_it(cli, level):
    shape = node("Shape", parent="A", position=(0, 10))
    level(crate("A", 100, 570, scale=(-1, 1)), shape, form=2)
    assert bodies(cli)["A"]["bbox"] == [80, 560, 120, 600]
    (report,) = cli("check", "--format", "json").levels
    assert "is mirrored" in report["findings"][0]["message"]
    assert report["drift"]["A"] == pytest.approx(in_godot("level.tscn")["end"]["A"][1] - 570, abs=1)


def test_godot_3_has_its_centre_of_mass_at_the_origin(cli, level):
    outcomes = []
    for form in (2, 3):
        level(crate("A", 100, 580), node("Shape", parent="A", position=(45, 0)), form=form)
        outcomes += [cli("check", "--format", "json").levels[0]["outcome"]]
    assert outcomes == ["collapses", "stands"]


@pytest.mark.parametrize(("form", "outcome"), [(2, "stands"), (3, "collapses")])
def test_whose_mask_counts(cli, level, form, outcome):
    level(crate("A", 100, 580, collision_mask=2), form=form)
    assert cli("check", "--format", "json").levels[0]["outcome"] == outcome


def test_a_pin_holds_a_body_in_the_air(cli, level):
    level(
        crate("A", 100, 300),
        node("Pin", "PinJoint2D", position=(100, 280), node_a='NodePath("../A")', node_b='NodePath("../Floor")'),
    )
    assert cli("check", "--format", "json").levels[0]["outcome"] == "stands"


def test_a_tile_map_layer(cli, level):
    atlas = section(
        'sub_resource type="TileSetAtlasSource" id=1',
        **{"0:0/0/physics_layer_0/polygon_0/points": "PackedVector2Array(-8, -8, 8, -8, 8, 8, -8, 8)"},
    )
    tiles = section('sub_resource type="TileSet" id=2', **{"sources/0": "SubResource(1)"})
    data = base64.b64encode(b"\0\0" + b"".join(struct.pack("<hh4H", x, 3, 0, 0, 0, 0) for x in (-1, 0, 1))).decode()
    level(
        node("T", "TileMapLayer", tile_set="SubResource(2)", tile_map_data=f'PackedByteArray("{data}")'),
        before=[atlas, tiles],
    )
    assert bodies(cli)["T"]["bbox"] == [-16, 48, 32, 64]


@pytest.mark.parametrize("flips", range(8))
def test_flipped_tiles_are_where_godot_3_has_them(cli, level, flips):
    shape = '[{"shape": SubResource(1), "shape_transform": Transform2D(1, 0, 0, 1, 74, 104)}]'
    tiles = section(
        'sub_resource type="TileSet" id=2',
        **{"0/texture": "SubResource(3)", "0/region": "Rect2(0, 0, 256, 256)", "0/shapes": shape},
    )
    cell = struct.unpack("<i", struct.pack("<I", flips << 29))[0]
    tile_map = node(
        "T",
        "TileMap",
        tile_set="SubResource(2)",
        cell_size=(256, 256),
        format=1,
        tile_data=f"PoolIntArray(0, {cell}, 0)",
    )
    before = [rectangle(1, 120, 60), section('sub_resource type="ImageTexture" id=3'), tiles]
    level(tile_map, before=before, form=2)
    left, top, right, _ = bodies(cli)["T"]["bbox"]
    level(tile_map, crate("A", left + 21, top - 25), crate("B", right - 21 + 60, top - 25), before=before, form=2)
    ends = in_godot("level.tscn")["end"]
    assert (ends["A"][1], ends["B"][1]) == pytest.approx((top - 20, 580), abs=1)


@pytest.mark.parametrize(
    ("sections", "why"),
    [
        ([node("X", instance=7)], "has no ext_resource"),
        ([node("X", instance=2)], "the project has no `gone.tscn`"),
        ([node("X", instance=3)], "not saved as text"),
        ([node("X", instance=4)], "outside the project"),
        ([node("X", "PinJoint2D", node_a='NodePath("../A")', node_b='NodePath("../Floor")', softness=9)], "`softness`"),
        (
            [body("X", 9, "StaticBody2D", position=(0, 610), constant_linear_velocity=(90, 0))],
            "`constant_linear_velocity`",
        ),
        ([crate("B", 130, 580, angular_velocity=6)], "`angular_velocity`"),
        ([crate("B", 130, 580, from_a_newer_engine=1)], "`from_a_newer_engine`"),
    ],
)
def test_what_is_not_read_is_said_and_nothing_is_fixed(cli, level, sections, why):
    others = [uses(2, "gone.tscn"), uses(3, "packed.scn"), uses(4, "../outside.tscn")]
    path = level(crate("A", 100, 100), *sections, before=others)
    path.with_name("packed.scn").write_bytes(b"RSRC")
    text, result = path.read_text(), cli("fix", "--settle", "--lower")
    assert path.read_text() == text
    assert "partly-read" in result.out and why in result.out


def test_the_speed_of_a_body_with_no_shape_does_not_matter(cli, level):
    level(crate("A", 100, 580), node("Leaf", "RigidBody2D", linear_velocity=(90, 0)))
    assert cli("check", "--strict").code == 0


def one_way_platform(kind):
    """With its top at 300 and its middle at x 100. The sections that go before the nodes, and the nodes."""
    if kind == "shape":
        platform = body("P", 1, "StaticBody2D", position=(100, 310)) + "one_way_collision = true\n"
        return [rectangle(1, 200, 20)], platform
    if kind == "tile 3":
        shapes = {"0/shapes": '[{"shape": SubResource(1), "one_way": true}]', "0/texture": "SubResource(3)"}
        before = [
            rectangle(1, 200, 20),
            section('sub_resource type="ImageTexture" id=3'),
            section('sub_resource type="TileSet" id=2', **shapes),
        ]
        cells = {"tile_data": "PoolIntArray(0, 0, 0)", "format": 1}
    else:
        polygon = "0:0/0/physics_layer_0/polygon_0"
        outline = "PackedVector2Array(-108, -18, 92, -18, 92, 2, -108, 2)"
        before = [
            section(
                'sub_resource type="TileSetAtlasSource" id=1',
                **{f"{polygon}/points": outline, f"{polygon}/one_way": True},
            ),
            section('sub_resource type="TileSet" id=2', **{"sources/0": "SubResource(1)"}),
        ]
        cells = {"layer_0/tile_data": "PackedInt32Array(0, 0, 0)"}
    return before, node("P", "TileMap", position=(100, 310), tile_set="SubResource(2)", **cells)


@pytest.mark.parametrize(("kind", "form"), [("shape", 2), ("shape", 3), ("tile 3", 2), ("tile 4", 3)])
def test_a_crate_that_reaches_up_into_a_one_way_platform_is_no_error_and_is_not_moved(cli, level, kind, form):
    before, platform = one_way_platform(kind)
    floor = body("Low", 9, "StaticBody2D", position=(100, 372))
    path = level(platform, floor, crate("A", 100, 332), before=before, form=form)
    text, result = path.read_text(), cli("fix", "--profile", "exact")
    assert (path.read_text(), "error[overlap]" in result.out) == (text, False)
    assert ("one side" in result.out) == (kind != "shape")
    assert bodies(cli)["P"]["bbox"] == [0, 300, 200, 320]
    if form == 2:
        assert in_godot("level.tscn")["end"]["A"][:2] == pytest.approx([100, 332], abs=0.5)


def test_cycles_and_runaway_expansion_are_refused(cli, game, level):
    level(crate("A", 100, 580), node("X", instance=2), before=[uses(2, "s0.tscn")])
    for depth in range(9):
        copies = [node(f"N{rank}", instance=1) for rank in range(10)]
        game(f"s{depth}.tscn", godot(uses(1, f"s{depth + 1}.tscn"), node("S", "Node2D", None), *copies))
    assert "expands to more than" in cli("check", "level.tscn").out
    game("s0.tscn", godot(uses(1, "level.tscn"), node("S", "Node2D", None), node("Back", instance=1)))
    assert "contains itself" in cli("check", "level.tscn").out


def test_a_scripted_bird_in_the_air_gets_its_held_line(cli, game, level):
    level(crate("A", 300, 580), crate("Bird", 100, 100, script="ExtResource(5)"))
    assert 'held: ["Bird*"]' in cli("check").out
    for key, points in (("skip", 70), ("held", 140)):
        game("scalesling.yaml", f'{key}: ["Bird*"]\ntypes: {{crate: {{points: 70}}}}')
        (report,) = cli("check", "--format", "json").levels
        assert (report["findings"], report["total_points"]) == ([], points)


def dragged(game, level):
    game(
        "pair.tscn",
        godot(
            uses(1, "crate.tscn"),
            node("Pair", "Node2D", None),
            node("Low", instance=1),
            crate("High", 3, -44, rotation=0.04),
            form=2,
        ),
    )
    return level(
        node("Turned", "Node2D", position=(700, 100), rotation=0.5, scale=(2, 2)),
        crate("A", 150, 185, parent="Turned", rotation=-0.45),
        node("Pair", instance=2, position=(200, 577)),
        crate("Sunk", 400, 585),
        before=[uses(2, "pair.tscn")],
        form=2,
    )


def test_settled_scenes_are_at_rest_in_real_godot(cli, game, level):
    path = dragged(game, level)
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    shared_text = Path("pair.tscn").read_text()
    assert cli("fix", "--settle").code == cli("check", "--profile", "exact", "--strict").code == 0
    assert Path("pair.tscn").read_text() == shared_text
    assert b'[editable path="Pair"]' in path.read_bytes()
    assert path.read_bytes().count(b"\n") == path.read_bytes().count(b"\r\n")
    assert cli("fix", "--settle", "--diff").out == ""
    real, ours = in_godot("level.tscn"), bodies(cli)
    assert len(real["start"]) == 4
    for name, start in real["start"].items():
        assert start == pytest.approx([ours[name][key] for key in ("x", "y", "angle")], abs=0.02)
        assert real["end"][name] == pytest.approx(start, abs=1)


def test_plain_fix_changes_one_number(cli, level):
    path = level(crate("A", 100, 585))
    text = path.read_text()
    assert cli("fix").code == 0
    assert path.read_text() == text.replace("585", "580")


@pytest.mark.parametrize("changed", ["crate.tscn", "project.godot"])
def test_a_changed_prefab_or_setting_rechecks_its_levels(cli, game, level, changed):
    level(crate("A", 100, 580))
    git("init")
    commit_all()
    assert cli("check", "--changed-since", "HEAD", "--format", "json").levels == []
    game(changed, Path(changed).read_text() + "\n")
    for arguments in (["--changed-since", "HEAD"], ["--only-levels", changed]):
        assert [found_level["path"] for found_level in cli("check", *arguments, "--format", "json").levels] == [
            "level.tscn"
        ]


def test_the_config_that_init_drafts_finds_the_same_level(cli, level):
    level(crate("A", 100, 580))
    assert cli("init").code == 0
    assert "Checked 1 level" in cli("check").out


def test_a_misspelt_heading_is_refused_as_the_engine_refuses_it(cli, game, level):
    text = level(crate("A", 100, 0)).read_text().replace('[node name="A"', '[nod name="A"')
    game("level.tscn", text)
    (finding,) = cli("check", "--format", "json").levels[0]["findings"]
    assert (finding["rule"], finding["line"]) == ("invalid-level", text.partition("[nod ")[0].count("\n") + 1)

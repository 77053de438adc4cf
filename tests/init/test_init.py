import json
import shutil
from pathlib import Path

import pytest
import yaml

from tests.scenes import SOUND, block, science_birds

# Centres and full sizes, y down, on a ground at 600.
FORT = [
    (100, 550, 20, 100),
    (180, 550, 20, 100),
    (140, 490, 120, 20),
    (140, 455, 30, 50),
    (300, 580, 60, 40),
    (305, 550, 20, 20),
]


def top_left_json():
    return json.dumps(
        {"blocks": [{"kind": "wood", "x": x - w / 2, "y": y - h / 2, "width": w, "height": h} for x, y, w, h in FORT]}
    )


def box2d_json():
    return json.dumps(
        {"world": {"bodies": [{"pos": [x / 50, (600 - y) / 50], "size": [w / 100, h / 100]} for x, y, w, h in FORT]}}
    )


def bottom_left_csv():
    return "Level 1\nType;X;Y;W;H\n" + "".join(f"crate;{x - w // 2};{y + h // 2};{w};{h}\n" for x, y, w, h in FORT)


def elements_xml():
    return (
        "<stage><parts>"
        + "".join(f'<box x="{x}" y="{y}" w="{w}" h="{h}"/>' for x, y, w, h in FORT)
        + "</parts></stage>"
    )


def native_look_alike():
    return json.dumps(
        {"objects": [{"type": "wood", "x": x - w / 2, "y": y - h / 2, "w": w, "h": h} for x, y, w, h in FORT]}
    )


@pytest.mark.parametrize(
    ("name", "text", "scale", "said"),
    [
        ("a.json", top_left_json(), 1, "top-left"),
        ("a.json", box2d_json(), 50, "y points up, x, y is the centre and boxes give half-extents"),
        ("a.csv", bottom_left_csv(), 1, "bottom-left"),
        ("a.xml", elements_xml(), 1, "the ground is at y = 600"),
        ("a.json", native_look_alike(), 1, "top-left"),
    ],
    ids=["top-left", "box2d", "csv", "xml", "look-alike"],
)
def test_the_reading_that_fits_is_found(game, cli, name, text, scale, said):
    game(f"maps/{name}", text)
    assert said in cli("init", f"maps/{name}").out
    (level,) = cli("bodies", "--format", "json").levels
    found = [(b["x"], b["y"] - level["ground"] + 600 / scale, b["w"], b["h"]) for b in level["bodies"]]
    assert [tuple(round(value * scale, 6) for value in body) for body in found] == FORT
    assert cli("check").code == 0


def test_what_lives_in_code_is_asked_for(game, cli):
    game("a.csv", "type,x,y\ncrate,100,580\n")
    assert "how big is `crate`" in cli("init", "a.csv").out
    refused = cli("check")
    assert (refused.code, "this TODO is still open: at what y is the top of the ground" in refused.err) == (2, True)


@pytest.mark.parametrize(("name", "text"), [("a.yaml", SOUND), ("a.xml", science_birds(block("RectSmall", 0, -3.375)))])
def test_known_formats_need_no_mapping_and_no_config_is_overwritten(game, cli, name, text):
    game(name, text)
    assert (cli("init", name).code, cli("check").code) == (0, 0)
    config = game("scalesling.yaml", "# mine")
    assert (cli("init", name).code, config.read_text()) == (2, "# mine")
    assert (cli("init", name, "--force").code, "mapping:" in config.read_text()) == (0, False)


def test_a_file_with_no_objects_is_exit_2(game, cli):
    game("package.json", '{"name": "x"}')
    assert (cli("init", "package.json").code, Path("scalesling.yaml").exists()) == (2, False)


@pytest.mark.parametrize(
    ("name", "pattern", "asks"),
    [
        ("sling-critter", "level*", False),
        ("cannon-birds", "level*", False),
        ("birds-web", "level*/*", False),
        ("tiled-birds", "level*", False),
        ("angry-sparty", "level*", False),
        ("vistek-birds", "adv*", True),
        ("birds-replica", "level*", True),
        ("lvl-birds", "level*", True),
    ],
)
def test_public_games(shared, game, cli, name, pattern, asks):
    for rank, path in enumerate((shared / "games" / name).glob(pattern)):
        shutil.copyfile(path, game(f"levels/{rank}{path.suffix}", ""))
    assert cli("init", "levels").code == 0
    outcome = cli("bodies")
    assert (outcome.code, "TODO" in outcome.err) == ((2, True) if asks else (0, False))


HUT = [("wood", 400, 40, 20, 80), ("wood", 480, 40, 20, 80), ("stone", 440, 90, 120, 20)]


@pytest.mark.parametrize("title", ["", "The old harbour at dusk\n3\n", "Harbour\n", "3\n"])
@pytest.mark.parametrize("delimiter", [",", " "])
@pytest.mark.parametrize("axis", ["up", "down"])
def test_a_table_with_no_header(game, cli, title, delimiter, axis):
    rows = [(kind, x, y if axis == "up" else 600 - y, w, h) for kind, x, y, w, h in HUT]
    game("1.txt", title + "".join(delimiter.join(map(str, row)) + "\n" for row in rows))
    assert cli("init", "1.txt").code == 0
    (level,) = cli("bodies", "--format", "json").levels
    assert [level["ground"] - body["y"] for body in level["bodies"]] == [40, 40, 90]
    assert cli("check", "--strict").code == 0


def test_longer_names_for_the_type_and_the_angle(game, cli):
    records = [
        {"obstacleType": kind, "x": x, "y": y, "width": h, "height": w, "rotationZ": 90} for kind, x, y, w, h in HUT
    ]
    game("1.json", json.dumps({"obstacles": records}))
    cli("init", "1.json")
    bodies = cli("bodies", "--format", "json").levels[0]["bodies"]
    assert [(body["type"], abs(body["angle"])) for body in bodies] == [("wood", 90), ("wood", 90), ("stone", 90)]


@pytest.mark.parametrize("more", [{}, {"_position": {"x": 1, "y": 2}, "_parent": {"__id__": 1}}])
def test_an_editor_s_scene_is_not_mistaken_for_a_list_of_balls(game, cli, more):
    node = {"__type__": "cc.Node", "_color": {"r": 255, "g": 9, "b": 9, "a": 255}, "_anchorPoint": {"x": 0.5, "y": 0.5}}
    path = game("1.json", json.dumps([node | more] * 3))
    assert cli("init", path).code == 2
    assert not path.with_name("scalesling.yaml").exists()


def test_a_column_without_a_name_is_not_taken_for_the_type(cli, game):
    game("a.csv", ";x;y\nbox;1;625\npig;3;590\n")
    assert cli("init", "a.csv").code == 0


@pytest.mark.parametrize(
    "code",
    [
        "function setup() { a = createSlider(0, 1, 0.3, 0.05); b = createSlider(0, 8, 2, 0.05); }",
        "function build() { new Slab(0.6 * width, height, 20, 80); new Slab(0.7 * width, height, 160, 20); }",
        "function build() { Bodies.rectangle(x, y, 20, 80); Bodies.rectangle(x, y, 160, 20); }",
    ],
)
def test_nothing_is_drafted_from_poor_evidence(cli, game, code):
    game("src/game.js", code)
    assert (cli("init", "src").code, Path("scalesling.yaml").exists()) == (2, False)


@pytest.mark.parametrize(
    ("files", "run"),
    [
        ({"game/play.py": "import pymunk\nwhile True:\n    pass\n"}, {"python": "game/play.py"}),
        (
            {"main.lua": "love.load = nil", "a.xml": '<Atlas><Tile name="a.png" x="0" y="0" w="9" h="9"/></Atlas>'},
            {"command": ["love", "."]},
        ),
        (
            {"index.html": '<script src="a.js"></script>', "a.js": "for (x of xs) Matter.Bodies.circle(x, 0, r)"},
            {"page": "index.html"},
        ),
        ({"src/Level.java": 'class Level { String a = "b"; }'}, None),
    ],
)
def test_a_game_that_builds_its_levels_in_code_is_sent_to_run(cli, game, files, run):
    for name, text in files.items():
        game(name, text)
    result = cli("init")
    assert "--run" in result.out + result.err
    assert (yaml.safe_load(Path("scalesling.yaml").read_text())["run"] if run else result.code) == (run or 2)


def test_stray_files_corner_boxes_and_unscored_stars(cli, game):
    posts = [{"x1": x, "y1": 0, "x2": x + 20, "y2": 100} for x in (0, 90)]
    text = json.dumps({"blocks": [*posts, {"x1": 0, "y1": 94, "x2": 110, "y2": 114}], "stars": [10, 20, 30]})
    path = game("levels/1.json", text)
    game("levels/progress.json", '{"best": 3}')
    assert "passed over: levels/progress.json" in cli("init", "levels").out
    assert cli("fix").code == 0
    assert path.read_text() == text.replace("94", "100").replace("114", "120")


def test_a_table_with_no_header_under_a_preamble(cli, game):
    rows = "".join(f"wood {x} {y} 40 40\n" for x, y in ((100, 580), (100, 540), (200, 580)))
    game("levels/1.txt", f"The first level\n3\n120 450\nred red blue\n{rows}")
    assert cli("init", "levels").code == 0
    (level,) = cli("bodies", "--format", "json").levels
    assert ([body["y"] for body in level["bodies"]], level["findings"]) == ([580, 540, 580], [])


def test_p5s_names_and_matters_radians(cli, game):
    bodies = "Bodies.rectangle(width / 2, height, 800, 20, {isStatic: true});"
    bodies += "Bodies.rectangle(400, 380, 20, 120, {angle: ANGLE})"
    path = game("sketch.js", f"function setup() {{ createCanvas(800, 400); {bodies.replace('ANGLE', 'PI / 2')} }}")
    assert cli("init", "sketch.js").code == cli("check", "--strict").code == 0
    path.write_text(path.read_text().replace("PI / 2", "90"))
    assert "an angle of 90 looks like degrees" in cli("check").out

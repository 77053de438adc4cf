import json

import pytest

from scalesling_tools import LevelError, check_level, parse_level
from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.model.shapes import Box
from tests.scenes import block, rules, science_birds

PLANK = block("RectSmall", 1, -3.375)


def test_the_frame_is_converted_once():
    platform = '<Platform type="" x="2.5E-01" y ="1" rotation="30" scaleX="-2" />'
    level = parse_level(science_birds(platform, block("Triangle", 0, 0)).encode("utf-16"))
    platform, triangle = level.objects
    assert (platform.x, platform.y, platform.angle, platform.shape) == (0.25, -1, -30, Box(1.28, 0.64))
    assert (platform.static, level.ground.y, level.format_notes) == (True, 3.5, ())
    across, down = figure_of(triangle.shape).centroid
    assert across < 0 < down


@pytest.mark.parametrize(("width", "ends"), [(1, (-8.745, 8.745)), (2, (-17.495, 17.485)), (3, (-21.87, 30.6))])
def test_the_ground_ends_where_the_games_does(width, ends):
    ground = parse_level(science_birds(width=width)).ground
    assert (ground.left, ground.right) == pytest.approx(ends)


def test_a_block_beyond_the_ground_leaves_the_world():
    report = check_level(parse_level(science_birds(block("RectSmall", 10, -3.375), width=1)))
    assert (rules(report)[0], report.motion) == ("floating", {"objects[0]": "left the world"})


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (science_birds(PLANK.replace("wood", "Wood")), "`Wood`"),
        (science_birds(PLANK.replace("Block", "block")), "`block`"),
        (science_birds(PLANK).replace("Level", "level"), "`level`"),
        (science_birds("<!-- <Block/> -->", PLANK), "comment"),
        (science_birds(PLANK.replace(" />", "></Block>")), "end tag"),
        (science_birds(PLANK).replace(">\n<Block", "><Block"), "white space"),
        (science_birds(PLANK).replace("Camera", "Lens"), "<Camera>"),
    ],
)
def test_what_the_game_would_refuse_is_read_with_a_warning(text, said):
    level = parse_level(text)
    assert [said in note.message for note in level.format_notes] == [True]
    assert [item.x for item in level.objects] == [1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (science_birds(block("novel_object_7", 0, 0)), "unknown type `novel_object_7`"),
        (science_birds(block("RectFat", 0, 0, "gold")), "unknown material"),
        (science_birds(block("RectFat", "1,5", 0)), "comma"),
        (science_birds('<Pig type="BasicSmall" x="1" />'), "no `y`"),
        (science_birds('<Block type="RectFat" x="1" y="1" />'), "no `material`"),
        (science_birds('<Platform x="1" y="1" scaleX="0" />'), "no size"),
        (science_birds("<Blok />"), "did you mean `Block`"),
        (science_birds(PLANK[1:]), "stray text"),
        (science_birds(PLANK.replace('"1"', "1")), "not valid XML"),
        (science_birds(PLANK).partition("</GameObjects>")[0], "cut short"),
    ],
)
def test_bad_input_is_refused_on_its_line(text, cause):
    with pytest.raises(LevelError) as refusal:
        parse_level(text)
    assert cause in refusal.value.cause
    assert refusal.value.line == 8


def test_a_config_defines_an_unknown_type(game):
    config = game("scalesling.yaml", "preset: science-birds-phyq\ntypes: {novel: {w: 1, h: 0.5}}")
    level = parse_level(science_birds(block("novel", 0, -3.235, "stone")), config=config)
    assert (level.objects[0].mass, rules(check_level(level))) == (2, [])


@pytest.mark.parametrize(
    ("preset", "build"),
    [("science-birds", "stock"), ("science-birds-chatgpt4pcg", "chatgpt4pcg"), ("science-birds-phyq", "phy-q")],
)
def test_the_presets_hold_the_games_own_numbers(shared, preset, build):
    facts = json.loads((shared / "science-birds/objects.json").read_text())["geometries"][build]
    cases = [
        (block(name, 0, 0, material), fact | surface | {"mass": fact["mass"][material]}, "block")
        for name, fact in facts["blocks"].items()
        for material, surface in facts["materials"].items()
    ]
    cases += [(f'<Pig type="{name}" x="0" y="0" />', fact, "pig") for name, fact in facts["pigs"].items()]
    cases.append(('<TNT x="0" y="0" />', facts["tnt"], "tnt"))
    for tag, fact, kind in cases:
        (item,) = parse_level(science_birds(tag), preset=preset).objects
        assert {(x, -y) for x, y in figure_of(item.shape).outline} <= set(map(tuple, fact["polygon"])), tag
        assert (item.mass, item.points) == (pytest.approx(fact["mass"], rel=0.002), facts["score"][kind]), tag
        for key in ("friction", "gravity_scale", "linear_drag", "angular_drag"):
            assert getattr(item, key) == fact[key], tag

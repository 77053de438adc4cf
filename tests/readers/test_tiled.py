import json

import pytest

from scalesling_tools import LevelError, check_level, load_level
from scalesling_tools.model.shapes import Box, Circle, Polygon
from tests.scenes import fixed, rules

SIZE = 'width="100" height="20"'


def tmx(objects, head=""):
    layer = f'<objectgroup name="wood">\n{objects}\n</objectgroup>'
    return f'<map width="40" height="20" tilewidth="30" tileheight="30">{head}\n{layer}</map>'


def placed(level):
    return [(round(item.x, 6), round(item.y, 6), item.angle, item.shape) for item in level.objects]


@pytest.mark.parametrize(
    ("xml", "record", "expected"),
    [
        (f'{SIZE} rotation="90"/>', {"rotation": 90}, [(90, 550, 90, Box(100, 20))]),
        (f'{SIZE} gid="2147483649"/>', {"gid": 2147483649}, [(150, 490, 0, Box(100, 20))]),
        (f'{SIZE} gid="1" rotation="90"/>', {"gid": 1, "rotation": 90}, [(110, 550, 90, Box(100, 20))]),
        ('width="20" height="20"><ellipse/></object>', {"width": 20, "ellipse": True}, [(110, 510, 0, Circle(10))]),
        (
            'rotation="90"><polygon points="0,0 40,0 0,-20"/></object>',
            {"rotation": 90, "polygon": [{"x": 0, "y": 0}, {"x": 40, "y": 0}, {"x": 0, "y": -20}]},
            [(110, 520, 90, Polygon(((-20, 10), (20, 10), (-20, -10))))],
        ),
        ("><point/></object>", {"point": True}, []),
        (f"{SIZE}><text>hi</text></object>", {"text": {"text": "hi"}}, []),
    ],
)
def test_shapes_by_tileds_own_rules(game, xml, record, expected):
    first = {"id": 1, "x": 0, "y": 0, "width": 2, "height": 2}
    objects = [first, {"id": 2, "x": 100, "y": 500, "width": 100, "height": 20, "type": "", **record}]
    as_json = json.dumps({"tilewidth": 30, "layers": [{"type": "objectgroup", "name": "wood", "objects": objects}]})
    as_xml = tmx(f'<object id="1" width="2" height="2"/><object id="2" x="100" y="500" {xml}')
    assert placed(load_level(game("a.tmx", as_xml)))[1:] == placed(load_level(game("a.json", as_json)))[1:] == expected


def test_round_ends_are_not_taken_for_corners(game):
    objects = f"<object {SIZE}><ellipse/></object><object {SIZE}><capsule/></object>"
    assert [item.mass for item in load_level(game("a.tmx", tmx(objects))).objects] == pytest.approx(
        [1571, 1914], rel=0.01
    )


def test_groups_classes_and_properties(game):
    flag = '<properties><property name="static" type="bool" value="true"/></properties>'
    text = f"""<map><group offsetx="5" offsety="1"><group offsetx="10"><objectgroup name="walls" offsety="2">{flag}
      <object id="7" class="stone" {SIZE}><properties><property name="points" value="9"/></properties></object>
      <object id="8" name="gate" {SIZE}/></objectgroup></group></group></map>"""
    facts = [(o.name, o.type, o.x, o.y, o.static, o.points) for o in load_level(game("a.tmx", text)).objects]
    assert facts == [("7", "stone", 65, 13, True, 9), ("gate", "walls", 65, 13, True, 0)]


def test_templates_and_tilesets(game):
    game(
        "art/set.tsx", '<tileset tilewidth="8" tileheight="6" objectalignment="top"><tile id="2" type="ice"/></tileset>'
    )
    game("art/plank.tx", f'<template><object type="stone" {SIZE}/></template>')
    game("art/tile.tx", '<template><tileset firstgid="1" source="set.tsx"/><object gid="3"/></template>')
    objects = '<object template="art/plank.tx" x="1" height="4"/><object template="art/tile.tx" x="50" y="50"/>'
    level = load_level(game("a.tmx", tmx(objects, '<tileset firstgid="1" objectalignment="center"/>')))
    assert placed(level) == [(51, 2, 0, Box(100, 4)), (50, 53, 0, Box(8, 6))]
    assert [item.type for item in level.objects] == ["stone", "ice"]
    with pytest.raises(LevelError, match=r":3:1: cannot read gone\.tx"):
        load_level(game("a.tmx", tmx('<object template="gone.tx"/>')))


def test_a_map_checks_and_is_fixed_with_no_config(game):
    sunk = tmx(f'<object id="1" x="100" y="585" {SIZE}/>')
    assert rules(check_level(load_level(game("a.tmx", sunk)))) == ["overlap"]
    assert fixed(sunk, "a.tmx") == sunk.replace("585", "580")

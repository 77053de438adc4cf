"""Parts, joints, grids and the other things that a game's own format may have."""

import json

import pytest

from scalesling_tools import LevelError, check_level, load_level
from scalesling_tools.geometry.layout import solid_of
from tests.scenes import named, rules

XYWH = "x: $x, y: $y, w: $w, h: $h"


@pytest.fixture
def read(game):
    def level(mapping, content, name="a.json", more=""):
        game("scalesling.yaml", f"mapping: {{{mapping}}}\n{more}")
        return load_level(game(name, content if isinstance(content, str) else json.dumps(content)))

    return level


def bounds(level):
    return [tuple(round(side, 6) for side in solid_of(item).bounds) for item in level.objects]


def test_parts_follow_the_frame_and_their_own_keys(read):
    record = {"at": [2, 1], "turn": 90, "shapes": [{"x": 1, "size": [1, 0.25]}, {"y": 1, "radius": 0.5, "density": 4}]}
    paths = {"w": "size.0", "h": "size.1", "r": "radius"}
    parts = json.dumps({"from": "shapes"} | {key: {"from": path, "default": None} for key, path in paths.items()})
    level = read(
        f"ground: 0, y_axis: up, half_extents: true, x: $at.0, y: $at.1, angle: $turn, parts: {parts}", [record]
    )
    assert [piece.bounds for piece in solid_of(level.objects[0]).pieces] == [
        (1.75, -3, 2.25, -1),
        (0.5, -1.5, 1.5, -0.5),
    ]
    assert level.objects[0].mass == pytest.approx(1 + 3.14159, 1e-5)


def test_parts_in_level_coordinates_are_each_moved(read, cli, tmp_path):
    parts = [{"x": 400, "y": 566, "w": 60, "h": 80}, {"x": 410, "y": 520, "w": 90, "h": 12}]
    read("ground: 600, parts: $parts", [{"parts": parts}])
    assert cli("fix", "a.json").code == 0
    assert [part["y"] for part in json.loads((tmp_path / "a.json").read_text())[0]["parts"]] == [560, 514]


def test_version_2_keys_are_values(read):
    level = read(
        f"ground: 600, {XYWH}, asleep: $z, group: $g, bounce: 0.5", [{"x": 0, "y": 0, "w": 9, "h": 9, "z": 1, "g": -2}]
    )
    assert (level.objects[0].asleep, level.objects[0].filter.group, level.objects[0].bounce) == (True, -2, 0.5)


def test_a_factor_from_the_record_is_undone_in_writing(read, cli, tmp_path):
    scaled = ", ".join(f"{key}: {{from: {key}, times: $k}}" for key in "xywh")
    records = [{"x": 200, "y": 285, "w": 40, "h": 40, "k": 2}, {"x": 900, "y": 580, "w": 40, "h": 40}]
    assert bounds(read(f"ground: 600, {scaled}", records)) == [(360, 530, 440, 610), (880, 560, 920, 600)]
    cli("fix", "a.json")
    assert json.loads((tmp_path / "a.json").read_text())[0]["y"] == 280


def test_a_grid(read, cli):
    record = {"x": 400, "y": 525, "w": 40, "h": 40, "n": 3}
    level = read(f"ground: 600, list: walls, anchor: top-left, {XYWH}, columns: $n, rows: 2", {"walls": [record]})
    assert (len(level.objects), bounds(level)[-1]) == (6, (480, 565, 520, 605))
    result = cli("fix", "a.json")
    assert "walls[0][0,1]" in result.out
    assert "one cell of a grid" in result.out
    with pytest.raises(LevelError, match="more than 20,000 objects"):
        read(f"ground: 600, {XYWH}, columns: 9000, rows: 9000", [record])


def test_an_outline_is_sized_by_its_record_and_may_hang_from_its_centre_of_mass(read):
    mapping, record = (
        f"ground: 600, {XYWH}, vertices: [[0, 0], [0, 1], [1, 1]]",
        [{"x": 100, "y": 200, "w": 90, "h": 60}],
    )
    assert bounds(read(mapping, record)) == [(100, 200, 190, 260)]
    assert bounds(read(f"{mapping}, anchor: centroid", record)) == [(70, 160, 160, 220)]


def test_a_member_is_picked_by_its_key(read):
    record = {"x": 0, "y": 0, "w": 9, "h": 9, "props": [{"k": "a.b", "v": 7}, {"k": "mass", "v": 3}]}
    level = read(f"ground: 600, {XYWH}, mass: '$props[k=mass].v', points: '$props[k=a.b].v'", [record])
    assert (level.objects[0].mass, level.objects[0].points) == (3, 7)


@pytest.mark.parametrize("heading", ["# {}", "[{}]", "{}:", "// -- {} --"])
def test_sections(read, heading):
    text = f"{heading.format('balls')}\n100 570\n{heading.format('boxes')}\n200 580 40 40\n"
    rules_ = "[{where: {'@section': balls}, r: 30}, {where: {'@section': boxes}, w: $2, h: $3}]"
    level = read(
        f"format: table, delimiter: space, ground: 600, type: $@section, x: $0, y: $1, objects: {rules_}", text, "a.txt"
    )
    assert [(item.type, item.label) for item in level.objects] == [("balls", "balls row 2"), ("boxes", "boxes row 4")]


def test_xml_text_is_fixed_around_its_comments(read, cli, tmp_path):
    text = "<l><b><x><![CDATA[100]]></x><y><!-- 586 -->586<!-- was 586 --></y><w>40</w><h>40</h></b></l>"
    read(f"ground: 600, list: b, {XYWH}", text, "a.xml")
    cli("fix", "a.xml")
    assert (tmp_path / "a.xml").read_text() == text.replace(">586<", ">580<")


@pytest.mark.parametrize(
    ("rule", "joint"),
    [
        ("$links", {"type": "rope", "a": "crate", "from": [500, -280], "to": {"x": 500, "y": -100}}),
        (
            "{list: links, type: rope, a: $body, to: [$x, $y], local: true, from: [0, 20]}",
            {"body": 0, "x": 500, "y": -100},
        ),
    ],
)
def test_joints(read, rule, joint):
    content = {"things": [{"id": "crate", "x": 500, "y": -300, "w": 40, "h": 40}], "links": [joint]}
    level = read(f"ground: -600, y_axis: up, list: things, id: $id, {XYWH}, joints: {rule}", content)
    assert [(other.a, other.b, other.start, other.end) for other in level.joints] == [(0, None, (500, 280), (500, 100))]
    assert check_level(level).ok


def test_text_names_an_object_as_its_file_does_and_json_as_before(read, cli):
    record = {"x": 100, "y": 580, "w": 40, "h": 40}
    level = read(
        f"ground: 600, {XYWH}, objects: [{{list: blocks}}, {{list: pigs}}]",
        {"blocks": [record], "pigs": [record | {"y": 400}]},
    )
    assert named(check_level(level).findings)[0] == ("floating", "objects[1]")
    for command in ("check", "settle", "supports", "bodies"):
        out = cli(command, "a.json").out
        assert "pigs[0]" in out
        assert "objects[" not in out


SHARED_CASES = {
    "parts.json": ("ground: 600, list: bodies, id: $name, parts: $parts", 1, []),
    "keyed-children.xml": (
        "ground: 0, y_axis: up, list: parts.part, x: $X, y: $Y, w: $width, h: $height, mass: '$prop[key=Mass]'",
        3,
        [],
    ),
    "grid.json": (
        f"ground: 600, anchor: top-left, {XYWH}, "
        f"objects: [{{list: land, static: true}}, {{list: grids, columns: $cols, rows: $rows}}]",
        9,
        ["floating"],
    ),
    "scale.json": (
        "ground: 600, list: nodes, x: $x, y: $y, w: {from: w, times: $scale}, h: {from: h, times: $scale}",
        2,
        [],
    ),
    "centroid.json": ("ground: 600, list: pieces, x: $x, y: $y, vertices: $points, anchor: centroid", 1, ["floating"]),
    "sections.txt": (
        "format: table, delimiter: space, ground: null, stars: {from: '*', where: {'@section': stars}}, objects: ["
        "{where: {'@section': targets}, type: $0, x: $1, y: $2, r: 30, points: 1400}, "
        "{where: {'@section': blocks}, type: $0, x: $1, y: $2, w: $3, h: $4}, "
        "{where: {'@section': ground}, type: ground, x: $0, y: $1, w: $2, h: $3}, {skip: true}]",
        5,
        [],
    ),
    **{
        f"xml-text/{name}.xml": (f"ground: 600, list: block, type: $kind, {XYWH}", 1, [])
        for name in ("cdata", "comment", "doctype")
    },
}


@pytest.mark.parametrize("name", SHARED_CASES)
def test_the_shared_cases(shared, read, name):
    mapping, count, expected = SHARED_CASES[name]
    level = read(mapping, (shared / "cases/mapping" / name).read_text(), name)
    assert (len(level.objects), rules(check_level(level))[:1]) == (count, expected)

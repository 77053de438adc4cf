import json
import math

import pytest

from scalesling_tools import ConfigError, LevelError, check_level, load_level
from scalesling_tools.model.shapes import Box
from tests.scenes import box, check, rules

CSV_CONFIG = "mapping: {format: table, ground: 600, type: $type, x: $x, y: $y}\ntypes: {box: {w: 40, h: 41}}\n"
CSV = "type,x,y\nbox,400.5,579.5\nbox,500,579.5\n"


def mapped(game, mapping, name, text):
    game("scalesling.yaml", mapping)
    return load_level(game(name, text))


@pytest.mark.parametrize(
    ("frame", "record", "expected"),
    [
        ("anchor: top-left", [10, 20, 40, 8, 0], (30, 24, 0, Box(40, 8))),
        ("anchor: bottom-left", [10, 20, 40, 8, 0], (30, 16, 0, Box(40, 8))),
        ("anchor: bottom-left, y_axis: up", [10, 20, 40, 8, 0], (30, -24, 0, Box(40, 8))),
        ("anchor: top-left", [10, 20, 40, 8, 90], (30, 24, 90, Box(40, 8))),
        ("anchor: top-left, pivot: anchor", [10, 20, 40, 8, 90], (6, 40, 90, Box(40, 8))),
        ("half_extents: true, y_axis: up", [10, 20, 40, 8, 30], (10, -20, -30, Box(80, 16))),
        ("turn: counter-clockwise", [10, 20, 40, 8, 30], (10, 20, -30, Box(40, 8))),
        ("angles: radians, y_axis: up, turn: clockwise", [10, 20, 40, 8, 0.5], (10, -20, 28.648, Box(40, 8))),
    ],
)
def test_frames(game, frame, record, expected):
    mapping = f"mapping: {{ground: null, x: $0, y: $1, w: $2, h: $3, angle: $4, {frame}}}"
    (item,) = mapped(game, mapping, "a.json", json.dumps([record])).objects
    assert (item.x, item.y, round(item.angle, 3), item.shape) == expected


@pytest.mark.parametrize(("shape", "share"), [("ellipse", math.pi / 4), ("triangle", 1 / 2)])
def test_a_sliver_keeps_its_area(game, shape, share):
    mapping = f"mapping: {{ground: null, type: wood, x: $0, y: $1, w: $2, h: $3, shape: {shape}}}"
    (item,) = mapped(game, mapping, "a.json", "[[0, 0, 0.001, 1e9]]").objects
    assert item.mass == pytest.approx(share * 1e6, rel=0.01)


def test_default_limits_follow_the_games_scale(game):
    mapping = "mapping: {ground: 0, x: $0, y: $1, w: $2, h: $2}\n"
    guessed = mapped(game, mapping, "a.json", "[[0, -1, 2]]").settings
    stated = mapped(game, mapping + "pixels_per_unit: 100\nlimits: {overlap: 0.3}", "a.json", "[[0, -1, 2]]").settings
    assert (guessed.limits.overlap, guessed.limits.drift, guessed.unit) == (0.025, 0.6, "units")
    assert (stated.limits.overlap, stated.limits.drift) == (0.3, 0.12)


@pytest.mark.parametrize(
    ("text", "warned"),
    [
        (CSV.replace("\n", "\r\n\r\n").encode("utf-16"), False),
        (CSV.replace("type,x,y", ' Type , "X",Y,,').replace("box,500", ',,,\n"box", 5e2'), False),
        ("# note\ny,x,type\n579.5,400.5,box\n579.5,500,box", False),
        (CSV.replace(",", ";").replace(".", ","), True),
        (CSV.replace(",", "\t"), True),
        ("Level one, by us\n" + CSV, True),
        (CSV.replace("box", "Box"), True),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(game, text, warned):
    level = mapped(game, CSV_CONFIG, "a.csv", text)
    assert [(item.type, item.x, item.y) for item in level.objects] == [("box", 400.5, 579.5), ("box", 500, 579.5)]
    assert bool(level.format_notes) == warned


@pytest.mark.parametrize(
    ("rows", "warned"),
    [("box;1.200;580", True), ("box;1.200;580.5", False), ("box;1.125;2", False), ("box;0.125;580", False)],
)
def test_a_point_that_may_mark_thousands_is_not_read_in_silence(game, rows, warned):
    level = mapped(game, CSV_CONFIG.replace("600", "600, delimiter: semicolon"), "a.csv", f"type;x;y\n{rows}\n")
    assert level.objects[0].x == float(rows.split(";")[1])
    assert [note.cure for note in level.format_notes] == ["if it means 1200, write that"] * warned


def test_a_fix_keeps_the_files_decimal_comma_and_its_axes(game, cli):
    game("scalesling.yaml", CSV_CONFIG.replace("600", "0, y_axis: up"))
    path = game("a.csv", "type;x;y\nbox;400,5;15\n")
    assert (cli("fix", "a.csv").code, path.read_text()) == (0, "type;x;y\nbox;400,5;20,5\n")


JSON_CONFIG = "mapping: {ground: 9, list: blocks, type: $kind, x: $pos.x, y: $pos.y, r: $radius}\ntypes: {rock: {}}"
ROCK = '{"blocks": [\n{"kind": "rock", "pos": {"x": 1, "y": 2}, "radius": 3}]}'


@pytest.mark.parametrize(
    ("mapping", "name", "text", "line", "cause"),
    [
        (CSV_CONFIG, "a.csv", CSV.replace("400.5", "400,5"), 2, "decimal"),
        (CSV_CONFIG, "a.csv", CSV.replace(",", ";").replace("400.5", "1,400"), 2, "comma"),
        (CSV_CONFIG, "a.csv", CSV.replace("box,500", "bx,500"), 3, "did you mean `box`"),
        (CSV_CONFIG, "a.csv", CSV.replace("500", "042"), 3, "octal"),
        (CSV_CONFIG, "a.csv", CSV.replace("500", "NaN"), 3, "a number"),
        (CSV_CONFIG, "a.csv", CSV.replace("500", ""), 3, "no `x`"),
        (CSV_CONFIG, "a.csv", CSV.replace("box,500", '"box,500'), 3, "never closed"),
        (CSV_CONFIG, "a.csv", CSV.replace("x,y", "x,z"), 1, "no column `y`"),
        (CSV_CONFIG, "a.csv", "type,x,y,X\n", 1, "given twice"),
        (CSV_CONFIG, "a.csv", "type,x,y\n", 1, "no object"),
        (JSON_CONFIG, "a.json", ROCK.replace("radius", "raduis"), 2, "is `raduis` meant"),
        (JSON_CONFIG, "a.json", ROCK.replace("3", "0"), 2, "above 0"),
        (JSON_CONFIG, "a.json", ROCK.replace("rock", "gem"), 2, "unknown type"),
        (JSON_CONFIG, "a.json", ROCK.replace("blocks", "blcoks"), 1, "is `blcoks` meant"),
        (JSON_CONFIG, "a.json", ROCK.replace("blocks", "things"), 1, "has none"),
        (JSON_CONFIG.replace("r: $radius", "objects: [{where: {kind: gem}}]"), "a.json", ROCK, 2, "no rule"),
        (JSON_CONFIG, "a.xml", "<a>\n<b>\n</a>", 3, "expected </b>"),
        (JSON_CONFIG, "a.xml", '<!DOCTYPE a [<!ENTITY x SYSTEM "other.xml">]>\n<a/>', 1, "entities"),
    ],
)
def test_nothing_is_misread_in_silence(game, mapping, name, text, line, cause):
    with pytest.raises(LevelError) as refusal:
        mapped(game, mapping, name, text)
    assert (cause in refusal.value.cause, refusal.value.line) == (True, line), refusal.value


def test_xml_values_may_be_elements(game):
    mapping = "mapping: {ground: 9, list: all.ball, x: $x, y: $at.y, r: 2}"
    (item,) = mapped(game, mapping, "a.xml", '<l><all><ball><x> 4 </x><at y="7"/></ball><tree/></all></l>').objects
    assert (item.type, item.x, item.y) == ("ball", 4, 7)


@pytest.mark.parametrize(
    ("mapping", "cause"),
    [
        ("{x: $x, y: $y}", "needs `ground`"),
        ("{ground: 1}", "where `x` and `y` are"),
        ("{ground: 'TODO: where?'}", "still open: where?"),
    ],
)
def test_an_unfinished_mapping_is_refused(game, mapping, cause):
    with pytest.raises(ConfigError, match=cause.replace("?", "")):
        mapped(game, f"mapping: {mapping}", "a.json", "[]")


@pytest.mark.parametrize(
    ("objects", "hint"),
    [
        ([box(f"b{n}", 400, 580 - 40 * n, 80, 80) for n in range(3)], "half-extents"),
        ([box("a", 100, 500, 20, 100), box("b", 180, 500, 20, 100), box("c", 100, 480, 100, 20)], "top-left"),
        ([box(f"b{n}", 40 * n, 590) for n in range(5)], None),
        ([box("a", 400, 580), box("b", 400, 545), box("c", 400, 505)], None),
    ],
)
def test_one_wrong_setting_gets_one_hint(objects, hint):
    report = check(objects)
    assert rules(report)
    assert hint in report.hint if hint else report.hint is None


def test_pixels_taken_for_metres(game, cli):
    game("scalesling.yaml", "physics: {gravity: 10}")
    for name in "ab":
        game(f"levels/{name}.json", json.dumps({"objects": [box("crate", 0, 100)]}))
    out = cli("check").out
    assert (out.startswith("levels/a.json: hint: gravity is 10"), out.count("metres")) == (True, 1)
    game("scalesling.yaml", "physics: {gravity: 10}\npixels_per_unit: 1")
    assert check_level(load_level("levels/a.json")).hint is None

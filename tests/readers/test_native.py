import codecs
import json

import pytest
import yaml

from scalesling_tools import LevelError, check_level, load_level, parse_level
from scalesling_tools.model.shapes import Box, Circle
from tests.scenes import FENCE, box

CRATE = "type: wood, x: 400, y: 580, w: 40, h: 40"


def facts(level):
    return [(item.name, item.type, item.x, item.y, item.shape, item.mass) for item in level.objects]


def one(record):
    return f"objects:\n  - {{{record}}}\n"


def test_built_in_types():
    level = parse_level(
        "objects:\n- {type: troll, x: 0, y: 0}\n- {type: airship, x: 0, y: 0, w: 90}\n"
        "- {type: stone, x: 0, y: 0, w: 10, h: 20, hp: 3, sprite: {a: [1]}}\n"
        "- {type: ice, x: 0, y: 0, r: 1, static: true, friction: 0, points: 7}"
    )
    assert [item.shape for item in level.objects] == [Circle(27), Box(90, 50), Box(10, 20), Circle(1)]
    assert [item.static for item in level.objects] == [False, True, False, True]
    assert (level.objects[2].mass, level.objects[3].friction, level.total_points) == (600, 0, 1607)
    assert (level.ground.y, level.format_notes) == (600, ())


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + FENCE.encode(),
        FENCE.encode("utf-16"),
        FENCE.encode("utf-16-be"),
        FENCE.replace("Fence", "Clôture").encode("cp1252"),
        FENCE.replace("\n", "\r\n").encode(),
        FENCE.replace("400", "4e2").encode(),
        FENCE.replace("{id: post, type: wood", "&w {id: post, type: wood").replace("beam, type: wood", "beam, <<: *w"),
        json.dumps(yaml.safe_load(FENCE), indent="\t"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    level = parse_level(saved)
    assert (facts(level), level.format_notes) == (facts(parse_level(FENCE)), ())
    if isinstance(saved, bytes):
        assert level.source.content == saved


@pytest.mark.parametrize(
    "text", [FENCE.replace("Fence", "é😀").replace("\n", "\r\n"), json.dumps(yaml.safe_load(FENCE))]
)
def test_every_value_keeps_its_place(text):
    level = parse_level(text)
    assert [text[slice(*level.objects[1].origin.values[key].span[:2])] for key in "xywh"] == ["447", "544", "130", "16"]
    assert text[slice(*level.stars.origin.values["2"].span[:2])] == "665"


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("a.yaml", one(CRATE.replace("wood", "Wood")), "`Wood` was read as `wood`"),
        ("a.yaml", one(CRATE.replace("400", "'400'")), "in quotes"),
        ("a.yaml", one(CRATE + ", angel: 5"), "meant to be `angle`"),
        ("a.yaml", one("type: troll, x: 1, y: 1, radius: 5"), "meant to be `r`"),
        ("a.yaml", one(CRATE) + "star: [1]", "meant to be `stars`"),
        ("a.json", '{"objects": [],}', "trailing comma"),
        ("a.json", '// a\n{"objects": [/* b */]}', "comment"),
    ],
)
def test_liberties_are_noted(game, name, text, said):
    (note,) = load_level(game(name, text)).format_notes
    assert said in note.message


def test_the_games_own_keys_raise_no_alarm():
    assert parse_level(one(CRATE + ", hp: 1, gid: 2, z: 3, state: a") + "start: [1, 2]\nround: 3").format_notes == ()


@pytest.mark.parametrize(
    ("name", "text", "line", "cause"),
    [
        ("a.yaml", "", 1, "empty"),
        ("a.xml", "<world/>", 1, "scalesling init"),
        ("a.csv", "a,1,2", 1, "scalesling init"),
        ("a.yaml", "- 1", 1, "mapping"),
        ("a.yaml", "name: a\nobjcts: []", 2, "is `objcts` meant to be `objects`"),
        ("a.yaml", "objects: 3", 1, "a list"),
        ("a.yaml", "objects:\n- 3", 2, "a mapping"),
        ("a.yaml", one(CRATE.replace("w: 40", "widht: 40")), 2, "is `widht` meant to be `w`"),
        ("a.yaml", one(CRATE.replace("x: 400, ", "")), 2, "no `x`"),
        ("a.yaml", one("type: wood, x: 1, y: 1"), 2, "no shape"),
        ("a.yaml", one(CRATE + ", r: 3"), 2, "two shapes"),
        ("a.yaml", one(CRATE.replace("wood", "wod")), 2, "did you mean `wood`"),
        ("a.yaml", one(CRATE.replace("h: 40", "h: 0")), 2, "above 0"),
        ("a.yaml", one(CRATE.replace("h: 40", "h: -4")), 2, "above 0"),
        ("a.yaml", one(CRATE.replace("400", "042")), 2, "octal"),
        ("a.yaml", one(CRATE.replace("400", ".nan")), 2, "a number"),
        ("a.yaml", one(CRATE.replace("400", "1e999")), 2, "at most"),
        ("a.yaml", one(CRATE.replace("400", "true")), 2, "a number"),
        ("a.yaml", one(CRATE.replace("400", "400,5")), 2, "decimal comma"),
        ("a.yaml", one(CRATE + ", angle:30"), 2, "space after the colon"),
        ("a.yaml", one(CRATE + ", x: 1"), 2, "given twice"),
        ("a.yaml", one(CRATE + ", static: maybe"), 2, "true or false"),
        ("a.yaml", one(CRATE + ", allow: [overlaps]"), 2, "did you mean `overlap`"),
        ("a.yaml", one(CRATE + ", allow: [not-checked]"), 2, "cannot be waived"),
        ("a.yaml", one(CRATE + ", id: ground"), 2, "reserved"),
        ("a.yaml", one(CRATE + ", id: a") + f"  - {{id: a, {CRATE}}}", 3, "already used on line 2"),
        ("a.yaml", one("type: ice, x: 0, y: 0, vertices: [[0,0],[9,9],[9,0],[0,9]]"), 2, "crosses itself"),
        ("a.yaml", one("type: ice, x: 0, y: 0, vertices: [[0,0],[1,1],[2,2]]"), 2, "no area"),
        ("a.yaml", "objects: []\nscalesling: 3", 2, "upgrade"),
        ("a.yaml", "objects: []\n---\nobjects: []", 2, "second YAML document"),
        ("a.yaml", "objects:\n<<<<<<< HEAD\n", 2, "merge conflict"),
        ("a.yaml", "objects:\r<<<<<<< HEAD\r", 2, "merge conflict"),
        ("a.yaml", "objects:\n\t- {}", 2, "tabs"),
        ("a.yaml", "name: a\nground:\xa0600\nobjects: []", 2, "non-breaking space"),
        ("a.yaml", "objects:\n  - {type: troll, x: 1, y: 2\n  - {}\n", 2, "not valid YAML"),
        ("a.yaml", "ground: 600\nname: @home\nobjects: []", 2, "start with @; if it is text, put it in quotes"),
        ("a.yaml", "objects: &a [*a]", 1, "no anchor"),
        ("a.yaml", "a: é\nb: \x07", 2, "not valid YAML"),
        ("a.yaml", "objects: " + "[" * 50_000, 1, "nest"),
        (
            "a.yaml",
            "a0: &a0 [1]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(9)),
            7,
            "aliases",
        ),
        ("a.yaml", b"\x89PNG\0\0\0", 1, "binary"),
        ("a.json", '{"objects": [],\n"objects": []}', 2, "given twice"),
        ("a.json", '{"objects": [\n{"x": NaN}]}', 2, "not a JSON number"),
        ("a.json", '{"objects": [\n{} {}]}', 2, "expected `,` or `]`"),
        ("a.json", "[" * 50_000, 1, "nested"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_bad_input_is_refused_with_line_and_cause(game, name, text, line, cause):
    with pytest.raises(LevelError) as refusal:
        load_level(game(name, text))
    assert cause in refusal.value.cause
    assert refusal.value.line == line


def test_version_2_reads_an_objects_weight():
    objects = [box("a", 0, 580, mass=7), box("pond", 0, 580, sensor=True), box("b", 200, 0, gravity_scale=0.01)]
    level = parse_level({"scalesling": 2, "objects": objects})
    assert (level.format_notes, level.objects[0].mass, level.objects[1].sensor) == ((), 7, True)
    assert check_level(level).drift["b"] == pytest.approx(10 * 4**2 / 2, rel=0.01)
    first = parse_level({"objects": objects})
    assert (first.format_notes, first.objects[0].mass, first.objects[1].sensor) == ((), 1600, False)


def test_a_version_2_level_with_a_mass_of_its_own_kind_still_opens():
    level = parse_level({"scalesling": 2, "objects": [box("a", 0, 580, mass="heavy")]})
    assert level.objects[0].mass == 1600
    assert [note.message for note in level.format_notes] == [
        "`mass` must be a number, but is `heavy`, so it is ignored"
    ]

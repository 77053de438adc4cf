"""Damaged files end in findings, never in a crash."""

import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from scalesling_tools import ConfigError, LevelError
from scalesling_tools.fixes.repair import repair
from scalesling_tools.fixes.scope import RepairScope
from scalesling_tools.init.config import draft_config
from scalesling_tools.model.source import Source
from scalesling_tools.output.json_report import render_json
from scalesling_tools.output.pictures.page import card_for
from scalesling_tools.output.text import text_lines
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.readers.loader import Loader
from scalesling_tools.rules.configs import NO_CONFIG, config_from
from scalesling_tools.rules.rule import Family
from scalesling_tools.syntax.decoding import decode
from scalesling_tools.syntax.json import parse_json
from scalesling_tools.syntax.nodes import Items, ReadError, Scalar
from scalesling_tools.verdict.reports import run_rules, unreadable
from tests.scenes import ROOT, block, science_birds

NATIVE = """\
limits: {seconds: 0.3}
objects:
  - &p {id: post, type: wood, x: 400, y: &y 579, w: 16, h: 48}  # sunk
  - id: beam
    type: stone
    x: 447
    y: 547
    w: 130
    h: 16
  - {<<: *p, id: far, x: 800}
  - {id: roof, type: ice, x: 600, y: *y, vertices: [[-9, 9], [0, 3], [9, 9], [0, -9]], angle: 5}
  - {id: ball, type: troll, x: 900, y: 300}
joints:
  - {type: rope, a: ball, from: [900, 273], to: [900, 100], strength: 1}
stars: [1, 2, 3]
"""
TILED = """<map height="20" tileheight="30"><tileset firstgid="1"><tile id="0" type="ice"/></tileset>
<group offsetx="3"><objectgroup name="wood"><object id="1" x="1" y="585" width="40" height="20" rotation="0"/>
<object id="2" gid="1" x="90" y="600" width="9" height="9">
<properties><property name="static" value="true"/></properties></object>
<object id="3" x="200" y="600"><polygon points="0,0 9,0 0,-9"/></object></objectgroup></group></map>"""
TILED_JSON = {
    "tilewidth": 8,
    "layers": [
        {
            "name": "a",
            "objects": [
                {
                    "x": 1,
                    "y": 2,
                    "width": 3,
                    "height": 3,
                    "ellipse": True,
                    "properties": [{"name": "points", "value": 1}],
                }
            ],
        }
    ],
}
SAMPLES = {
    "a.yaml": (NATIVE, None),
    "a.json": (json.dumps(yaml.safe_load(NATIVE), indent=1), None),
    "a.xml": (
        science_birds(block("RectFat", 0, -3.4), '<Platform x="2" y="0" scaleX="2" />', '<TNT x="0.1" y="-2.8"/>'),
        None,
    ),
    "a.tmx": (TILED, None),
    "a.tmj": (json.dumps(TILED_JSON), None),
    "a.csv": ('type;x;y\nbox;1,5;625\n"pig";3;"590"\n', "birds-replica"),
    "a.lvl": (
        "redbird\nground, 0,0, 3,0, 3,3\nwoodRect, 9, 0.5, 90\ngravity, 0, -10\nscoreLimits, 1, 2, 3\n",
        "lvl-birds",
    ),
    "b.xml": (
        '<level><items><block x="0" y="0.3" width="1" height="1"/>'
        '<poly x="3" y="1"><v x="0" y="0"/><v x="1" y="0"/><v x="0" y="1"/></poly></items></level>',
        "angry-sparty",
    ),
    "b.json": (
        '{"birds": [1], "gravity": 9.8, "entities": [[1, [5, 565], true], [6, [9, 490], false]]}',
        "vistek-birds",
    ),
}
FRAGMENTS = [
    *"{}[]<>:,;\"'&*#-!|/\\=\n\t\r 09.é\x00\ufeff",
    "null",
    "1e9",
    "1e-6",
    "-0",
    "<<",
    "- ",
    "true",
    "&y",
    "*p",
    "\\ud800",
    "[]",
    "{}",
    "..",
    "$",
]


@st.composite
def damaged(draw, text):
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.sampled_from(range(len(text) + 1)))
        start = draw(st.sampled_from(range(len(text) + 1)))
        inserted = draw(st.sampled_from([*FRAGMENTS, "", text[start : start + 12]]))
        text = text[:at] + inserted + text[at + draw(st.sampled_from([0, 0, 1, 2, 3, 8])) :]
    return text


def mapping_text(name):
    return (ROOT / f"examples/games/{name}.yaml").read_text()


def survives(loader, source):
    try:
        level = loader.read(decode(source.text.encode(errors="replace"), source.path, LevelError))
    except LevelError as refusal:
        report = unreadable(refusal)
    else:
        inspection = Inspection(level)
        card_for(inspection, run_rules(inspection))
        run_rules(inspection, Family.BODIES)
        repaired = repair(level, RepairScope(lower=True), Family.ALL)
        assert len(repaired.after.objects) >= len(level.objects)
        report = repaired.report
    assert all(finding.line >= 1 and finding.column >= 1 for finding in report.findings)
    assert json.loads(render_json([report]))["levels"][0]["path"] == source.path
    assert "Checked 1 level" in "".join(line.plain for line in text_lines([report]))


@pytest.mark.parametrize("name", SAMPLES)
@given(data=st.data())
def test_damaged_levels(name, data):
    text, game = SAMPLES[name]
    config = config_from(Source("scalesling.yaml", mapping_text(game))) if game else NO_CONFIG
    survives(Loader(config, limits={"seconds": 0.3}), Source(name, data.draw(damaged(text))))


@pytest.mark.parametrize("name", ["a.csv", "a.lvl", "b.xml", "b.json"])
@given(data=st.data())
def test_damaged_configs(name, data):
    text, game = SAMPLES[name]
    try:
        config = config_from(Source("scalesling.yaml", data.draw(damaged(mapping_text(game)))))
        survives(Loader(config, limits={"seconds": 0.1}), Source(name, text))
    except ConfigError as refusal:
        assert refusal.cause


@pytest.mark.slow
@pytest.mark.parametrize("name", SAMPLES)
@given(data=st.data())
def test_init_drafts_a_config_that_loads_or_asks(name, data):
    try:
        draft = draft_config([Source(name, data.draw(damaged(SAMPLES[name][0])))])
        config_from(Source("scalesling.yaml", draft.text()))
    except LevelError as refusal:
        assert refusal.cause
    except ConfigError as refusal:
        assert "TODO" in refusal.cause


LENGTHS = st.sampled_from([20, 40, 40, 80, 3, 0.01, 1e-6, 5e4, 1e9])
PLACES = st.sampled_from([0, 20, 40, 500, 540, 560, 580, 600, 579.9, -1e9, 1e9])
POINTS = st.lists(PLACES, min_size=2, max_size=2)
SHAPES = st.one_of(
    st.fixed_dictionaries({"w": LENGTHS, "h": LENGTHS}),
    st.fixed_dictionaries({"r": LENGTHS}),
    st.fixed_dictionaries(
        {
            "vertices": st.lists(
                st.lists(st.integers(-3, 3).map(lambda n: 10 * n), min_size=2, max_size=2), min_size=3, max_size=6
            )
        }
    ),
)
OBJECTS = st.fixed_dictionaries(
    {"type": st.sampled_from(["wood", "wood", "ice", "platform", "water"]), "x": PLACES, "y": PLACES},
    optional={"angle": st.sampled_from([45, 90, 0.1, 1e9]), "density": LENGTHS, "friction": st.sampled_from([0, 1000])},
)
JOINTS = st.fixed_dictionaries(
    {
        "type": st.sampled_from(["rope", "rod", "hinge", "weld"]),
        "a": st.just("objects[0]"),
        "at": POINTS,
        "from": POINTS,
        "to": POINTS,
    },
    optional={"b": st.just("objects[1]"), "strength": LENGTHS},
)


@given(
    st.lists(st.builds(lambda a, b: a | b, OBJECTS, SHAPES), min_size=2, max_size=5),
    st.lists(JOINTS, max_size=2),
    st.sampled_from([600, None]),
)
def test_valid_but_absurd_levels(objects, joints, ground):
    config = config_from(Source("scalesling.yaml", "projectile: {r: 1, speed: 999}"))
    text = json.dumps({"objects": objects, "joints": joints, "ground": ground})
    survives(Loader(config, limits={"seconds": 0.2}), Source("a.json", text))


def plain(node):
    if isinstance(node, Scalar):
        return node.text if node.quoted else json.loads(node.text)
    if isinstance(node, Items):
        return [plain(item) for item in node.items]
    return {key: plain(entry.value) for key, entry in node.entries.items()}


@given(damaged(json.dumps({"a": [1.5e3, None, {"b\n": "é"}], "c": -0.0, "d": True})))
def test_our_json_parser_agrees_with_the_standard_one(text):
    try:
        format_notes = []
        ours = plain(parse_json(text, format_notes))
    except ReadError as refusal:
        if "twice" not in refusal.cause:
            with pytest.raises(json.JSONDecodeError):
                json.loads(text)
    else:
        assert format_notes or ours == json.loads(text)

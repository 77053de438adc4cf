"""Under `--run`, findings point at the record that a body came from, and `fix` edits that record."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from scalesling_tools.project import game_fixing
from tests.scenes import ROOT

HEAD = """\
import csv, json, pymunk
space = pymunk.Space(); space.gravity = 0, 1000
floor = pymunk.Segment(space.static_body, (0, 610), (2000, 610), 10); floor.friction = 1; space.add(floor)
def put(x, y, w, h):
    body = pymunk.Body(); body.position = x, y
    shape = pymunk.Poly.create_box(body, (w, h)); shape.friction, shape.density = 0.8, 0.001
    space.add(body, shape)
    return body
"""
LOOP = "\nwhile True: space.step(1 / 60)\n"
# The roof is 6 px inside both posts.
HUT = [(400, 560, 20, 80), (500, 560, 20, 80), (450, 516, 140, 20), (700, 580, 40, 40)]


def rows(form, pieces=HUT, between=",\n"):
    return between.join(form(*piece) for piece in pieces)


def as_json(x, y, w, h):
    return json.dumps({"x": x, "y": y, "w": w, "h": h})


def in_tenths(x, y, w, h):
    return as_json((x - w / 2 - 300) / 10, (600 - y - h / 2) / 10, w / 10, h / 10)


FROM_JSON = 'for p in json.load(open("level.json")): put({})'
GAMES = {
    "calls": ({}, rows(lambda *piece: f"put{piece}", between="\n"), "main.py:11", "put(450, 510, 140, 20)"),
    "tuples, from a constant": (
        {},
        f"FLOOR = 600\nfor p in [\n{rows(lambda x, y, w, h: f'({x}, FLOOR - {600 - y}, {w}, {h})')}]: put(*p)",
        "main.py:13",
        "(450, FLOOR - 90, 140, 20)",
    ),
    "json": (
        {"level.json": f"[{rows(as_json)}]"},
        FROM_JSON.format("**p"),
        "level.json:3",
        '"x": 450, "y": 510',
    ),
    "tenths of the size, y up, from a corner and an offset": (
        {"level.json": f"[{rows(in_tenths)}]"},
        FROM_JSON.format('300 + 10 * p["x"] + 5 * p["w"], 600 - 10 * p["y"] - 5 * p["h"], 10 * p["w"], 10 * p["h"]'),
        "level.json:3",
        '"x": 8.0, "y": 8,',
    ),
    "counted from the right": (
        {"level.json": f"[{rows(lambda x, *rest: as_json(1000 - x, *rest))}]"},
        FROM_JSON.format('1000 - p["x"], p["y"], p["w"], p["h"]'),
        "level.json:3",
        '"x": 550, "y": 510',
    ),
    "a table with a title": (
        {"level.csv": "The hut\r\n" + rows(lambda *piece: f"wood;{';'.join(map(str, piece))}", between="\r\n")},
        'for r in list(csv.reader(open("level.csv"), delimiter=";"))[1:]: put(*map(float, r[1:]))',
        "level.csv:4",
        "wood;450;510;140;20\r\n",
    ),
    "a tiled map": (
        {
            "level.tmx": "<map><objectgroup>\n"
            + rows(
                lambda x, y, w, h: f'<object x="{x - w // 2}" y="{y - h // 2}" width="{w}" height="{h}"/>', HUT, "\n"
            )
            + "</objectgroup></map>"
        },
        "import xml.etree.ElementTree as T\n"
        'for o in T.parse("level.tmx").iter("object"):\n'
        "    x, y, w, h = map(float, o.attrib.values()); put(x + w / 2, y + h / 2, w, h)",
        "level.tmx:4",
        'x="380" y="500"',
    ),
    "the one of two like files that the game reads": (
        {"backup.json": f"[{rows(as_json)}]", "level.json": f"[{rows(as_json)}]", "older.json": f"[{rows(as_json)}]"},
        FROM_JSON.format("**p"),
        "level.json:3",
        '"x": 450, "y": 510',
    ),
}


@pytest.fixture
def python_game(game):
    def make(code, files=None, **config):
        run = {"python": "main.py", "program": sys.executable, "ready": "True"}
        config = {"profile": "exact", "run": run, **config}
        for name, text in {
            "main.py": HEAD + code + LOOP,
            "scalesling.yaml": json.dumps(config),
            **(files or {}),
        }.items():
            game(name, text)

    return make


def findings(cli, *more):
    levels = cli("check", "--run", "--format", "json", *more).levels
    return [
        (f"{own.get('path', level['path'])}:{own['line']}", own["rule"])
        for level in levels
        for own in level["findings"]
    ]


@pytest.mark.parametrize("kind", GAMES)
def test_a_finding_is_at_its_record_and_fix_changes_that_number_alone(cli, python_game, kind):
    files, code, place, repaired = GAMES[kind]
    python_game(code, files)
    assert set(findings(cli)) == {(place, "overlap")}
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert cli("fix", "--run").code == 0
    (changed,) = (path for path, content in before.items() if path.read_bytes() != content)
    assert (changed.name, repaired.encode() in changed.read_bytes()) == (place.partition(":")[0], True)
    lines = zip(before[changed].splitlines(), changed.read_bytes().splitlines(), strict=True)
    assert sum(old != new for old, new in lines) == 1


def test_a_lua_table_is_traced(cli, game):
    shutil.which("love") or pytest.skip("love is not installed")
    pieces = rows(lambda x, y, w, h: f"{{ x = {x}, y = {y}, w = {w}, h = {h} }}")
    code = """
local world = love.physics.newWorld(0, 500)
local function put(p, kind)
  love.physics.newFixture(love.physics.newBody(world, p.x, p.y, kind), love.physics.newRectangleShape(p.w, p.h))
end
put({ x = 500, y = 620, w = 1000, h = 40 }, "static")
for _, piece in ipairs(pieces) do put(piece, "dynamic") end
function love.update(dt) world:update(1 / 60) end
"""
    game("main.lua", f"local pieces = {{\n{pieces}}}{code}")
    assert ("main.lua:4", "overlap") in findings(cli, "--profile", "exact")


def test_a_repair_that_the_game_does_not_bear_out_is_not_saved(cli, python_game):
    """The game snaps each y to a grid of 4, so the roof lands on 508, and not on the 510 that was written."""
    python_game(FROM_JSON.format('p["x"], p["y"] // 4 * 4, p["w"], p["h"]'), {"level.json": f"[{rows(as_json)}]"})
    result = cli("fix", "--run")
    assert Path("level.json").read_text() == f"[{rows(as_json)}]"
    assert (result.code, "when the edited game was run" in result.out) == (1, True)


def test_a_file_that_is_saved_while_the_game_runs_is_not_written_over(cli, python_game, monkeypatch):
    python_game(FROM_JSON.format("**p"), {"level.json": f"[{rows(as_json)}]"})
    run_again = game_fixing.recorded_again

    def save_meanwhile(*arguments):
        targets = run_again(*arguments)
        Path("level.json").write_text("[]")
        return targets

    monkeypatch.setattr(game_fixing, "recorded_again", save_meanwhile)
    assert (cli("fix", "--run").code, Path("level.json").read_text()) == (2, "[]")


def test_a_size_that_the_loader_changes_is_the_cause_and_is_not_hidden(cli, python_game):
    sound = [*HUT[:2], (450, 510, 140, 20), HUT[3], (800, 580, 40, 40)]
    code = FROM_JSON.format('p["x"], p["y"], p["w"], p["h"] * (1.5 if p["h"] == 80 else 1)')
    python_game(code, {"level.json": f"[{rows(as_json, sound)}]"})
    (level,) = cli("check", "--run", "--format", "json").levels
    assert [(own["rule"], own["line"], own["data"]["made_at"]) for own in level["findings"]] == [
        ("body-mismatch", 1, "main.py:5"),
        ("body-mismatch", 2, "main.py:5"),
    ]
    assert "is 20 × 120 px, and the level asks for 20 × 80" in level["findings"][0]["message"]
    cli("fix", "--run")
    assert Path("level.json").read_text() == f"[{rows(as_json, sound)}]"


def test_a_game_that_shrinks_every_body_alike_has_no_mismatch(cli, python_game):
    code = FROM_JSON.format('p["x"], p["y"], p["w"] * 0.9, p["h"]')
    python_game(code, {"level.json": f"[{rows(as_json, [*HUT[:2], (450, 510, 140, 20), HUT[3]])}]"})
    assert findings(cli) == []


@pytest.fixture
def keep(game, npm_packages):
    shutil.which("chromium") or pytest.skip("Chromium is not installed")
    shutil.copytree(
        ROOT / "examples/goblin-keep", ".", dirs_exist_ok=True, ignore=shutil.ignore_patterns("node_modules")
    )
    Path("node_modules").symlink_to(npm_packages / "node_modules")


def test_two_commands_find_the_four_faults_of_the_example_and_fix_repairs_its_data(cli, keep):
    assert cli("init").code == 0
    result = cli("check", "--run")
    said = [line for line in result.out.splitlines() if " error[" in line]
    assert [line.partition("]")[0] for line in said] == [
        "levels/2-store.json:7:5: error[overlap",
        "levels/3-bridge.json:7:5: error[unsupported",
        "levels/3-bridge.json:7:5: error[drift",
        "src/pieces.js:11:11: error[body-mismatch",
        "levels/5-keep.json:4:3: error[stars-unreachable",
    ]
    lines = Path("src/pieces.js").read_text().splitlines()
    lines[9:11] = lines[10], lines[9]
    Path("src/pieces.js").write_text("\n".join(lines))
    assert cli("fix", "--run", "--strict").code == 0
    bridge = json.loads(Path("levels/3-bridge.json").read_text())
    assert bridge["pieces"][1] == {"type": "oak", "x": 160, "y": 0, "width": 20, "height": 70}
    assert bridge["stars"] == [1550 * share // 100 for share in (40, 70, 90)]


HELPER = """\
const FLOOR = 600, POINTS = {wood: 100};
const fence = (x) => [
  {kind: "wood", x, y: FLOOR - 24, w: 16, h: 48},
  {kind: "wood", x: x + 47, y: FLOOR - 56, w: 130, h: 16},
];
const LEVELS = [
  {stars: [100, 200], blocks: [...fence(300)]},
  {stars: [150, 300], blocks: [...fence(500), {kind: "wood", x: 800, y: 580, w: 40, h: 40}]},
];
const engine = Matter.Engine.create();
function loadLevel(n) {
  Matter.Composite.clear(engine.world);
  Matter.Composite.add(engine.world, Matter.Bodies.rectangle(600, FLOOR + 50, 1200, 100, {isStatic: true}));
  for (const b of LEVELS[n - 1].blocks) Matter.Composite.add(engine.world, Matter.Bodies.rectangle(b.x, b.y, b.w, b.h));
}
Matter.Runner.run(Matter.Runner.create(), engine);
"""


def test_a_fault_in_a_helper_is_said_once_and_its_post_changes_the_stars_of_every_level(cli, game, npm_packages):
    shutil.which("chromium") or pytest.skip("Chromium is not installed")
    Path("node_modules").symlink_to(npm_packages / "node_modules")
    game("game.js", HELPER)
    game("index.html", '<script src="node_modules/matter-js/build/matter.js"></script><script src="game.js"></script>')
    config = {"stars": [0.5, 1], "types_from": {"file": "game.js", "table": "POINTS", "points": "$"}}
    game("scalesling.yaml", json.dumps({**config, "run": {"enter": "loadLevel($level)", "levels": 2}}))
    said = [line for line in cli("check", "--run").out.splitlines() if "[unsupported]" in line]
    assert [line.partition(", wood")[0] for line in said] == ["game.js:4:3: error[unsupported]: in levels 1 and 2"]
    assert cli("fix", "--run", "--level", "1").code == 0
    post = '  {kind: "wood", x: x + 94, y: FLOOR - 24, w: 16, h: 48},\n'
    expected = HELPER.replace("h: 48},\n", f"h: 48}},\n{post}").replace("[150, 300]", "[200, 400]")
    assert Path("game.js").read_text() == expected.replace("[100, 200]", "[150, 300]")


@pytest.mark.parametrize(
    ("calls", "expected"),
    [
        ("setScale(0.5)", []),
        ("setCircle(16).setScale(0.5)", []),
        ("setDisplaySize(16, 16).setCircle(8)", []),
        ("setCircle(8).setDisplaySize(16, 16)", ["body-mismatch"]),
    ],
)
def test_a_sprite_is_at_fault_only_if_it_is_scaled_after_being_given_a_size(cli, game, npm_packages, calls, expected):
    shutil.which("chromium") or pytest.skip("Chromium is not installed")
    Path("node_modules").symlink_to(npm_packages / "node_modules")
    script = f"""new Phaser.Game({{type: Phaser.CANVAS, physics: {{default: "matter"}}, scene: {{create() {{
      this.make.graphics().fillRect(0, 0, 32, 32).generateTexture("imp", 32, 32);
      this.matter.add.rectangle(400, 620, 800, 40, {{isStatic: true}});
      this.matter.add.image(400, 592, "imp").{calls};
    }}}}}});"""
    game("index.html", f'<body><script src="node_modules/phaser/dist/phaser.js"></script><script>{script}</script>')
    game("scalesling.yaml", "run: {page: index.html, press: []}")
    assert [rule for _, rule in findings(cli) if rule != "fragile"] == expected

"""`--run` builds a game, gets past its menus and finds its levels, with no config."""

import ast
import json
import shutil
import sys
from pathlib import Path

import pytest

from scalesling_tools.game.pins import pin_for, pinned_script

# The top crate's centre is 30 px off that of the one below in yard 2, so there it topples.
YARDS = "const YARDS = [[400, 400], [500, 530], [600, 605]];\n"
MATTER_HEAD = "const {Engine, Bodies, Composite, Runner} = Matter; const engine = Engine.create();\n"
BUILD = """\
function raise([low, high]) {
  Composite.clear(engine.world);
  Composite.add(engine.world, [Bodies.rectangle(450, 610, 900, 20, {isStatic: true}),
    Bodies.rectangle(low, 580, 40, 40), Bodies.rectangle(high, 540, 40, 40)]);
}
Runner.run(Runner.create(), engine);
"""
CONFETTI = "for (let n = 0; n < 6; n++) Composite.add(engine.world, Bodies.circle(100 * n, -50, 10));\n"
PHASER_YARD = """\
class Yard extends Phaser.Scene {
  build([low, high]) {
    this.matter.add.rectangle(450, 610, 900, 20, {isStatic: true});
    this.matter.add.rectangle(low, 580, 40, 40);
    this.matter.add.rectangle(high, 540, 40, 40);
  }
}
class Menu extends Phaser.Scene {}
const play = (scene) => new Phaser.Game({type: Phaser.CANVAS, physics: {default: "matter"}, scene: [Menu, ...scene]});
"""
PHASER = f"""import Phaser from "phaser";\n{YARDS}{PHASER_YARD}\
class Play extends Yard {{
  constructor() {{ super("Play"); }}
  init({{levelId}}) {{ this.yard = YARDS[levelId]; }}
  create() {{ this.build(this.yard); }}
}}
play([Play]);
"""
OUTCOMES = ["stands", "collapses", "stands"]
CDN = "https://cdn.jsdelivr.net/npm"


def page(script, body="", library=f'<script src="{CDN}/matter-js@0.20.0/build/matter.min.js"></script>'):
    return f'<body>{body}{library}<script type="module">{script}</script></body>'


@pytest.fixture
def web(game, npm_packages):
    shutil.which("chromium") or pytest.skip("Chromium is not installed")
    Path("node_modules").symlink_to(npm_packages / "node_modules")
    return game


def outcomes(result):
    return [level["outcome"] for level in result.levels]


def checked(cli, *more):
    return cli("check", "--run", "--format", "json", *more)


BUNDLERS = {
    "vite": {
        "package.json": json.dumps({"type": "module", "scripts": {"build": "tsc && vite build && exit 1"}}),
        "vite.config.js": 'export default {base: "/my-game/"};',
        "index.html": '<script type="module" src="/src/main.js"></script>',
    },
    "esbuild": {
        "package.json": json.dumps({"scripts": {"build": "esbuild src/main.js --bundle --minify --outfile=out.js"}}),
        "index.html": '<script src="out.js"></script>',
    },
}


@pytest.mark.parametrize("bundler", BUNDLERS)
def test_a_phaser_game_is_built_by_its_own_bundler_and_its_levels_are_counted_from_0(cli, web, bundler):
    for name, text in {**BUNDLERS[bundler], "src/main.js": PHASER}.items():
        web(name, text)
    before = sorted(Path().iterdir())
    result = checked(cli)
    assert outcomes(result) == OUTCOMES
    assert {found["path"] for found in result.levels[1]["findings"]} == {"src/main.js"}
    assert sorted(Path().iterdir()) == before


def test_a_bundler_that_is_not_installed_is_not_fetched(cli, game):
    for name, text in {**BUNDLERS["vite"], "src/main.js": PHASER}.items():
        game(name, text)
    game("scalesling.yaml", "run: {page: dist/index.html}")
    result = cli("check", "--run")
    assert (result.code, "npm install" in result.err) == (2, True)
    assert not Path("node_modules").exists()


def test_a_phaser_game_with_a_scene_for_each_level(cli, web):
    scenes = "YARDS.map((yard, n) => new (class extends Yard { create() { this.build(yard); } })(`Level${n + 1}`))"
    web("index.html", page(f"{YARDS}{PHASER_YARD}play({scenes});", "", f'<script src="{CDN}/phaser@3"></script>'))
    assert outcomes(checked(cli)) == OUTCOMES


BUTTONS = "".join(f"<button>{number}</button>" for number in (1, 2, 3))
WAYS = {
    "a global function": ("window.loadLevel = (n) => raise(YARDS[n - 1]); loadLevel(1);", ""),
    "a function in a module": ("function loadLevel(n) { raise(YARDS.at(n)); }\nloadLevel(0);", ""),
    "a variable in a module": ("let currentLevel = 0;\nraise(YARDS.at(currentLevel));", ""),
    "a list behind a title screen": (
        f"const levels = YARDS, first = 0;{CONFETTI}document.querySelector('p').onclick = () => raise(levels[first]);",
        "<p>Play</p>",
    ),
    "numbered buttons": (
        "document.querySelectorAll('button').forEach((button, n) => button.onclick = () => raise(YARDS.at(n)));",
        BUTTONS,
    ),
}


@pytest.mark.parametrize("way", WAYS)
def test_the_levels_are_found_and_init_writes_down_the_way_in(cli, web, way):
    script, body = WAYS[way]
    web("index.html", page(f"{MATTER_HEAD}{YARDS}{BUILD}{script}", body))
    written = cli("init", "--run")
    assert "Found 3 levels" in written.out
    assert "$level" in Path("scalesling.yaml").read_text()
    assert outcomes(checked(cli)) == OUTCOMES


def test_numbered_pages_are_levels(cli, web):
    for number in range(3):
        web(f"level{number + 1}.html", page(f"{MATTER_HEAD}{YARDS}{BUILD}raise(YARDS.at({number}));"))
    assert outcomes(checked(cli)) == OUTCOMES


def test_a_function_that_takes_a_position_gives_no_levels(cli, web):
    web("index.html", page(f"{MATTER_HEAD}{BUILD}window.hut = function hut(x) {{ raise([x, x]); }}; hut(400);"))
    result = checked(cli)
    assert (outcomes(result), result.levels[0]["only_opening"]) == (["stands"], True)


def test_an_error_in_enter_is_blamed_on_enter_once(cli, web):
    web("index.html", page(f"{MATTER_HEAD}{BUILD}"))
    web("scalesling.yaml", "run: {page: index.html, levels: 5, enter: 'nothing.start(1, $level)'}")
    result = cli("check", "--run")
    assert (result.code, result.err.count("`enter` failed")) == (2, 1)


def test_where_there_is_no_way_in_it_says_what_it_tried_and_what_to_write(cli, web):
    web("index.html", page(f"{MATTER_HEAD}{BUILD}", "<button>Play</button>"))
    out = " ".join(cli("check", "--run").out.split())
    assert "pressing Play" in out
    assert "run: {enter:" in out


def test_a_library_is_served_only_in_the_version_asked_for(cli, web):
    library = f'<script src="{CDN}/matter-js@0.12.0/build/matter.js"></script>'
    web("index.html", page(f"{MATTER_HEAD}{BUILD}raise([400, 400]);", "", library))
    result = cli("check", "--run")
    assert (result.code, "matter-js@0.12.0" in result.err, "0.20.0" in result.err) == (2, True, True)


def test_a_library_is_served_as_a_module_where_the_page_imports_it(cli, web):
    script = f'import Matter from "{CDN}/matter-js@0.20.0/+esm";\n{MATTER_HEAD}{BUILD}raise([400, 400]);'
    web("index.html", page(script, "", ""))
    assert outcomes(checked(cli)) == ["stands"]


def test_box2dweb_is_recorded(cli, web):
    script = """\
Box2D.postDefs.forEach((finish) => finish());
const {b2World, b2BodyDef, b2FixtureDef} = Box2D.Dynamics;
const world = new b2World(new Box2D.Common.Math.b2Vec2(0, 10), true);
for (const [x, y, type] of [[0, 10, 0], [0, 9, 2], [0.8, 8, 2]]) {
  const body = new b2BodyDef(), fixture = new b2FixtureDef();
  body.type = type; body.position.Set(x, y); fixture.density = 1;
  (fixture.shape = new Box2D.Collision.Shapes.b2PolygonShape()).SetAsBox(0.5, 0.5);
  world.CreateBody(body).CreateFixture(fixture);
}
setInterval(() => world.Step(1 / 60, 8, 3), 1000 / 60);
"""
    library = '<script>var module = {}</script><script src="node_modules/box2dweb/box2d.js"></script>'
    web("index.html", page(script, "", library))
    (level,) = checked(cli).levels
    assert (level["outcome"], level["findings"][0]["rule"]) == ("collapses", "unsupported")


def test_an_engine_that_is_not_recorded_is_named(cli, web):
    web("index.html", page("", "", '<script src="p2.js"></script>'))
    web("p2.js", "function GSSolver() {} GSSolver.prototype.solve = () => {};")
    assert "p2.js, which is not supported" in " ".join(cli("check", "--run").out.split())


def test_a_body_with_no_position_is_said_and_the_rest_is_judged(cli, web):
    stray = "Composite.add(engine.world, Bodies.rectangle(undefined, 1, 5, 5, {isStatic: true}));"
    web("index.html", page(f"{MATTER_HEAD}{BUILD}raise([400, 430]);{stray}"))
    (level,) = checked(cli).levels
    assert level["outcome"] == "collapses"
    assert any("not a number" in found["message"] for found in level["findings"])


PYTHON = """\
import pymunk
YARDS = [[400, 400], [500, 530], [600, 605]]
class Game:
    def {method}:
        self.space = pymunk.Space(); self.space.gravity = 0, 1000
        self.space.add(pymunk.Segment(self.space.static_body, (0, 610), (900, 610), 10))
        for x, y in zip({yard}, (580, 540)):
            body = pymunk.Body(2, 500); body.position = x, y
            self.space.add(body, pymunk.Poly.create_box(body, (40, 40)))
        for shape in self.space.shapes: shape.friction = 1
def main():
    levels = YARDS; game = Game(); game.{call}
    while True: game.space.step(1 / 60)
if __name__ == "__main__":
    main()
"""


@pytest.mark.parametrize(
    "parts",
    [
        {"method": "load_level(self, n)", "yard": "YARDS[n]", "call": "load_level(0)"},
        {"method": "build(self, a, yard)", "yard": "yard", "call": "build(0, levels[len('')])"},
    ],
)
def test_a_python_game_that_is_kept_in_a_function(cli, game, parts):
    game("main.py", PYTHON.format(**parts))
    game("scalesling.yaml", json.dumps({"run": {"program": sys.executable}}))
    assert outcomes(checked(cli)) == OUTCOMES


@pytest.mark.parametrize(
    ("statement", "script", "pinned"),
    [
        ("load(2)", "function load(n) {\n go(n) }", "function load(n) {n=2;\n go(n) }"),
        ("levels[3 - 1]", "levels[i] = f(levels[i + 1])", "levels[i] = f(levels[3 - 1])"),
        ("level = 4", "let level = 0, sublevel = 1", "let level = 4, sublevel = 1"),
    ],
)
def test_a_pin_changes_only_the_level_number(statement, script, pinned):
    assert pinned_script(script.encode(), pin_for(statement)).decode() == pinned


def test_no_message_cites_the_manual_by_its_path():
    for path in Path(pin_for.__code__.co_filename).parents[1].rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_bytes())))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        texts = (str(node.value) for node in nodes if isinstance(node, ast.Constant) and node not in docstrings)
        assert [text for text in texts if "docs/" in text] == []

"""`solve --run` plays the game itself, and a saved win is a regression test."""

import json
import math
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from scalesling_tools.model.play import Difficulty
from scalesling_tools.solve.in_game.flights import Ballistics, launch_of
from tests.scenes import ROOT


def flight(angle, speed, gravity, drag, times):
    across, down = speed * math.cos(math.radians(angle)), -speed * math.sin(math.radians(angle))
    gone = [(1 - math.exp(-drag * time)) / drag for time in times]
    return [(t, across * g, gravity * t / drag + (down - gravity / drag) * g) for t, g in zip(times, gone, strict=True)]


def test_a_flight_is_measured_and_aimed_as_its_closed_form_says():
    launch = launch_of(flight(40, 900, 1000, 0.6, [frame / 600 for frame in range(20)]))
    assert launch[2:] == pytest.approx((40, 900, 1000, 0.6), rel=0.01)
    _, x, y = flight(25, 900, 1000, 0.6, [0.7])[0]
    flat, lob = Ballistics((0, 0), 1000, 0.6, [(1, 900)], 0, 10).angles_to((x, y), 1)
    assert (flat, lob > 45) == (pytest.approx(25, abs=0.5), True)


def test_the_interval_of_a_share_is_wilsons():
    assert Difficulty(5, 10).interval == pytest.approx((0.2693, 0.7307), abs=1e-3)


GAME = """\
import pymunk
space = pymunk.Space(); space.gravity = 0, 1000
def put(x, y, w, h, kind=pymunk.Body.DYNAMIC):
    body = pymunk.Body(body_type=kind); body.position = x, y
    shape = pymunk.Poly.create_box(body, (w, h)); shape.friction, shape.density = 0.8, 0.001
    space.add(body, shape)
    return body
floor = put(600, 620, 4000, 40, pymunk.Body.STATIC)
pig = put(700, 600 - {size} / 2, {size}, {size})
{more}
score, balls = 0, []
def fire(angle, power):
    balls.append(put(100, 500, 16, 16))
    balls[-1].velocity = pymunk.Vec2d(1000 * power, 0).rotated_degrees(-angle)
while True:
    space.step(1 / 60)
    is_near = any(next(iter(pig.shapes)).point_query(ball.position).distance < 16 for ball in balls if ball.velocity.y)
    if pig.space and is_near and {is_mortal}:
        space.remove(pig, *pig.shapes); score += 500
"""


@pytest.fixture
def solved(cli, game):
    def solve(*arguments, size=40, more="", is_mortal=True):
        game("main.py", GAME.format(size=size, more=more, is_mortal=is_mortal))
        run = {"python": "main.py", "program": sys.executable, "shoot": "fire($angle, $power)", "ready": "True"}
        game("scalesling.yaml", json.dumps({"run": run, "shots": 1}))
        result = cli("solve", "--run", "--budget", 14, "--format", "json", *arguments)
        return result.code, result.levels[0]["solution"], [found["rule"] for found in result.levels[0]["findings"]]

    return solve


def test_the_win_and_the_score_are_the_games_own(solved):
    code, found, _ = solved()
    assert (code, found["won"], found["score"], found["played_in"]) == (0, True, 500, "game")


def test_an_indestructible_target_gives_no_win(solved):
    code, found, _ = solved(is_mortal=False)
    assert (code, found["won"], found["targets_left"]) == (1, False, ["pig"])


def test_a_saved_win_is_played_first_and_its_loss_is_an_error(solved):
    solved("--save")
    saved = Path("scalesling-wins.json").read_bytes()
    _, again, _ = solved("--save")
    assert (again["won"], again["simulations"], Path("scalesling-wins.json").read_bytes()) == (True, 1, saved)
    code, _, rules = solved(more="cage = put(700, 550, 200, 20, pymunk.Body.STATIC)", is_mortal=False)
    assert (code, rules) == (1, ["win-lost"])


def test_the_drags_win_for_a_real_mouse_and_the_report_replays_the_game(cli, game, npm_packages, browse):
    ignored = shutil.ignore_patterns("node_modules")
    shutil.copytree(ROOT / "examples/goblin-keep", ".", dirs_exist_ok=True, ignore=ignored)
    Path("node_modules").symlink_to(npm_packages / "node_modules")
    game("scalesling.yaml", "run: {enter: \"game.scene.start('Siege', {stage: 0})\"}\ntypes: {goblin: {target: true}}")
    subprocess.run(["npm", "run", "build"], check=True, capture_output=True)
    code = "from scalesling_tools.__main__ import run; run()"
    command = [sys.executable, "-c", code, "solve", "--run", "--budget", "30", "--save"]
    printed = subprocess.run([*command, "--format", "json"], capture_output=True, check=True).stdout
    found = json.loads(printed)["levels"][0]["solution"]
    assert found["won"]
    subprocess.run([*command[:-1], "-o", "win.html"], check=True, capture_output=True)
    assert "Won in the game" in Path("win.html").read_text()
    assert "The win" in Path("win.html").read_text()

    script = Path("dist/game.js").read_text()
    status = "const draw = CanvasRenderingContext2D.prototype.fillText; CanvasRenderingContext2D.prototype.fillText = "
    status += "function (text, ...rest) { window.said = text; draw.call(this, text, ...rest); };"
    game("play.html", f'<body style="margin: 0"><script>{status}</script><script>{script}</script>')
    page = browse("play.html", viewport={"width": 1280, "height": 720})
    page.wait_for_function("window.said === 'The Keep'")
    page.wait_for_timeout(500)
    page.mouse.click(580, 235, delay=100)
    page.wait_for_function("said.includes('score')")
    for drag in found["drags"]:
        page.wait_for_timeout(5000 if drag is not found["drags"][0] else 1000)
        page.mouse.move(*drag["from"])
        page.mouse.down()
        page.mouse.move(*drag["to"], steps=3)
        page.mouse.up()
    page.wait_for_function(f"said.includes('score {found['score']} ')")
    assert f"score {found['score']} " in page.evaluate("said")


HUT = """\
scalesling: 2
launcher: {{x: 100, y: 500}}
shots: 1
{stars}
objects:
  - {{id: troll, type: troll, x: 700, y: 573}}
{more}
"""
CONFIG = "projectile: {r: 12, speed: 1000, density: 4}\nstars: null\ntypes: {troll: {breaks_at: 200}}"
WALL = "  - {{type: platform, x: 620, y: {y}, w: 20, h: {h}}}"


@pytest.fixture
def in_model(cli, game):
    def solve(*arguments, more="", stars=""):
        game("scalesling.yaml", CONFIG)
        game("hut.yaml", HUT.format(more=more, stars=stars))
        return cli("solve", "hut.yaml", "--budget", 40, *arguments)

    return solve


def test_without_the_game_every_line_says_that_it_is_our_models(in_model):
    lines = [line for line in in_model().out.splitlines() if line]
    assert [line for line in lines if "in our model" not in line] == []


def test_a_saved_win_that_an_edit_spoils_is_replaced_if_another_is_as_good(in_model):
    in_model("--save")
    assert "It is the saved win" in in_model().out
    walled = in_model(more=WALL.format(y=500, h=200))
    assert (walled.code, "saved win" in walled.out) == (0, False)
    assert "error[win-lost]" in in_model(more=WALL.format(y=0, h=1200)).out


def test_a_damaged_file_of_wins_is_an_error_with_its_line(in_model, game):
    game("scalesling-wins.json", '{"version": 1,\n "model": {"hut.yaml": {"score": "many", "stars": 0}}}')
    result = in_model()
    assert (result.code, "scalesling-wins.json:2:" in result.err) == (2, True)


def test_stars_that_no_line_earned_are_said_with_what_was_never_destroyed(in_model):
    out = in_model(more="  - {id: far, type: stone, x: 5000, y: 580, w: 40, h: 40}", stars="stars: [500, 700]").out
    assert "earns star 2: the best scored 500, and the next star needs 700; nothing ever destroyed far" in out


def test_difficulty_follows_the_height_of_a_wall(in_model):
    """No wall lets every good shot through, a low one only the lobs, and a roofed one none."""
    roofed = f"{WALL.format(y=500, h=200)}\n  - {{type: platform, x: 750, y: 390, w: 280, h: 20}}"
    levels = (in_model("--format", "json", more=more).levels[0] for more in ("", WALL.format(y=500, h=200), roofed))
    easy, hard, hardest = (level["solution"]["difficulty"]["wins"] for level in levels)
    assert easy > hard >= hardest == 0

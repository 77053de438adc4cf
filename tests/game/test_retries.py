"""What the game itself does to a level: its score, its health, and its other openings."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from tests.game.test_tracing import HEAD


def said(cli):
    (level,) = cli("check", "--run", "--format", "json").levels
    return [(found["rule"], found["message"]) for found in level["findings"]]


HURTS = {
    "a landing that scores and wounds": (
        "if frame == 9: score += 1000; pig.life -= 50",
        ["before any shot, the `life` of pig drops from 100 to 50, and the game's `score` goes from 0 to 1000"],
    ),
    "a score alone": ("if frame == 9: score += 10", ["before any shot, the game's `score` goes from 0 to 10"]),
    "a score that counts the time": ("score += 1", []),
    "healing": ("if frame == 9: pig.life += 1", []),
}


@pytest.mark.parametrize("kind", HURTS)
def test_what_counts_as_a_hurt(cli, game, kind):
    every_frame, expected = HURTS[kind]
    start = "score = 0\npig = put(400, 580, 40, 40); pig.life = 100\n"
    game("main.py", f"{HEAD}{start}for frame in range(9999):\n    space.step(1 / 60)\n    {every_frame}\n")
    game("scalesling.yaml", json.dumps({"run": {"python": "main.py", "program": sys.executable}}))
    assert said(cli) == [("hurt-at-load", message) for message in expected]


PAGE = """\
<body><script src="node_modules/matter-js/build/matter.js"></script><script>
const {{Engine, Bodies, Composite}} = Matter, engine = Engine.create();
Composite.add(engine.world, Bodies.rectangle({floor}, 630, 1000, 60, {{isStatic: true}}));
let pieces = [], last = 0;
function begin() {{
  {clear}
  pieces = [580, 540, 500].map((y) => Bodies.rectangle(innerWidth * 0.6, y, 40, 40));
  Composite.add(engine.world, pieces);
}}
begin();
addEventListener("keydown", (event) => event.key === "r" && begin());
(function tick(now = 0) {{ Engine.update(engine, {step} || 16); last = now; requestAnimationFrame(tick); }})();
</script>"""
SOUND = {
    "floor": "innerWidth / 2",
    "clear": "Composite.remove(engine.world, pieces);",
    "step": "Math.min(now - last, 17)",
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, []),
        ({"clear": ""}, ["after a restart, every piece is there twice"]),
        ({"floor": "500"}, ["in a window of 1920 × 1080, the level collapses"]),
        ({"step": "now - last"}, ["after one frame that takes 1 s, the level collapses"]),
    ],
)
def test_a_level_that_falls_only_on_another_opening_says_which(cli, game, npm_packages, change, expected):
    shutil.which("chromium") or pytest.skip("Chromium is not installed")
    Path("node_modules").symlink_to(npm_packages / "node_modules")
    game("index.html", PAGE.format(**SOUND | change))
    assert [(rule, message.partition(":")[0]) for rule, message in said(cli)] == [
        ("sometimes-falls", own) for own in expected
    ]

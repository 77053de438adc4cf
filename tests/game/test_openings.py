"""Which bodies are the level, which the game holds, and what a result covers. The policy is one for every engine."""

import json
import sys

import pytest

HEAD = """\
import pymunk
space = pymunk.Space(); space.gravity = 0, 1000
def put(x, y, w=40, h=40, kind=pymunk.Body.DYNAMIC, angle=0, round=False):
    body = pymunk.Body(body_type=kind); body.position = x, y; body.angle = angle
    shape = pymunk.Circle(body, w / 2) if round else pymunk.Poly.create_box(body, (w, h))
    shape.friction, shape.density = 0.8, 0.001
    space.add(body, shape)
    return body
def free(*bodies):
    for body in bodies: space.remove(body, *body.shapes)
def hut(x=700, whole=True):
    return [*([put(x, 550, 20, 100)] if whole else []), put(x + 100, 550, 20, 100), put(x + 50, 490, 140, 20)]
floor = put(500, 620, 1000, 40, pymunk.Body.STATIC)
"""
STATIC = "kind=pymunk.Body.STATIC"


@pytest.fixture
def played(cli, game):
    def play(start, every_frame="pass", *arguments, **run):
        game("main.py", f"{HEAD}{start}\nfor frame in range(10**6):\n    {every_frame}\n    space.step(1 / 60)\n")
        game("scalesling.yaml", json.dumps({"run": {"python": "main.py", "program": sys.executable, **run}}))
        return cli("check", "--run", *(arguments or ["--format", "json"]))

    return play


def verdict(result):
    (level,) = result.levels
    return level["outcome"], [found["rule"] for found in level["findings"]], level["held"]


FALLS, STANDS = ("collapses", ["unsupported", "drift"], []), ("stands", [], [])
CASES = {
    "a fort after two birds": ("put(50, 580); put(100, 580)", "frame == 6 and hut(whole=False)", FALLS),
    "a fort after a long intro": ("put(50, 580)", "frame == 150 and hut(whole=False)", FALLS),
    "a fort built a piece at a time": (
        "",
        "frame in (0, 30, 60) and put(400 + frame / 2.2, 580 - frame * 4 / 3)",
        FALLS,
    ),
    "a bad fort that is swapped at once": ("old = hut(whole=False)", "frame == 20 and (free(*old), hut(200))", STANDS),
    "a spare fort that is freed": ("old = hut(whole=False); hut(200)", "frame == 2 and free(*old)", STANDS),
    "a piece that is placed a frame later": (
        "hut(); late = put(0, 0)",
        "if frame == 1: late.position = 200, 580; late.velocity = 0, 0",
        STANDS,
    ),
    "a spawner that never stops": ("hut()", "frame % 30 == 29 and put(-200, 0)", STANDS),
    "a piece that shatters": (
        "hut(); glass = put(200, 580)",
        "frame == 40 and (free(glass), put(190, 595, 10, 10), put(210, 595, 10, 10))",
        ("collapses", ["breaks-at-load"], []),
    ),
    "a stack with a bird's name": ("birdhouse = put(200, 580)\nbird = put(230, 540)", "pass", FALLS),
    "a bird that nothing holds": ("hut()\nbird = put(100, 200)", "pass", ("collapses", ["floating", "drift"], [])),
    "a bird that a script keeps in place": (
        "hut()\nbird = put(100, 200)",
        "bird.position = 100, 200",
        ("stands", [], ["bird"]),
    ),
    "a rock on a sling": (
        "hut()\nrock = put(100, 300)\n"
        "space.add(pymunk.DampedSpring(rock, space.static_body, (0, 0), (150, 250), 0, 90, 9))",
        "pass",
        ("stands", [], ["rock"]),
    ),
    "blocks that are frozen for half a second": (
        f"put(50, 580); held = [put(700, 580, {STATIC}), put(730, 540, {STATIC})]",
        "for body in held * (frame == 30): body.body_type = pymunk.Body.DYNAMIC",
        FALLS,
    ),
    "a goat that a script walks": (
        "hut()\ngoat = put(600, 580)",
        "goat.velocity = -90, goat.velocity.y",
        ("stands", [], ["goat"]),
    ),
    "a fall that a script only slows": ("fort = hut(whole=False)", "for body in fort: body.velocity *= 0.999", FALLS),
    "a body with no shape": (
        "hut()\npig = pymunk.Body(1, 1); pig.position = 750, 580; space.add(pig)",
        "pass",
        ("stands", ["no-collider"], []),
    ),
    "a ball that leaves the world after the time is up": (
        f"hut(200); put(1000, 560, 300, 10, {STATIC}, angle=0.02); put(1000, 535, round=True)",
        "pass",
        ("collapses", ["unsupported", "drift", "not-at-rest"], []),
    ),
    "a sleeper in the air": (
        "hut(); space.sleep_time_threshold = 99; put(200, 300).sleep()",
        "pass",
        ("stands", ["sometimes-falls"], []),
    ),
    "a sign on a hinge": (
        "sign = put(200, 300)\nspace.add(pymunk.PivotJoint(sign, space.static_body, (200, 285)))",
        "pass",
        STANDS,
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_what_is_judged(played, name):
    start, every_frame, expected = CASES[name]
    assert verdict(played(start, every_frame)) == expected


def test_recorded_joints_are_in_the_level(played):
    """The game's run is right with or without them. Statics is not."""
    start = "sign = put(200, 300)\nspace.add(pymunk.PivotJoint(sign, space.static_body, (170, 300)))"
    (level,) = played(start).levels
    assert "not held in place by its joints" in level["findings"][0]["message"]


def test_slanted_gravity_is_judged_along_itself(played):
    assert verdict(played("hut(); space.gravity = 50, 1000")) == STANDS
    assert verdict(played("hut(); space.gravity = 400, 1000"))[0] == "collapses"


def test_the_opening_level_alone_is_said_to_be_that(played):
    assert "Only the level that the game opens with" in played("hut()", "pass", "--format", "text").out
    assert played("hut()").levels[0]["only_opening"]
    assert not played("", enter="hut()").levels[0]["only_opening"]


def test_one_level_is_never_counted_twice(played):
    result = played("hut()", levels=3)
    assert (result.code, "nothing uses $level" in result.err) == (2, True)
    first, second, third = played("", levels=3, enter="hut(200 * min($level, 2))").levels
    assert (first["outcome"], second["outcome"], third["findings"][0]["rule"]) == ("stands", "stands", "not-checked")


def test_a_level_is_entered_in_place_only_if_that_leaves_nothing_behind(played):
    """`hut` clears nothing, so the second would be built inside the first."""
    levels = played("", levels=3, enter="hut(200 + 10 * $level)").levels
    assert [(level["outcome"], len(level["drift"])) for level in levels] == [("stands", 3)] * 3


@pytest.mark.parametrize(
    "words", [["other.py"], ["--engine", "chipmunk"], ["--quick"], ["--preset", "science-birds"], ["gone"]]
)
def test_what_a_run_would_ignore_is_refused(played, game, words):
    game("other.py", "")
    assert played("hut()", "pass", *words).code == 2
    assert played("hut()", "pass", "main.py").code == 0

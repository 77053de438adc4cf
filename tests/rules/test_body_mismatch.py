import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.scenes import ROOT, box, polygon, troll

OBJECTS = [
    box("plank", 400, 556, 26, 88),
    box("ramp", 800, 400, 200, 16, "platform", angle=20),
    polygon("roof", 200, 580, [[-40, 20], [40, 20], [10, -20]]),
    troll("a", 500),
    troll("b", 600),
]


@pytest.fixture
def compare(game, cli):
    game("level.json", json.dumps({"objects": OBJECTS}, indent=1))

    def run(change, *options):
        bodies = cli("bodies", "level.json", "--format", "json").levels[0]["bodies"]
        change({body["id"]: body for body in bodies}, bodies)
        game("dump.json", json.dumps({"bodies": bodies}))
        return cli("bodies", "level.json", "--against", "dump.json", *options)

    return run


def nameless_and_reversed(by_id, bodies):
    bodies[:] = [{key: body[key] for key in body.keys() - {"id", "type", "static", "mass"}} for body in bodies[::-1]]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (nameless_and_reversed, None),
        (lambda b, all: b["plank"].update(w=88, h=26, angle=-90), None),
        (lambda b, all: b["a"].update(angle=77, x=500.3), None),
        (lambda b, all: all.append({"x": 0, "y": 620, "w": 4000, "h": 40}), None),
        (lambda b, all: b["plank"].update(h=131), "plank is 26 × 131 px in the game, not 26 × 88"),
        (lambda b, all: b["a"].update(r=20), "a has radius 20 px in the game, not 27"),
        (lambda b, all: b["plank"].update(x=413), "plank lies 13 px right of its place in the game"),
        (lambda b, all: b["ramp"].update(angle=-20), "ramp is turned by -40° in the game"),
        (lambda b, all: b["plank"].update(angle=90), "plank is turned by 90° in the game"),
        (lambda b, all: b["ramp"].update(static=False), "ramp is loose in the game"),
        (
            lambda b, all: b["roof"].update(vertices=[[-40, 20], [40, 20], [-10, -20]]),
            "roof has another outline in the game",
        ),
        (lambda b, all: all.pop(), "b is missing from the game"),
        (lambda b, all: all.append({"x": 9, "y": 9, "r": 1}), "the game has an extra body at 9, 9"),
    ],
)
def test_each_kind_of_difference(compare, change, said):
    outcome = compare(change, "--format", "json")
    assert [finding["message"] for finding in outcome.levels[0]["findings"]] == ([said] if said else [])
    assert outcome.code == bool(said)


def test_a_shared_pattern_is_named_once(compare):
    def shrink(by_id, bodies):
        by_id["a"]["r"] = by_id["b"]["r"] = 20

    out = compare(shrink).out
    assert (out.count("body-mismatch"), "every troll is scaled by 0.74" in out, "sprite resized" in out) == (
        1,
        True,
        True,
    )
    findings = compare(shrink, "--format", "json").levels[0]["findings"]
    assert [(finding["data"]["expected"]["r"], finding["data"]["actual"]["r"]) for finding in findings] == [
        (27, 20)
    ] * 2


@pytest.mark.parametrize(
    ("dump", "said"),
    [
        ("[1]", "dump.json:1:1: a dump is"),
        ('{"bodies": [\n{"x": 1, "y": 2}]}', "dump.json:2:1: the body has no shape"),
        ('{"bodies": [{"x": 1, "y": 2, "r": 1}]}', "no body in this dump matches"),
        ('{"bodies": []}', "no body in this dump matches"),
    ],
)
def test_a_bad_dump_is_exit_2(compare, game, cli, dump, said):
    game("dump.json", dump)
    outcome = cli("bodies", "level.json", "--against", "dump.json")
    assert (outcome.code, said in outcome.err) == (2, True)


@pytest.fixture(scope="module")
def engines(npm_packages):
    folder = npm_packages
    for script in (*(ROOT / "dumps").glob("*.mjs"), *Path(__file__).parent.glob("*.mjs")):
        shutil.copy(script, folder)
    return folder


@pytest.mark.installs
@pytest.mark.parametrize("engine", ["matter", "planck"])
@pytest.mark.parametrize(("scaled", "wrong"), [([], []), (["twice"], ["plank", "a", "b"])])
def test_the_dump_functions_measure_the_real_engines(engines, compare, game, cli, engine, scaled, wrong):
    game("dump.json", subprocess.check_output(["node", engines / "build_in_engine.mjs", engine, "level.json", *scaled]))
    findings = cli("bodies", "level.json", "--against", "dump.json", "--format", "json").levels[0]["findings"]
    assert [name for finding in findings for name in finding["objects"] or ["extra"]] == wrong
    assert not wrong or (findings[0]["data"]["actual"]["h"], findings[1]["data"]["actual"]["r"]) == pytest.approx(
        (131, 19.98), abs=0.01
    )


@pytest.mark.installs
@pytest.mark.parametrize("engine", ["matter", "planck"])
def test_only_the_filled_in_cup_differs(engines, game, cli, engine):
    cup = [[-50, 0], [-50, -80], [-35, -80], [-35, -15], [35, -15], [35, -80], [50, -80], [50, 0]]
    table = {"type": "wood", "x": 700, "y": 560, "parts": [{"w": 60, "h": 80}, {"y": -50, "r": 10}]}
    walls = [box(f"wall{x}", x, 400, 20, 400, "platform") for x in (0, 900)]
    game("level.json", json.dumps({"scalesling": 2, "objects": [polygon("cup", 400, 600, cup), table, *walls]}))
    game("dump.json", subprocess.check_output(["node", engines / "build_scenery.mjs", engine]))
    (finding,) = cli("bodies", "level.json", "--against", "dump.json", "--format", "json").levels[0]["findings"]
    assert finding["message"] == "cup has another outline in the game"


def test_the_fixtures_of_a_static_may_make_up_one_object(game, cli):
    hill = {"type": "platform", "x": 0, "y": 500, "edges": [[0, 0], [300, -80], [600, -80]]}
    game("level.json", json.dumps({"scalesling": 2, "objects": [hill]}))
    game(
        "dump.json",
        json.dumps({"bodies": [hill | {"static": True, "edges": hill["edges"][n : n + 2]} for n in (0, 1)]}),
    )
    assert cli("bodies", "level.json", "--against", "dump.json").code == 0

"""Levels in the real packages from npm."""

import csv
import json
import math
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from scalesling_tools.model.engines import ENGINES
from scalesling_tools.model.settings import NATIVE_TYPES
from tests.scenes import FENCE, ROOT, box, on_ramp, polygon, troll

pytestmark = pytest.mark.installs


def storeys(count, **changes):
    """Stone on ice: sound, and too much for Matter.js at one step a frame."""
    objects = []
    for floor in range(count):
        kind, y = "stone" if floor else "ice", 600 - 116 * floor
        objects += [box(f"{side}{floor}", x, y - 50, 20, 100, kind) for side, x in (("l", 355), ("r", 445))]
        objects.append(box(f"beam{floor}", 400, y - 108, 130, 16, kind))
    return [item | changes.get(item["id"], {}) for item in objects]


@pytest.fixture
def run(game, cli, npm_packages):
    Path("node_modules").symlink_to(npm_packages / "node_modules")

    def run(engine, objects, command="check", config=None, **keys):
        if "box2d" in str(engine):
            pytest.importorskip("Box2D")
        game("scalesling.yaml", json.dumps({"scalesling": 2, "engine": engine, **(config or {})}))
        game("levels/a.json", json.dumps({"objects": objects, **keys}, indent=1))
        return cli(*command.split(), "--format", "json").levels[0]

    return run


def engine_findings(level):
    return [found for found in level["findings"] if found["rule"].startswith("engine")]


@pytest.mark.parametrize("engine", ["matter", "planck"])
def test_the_recorded_forts(run, game, cli, shared, engine):
    game("c.yaml", "limits: {drift_of: centres}\nrules: {engine-drift: off}")
    levels = cli(
        "settle", shared / "forts/standing", "--config", "c.yaml", "--engine", engine, "--format", "json"
    ).levels
    with (shared / "forts/engine-drift.tsv").open() as table:
        rows = zip(csv.DictReader(table, delimiter="\t"), levels, strict=True)
        judged = [(row[engine], level["engine"]["max_drift"]) for row, level in rows if row[engine] != "marginal"]
    assert [verdict == "stands" for verdict, _ in judged] == [drift <= 12 for _, drift in judged]


def in_bare_box2d(objects):
    """The furthest that a centre ends from its place, at 50 px to the metre."""
    world = pytest.importorskip("Box2D").b2World((0, 20))
    world.CreateStaticBody(position=(10, 13)).CreatePolygonFixture(box=(100, 1), friction=1)
    made = []
    for item in objects:
        given = NATIVE_TYPES[item["type"]].given | item
        create = world.CreateStaticBody if given.get("static") else world.CreateDynamicBody
        made.append(body := create(position=(item["x"] / 50, item["y"] / 50), angle=math.radians(item.get("angle", 0))))
        surface = {"density": given.get("density", 1), "friction": given["friction"]}
        if "w" in item:
            body.CreatePolygonFixture(box=(item["w"] / 100, item["h"] / 100), **surface)
        else:
            body.CreateCircleFixture(radius=item.get("r", 27) / 50, **surface)
    for _ in range(240):
        world.Step(1 / 60, 8, 3)
    return max(
        math.dist(50 * body.position, (other["x"], other["y"])) for body, other in zip(made, objects, strict=True)
    )


def test_box2d_agrees_with_a_bare_script_on_the_standing_forts(game, cli, shared):
    paths = sorted((shared / "forts/standing").iterdir())
    bare = [in_bare_box2d(yaml.safe_load(path.read_text())["objects"]) for path in paths]
    game("c.yaml", "limits: {drift_of: centres}\nrules: {engine-drift: off}")
    levels = cli("settle", *paths, "--config", "c.yaml", "--engine", "box2d", "--format", "json").levels
    pairs = [(far, level["engine"]["max_drift"]) for far, level in zip(bare, levels, strict=True) if not 9 <= far <= 15]
    assert len(pairs) > 120
    assert [far <= 12 for far, _ in pairs] == [ours <= 12 for _, ours in pairs]


def test_without_the_package_the_error_says_how_to_install_it(game, cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "Box2D", None)
    monkeypatch.delitem(sys.modules, "scalesling_tools.physics.simulation.engines.box2d", raising=False)
    outcome = cli("check", game("a.yaml", FENCE), "--engine", "box2d")
    assert (outcome.code, bool(re.search(r"pip install .*Box2D`", outcome.err))) == (2, True)


@pytest.mark.parametrize("engine", ENGINES)
def test_drag_slows_a_fall_as_the_closed_form_has_it(run, engine):
    config = {"limits": {"seconds": 1}, "types": {"wood": {"linear_drag": 2, "angular_drag": 2}}}
    level = run({"name": engine, "substeps": 4}, [box("a", 0, 0)], config=config, ground=None)
    assert level["engine"]["drift"]["a"] == pytest.approx(1000 / 2 * (1 - (1 - math.exp(-2)) / 2), rel=0.02)


def test_a_box_creeps_down_a_ramp_as_in_a_bare_script(run, game):
    level = run("matter", on_ramp(25))
    game("all.json", json.dumps({"": [on_ramp(25)]}))
    bare = subprocess.check_output(["node", shutil.copy(ROOT / "benchmarks/bare_matter.mjs", "."), "all.json"])
    (found,) = level["findings"]
    assert (found["rule"], found["severity"], level["engine"]["version"]) == ("engine-drift", "error", "0.20.0")
    assert level["engine"]["max_drift"] == pytest.approx(float(bare), abs=0.1)
    assert not re.search("friction|damping", found["cure"])
    assert run("planck", on_ramp(25))["findings"] == []


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("pull", [1, 0.5])
def test_free_fall_is_as_the_closed_form_has_it(run, engine, pull):
    config = {"limits": {"seconds": 1}, "physics": {"gravity": 600}, "types": {"wood": {"gravity_scale": pull}}}
    level = run({"name": engine, "air_friction": 0, "substeps": 4}, [box("a", 0, 0)], config=config, ground=None)
    assert (level["engine"]["drift"]["a"], engine_findings(level)) == (pytest.approx(300 * pull, rel=0.01), [])


@pytest.mark.parametrize("engine", ENGINES)
def test_every_shape_rests_where_it_is_typed(run, engine):
    ring = [[40 * math.cos(math.tau * (n + 0.5) / 20), 40 * math.sin(math.tau * (n + 0.5) / 20)] for n in range(20)]
    legs = [{"x": x, "y": 20, "w": 20, "h": 40} for x in (-50, 50)]
    objects = [
        polygon("wedge", 100, 600, [[0, 0], [80, 0], [0, -50]]),
        polygon(
            "cup", 300, 600, [[-50, 0], [-50, -60], [-30, -60], [-30, -20], [30, -20], [30, -60], [50, -60], [50, 0]]
        ),
        box("in-cup", 300, 565, 30, 30),
        polygon("coin", 500, 600 - ring[4][1], ring),
        {"id": "table", "type": "wood", "x": 700, "y": 560, "parts": [*legs, {"y": -8, "w": 140, "h": 16}]},
        box("under", 700, 585, 30, 30),
        box("pill", 900, 585, 80, 30, shape="capsule"),
        box("upended", 1100, 570, 60, 20, angle=90),
        {"id": "wire", "type": "platform", "x": 1300, "y": 400, "edges": [[-80, 0], [80, 0]]},
        box("on-wire", 1300, 380),
        troll("guard", 1500),
        box("pond", 1500, 580, 99, 99, "water"),
    ]
    assert run(engine, objects)["engine"]["max_drift"] < 3


@pytest.mark.parametrize("engine", ENGINES)
def test_filters_sleepers_and_fixed_rotation(run, engine):
    objects = [
        box("shelf", 100, 400, 100, 20, "platform", category=2),
        box("through", 100, 370, mask=1),
        *(box(name, 300, 580, group=-1) for name in ("ghost", "twin")),
        box("sleeper", 500, 300, asleep=True),
        box("post", 700, 580),
        box("stiff", 750, 550, 100, 20, fixed_rotation=True),
    ]
    drift = run(engine, objects)["engine"]["drift"]
    assert drift.pop("through") == pytest.approx(210, abs=2)
    assert max(drift.values()) < 2


@pytest.mark.parametrize("engine", ENGINES)
def test_joints_hold_and_what_stands_in_is_said(run, engine):
    objects = [box(name, x, 300) for name, x in (("rope", 100), ("slack", 200), ("rod", 300), ("hinge", 400))]
    objects += [box("wall", 590, 300, 40, 100, "platform"), box("weld", 640, 300, 80, 20)]
    joints = [
        {"type": "rope", "a": "rope", "from": [100, 280], "to": [100, 200]},
        {"type": "rope", "a": "slack", "from": [200, 280], "to": [200, 200], "length": 110},
        {"type": "rod", "a": "rod", "from": [300, 280], "to": [300, 200]},
        {"type": "hinge", "a": "hinge", "at": [400, 282]},
        {"type": "weld", "a": "weld", "b": "wall", "at": [605, 300]},
    ]
    level = run(engine, objects, joints=joints)
    drift = level["engine"]["drift"]
    assert drift.pop("slack") == pytest.approx(30, abs=2)
    assert max(drift.values()) < 3
    said = [found["message"].split(",")[0].split()[-1] for found in engine_findings(level)]
    assert said == (["rope", "weld"] if engine in ("matter", "phaser") else [])


def test_the_cheapest_cure_is_true_and_is_said_once(run, game, cli):
    (found,) = engine_findings(run("matter", storeys(4)))
    needed = found["data"]["substeps"]
    assert (f"`substeps: {needed}`" in found["cure"], found["data"]["orders_tried"]) == (True, 4)
    for name in "bc":
        game(f"levels/{name}.json", Path("levels/a.json").read_text())
    assert (out := cli("check").out).count(f"`substeps: {needed}`") == 1
    assert cli("check", "--jobs", 3).out == out
    verdicts = [engine_findings(run({"name": "matter", "substeps": n}, storeys(4))) for n in (needed - 1, needed)]
    assert list(map(len, verdicts)) == [1, 0]


def test_only_a_sound_level_is_the_engines_fault(run):
    assert engine_findings(run("matter", [box("hovers", 400, 500)])) == []
    assert engine_findings(run("matter", on_ramp(25, allow=["engine-drift"]))) == []
    playable = {"profile": "playable"}
    assert "does not stop" in engine_findings(run("matter", on_ramp(25), config=playable))[0]["message"]
    level = run("matter", storeys(4, beam3={"y": 145}), config=playable)
    assert [found["rule"] for found in level["findings"]][:2] == ["settles", "engine-drift"]


def test_both_runs_are_shown(run, cli):
    run("matter", on_ramp(25))
    assert re.search(r"drift \(px\)  in matter \(px\).*\n  block  +wood +0\.\d\d +28\.\d\d", cli("settle").out)
    cli("report", "-o", "a.html")
    assert re.findall(r'">(Settling.*?)</option>', Path("a.html").read_text()) == ["Settling in matter", "Settling"]


def test_fix_never_does_worse_in_the_engine(run, game, cli, shared):
    game("scalesling.yaml", "engine: matter")
    for path in sorted((shared / "forts/mistyped").iterdir())[:8]:
        game(f"levels/{path.name}", path.read_bytes())
    before, after = (cli(command, "--format", "json").levels for command in ("check", "fix"))
    assert sum(bool(level["fixes"]["changes"]) for level in after) > 4
    for old, new in zip(before, after, strict=True):
        assert new["engine"]["max_drift"] <= max(12, old["engine"]["max_drift"])


def test_fix_repairs_and_settles_with_an_engine(run, game, cli):
    level = run("planck", [box("crate", 400, 562.5, angle=2)], "fix --settle")
    assert (level["findings"], level["engine"]["max_drift"] < 1) == ([], True)
    (found,) = run("matter", on_ramp(25), "fix --settle")["findings"]
    assert found["not_fixed"]
    game("fence.yaml", FENCE)
    assert cli("fix", "fence.yaml").code == 0


def test_a_level_in_metres(run):
    objects, config = [box("a", 4, 5.6, 0.8, 0.8)], {"physics": {"gravity": 10}, "limits": {"drift": 0.2}}
    assert run("planck", objects, config=config, ground=6)["engine"]["max_drift"] == pytest.approx(0.015, abs=0.001)
    assert "pixels_per_unit" in run("matter", objects, config=config, ground=6)["findings"][0]["message"]
    assert run("matter", objects, config=config | {"pixels_per_unit": 50}, ground=6)["findings"] == []


@pytest.mark.parametrize("profile", ["exact", "playable"])
@pytest.mark.parametrize("substeps", [1, 2])
def test_a_creep_fails_and_no_setting_that_only_slows_it_is_a_cure(run, profile, substeps):
    level = run({"name": "matter", "substeps": substeps}, on_ramp(20, friction=1), config={"profile": profile})
    (found,) = engine_findings(level)
    assert (found["severity"], found["data"]["substeps"]) == ("error", None)
    assert level["engine"]["max_drift"] < 30

"""Bodies as games build them: format version 2."""

import json
import math
import random
from itertools import pairwise

import pytest
import yaml

from scalesling_tools import LevelError, check_level, parse_level
from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.geometry.polygons import gyration_squared, signed_area
from scalesling_tools.model.shapes import Capsule
from tests.scenes import box, check, errors, fixed, named, rules, troll


def check_2(objects, **keys):
    return check(objects, scalesling=2, **keys)


def body(id, x, y, **more):
    return {"id": id, "type": "wood", "x": x, "y": y, **more}


@pytest.mark.parametrize(("top_density", "expected"), [(1, []), (2.4, []), (2.6, ["unsupported", "drift"])])
def test_a_part_s_density_moves_the_centre_of_mass(top_density, expected):
    """A 40 × 60 leg under a 120 × 10 top whose middle is 36 px out: the whole tips once the top weighs 3,000."""
    table = body(
        "t", 400, 570, parts=[{"w": 40, "h": 60}, {"x": 36, "y": -35, "w": 120, "h": 10, "density": top_density}]
    )
    assert errors(check_2([table])) == expected


@pytest.mark.parametrize("seed", range(12))
def test_a_compound_behaves_as_its_parts_welded(seed):
    rng = random.Random(seed)
    parts = [{"x": 0, "y": 0, "w": 40, "h": 60}]
    for rank in range(1, rng.randint(2, 3) + 1):
        x = parts[-1]["x"] + rng.choice([-35, -20, 15, 30])
        parts.append({"x": x, "y": -20 - 20 * rank, "w": rng.choice([60, 90]), "h": 20})
    whole = check_2([body("whole", 400, 570, parts=parts)])
    pieces = [box(f"p{n}", 400 + part["x"], 570 + part["y"], part["w"], part["h"]) for n, part in enumerate(parts)]
    welds = [{"type": "weld", "a": b["id"], "b": a["id"], "at": [b["x"], b["y"] + 10]} for a, b in pairwise(pieces)]
    welded = check(pieces, joints=welds)
    assert whole.ok == welded.ok
    assert whole.max_drift == pytest.approx(welded.max_drift, abs=3)


def test_parts_may_overlap_and_a_hollow_holds_things():
    walls = [{"y": y, "w": 80, "h": 10} for y in (35, -35)] + [{"x": x, "w": 10, "h": 80} for x in (35, -35)]
    assert rules(check_2([body("box", 400, 560, parts=walls), body("ball", 400, 570, r=20)])) == []
    (sunk, *_) = check_2([body("box", 400, 560, parts=walls), body("ball", 400, 574, r=20)]).findings
    assert (sunk.rule, sunk.data["depth"]) == ("overlap", pytest.approx(4, abs=0.11))


def test_a_capsule_has_the_area_and_inertia_of_its_outline():
    turns = [math.pi * (step / 500 - 0.5) for step in range(501)]
    half = [(30 + 10 * math.cos(turn), 10 * math.sin(turn)) for turn in turns]
    outline, capsule = half + [(-x, -y) for x, y in half], figure_of(Capsule(80, 20))
    assert (capsule.area, capsule.gyration_squared) == pytest.approx(
        (signed_area(outline), gyration_squared(outline)), 1e-4
    )


def test_a_capsule_lies_and_does_not_stand():
    assert rules(check_2([body("c", 400, 590, shape="capsule", w=80, h=20)])) == []
    assert "fragile" in rules(check_2([body("c", 400, 560, shape="capsule", w=20, h=80)]))
    assert check_2([body("c", 400, 560, shape="capsule", w=20, h=80, angle=2)]).outcome == "collapses"


HILL = {"id": "hill", "type": "platform", "x": 0, "y": 580, "edges": [[0, 0], [300, -80], [600, -80], [800, 0]]}


@pytest.mark.parametrize(("y", "first"), [(480, []), (486, [{"depth": 6}]), (450, [{"gap": 30}]), (580, [])])
def test_edges_hold_things_and_have_no_inside(y, first):
    found = check_2([HILL, box("crate", 450, y)]).findings[:1]
    assert [finding.data for finding in found] == [pytest.approx(data, abs=1e-3) for data in first]


def test_nothing_falls_through_an_edge_and_fix_lifts_what_is_sunk_in_one():
    assert check_2([HILL, box("crate", 450, -1000, 10, 10)]).max_drift == pytest.approx(1495, abs=1)
    text = json.dumps({"scalesling": 2, "objects": [HILL, box("crate", 450, 486)]})
    assert fixed(text, "a.json") == text.replace("486", "480")


@pytest.mark.parametrize(
    ("lower", "upper", "collide"),
    [
        ({"group": -1}, {"group": -1}, False),
        ({"group": -1}, {"group": -2}, True),
        ({"category": 2}, {"mask": 1}, False),
        ({"mask": 1}, {"category": "0x0002"}, False),
        ({"category": 2}, {"mask": 3}, True),
        ({"category": 2, "group": 4}, {"mask": 1, "group": 4}, True),
        ({"category": 2**31}, {"mask": -1}, True),
    ],
)
def test_filters(lower, upper, collide):
    stacked = check_2([box("a", 400, 580, **lower), box("b", 400, 540, **upper)])
    assert (rules(stacked), stacked.drift["b"]) == (
        ([], pytest.approx(0, abs=0.1)) if collide else (["floating", "drift"], pytest.approx(40, abs=0.2))
    )
    assert ("overlap" in rules(check_2([box("a", 400, 580, **lower), box("b", 410, 580, **upper)]))) == collide


def test_what_is_masked_from_the_ground_falls_through_it():
    assert check_2([box("a", 400, 580, mask=2)]).motion == {"a": "left the world"}


def test_a_sleeper_stays_until_something_touches_it():
    sleepers = [box("a", 400, 200, asleep=True), box("b", 400, 160, asleep=True)]
    alone = check_2([*sleepers, troll("t", 700)])
    assert (rules(alone), alone.drift["a"], alone.outcome) == (["sometimes-falls"], 0, "stands")
    assert named(check_2([*sleepers, box("c", 400, 120)]).findings)[0] == ("floating", "a")
    woken = check_2([*sleepers, box("c", 400, 115)])
    assert (errors(woken), woken.drift["a"]) == (["drift"], pytest.approx(380, abs=1))


def test_a_sleeper_wakes_at_the_moment_it_is_hit():
    """The faller needs a second to drop 500 px."""
    objects = [box("a", 400, 300, asleep=True), box("faller", 400, -240)]
    assert check_2(objects, limits={"seconds": 0.9}).drift["a"] == 0
    assert check_2(objects, limits={"seconds": 1.1}).drift["a"] > 20


def test_a_sleeper_can_start_inside_something():
    assert rules(check_2([box("a", 400, 590, asleep=True)])) == ["overlap"]


def test_fixed_rotation_cannot_tip_but_can_slide():
    ledge = box("ledge", 400, 550, 100, 100, "platform")
    assert "unsupported" in rules(check_2([ledge, box("a", 460, 470, 40, 60)]))
    assert rules(check_2([ledge, box("a", 460, 470, 40, 60, fixed_rotation=True)])) == []
    angle = math.radians(35)
    ball = body("b", 400 + 30 * math.sin(angle), 200 - 30 * math.cos(angle), r=20, fixed_rotation=True)
    report = check_2([box("ramp", 400, 200, 900, 20, "platform", angle=35), ball], limits={"seconds": 1})
    assert report.max_drift == pytest.approx(500 * (math.sin(angle) - 0.6 * math.cos(angle)), rel=0.03)
    assert "slides" in report.findings[0].message


def test_a_fixed_body_passes_its_load_to_where_it_bears():
    objects = [box("post", 400, 560, 40, 80), box("a", 430, 500, 40, 40, "stone", fixed_rotation=True)]
    assert errors(check_2(objects)) == []


@pytest.mark.parametrize("bounce", [0.5, 0.8])
def test_a_bounce_rises_by_its_square(bounce):
    seconds = math.sqrt(2 * 200 / 1000) * (1 + bounce)
    report = check_2([body("b", 400, 380, r=20, bounce=bounce)], limits={"seconds": seconds})
    assert 200 - report.max_drift == pytest.approx(200 * bounce**2, abs=4)


def test_a_perfect_bounce_never_rests_and_a_bouncy_stack_does():
    assert rules(check_2([body("b", 400, 572, r=20, bounce=1)])) == ["not-at-rest"]
    assert rules(check_2([box(f"b{n}", 400, 578 - 41 * n, bounce=0.5) for n in range(3)])) == []


@pytest.mark.parametrize(("strength", "expected"), [(95, ["breaks-at-load"]), (105, [])])
@pytest.mark.parametrize("weak", [0, 1])
def test_an_impact_breaks_either_body_at_its_closing_speed(strength, expected, weak):
    objects = [box("post", 400, 560, 40, 80, "platform"), box("roof", 400, 495)]
    objects[weak]["breaks_at"] = strength
    report = check_2(objects)
    assert (rules(report), report.outcome) == (expected, "collapses" if expected else "stands")
    assert [found.data["speed"] for found in report.findings] == [pytest.approx(100, abs=3)] * len(expected)


def test_weight_and_an_overlap_break_nothing():
    objects = [box("a", 400, 580.4, breaks_at=20), box("b", 400, 500.6, 120, 120, "stone")]
    assert rules(check_2(objects)) == []


def test_a_toppling_post_breaks_as_it_slams_down():
    assert "breaks-at-load" in rules(check_2([box("a", 400, 551.2, 10, 100, angle=20, breaks_at=300)]))


def test_bounds():
    wall, bounds = box("wall", -30, 300, 20, 600, "platform"), {"left": 0, "right": 1000}
    (found,) = check_2([wall, troll("in", 1020), troll("out", 1127)], bounds=bounds).findings
    assert (found.rule, found.severity, found.objects, found.data) == (
        "out-of-bounds",
        "error",
        ("out",),
        {"distance": 100},
    )
    dropping = check_2([box("a", 400, 530)], bounds={"bottom": 555})
    assert (dropping.motion["a"], dropping.outcome) == ("left the world", "collapses")


def test_version_1_keeps_its_own_keys(game):
    own = {"group": "left", "parts": 3, "bounce": "high", "target": "x", "shape": "capsule", "asleep": True}
    assert check([box("a", 400, 540, **own)], bounds=[1, 2]).drift == check([box("a", 400, 540)]).drift
    config = game("scalesling.yaml", "scalesling: 2")
    assert check([box("a", 400, 540, asleep=True)], config).ok
    assert not check([box("a", 400, 540, asleep=True)], config, scalesling=1).ok


def test_types_need_no_version(game):
    config = game("scalesling.yaml", "types: {cloud: {asleep: true, parts: [{r: 10}, {x: 15, r: 10}]}}")
    assert rules(check([{"type": "cloud", "x": 400, "y": 100}], config)) == ["sometimes-falls"]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"parts": []}, "1 to 256 parts"),
        ({"parts": [{"r": 1}] * 257}, "1 to 256 parts"),
        ({"parts": [{"x": 1}]}, "has no shape"),
        ({"parts": [{"parts": [{"r": 1}]}]}, "parts of its own"),
        ({"parts": [{"r": 1}], "w": 4, "h": 4}, "two shapes"),
        ({"edges": [[0, 0]]}, "2 to 5,000 points"),
        ({"edges": [[n, 0] for n in range(5001)]}, "2 to 5,000 points"),
        ({"edges": [[1, 1], [1, 1]]}, "no length"),
        ({"edges": [[0, 0], [9, 0]], "static": False}, "cannot be loose"),
        ({"r": 5, "mask": 1.5}, "a whole number"),
    ],
)
def test_refusals(keys, cause):
    with pytest.raises(LevelError, match=cause):
        parse_level({"scalesling": 2, "objects": [body("a", 0, 0, **keys)]})


def test_bodies_gives_each_shape_back_with_its_bounds(game, cli):
    shapes = [{"shape": "capsule", "w": 20, "h": 80}, {"edges": [[0, 0], [30, -8], [60, 0]]}]
    shapes.append({"parts": [{"x": 5, "y": 0, "angle": 90, "w": 20, "h": 4}, {"x": 0, "y": 9, "angle": 0, "r": 3}]})
    game(
        "a.json",
        json.dumps({"scalesling": 2, "objects": [body(str(n), 100, 200, **shape) for n, shape in enumerate(shapes)]}),
    )
    bodies = cli("bodies", "a.json", "--format", "json").levels[0]["bodies"]
    assert [{key: found[key] for key in shape} for found, shape in zip(bodies, shapes, strict=True)] == shapes
    wanted = [[90, 160, 110, 240], [100, 192, 160, 200], [97, 190, 107, 212]]
    assert [found["bbox"] for found in bodies] == [pytest.approx(value, abs=1e-4) for value in wanted]


def test_scenery_and_skip(game, cli):
    game("scalesling.yaml", "skip: ['Bird*', water]\nscenery:\n- {x: 400, y: 300, w: 200, h: 20}\n")
    objects = [{"id": "Bird1", "type": "unknown"}, {"type": "wood", "x": 400, "y": 275, "w": 40, "h": 40}]
    path = game("a.yaml", yaml.safe_dump({"objects": objects, "joints": [{"type": "rope", "a": "Bird1"}]}))
    (finding,) = cli("check", path, "--format", "json").levels[0]["findings"]
    assert finding["objects"] == ["objects[1]", "scenery[0]"]
    assert "line 3 of scalesling.yaml" in finding["message"]
    assert cli("fix", path).code == 0
    assert yaml.safe_load(path.read_text())["objects"] == [objects[0], objects[1] | {"y": 270}]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *((name, []) for name in ("table", "hollow-box", "hill", "group-overlapping", "fixed-rotation")),
        ("asleep", ["sometimes-falls"]),
        ("concave-cup", []),
        ("group-stacked", ["floating", "drift"]),
        ("bouncing", ["not-at-rest"]),
        ("roof-drop", ["breaks-at-load"] * 2),
    ],
)
def test_the_shared_cases(shared, name, expected):
    assert rules(check_level(parse_level((shared / f"cases/bodies/{name}.yaml").read_text()))) == expected

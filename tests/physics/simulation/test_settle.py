import math

import pytest

from scalesling_tools import check_level, parse_level
from scalesling_tools.geometry.layout import layout_of
from scalesling_tools.physics.simulation.runs import simulate
from tests.scenes import block, box, check, fence, inspect, on_ramp, rules, science_birds, tower, troll


def test_free_fall():
    report = check([box("crate", 0, 0)], ground=None, limits={"seconds": 1})
    assert report.max_drift == pytest.approx(1000 / 2, rel=0.005)


def test_sliding_down_a_ramp():
    angle = math.radians(30)
    report = check(on_ramp(30, type="ice"), limits={"seconds": 1})
    assert report.drift["block"] == pytest.approx(500 * (math.sin(angle) - 0.3 * math.cos(angle)), rel=0.01)
    assert report.motion == {"block": "slid"}


def test_rolling_down_a_ramp():
    ramp, lying = on_ramp(10)
    report = check([ramp, troll("ball", lying["x"], lying["y"], r=20)], limits={"seconds": 1})
    assert report.drift["ball"] == pytest.approx(500 * 2 / 3 * math.sin(math.radians(10)), rel=0.01)
    assert report.motion == {"ball": "rolled"}


def test_each_body_falls_by_its_own_gravity_scale_and_drag(game):
    config = game("scalesling.yaml", "limits: {seconds: 1}")
    text = science_birds(block("RectFat", 0, 9), block("RectFat", 2, 9), '<TNT x="4" y="9" />')
    drift = check_level(parse_level(text, config=config)).drift
    assert drift["objects[0]"] == pytest.approx(9.81 / 2 * math.exp(-1), rel=0.01)
    assert drift["objects[2]"] == pytest.approx(9.81 / 2, rel=0.01)


@pytest.mark.parametrize(("preset", "drag"), [("science-birds", 0.05), ("science-birds-phyq", 2)])
def test_spin_decays_by_the_angular_drag_alone(preset, drag):
    from scalesling_tools.physics.simulation.reference.space import World

    world = World(layout_of(parse_level(science_birds(block("RectFat", 0, 90)), preset=preset)))
    world.built[1].angular_velocity = 1
    for _ in range(240):
        world.space.step(1 / 240)
    assert world.built[1].angular_velocity == pytest.approx(math.exp(-drag), rel=0.01)


@pytest.mark.parametrize(
    ("objects", "keys", "motion", "drift"),
    [
        ([box("it", 400, 570)], {}, "settled", 10),
        ([box("it", 400, 500)], {}, "fell", 80),
        ([box("it", 400, 587)], {}, "pushed out of an overlap", 7),
        ([box("it", 400, 580, 30), box("twin", 400, 580, 30)], {}, "pushed out of an overlap", 15),
        ([box("it", 400, 580)], {"ground": None}, "left the world", 8000),
        ([fence()[0], fence()[1] | {"id": "it"}], {}, "toppled", 50),
    ],
)
def test_how_and_how_far(objects, keys, motion, drift):
    report = check(objects, **keys)
    assert (report.motion["it"], report.drift["it"]) == (motion, pytest.approx(drift, rel=0.03))
    assert ("drift" in rules(report)) == (drift > 12)


def test_drift_is_that_of_the_furthest_corner_unless_centres_are_asked_for():
    plank = [box("plank", 400, 600 - 100 * math.sin(0.1) - 5 * math.cos(0.1), 200, 10, angle=math.degrees(0.1))]
    assert check(plank).max_drift == pytest.approx(20, abs=0.5)
    assert check(plank, limits={"drift_of": "centres"}).max_drift == pytest.approx(10, abs=0.5)


def test_a_slow_toppler_is_not_cut_short():
    report = check([box("base", 400, 580), box("pillar", 420.3, 360, 20, 400)])
    assert rules(report)[:2] == ["unsupported", "drift"]


@pytest.mark.parametrize("objects", [tower(30), [*tower(2), box("anvil", 400, 500, density=1000)]])
def test_the_solvers_own_error_is_no_verdict(objects):
    inspection = inspect(objects)
    coarse = simulate(inspection.layout, inspection.layout.loose)
    assert coarse.max_drift > 12 or max(track.speed for track in coarse.tracks.values()) > 1
    assert set(rules(check(objects))) <= {"fragile", "mass-ratio"}


def test_a_troll_exactly_over_a_joint_stays_put():
    assert check([box("a", 376, 582, 48, 36), box("b", 424, 582, 48, 36), troll("troll", 400, 537)]).max_drift < 0.05


def test_a_flush_stack_rises_by_the_resting_gap_and_is_only_warned_about():
    text = science_birds(*(block("RectSmall", 0, round(-3.39 + 0.22 * layer, 2)) for layer in range(9)))
    report = check_level(parse_level(text))
    assert report.max_drift == pytest.approx(9 * 0.015, abs=0.005)
    (finding,) = report.findings
    assert (finding.rule, finding.severity, report.ok) == ("drift", "warning", True)
    assert "0.015 units apart" in finding.message


def test_a_fall_beside_a_flush_stack_is_still_an_error():
    stack = [block("RectSmall", 0, round(-3.39 + 0.22 * layer, 2)) for layer in range(9)]
    report = check_level(parse_level(science_birds(*stack, block("RectSmall", 3, -3.26))))
    assert [(f.rule, f.severity, *f.objects) for f in report.findings][-1] == ("drift", "error", "objects[9]")

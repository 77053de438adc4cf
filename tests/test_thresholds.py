"""Constants that no other test would miss, each from both sides."""

import json
import math
from dataclasses import replace

import pytest

from benchmarks import levels
from scalesling_tools.fixes.trial import Trial
from scalesling_tools.physics.inspection import settling
from scalesling_tools.physics.simulation.results import Motion
from scalesling_tools.physics.statics import causes
from tests.scenes import box, check, inspect, on_ramp, supports, troll


@pytest.mark.parametrize(("further", "harmful"), [(1.08, False), (1.12, True)])
def test_a_fall_may_grow_by_a_tenth_before_a_repair_is_blamed(further, harmful):
    before, after = (Trial(inspect([box("crate", 0, 580 - gap)]).level, True) for gap in (100, 100 * further))
    assert bool(after.harm_since(before)) == harmful


@pytest.mark.parametrize(("links", "followed"), [(20, True), (21, False)])
def test_only_a_short_chain_is_followed_to_find_its_cause(monkeypatch, links, followed):
    calls = []
    monkeypatch.setattr(causes, "comes_to_rest", lambda structure: calls.append(structure) or len(calls) > 1)
    chain = levels.chain(links)
    chain["objects"][-1]["x"] += 60
    assert (len(inspect(**chain).support.unsupported), bool(calls)) == (1, followed)


@pytest.mark.parametrize("friction", [0.6, 0.05, 0.02])
@pytest.mark.parametrize(("past", "slides"), [(0.3, True), (-0.3, False)])
def test_a_block_slides_only_past_the_friction_angle(friction, past, slides):
    found = supports(on_ramp(math.degrees(math.atan(friction)) + past, friction=friction))
    assert ["slides" in finding.message for finding in found] == [True] * slides


@pytest.mark.parametrize(("degrees", "creeps"), [(7.5, True), (8.5, False)])
def test_only_a_gentle_slope_is_referred_to_the_simulation(degrees, creeps):
    ramp, lying = on_ramp(degrees)
    (found,) = inspect([ramp, troll("ball", lying["x"], lying["y"], r=20)]).support.unsupported
    assert found.creeps == creeps


@pytest.mark.parametrize(
    ("change", "lifted"),
    [({}, True), ({"peak": 31.5}, True), ({"peak": 32.5}, False), ({"speed": 2.3}, False), ({"sunk": 3.6}, False)],
)
def test_the_contact_skin_lifts_only_so_far(game, change, lifted):
    # Eight contacts, each of which can open by the gap of 3.5 and the overlap limit of 0.5.
    inspection = inspect(
        [box(f"b{n}", 0, 580 - 40 * n, 200) for n in range(8)], game("c.yaml", "physics: {resting_gap: 3.5}")
    )
    run, top = inspection.settling.run, inspection.layout.loose[-1]
    track = run.tracks[top]._replace(**{key: value for key, value in change.items() if key != "sunk"})
    if "sunk" in change:
        track = track._replace(end=track.end._replace(y=300 + change["sunk"]))
    found = settling._lifted(inspection.layout, inspection.support, replace(run, tracks={top: track}))
    assert (found == {top}) == lifted


@pytest.mark.parametrize(("edge", "pushed"), [(500, True), (405, False)])
def test_an_overlap_is_blamed_only_for_the_distance_that_it_can_push(edge, pushed):
    ledge = box("ledge", (300 + edge) / 2, 510, edge - 300, 20, "platform")
    report = check([ledge, box("wall", 370, 470, 40, 60, "platform"), box("crate", 400, 480)])
    assert (report.motion["crate"] == Motion.PUSHED) == pushed


@pytest.mark.parametrize(("further", "code"), [(1.08, 0), (1.12, 1)])
def test_a_simulated_measure_may_grow_by_a_tenth_over_its_baseline(game, cli, further, code):
    for gap, option in ((100, "--write-baseline"), (100 * further, "--baseline")):
        game("a.json", json.dumps({"objects": [box("crate", 0, 580 - gap, allow=["floating"])]}))
        outcome = cli("check", "a.json", option, "known.json")
    assert outcome.code == code


@pytest.mark.parametrize("degrees", [2, 5, 12])
def test_a_stride_that_steps_over_a_resting_place_is_shortened(degrees):
    """A ball with a weight low inside it rocks back upright, and must not be stepped to and fro for ever."""
    parts = [{"r": 30}, {"w": 20, "h": 10, "y": 15}]
    assert supports([{"type": "wood", "x": 400, "y": 570, "angle": degrees, "parts": parts}], scalesling=2) == []

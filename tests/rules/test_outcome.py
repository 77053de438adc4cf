"""A level's outcome, and what each profile makes of it."""

import json
import math

import pytest

from scalesling_tools import check_level, parse_level
from tests.scenes import FENCE, box, check, errors, named, on_ramp, rules, tower, troll


def playable(objects, **keys):
    return check_level(parse_level({"objects": objects, **keys}, profile="playable"))


def dragged_hut(posts=(340, 460)):
    """Every joint in it is a gap or an overlap."""
    lower = [box(f"post{x}", x, 561.5, 20, 80) for x in posts]
    upper = [
        box("roof", 400.4, 514.6, 160, 16, angle=0.7),
        box("left", 345, 484, 30, 30),
        box("right", 455, 493, 30, 30),
    ]
    return lower + upper


@pytest.mark.parametrize(("y", "outcome"), [(580, "stands"), (570, "stands"), (560, "settles"), (581, "settles")])
def test_what_exact_would_report_settles(y, outcome):
    assert check([box("a", 400, y)]).outcome == playable([box("a", 400, y)]).outcome == outcome


@pytest.mark.parametrize("shape", [{"w": 40, "h": 40}, {"r": 40 / math.sqrt(math.pi)}])
@pytest.mark.parametrize(("drop", "outcome"), [(115, "settles"), (125, "collapses")])
def test_a_fall_is_counted_in_median_blocks(shape, drop, outcome):
    item = {"type": "wood", "x": 400, "y": 600 - shape.get("r", 20) - drop, **shape}
    assert playable([item]).outcome == outcome
    assert playable([item], limits={"fall": 4}).outcome == "settles"


@pytest.mark.parametrize(("angle", "outcome"), [(13, "settles"), (17, "collapses")])
def test_a_turn(angle, outcome):
    plank = box("plank", 400, 560, 100, 20, angle=angle)
    assert playable([plank]).outcome == outcome
    assert playable([plank], limits={"turn": 25}).outcome == "settles"


def test_a_ball_may_roll_far_and_a_box_may_not_slide_as_far():
    angle = math.radians(3)
    ramp, ice = on_ramp(3, friction=0.01)
    ball = {"id": "ball", "type": "wood", "r": 20, "x": 400 + 30 * math.sin(angle), "y": 200 - 30 * math.cos(angle)}
    stop = box("stop", 800, 180, 20, 80, "platform")
    rolls, slides = playable([ramp, stop, ball]), playable([ramp, stop, ice])
    assert min(rolls.max_drift, slides.max_drift) > 200
    assert (rolls.outcome, slides.outcome) == ("settles", "collapses")


def test_a_swing_that_comes_back_is_still_a_collapse():
    report = playable(
        [box("bob", 600, 200)], joints=[{"type": "rod", "a": "bob", "from": [600, 200], "to": [400, 200]}]
    )
    assert report.outcome == "collapses"
    assert not report.ok


def test_settling_is_one_warning_with_the_furthest_mover_and_the_cure():
    assert len(errors(check(dragged_hut()))) > 2
    (finding,) = playable(dragged_hut()).findings
    assert (finding.rule, finding.severity, finding.objects[0]) == ("settles", "warning", "left")
    assert "overlap" in finding.message and "left moves most" in finding.message
    assert finding.data["drift"] == pytest.approx(5, abs=2)
    assert "fix --settle" in finding.cure


def test_a_collapse_names_the_missing_post_and_not_the_gaps():
    assert named(playable(dragged_hut(posts=[340])).findings)[0] == ("unsupported", "roof")
    assert errors(playable(dragged_hut(posts=[340]))) == ["unsupported", "drift"]
    assert {"overlap", "unsupported"} <= set(rules(check(dragged_hut(posts=[340]))))


def test_a_sound_structure_beside_a_collapse_is_not_blamed():
    far = [item | {"id": f"far-{item['id']}", "x": item["x"] + 900} for item in dragged_hut()]
    report = playable(dragged_hut(posts=[340]) + far)
    assert [found.rule for found in report.findings if "far" in str(found.objects)] == ["settles"]


def test_an_overlap_hides_no_hover():
    report = check([box("a", 400, 540), box("b", 400, 505)])
    assert named(report.findings)[:2] == [("overlap", "a", "b"), ("floating", "a")]


def test_what_is_buried_in_the_ground_does_not_float():
    assert "floating" not in rules(check([troll("deep", 400, 730), *tower(2, x=700)]))


def test_waivers():
    assert not playable(dragged_hut(), allow=["settles"]).findings
    thrown = [box("a", 400, 100, allow=["floating", "drift"]), box("b", 600, 580)]
    assert (playable(thrown).outcome, playable(thrown).findings) == ("stands", ())


def test_the_command_line_is_over_the_config(game, cli):
    game("levels/hut.json", json.dumps({"objects": dragged_hut()}))
    exact = cli("check")
    assert exact.code == 1
    assert "fix --settle" in exact.out.splitlines()[-2] + exact.out.splitlines()[-1]
    assert "profile: playable" not in exact.out
    game("levels/hut.json", json.dumps({"objects": [item | {"x": item["x"] + 0.13} for item in dragged_hut()]}))
    assert "profile: playable" in cli("check").out
    game("scalesling.yaml", "profile: playable")
    assert [cli("check", *more).code for more in ((), ("--strict",), ("--profile", "exact"))] == [0, 1, 1]
    game("levels/fence.yaml", FENCE)
    assert "profile: playable" not in cli("check", "--profile", "exact").out


@pytest.mark.parametrize("name", ["text", "json", "github", "sarif", "junit", "gitlab"])
def test_every_format_has_the_outcome(game, cli, name):
    game("levels/hut.json", json.dumps({"objects": dragged_hut()}))
    game("levels/fence.yaml", FENCE)
    out = cli("check", "--format", name).out
    assert "settles" in out
    assert "collapses" in out


@pytest.mark.parametrize("profile", ["exact", "playable"])
def test_going_from_settling_to_a_collapse_is_always_worse(game, cli, profile):
    """The fall is under a tenth longer, which alone would be within the baseline's slack."""
    game("scalesling.yaml", f"profile: {profile}")
    game("levels/a.json", json.dumps({"objects": [box("a", 400, 580 - 118, allow=["floating"])]}))
    cli("check", "--write-baseline", "known.json")
    assert cli("check", "--baseline", "known.json", "--strict").code == 0
    game("levels/a.json", json.dumps({"objects": [box("a", 400, 580 - 122, allow=["floating"])]}))
    after = cli("check", "--baseline", "known.json")
    assert after.code == 1
    assert "it did not collapse" in after.out

"""Every loose body is run for the whole time, and judged by the furthest that it got."""

import json
import math
import random

import pytest

from scalesling_tools import check_level, parse_level
from tests.reference import furthest_move
from tests.scenes import SOUND, box, check, errors, fence, grid_stack, rules, tower, troll

ON_A_ROD = {
    "objects": [box("crate", 500, 300)],
    "joints": [{"type": "rod", "a": "crate", "from": [500, 320], "to": [500, 500]}],
}
UNPROVED = {
    "ball on a ball": {"objects": [troll("low", 500), troll("high", 500, 519)]},
    "ball on a corner": {"objects": [box("base", 500, 580), troll("ball", 520, 533)]},
    "knife edge": {"objects": [box("low", 500, 560, 20, 80), box("high", 510, 480, 20, 80)]},
    "joint in compression": ON_A_ROD,
    "slight slope": {"objects": [box("shelf", 400, 508, 200, 16, "platform", angle=0.004), troll("ball", 400, 473)]},
    "gap": {"objects": [box("crate", 400, 577)]},
}


def test_a_sound_level_is_run_for_the_whole_time():
    report = check(tower(3), limits={"seconds": 7})
    assert (report.simulated_seconds, report.cut_short, report.peak_drift < 0.01) == (7, False, True)


def test_a_slow_roll_is_measured_at_any_length():
    slope = math.radians(0.004)
    for seconds in (4, 30):
        report = check(**UNPROVED["slight slope"], limits={"seconds": seconds})
        assert report.max_drift == pytest.approx(1000 / 3 * slope * seconds**2, rel=0.05)
        assert ("drift" in errors(report)) == (seconds == 30)


def test_quick_cuts_a_stable_level_short_and_says_so(game, cli):
    game("a.yaml", SOUND)
    (level,) = cli("check", "a.yaml", "--quick", "--format", "json").levels
    assert (level["simulated_seconds"], level["quick"], level["findings"]) == (0.025, True, [])
    assert "--quick ran what is proved stable for only 0.025 s" in cli("check", "a.yaml", "--quick").out
    assert "--quick" in cli("check", "a.yaml", "--quick", "--format", "junit").err


@pytest.mark.parametrize("level", UNPROVED.values(), ids=UNPROVED)
def test_quick_needs_a_real_margin(level):
    assert check_level(parse_level(level), quick=True).simulated_seconds == 4


def test_quick_still_lets_a_fall_knock_down_a_stable_structure():
    level = parse_level({"objects": [box("pole", 400, 500, 20, 200), box("boulder", 425, 100, 60, 60, "stone")]})
    report = check_level(level, quick=True)
    assert (report.motion["pole"], report.simulated_seconds) == ("toppled", 4)


@pytest.mark.parametrize("periods", [1, 1.5, 2])
def test_a_pendulum_is_judged_by_its_swing_wherever_it_ends(periods):
    length, angle = 200, math.radians(20)
    period = math.tau * math.sqrt(length / 1000) * (1 + angle**2 / 16)
    at = [500 + length * math.sin(angle), 100 + length * math.cos(angle)]
    rope = {"type": "rope", "a": "ball", "from": at, "to": [500, 100]}
    report = check([troll("ball", *at)], joints=[rope], limits={"seconds": periods * period})
    assert report.peak_drift == pytest.approx(2 * length * math.sin(angle), rel=0.02)
    assert (errors(report), report.motion["ball"]) == (["unsupported", "drift"], "swung")
    assert (report.max_drift < 12) == (periods != 1.5)


@pytest.mark.parametrize(("share", "topples"), [(0.95, False), (1.05, True)])
def test_a_tilted_pole_topples_only_past_its_corner(share, topples):
    lean = share * math.atan(12 / 240)
    pole = box("pole", 400, 600 - 120 * math.cos(lean) - 6 * math.sin(lean), 12, 240, angle=math.degrees(lean))
    assert (check([pole]).motion["pole"] == "toppled") == topples


def test_a_knife_edge_falls_as_in_a_plain_run():
    objects = UNPROVED["knife edge"]["objects"]
    assert check(objects).peak_drift == pytest.approx(furthest_move(objects), rel=0.05)


@pytest.mark.parametrize("offset", [0, 0.01, 0.5, 2])
def test_a_seam_does_not_set_a_ball_rolling(offset):
    posts = [box(f"post{x}", x, 570, 20, 60) for x in (310, 400, 490)]
    planks = [box("a", 350, 532, 100, 16), box("b", 450, 532, 100, 16)]
    assert rules(check([*posts, *planks, troll("ball", 400 + offset, 497)])) == []


def test_the_cause_of_a_drop_is_the_gaps_and_not_a_slight_overlap(game, cli):
    game("a.json", json.dumps({"objects": [box("a", 0, 582), box("b", 0, 533), box("c", 0, 484)]}))
    _, drift = cli("check", "a.json", "--format", "json").levels[0]["findings"]
    assert ("gaps" in drift["cure"], "--lower" in drift["cure"], drift["fixable"]) == (True, True, False)


@pytest.mark.parametrize("factor", [0.002, 0.02, 0.1])
def test_the_limits_follow_blocks_that_are_too_small_for_pixels(factor):
    def scaled(objects, **keys):
        small = [item | {key: item[key] * factor for key in "xywh"} for item in objects]
        return check(small, ground=600 * factor, **keys)

    assert errors(scaled(fence())) == ["unsupported", "drift"]
    assert errors(scaled([box("a", 400, 566)])) == ["floating", "drift"]
    assert errors(scaled([box("a", 400, 570)])) == []
    assert errors(scaled([box("a", 400, 566)], limits={"drift": 20 * factor})) == []


@pytest.mark.slow
def test_no_stack_on_a_grid_passes_strictly_and_yet_falls():
    passed = 0
    for seed in range(260, 360):
        objects = grid_stack(random.Random(seed))
        if not check(objects).findings:
            passed += 1
            assert furthest_move(objects, slop=0.01) <= 12, objects
    assert passed > 15

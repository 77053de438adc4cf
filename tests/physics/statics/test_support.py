import math

import pytest

from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.physics.statics import programme
from tests.scenes import (
    box,
    check,
    errors,
    fence,
    inspect,
    leaning_pair,
    named,
    on_ramp,
    polygon,
    rules,
    supports,
    troll,
)


def table(right_height, span=100):
    return [
        box("left", 400, 576, 16, 48),
        box("right", 400 + span, 600 - right_height / 2, 16, right_height),
        box("beam", 400 + span / 2, 544, span + 30, 16),
    ]


def test_the_fence_beam_is_named_and_not_what_stands_on_it():
    (finding,) = supports(fence())
    assert (finding.objects, finding.data) == (("beam",), {"overhang": 39})
    assert "39 px beyond its support" in finding.message
    assert named(supports([*fence(), box("crate", 480, 516), box("lid", 480, 476)])) == [("unsupported", "beam")]


@pytest.mark.parametrize(("x", "stands"), [(419.7, True), (420, True), (420.3, False), (379.7, False)])
def test_a_plank_tips_once_its_centre_passes_the_edge(x, stands):
    findings = supports([box("base", 400, 580), box("plank", x, 550, 100, 20)])
    assert [finding.data["overhang"] for finding in findings] == ([] if stands else [pytest.approx(0.3)])


@pytest.mark.parametrize(("stretch", "stands"), [(0.99, True), (1.01, False)])
def test_a_stack_of_bricks_reaches_the_harmonic_overhang(stretch, stands):
    bricks, edge = [box("table", 300, 550, 200, 100, "platform")], 400
    for level in range(4):
        edge += stretch * 100 / (2 * (4 - level))
        bricks.append(box(f"brick{level}", edge - 50, 490 - 20 * level, 100, 20))
    assert (not supports(bricks)) == stands


@pytest.mark.parametrize(("factor", "stands"), [(1.02, True), (0.98, False)])
def test_a_counterweight_holds_a_ledge_by_the_law_of_the_lever(factor, stands):
    # The ledge's 3200 hangs 30 px past the edge, and the weight sits 40 px behind it.
    weight = box("weight", 400, 514, 20, 20, density=factor * 3200 * 30 / 40 / 400)
    findings = supports([box("base", 400, 570, 80, 60), box("ledge", 470, 532, 200, 16), weight])
    assert named(findings) == ([] if stands else [("unsupported", "ledge")])


def test_a_centred_beam_with_a_stone_on_one_end_falls():
    objects = [box("post", 400, 576, 16, 48), box("beam", 400, 544, 200, 16), box("stone", 480, 516, type="stone")]
    (finding,) = supports(objects)
    assert finding.objects == ("beam",)
    assert finding.data["overhang"] == pytest.approx(4800 * 80 / (4800 + 3200) - 8)


@pytest.mark.parametrize("apart", [0, -0.3, 0.4, 2])
@pytest.mark.parametrize("degrees", [10, 30, 45])
def test_two_planks_leaning_together_stand(degrees, apart):
    assert errors(check(leaning_pair(degrees, apart))) == []


def test_leaning_planks_slip_when_the_thrust_outgrows_friction():
    assert {finding.rule for finding in supports(leaning_pair(60))} == {"unsupported"}
    assert {finding.rule for finding in supports(leaning_pair(40, type="ice"))} == {"unsupported"}


@pytest.mark.parametrize(("mix", "friction"), [("product", 0.15), ("sqrt", math.sqrt(0.15)), ("min", 0.3)])
@pytest.mark.parametrize(("excess", "stands"), [(-0.3, True), (0.3, False)])
def test_a_block_slides_where_the_slope_passes_the_friction_angle(game, mix, friction, excess, stands):
    config = game("scalesling.yaml", f"physics: {{friction_mix: {mix}}}\ntypes: {{platform: {{friction: 0.5}}}}")
    report = check(on_ramp(math.degrees(math.atan(friction)) + excess, type="ice"), config)
    assert errors(report) == ([] if stands else ["unsupported", "drift"])
    assert stands or "slides" in report.findings[0].message


def test_a_troll_rolls_off_a_ramp_but_rests_in_a_notch():
    (finding,) = supports([box("ramp", 400, 500, 300, 20, "platform", angle=10), troll("troll", 400, 460)])
    assert "rolls right" in finding.message
    assert not supports([box("a", 370, 580), box("b", 440, 580), troll("troll", 403, 532)])


@pytest.mark.parametrize(("gap", "expected"), [(10, []), (12, []), (13, [{"gap": 13}]), (48, [{"gap": 48}])])
def test_a_small_gap_is_settling_and_a_large_one_floating(gap, expected):
    assert [finding.data for finding in supports([box("crate", 400, 580 - gap)])] == expected


def test_a_hovering_block_is_judged_as_it_would_land():
    post, beam = fence()
    (finding,) = supports([post, beam | {"y": 539}])
    assert (finding.rule, finding.data) == ("unsupported", {"overhang": 39})


def test_only_the_bottom_of_a_floating_stack_is_reported():
    assert named(supports([box("low", 400, 500), box("high", 400, 460)])) == [("floating", "low")]


def test_nothing_below_at_all():
    assert [finding.data for finding in supports([box("crate", 400, 580)], ground=None)] == [{"gap": None}]


@pytest.mark.parametrize("height", [47, 44, 40])
def test_a_beam_rocks_onto_a_post_just_below(height):
    assert rules(check(table(height))) == []


def test_a_post_far_too_short_is_pointed_out():
    (finding,) = supports(table(28))
    assert finding.objects == ("beam",)
    assert "right is 20 px too low" in finding.cure


def test_a_harmless_rock_is_not_blamed_for_a_fall_above_or_below_it():
    assert named(supports([*table(47), box("perch", 520, 526, 40, 20)])) == [("unsupported", "perch")]
    raised = [item | {"y": item["y"] - 60} for item in table(47)]
    objects = [box("stump", 380, 580, 60, 40), box("shelf", 450, 550, 200, 20), *raised]
    assert named(supports(objects)) == [("unsupported", "shelf")]


def test_separate_causes_are_each_reported():
    far = [item | {"id": item["id"] + "2", "x": item["x"] + 140} for item in fence()]
    assert named(supports(fence() + far)) == [("unsupported", "beam"), ("unsupported", "beam2")]


def test_a_block_that_merely_fits_between_walls_is_not_held():
    walls = [box("a", 360, 500, 40, 200, "platform"), box("b", 440, 500, 40, 200, "platform")]
    assert named(supports([*walls, box("crate", 400, 450)])) == [("floating", "crate")]


def test_a_block_that_leaning_planks_grip_is_held():
    gripped = box("gripped", 400, 600 - 160 * math.cos(math.radians(30)), 20, 12)
    assert supports([*leaning_pair(30, apart=20), gripped]) == []


def test_a_concave_arch_stands_over_a_troll():
    outline = [[-60, 50], [-40, 50], [-40, -20], [40, -20], [40, 50], [60, 50], [60, -50], [-60, -50]]
    assert rules(check([polygon("arch", 400, 550, outline), troll("troll", 400)])) == []


def test_a_polygon_tips_by_its_centroid_and_not_its_origin():
    wedge = polygon("wedge", 400, 560, [[0, 0], [90, 0], [0, -30]])
    assert [finding.data for finding in supports([box("base", 400, 580), wedge])] == [{"overhang": 10}]


def test_water_holds_nothing_up():
    assert named(supports([box("pond", 400, 550, 200, 100, "water"), box("raft", 400, 480)])) == [("floating", "raft")]


def test_an_overlap_is_reported_in_place_of_a_guess():
    left, right, beam = table(48)
    assert named(supports([left, right | {"y": 596}, beam])) == [("overlap", "right", "ground")]


def test_an_overlap_that_bears_nothing_hides_no_other_fault():
    planks = [box("a", 800, 592, 42, 16), box("b", 832, 592, 42, 16)]
    assert named(supports(fence() + planks)) == [("unsupported", "beam")]


def test_a_solver_that_gives_up_is_never_a_pass(monkeypatch):
    monkeypatch.setattr(programme, "_PIVOTS_PER_ROW", 0)
    monkeypatch.setattr(programme, "_MOST_INTERIOR_STEPS", 0)
    with pytest.raises(UndecidedError):
        _ = inspect(table(47)).support
    assert rules(check(table(47))) == ["not-checked"]

import json

import pytest

from scalesling_tools.fixes.repair import repair
from scalesling_tools.fixes.scope import RepairScope
from scalesling_tools.readers.loader import Loader
from scalesling_tools.rules.configs import NO_CONFIG
from scalesling_tools.rules.rule import Family
from tests.scenes import block, box, check, fence, fixed, inspect, named, science_birds, troll


def outcome(objects, scope=None, **keys):
    result = repair(inspect(objects, **keys).level, scope or RepairScope(), Family.ALL)
    return {item.name: item for item in result.after.objects}, result.report


def moves(objects, **keys):
    after, report = outcome(objects, **keys)
    places = {item["id"]: (after[item["id"]].x, after[item["id"]].y) for item in objects}
    return {item["id"]: places[item["id"]] for item in objects if places[item["id"]] != (item["x"], item["y"])}, report


def plank(id, x, **more):
    return box(id, x, 592, 42, 16, **more)


@pytest.mark.parametrize(
    ("objects", "expected"),
    [
        ([plank("a", 400), plank("b", 432)], {"a": (395, 592), "b": (437, 592)}),
        ([plank("a", 400), plank("b", 435)], {"a": (397, 592), "b": (439, 592)}),
        ([plank("a", 400.5), plank("b", 435.5)], {"a": (397, 592), "b": (439, 592)}),
        ([plank("a", 400, static=True), plank("b", 432)], {"b": (442, 592)}),
        ([plank("a", 400), box("b", 432, 592, 16, 42, angle=90.2)], {"a": (395, 592), "b": (438, 592)}),
        ([troll("a", 400), troll("b", 444)], {"a": (395, 573), "b": (449, 573)}),
        ([plank("a", 400), plank("b", 435), plank("c", 484), plank("z", 358)], {"b": (442, 592)}),
        ([box("low", 400, 585), box("high", 400, 545)], {"low": (400, 580), "high": (400, 540)}),
        ([box("low", 400, 580), box("mid", 400, 533), box("top", 400, 500)], {"mid": (400, 540)}),
    ],
)
def test_overlaps_part_with_the_least_movement(objects, expected):
    moved, report = moves(objects)
    assert (moved, report.findings) == (expected, ())


def test_a_pair_that_hovers_is_parted_though_it_still_floats():
    moved, report = moves([plank("a", 400) | {"y": 560}, plank("b", 432) | {"y": 560}])
    assert moved == {"a": (395, 560), "b": (437, 560)}
    assert [finding.rule for finding in report.findings] == ["floating", "floating", "drift"]


def test_the_other_axis_is_tried_where_the_first_does_not_stand():
    posts = [box("left", 400, 570, 20, 60, static=True), box("right", 500, 570, 20, 60, static=True)]
    moved, report = moves([*posts, box("lintel", 450, 538, 88, 16)])
    assert (moved, report.findings) == ({"lintel": (450, 532)}, ())


@pytest.mark.parametrize(
    ("objects", "reason"),
    [
        ([box("a", 400, 580, angle=20)], "rotated"),
        ([box("a", 400, 580), box("b", 400, 580)], "paste error"),
        (
            [box("w", 362, 400, 40, 400, "platform"), box("a", 400, 580), box("e", 438, 400, 40, 400, "platform")],
            "no room",
        ),
    ],
)
def test_what_is_left_to_the_author_and_why(objects, reason):
    moved, report = moves(objects)
    assert moved == {}
    assert reason in report.findings[0].not_fixed


def test_an_unfixable_overlap_does_not_hold_back_the_others():
    moved, report = moves([box("tilted", 100, 577, angle=20), plank("a", 400), plank("b", 432)])
    assert (set(moved), named(report.findings)[0]) == ({"a", "b"}, ("overlap", "tilted", "ground"))


def test_science_birds_blocks_part_to_the_resting_gap():
    before = science_birds(block("RectSmall", 1, -3.375), block("RectSmall", 1, -3.2))
    assert fixed(before, "a.xml") == before.replace("-3.2", "-3.14")


def test_the_fence_gets_its_far_post_and_its_stars():
    after, report = outcome(fence(), stars=[100, 150, 190])
    post = after["post-2"]
    assert (post.type, post.x, post.y, post.shape, after["beam"].x) == ("wood", 494, 576, after["post"].shape, 447)
    assert report.findings == ()
    assert report.fixes.changes[-1].data == {"stars": [150, 225, 285]}
    assert report.fixes.drift_before > 48 > 1 > report.fixes.drift_after


def test_a_post_is_cut_to_reach_what_is_below():
    after, report = outcome([*fence(), box("step", 500, 591, 60, 18, "stone")])
    assert (after["post-2"].y, after["post-2"].shape.h, report.findings) == (567, 30, ())


def test_a_sunk_post_is_lifted_and_its_beam_propped_in_one_run():
    after, report = outcome([item | {"y": item["y"] + 5} for item in fence()])
    assert ([item.y for item in after.values()], report.findings) == ([576, 576, 544], ())


@pytest.mark.parametrize(
    ("objects", "keys"),
    [
        ([box("isle", 400, 610, 40, 20, "platform"), *fence()], {"ground": None}),
        ([box("base", 400, 580, 100, 40), box("crate", 460, 540)], {}),
    ],
)
def test_where_no_post_will_do_the_level_is_left_alone(objects, keys):
    after, report = outcome(objects, **keys)
    assert (len(after), report.fixes.changes) == (len(objects), ())
    assert "post" in report.findings[0].not_fixed


def test_hovering_blocks_are_lowered_only_on_request():
    objects = [box("low", 400, 550), box("high", 400, 505), box("kite", 600, 100, allow=["floating", "drift"])]
    assert moves(objects)[0] == {}
    moved, report = moves(objects, scope=RepairScope(lower=True))
    assert (moved, report.findings) == ({"low": (400, 580), "high": (400, 540)}, ())


def test_a_block_is_not_lowered_onto_an_edge_that_it_would_fall_from():
    moved, report = moves([box("base", 400, 580), box("crate", 435, 400)], scope=RepairScope(lower=True))
    assert moved == {}
    assert "once it is lowered" in report.findings[0].not_fixed


@pytest.mark.slow
def test_mistyped_forts_come_out_standing(shared):
    loader = Loader(NO_CONFIG)
    paths = sorted((shared / "forts/mistyped").glob("*.yaml"))
    assert sum(repair(loader.load(path), RepairScope(), Family.ALL).report.ok for path in paths) == 100


@pytest.mark.parametrize("facing", [1, -1])
def test_two_planks_side_by_side_are_slid_apart(facing):
    posts = [box(f"post{x}", facing * x, 570, 20, 60) for x in (100, 190, 280)]
    objects = [*posts, box("a", facing * 135, 534, 110, 12), box("b", facing * 205, 534, 110, 12)]
    assert f"move b 40 px {'right' if facing > 0 else 'left'}" in check(objects).findings[0].cure
    after = json.loads(fixed(json.dumps({"objects": objects}), "a.json"))["objects"]
    assert [(item["x"], item["y"]) for item in after[3:]] == [(facing * 135, 534), (facing * 245, 534)]

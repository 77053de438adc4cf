import json
import math

import pytest

from scalesling_tools import LevelError, check_level, load_level
from tests.scenes import ROOT, box, check, errors, fence, fixed, named, rules

CRATE, WEIGHT = box("crate", 500, 300), 1600 * 1000


def line(type, a, start, end, **more):
    return {"type": type, "a": a, "from": start, "to": end, **more}


def pin(type, a, at, **more):
    return {"type": type, "a": a, "at": at, **more}


def forces(objects, joints):
    return [f.data["force"] for f in check(objects, joints=[joint | {"strength": 1} for joint in joints]).findings]


@pytest.mark.parametrize(("factor", "expected"), [(1.05, []), (0.95, ["joint-overload"])])
def test_a_rope_holds_if_it_is_stronger_than_its_load(factor, expected):
    report = check([CRATE], joints=[line("rope", "crate", [500, 280], [500, 100], strength=factor * WEIGHT)])
    assert (rules(report), report.max_drift < 0.1, report.tilt_margin) == (expected, True, None)


def test_forces_by_closed_form():
    vee = [line("rope", "crate", [500, 280], [500 + side * 300, 180]) for side in (-1, 1)]
    assert forces([CRATE], vee) == pytest.approx([WEIGHT / 2 * math.sqrt(10)] * 2, rel=1e-3)
    chain = [line("rope", "crate", [500, 280], [500, 100]), line("rod", "low", [500, 380], [500, 320], b="crate")]
    assert forces([CRATE, box("low", 500, 400)], chain) == pytest.approx([2 * WEIGHT, WEIGHT], rel=1e-3)
    boom = [pin("hinge", "boom", [400, 300]), line("rope", "boom", [600, 300], [400, 100])]
    assert forces([box("boom", 500, 300, 200, 8)], boom) == pytest.approx([WEIGHT / math.sqrt(2)] * 2, rel=1e-3)


@pytest.mark.parametrize(
    ("joints", "expected"),
    [
        ([line("rope", "crate", [500, 320], [500, 400])], ["unsupported", "drift"]),
        (
            [
                line("rod", "crate", [480, 320], [480, 400]),
                line("rod", "crate", [520, 320], [480, 400]),
                line("rod", "crate", [520, 320], [520, 400]),
            ],
            [],
        ),
        ([line("rope", "crate", [500, 280], [600, 100])], ["unsupported", "drift"]),
        ([line("rope", "crate", [500, 280], [500, 100], length=188)], []),
        ([line("rope", "crate", [500, 280], [500, 100], length=230)], ["unsupported", "drift"]),
        ([pin("hinge", "crate", [500, 280])], []),
        ([pin("weld", "crate", [480, 300])], []),
    ],
)
def test_what_each_joint_can_hold(joints, expected):
    assert errors(check([CRATE], joints=joints)) == expected


def test_a_weld_holds_the_fence_and_a_hinge_does_not():
    post, beam = fence()
    objects = [post | {"static": True}, beam | {"y": 550}]
    assert rules(check(objects, joints=[pin("weld", "beam", [400, 552], b="post")])) == []
    assert named(check(objects, joints=[pin("hinge", "beam", [400, 552], b="post")]).findings)[0] == (
        "unsupported",
        "beam",
    )


def test_the_beam_is_blamed_and_not_what_hangs_from_it():
    objects = [box("post", 400, 450, 30, 300, "platform"), box("beam", 400, 292, 200, 16), box("crate", 490, 400)]
    report = check(objects, joints=[line("rope", "crate", [490, 380], [490, 300], b="beam")])
    assert named(report.findings)[0] == ("unsupported", "beam")


def test_a_welded_pair_in_the_air_floats_once():
    report = check([CRATE, box("lid", 500, 265)], joints=[pin("weld", "lid", [500, 282], b="crate")])
    assert (errors(report), report.findings[0].objects) == (["floating", "drift"], ("crate",))


def test_a_truss_stands_where_a_flat_deck_fails():
    verdicts = {path.stem: set(errors(check_level(load_level(path)))) for path in (ROOT / "examples/joints").iterdir()}
    assert verdicts == {"hanging": set(), "truss-bridge": set(), "flat-deck": {"joint-overload"}}


def test_an_anchor_moves_with_its_block():
    before = """objects:
  - {id: wall, type: platform, x: 465, y: 300, w: 40, h: 99}
  - {id: crate, type: wood, x: 500, y: 300, w: 40, h: 40}
  - {id: tag, type: wood, x: 510, y: 300, w: 10, h: 10}
joints:
  - {type: rope, a: crate, from: [500, 280], to: [505.5, 100]}
  - {type: weld, a: tag, b: crate, at: [510, 300]}
"""
    assert fixed(before) == before.replace("500", "505").replace("510", "515")


@pytest.mark.parametrize(
    ("joint", "cause"),
    [
        (pin("hinge", "crat", [0, 0]), "did you mean `crate`"),
        (pin("hinge", "crate", [0, 0], b="crate"), "to itself"),
        (pin("spring", "crate", [0, 0]), "unknown joint type"),
        (pin("rope", "crate", [0, 0]), "no `from`"),
        (line("rod", "crate", [0, 0], [0, 0]), "no length"),
        (line("rope", "crate", [0, 0], [0, 9], length=5), "shorter"),
        (pin("weld", "crate", [0, 0], strength=0), "above 0"),
    ],
)
def test_a_bad_joint_is_a_clear_error(joint, cause):
    with pytest.raises(LevelError, match=cause):
        check([CRATE], joints=[joint])


def test_a_post_is_not_added_where_it_would_change_what_a_joint_names():
    level = {"objects": [*fence(), {key: CRATE[key] for key in CRATE.keys() - {"id"}} | {"x": 900}]}
    text = json.dumps(level | {"joints": [line("rope", "objects[2]", [900, 280], [900, 100])]})
    assert fixed(text, "a.json") == text


@pytest.mark.parametrize("planks", [2, 6, 12])
def test_a_taut_deck_is_overloaded_and_not_unsupported(planks):
    deck = [box(f"p{rank}", 60 * rank + 30, 300, 60, 6) for rank in range(planks)]
    hinges = [pin("hinge", f"p{rank}", [60 * rank, 300], b=f"p{rank - 1}") for rank in range(1, planks)]
    hinges += [pin("hinge", "p0", [0, 300]), pin("hinge", f"p{planks - 1}", [60 * planks, 300])]
    twice_its_weight = 2 * planks * 360 * 1000
    assert set(errors(check(deck, joints=[hinge | {"strength": twice_its_weight} for hinge in hinges]))) == {
        "joint-overload"
    }


@pytest.mark.parametrize(("factor", "expected"), [(1.05, []), (0.95, ["joint-overload"])])
def test_the_jolt_as_a_slack_rope_tightens_is_not_counted(factor, expected):
    rope = line("rope", "crate", [500, 280], [500, 100], length=188, strength=factor * WEIGHT)
    assert errors(check([CRATE], joints=[rope])) == expected

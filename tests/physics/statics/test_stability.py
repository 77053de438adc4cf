import math

import pytest

from tests.scenes import box, check, errors, named, polygon, rules, supports, troll

CRATE = box("crate", 500, 300)


def rod(start, end):
    return {"type": "rod", "a": "crate", "from": start, "to": end}


def hinge(y):
    return {"type": "hinge", "a": "crate", "at": [500, y]}


def wall(x):
    return box(f"wall{x}", x, 500, 40, 200, "platform")


@pytest.mark.parametrize(
    ("objects", "joints", "unstable"),
    [
        ([troll("low", 500), troll("high", 500, 519)], [], True),
        ([troll("low", 500, static=True), troll("high", 500, 519)], [], True),
        ([troll("low", 500), troll("high", 500, 519), wall(453)], [], True),
        ([troll("low", 500), troll("high", 500, 519), wall(453), wall(547)], [], False),
        ([box("base", 500, 580), troll("ball", 520, 533)], [], True),
        ([box("base", 500, 580), troll("ball", 519, 533)], [], False),
        ([box("base", 500, 580), troll("ball", 520, 533), wall(567)], [], False),
        ([box("a", 480, 580), box("b", 520, 580), troll("ball", 500, 533)], [], False),
        ([polygon("peak", 500, 600, [[-90, 0], [90, 0], [0, -10]]), troll("ball", 500, 563)], [], True),
        ([troll("a", 450), troll("b", 550), box("raft", 500, 538, 160, 16)], [], False),
        ([CRATE], [rod([500, 320], [500, 500])], True),
        ([CRATE], [rod([500, 280], [500, 100])], False),
        ([CRATE], [rod([485, 320], [485, 500]), rod([515, 320], [515, 500])], True),
        ([CRATE], [rod([485, 320], [485, 500]), rod([515, 320], [515, 500]), rod([485, 320], [515, 500])], False),
        ([CRATE], [hinge(305)], True),
        ([CRATE], [hinge(300)], False),
        ([CRATE], [hinge(295)], False),
        ([CRATE | {"w": 200}, troll("ball", 500, 253, density=0.01)], [hinge(290)], True),
    ],
)
def test_an_unstable_balance_has_no_margin(objects, joints, unstable):
    report = check(objects, joints=joints)
    assert (report.tilt_margin == 0, "fragile" in rules(report)) == (unstable, unstable)


def test_a_flush_neighbour_does_not_hide_a_knife_edge():
    objects = [box("base", 490, 560, 60, 80), box("edge", 460, 510, 40, 20), box("heavy", 500, 500, type="stone")]
    report = check(objects)
    assert (report.tilt_margin < 0.05, report.tilt_object) == (True, "edge")


@pytest.mark.parametrize("degrees", [0.2, -0.35])
def test_a_ball_on_a_beam_that_drops_level_is_not_blamed(degrees):
    posts = [box("left", 440, 560, 20, 80), box("right", 560, 560, 20, 80)]
    report = check([*posts, box("beam", 500, 512, 160, 16, angle=degrees), troll("ball", 500, 477)])
    assert (errors(report), report.tilt_margin > 3) == ([], True)


@pytest.mark.parametrize(("degrees", "expected"), [(0.004, []), (0.04, ["drift"]), (0.15, ["unsupported", "drift"])])
def test_a_block_without_friction_is_judged_by_how_far_it_slides(degrees, expected):
    angle = math.radians(degrees)
    puck = box("puck", 500 + 20 * math.sin(angle), 400 - 20 * math.cos(angle), 60, 20, angle=degrees, friction=0)
    report = check([box("rink", 500, 400, 600, 20, "platform", angle=degrees), puck])
    assert (errors(report), report.max_drift) == (expected, pytest.approx(8000 * angle, rel=0.02))
    assert not expected or ("slides on rink" if expected[1:] else "does not stop") in report.findings[0].message


def test_parts_that_lie_only_on_each_other_float_together():
    outline = [[-40, -40], [40, -40], [40, -28], [-28, -28], [-28, 28], [40, 28], [40, 40], [-40, 40]]
    findings = supports([polygon("cage", 400, 480, outline), troll("ball", 400, 480, r=22)])
    assert (named(findings), findings[0].data) == ([("floating", "cage")], {"gap": 80})

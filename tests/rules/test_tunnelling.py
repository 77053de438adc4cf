import pymunk
import pytest

from tests.scenes import box, check, named, rules, troll

WALL = box("wall", 400, 500, 10, 200, "platform")


def crosses(step_length):
    """Whether a ball of radius 10 ever gets through a 10 px wall in pymunk."""
    for phase in range(100):
        space, ball = pymunk.Space(), pymunk.Body(1, 1)
        ball.position, ball.velocity = (-100 - phase * step_length / 100 - 0.001, 3), (step_length * 60, 0)
        space.add(ball, pymunk.Circle(ball, 10), pymunk.Poly.create_box(space.static_body, (10, 200)))
        for _ in range(30):
            space.step(1 / 60)
        if ball.position.x > 0:
            return True
    return False


@pytest.mark.parametrize(("step_length", "through"), [(15, False), (16, True)])
def test_the_rule_agrees_with_firing_at_the_wall(game, step_length, through):
    config = game("scalesling.yaml", f"projectile: {{r: 10, speed: {step_length * 60}}}")
    assert crosses(step_length) == through
    assert [finding.data for finding in check([WALL], config).findings] == ([{"thickness": 10}] if through else [])


def test_one_finding_for_a_kind_with_advice_that_is_safe(game):
    config = "projectile: {r: 10, speed: 900}\nphysics: {game_step: 0.04}"
    objects = [
        WALL,
        WALL | {"id": "thin", "x": 500, "w": 8},
        box("thick", 700, 570, 60, 60),
        box("pond", 0, 0, 2, 2, "water"),
    ]
    (finding,) = check(objects, game("scalesling.yaml", config)).findings
    assert finding.objects == ("thin", "wall")
    assert finding.cure == "clamp the step to 0.0155 s, keep the speed to 350 px/s, or make it 52 px thick"
    for old, new in (("0.04", "0.0155"), ("900", "350"), ("0.04", "0.04, continuous_collision: true")):
        assert rules(check(objects, game("scalesling.yaml", config.replace(old, new)))) == []


@pytest.mark.parametrize(("height", "expected"), [(100, []), (120, [("tunnelling", "shelf")])])
def test_a_fall_onto_a_thin_static(game, height, expected):
    # From 112.5 px it arrives at 15.8 px a step, just what its half height and the shelf's add up to.
    objects = [
        box("shelf", 400, 503, 200, 6, "platform"),
        box("crate", 400, 487 - height, 26, 26, allow=["floating", "drift"]),
    ]
    assert named(check(objects, game("scalesling.yaml", "physics: {game_step: 0.0333}")).findings) == expected


@pytest.mark.parametrize("height", [2000, 2003, 5001])
def test_our_own_settle_never_tunnels(height):
    objects = [
        box("shelf", 400, 500, 200, 1, "platform"),
        troll("pea", 400, 498 - height, r=1.5),
        box("big", 0, 500, 200, 200),
        box("bigger", 900, 500, 200, 200),
    ]
    assert check(objects).drift["pea"] == pytest.approx(height, abs=1)


def test_water_hides_no_wall_from_any_rule(game):
    pond, wall = box("pond", 400, 500, 300, 200, "water"), box("wall", 380, 550, 60, 100, "platform")
    report = check([pond, wall, box("crate", 400, 300)])
    assert (report.findings[0].data, report.drift["crate"]) == ({"gap": 180}, pytest.approx(180, abs=0.5))
    assert named(check([pond, wall, box("crate", 425, 580)]).findings) == [("overlap", "wall", "crate")]
    assert rules(check([pond, WALL], game("scalesling.yaml", "projectile: {r: 1, speed: 999}"))) == ["tunnelling"]

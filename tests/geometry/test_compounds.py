import math
from dataclasses import replace

import pytest

from scalesling_tools import check_level
from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.model.shapes import Box, Circle, Compound, Part
from tests.scenes import errors, inspect, on_ramp


def test_two_halves_are_the_whole():
    whole, halves = (
        figure_of(Box(80, 20)),
        figure_of(Compound((Part(Box(40, 20), -20), Part(Box(20, 40), 20, angle=90)))),
    )
    for key in ("area", "centroid", "gyration_squared", "reach"):
        assert getattr(halves, key) == pytest.approx(getattr(whole, key))


def test_each_part_weighs_by_its_own_density():
    figure = figure_of(Compound((Part(Box(10, 10), density=3), Part(Circle(10 / math.sqrt(math.pi)), 40))))
    assert (figure.centroid, figure.is_ball) == (pytest.approx((10, 0)), False)


@pytest.mark.parametrize(("sole", "expected"), [(0.3, ["unsupported", "drift"]), (0.5, [])])
def test_the_part_that_touches_gives_the_friction(sole, expected):
    level = inspect(on_ramp(20)).level
    shod = Compound((Part(Box(40, 30), y=-5, friction=0.8 - sole), Part(Box(40, 10), y=15, friction=sole)))
    assert (
        errors(check_level(replace(level, objects=(level.objects[0], replace(level.objects[1], shape=shod)))))
        == expected
    )

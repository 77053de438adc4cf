import math
import random

import pytest

from scalesling_tools.geometry import polygons
from scalesling_tools.geometry.broad_phase import near_pairs
from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.geometry.penetration import way_out
from scalesling_tools.geometry.poses import Bounds, Pose
from scalesling_tools.geometry.separation import separation
from scalesling_tools.geometry.solids import place
from scalesling_tools.model.shapes import Box, Circle, Polygon

ELL = Polygon(((0, 0), (20, 0), (20, 80), (100, 80), (100, 100), (0, 100)))
CUP = Polygon(((0, 0), (20, 0), (20, 80), (60, 80), (60, 0), (80, 0), (80, 100), (0, 100)))


def at(shape, x=0, y=0, angle=0):
    return place(figure_of(shape), Pose(x, y, angle))


def depth(first, second):
    return math.hypot(*(way_out(first, second) or (0, 0)))


def star(rng, corners=9):
    radii = [rng.uniform(10, 50) for _ in range(corners)]
    turns = [2 * math.pi * index / corners for index in range(corners)]
    return Polygon(tuple((r * math.cos(turn), r * math.sin(turn)) for r, turn in zip(radii, turns, strict=True)))


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (at(Box(42, 16), 400), at(Box(42, 16), 432), 10),
        (at(Box(42, 16), 400), at(Box(42, 16), 442), 0),
        (at(Box(40, 30)), at(Box(40, 30)), 30),
        (at(Box(10, 10)), at(Box(100, 60)), 35),
        (at(Box(100, 10), angle=90), at(Box(20, 20), 12), 3),
        (at(Box(40, 40), angle=45), at(Box(40, 40), 45), 20 * math.sqrt(2) - 25),
        (at(Box(100, 10), angle=45), at(Box(10, 10), 30, -30), 0),
        (at(Circle(27)), at(Circle(27), 30, 40), 4),
        (at(Circle(5)), at(Circle(7)), 12),
        (at(Circle(10), 26), at(Box(40, 40)), 4),
        (at(Circle(10), 23, 24), at(Box(40, 40)), 5),
        (at(Circle(10), 28, 28), at(Box(40, 40)), 0),
        (at(Circle(10), 15), at(Box(40, 40)), 15),
        (at(Box(40, 40), 40, 60), at(ELL), 0),
        (at(Box(40, 40), 37, 64), at(ELL), 5),
        (at(Circle(20), 37, 64), at(ELL), 5),
        (at(Box(40, 20), 43, 70), at(CUP), 3),
        (at(Box(44, 20), 40, 20), at(CUP), 30),
        (at(Circle(25), 40, 0), at(CUP), 15),
    ],
)
def test_depth_is_the_shortest_move_apart(first, second, expected):
    assert depth(first, second) == pytest.approx(expected, abs=1e-5)
    assert depth(second, first) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("seed", range(12))
def test_concave_way_out_is_enough_and_no_shorter_move_is(seed):
    rng = random.Random(seed)
    first = at(Circle(18) if seed % 2 else star(rng), rng.uniform(-25, 25), rng.uniform(-25, 25), seed * 31)
    second = at(star(rng))

    def deepest(dx, dy):
        return -min(separation(a, b).distance for a in first.moved(dx, dy).pieces for b in second.pieces)

    move = way_out(first, second)
    assert deepest(*move) < 1e-5
    for share in (0.5, 0.98):
        length = share * math.hypot(*move)
        assert all(deepest(length * math.cos(turn / 10), length * math.sin(turn / 10)) > 0 for turn in range(63))


@pytest.mark.parametrize("seed", range(10))
def test_convex_pieces_tile_the_polygon(seed):
    outline = polygons.tidy(star(random.Random(seed), 25).vertices)
    pieces = polygons.convex_pieces(outline)
    assert sum(map(polygons.signed_area, pieces)) == pytest.approx(polygons.signed_area(outline))
    assert all(set(polygons.convex_hull(piece)) == set(piece) for piece in pieces)


def test_mass_properties_of_a_triangle():
    figure = figure_of(Polygon(((0, 0), (0, 30), (60, 0))))
    assert (figure.area, *figure.centroid) == pytest.approx((900, 20, 10))
    assert figure.gyration_squared == pytest.approx((60**2 + 30**2) / 18)


def test_broad_phase_finds_what_comparing_every_pair_finds():
    rng = random.Random(1)
    corners = [(rng.uniform(0, 500), rng.uniform(0, 500)) for _ in range(150)]
    boxes = [Bounds(x, y, x + rng.uniform(1, 90), y + rng.uniform(1, 90)) for x, y in corners]
    expected = [(a, b) for a in range(150) for b in range(a + 1, 150) if boxes[a].near(boxes[b], 5)]
    assert sorted(near_pairs(boxes, 5)) == expected

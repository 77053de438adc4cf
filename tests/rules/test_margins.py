import math

import pytest

from benchmarks import outside
from scalesling_tools import check_level, load_level
from tests.scenes import box, check, fence, named, on_ramp, rules, tower, troll


@pytest.mark.parametrize(
    ("objects", "tangent", "first"),
    [
        ([box("pole", 400, 450, 10, 300)], 10 / 300, "pole"),
        ([box("slab", 400, 590, 200, 20, "ice")], 0.3, "slab"),
        ([box("base", 400, 580, 100, 40, "stone"), box("pole", 445, 510, 20, 100)], 5 / 50, "pole"),
        (tower(5), 1 / 5, "b0"),
        ([troll("ball", 400)], 0.6, "ball"),
        (on_ramp(10, type="ice"), math.tan(math.atan(0.3) - math.radians(10)), "block"),
    ],
)
def test_tilt_margins_by_closed_form(objects, tangent, first):
    report = check(objects)
    assert (report.tilt_margin, report.tilt_object) == (
        pytest.approx(math.degrees(math.atan(tangent)), abs=0.02),
        first,
    )


@pytest.mark.parametrize(("width", "expected"), [(15, [("fragile", "pole")]), (16, [])])
def test_fragile_limit(width, expected):
    assert named(check([box("pole", 400, 450, width, 300), box("crate", 600, 580)]).findings) == expected


def test_only_a_standing_level_has_a_margin():
    assert check([*fence(), box("pole", 800, 450, 10, 300)]).tilt_margin is None
    assert check([box("shelf", 0, 0, type="platform")]).tilt_margin is None
    assert check([box("pole", 400, 445, 10, 300)]).tilt_margin == pytest.approx(1.91, abs=0.02)


@pytest.mark.parametrize(("density", "expected"), [(50, []), (60, [{"ratio": 60}])])
def test_mass_ratio(density, expected):
    report = check([box("light", 400, 580), box("heavy", 400, 540, density=density)])
    assert [finding.data for finding in report.findings] == expected


def test_neither_a_tall_fort_nor_a_light_load_is_a_mass_ratio():
    assert "mass-ratio" not in rules(check([box(f"b{n}", 400, 598 - 4 * n, 200, 4) for n in range(70)]))
    assert rules(check([box("heavy", 400, 580, density=99), box("light", 400, 540)])) == []


@pytest.mark.slow
def test_margins_match_the_reference(shared):
    rows = outside.table(shared / "forts/tilt-margins.tsv")
    found = [check_level(load_level(shared / "forts/standing" / row["file"])).tilt_margin for row in rows]
    assert sum(abs(margin - float(row["degrees"])) <= 0.25 for margin, row in zip(found, rows, strict=True)) == 150

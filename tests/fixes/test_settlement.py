"""`fix --settle`, and the bounds on what `fix` may do."""

import json
import math
import random

import pytest
import yaml

from tests.reference import furthest_move
from tests.scenes import FENCE, block, box, polygon, science_birds, troll


@pytest.fixture
def fix(game, cli):
    def run(objects, *options):
        path = game("a.json", json.dumps({"objects": objects}))
        (level,) = cli("fix", path, *options, "--format", "json").levels
        reasons = " ".join(finding["not_fixed"] or "" for finding in level["findings"])
        return json.loads(path.read_text())["objects"], reasons

    return run


def dragged(rng):
    """Two storeys and a troll, each a little out of place."""
    tidy = [box("a", 340, 560, 20, 80), box("b", 460, 560, 20, 80), box("c", 400, 512, 180, 16), troll("t", 400)]
    tidy += [box("d", 360, 484), box("e", 440, 484), box("f", 400, 456, 140, 16)]
    for rank, item in enumerate(tidy):
        item["x"] = round(item["x"] + rng.uniform(-2, 2), 2)
        item["y"] = round(item["y"] - 3 * rank + rng.uniform(-2, 4), 2)
        if "w" in item and rng.random() < 0.4:
            item["angle"] = round(rng.uniform(-2, 2), 2)
    return tidy


@pytest.mark.parametrize("seed", range(6))
def test_a_dragged_fort_ends_flat_flush_and_at_rest(fix, cli, seed):
    objects, _ = fix(dragged(random.Random(seed)), "--settle")
    assert [item["y"] for item in objects] == [560, 560, 512, 573, 484, 484, 456]
    # A turn that no player could see is left out of the diff.
    assert all(abs(item.get("angle", 0)) < 0.25 for item in objects)
    assert cli("check", "a.json", "--strict").code == 0
    assert furthest_move(objects, seconds=1) < 1
    assert fix(objects, "--settle")[0] == objects


def test_what_hardly_moved_is_not_touched(fix):
    still = box("still", 700.123456, 580.001, angle=0.001)
    assert fix([still, box("a", 400, 560)], "--settle")[0] == [still, box("a", 400, 580)]


def test_a_block_takes_the_angle_of_its_ramp(fix):
    ramp = box("ramp", 400, 300, 400, 20, "platform", angle=10)
    (_, crate), _ = fix([ramp, box("crate", 400, 250, angle=3)], "--settle")
    above = (crate["x"] - 400) * math.sin(math.radians(10)) + (300 - crate["y"]) * math.cos(math.radians(10))
    assert (crate["angle"], above) == pytest.approx((10, 30), abs=0.05)


def test_a_polygon_lies_down_on_its_face(fix):
    (wedge,), _ = fix([polygon("wedge", 400, 560, [[-40, 20], [40, 20], [0, -20]], angle=6)], "--settle")
    assert (wedge["y"], wedge["angle"]) == (580, 0)


def test_a_collapse_is_never_saved(fix):
    plank = [box("plank", 400, 500, 100, 20, angle=40)]
    objects, reasons = fix(plank, "--settle")
    assert objects == plank
    assert "a collapse is never saved" in reasons


def test_it_never_runs_unasked_and_lower_says_why_it_leaves_a_rotated_block(fix):
    askew = [box("a", 400, 550, angle=4)]
    assert fix(askew)[0] == askew
    objects, reasons = fix(askew, "--lower")
    assert objects == askew
    assert "a is rotated" in reasons


def test_lower_parts_and_closes_in_one_go(fix):
    assert fix([box("a", 400, 540), box("b", 400, 505)], "--lower")[0] == [box("a", 400, 580), box("b", 400, 540)]


@pytest.mark.parametrize(("option", "y"), [((), 590), (("--lower",), 550), (("--settle",), 550)])
def test_max_move(fix, option, y):
    far = abs(y - 580)
    objects, reasons = fix([box("a", 400, y)], *option, "--max-move", far - 1)
    assert (objects[0]["y"], "--max-move" in reasons) == (y, True)
    assert fix([box("a", 400, y)], *option, "--max-move", far)[0][0]["y"] == 580


def test_a_very_deep_overlap_is_parted_only_when_asked(fix):
    assert fix([box("a", 400, 560, 300, 300)])[0][0]["y"] == 450
    assert fix([box("a", 400, 580, 300, 300)])[0][0]["y"] == 580
    assert fix([box("a", 400, 580, 300, 300)], "--max-move", 200)[0][0]["y"] == 450


def test_a_shallow_overlap_is_not_cured_by_a_long_move(fix):
    walls = [box("left", 360, 560, 40, 80, "platform"), box("right", 438, 560, 40, 80, "platform")]
    assert fix([*walls, box("a", 399, 580)])[0][2] == box("a", 399, 580)


def test_no_posts(fix):
    fence = yaml.safe_load(FENCE)["objects"]
    objects, reasons = fix(fence, "--no-posts")
    assert (objects, "--no-posts" in reasons) == (fence, True)


METRES = (
    "unit: m\npixels_per_unit: 40\nphysics: {gravity: 25}\nmapping: {ground: 0, y_axis: up, type: wood, w: 2, h: 1, "
)
FLOOR = '<object id="1" type="platform" x="0" y="600" width="900" height="20"/>'
# Tiled turns an object about its corner, so that is what moves as the centre drops straight down.
CRATE = '<object id="2" type="wood" x="{}" y="{}" width="40" height="40" rotation="{}"/>'
FORMATS = {
    "a.yaml": (
        "",
        "objects:\r\n- type: wood  # mine\r\n  x: 400\r\n  y: {}\r\n  w: 40\r\n  h: 40\r\n  angle: {}\r\n",
        (560, 2),
        (580, 0),
    ),
    "a.xml": ("", science_birds(block("RectSmall", 1, "{}", rotation="{}")), (-3.1, 2), (-3.375, 0)),
    "a.tmx": (
        "",
        f"<map><objectgroup>{FLOOR}{CRATE}</objectgroup></map>",
        (400, 540, 0.4),
        (399.86, 560, 0),
    ),
    "a.json": (METRES + "angles: radians, x: $0, y: $1, angle: $2}", "[[3,{},  {}]]", (1.5, 1.58), (1, 1.5707963)),
    "a.csv": (METRES + "format: table, x: $x, y: $y, angle: $a}", "x,y,a,note\n3,{},{},kept\n", (0.9, -2), (0.5, 0)),
}


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_keeps_its_units_and_every_other_byte(game, cli, name):
    config, text, before, after = FORMATS[name]
    game("scalesling.yaml", config)
    path = game(name, text.format(*before))
    assert cli("fix", name, "--settle").code == 0
    assert path.read_bytes().decode() == text.format(*after)

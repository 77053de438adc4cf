"""What `playable` forgives: a fort that ends as it was drawn, and nothing else."""

import json
from pathlib import Path

import pytest

from scalesling_tools import check_level, parse_level
from tests.scenes import box, errors, troll


def playable(objects, scale=1, **keys):
    sized = [item | {key: item[key] * scale for key in "xywhr" if key in item} for item in objects]
    level = {"objects": sized, "ground": 600 * scale, **keys}
    return check_level(parse_level(level, profile="playable"))


def hut(height=80, roof_x=850, lift=0):
    posts = [box(name, x, 600 - height / 2 - lift, 20, height) for name, x in (("left", 800), ("right", 900))]
    return [*posts, box("roof", roof_x, 590 - height - lift, 140, 20)]


def piers(span, type="platform"):
    return [box("west", 0, 515, 120, 170, type), box("east", 520, 515, 120, 170, type), span]


def tower(pitch, count=9):
    return [box(f"b{rank}", 400, 580 - pitch * rank) for rank in range(count)]


COLLAPSES = {
    "a roof beside its posts": (hut(roof_x=990), "roof"),
    "a roof beside low posts": (hut(height=40, roof_x=990), "roof"),
    "a loaded roof beside its posts": ([*hut(roof_x=995), box("load", 995, 480)], "roof"),
    "a span that is short of its piers": (piers(box("span", 260, 415, 380, 30)), "span"),
    "a span between loose piers": (piers(box("span", 260, 415, 380, 30), "stone"), "span"),
    "a span level with two cliffs": (piers(box("span", 260, 445, 380, 30)), "span"),
    "a crate that misses the crate below": ([box("low", 400, 580), box("high", 445, 540)], "high"),
    "a crate high over its roof": ([*hut(), box("crate", 850, 400)], "crate"),
    "a troll beside its perch": ([box("perch", 400, 560, 60, 80, "platform"), troll("troll", 465, 493)], "troll"),
    "a tower that its overlaps lift": (tower(30), "b8"),
}
SETTLES = {
    "a hut that drops whole": hut(lift=60),
    "a hut that drops around its troll": [*hut(lift=60), troll("troll", 850)],
    "a tower of small gaps": tower(49),
    "a tower of small gaps beside a flush one": [*tower(49), *(b | {"id": f"_{b['id']}", "x": 445} for b in tower(40))],
    "a tower of slight overlaps": tower(38),
    "a crate that drops beside a wall": [box("wall", 400, 400, 40, 400, "platform"), box("crate", 445, 500)],
    "a crate that drops beside its twin": [box("low", 400, 580), box("high", 445, 555)],
}


@pytest.mark.parametrize("scale", [1, 2.5])
@pytest.mark.parametrize("name", COLLAPSES)
def test_a_piece_that_ends_away_from_its_neighbours_has_collapsed(name, scale):
    objects, piece = COLLAPSES[name]
    report = playable(objects, scale)
    assert (report.outcome, report.ok) == ("collapses", False)
    assert piece in next(found for found in report.findings if found.rule == "drift").objects


@pytest.mark.parametrize("name", SETTLES)
def test_pieces_that_close_gaps_or_drop_together_settle(name):
    report = playable(SETTLES[name])
    assert (report.outcome, errors(report)) == ("settles", [])


@pytest.mark.parametrize("name", COLLAPSES)
def test_a_collapse_is_never_saved_and_no_laxer_setting_is_advised(cli, game, name):
    path = game("a.json", json.dumps({"objects": COLLAPSES[name][0]}))
    said = cli("check", path, "--profile", "playable").out + cli("check", path).out
    assert not any(advice in said for advice in ("fall: null", "profile: playable", "fix --settle"))
    before = path.read_text()
    cli("fix", "--settle", path)
    assert path.read_text() == before or "overlaps" in name


def test_lowering_leaves_a_roof_that_misses_its_posts(cli, game):
    path = game("a.json", text := json.dumps({"objects": hut(roof_x=990)}))
    said = cli("fix", "--lower", path).out
    assert (path.read_text(), "misses by 10 px" in said, "lower it" in said) == (text, True, False)


def test_settling_names_its_cause_on_its_line_and_the_cure_removes_it():
    lines = [*map(json.dumps, hut()[:2]), json.dumps(box("roof", 850, 516, 140, 20)), json.dumps(box("top", 850, 486))]
    text = "objects:\n" + "".join(f"  - {line}\n" for line in lines)
    (found,) = check_level(parse_level(text, profile="playable")).findings
    assert (found.rule, found.line, "roof (line 4) overlaps left" in found.message) == ("settles", 4, True)
    assert found.cure.endswith("move roof 6 px up, along with top")
    assert not check_level(parse_level(text.replace("516", "510").replace("486", "480"))).findings


def test_a_piece_that_does_not_fit_is_not_told_to_move():
    walls = [box("low", 400, 580, type="platform"), box("high", 400, 504, type="platform")]
    (found,) = playable([*walls, box("plug", 400, 540, asleep=True)], scalesling=2).findings
    assert "when plug, which starts asleep, is woken" in found.message
    assert "does not fit between high and low" in found.cure and "by 0 px" not in found.message


@pytest.mark.parametrize(
    "objects", [[box("a", 400, 540), box("b", 400, 500)], [box("a", 400, 580), box("b", 400, 556)]]
)
def test_an_effect_that_repeats_its_cause_is_no_second_message(cli, game, objects):
    path = game("a.json", json.dumps({"objects": objects}))
    assert [found["rule"] for found in cli("check", path, "--format", "json").levels[0]["findings"]][1:] == ["drift"]
    assert "[drift]" not in cli("check", path).out


def test_a_late_roll_out_of_the_world_is_an_error():
    """The slope is too slight for statics to blame, and the troll takes about 14 s to reach its end."""
    report = playable([box("shelf", 0, 250, 400, 20, "platform", angle=0.1), troll("troll", 90, 213.16)], ground=None)
    assert (report.outcome, errors(report)) == ("collapses", ["drift"])


def test_sleepers_that_cannot_stand_are_named_and_sound_ones_are_not():
    kegs = [box("base", 400, 580), box("over", 432, 540), box("high", 600, 400), box("sound", 900, 580)]
    report = playable([keg | {"asleep": True} for keg in kegs], scalesling=2)
    assert sorted((found.rule, *found.objects) for found in report.findings) == [
        ("sometimes-falls", "high"),
        ("sometimes-falls", "over"),
    ]
    assert "180 px" in next(found.message for found in report.findings if "high" in found.objects)


@pytest.mark.parametrize(("nudge", "profile"), [(0, "exact"), (0.5, "exact"), (0.137, "playable")])
def test_init_writes_playable_only_for_dragged_levels(cli, game, nudge, profile):
    pieces = [{"kind": "plank", "x": item["x"] + nudge, "y": item["y"], "width": 20, "height": 20} for item in hut()]
    game("levels/level1.json", json.dumps({"pieces": pieces}))
    cli("init", "levels")
    assert f"\nprofile: {profile}\n" in Path("scalesling.yaml").read_text()

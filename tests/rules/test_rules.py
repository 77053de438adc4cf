import re

import pytest

from scalesling_tools import check_level, parse_level
from scalesling_tools.model.errors import LevelError
from scalesling_tools.rules.registry import RULE_NAMES, RULES
from tests.scenes import box, check, fence, named, rules, troll


def fired(text, profile=None):
    try:
        return rules(check_level(parse_level(text, profile=profile)))
    except LevelError:
        return ["invalid-level"]


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_each_manual_page_has_its_parts_and_true_examples(rule):
    parts = re.findall(r"^## (.*)", rule.manual, re.MULTILINE)
    assert parts == ["What it measures", "Why it matters", "Example", "Cure", "Limits"]
    assert rule.name in RULE_NAMES
    examples = re.findall(r"```(?:yaml|xml)\n(.*?)```", rule.manual, re.DOTALL)
    others = ("not-checked", "body-mismatch", "tunnelling", "out-of-reach", "engine-drift", "engine-stand-in")
    others += ("hurt-at-load", "stars-unearned", "win-lost")
    if rule.mistake or rule.name in others:
        assert not examples, "these need more than a level, and have tests of their own"
    else:
        profile = "playable" if rule.name == "settles" else None
        assert (rule.name in fired(examples[0], profile), fired(examples[1], profile)) == (True, [])


@pytest.mark.parametrize(("x", "expected"), [(441.5, []), (441.4, [{"depth": 0.6}]), (432, [{"depth": 10}])])
def test_overlap_limit(x, expected):
    report = check([box("a", 400, 592, 42, 16), box("b", x, 592, 42, 16)])
    assert [finding.data for finding in report.findings] == expected


def test_statics_and_sensors_may_overlap_but_a_loose_block_may_not():
    statics = [box("a", 400, 600, type="platform"), box("b", 410, 600, type="platform")]
    assert rules(check([*statics, box("pond", 500, 580, 99, 99, "water"), box("in", 500, 580)])) == []
    assert named(check([box("crate", 446, 580), *statics]).findings) == [("overlap", "crate", "b")]


def test_an_object_without_an_id_is_named_by_its_place():
    assert named(check([troll("a", 100), {"type": "troll", "x": 400, "y": 578}]).findings) == [
        ("overlap", "objects[1]", "ground")
    ]


def test_drift_is_one_finding_with_the_worst_first():
    report = check([box("low", 100, 560), box("high", 200, 500), box("fine", 300, 580)])
    assert named(report.findings)[-1] == ("drift", "high", "low")


def test_waivers():
    crate = box("crate", 400, 500)
    assert rules(check([crate | {"allow": ["floating"]}])) == ["drift"]
    assert rules(check([crate | {"allow": ["floating", "drift"]}])) == []
    assert rules(check([crate], allow=["drift"])) == ["floating"]
    assert rules(check([box("a", 400, 580, allow=["overlap"]), box("b", 435, 580)])) == []


def test_a_waived_overlap_does_not_hide_a_fall_on_top_of_it():
    objects = [box("a", 400, 580, allow=["overlap"]), box("b", 435, 580), box("plank", 470, 555, 100, 10)]
    assert ("unsupported", "plank") in named(check(objects).findings)


def test_the_config_regrades_rules(game):
    report = check(fence(), game("scalesling.yaml", "rules: {unsupported: warning, drift: off}"))
    assert [(finding.rule, finding.severity) for finding in report.findings] == [("unsupported", "warning")]
    assert report.ok


@pytest.mark.parametrize(
    ("stars", "expected"),
    [
        ([250, 375, 475], []),
        ([250, 375, 500], ["stars-stale"]),
        ([250, 375], ["stars-stale"]),
        ([], ["stars-stale"]),
        ([250, 375, 501], ["stars-unreachable"]),
    ],
)
def test_stars(stars, expected):
    report = check([troll("troll", 400)], stars=stars)
    assert rules(report) == expected
    assert all(finding.data == {"expected": [250, 375, 475]} for finding in report.findings)


def test_stars_use_exact_arithmetic(game):
    assert int(0.29 * 100) == 28
    assert rules(check([box("a", 0, 580)], game("scalesling.yaml", "stars: [0.29]"), stars=[29])) == []


@pytest.mark.parametrize(("trolls", "rule"), [(2, "stars-unreachable"), (40, "stars-stale")])
def test_a_deleted_airship_is_caught_and_guessed(trolls, rule):
    total = 500 * trolls + 900
    stars = [total // 2, total * 3 // 4, total * 95 // 100]
    (finding,) = check([troll(f"t{index}", 100 * index) for index in range(trolls)], stars=stars).findings
    assert finding.rule == rule
    assert "was one airship removed?" in finding.message


def test_a_game_that_sets_its_own_stars_needs_them_only_reachable(game):
    config = game("scalesling.yaml", "stars: null")
    assert rules(check([troll("troll", 400)], config, stars=[1, 500])) == []
    assert [f.data for f in check([troll("troll", 400)], config, stars=[501]).findings] == [{"expected": None}]


@pytest.mark.parametrize("scale", [0.01, 100])
def test_nothing_assumes_pixels(game, scale):
    limits = f"limits: {{overlap: {0.5 * scale}, drift: {12 * scale}}}"
    config = game("scalesling.yaml", f"physics: {{gravity: {1000 * scale}}}\n{limits}")
    objects = [*fence(), box("hover", 700, 572), box("sunk", 800, 583)]
    scaled = [item | {key: item[key] * scale for key in "xywh"} for item in objects]
    report, reference = check(scaled, config, ground=600 * scale), check(objects)
    assert named(report.findings) == named(reference.findings)
    assert report.max_drift == pytest.approx(reference.max_drift * scale, rel=0.02)

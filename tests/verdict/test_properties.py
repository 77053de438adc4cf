"""What must hold of any verdict, on seeded levels in each profile and kind of format."""

import json
import random

import pytest

from scalesling_tools import check_level, load_level
from scalesling_tools.rules.registry import RULE_NAMES
from tests import editors
from tests.scenes import box

MAPPING = """mapping: {format: javascript, level: level, ground: 600, list: objects,
  id: $id, type: $type, x: $x, y: $y, w: $w, h: $h}"""
EVERY = pytest.mark.parametrize(
    ("form", "profile"),
    [(form, profile) for form in ("native", "script", "godot", "unity") for profile in ("exact", "playable")],
)


def fort(seed):
    """A hut and a tower, each sound or with one plain fault."""
    rng = random.Random(seed)
    hut = [box("left", 350, 560, 20, 80), box("right", 450, 560, 20, 80), box("roof", 400, 515, 160, 10)]
    tower = [box("low", 900, 580), box("mid", 900, 540), box("top", 900, 500)]
    for blocks in (hut, tower):
        match rng.choice(["none", "gone", "sunk", "raised", "high", "edge"]):
            case "gone":
                del blocks[0]
            case "sunk":
                blocks[-1]["y"] += 4
            case "raised":
                blocks[-1]["y"] -= 30
            case "high":
                blocks[-1]["y"] -= 300
            case "edge":
                blocks[-1]["x"] += 19.5
    return hut + tower


@pytest.fixture
def judge(game):
    def judge(form, profile, objects, config="", unread=False, scale=1):
        """`unread` adds something far off that cannot be read."""
        objects = [item | {key: item[key] * scale for key in "xywh"} for item in objects]
        config += f"\nphysics: {{gravity: {(25 if form == 'unity' else 1000) * scale}}}\n"
        if form == "native":
            path = game("a.json", json.dumps({"ground": 600 * scale, "objects": objects}, indent=1))
        elif form == "script":
            config += MAPPING.replace("600", str(600 * scale))
            more = ", {id: 'odd', type: 'wood', x: 90000, y: chance(), w: 40, h: 40}" * unread
            path = game("a.js", f"const level = {{objects: [{json.dumps(objects)[1:-1]}{more}]}}")
        else:
            floor = box("floor", 500 * scale, 620 * scale, 20_000 * scale, 40 * scale, "platform")
            path = (editors.godot_fort if form == "godot" else editors.unity_fort)(game, [floor, *objects], unread)
        return check_level(load_level(path, config=game("scalesling.yaml", config), profile=profile))

    return judge


def gist(report, but=()):
    """Which of a collapse's blocks are knocked down, and whether they have stopped, is a matter of chance."""
    kept = (finding for finding in report.findings if finding.rule not in but and finding.rule != "not-at-rest")
    return [(finding.rule, finding.severity, () if finding.rule == "drift" else finding.objects) for finding in kept]


@EVERY
def test_switching_off_a_rule_removes_only_its_findings(judge, form, profile):
    for seed in range(6):
        before = judge(form, profile, fort(seed))
        for rule in filter(RULE_NAMES.get, {"overlap", "drift", *(finding.rule for finding in before.findings)}):
            after = judge(form, profile, fort(seed), f"rules: {{{rule}: off}}")
            assert (gist(after), after.outcome) == (gist(before, but=[rule]), before.outcome), (seed, rule)


@pytest.mark.parametrize("profile", ["exact", "playable"])
def test_so_does_allowing_it_on_every_object(judge, profile):
    for seed in range(12):
        before = judge("native", profile, fort(seed))
        for rule in {finding.rule for finding in before.findings}:
            after = judge("native", profile, [item | {"allow": [rule]} for item in fort(seed)])
            assert gist(after) == gist(before, but=[rule]), (seed, rule)


@EVERY
def test_a_far_off_object_changes_no_finding(judge, form, profile):
    boulders = [box(f"boulder{rank}", 5000 + 500 * rank, 450, 300, 300) for rank in range(7 if form == "native" else 1)]
    for seed in range(6, 14):
        before = gist(judge(form, profile, fort(seed)))
        assert gist(judge(form, profile, fort(seed) + boulders)) == before, seed
        assert gist(judge(form, profile, fort(seed), unread=True), but=["partly-read"]) == before, seed


@EVERY
def test_a_collapse_fails_at_any_scale_and_only_a_whole_level_has_no_problems(judge, form, profile):
    collapses = 0
    for seed in range(14, 22):
        report = judge(form, profile, fort(seed), unread=True)
        assert form == "native" or not report.has_no_problems
        if report.outcome == "collapses":
            collapses += 1
            for scale in (1, 0.004, 0.21, 30):
                scaled = judge(form, profile, fort(seed), scale=scale)
                assert (scaled.outcome, scaled.ok) == ("collapses", False), (seed, scale)
    assert collapses > 2

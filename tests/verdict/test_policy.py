"""The policy as a table: a level, its profile and its waivers, and what must come of them."""

import json
import math

import pytest

from tests.scenes import box, fence, on_ramp

CONFIG = """mapping: {format: javascript, level: level, ground: 600, list: objects, id: $id, type: $type,
  x: $x, y: $y, w: $w, h: $h, points: {from: points, default: 0}}"""
SOUND, HOVER, HIGH = [box("crate", 0, 580)], [box("crate", 0, 540)], [box("crate", 0, 100)]
SUNK, TWINS = [box("crate", 0, 583)], [box("a", 0, 580), box("b", 0, 580)]
POLE = [box("pole", 2000, 450, 10, 300)]
ANYWHERE, FAR, NEAR = box("?", "?", "?"), box("?", 9000, "?"), box("?", 430, "?")
WIDE_AND_FAR, NO_POINTS = box("?", 9000, 580, w="?"), box("?", 430, 580, points="?")
E, W = "error", "warning"
COLLAPSE = [("unsupported", E), ("drift", E)]
EXCUSED = [("unsupported", W), ("drift", W)]
UNREAD, UNJUDGED = ("partly-read", W), ("not-checked", E)

# Objects, profile, the rest of the config; then findings, outcome, exit code and whether it says "no problems".
TABLE = [
    (SOUND, "exact", "", [], "stands", 0, True),
    (HOVER, "exact", "", [("floating", E), ("drift", E)], "settles", 1, False),
    (HOVER, "playable", "", [("settles", W)], "settles", 0, False),
    (HIGH, "playable", "", [("floating", E), ("drift", E)], "collapses", 1, False),
    (HIGH, "playable", "limits: {fall: null}", [("settles", W)], "settles", 0, False),
    (fence(), "playable", "limits: {fall: null}", COLLAPSE, "collapses", 1, False),
    (fence() + HOVER, "playable", "", [*COLLAPSE, ("settles", W)], "collapses", 1, False),
    (fence() + POLE, "exact", "", [*COLLAPSE, ("fragile", W)], "collapses", 1, False),
    (TWINS, "playable", "", [("overlap", E)], "settles", 1, False),
    # Waivers
    (fence(), "playable", "rules: {drift: off}", COLLAPSE[:1], "collapses", 1, False),
    (fence(), "playable", "rules: {unsupported: off}", COLLAPSE[1:], "collapses", 1, False),
    (fence(), "exact", "rules: {drift: off, unsupported: off}", [], "collapses", 0, False),
    (fence(), "exact", "rules: {drift: warning, unsupported: warning}", EXCUSED, "collapses", 0, False),
    (SUNK, "playable", "rules: {overlap: off}", [("settles", W)], "settles", 0, False),
    (HOVER, "playable", "rules: {settles: off}", [], "settles", 0, True),
    # Unread pieces
    ([*SOUND, ANYWHERE], "exact", "", [UNREAD], "stands", 0, False),
    ([*SOUND, ANYWHERE], "exact", "rules: {partly-read: off}", [], "stands", 0, False),
    ([ANYWHERE], "exact", "", [UNREAD, UNJUDGED], None, 1, False),
    ([ANYWHERE], "exact", "rules: {partly-read: off}", [UNJUDGED], None, 1, False),
    ([*fence(), ANYWHERE], "playable", "", [UNREAD, UNJUDGED, *EXCUSED], None, 1, False),
    ([*fence(), NEAR], "playable", "", [UNREAD, UNJUDGED, *EXCUSED], None, 1, False),
    ([*fence(), NEAR, *SOUND], "playable", "", [UNREAD, *EXCUSED], "stands", 0, False),
    ([*fence(), NEAR, *SOUND], "playable", "rules: {partly-read: off}", COLLAPSE, "stands", 1, False),
    ([*fence(), FAR], "playable", "", [UNREAD, *COLLAPSE], "collapses", 1, False),
    ([*fence(), WIDE_AND_FAR], "playable", "", [UNREAD, *COLLAPSE], "collapses", 1, False),
    ([*fence(), NO_POINTS | {"x": 600}], "playable", "", [UNREAD, *COLLAPSE], "collapses", 1, False),
    ([*SUNK, ANYWHERE], "exact", "", [UNREAD, ("overlap", E)], "settles", 1, False),
]


@pytest.fixture
def judge(game, cli):
    def judge(objects, profile="playable", config=""):
        game("scalesling.yaml", f"{CONFIG}\nprofile: {profile}\n{config}")
        records = json.dumps(objects).replace('"id": "?"', '"id": "odd"').replace('"?"', "Math.random()")
        game("a.js", f"const level = {{objects: {records}}}")
        return cli("check", "a.js", "--format", "json"), cli("check", "a.js").out

    return judge


@pytest.mark.parametrize(("objects", "profile", "config", "findings", "outcome", "code", "is_clean"), TABLE)
def test_the_table(judge, objects, profile, config, findings, outcome, code, is_clean):
    result, text = judge(objects, profile, config)
    (level,) = result.levels
    assert [(found["rule"], found["severity"]) for found in level["findings"]] == findings
    assert (level["outcome"], result.code, "no problems" in text) == (outcome, code, is_clean)


def test_a_warning_names_the_piece_that_may_explain_it(judge):
    excuse = "but line 1 is not fully read, and may explain that"
    assert excuse in judge([*fence(), NEAR, box("apart", 5000, 580)])[1]
    # Where nothing could be judged, the text says only that.
    assert excuse not in judge([*fence(), NEAR])[1]


def test_any_drop_is_suggested_once_and_only_for_straight_drops(game, cli):
    game("scalesling.yaml", "profile: playable")
    game("levels/fence.json", json.dumps({"objects": fence()}))
    game("levels/off.json", json.dumps({"objects": on_a_ledge(3)}))
    assert "fall: null" not in cli("check").out
    for name in "ab":
        game(f"levels/{name}.json", json.dumps({"objects": HIGH}))
    assert cli("check").out.count("`limits: {fall: null}`") == 1


def test_any_drop_lets_nothing_slide_away_or_leave_the_world(game, cli):
    game("scalesling.yaml", "profile: playable\nlimits: {fall: null}")
    game(
        "levels/a.json",
        json.dumps({"objects": [*on_ramp(3, friction=0.01), box("stop", 800, 180, 20, 80, "platform")]}),
    )
    game("levels/b.json", json.dumps({"ground": None, "objects": HIGH}))
    assert [level["outcome"] for level in cli("check", "--format", "json").levels] == ["collapses"] * 2


def on_a_ledge(seconds, degrees=1):
    """A disc rolls at 2/3 g sin(slope), so this one leaves its ledge after that many seconds, 300 px up."""
    slope = math.radians(degrees)
    along = 2000 - 1000 * math.sin(slope) * seconds**2 / 3
    x, y = along * math.cos(slope) + 30 * math.sin(slope), 250 + along * math.sin(slope) - 30 * math.cos(slope)
    return [
        box("ledge", 0, 250, 4000, 20, "platform", angle=degrees),
        {"id": "ball", "type": "wood", "x": x, "y": y, "r": 20},
    ]


@pytest.mark.parametrize(("leaves_at", "outcome"), [(3.9, "collapses"), (15, "collapses"), (24, "settles")])
def test_what_is_still_going_is_followed(game, cli, leaves_at, outcome):
    game("a.json", json.dumps({"objects": on_a_ledge(leaves_at, 0.2)}))
    (level,) = cli("check", "a.json", "--profile", "playable", "--format", "json").levels
    assert level["outcome"] == outcome
    assert level["max_drift"] == pytest.approx(1000 * math.radians(0.2) * 16 / 3, rel=0.1)


def test_a_late_fall_that_statics_does_not_foresee_is_a_warning(game, cli):
    """This slope is too slight for statics to blame, and the ball leaves it after 17 s."""
    game("a.json", json.dumps({"objects": on_a_ledge(17, 0.1)}))
    result = cli("check", "a.json", "--profile", "playable")
    assert (result.code, "warning[not-at-rest]" in result.out, "within 20 s" in result.out) == (0, True, True)


@pytest.mark.parametrize("command", ["check", "settle", "supports", "overlaps"])
@pytest.mark.parametrize("profile", ["exact", "playable"])
def test_no_command_passes_a_level_that_it_says_collapses(game, cli, command, profile):
    """The chip tips over, and none of its corners gets as far as the drift limit."""
    chip = [box("chip", 0, 594.5, 9, 9, angle=25), box("crate", 100, 580), box("more", 200, 580)]
    for objects in (chip, [*fence(), *SUNK]):
        game("a.json", json.dumps({"objects": objects}))
        result = cli(command, "a.json", "--profile", profile, "--format", "json")
        assert result.levels[0]["outcome"] != "collapses" or result.code == 1
        assert command != "check" or result.levels[0]["outcome"] == "collapses"


def test_the_cause_of_a_fall_is_never_far_off(game, cli):
    game("a.json", json.dumps({"objects": [box("post", 400, 560, 40, 80), box("cap", 420, 500), *HOVER]}))
    (level,) = cli("check", "a.json", "--profile", "playable", "--format", "json").levels
    cure = next(found["cure"] for found in level["findings"] if found["rule"] == "sometimes-falls")
    assert cure.endswith("give it a wider base")

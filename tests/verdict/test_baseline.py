import json
import re
from pathlib import Path

import jsonschema
import pytest

from tests.scenes import ALL_FAULTS, SOUND, box, shipped_schema

OLD = re.sub(r"id: \w+, ", "", ALL_FAULTS) + "# end\n"
NAMED = "objects:\n  - {id: sunk, type: troll, x: 600, y: 578}\n"


@pytest.fixture
def adopted(game, cli):
    game("levels/old.yaml", OLD)
    game("levels/named.yaml", NAMED)
    assert cli("check", "--write-baseline", "known.json").code == 0

    def new_rules(*options):
        outcome = cli("check", "--baseline", "known.json", "--format", "json", *options)
        rules = [finding["rule"] for level in outcome.levels for finding in level["findings"]]
        assert outcome.code == bool(rules)
        return rules

    return new_rules


def test_known_findings_pass_and_are_counted(adopted, cli, monkeypatch):
    assert adopted() == []
    jsonschema.validate(json.loads(Path("known.json").read_text()), shipped_schema("baseline"))
    monkeypatch.chdir("levels")
    assert cli("check", ".", "--baseline", "../known.json") == (
        0,
        "Checked 2 levels: nothing new (5 findings in the baseline).\n",
        "",
    )


def test_it_survives_moved_lines_and_inserted_objects(adopted, game):
    game("levels/old.yaml", "# a\n# b\n" + OLD.replace("objects:\n", SOUND.replace("600", "100")))
    game("levels/named.yaml", NAMED.replace("600", "900").replace("578", "576"))
    assert adopted() == []


@pytest.mark.parametrize(
    ("name", "text", "rules"),
    [
        ("named", NAMED.replace("578", "580"), ["overlap"]),
        ("named", NAMED + "  - {type: troll, x: 0, y: 578}\n", ["overlap"]),
        ("old", OLD.replace("objects:\n", "objects:\n  - {type: troll, x: 0, y: 550}\n"), ["floating", "drift"]),
        ("old", OLD.replace("665", "9000"), ["stars-unreachable"]),
        ("new", NAMED, ["overlap"]),
        ("named", "objects: 3", ["invalid-level"]),
    ],
)
def test_new_or_worse_findings_fail(adopted, game, name, text, rules):
    game(f"levels/{name}.yaml", text)
    assert adopted() == rules


def test_entries_that_no_longer_apply_are_mentioned(adopted, game, cli):
    assert cli("stars", "levels/named.yaml", "--baseline", "known.json").err == ""
    game("levels/named.yaml", SOUND)
    Path("levels/old.yaml").unlink()
    outcome = cli("check", "--baseline", "known.json")
    assert outcome.code == 0
    assert "overlap in levels/named.yaml" in outcome.err
    assert "levels/old.yaml (the file is gone)" in outcome.err


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{"baseline": {"a": [\n{"rule": "overlp"}]}}', "b.json:2:10: unknown rule"),
        ("{\n", "b.json:1:2: not valid JSON"),
        ("[]", "not a baseline"),
    ],
)
def test_a_bad_baseline_is_exit_2(game, cli, text, said):
    game("levels/a.yaml", SOUND)
    game("b.json", text)
    outcome = cli("check", "--baseline", "b.json")
    assert (outcome.code, said in outcome.err) == (2, True)


def test_another_file_is_never_overwritten_by_a_baseline(game, cli):
    game("levels/a.yaml", SOUND)
    package = game("package.json", "{}")
    assert (cli("check", "--write-baseline", "package.json").code, package.read_text()) == (2, "{}")


SUNK_LOAD = [
    box("left", 440, 560, 20, 80),
    box("right", 560, 560, 20, 80),
    box("deck", 500, 512, 160, 16),
    box("crate", 500, 500),
    box("mast", 500, 440, 20, 80),
]
RELEASED_ENTRIES = [
    {"rule": "overlap", "severity": "error", "objects": ["crate", "deck"], "measure": 16.0},
    {"rule": "drift", "severity": "error", "objects": ["crate", "mast"], "measure": 16.0},
]


@pytest.mark.parametrize("released", [False, True])
def test_a_recorded_overlap_hides_no_later_collapse(game, cli, released):
    game("a.json", json.dumps({"objects": SUNK_LOAD}))
    cli("check", "a.json", "--write-baseline", "known.json")
    if released:
        game("known.json", json.dumps({"scalesling": 1, "baseline": {"a.json": RELEASED_ENTRIES}}))
    assert cli("check", "a.json", "--baseline", "known.json").code == 0
    game("a.json", json.dumps({"objects": SUNK_LOAD[1:]}))
    assert cli("check", "a.json", "--baseline", "known.json").code == 1


@pytest.mark.parametrize("released", [False, True])
def test_a_recorded_collapse_may_end_otherwise(game, cli, released):
    game("a.json", json.dumps({"objects": SUNK_LOAD[1:]}))
    cli("check", "a.json", "--write-baseline", "known.json")
    document = json.loads(Path("known.json").read_text())
    for entry in document["baseline"]["a.json"]:
        entry["measure"] = entry["measure"] and entry["measure"] * (0.6 if entry["rule"] == "drift" else 1)
        if released:
            del entry["chaotic"], entry["outcome"]
    game("known.json", json.dumps(document))
    assert cli("check", "a.json", "--baseline", "known.json").code == 0


def test_a_warning_that_has_become_an_error_is_no_longer_excused(game, cli):
    game("a.json", json.dumps({"objects": [box("a", 400, 580), box("b", 436, 580)]}))
    game("scalesling.yaml", "rules: {overlap: warning}")
    cli("check", "a.json", "--write-baseline", "known.json")
    game("scalesling.yaml", "rules: {overlap: error}")
    result = cli("check", "a.json", "--baseline", "known.json")
    assert (result.code, "it was a warning" in result.out) == (1, True)

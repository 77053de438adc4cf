import json
import os
import subprocess
import sys

import jsonschema
import pytest

from scalesling_tools.project import check as checking
from scalesling_tools.project.discovery.search import LevelSearch, find_targets
from scalesling_tools.project.workers import results_for
from tests.scenes import (
    ALL_FAULTS,
    FENCE,
    PLANKS,
    ROOT,
    SOUND,
    block,
    box,
    polygon,
    science_birds,
    shipped_schema,
    troll,
)

COMMANDS = ["check", "overlaps", "supports", "settle", "stars", "bodies"]


def test_what_an_author_sees(game, cli):
    game("levels/fence.yaml", FENCE)
    game("levels/sound.yaml", SOUND)
    assert cli("check") == (
        1,
        """\
levels/fence.yaml:4:5: error[unsupported]: beam has its centre of mass 39 px beyond its support, post [*]
   4 |   - {id: beam, type: wood, x: 447, y: 544, w: 130, h: 16}
     |     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
     = cure: add a support under its right end, or move it more than 39 px to the left
levels/fence.yaml:4:5: error[drift]: beam toppled: it moved 49.8 px in 4 s (limit 12 px) [*]
     = cure: fix the cause: beam (line 4) has too little under it

Checked 2 levels: 2 errors in 1 level.
Outcome: 1 stands, 1 collapses.
Smallest tilt margin: 31.0°, where objects[0] goes first in levels/sound.yaml.
[*] 2 fixable with `scalesling fix`.
""",
        "",
    )


def test_a_sunk_row_is_one_message_but_nine_findings(game, cli):
    game("row.json", json.dumps({"objects": [box(f"b{n}", 40 * n, 585) for n in range(9)]}, indent=1))
    (line,) = [line for line in cli("check", "row.json").out.splitlines() if "overlap" in line]
    assert "9 objects are sunk 5 px into the ground" in line
    assert len(cli("check", "row.json", "--format", "json").levels[0]["findings"]) == 9


@pytest.mark.parametrize(
    ("command", "rules", "measures"),
    [
        ("check", ["overlap", "unsupported", "drift", "stars-stale"], {"max_drift", "drift", "total_points"}),
        ("overlaps", ["overlap"], set()),
        ("supports", ["unsupported"], set()),
        ("settle", ["drift"], {"max_drift", "drift"}),
        ("stars", ["stars-stale"], {"total_points"}),
        ("bodies", [], set()),
    ],
)
def test_each_command_takes_its_own_measures(game, cli, command, rules, measures):
    game("a.yaml", ALL_FAULTS)
    game("b.yaml", "objects: 3")
    outcome = cli(command, "a.yaml", "b.yaml", "--format", "json")
    level, broken = outcome.levels
    assert [finding["rule"] for finding in level["findings"]] == rules
    assert {key for key in ("max_drift", "drift", "total_points") if level[key] is not None} == measures
    assert (outcome.code, [finding["rule"] for finding in broken["findings"]]) == (1, ["invalid-level"])
    jsonschema.validate(json.loads(outcome.out), shipped_schema("report"))


@pytest.mark.parametrize(
    ("command", "row"),
    [
        ("overlaps", "a b 10 too deep"),
        ("supports", "beam wood post 0 unsupported"),
        ("settle", "a wood 5.00 0.0 pushed out of an overlap"),
        ("stars", "3 665 855"),
        ("bodies", "beam wood 447 544 0 box 130 x 16 2080"),
    ],
)
def test_family_commands_print_tables(game, cli, command, row):
    game("a.yaml", ALL_FAULTS)
    assert row.split() in [line.split() for line in cli(command, "a.yaml").out.splitlines()]


def test_bodies_are_measured_in_the_native_frame(game, cli):
    ell = [[0, 0], [20, 0], [20, 30], [50, 30], [50, 40], [0, 40]]
    objects = [box("plank", 1, 2, 26, 88, angle=30), troll("t", 300, 4), polygon("ell", 500, 6, ell, angle=10)]
    game("a.json", json.dumps({"objects": [*objects, box("pond", 0, 0, type="water")]}))
    game("b.xml", science_birds(block("RectSmall", 1, 2, rotation=90)))
    native, birds = cli("bodies", ".", "--format", "json").levels
    for body, typed in zip(native["bodies"], objects, strict=False):
        assert {key: body[key] for key in typed} == typed
    assert [body["mass"] for body in native["bodies"]] == [2288, pytest.approx(2290.22), 1100, None]
    assert (native["ground"], native["bodies"][1]["r"], birds["ground"]) == (600, 27, 3.5)
    assert [birds["bodies"][0][key] for key in ("y", "angle", "w")] == [-2, -90, 0.85]


def test_settle_options(game, cli):
    game("a.yaml", FENCE)
    assert cli("settle", "a.yaml", "--max-drift", 60).code == 0
    assert cli("settle", "a.yaml", "--seconds", 0.05, "--format", "json").levels[0]["max_drift"] < 12
    assert {cli("settle", "a.yaml", "--seconds", value).code for value in ("0", "nan", "-1", "1e9")} == {2}


def test_warnings_fail_only_when_strict(game, cli):
    game("a.yaml", SOUND.replace("troll", "Troll"))
    assert (cli("check", "a.yaml").code, cli("check", "a.yaml", "--strict").code) == (0, 1)


@pytest.mark.parametrize(
    "text", [PLANKS, '{"objects": [{"type": "troll", "x": 0, "y": 580}]}', science_birds(block("RectFat", 0, -3.35))]
)
def test_standard_input(game, cli, text):
    (level,) = cli("overlaps", "-", "--format", "json", stdin=text).levels
    assert (level["path"], [finding["rule"] for finding in level["findings"]]) == ("<stdin>", ["overlap"])


def test_which_files_are_levels(game, cli):
    for name in ("maps/b.yml", "maps/deep/a.yaml", "maps/.hidden/c.yaml", "maps/notes.txt", "levels/d.yaml"):
        game(name, SOUND)
    game("maps/scalesling.yaml", "")
    game("maps/deep/a.yaml", SOUND).with_name("loop").symlink_to("..")

    def found(*paths):
        return [level["path"] for level in cli("stars", *paths, "--format", "json").levels]

    assert found() == ["levels/d.yaml"]
    assert found("maps/deep/a.yaml", "maps") == ["maps/b.yml", "maps/deep/a.yaml"]
    game("scalesling.yaml", "levels: [maps/*.yml]")
    assert found() == ["maps/b.yml"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["check"], "no level found"),
        (["check", "empty"], "no level found"),
        (["check", "gone.yaml"], "gone.yaml: no such file"),
        (["check", "a.yaml", "--config", "gone.yaml"], "no such config"),
        (["check", "a.yaml", "--config", "bad.yaml"], "bad.yaml:2:1: unknown key `limts`"),
        (["check", "a.yaml", "--preset", "science-bird"], "did you mean `science-birds`"),
        (["check", "a.yaml", "--jobs", "0"], "--jobs"),
        (["explain", "overlaps"], "did you mean `overlap`"),
        (["schema", "levle"], "did you mean `level`"),
    ],
)
def test_a_wrong_run_is_exit_2(game, cli, arguments, said):
    game("a.yaml", SOUND)
    game("empty/notes.txt", "")
    game("bad.yaml", "\nlimts: {}")
    outcome = cli(*arguments)
    assert (outcome.code, outcome.out) == (2, "")
    assert said in outcome.err


def test_an_internal_error_is_exit_2_and_names_the_level(game, cli, monkeypatch):
    game("a.yaml", SOUND)
    monkeypatch.setattr(checking, "run_rules", lambda *arguments: 1 / 0)
    outcome = cli("check", "a.yaml")
    assert outcome.code == 2
    assert "internal error on a.yaml" in outcome.err


@pytest.mark.parametrize("command", COMMANDS)
def test_text_from_a_level_stays_text(game, cli, monkeypatch, command):
    name = "[/b] :100: \x1b[31m\n::error::x\ud800"
    game("a.json", json.dumps({"name": name, "objects": [box(name, 400, 585), box("b", 700, 500)]}))
    plain = cli(command, "a.json").out
    assert "[/b] :100: \\x1b[31m\\n::error::x" in plain
    assert "\x1b" not in plain
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "[/b] :100: \\x1b[31m\\n::error::x" in cli(command, "a.json").out


def test_output_is_the_same_whatever_the_order_the_workers_or_the_hash_seed():
    files = sorted(map(str, (ROOT / "examples/before").glob("0*.yaml")))

    def output(paths, jobs, seed):
        command = [sys.executable, "-m", "scalesling_tools", "check", "--format", "json", "--jobs", jobs, *paths]
        return subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONHASHSEED": seed}).stdout

    first = output(files, "1", "1")
    assert len(json.loads(first)["levels"]) == len(files)
    assert output(files[::-1], "3", "2") == first


def die_on_c(target):
    return os._exit(9) if target.path == "c.yaml" else target.path


def test_a_worker_that_dies_costs_only_its_own_level(game):
    for name in "abcde":
        game(f"{name}.yaml", SOUND)
    results = results_for(find_targets(LevelSearch(["."])), die_on_c, lambda target: "died", 2)
    assert list(results) == ["a.yaml", "b.yaml", "died", "d.yaml", "e.yaml"]


def test_explain_and_version(cli):
    assert "39 px beyond the support" in cli("explain", "unsupported").out
    assert "stars-stale" in cli("explain").out
    assert cli("--version").out == cli("check", "--version").out == "scalesling 0.2.0\n"

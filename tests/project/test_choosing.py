"""`--level` and `FILE#NAME`, and what a change affects besides a level's own files."""

import json
import sys
from pathlib import Path

import pytest

from tests.game.games import PYMUNK
from tests.repositories import git
from tests.scenes import SOUND, box

CONFIG = "mapping: {level: 'levels.*', ground: 600, list: objects, id: $id, type: $type, x: $x, y: $y, w: $w, h: $h}"
PACK = {"levels": {name: {"objects": [box("a", 400, y)]} for name, y in (("one", 580), ("two", 585), ("three", 586))}}


@pytest.fixture
def pack(game):
    game("scalesling.yaml", CONFIG)
    return game("pack.json", json.dumps(PACK))


def names(result):
    return [level["name"].removeprefix("levels.") for level in result.levels]


@pytest.mark.parametrize("command", ["check", "overlaps", "supports", "settle", "stars", "bodies"])
def test_every_command_takes_a_level_by_name(cli, pack, command):
    assert names(cli(command, "pack.json#two", "--format", "json")) == ["two"]
    assert names(cli(command, "pack.json", "--level", "three", "--level", "one", "--format", "json")) == [
        "one",
        "three",
    ]
    assert len(names(cli(command, "pack.json", "pack.json#two", "--format", "json"))) == 3


def test_a_name_that_matches_nothing_is_refused(cli, pack):
    for words in (["pack.json#twoo"], ["pack.json", "--level", "one", "--level", "twoo"]):
        result = cli("check", *words)
        assert (result.code, "did you mean `two`?" in result.err) == (2, True)


def test_a_file_of_one_level_goes_by_its_stem_or_its_name(cli, game):
    game("levels/a.yaml", f"name: Hut\n{SOUND}")
    game("levels/b#1.yaml", SOUND)
    for words, path in ((["--level", "a"], "a"), (["--level", "Hut"], "a"), (["levels/b#1.yaml"], "b#1")):
        assert [level["path"] for level in cli("check", *words, "--format", "json").levels] == [f"levels/{path}.yaml"]


def test_fix_changes_only_the_level_that_was_named(cli, pack):
    assert cli("fix", "pack.json#two").code == 0
    assert [level["objects"][0]["y"] for level in json.loads(pack.read_text())["levels"].values()] == [580, 580, 586]


def test_a_baseline_keeps_the_levels_that_were_not_named(cli, pack):
    cli("check", "pack.json", "--write-baseline", "known.json")
    assert cli("check", "pack.json#two", "--baseline", "known.json")[::2] == (0, "")
    assert cli("check", "pack.json#two", "--write-baseline", "known.json").code == 2


def test_a_dump_or_a_shot_is_for_one_level(cli, game, pack):
    game("dump.json", json.dumps({"bodies": [{"id": "a", "x": 400, "y": 580, "w": 40, "h": 40}]}))
    for words in (["bodies", "--against", "dump.json"], ["solve", "--play", "30@900"]):
        result = cli(*words, "pack.json")
        assert (result.code, "--level" in result.err) == (2, True)
    assert cli("bodies", "--against", "dump.json", "pack.json#one").code == 0


def committed():
    for words in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "first"]):
        git(*words)


def test_under_an_engine_a_level_depends_on_the_lock_file(cli, game):
    game("levels/a.yaml", SOUND)
    game("scalesling.yaml", "engine: chipmunk")
    committed()
    game("README.md", "")
    assert "nothing to check" in cli("check", "--changed-since", "HEAD").out
    game("package-lock.json", "{}")
    assert "Checked 1 level" in cli("check", "--changed-since", "HEAD").out
    assert "Checked 1 level" in cli("check", "--only-levels", "package-lock.json").out


def test_a_running_game_depends_on_its_code_and_takes_a_level_by_name(cli, game):
    game("main.py", PYMUNK)
    run = {"python": "main.py", "program": sys.executable, "levels": 3, "enter": "load($level)"}
    game("scalesling.yaml", json.dumps({"run": run}))
    committed()
    game("README.md", "")
    assert "nothing to check" in cli("check", "--run", "--changed-since", "HEAD").out
    Path("main.py").write_text(f"{PYMUNK}\n")
    assert names(cli("check", "--run", "--changed-since", "HEAD", "--level", "2", "--format", "json")) == ["2"]
    assert names(cli("check", "--run", "main.py#3", "--format", "json")) == ["3"]

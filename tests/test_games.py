"""The example mappings, on the files of the games that they are for."""

import json
import math
import re
import shutil
from collections import Counter
from pathlib import Path

import jsonschema
import pytest
import yaml

from tests.scenes import ROOT, shipped_schema

MAPPINGS = sorted((ROOT / "examples/games").glob("*.yaml"))
each_game = pytest.mark.parametrize("mapping", MAPPINGS, ids=lambda path: path.stem)


@pytest.fixture
def on(shared, cli):
    def run(name, *arguments, folder=None):
        config = ROOT / f"examples/games/{name}.yaml"
        return cli(*arguments, folder or shared / "games" / name, "--config", config, "--format", "json").levels

    return run


def rules(level):
    return Counter(finding["rule"] for finding in level["findings"] if finding["severity"] == "error")


@each_game
def test_every_body_is_reproduced(mapping, on, shared):
    expected = json.loads((shared / "games" / mapping.stem / "expected.json").read_text())
    levels = {level["path"].partition(f"{mapping.stem}/")[2]: level for level in on(mapping.stem, "bodies")}
    assert levels.keys() == expected.keys()
    for name, wanted in expected.items():
        assert (levels[name]["ground"], levels[name]["findings"]) == (wanted["ground"], [])
        for body, truth in zip(levels[name]["bodies"], wanted["bodies"], strict=True):
            assert math.remainder(body["angle"] - truth["angle"], 360) == pytest.approx(0, abs=1e-4)
            keys = ["type", "static", "x", "y", *(() if "vertices" in truth else truth.keys() & set("whr"))]
            assert {key: body[key] for key in keys} == pytest.approx({key: truth[key] for key in keys}, abs=1e-4)
            for corner in truth.get("vertices", ()):
                assert min(math.dist(corner, found) for found in body["vertices"]) < 1e-4


@each_game
def test_the_mapping_is_short_and_fits_the_schema(mapping):
    assert len(mapping.read_text().partition("\ntypes:")[0].splitlines()) <= 30
    as_json = json.loads(json.dumps(yaml.safe_load(mapping.read_text())))
    jsonschema.validate(as_json, shipped_schema("config"))


@each_game
def test_fix_changes_only_the_numbers_that_it_reports(mapping, on, shared, game):
    original = shared / "games" / mapping.stem
    shutil.copytree(original, "copy", copy_function=shutil.copyfile)
    for folder in (Path("copy"), *Path("copy").glob("*/")):
        folder.chmod(0o755)
    levels = on(mapping.stem, "check")
    for before in (levels[0], *levels[2:][-2:]):
        (after,) = on(mapping.stem, "fix", folder=Path("copy", Path(before["path"]).relative_to(original)))
        assert not rules(after) - rules(before)
        old, new = (re.split(rb"(-?\d+(?:\.\d+)?)", Path(level["path"]).read_bytes()) for level in (before, after))
        changed = [f"{a.decode()} -> {b.decode()}" for a, b in zip(old, new, strict=True) if a != b]
        reported = re.findall(r"[xy] (\S+ -> [^,)]+)", " ".join(c["message"] for c in after["fixes"]["changes"]))
        assert sorted(changed) == sorted(reported)


def test_known_verdicts(on):
    assert all(rules(level) == {"stars-unreachable": 1} for level in on("sling-critter", "stars"))
    assert not any(map(rules, on("lvl-birds", "stars")))
    assert [bool(rules(level)) for level in on("angry-sparty", "overlaps")] == [False, False, False, True]

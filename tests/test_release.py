"""What was written for a release still works. Its own code, taken from git, gives the answers."""

import doctest
import json
import os
import re
import subprocess
import sys

import jsonschema
import pytest
import yaml

from scalesling_tools.model.source import Source
from scalesling_tools.rules.configs import config_from
from tests.repositories import git
from tests.scenes import ROOT

pytestmark = pytest.mark.slow

RELEASES = ["eadff45", "b2e09f8", "b46ccaa"]
LEVELS = ["levels/03-watchtower.yaml", "examples/before", "examples/joints"]


@pytest.fixture(scope="module", params=RELEASES)
def release(tmp_path_factory, request):
    folder = tmp_path_factory.mktemp("release")
    if git("archive", "-o", folder / "all.tar", request.param, cwd=ROOT, check=False).returncode:
        pytest.skip(f"this clone does not have the release, {request.param}")
    subprocess.run(["tar", "xf", "all.tar"], cwd=folder, check=True)
    return folder


@pytest.fixture
def old(release, monkeypatch):
    monkeypatch.chdir(release)
    command, environment = [sys.executable, "-m", "scalesling_tools"], os.environ | {"PYTHONPATH": str(release)}
    return lambda *words: subprocess.run([*command, *words], env=environment, capture_output=True, text=True)


def errors(level):
    return {(finding["rule"], finding["line"]) for finding in level["findings"] if finding["severity"] == "error"}


@pytest.mark.parametrize("command", ["check", "overlaps", "supports", "settle", "stars", "bodies", "fix --diff"])
def test_its_examples_get_the_same_verdicts_under_the_same_keys(old, cli, release, command):
    words = [*command.split(), *LEVELS, "--format", "json"]
    before, now = old(*words), cli(*words)
    assert now.code == before.returncode
    jsonschema.validate(json.loads(now.out), json.loads((release / "schemas/report.schema.json").read_text()))
    for was, level in zip(json.loads(before.stdout)["levels"], now.levels, strict=True):
        assert was.keys() <= level.keys()
        assert [level[key] for key in ("path", "name", "total_points")] == [
            was[key] for key in ("path", "name", "total_points")
        ]
        assert {rule for rule, _ in errors(level)} == {rule for rule, _ in errors(was)}, level["path"]


def test_its_baseline_still_excuses_everything(old, cli):
    assert old("check", *LEVELS, "--write-baseline", "known.json").returncode == 0
    assert cli("check", *LEVELS, "--baseline", "known.json", "--strict").code == 0


def test_its_baseline_still_excuses_what_it_said_about_files(old, cli, release):
    text = '{"objects": [{"type": "Wood", "x": "400", "y": 580, "w": 40, "h": 40, "angel": 0},]}'
    (release / "odd.json").write_text(text)
    (release / "broken.yaml").write_text("objects:\n  - {type: wood, x: 1, x: 2}")
    assert old("check", "odd.json", "broken.yaml", "--write-baseline", "files.json").returncode == 0
    assert cli("check", "odd.json", "broken.yaml", "--strict").code == 1
    assert cli("check", "odd.json", "broken.yaml", "--baseline", "files.json", "--strict").code == 0


def test_its_configs_still_open(release):
    texts = [path.read_text() for path in release.glob("examples/games/*.yaml")]
    for page in (release / f"docs/{name}.md" for name in ("config", "mapping", "your-game", "engine")):
        texts += re.findall(r"```yaml\n(.*?)```", page.read_text(), re.DOTALL) if page.exists() else []
    assert len(texts) > 10
    for text in texts:
        assert config_from(Source("scalesling.yaml", text)).values.keys() == yaml.safe_load(text).keys()


def test_its_flags_are_all_still_there(old, cli):
    commands = re.findall(r"^  ([a-z]+) ", old("--help").stdout.partition("--help")[2], re.MULTILINE)
    assert len(commands) >= 12
    for command in commands:
        was, now = (
            set(re.findall(r"--[a-z-]+[a-z]", text))
            for text in (old(command, "--help").stdout, cli(command, "--help").out)
        )
        assert was <= now, command


def test_its_api_examples_still_run(old, release):
    result = doctest.testfile(str(release / "docs/python-api.md"), module_relative=False)
    assert (result.failed, result.attempted > 0) == (0, True)

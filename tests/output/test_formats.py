import json
import re
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest

from tests.scenes import FENCE, PLANKS, SOUND, box

HOSTILE = "::error::x\n::add-mask::y ##[error]z %0A <b>&]]> \x1b[31m [a](b) | `c`"
ANNOTATION = re.compile(
    r"::(error|warning) file=([^,:]*),line=(\d+),endLine=\3,col=\d+,endColumn=\d+,title=scalesling ([a-z-]+)::.+"
)


@pytest.fixture
def levels(game):
    game(".git/HEAD", "")
    game("levels/a warned.yaml", SOUND.replace("troll", "Troll"))
    game("levels/b,fence.yaml", FENCE)
    game("levels/hostile.json", json.dumps({"name": HOSTILE, "objects": [box(HOSTILE, 400, 585), box("b", 900, 589)]}))
    game("levels/sound.yaml", SOUND)


def expected(cli):
    return [
        (level["path"], f["line"], f["rule"])
        for level in cli("check", "--format", "json").levels
        for f in level["findings"]
    ]


def test_github(levels, cli, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    Path("summary.md").write_text("earlier\n")
    outcome = cli("check", "--format", "github")
    marks = [ANNOTATION.fullmatch(line) for line in outcome.out.splitlines() if line.lstrip().startswith("::")]
    assert sorted((mark[2].replace("%2C", ","), int(mark[3]), mark[4]) for mark in marks) == sorted(expected(cli))
    assert [mark[4] for mark in marks] == ["overlap", "overlap", "unsupported", "drift", "nonstandard-file"]
    assert "9 px" in marks[0][0]
    assert (outcome.code, "Checked 4 levels" in outcome.out) == (1, True)

    summary = Path("summary.md").read_text()
    assert summary.startswith("earlier\n### scalesling")
    assert [line.count("|") for line in summary.splitlines() if line.startswith("|")] == [5] * 7
    assert not re.search(r"<b>|\]\(|`c`", summary)


@pytest.mark.parametrize("command", ["check", "settle"])
@pytest.mark.parametrize("form", ["text", "json", "github", "sarif", "junit", "gitlab"])
def test_no_format_lets_a_name_act(levels, game, cli, command, form):
    game("levels/falling.json", json.dumps({"objects": [box(HOSTILE, 400, 500)]}))
    code, out, _ = cli(command, "--format", form)
    assert (code, "add-mask" in out) == (1, True)
    assert not re.search(r"\x1b|##\[|^\s*::(?!(error|warning) file=)", out, re.MULTILINE)


def test_sarif(levels, cli, shared, monkeypatch):
    wanted = expected(cli)
    monkeypatch.chdir("levels")
    assert cli("check", ".", "--format", "sarif", "--output", "../out/a.sarif")[:2] == (1, "")
    log = json.loads(Path("../out/a.sarif").read_text())
    jsonschema.validate(log, json.loads((shared / "sarif-schema-2.1.0.json").read_text()))
    (run,) = log["runs"]
    rules = run["tool"]["driver"]["rules"]
    assert all(0 < len(rule[key]["text"]) <= 1024 for rule in rules for key in ("shortDescription", "fullDescription"))
    assert (run["columnKind"], all(rule["help"]["text"] for rule in rules)) == ("unicodeCodePoints", True)
    found = []
    for result in run["results"]:
        place = result["locations"][0]["physicalLocation"]
        assert place["region"]["endColumn"] > place["region"]["startColumn"]
        assert rules[result["ruleIndex"]]["id"] == result["ruleId"]
        found.append((place["artifactLocation"]["uri"], place["region"]["startLine"], result["ruleId"]))
    assert found == [(path.replace(" ", "%20").replace(",", "%2C"), *rest) for path, *rest in wanted]


def test_junit(levels, cli):
    root = ElementTree.fromstring(cli("check", "--format", "junit").out)
    names = [case.get("name") for case in root.iter("testcase")]
    assert (root.get("tests"), root.get("failures"), len(set(names))) == ("6", "4", 6)
    assert "<b>&]]>" in root.find(".//failure[@type='overlap']").text
    assert ElementTree.fromstring(cli("check", "--format", "junit", "--strict").out).get("failures") == "5"


def test_gitlab(levels, cli):
    items = json.loads(cli("check", "--format", "gitlab").out)
    assert [(i["location"]["path"], i["location"]["lines"]["begin"], i["check_name"]) for i in items] == expected(cli)
    assert (len({item["fingerprint"] for item in items}), items[0]["severity"]) == (5, "minor")


def test_a_gitlab_fingerprint_survives_insertions(game, cli):
    nameless = re.sub(r"id: \w, ", "", PLANKS)
    prints = []
    for text in (nameless, nameless.replace("objects:\n", SOUND)):
        game("a.yaml", text)
        prints.append([item["fingerprint"] for item in json.loads(cli("check", "a.yaml", "--format", "gitlab").out)])
    assert prints[0] == prints[1] != []


def test_an_output_file_is_no_level_and_a_bad_one_is_exit_2(game, cli):
    game("levels/a.yaml", SOUND)
    assert [cli("check", "--format", "json", "-o", "levels/out.json").code for _ in range(2)] == [0, 0]
    assert cli("check", "levels/a.yaml", "-o", "levels/a.yaml/out").code == 2
    assert cli("check", "levels/a.yaml", "-o", "levels/a.yaml").code == 2
    assert Path("levels/a.yaml").read_text() == SOUND


def test_a_junit_case_keeps_its_name_when_lines_move(game, cli):
    names = []
    for text in (FENCE, "# a\n# b\n" + FENCE):
        game("a.yaml", text)
        root = ElementTree.fromstring(cli("check", "a.yaml", "--format", "junit").out)
        names.append([case.get("name") for case in root.iter("testcase")])
    assert names == [["a.yaml unsupported: beam", "a.yaml drift"]] * 2

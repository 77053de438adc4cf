"""The sample game, the broken examples, the schemas and the docs."""

import doctest
import json
import re
from collections import Counter

import jsonschema
import pytest
import yaml

import scalesling_tools
from scalesling_tools import api, check_level, load_level
from scalesling_tools.output.manual import rule_reference
from scalesling_tools.output.schemas import SCHEMAS, render_schema
from tests.config.test_config import EVERY_KEY
from tests.regenerate import report_schema
from tests.scenes import FENCE, ROOT, shipped_schema

LEVELS = sorted((ROOT / "levels").glob("[0-9]*.yaml"))
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def validator(name):
    return jsonschema.Draft202012Validator(json.loads(render_schema(name)))


def test_the_sample_game_passes_with_stars_by_the_formula():
    assert len(LEVELS) == 24
    for path in LEVELS:
        level = load_level(path)
        assert check_level(level).findings == (), path
        assert level.stars, path
        validator("level").validate(yaml.safe_load(path.read_text()))


def test_the_broken_examples_have_the_faults_that_the_docs_name():
    reports = [check_level(load_level(ROOT / "examples/before" / path.name)) for path in LEVELS]
    levels_with = Counter(rule for report in reports for rule in {finding.rule for finding in report.findings})
    depths = [finding.data["depth"] for report in reports for finding in report.findings if finding.rule == "overlap"]
    assert (len(depths), levels_with["overlap"], min(depths), max(depths)) == (24, 16, 3, 11)
    assert (levels_with["unsupported"], levels_with["drift"]) == (5, 5 + 1)
    assert levels_with["stars-unreachable"] + levels_with["stars-stale"] == 6


@pytest.mark.parametrize("name", SCHEMAS)
def test_the_schema_files_are_current(name):
    assert (ROOT / f"schemas/{name}.schema.json").read_text() == render_schema(name), "see docs/development.md"
    jsonschema.Draft202012Validator.check_schema(json.loads(render_schema(name)))


def test_the_schemas_accept_and_refuse_what_the_readers_do():
    presets = [path.read_text() for path in (ROOT / "scalesling_tools/config/presets").glob("*.yaml")]
    assert len(presets) == 3
    assert all(validator("config").is_valid(yaml.safe_load(text)) for text in [EVERY_KEY, *presets])
    assert not validator("config").is_valid({"limts": {}})
    for old, new in (("w: 16", "w: 0"), ("x: 400, ", ""), ("h: 48", "h: 48, r: 3")):
        assert not validator("level").is_valid(yaml.safe_load(FENCE.replace(old, new)))


def test_the_rule_reference_is_current():
    assert (ROOT / "docs/rules.md").read_text() == rule_reference(), "see docs/development.md"


def test_the_api_examples_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    page = ROOT / "docs/python-api.md"
    for result in (doctest.testmod(api), doctest.testfile(str(page), module_relative=False)):
        assert (result.failed, result.attempted > 0) == (0, True)
    assert all(f"`{name}" in page.read_text() for name in scalesling_tools.__all__)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
    for target, anchor in re.findall(r"\]\(([\w.-]*)#([^)]+)", page.read_text()):
        headings = re.findall(r"^#+ (.*)", (page.parent / (target or page.name)).read_text(), re.MULTILINE)
        assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_schema_of_the_report_is_that_of_its_types():
    assert shipped_schema("report") == json.loads(json.dumps(report_schema()))

"""Public games' scenes against what their engines build, and damaged scenes."""

import json
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from scalesling_tools.files.reads import forget_searches
from scalesling_tools.model.source import Source
from scalesling_tools.readers.loader import Loader
from scalesling_tools.rules.configs import NO_CONFIG
from tests.editors import game_object, godot_level, godot_project, node, placed, unity_level, unity_project, xy
from tests.scenes import ROOT
from tests.test_fuzz import damaged, survives

GAMES = [
    *(f"godot/{name}" for name in ("angry-aliens", "kind-birds", "mad-rabbits", "piggy-b", "symphony")),
    *(f"unity/{name}" for name in ("artur-birds", "birds-style", "fly-go-fight", "my-angry-bird", "slava-birds")),
]


@pytest.mark.parametrize("name", GAMES)
def test_every_body_is_where_the_engine_builds_it(cli, shared, monkeypatch, name):
    monkeypatch.chdir(shared / "scenes" / name)
    expected = json.loads(Path("expected.json").read_text())
    for level in cli("bodies", *expected, "--format", "json").levels:
        assert len(level["bodies"]) == len(expected[level["path"]]["bodies"])
        for body in expected[level["path"]]["bodies"]:
            left, top, right, bottom = body["bbox"]
            near = pytest.approx(body["bbox"], abs=0.02 * max(right - left, bottom - top))
            assert any(found["bbox"] == near and found["static"] == body["static"] for found in level["bodies"]), body


def test_levels_that_only_drop_or_shift_pass(cli, shared):
    rows = [line.split("\t") for line in (shared / "scenes/levels.tsv").read_text().splitlines()]
    paths = [shared.joinpath("scenes", *row[:3]) for row in rows if row[-1] == "drops or shifts"]
    levels = cli("check", *paths, "--format", "json").levels
    assert len(levels) == 16
    # A pig there starts six units up in the air.
    assert [Path(level["path"]).name for level in levels if level["outcome"] == "collapses"] == ["GameLevel3.unity"]


@pytest.mark.parametrize("engine", ["godot", "unity"])
def test_the_example_projects_settle_and_can_be_put_at_rest(cli, tmp_path, monkeypatch, engine):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples" / engine, tmp_path / engine))
    assert [level["outcome"] for level in cli("check", "--format", "json").levels] == ["settles"]
    assert cli("fix", "--settle").code == cli("check", "--profile", "exact", "--strict").code == 0


SCENES = {
    "a.tscn": godot_level(
        node("A", instance=1, position=(100, 585), rotation=0.1, mass=2, meta='{"a": [1, &"b"]}'),
        node("P", "CollisionPolygon2D", "A", polygon="PackedVector2Array(0, 0, 30, 0, 9, -9, 0, -30)"),
        node("Pin", "PinJoint2D", node_a='NodePath("../A")', node_b='NodePath("../Floor")'),
    ),
    "Assets/a.unity": unity_level(
        placed(100, "Crate", "A", 0, 0.4),
        game_object(10, "B", 3, 0.6, 4, Rigidbody2D={"m_Mass": 1}, CapsuleCollider2D={"m_Size": xy(2, 1)}),
    ),
}


@pytest.mark.parametrize("name", SCENES)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data())
def test_damaged_scenes(game, name, data):
    (godot_project if name.endswith("tscn") else unity_project)(game)
    forget_searches()
    survives(Loader(NO_CONFIG, limits={"seconds": 0.2}), Source(name, data.draw(damaged(SCENES[name]))))

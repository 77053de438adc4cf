"""What an editor leaves behind costs a level nothing."""

import pytest

from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.readers.scenes.outlines import filled
from scalesling_tools.readers.scenes.projects import MissingError
from tests.editors import godot_level, godot_project, node, placed, unity_fort, unity_level, unity_project


def test_a_sliver_that_crosses_an_outline_is_left_out_and_a_real_crossing_is_not_read():
    with_loop = [(0, 0), (100, 0), (100, 100), (1, 100), (-1, 101), (-1, 99), (0, 101)]
    assert sum(figure_of(part.shape).area for part in filled([with_loop])) == pytest.approx(10_000, rel=0.01)
    with pytest.raises(MissingError, match="crosses itself"):
        filled([[(0, 0), (9, 9), (9, 0), (0, 9)]])


def test_the_state_of_godots_inspector_is_no_property(cli, game):
    godot_project(game)
    game("level.tscn", godot_level(node("Crate", instance=1, position=(100, 580), _sections_unfolded='["Transform"]')))
    assert cli("check", "level.tscn", "--format", "json").levels[0]["findings"] == []


def test_unitys_backups_are_no_levels(cli, game):
    unity_project(game)
    for name in ("Assets/Level.unity", "Assets/_Recovery/0.unity"):
        unity_fort(
            game, [{"id": f"a{x}", "type": "wood", "x": x, "y": 580, "w": 40, "h": 40} for x in (0, 90)], name=name
        )
    assert [level["path"] for level in cli("check", "--format", "json").levels] == ["Assets/Level.unity"]


def test_a_project_with_no_meta_files_is_told_so(cli, game):
    game("ProjectSettings/ProjectVersion.txt", "m_EditorVersion: 2022.3.0f1")
    game("Assets/Level1.unity", unity_level(placed(500, "Crate", "A", 0, 1), placed(600, "Pig", "B", 2, 1)))
    assert cli("check").out.count("the project has no .meta files") == 1

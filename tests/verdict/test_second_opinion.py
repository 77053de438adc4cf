"""A collapse that statics does not prove is an error only if it happens every time."""

import pytest

from scalesling_tools.physics.inspection import second_opinion
from tests.editors import game_object, unity_level, unity_project, xy

SCENE = "Assets/Level.unity"
WEDGE = [(-0.5, -0.4), (0.5, -0.4), (0.5, -0.25), (0.06, 0.5), (-0.06, 0.5), (-0.5, -0.25)]


def wedges_beside_boxes(game):
    """Two stacks that touch, and drop 0.1 together. Our solver topples the wedges, and Box2D does not."""
    unity_project(game)
    points = "".join(f"\n    {'-' if not rank else ' '} - {xy(*point)}" for rank, point in enumerate(WEDGE))
    wedge, box = (
        {"PolygonCollider2D": {"m_Points": f"\n    m_Paths:{points}"}},
        {"BoxCollider2D": {"m_Size": xy(1, 0.9)}},
    )
    pieces = []
    for floor in range(3):
        pieces.append(game_object(10 + 20 * floor, f"Wedge{floor}", 0, 0.52 + 0.9 * floor, Rigidbody2D={}, **wedge))
        pieces.append(game_object(20 + 20 * floor, f"Box{floor}", 1, 0.57 + 0.9 * floor, Rigidbody2D={}, **box))
    game(SCENE, unity_level(*pieces))


def test_box2d_decides_for_unity(cli, game):
    pytest.importorskip("Box2D")
    wedges_beside_boxes(game)
    (level,) = cli("check", "--format", "json").levels
    assert (level["outcome"], level["confirmed_in"], level["findings"]) == ("stands", "box2d", [])
    assert level["peak_drift"] < 0.2
    assert "decided by Box2D" in cli("check").out


def test_without_box2d_it_only_sometimes_falls(cli, game, monkeypatch):
    monkeypatch.setattr(second_opinion, "find_spec", lambda name: None)
    wedges_beside_boxes(game)
    (level,) = cli("check", "--format", "json").levels
    (finding,) = level["findings"]
    assert (finding["rule"], finding["severity"], level["confirmed_in"]) == ("sometimes-falls", "warning", "model")
    assert 0 < finding["data"]["falls"] < finding["data"]["runs"]
    assert "our simulation" in finding["message"]


@pytest.mark.parametrize("has_box2d", [True, False])
def test_a_landing_that_always_topples_stays_an_error(cli, game, monkeypatch, has_box2d):
    if has_box2d:
        pytest.importorskip("Box2D")
    else:
        monkeypatch.setattr(second_opinion, "find_spec", lambda name: None)
    unity_project(game)
    pole = game_object(10, "Pole", 0, 1.2, degrees=20, Rigidbody2D={}, BoxCollider2D={"m_Size": xy(0.3, 3)})
    game(SCENE, unity_level(pole))
    (level,) = cli("check", "--format", "json").levels
    drift = next(finding for finding in level["findings"] if finding["rule"] == "drift")
    assert (level["outcome"], drift["severity"]) == ("collapses", "error")
    assert ("20 of 20 orders of creation in Box2D" if has_box2d else "7 of 7 runs of our simulation") in drift[
        "message"
    ]

"""Unity's components, against its documentation and closed forms."""

import math

import pytest

from tests.editors import (
    game_object,
    unity_level,
    unity_project,
    xy,
)

BOX = {"m_Size": xy(1, 1)}


@pytest.fixture
def judged(cli, game):
    def judge(*things, command="check"):
        unity_project(game)
        game("Assets/Level.unity", unity_level(*things))
        return cli(command, "Assets/Level.unity", "--format", "json").levels[0]

    return judge


@pytest.mark.parametrize(
    ("mode", "size", "border", "pivot", "left", "right"),
    [
        (2, 2, 0, 0.5, -5, 5),
        (2, 2, 0, 0, 0, 10),
        (1, 1, 0, 0.5, -2.5, 2.5),
        (1, 1.5, 0.5, 0.5, -4.75, 4.75),
        (0, 2, 0, 0.5, -1, 1),
    ],
)
def test_auto_tiling(judged, mode, size, border, pivot, left, right):
    tiling = (
        f"\n    border: {{x: {border}, y: 0, z: {border}, w: 0}}\n    pivot: {xy(pivot, 0.5)}\n    oldSize: {xy(2, 1)}"
    )
    collider = {
        "m_Size": xy(size, 1),
        "m_Offset": xy(1 - 2 * pivot, 0),
        "m_AutoTiling": 1,
        "m_SpriteTilingProperty": tiling,
    }
    ledge = game_object(
        10, "Ledge", 0, 5, BoxCollider2D=collider, SpriteRenderer={"m_DrawMode": mode, "m_Size": xy(10, 1)}
    )
    assert judged(ledge, command="bodies")["bodies"][1]["bbox"][::2] == pytest.approx([left, right])


def test_a_composites_paths_are_not_scaled_again(judged):
    paths = "\n    m_Paths:\n    - - " + "\n      - ".join(xy(*corner) for corner in ((-2, 0), (2, 0), (2, 1), (-2, 1)))
    ledge = game_object(
        10, "Ledge", 0, 5, scale=(2, 3), CompositeCollider2D={"m_GeometryType": 1, "m_CompositePaths": paths}
    )
    assert judged(ledge, command="bodies")["bodies"][1]["bbox"] == pytest.approx([-2, -6, 2, -5])


def test_a_spring_sags_by_gravity_over_its_rate_squared(judged):
    spring = {"m_ConnectedAnchor": xy(0, 9), "m_AutoConfigureDistance": 1, "m_Frequency": 1, "m_DampingRatio": 1}
    level = judged(game_object(10, "Lamp", 0, 5, Rigidbody2D={"m_Mass": 3}, BoxCollider2D=BOX, SpringJoint2D=spring))
    assert level["max_drift"] == pytest.approx(9.81 / math.tau**2, rel=0.02)


@pytest.mark.parametrize(
    ("rigid", "more", "falls"),
    [
        ({"m_Constraints": 2}, {}, False),
        ({"m_Constraints": 1}, {}, True),
        ({}, {"SliderJoint2D": {"m_Angle": 0, "m_AutoConfigureConnectedAnchor": 1}}, False),
        ({}, {"SliderJoint2D": {"m_Angle": 90, "m_AutoConfigureConnectedAnchor": 1}}, True),
        ({}, {"FixedJoint2D": {"m_AutoConfigureConnectedAnchor": 1, "m_BreakForce": 1, "m_BreakAction": 0}}, False),
    ],
)
def test_what_holds_a_crate_in_the_air(judged, rigid, more, falls):
    level = judged(game_object(10, "A", 0, 9, Rigidbody2D=rigid, BoxCollider2D=BOX, **more))
    assert (level["outcome"], bool(level["findings"])) == (("collapses", True) if falls else ("stands", False))


@pytest.mark.parametrize(("own", "other", "meets"), [(0, 1, False), (1, 0, True), (0, 0, False)])
def test_of_two_layer_overrides_the_higher_priority_decides(judged, own, other, meets):
    def layers(key, priority):
        return BOX | {f"m_{key}Layers": "\n    m_Bits: 1", "m_LayerOverridePriority": priority}

    crate = game_object(10, "A", 0, 9.015, Rigidbody2D={}, BoxCollider2D=layers("Include", own))
    level = judged(crate, game_object(20, "Ledge", 0, 8, BoxCollider2D=layers("Exclude", other)))
    assert (level["outcome"] == "stands") == meets


@pytest.mark.parametrize(("value", "is_read"), [(0, True), (1, False)])
def test_a_newer_versions_property_is_unread_once_it_is_set(judged, value, is_read):
    level = judged(game_object(10, "A", 0, 0.515, Rigidbody2D={"m_Novelty": value}, BoxCollider2D=BOX))
    assert any("`m_Novelty` is not modelled" in finding["message"] for finding in level["findings"]) != is_read

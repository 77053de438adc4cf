"""`fix` gives a span in a scene its missing post, as another instance of the one that it has."""

from pathlib import Path

import pytest

from tests.editors import (
    add_prefab,
    body,
    document,
    game_object,
    godot,
    godot_level,
    godot_project,
    guid,
    in_godot,
    node,
    placed,
    rectangle,
    unity_level,
    unity_project,
    uses,
    xy,
)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_in_godot(cli, game, newline):
    godot_project(game, form=2)
    game("post.tscn", godot(rectangle(1, 16, 48), body("Post", 1, parent=None), form=2))
    sections = [
        node("Post", instance=2, position=(400, 576)),
        node("Flag", "Sprite", "Post"),
        body("Beam", 3, position=(447, 544)),
        '[connection signal="ready" from="Post" to="." method="show"]\n',
    ]
    text = godot_level(*sections, before=[uses(2, "post.tscn"), rectangle(3, 130, 16)], form=2)
    game("level.tscn", text.replace("\n", newline))
    assert "added Post-2" in cli("fix").out
    assert cli("check", "--strict").code == 0
    fixed = Path("level.tscn").read_bytes().decode()
    assert fixed.count(newline) == fixed.count("\n")
    for added in ('name="Post-2" parent="." instance=ExtResource(2)', 'parent="Post-2"', 'from="Post-2"'):
        assert fixed.count(added) == 1
    poses = in_godot("level.tscn")
    assert poses["start"]["Post-2"][:2] == pytest.approx([494, 576])
    assert poses["end"]["Beam"][:2] == pytest.approx([447, 544], abs=2)


def unity_fence(game, *post):
    unity_project(game)
    add_prefab(game, "Post", game_object(10, "Post", Rigidbody2D={}, BoxCollider2D={"m_Size": xy(0.4, 1.2)}))
    beam = game_object(30, "Beam", 1.2, 1.43, Rigidbody2D={}, BoxCollider2D={"m_Size": xy(3.2, 0.4)})
    game("Assets/Level.unity", unity_level(*post, beam))


def test_in_unity_under_a_parent(cli, game):
    fort = game_object(100, "Fort").replace("  m_Father", "  m_Children:\n  - {fileID: 501}\n  m_Father")
    source = f"{{fileID: 11, guid: {guid('Post')}, type: 3}}"
    stub = document("Transform", 501, True, m_CorrespondingSourceObject=source, m_PrefabInstance="{fileID: 500}")
    unity_fence(game, fort, placed(500, "Post", "Post", 0, 0.615, parent=101), stub)
    assert "added Fort/Post-2" in cli("fix").out
    assert cli("check", "--strict").code == 0
    fixed = Path("Assets/Level.unity").read_text()
    assert fixed.count(f"m_SourcePrefab: {{fileID: 100100000, guid: {guid('Post')}") == 2
    assert "  m_Children:\n  - {fileID: 501}\n  - {fileID: 503}\n" in fixed
    assert "--- !u!4 &503 stripped" in fixed
    assert "m_PrefabInstance: {fileID: 502}" in fixed


def test_a_unity_post_that_is_no_instance_is_left_with_the_reason(cli, game):
    unity_fence(game, game_object(10, "Post", 0, 0.615, Rigidbody2D={}, BoxCollider2D={"m_Size": xy(0.4, 1.2)}))
    before = Path("Assets/Level.unity").read_text()
    assert "Post is no instance of a prefab" in cli("fix").out
    assert Path("Assets/Level.unity").read_text() == before

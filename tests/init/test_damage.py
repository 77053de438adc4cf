"""`init` proposes the speeds at which a Unity script hurts and destroys its body."""

import math
from pathlib import Path

import pytest
import yaml

from tests.editors import add_script, game_object, unity_level, unity_project

HANDLER = "void OnCollisionEnter2D(Collision2D c) {\n%s\n}"
SPEED = "c.relativeVelocity.magnitude"


def drafted(cli, game, members, handler, drop=0.0, **saved):
    unity_project(game)
    code = add_script(game, "Frail", members + "\n" + HANDLER % handler) | saved
    pig = game_object(10, "Hog", 0, 0.515 + drop, Rigidbody2D={}, BoxCollider2D={}, MonoBehaviour=code)
    game("Assets/Level.unity", unity_level(pig))
    cli("init")
    return yaml.safe_load(Path("scalesling.yaml").read_text()).get("types", {}).get("Hog")


@pytest.mark.parametrize(
    ("members", "handler", "saved", "expected"),
    [
        ("public float most = 2f;", f"if ({SPEED} > most) Destroy(gameObject);", {}, {"breaks_at": 2}),
        (
            "public float most = 2f;",
            f"if ({SPEED} > most) Destroy(this.gameObject);",
            {"most": 7.5},
            {"breaks_at": 7.5},
        ),
        (
            "public int top = 100; int hp; void Start() { hp = top; }",
            f"hp -= (int)({SPEED}) * 8; if (hp <= 0) Dead();",
            {},
            {"breaks_at": 13, "hurt_at": 1},
        ),
        (
            "float hp = 3; void Hit(float by) { hp -= by; if (hp <= 0) { gameObject.SetActive(false); } }",
            f"float v = {SPEED}; if (v > 0.2f) Hit(v);",
            {},
            {"breaks_at": 3, "hurt_at": 0.2},
        ),
        ("", f'if (c.gameObject.tag == "Bird") Die(); else if ({SPEED} > 9) Die();', {}, {"breaks_at": 9}),
        ("", f'if (c.gameObject.CompareTag("Bird") && {SPEED} > 1) Destroy(gameObject);', {}, None),
        ("", f"if (!Game.started) return; if ({SPEED} > 1) Destroy(gameObject);", {}, None),
        ("", f"if ({SPEED} > 1) Destroy(c.gameObject);", {}, None),
        ("void Loop() { Loop(); Loop(); }", f"Loop(); if ({SPEED} > Other.limit) Destroy(gameObject);", {}, None),
    ],
)
def test_the_speeds_are_those_of_the_script(cli, game, members, handler, saved, expected):
    assert drafted(cli, game, members, handler, **saved) == expected
    assert ("Frail.cs:5" in Path("scalesling.yaml").read_text()) == bool(expected)


@pytest.mark.parametrize(("drop", "rule"), [(0.1, "hurt-at-load"), (0.28, "breaks-at-load")])
def test_a_small_drop_then_hurts_or_destroys_and_fix_closes_it(cli, game, drop, rule):
    drafted(cli, game, "float hp = 2;", f"if ({SPEED} > 1) hp -= {SPEED}; if (hp <= 0) Die();", drop)
    (finding,) = cli("check", "--format", "json").levels[0]["findings"]
    assert (finding["rule"], finding["fixable"]) == (rule, True)
    assert finding["data"]["speed"] == pytest.approx(math.sqrt(2 * 9.81 * drop), rel=0.05)
    assert cli("fix").code == 0
    assert cli("check", "--strict").code == 0

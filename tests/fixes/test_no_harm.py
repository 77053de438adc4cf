"""A repair restores what the author meant, or is declined with the true reason."""

import json
import random

import pytest
import yaml

from tests.scenes import ROOT, block, box, check, fence, fixed, grid_stack, science_birds, troll

TOWER = (ROOT / "levels/03-watchtower.yaml").read_text()


@pytest.fixture
def declined(game, cli):
    def reasons(text, name="a.yaml"):
        path = game(name, text if isinstance(text, str) else json.dumps({"objects": text}))
        before = path.read_text()
        assert "[*]" not in cli("check", name).out
        (level,) = cli("fix", name, "--format", "json").levels
        assert path.read_text() == before
        return " ".join(finding["not_fixed"] or "" for finding in level["findings"])

    return reasons


@pytest.mark.parametrize("height", [90, 82, 120, 70, 50])
def test_a_post_of_the_wrong_height(declined, height):
    reason = declined(TOWER.replace("x: 710, y: 456, w: 20, h: 80", f"x: 710, y: 456, w: 20, h: {height}"))
    assert "differs from that of its twin hall-right" in reason


@pytest.mark.parametrize("tenant", [troll("tenant", 510), box("tenant", 510, 573, 40, 54)])
def test_a_roof_is_not_lifted_off_its_posts(declined, tenant):
    hut = [box("left", 460, 575, 20, 50), box("right", 560, 575, 20, 50), box("roof", 510, 542, 160, 16)]
    assert "tenant is 4 px taller than the room under roof" in declined([*hut, tenant])


@pytest.mark.parametrize("x", ["910", "180", "870"])
def test_a_stray_post_is_moved_back(x):
    assert fixed(TOWER.replace("x: 810", f"x: {x}")) == TOWER


def test_no_post_is_added_while_its_twin_stands_idle(declined):
    assert "spare (line 1)" in declined([*fence(), box("spare", 1377, 576, 16, 48)])


@pytest.mark.parametrize(
    ("post", "role"),
    [({"type": "platform"}, "static"), ({"type": "troll"}, "a target"), ({"explosive": True}, "an explosive")],
)
def test_only_a_building_block_is_copied(declined, post, role):
    assert f"post is {role}" in declined([fence()[0] | post, fence()[1]])


def test_tnt_is_no_post(declined):
    assert "an explosive" in declined(science_birds('<TNT x="0" y="-3.17"/>', block("RectBig", 0.8, -2.72)), "a.xml")


def test_a_post_is_not_stretched_into_a_stilt(declined):
    raised = [item | {"y": item["y"] - 300} for item in fence()]
    assert "no post like the one it has fits" in declined([box("ledge", 400, 310, 40, 20, "platform"), *raised])


@pytest.mark.parametrize(
    ("name", "dump"),
    [("a.json", json.dumps), ("a.yaml", lambda level: yaml.safe_dump(level, sort_keys=False))],
)
@pytest.mark.parametrize("first", [True, False])
def test_a_copy_repeats_no_identity(game, cli, name, dump, first):
    post, beam = fence()
    own = {"guid": "a1", "meta": {"hp": 3, "uuid": "b2"}, "sprite": "oak", "name": "gatepost", "entityId": 7}
    path = game(name, dump({"objects": [own | post if first else post | own, beam]}))
    assert "left out `guid`, `meta.uuid`, `name` and `entityId`" in cli("fix", name).out
    copy = yaml.safe_load(path.read_text())["objects"][1]
    assert copy == post | {"id": "post-2", "x": 494, "meta": {"hp": 3}, "sprite": "oak"}


@pytest.mark.parametrize("pasted", ["{type: troll, x: 600, y: 573}", "{type: airship, x: 0, y: 0}"])
def test_stars_are_left_while_something_is_pasted_twice(declined, pasted):
    assert "pasted twice" in declined(f"objects:\n  - {pasted}\n  - {pasted}\nstars: [1, 2, 3]\n")


def test_a_shared_value_is_declined_by_its_anchor(declined):
    text = (
        "objects:\n- {type: wood, x: &home 9, y: 580, w: 40, h: 40}\n- {type: platform, x: 43, y: 580, w: 40, h: 40}\n"
    )
    assert "`&home`" in declined(text + "camera: *home\n")


@pytest.mark.parametrize(
    ("stars", "typed", "after"),
    [
        ("{from: stars, times: 10}", [50, 75, 95], [50, 75, 95]),
        ("{from: stars, times: 10}", [50, 75, 90], [50, 75, 95]),
        ("[{from: stars.0, map: {1: 500}}, 750, {from: stars.2, default: 950}]", [1], [1]),
    ],
)
def test_stars_follow_every_option_of_the_mapping(game, cli, stars, typed, after):
    mapping = f"mapping: {{ground: 600, stars: {stars}, list: blocks, type: crate, x: $x, y: 580}}"
    game("scalesling.yaml", f"stars: [0.5, 0.75, 0.95]\n{mapping}\ntypes: {{crate: {{w: 40, h: 40, points: 1000}}}}")
    path = game("a.json", json.dumps({"blocks": [{"x": 1}], "stars": typed}))
    (level,) = cli("fix", "a.json", "--format", "json").levels
    assert (level["findings"], json.loads(path.read_text())["stars"]) == ([], after)


@pytest.mark.slow
def test_a_mark_is_a_promise_and_no_repair_ends_on_a_knife_edge(game, cli):
    repaired = 0
    for seed in range(60):
        rng = random.Random(seed)
        objects = grid_stack(rng)
        rng.choice(objects)["y"] += rng.choice([3, 5, 8])
        path = game("a.json", json.dumps({"objects": objects}))
        before, after = (cli(command, "a.json", "--format", "json").levels[0] for command in ("check", "fix"))
        left = [(finding["rule"], finding["objects"]) for finding in after["findings"]]
        assert not [
            found for found in before["findings"] if found["fixable"] and (found["rule"], found["objects"]) in left
        ]
        if after["fixes"]["changes"]:
            repaired += 1
            moved = {name for change in after["fixes"]["changes"] for name in change["objects"]}
            report = check(json.loads(path.read_text())["objects"])
            assert report.tilt_margin is None or report.tilt_margin >= 0.5 or report.tilt_object not in moved
    assert repaired > 10

"""`fix` in a project whose levels are built on each other."""

import json
import random
from pathlib import Path

import pytest

from tests.editors import body, godot, godot_level, godot_project, in_godot, node, rectangle, uses
from tests.scenes import box

WORST_LAST = ["stands", "settles", "collapses"]
MAPPING = "mapping: {format: javascript, level: [level, 'levels.*'], ground: 600, list: blocks, type: wood, "
MAPPING += "x: $x, y: $y, w: $w, h: $h}\nlevels: ['*.js']\n"


def crate(name, x, y, parent="."):
    return node(name, instance=1, parent=parent, position=(x, y))


def scene_project(write, rng):
    """A hut, a base level that holds it, and heirs that move, add to and lean on what they inherit."""
    godot_project(write)

    def slip():
        return rng.choice([0, 0, -7, -14, 5])

    hut = crate("Foot", 0, -20 + slip()), crate("Head", rng.choice([0, 8]), -60 + slip())
    write("hut.tscn", godot(uses(1, "crate.tscn"), node("Hut", "Node2D", None), *hut))
    own = crate("A", 300, 580 + slip()), crate("B", 300 + rng.choice([0, 10]), 540 + 2 * slip())
    write("base.tscn", godot_level(*own, node("Hut", instance=2, position=(700, 600)), before=[uses(2, "hut.tscn")]))
    names = ["base.tscn"]
    for rank in range(rng.randint(1, 2)):
        changes = [
            [node("A", position=(300, 566))],
            [body("Ledge", 5, "StaticBody2D", position=(335, 565)), crate("Top", 325, 506)],
            [crate("Roof", 700, 500 + slip())],
        ]
        head = uses(1, "crate.tscn"), uses(3, rng.choice(names)), rectangle(5, 30, 70)
        write(name := f"heir{rank}.tscn", godot(*head, node("Level", None, None, instance=3), *rng.choice(changes)))
        names.append(name)
    return names


def script_project(write, rng):
    """Records that several levels import, in files that hold one level or many."""
    write("scalesling.yaml", MAPPING)

    def block(x, y, w=40):
        return f"{{x: {x + rng.choice([0, 0, 9])}, y: {y + rng.choice([0, 0, 6])}, w: {w}, h: 40}}"

    write(
        "a.js", f"export const post = {block(400, 580)};\nexport const level = {{blocks: [post, {block(432, 580)}]}};"
    )
    for name in ("b.js", "c.js"):
        levels = ", ".join(
            f"{{blocks: [post, {block(rng.choice([360, 400]), rng.choice([540, 580]), 38)}]}}" for _ in "12"
        )
        write(name, f"import {{post}} from './a.js';\nexport const levels = [{levels}];")
    return ["a.js", "b.js", "c.js"]


def texts():
    return {path: path.read_bytes() for path in Path().iterdir()}


def verdicts(levels):
    return {
        (level["path"], level["name"]): (
            level["outcome"],
            sorted((found["rule"], found["severity"], found["message"]) for found in level["findings"]),
        )
        for level in levels
    }


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("project", [scene_project, script_project])
def test_no_level_of_a_project_is_left_worse_whichever_files_are_named_in_any_order(game, cli, project, seed):
    rng = random.Random(seed)
    names = project(game, rng)
    start, before = texts(), verdicts(cli("check", *names, "--format", "json").levels)
    named, ends = rng.sample(names, rng.randint(1, len(names))), []
    for order in (named, named[::-1]):
        for path, content in start.items():
            path.write_bytes(content)
        told = verdicts(cli("fix", "--settle", *order, "--format", "json").levels)
        ends.append(texts())
    assert ends[0] == ends[1]

    after = verdicts(cli("check", *names, "--format", "json").levels)
    assert told.items() <= after.items()
    for key, (outcome, findings) in after.items():
        assert WORST_LAST.index(outcome) <= WORST_LAST.index(before[key][0])
        assert before[key][1] or not findings
    cli("fix", "--settle", *named)
    assert texts() == ends[0]


def base_and_heir(write):
    """In the heir a shelf is under the crate that hovers in the base. Lowered, it would be inside that shelf."""
    godot_project(write)
    write("base.tscn", godot_level(crate("A", 300, 550), crate("Far", 900, 570)))
    shelf = body("Shelf", 5, "StaticBody2D", position=(300, 585))
    write("heir.tscn", godot(uses(3, "base.tscn"), rectangle(5, 30, 30), node("Level", None, None, instance=3), shelf))


def test_a_repair_that_would_harm_an_heir_is_left_and_the_next_structure_is_repaired(game, cli):
    base_and_heir(game)
    (level,) = cli("fix", "--settle", "base.tscn", "--format", "json").levels
    assert [change["objects"] for change in level["fixes"]["changes"]] == [["Far"]]
    assert "heir.tscn is built on this level" in level["findings"][0]["not_fixed"]


def test_a_cure_that_fix_would_refuse_is_not_offered(game, cli):
    base_and_heir(game)
    cure = cli("check", "base.tscn", "--format", "json").levels[0]["findings"][0]["cure"]
    assert "put a support under it. `fix` cannot do it: heir.tscn is built on this level" in cure
    Path("heir.tscn").unlink()
    assert "`scalesling fix --settle` puts it at rest" in cli("check", "base.tscn").out
    assert "no problems" in cli("fix", "--settle", "base.tscn").out


def test_a_body_under_a_moving_parent_is_moved_by_only_the_rest(game, cli):
    godot_project(game, form=2)
    game("a.tscn", godot_level(crate("Foot", 300, 570), crate("Head", 0, -46, "Foot"), form=2))
    assert "no problems" in cli("fix", "--settle", "a.tscn").out
    text = Path("a.tscn").read_text()
    assert "Vector2(300, 580)" in text
    assert "Vector2(0, -40)" in text
    assert in_godot("a.tscn")["end"]["Foot/Head"][:2] == pytest.approx([300, 540], abs=1)


def test_an_instance_whose_bodies_drop_together_moves_as_a_whole(game, cli):
    godot_project(game)
    game("hut.tscn", godot(uses(1, "crate.tscn"), node("Hut", "Node2D", None), crate("A", 0, 0), crate("B", 0, -40)))
    before = godot_level(node("Hut", instance=2, position=(700, 565)), before=[uses(2, "hut.tscn")])
    path = game("a.tscn", before)
    cli("fix", "--settle", path)
    assert path.read_text() == before.replace("700, 565", "700, 580")


def test_a_ball_is_carried_down_its_chute_only_if_that_is_allowed(game, cli):
    chute = box("chute", 400, 560, 300, 10, "platform", angle=8), box("stop", 545, 550, 10, 60, "platform")
    ball = {"id": "ball", "type": "wood", "x": 300, "y": 520, "r": 15}
    path = game("a.json", text := json.dumps({"objects": [*chute, ball]}))
    assert "too far to carry it unless `--max-move`" in cli("fix", "--settle", path).out
    assert path.read_text() == text
    cli("fix", "--settle", "--max-move", 300, path)
    assert json.loads(path.read_text())["objects"][2]["x"] == pytest.approx(525, abs=1)


def test_a_level_on_scenery_is_not_rested_while_its_root_has_an_offset(game, cli):
    godot_project(game)
    game("scalesling.yaml", "scenery: [{x: 500, y: 620, w: 4000, h: 40}]\n")
    text = godot(uses(1, "crate.tscn"), node("Fort", "Node2D", None, position=(0, -16)), crate("A", 300, 580))
    path = game("fort.tscn", text)
    assert "may overwrite that" in cli("fix", "--settle", path).out
    assert path.read_text() == text


def test_nothing_is_nudged_in_a_structure_that_still_collapses(game, cli):
    falling = box("p", 200, 580), box("q", 236, 580), box("perch", 215, 400, 20, 60, angle=40)
    sound = box("a", 900, 580), box("b", 936, 580)
    path = game("a.json", json.dumps({"objects": [*falling, *sound]}))
    (level,) = cli("fix", path, "--format", "json").levels
    assert {name for change in level["fixes"]["changes"] for name in change["objects"]} == {"a", "b"}

"""`scalesling diff` on small repositories."""

import json
import os
import random
import shutil
from pathlib import Path

import pytest

from tests.editors import (
    add_prefab,
    body,
    game_object,
    godot,
    godot_level,
    godot_project,
    node,
    placed,
    rectangle,
    unity_level,
    unity_project,
    xy,
)
from tests.repositories import commit_all, git
from tests.scenes import ROOT, box

TROLL = {"id": "troll", "type": "troll", "x": 450, "y": 573}
HUT = [box("left", 400, 560, 20, 80), box("right", 500, 560, 20, 80), box("roof", 450, 510, 140, 20), TROLL]


def commit():
    if not Path(".git").exists():
        git("init", "-b", "main")
    commit_all()


def level(objects, **more):
    return json.dumps({"scalesling": 2, "ground": 600, "objects": objects, **more}, indent=1)


def edited(objects, name, **values):
    return [item | values if item["id"] == name else item for item in objects]


def nameless(objects):
    return [{key: value for key, value in item.items() if key != "id"} for item in objects]


@pytest.fixture
def changes(cli):
    """Each differing level's changes, as text."""

    def run(*more):
        levels = cli("diff", "main", "--format", "json", *more).levels
        return {
            found["name"] or found["path"]: [" ".join(change.values()) for change in found["changes"]]
            for found in levels
        }

    return run


def test_it_says_what_moved_and_what_became_of_the_level(cli, game):
    game("levels/hut.json", level(HUT))
    game("levels/broken.json", level([box("a", 0, 100)]))
    commit()
    game("levels/hut.json", level(edited(edited(HUT, "troll", y=473), "right", x=420)))
    result = cli("diff", "main")
    assert result.code == 1
    assert "levels/hut.json: outcome stands → collapses" in result.out
    assert "right (line 13): 80 px left" in result.out and "broken" not in result.out
    (found,) = cli("diff", "main", "--format", "json").levels
    assert [(change["kind"], change["object"]) for change in found["changes"]] == [
        ("moved", "right"),
        ("moved", "troll"),
    ]
    assert (found["before"]["outcome"], found["outcome"], found["before"]["path"]) == (
        "stands",
        "collapses",
        found["path"],
    )

    game("levels/hut.json", level(edited(HUT, "troll", y=473)))
    result = cli("diff", "main")
    assert result.code == 0 and "100 px up; it now rests on roof (before: the ground)" in result.out


def test_new_order_ids_and_file_names_are_no_change(cli, game):
    game("levels/hut.json", level(HUT, joints=[{"type": "weld", "a": "left", "b": "roof", "at": [400, 520]}]))
    commit()
    renamed = [item | {"id": f"piece-{rank}"} for rank, item in enumerate(HUT)][::-1]
    Path("levels/hut.json").unlink()
    game(
        "levels/cabin.json", level(renamed, joints=[{"type": "weld", "a": "piece-0", "b": "piece-2", "at": [400, 520]}])
    )
    assert cli("diff", "main")[:2] == (0, "No level differs from main.\n")


@pytest.mark.parametrize("seed", range(12))
def test_a_known_edit_is_found_among_shuffled_objects_without_ids(game, changes, seed):
    chance = random.Random(seed)
    row = [box(f"b{rank}", 300 * rank, 580, 20 + 2 * rank) for rank in range(12)]
    game("levels/a.json", level(nameless(row)))
    commit()
    moved, changed, removed = chance.sample(range(12), 3)
    row[moved]["x"] += 7
    row[changed]["friction"] = 0.25
    row[removed] = box("new", -900, 585, 30, 30)
    chance.shuffle(row)
    game("levels/a.json", level(nameless(row)))
    said = changes()["levels/a.json"]
    assert [text.split()[0] for text in said] == ["added", "removed", "moved", "changed"]
    assert said[2].endswith("7 px right") and said[3].endswith("friction 0.6 → 0.25")


def test_a_row_that_is_dragged_as_one_moves_as_one(cli, game):
    row = [box(f"b{rank}", 50 * rank, 580) for rank in range(5)]
    game("levels/a.json", level(nameless(row)))
    commit()
    game("levels/a.json", level(nameless([item | {"x": item["x"] + 70} for item in row])))
    (line,) = [line for line in cli("diff", "main").out.splitlines() if line.startswith("  ")]
    assert line.endswith("and 2 more: 70 px right")


def test_joints_and_the_level_s_own_values_are_compared(game, changes):
    weld = {"type": "weld", "a": "left", "b": "roof", "at": [400, 520]}
    game("levels/a.json", level(HUT, joints=[weld, weld | {"a": "right", "at": [500, 520]}], stars=[400, 600, 760]))
    commit()
    game("levels/a.json", level(HUT, joints=[weld | {"strength": 1e9}], stars=[400, 600, 700]))
    assert changes()["levels/a.json"] == [
        "removed weld from right to roof ",
        "changed weld from left to roof strength none → 1000000000",
        "changed stars [400, 600, 760] → [400, 600, 700]",
    ]


def test_one_friction_value_ranks_every_level_by_its_loss_of_margin(cli, game):
    """A crate on level ground slides at atan(friction), unless it tips first, at atan(width / height)."""
    for height in (40, 100, 160):
        game(f"levels/{height}.json", level([box("crate", 0, 600 - height / 2, 40, height)]))
    game("levels/stone.json", level([box("rock", 0, 580) | {"type": "stone"}]))
    game("scalesling.yaml", "types: {wood: {friction: 0.6}}")
    commit()
    game("scalesling.yaml", "types: {wood: {friction: 0.1}}")
    levels = cli("diff", "main", "--format", "json").levels
    assert [found["path"] for found in levels] == ["levels/40.json", "levels/100.json", "levels/160.json"]
    assert [found["before"]["tilt_margin"] for found in levels] == pytest.approx([30.96, 21.8, 14.04], abs=0.1)
    assert [found["tilt_margin"] for found in levels] == pytest.approx([5.71] * 3, abs=0.1)


def test_added_removed_and_unreadable_levels(cli, game):
    game("levels/old.json", level(HUT))
    game("levels/kept.json", level([box("a", 0, 580)]))
    commit()
    Path("levels/old.json").unlink()
    game("levels/new.json", level([box("a", 900, 580)]))
    game("levels/kept.json", "{")
    result = cli("diff", "main", "--format", "json")
    found = {Path(own["path"]).stem: own for own in result.levels}
    assert result.code == 1 and found["kept"]["changes"] == [] and found["kept"]["before"]["outcome"] == "stands"
    assert found["new"]["before"] is None and [change["kind"] for change in found["new"]["changes"]] == ["added"]
    assert found["old"]["removed"] and {change["kind"] for change in found["old"]["changes"]} == {"removed"}
    assert "(removed)" in cli("diff", "main", "levels/old.json").out


def test_a_helper_in_typescript_changes_its_levels_and_an_inserted_level_changes_no_other(game, changes):
    game("src/parts.ts", "export const crate = (x: number) => ({type: 'wood', x, y: 580, w: 40, h: 40});")
    first, second = "{name: 'A', blocks: [crate(0)]}", "{name: 'B', blocks: [{...crate(90), w: 50}]}"
    game("src/levels.ts", f"import {{crate}} from './parts';\nexport const LEVELS = [{first}, {second}];")
    commit()
    mapping = (
        "{format: javascript, level: LEVELS.*, ground: 600, list: blocks, type: $type, x: $x, y: $y, w: $w, h: $h}"
    )
    game("scalesling.yaml", f"levels: [src/levels.ts]\nmapping: {mapping}")
    assert changes() == {}
    new = "{name: 'C', blocks: [crate(500)]}"
    game("src/levels.ts", f"import {{crate}} from './parts';\nexport const LEVELS = [{new}, {first}, {second}];")
    game("src/parts.ts", "export const crate = (x: number) => ({type: 'wood', x, y: 580, w: 44, h: 40});")
    said = sorted(text for texts in changes().values() for text in texts)
    assert len(said) == 2 and said[0].startswith("added") and said[1].endswith("box 40 x 40 → box 44 x 40")


def test_a_godot_sub_scene_changes_its_levels_and_a_node_s_name_does_not(game, changes):
    godot_project(game)
    game("level.tscn", godot_level(node("A", instance=1, position=(0, 580))))
    commit()
    game("level.tscn", godot_level(node("Renamed", instance=1, position=(0, 580))))
    assert changes() == {}
    game("crate.tscn", godot(rectangle(1, 60, 40), body("Crate", 1, parent=None)))
    assert changes() == {"level.tscn": ["changed Renamed box 40 x 40 → box 60 x 40"]}


def test_a_unity_prefab_changes_its_levels_from_any_folder(game, changes, monkeypatch):
    unity_project(game)
    game("Assets/Level.unity", unity_level(placed(500, "Crate", "A", 0, 0.515)))
    commit()
    game("Assets/Level.unity", unity_level(placed(700, "Crate", "A", 2, 0.515)))
    add_prefab(game, "Crate", game_object(10, "Crate", Rigidbody2D={"m_Mass": 4}, BoxCollider2D={"m_Size": xy(1, 1)}))
    expected = ["moved A 2 units right", "changed A mass 2 → 4"]
    assert list(changes().values()) == [expected]
    monkeypatch.chdir("ProjectSettings")
    assert list(changes(Path("../Assets").resolve()).values()) == [expected]


def test_the_saved_win_is_fired_at_both_versions(cli, game):
    Path("levels").mkdir()
    shutil.copy(ROOT / "levels/scalesling.yaml", "levels")
    game("levels/a.json", level([TROLL]))
    commit()
    assert cli("solve", "--save", "--budget", 20).code == cli("check").code == 0
    game("levels/a.json", level([TROLL, box("wall", 300, 100, 60, 1000) | {"type": "platform"}]))
    (found,) = cli("diff", "main", "--format", "json").levels
    assert (found["before"]["saved_win"]["won"], found["saved_win"]["won"]) == (True, False)
    assert "saved win holds → lost" in cli("diff", "main").out


def test_it_compares_with_where_the_branch_parted_and_touches_nothing(cli, game, changes):
    game("levels/a.json", level(HUT))
    game("levels/b.json", level(HUT))
    commit()
    git("branch", "work")
    game("levels/b.json", level(HUT[:3]))
    commit()
    git("checkout", "work")
    game("levels/a.json", level(edited(HUT, "troll", x=451)))

    def stamps():
        return {path: path.stat().st_mtime_ns for path in Path().rglob("*") if path.is_file()}

    before = stamps()
    assert changes() == {"levels/a.json": ["moved troll 1 px right"]}
    assert stamps() == before
    assert cli("diff", "nowhere")[::2] == (2, "error: git knows no commit `nowhere`\n")
    assert cli("diff", "main", "levels/c.json").code == 2


def test_the_summary_and_the_page_keep_a_name_as_text(cli, game, browse, monkeypatch):
    name = "<img src=x>|`a`"
    game("levels/a.json", level([box(name, 0, 580), box("far", 300, 580)]))
    commit()
    game("levels/a.json", level([box(name, 600, 580)]))
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", os.fspath(Path("summary.md").resolve()))
    assert "600 px right" in cli("diff", "main", "--format", "github", "-o", "a.html").out
    summary = Path("summary.md").read_text(encoding="utf-8")
    assert "| levels/a.json | stands |" in summary and "600 px right" in summary and "<img" not in summary
    page = browse("a.html")
    assert name in page.inner_text(".changes")
    sizes = [
        page.locator(f".{side} [data-body='0']").bounding_box()["width"] for side in ("before", "after", "overlay")
    ]
    assert sizes == pytest.approx([sizes[0]] * 3, abs=0.5)
    assert (page.locator(".overlay .ghost").count(), page.locator(".overlay [marker-end]").count()) == (2, 1)

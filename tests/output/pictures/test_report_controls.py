"""Filtering, zooming and replaying in the report."""

import json
import shutil
from pathlib import Path

import pytest

from tests.editors import placed, unity_level, unity_project
from tests.game.conftest import made  # noqa: F401
from tests.scenes import FENCE, PLANKS, ROOT, SOUND, box, troll


@pytest.fixture
def report(game, cli, browse):
    def report(*flags, options=None, **levels):
        for name, level in levels.items():
            game(f"levels/{name}.yaml", level if isinstance(level, str) else json.dumps(level, indent=1))
        assert cli("report", "-o", "a.html", *flags).code < 2
        return browse("a.html", **(options or {}))

    return report


def shown(page):
    """The level that is on show, and the one that the address names."""
    return page.inner_text(".facts code"), page.evaluate("location.hash")[1:]


def go_back(page, name):
    page.evaluate("history.back()")
    page.locator(".facts code", has_text=name).wait_for()


def test_the_address_follows_the_filter_and_back_undoes_it(report):
    page = report(fence=FENCE, planks=PLANKS, sound=SOUND)
    page.click(".card.pass")
    page.locator("#filter").press_sequentially("planks")
    assert shown(page) == ("levels/planks.yaml",) * 2
    page.click(".card:visible")
    go_back(page, "sound")
    assert shown(page) == ("levels/sound.yaml",) * 2
    page.fill("#filter", "nothing like it")
    page.fill("#filter", "error")
    assert page.locator(".card:visible").count() == 2 and len(set(shown(page))) == 1
    page.fill("#filter", "")
    assert shown(page) == ("levels/sound.yaml",) * 2


def test_zoom_keeps_the_selected_finding_in_the_middle_and_its_support_unfaded(report):
    objects = [box("post", 400, 560, 20, 80), box("beam", 450, 510, 130, 20), box("far", 1600, 580)]
    page = report(a={"objects": objects})
    page.click(".finding button:has-text('unsupported')")
    opacity = page.locator("[data-body]").evaluate_all("all => all.map(body => getComputedStyle(body).opacity)")
    assert opacity == ["1", "1", "0.3"]
    for _ in range(6):
        page.keyboard.press("+")
    scene, beam = (page.locator(name).bounding_box() for name in (".scene", "[data-body].selected"))
    for start, size in (("x", "width"), ("y", "height")):
        assert beam[start] + beam[size] / 2 == pytest.approx(scene[start] + scene[size] / 2, abs=25)


def test_a_level_with_no_win_does_not_pass(report):
    Path("levels").mkdir()
    shutil.copy(ROOT / "levels/scalesling.yaml", "levels")
    page = report("--play", "80@100", a={"objects": [troll("t", 900, 573)]})
    page.check("#problems")
    assert "no\xa0win" in page.inner_text(".card.error:visible") and "passes" not in page.inner_text(".card")


def test_in_the_dark_edges_show_and_the_small_things_are_right(report):
    floor = {"id": "floor", "type": "platform", "x": 0, "y": 600, "edges": [[-200, 0], [200, 0]]}
    level = {"scalesling": 2, "ground": None, "objects": [floor, box("crate", 0, 580)]}
    page = report(a=level, options={"color_scheme": "dark"})
    for edges in (".scene .edges", ".card .edges"):
        assert page.locator(edges).evaluate("line => getComputedStyle(line).stroke") == "rgb(232, 234, 238)"
    assert "nothing moves" in page.inner_text(".facts") and "0.000" not in page.inner_text("main")
    assert all(word in page.inner_text(".legend") for word in ("edges", "a hinge", "a rope", "any other material"))
    sizes = page.locator("figcaption button").evaluate_all("all => all.flatMap(b => [b.offsetWidth, b.offsetHeight])")
    assert min(sizes) >= 44


def test_a_unity_finding_shows_the_value_under_its_property(game, cli, report):
    unity_project(game)
    game("Assets/Level.unity", unity_level(placed(500, "Crate", "A", 0, 9.25)))
    assert "value: 9.25" in cli("check").out
    page = report()
    page.click(".finding button")
    assert "value: 9.25" in page.inner_text(".finding pre")


def test_a_body_that_the_game_destroys_vanishes_at_that_moment(made, report):  # noqa: F811
    """The game removes its crate in its 90th frame. The level is entered in its 30th, so that is after 1 s."""
    made("pymunk")
    page = report("--run", "--level", 3)
    crate = page.locator("[data-body]:has(title:text-matches('crate'))")
    page.fill(".time", "0.9")
    assert crate.is_visible()
    page.fill(".time", "1.1")
    assert not crate.is_visible()
    assert "destroyed" in page.inner_text("tr:has-text('crate')")

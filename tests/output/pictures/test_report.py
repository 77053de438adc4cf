"""The report, as a designer uses it."""

import itertools
import json
import math
from pathlib import Path
from xml.etree import ElementTree

import pytest

from scalesling_tools.model.numbers import shown
from tests.editors import godot_level, godot_project, node
from tests.scenes import FENCE, ROOT, SOUND, box, on_ramp, troll

PHONE = {"viewport": {"width": 390, "height": 800}}
# Each pair overlaps by its own depth, so that no two findings are grouped.
CROWD = [
    box(f"{rank}{side}", 400 + 16 * rank + side * (6 - rank / 8), 597, 7, 6) for rank in range(30) for side in (0, 1)
]
FLOOR = box("floor", 0, 610, 40_000, 20, "platform")


@pytest.fixture
def report(game, cli, browse):
    def report(*flags, fragment="", options=None, **levels):
        for name, level in levels.items():
            game(f"levels/{name}.yaml", level if isinstance(level, str) else json.dumps({"objects": level}, indent=1))
        assert cli("report", "-o", "a.html", *flags).code < 2
        return browse("a.html", fragment, **(options or {}))

    return report


def inside(inner, outer):
    return all(
        outer[at] <= inner[at] and inner[at] + inner[size] <= outer[at] + outer[size]
        for at, size in (("x", "width"), ("y", "height"))
    )


def test_a_level_has_an_address(report, browse):
    page = report(fence=FENCE, **{"a #1 é%": SOUND})
    page.click(".card.pass")
    assert browse("a.html", "#" + page.url.partition("#")[2]).inner_text("h2") == "levels/a #1 é%.yaml"
    page.go_back()
    assert page.inner_text("h2") == "Fence"
    page.click(".finding button >> nth=1")
    page.reload()
    assert "drift" in page.inner_text("[aria-expanded=true]")
    page.focus(".card.pass")
    event = "{key: 'ArrowLeft', altKey: true, bubbles: true, cancelable: true}"
    key = f"e => e.dispatchEvent(new KeyboardEvent('keydown', {event}))"
    assert (page.locator(".card.pass").evaluate(key), page.inner_text("h2")) == (True, "Fence")
    assert "gone.yaml is not in this report" in browse("a.html", "#gone.yaml").inner_text("main")


@pytest.mark.parametrize("options", [{}, PHONE])
def test_the_picture_stays_in_view_and_its_numbers_are_clear(report, options):
    page = report(crowd=CROWD, options=options)
    page.click(".finding button >> nth=25")
    scene = page.locator(".scene").bounding_box()
    assert inside(scene, {"x": 0, "y": 0, **page.viewport_size})
    badges = [badge.bounding_box() for badge in page.locator(".badge").all()]
    assert len(badges) >= 30
    assert all(inside(badge, scene) for badge in badges)
    assert min(math.dist((a["x"], a["y"]), (b["x"], b["y"])) for a, b in itertools.combinations(badges, 2)) > 19
    page.click('.badge[data-note="12"]')
    chosen = page.locator("[aria-expanded=true]")
    assert chosen.get_attribute("data-mark") == "12"
    assert chosen.bounding_box()["y"] >= page.locator("figcaption").bounding_box()["y"]


def test_numbers_stay_inside_a_picture_file(game, cli):
    game("a.json", json.dumps({"objects": CROWD}))
    cli("render", "a.json", "-o", "a.svg")
    notes = ElementTree.parse("a.svg").find(".//*[@class='notes']")
    spots = [tuple(map(float, badge.get("transform")[10:-1].split())) for badge in notes.iterfind("*[@class='badge']")]
    assert all(52 < x < 960 and y > 0 for x, y in spots)
    assert min(itertools.starmap(math.dist, itertools.combinations(spots, 2))) >= 21


def test_a_long_floor_is_no_frame_and_the_picture_zooms_and_pans(report):
    page = report(long=[FLOOR, box("crate", 400, 580), troll("t", 500)])
    crate = page.locator('[data-body="1"]')
    first = crate.bounding_box()
    assert first["width"] > 100
    x, y = first["x"] + first["width"] / 2, first["y"] + first["height"] / 2
    page.mouse.move(x, y)
    page.keyboard.down("Control")
    page.mouse.wheel(0, -300)
    page.keyboard.up("Control")
    page.locator(".scene.zoomed").wait_for()
    page.mouse.down()
    page.mouse.move(x + 50, y, steps=5)
    page.mouse.up()
    moved = crate.bounding_box()
    assert moved["width"] > 1.5 * first["width"]
    assert moved["x"] + moved["width"] / 2 == pytest.approx(x + 50, abs=3)
    tick = page.locator(".axes text", has_text="400").bounding_box()
    assert tick["x"] + tick["width"] / 2 == pytest.approx(x + 50, abs=3)
    page.keyboard.press("0")
    assert crate.bounding_box() == first


def test_every_moving_block_is_replayed_and_the_marks_are_only_for_the_start(report):
    page = report(rain=[box(f"b{rank}", 30 * rank, 500, 20, 20) for rank in range(320)])
    poses = "all => all.map(each => each.getAttribute('transform'))"
    typed = page.locator("[data-body]").evaluate_all(poses)
    page.fill(".time", "2")
    assert not page.locator(".badge").first.is_visible()
    assert all(old != new for old, new in zip(typed, page.locator("[data-body]").evaluate_all(poses), strict=True))
    page.fill(".time", "3.8")
    page.click(".play")
    page.locator(".play", has_text="Play").wait_for()
    assert not page.locator(".badge").first.is_visible()
    page.click(".finding button")
    assert page.locator(".badge").first.is_visible()


def test_a_grouped_finding_shows_the_lines_of_the_object_that_its_cure_names(report, cli):
    page = report(hub=[box("hub", 400, 580, 100), box("left", 335, 580), box("right", 465, 580)])
    page.click(".finding button")
    shown = page.inner_text(".finding div")
    assert all(words in shown for words in ('"id": "hub"', '"x": 400', '"y": 580', "size of hub"))
    assert all(words in cli("check").out for words in ("hub.yaml:3:3", '"id": "hub"', '"y": 580'))


def test_a_phone_can_read_it(report):
    page = report(fence=FENCE, options=PHONE)
    assert min(label.bounding_box()["height"] for label in page.locator(".scene text").all()) >= 11
    lines = "e => { const r = new Range(); r.selectNodeContents(e); return r.getClientRects().length }"
    assert {cell.evaluate(lines) for cell in page.locator("td").all()} == {1}
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_filter_the_cards_the_legend_and_the_dark_theme(report):
    name = "the_very_long_name_of_a_level_in_world_three_number_0042"
    page = report(fence=FENCE, options={"color_scheme": "dark"}, **{name: [box("a", 400, 580)]})
    assert "collapses, by" in page.inner_text(".card.error")
    assert "tilt margin" in page.inner_text(".card.pass")
    assert page.locator(".card.pass b").evaluate("e => e.scrollWidth <= e.clientWidth")
    assert "centre of mass" in page.inner_text(".legend")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(22, 24, 29)"
    page.fill("#filter", "0042")
    assert name in page.inner_text("h2")
    page.fill("#filter", "nothing")
    assert page.inner_text("main") == "No level matches the filter."


def test_a_win_is_drawn_and_replayed(report, game):
    game("scalesling.yaml", (ROOT / "levels/scalesling.yaml").read_text())
    page = report("--play", "-5@1300", one=[troll("t", 500)])
    target = page.locator('[data-body="0"]')
    assert (
        page.locator(".flight").count(),
        target.is_visible(),
        "in our model for 500" in page.inner_text("main"),
    ) == (
        1,
        True,
        True,
    )
    page.locator(".time").press("End")
    assert not target.is_visible()
    page.select_option(".runs", "Settling")
    assert target.is_visible()


def test_the_run_that_a_finding_is_about_comes_first(report, game, npm_packages):
    Path("node_modules").symlink_to(npm_packages / "node_modules")
    page = report("--engine", "matter", creep=on_ramp(25), small=[box("a", 400, 565)])
    assert "in matter" in page.inner_text(".card >> nth=0") and "in matter" in page.inner_text(".facts b")
    assert page.input_value(".runs") == "Settling in matter"
    assert page.locator("th[colspan='4']").all_inner_texts() == ["in matter", "in our simulation"]
    furthest, _, _, how, ours, *_ = page.locator("tr >> nth=2").locator("td").all_inner_texts()[2:]
    assert (f"moves {shown(float(furthest))} px" in page.inner_text(".facts"), how, float(ours) < 1) == (
        True,
        "slid",
        True,
    )


def test_a_selection_is_brought_into_view_and_zoomed_about(report):
    page = report(crowd=CROWD)
    for _ in range(6):
        page.keyboard.press("+")
    for rank in (0, 29, 11):
        page.click(f".finding button >> nth={rank}")
        page.keyboard.press("+")
        page.keyboard.press("-")
        scene, chosen = page.locator(".scene").bounding_box(), page.locator("[data-body].selected").all()
        assert len(chosen) == 2 and all(inside(body.bounding_box(), scene) for body in chosen)


def test_clearing_the_filter_returns_to_the_open_level_and_its_finding(report):
    page = report(fence=FENCE, sound=SOUND, crowd=CROWD)
    page.click(".card:has-text('crowd')")
    page.click(".finding button >> nth=3")
    page.fill("#filter", "sound")
    assert "sound" in page.inner_text("h2")
    page.fill("#filter", "")
    assert (page.inner_text("h2"), page.get_attribute("[aria-expanded=true]", "data-mark")) == (
        "levels/crowd.yaml",
        "4",
    )


def test_the_wheel_scrolls_the_page_and_a_phone_shows_the_chosen_level(report, browse):
    page = report(crowd=CROWD, fence=FENCE)
    page.click(".card:has-text('crowd')")
    page.hover(".scene")
    page.mouse.wheel(0, 300)
    page.wait_for_function("() => document.getElementById('detail').scrollTop > 100")
    assert page.locator(".scene.zoomed").count() == 0
    phone = browse("a.html", **PHONE)
    phone.click(".card:has-text('crowd')")
    assert phone.locator("h2").bounding_box()["y"] < 50


def test_held_and_unread_bodies_have_looks_and_marks_and_cures_have_code(game, cli, browse):
    godot_project(game)
    crates = [
        node(name, instance=1, position=(x, 580), **more)
        for name, x, more in (("Bird", 0, {}), ("Odd", 300, {"angular_velocity": 1}))
    ]
    game("level.tscn", godot_level(*crates, node("Gone", instance=7, position=(150, 500))))
    game("scalesling.yaml", "held: [Bird]")
    cli("report", "-o", "a.html")
    page = browse("a.html")
    looks = page.locator(".scene [data-body] > path").evaluate_all("all => all.map(each => each.getAttribute('fill'))")
    assert sorted(looks) == ["url(#held)", "url(#static)", "url(#unread)"]
    assert page.locator(".badge").count() == page.locator(".finding:has-text('partly-read')").count() == 2
    page.click(".finding:has-text('Gone') button")
    assert "`" not in page.locator(".finding:has-text('Gone') p").last.inner_text()
    assert page.locator(".finding:has-text('Gone') p code").first.is_visible()
    assert "held by a script" in page.inner_text(".legend")


def test_an_overlap_shows_the_line_of_the_object_that_its_cure_moves(game, cli):
    rows = (f"- {{id: {name}, type: wood, x: 0, y: {y}, w: 40, h: 40}}\n" for name, y in (("top", 545), ("low", 580)))
    game("a.yaml", "objects:\n" + "".join(rows))
    first, line, _, cure = cli("check", "a.yaml").out.splitlines()[:4]
    assert ("top overlaps low" in first, "id: top" in line, "move top 5 px up" in cure) == (True, True, True)

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from scalesling_tools.output.pictures import page as report_page
from tests.scenes import FENCE, PLANKS, SOUND, block, box, science_birds

SVG = "{http://www.w3.org/2000/svg}"
HOSTILE = '</script></template><img src=x onerror="window.hit=1">\x1b&amp;'


def drawn(cli, *arguments):
    cli("render", *arguments, "-o", "a.svg")
    return ElementTree.parse("a.svg").getroot()


def texts(root):
    return [element.text for element in root.iter(f"{SVG}text")]


def test_an_overlap_is_drawn_where_it_is_and_to_scale(game, cli):
    game("a.yaml", PLANKS)
    root = drawn(cli, "a.yaml")
    ticks = {text.text: float(text.get("x")) for text in root.iter(f"{SVG}text") if text.text in ("400", "420")}
    region = root.find(f".//{SVG}g[@data-mark]/{SVG}path").get("d").strip("MZ").split("L")
    xs = [400 + 20 * (float(point.split()[0]) - ticks["400"]) / (ticks["420"] - ticks["400"]) for point in region]
    assert (min(xs), max(xs)) == pytest.approx((411, 421), abs=0.05)


def test_before_and_after_leaves_the_level_alone(game, cli):
    level = game("a.yaml", FENCE)
    root = drawn(cli, "a.yaml", "--with-fix")
    bodies = [len(panel.findall(f".//{SVG}g[@data-body]")) for panel in root.iterfind(f".//{SVG}svg")]
    assert (bodies, "39 px" in texts(root), level.read_text()) == ([3, 4], True, FENCE)


def test_axes_are_in_the_files_own_frame(game, cli):
    game("a.xml", science_birds(block("SquareHole", 5, -3.065)))
    assert "-3.4" in texts(drawn(cli, "a.xml"))


def test_names_stay_text_and_a_png_is_a_png(game, cli):
    game("a.json", json.dumps({"name": HOSTILE, "objects": [box(HOSTILE, 0, 590)]}))
    root = drawn(cli, "a.json")
    assert (texts(root)[0][:20], root.find(f".//{SVG}img")) == (HOSTILE[:20], None)
    assert (cli("render", "a.json", "-o", "a.png").code, Path("a.png").read_bytes()[:4]) == (1, b"\x89PNG")


def test_wrong_uses(game, cli):
    game("levels/a.yaml", SOUND)
    game("levels/b.yaml", "objects: 3")
    assert [
        cli(*line.split()).code for line in ("render -o a.svg", "render levels/a.yaml -o a.gif", "report -o a.txt")
    ] == [2] * 3
    assert (cli("render", "levels/b.yaml", "-o", "b.svg").code, Path("b.svg").exists()) == (1, False)


def test_a_long_report_says_what_it_left_out(game, cli, monkeypatch):
    monkeypatch.setattr(report_page, "MOST_IN_FULL", 2)
    for name in "abcdef":
        game(f"levels/{name}.yaml", SOUND)
    game("levels/z.yaml", FENCE)
    cli("report", "-o", "a.html")
    html = Path("a.html").read_text()
    assert (html.count("<figure"), html.count('class="card '), "drift table of 5 levels" in html) == (2, 7, True)
    assert html.index("levels/z.yaml") < html.index("levels/a.yaml")


@pytest.fixture
def page(game, cli, browse):
    game("levels/broken.yaml", "objects: 3")
    game("levels/fence.yaml", FENCE)
    game("levels/hostile.json", json.dumps({"name": HOSTILE, "objects": [box(HOSTILE, 0, 585)]}))
    game("levels/sound.yaml", SOUND)
    assert cli("report", "-o", "a.html").code == 1
    return browse("a.html")


def test_the_page_by_keyboard_alone(page):
    assert "objects must be a list" in page.inner_text("main")
    for key in ("Tab", "Tab", "Tab", "ArrowRight"):
        page.keyboard.press(key)
    assert (page.inner_text("h2"), "toppled" in page.inner_text("table")) == ("Fence", True)

    beam = page.locator('[data-body="1"]')
    typed = beam.get_attribute("transform")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.locator("figcaption output", has_not_text="0.0 s").wait_for()
    page.keyboard.press("Tab")
    page.keyboard.press("End")
    assert float(beam.get_attribute("transform").split("rotate(")[1][:-1]) == pytest.approx(27, abs=1)

    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.locator("[data-body].selected").get_attribute("data-body") == "1"
    assert (page.locator("pre:visible").inner_text()[:19], beam.get_attribute("transform")) == (
        "4 |   - {id: beam, ",
        typed,
    )


def test_the_filter_and_hostile_names(page):
    page.check("#problems")
    assert page.locator(".card:visible").count() == 3
    page.fill("#filter", "OVERLAP")
    page.locator(".card:visible").click()
    assert page.inner_text("h2").startswith("</script></template><img")
    assert page.evaluate("[window.hit ?? 0, document.images.length]") == [0, 0]


def test_every_mark_has_its_own_caption(game, cli):
    game("a.json", json.dumps({"objects": [box("high", 0, 100), box("pole", 300, 450, 10, 300)]}))
    game("scalesling.yaml", "profile: playable")
    root = drawn(cli, "a.json")
    captions = [text for text in texts(root) if text.startswith(("error[", "warning["))]
    assert len(cli("check", "a.json", "--format", "json").levels[0]["findings"]) > len(captions)
    assert {mark.get("data-mark") for mark in root.iterfind(f".//{SVG}g[@data-mark]")} == {"1", "2"}
    assert len(captions) == 2

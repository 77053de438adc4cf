import json
import queue
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from tests.scenes import FENCE, PLANKS, ROOT, SOUND, box


class Watcher:
    def __init__(self, *arguments):
        command = [sys.executable, "-m", "scalesling_tools", "watch", *arguments]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self._lines = queue.Queue()
        threading.Thread(target=lambda: [self._lines.put(line) for line in self.process.stdout], daemon=True).start()
        self.first = self.until("watching")

    def until(self, words="Checked "):
        said = ""
        while words not in said:
            said += self._lines.get(timeout=30)
        assert "Traceback" not in said
        return said


@pytest.fixture
def watch(game):
    started = []
    yield lambda *arguments: started.append(Watcher(*arguments)) or started[-1]
    for watcher in started:
        watcher.process.kill()
        watcher.process.wait()


def test_it_shows_what_is_new_and_what_is_cured(game, watch):
    game("levels/a.yaml", SOUND)
    game("levels/b.yaml", FENCE)
    watcher = watch()
    assert "error[unsupported]" in watcher.first
    game("levels/.a.tmp", PLANKS).replace("levels/a.yaml")
    said = watcher.until()
    assert ("a.yaml: 1 new" in said, "error[overlap]" in said, "b.yaml" in said) == (True, True, False)
    game("levels/a.yaml", PLANKS[:30])
    said = watcher.until()
    assert ("invalid-level" in said, "cured" in said) == (True, False)
    game("levels/a.yaml", SOUND)
    assert "cured[overlap]" in watcher.until()
    assert Path("levels/b.yaml").read_text() == FENCE


def test_levels_and_configs_come_and_go(game, watch):
    watcher = watch()
    game("levels/deep/er/a.yaml", PLANKS)
    watcher.until("error[overlap]")
    game("scalesling.yaml", "limits: [")
    watcher.until("error: scalesling.yaml")
    game("levels/deep/er/b.yaml", SOUND)
    game("scalesling.yaml", "limits: {overlap: 20}")
    assert "cured[overlap]" in watcher.until("Checked 2 levels")
    shutil.rmtree("levels")
    watcher.until("b.yaml: gone")
    game("levels/c.yaml", FENCE)
    watcher.until("c.yaml: 2 new")


def test_a_saved_prefab_rechecks_its_scenes(watch):
    shutil.copytree(ROOT / "examples/unity", ".", dirs_exist_ok=True)
    watcher = watch("Assets/Scenes/Gate.unity")
    Path("Assets/Prefabs/Post.prefab").unlink()
    watcher.until("partly-read")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_an_open_report_follows_and_nothing_is_left(game, watch, browse, ending):
    game("levels/a.yaml", FENCE)
    game("levels/b.yaml", PLANKS)
    watcher = watch("-o", "r.html")
    page = browse("r.html", "#levels/b.yaml")
    page.click(".finding button")
    page.keyboard.press("+")
    game("levels/b.yaml", PLANKS.replace("432", "436"))
    page.locator("[aria-expanded=true]", has_text="by 6 px").wait_for()
    assert (page.inner_text("h2"), page.locator(".scene.zoomed").count()) == ("levels/b.yaml", 1)
    watcher.process.send_signal(ending)
    assert watcher.process.wait(30) == 130
    assert sorted(path.name for path in Path().rglob("*")) == ["a.yaml", "b.yaml", "levels", "r.html"]
    assert "data-follow" not in Path("r.html").read_text()


def test_an_open_report_keeps_the_readers_place_and_says_when_it_is_out_of_date(game, watch, browse):
    blocks = [box("a", 400, 580), box("b", 432, 580), box("c", 500, 500)]
    game("levels/a.json", json.dumps({"objects": blocks}))
    watch("-o", "r.html")
    page = browse("r.html")
    page.click(".finding button:has-text('overlap')")
    page.keyboard.press("+")
    place = page.locator("[data-body]:has(title:text-matches('^a'))").bounding_box()
    page.fill(".time", "0.02")
    game("levels/a.json", json.dumps({"objects": [box("far", 2000, 580), box("twin", 2030, 580), *blocks]}))
    page.locator("title:text-matches('^far')").wait_for(state="attached")
    assert "b overlaps a" in page.inner_text("[aria-expanded=true]")
    assert (page.input_value(".time"), page.evaluate("document.activeElement.className")) == ("0.02", "time")
    page.fill(".time", "0")
    now = page.locator("[data-body]:has(title:text-matches('^a'))").bounding_box()
    assert (now["x"], now["width"]) == pytest.approx((place["x"], place["width"]), abs=1)
    config = game("scalesling.yaml", "limitz: 1")
    assert "limitz" in page.inner_text(".notice")
    config.unlink()
    page.locator(".notice").wait_for(state="detached")


def test_an_open_report_outlives_a_broken_config_and_a_half_written_save(game, watch, browse):
    blocks = [box("a", 400, 580), box("b", 432, 580), box("c", 500, 500)]
    game("levels/a.json", json.dumps({"objects": blocks}))
    config = game("scalesling.yaml", "limitz: 1")
    watcher = watch("-o", "r.html")
    page = browse("r.html", viewport={"width": 700, "height": 500})
    assert "limitz" in page.inner_text(".notice")
    config.unlink()
    page.click(".finding button:has-text('floating')")

    game("levels/a.json", '{"objects": [')
    page.locator(".finding:has-text('invalid-level')").wait_for()
    game("levels/a.json", json.dumps({"objects": [*blocks, box("far", 2000, 580)]}))
    far = page.locator("[data-body]:has(title:text-matches('^far'))")
    far.wait_for()
    assert "floating" in page.inner_text("[aria-expanded=true]")
    assert 0 < far.bounding_box()["x"] < 700

    page.evaluate("scrollTo(0, 10000)")
    game("scalesling.yaml", "limitz: 1")
    assert 0 < page.locator(".notice").bounding_box()["y"] < 500
    watcher.process.terminate()
    assert "has stopped" in page.inner_text(".notice.stopped")


def test_wrong_uses(game, cli):
    assert [cli("watch", *words).code for words in (["-"], ["gone"], ["-o", "a.txt"])] == [2] * 3

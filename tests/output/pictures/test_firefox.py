"""The pages in Firefox, which Playwright cannot drive in its ordinary build. Mozilla's own driver does."""

import json
import shutil
import socket
from pathlib import Path

import pytest

from tests.project.test_watch import watch  # noqa: F401
from tests.scenes import FENCE, PLANKS, box

pytestmark = pytest.mark.installs


class Firefox:
    def __init__(self, driver):
        self.driver = driver

    def open(self, name):
        self.driver.navigate(Path(name).resolve().as_uri())

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def run(self, expression):
        return self.driver.execute_script(f"return {expression}", sandbox=None)

    def wait_for(self, expression):
        from marionette_driver import Wait, errors

        Wait(self.driver, timeout=30, ignored_exceptions=errors.JavascriptException).until(
            lambda _: self.run(expression)
        )

    def middle_of(self, selector):
        box = self.run(f"document.querySelector({selector!r}).getBoundingClientRect().toJSON()")
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    """In dark mode."""
    program = shutil.which("firefox-esr") or shutil.which("firefox") or pytest.skip("Firefox is not installed")
    from marionette_driver.marionette import Marionette

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    log = tmp_path_factory.mktemp("firefox") / "gecko.log"
    dark = {"layout.css.prefers-color-scheme.content-override": 0}
    driver = Marionette(app="fxdesktop", bin=program, port=port, headless=True, prefs=dark, gecko_log=str(log))
    driver.start_session()
    driver.timeout.implicit = 10
    yield Firefox(driver)
    driver.cleanup()


def test_the_report_filters_zooms_replays_and_follows(game, watch, firefox):  # noqa: F811
    floor = {"id": "floor", "type": "platform", "x": 0, "y": 600, "edges": [[-200, 0], [200, 0]]}
    game("levels/edges.json", json.dumps({"scalesling": 2, "ground": None, "objects": [floor, box("crate", 0, 580)]}))
    game("levels/fence.yaml", FENCE)
    game("levels/planks.yaml", PLANKS)
    watcher = watch("-o", "r.html")
    firefox.open("r.html")
    firefox.find(".card.pass").click()
    assert firefox.find(".scene .edges").value_of_css_property("stroke") == "rgb(232, 234, 238)"

    firefox.find("#filter").send_keys("fence")
    assert firefox.run("location.hash") == "#levels/fence.yaml"
    firefox.find(".card:not([hidden])").click()
    firefox.find(".finding button").click()
    for _ in range(6):
        firefox.find("[data-key='+']").click()
    assert firefox.middle_of("[data-body].selected") == pytest.approx(firefox.middle_of(".scene"), abs=25)
    start = firefox.middle_of("[data-body].selected")
    firefox.find(".play").click()
    firefox.wait_for("document.querySelector('.time').valueAsNumber > 0.5")
    assert firefox.middle_of("[data-body].selected") != pytest.approx(start, abs=25)
    firefox.run("history.back()")
    firefox.wait_for("document.querySelector('h2').textContent === 'levels/edges.json'")

    game("scalesling.yaml", "limitz: 1")
    firefox.wait_for("document.querySelector('.notice').textContent.includes('limitz')")
    assert firefox.find("h2").text == "levels/edges.json"
    watcher.process.terminate()
    assert "has stopped" in firefox.find(".notice.stopped").text

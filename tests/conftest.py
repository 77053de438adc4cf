import io
import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from scalesling_tools.cli.main import main
from scalesling_tools.project import workers
from tests.scenes import ROOT

settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.register_profile("long", max_examples=1000, deadline=None)
settings.load_profile("quick")
# Many tests start the command, and each would compile all of it again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("installs") or {"shared", "npm_packages"} & {*item.fixturenames}:
            item.add_marker("outside")
        if item.get_closest_marker("outside"):
            item.add_marker("slow")
        if item.get_closest_marker("posix") and sys.platform == "win32":
            item.add_marker(pytest.mark.skip("it needs a POSIX system"))


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def levels(self):
        assert self.out, self.err
        return json.loads(self.out)["levels"]


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture
def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("the outside levels in ../shared are absent")
    return folder


@pytest.fixture
def game(tmp_path, monkeypatch):
    """An empty current folder, and a function that writes a file in it."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run the command in this process, with workers only where `--jobs` asks: other tests have the other cores."""
    monkeypatch.setattr(workers, "processors", lambda: 1)
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE", "GITHUB_STEP_SUMMARY", "SCALESLING_TRACEBACK"):
        monkeypatch.delenv(name, raising=False)

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", ["scalesling", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as stop:
            main()
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def npm_packages(tmp_path_factory):
    """A folder with the real engines in its node_modules."""
    if not (shutil.which("node") and shutil.which("npm")):
        pytest.skip("Node is not installed")
    folder = tmp_path_factory.mktemp("engines")
    packages = ["matter-js@0.20.0", "planck@1.4.2", "phaser@3.90.0", "esbuild@0.25", "vite@6", "box2dweb@2.1.0"]
    subprocess.run(["npm", "install", "--no-audit", "--prefix", folder, *packages], check=True, capture_output=True)
    return folder


@pytest.fixture
def browse():
    """Opens a page in Chromium. A script error, or a request for anything but a local file, fails the test.

    Playwright starts at the first page, since `--run` cannot start its own while this one is running.
    """
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("Chromium is not installed")
    with ExitStack() as stack:
        trouble = []

        @cache
        def browser():
            playwright = stack.enter_context(sync_playwright())
            return stack.enter_context(playwright.chromium.launch(executable_path=chromium))

        def browse(name, fragment="", **options):
            page = browser().new_page(**options)
            page.on("pageerror", lambda error: trouble.append(error))
            page.on("request", lambda request: name in request.url or trouble.append(request.url))
            page.goto(Path(name).resolve().as_uri() + fragment)
            return page

        yield browse
    assert trouble == []

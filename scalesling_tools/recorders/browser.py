"""Recording a game's page in headless Chromium."""

import asyncio
import json
import mimetypes
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from scalesling_tools.model.errors import RunError
from scalesling_tools.model.extras import install_command
from scalesling_tools.recorders.pages import ORIGIN, own_file, package_file, package_in
from scalesling_tools.recorders.processes import program_named
from scalesling_tools.recorders.request import Request, failure
from scalesling_tools.recorders.source_maps import original

if TYPE_CHECKING:
    from playwright.async_api import Browser, Route

_WINDOW = 1280, 720
_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
_OPTIONS = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--autoplay-policy=no-user-gesture-required",
    "--mute-audio",
]
_CALL = re.compile(r"at (?:(?:async |new )*([^\s(]+) [^(\n]*\()?(http\S+?):(\d+):(\d+)")
_LIBRARY = re.compile(r"(?:^|/)(?:node_modules/|(?:matter|planck|phaser|p5|jquery)[\w.-]*\.m?js$)")
_INTEGRITY = re.compile(rb"""integrity=["']sha[^"']*["']""")
_NEEDS_BUILDING = (".ts", ".tsx", ".jsx", ".vue", ".svelte")


def record_pages(requests: Sequence[Request], jobs: int) -> list[str]:
    """One browser serves them all, each in a context of its own."""
    try:
        from playwright.async_api import Error, async_playwright
    except ImportError:
        raise RunError(f"to run a page needs Playwright: {install_command('playwright')}") from None
    named = requests[0].run.get("program")
    program = (
        program_named(named, requests[0].folder) if named else next(filter(None, map(shutil.which, _BROWSERS)), None)
    )
    missing = RunError(
        f"there is no browser `{named}`"
        if named
        else "to run a page needs Chromium: `apt install chromium`, or `playwright install chromium`"
    )

    async def record_all() -> list[str]:
        async with async_playwright() as playwright:
            if not Path(program or (named and os.devnull) or playwright.chromium.executable_path).is_file():
                raise missing
            try:
                browser = await playwright.chromium.launch(executable_path=program, args=_OPTIONS)
            except Error as error:
                raise RunError(f"cannot start the browser: {error.message.splitlines()[0]}") from None
            turns = asyncio.Semaphore(jobs)
            try:
                return await asyncio.gather(*(_Visit(each).record(browser, turns) for each in requests))
            finally:
                await browser.close()

    return asyncio.run(record_all())


class _Visit:
    def __init__(self, request: Request) -> None:
        self._request, self._folder = request, request.folder
        self._name, mark, self._query = request.run["page"].partition("?")
        self._page, self._query = request.folder / self._name, mark + self._query
        self._packages: dict[str, None] = {}
        self._refused: dict[str, None] = {}

    async def record(self, browser: "Browser", turns: asyncio.Semaphore) -> str:
        from playwright.async_api import Error

        async with turns:
            width, height = self._request.run.get("window", _WINDOW)
            context = await browser.new_context(
                viewport={"width": round(width), "height": round(height)},
                service_workers="block",
                accept_downloads=False,
            )
            try:
                await context.route("**/*", self._serve)
                recorder = (Path(__file__).with_name("inside") / "browser.js").read_text(encoding="utf-8")
                await context.add_init_script(f"if (window === top) ({recorder})({self._request.as_json()})")
                page = await context.new_page()
                async with asyncio.timeout(self._request.timeout):
                    await page.goto(f"{ORIGIN}/{quote(Path(self._name).as_posix())}{self._query}", wait_until="commit")
                    while True:
                        with suppress(Error):
                            return self._finished(await page.evaluate("window.scaleslingRecording"))
                        # The game has gone to another of its pages.
                        await page.wait_for_load_state("domcontentloaded")
            except TimeoutError:
                return self._finished(failure(f"the game gave no recording in {self._request.timeout:g} s"))
            except Error as error:
                return self._finished(failure(f"the page failed: {error.message.splitlines()[0]}"))
            finally:
                await context.close()

    async def _serve(self, route: "Route") -> None:
        url, is_code = route.request.url, route.request.resource_type in ("script", "fetch", "xhr")
        path, package = own_file(url, self._folder, self._page), package_in(url)
        if package and not (path := package_file(package[0], package[2], self._folder)) and is_code:
            self._packages["@".join(package[:2])] = None
        if path and path.suffix in _NEEDS_BUILDING:
            self._refused[f"{path.name}, which must be built first: build the game, and name the built page"] = None
        if path:
            kind = "text/javascript" if path.suffix in (".js", ".mjs") else mimetypes.guess_type(path.name)[0]
            # The package in node_modules is seldom the CDN's, byte for byte.
            body = _INTEGRITY.sub(b"", path.read_bytes()) if kind == "text/html" else path.read_bytes()
            await route.fulfill(body=body, content_type=kind, headers={"Access-Control-Allow-Origin": "*"})
            return
        if is_code and not package:
            self._refused[url.removeprefix(f"{ORIGIN}/")] = None
        await (route.fulfill(status=404) if url.startswith(f"{ORIGIN}/") else route.abort())

    def _finished(self, text: str | None) -> str:
        """With its stacks as places in the game's files. Raises RunError where it failed for want of a package."""
        recording = json.loads(text or failure("the game left its page for one that is not in its folder"))
        for each in (recording.get("error", {}), *recording.get("bodies", ())):
            each["stack"] = list(self._calls_in(each.get("stack") or ""))
        if "error" not in recording:
            return json.dumps(recording)
        if self._packages:
            raise RunError(
                f"no CDN is reached, so the page needs its packages: run `npm install {' '.join(self._packages)}`"
            )
        refused = f". It could not load {', '.join(list(self._refused)[:3])}" if self._refused else ""
        return failure(recording["error"]["message"] + refused, recording["error"]["stack"])

    def _calls_in(self, stack: str) -> Iterator[dict[str, Any]]:
        for function, url, line, column in _CALL.findall(stack):
            path = own_file(url, self._folder, self._page)
            place = path and original((path, int(line), int(column)), self._folder)
            if place and not _LIBRARY.search(name := Path(os.path.relpath(place[0], self._folder)).as_posix()):
                # A minifier's names say nothing.
                named = function if len(function.rpartition(".")[2]) > 2 and "<" not in function else None
                yield {"file": name, "line": place[1], "column": place[2], "in": named}

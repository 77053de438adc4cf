"""Runs a game's page in headless Chromium. Every request is answered from the project, or refused."""

import asyncio
import json
import mimetypes
import os
import re
from collections.abc import Awaitable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import quote

from scalesling_tools.files.disk import bytes_of
from scalesling_tools.game.agent import ErrorKind, Message, StoppedError
from scalesling_tools.game.builds import Build
from scalesling_tools.game.copies import Edits
from scalesling_tools.game.installed import how_to_install, installed, program_named
from scalesling_tools.game.libraries import MissingLibraryError, content_of, library_at, unsupported_engines
from scalesling_tools.game.pages import ORIGIN, own_file
from scalesling_tools.game.pins import Pin, pinned_script
from scalesling_tools.game.source_maps import UnusableMapError, original
from scalesling_tools.game.stale_builds import newer_source
from scalesling_tools.model.errors import RunError
from scalesling_tools.model.extras import install_command

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext, Page, Route

T = TypeVar("T")
_AGENT_FILES = ("basics", "painting", "clock", "worlds", "matter", "box2d", "survey", "commands")
_WINDOW = 1280, 720
_OPTIONS = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    # Chromium obeys the first of these, and its headless shell the second.
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--autoplay-policy=no-user-gesture-required",
    "--mute-audio",
]
_CALL = re.compile(r"at (?:(?:async |new )*([^\s(]+) [^(\n]*\()?(http\S+?):(\d+):(\d+)")
_LIBRARY = re.compile(r"(?:^|/)(?:node_modules/|(?:matter|planck|phaser|p5|jquery|box2d)[\w.-]*\.m?js$)", re.IGNORECASE)
_INTEGRITY = re.compile(rb"""integrity=["']sha[^"']*["']""")
_NEEDS_BUILDING = (".ts", ".tsx", ".jsx", ".vue", ".svelte")
_CLOSING_SECONDS = 5
_DECLARED = re.compile(rb"^(?:let|const|class)\s+([A-Za-z_$][\w$]*)", re.MULTILINE)
_MOST_NAMES = 500


def _declared_names(served: Sequence[Path]) -> list[str]:
    """The top-level `let`, `const` and `class` names of the page's scripts. They are global, but not on `window`."""
    own = (path for path in served if path.suffix in (".js", ".html") and not _LIBRARY.search(path.as_posix()))
    return sorted({name.decode() for path in own for name in _DECLARED.findall(bytes_of(path))})[:_MOST_NAMES]


def _agent_script(paints: bool) -> str:
    folder = Path(__file__).with_name("agents") / "browser"
    code = "".join((folder / f"{name}.js").read_text(encoding="utf-8") for name in _AGENT_FILES)
    return f"if (window === top) ((paints) => {{\n{code}}})({json.dumps(paints)})"


class PageGame:
    """A web game in Chromium. One browser serves every start, each in a context of its own."""

    engines, can_pin = "Matter.js, Planck or Box2dWeb", True

    def __init__(
        self, folder: Path, program: str | None, edits: Edits, build: Build | None, unbuilt: RunError | None
    ) -> None:
        """`unbuilt` is why there is no `build` of a game that has a bundler."""
        try:
            from playwright.async_api import async_playwright
        except ImportError:
            raise RunError(f"running a page needs Playwright: {install_command('playwright')}") from None
        self.build, self._unbuilt, self._project = build, unbuilt, folder
        self._folder, self._program, self._page_file = build.copy.folder if build else folder, program, Path()
        self._edits = {} if build else edits
        self._served: dict[Path, None] = {}
        self._missing_packages: dict[str, str] = {}
        self._pin: Pin | None = None
        self._has_pinned = False
        self._errors: list[Message] = []
        self._context: BrowserContext | None = None
        self._page: Page | None = None
        self._declared_names = cache(_declared_names)
        self._stack_of = cache(lambda text: list(self._calls_in(text)))
        self._loop = asyncio.new_event_loop()
        self._loop.set_exception_handler(lambda *_: None)
        self._playwright = self._wait(async_playwright().start())

    def launch(self) -> None:
        from playwright.async_api import Error

        named = self._program
        program = program_named(named, self._project) if named else next(installed("browser"), None)
        if named and not program:
            raise RunError(f"there is no browser `{named}`")
        if not Path(program or self._playwright.chromium.executable_path).is_file():
            raise RunError(f"running a page needs Chromium, Chrome or Edge: {how_to_install('browser')}")
        try:
            self._browser = self._wait(self._playwright.chromium.launch(executable_path=program, args=_OPTIONS))
        except Error as error:
            raise RunError(f"cannot start the browser: {error.message.splitlines()[0]}") from None

    def start(self, run: Mapping[str, Any]) -> None:
        self.stop()
        name, mark, query = (self.build.page_for(run["page"]) if self.build else run["page"]).partition("?")
        self._page_file, self._errors, self._pin, self._has_pinned = self._folder / name, [], run.get("pin"), False
        if not self._page_file.is_file():
            raise RunError(f"the build made no page, and there is no {name}: name it as `page` under `run`")
        self._wait(self._open(f"{ORIGIN}/{quote(Path(name).as_posix())}{mark}{query}", run))

    def ask(self, command: Message, seconds: float) -> Message:
        if command["do"] in ("survey", "gauges"):
            command = {**command, "names": self._declared_names(tuple(self._served))}
        answer: Message = json.loads(self._wait(asyncio.wait_for(self._ask(command), seconds)))
        described = [body for tick in answer["ticks"] for body in tick["bodies"].values()]
        described += [body["resized"] for body in described if body.get("resized")]
        for found in (*described, *answer["errors"], *filter(None, [answer.get("failure")])):
            found["stack"] = self._stack_of(found.get("stack") or "")
        answer["errors"], self._errors = [*self._errors, *answer["errors"]], []
        return {**answer, "pinned": self._has_pinned}

    def other_engine(self) -> str | None:
        return next(iter(unsupported_engines(self._served)), None)

    def why_page_is_stale(self, has_failed: bool) -> str | None:
        """Why the page that ran is out of date, if it is. Raises RunError for a missing package."""
        mismatches = {wanted: found for wanted, found in self._missing_packages.items() if found}
        if mismatches or (has_failed and self._missing_packages):
            why = "; ".join(
                f"it asks for {wanted}, and node_modules has {found}" for wanted, found in mismatches.items()
            )
            command = f"npm install {' '.join(self._missing_packages)}"
            raise RunError(f"no CDN is reached, so the page needs its packages{why and f' ({why})'}: run `{command}`")
        stale = None if self.build else newer_source(self._folder, self._served)
        if self._unbuilt and (has_failed or stale):
            raise self._unbuilt
        if not stale:
            return None
        source, script = (Path(os.path.relpath(path, self._folder)).as_posix() for path in stale)
        return f"{script} is older than {source}, so the page is not today's game: build it again"

    def stop(self) -> None:
        if context := self._context:
            self._context = None
            with suppress(Exception):
                self._wait(asyncio.wait_for(context.close(), _CLOSING_SECONDS))

    def close(self) -> None:
        """Stop Playwright. Playwright takes the browser down with it. After Ctrl-C it may have gone already."""
        for task in asyncio.all_tasks(self._loop):
            if task.get_name() == "scalesling":
                task.cancel()
        with suppress(Exception):
            self._wait(asyncio.wait_for(self._playwright.stop(), _CLOSING_SECONDS))
        for task in (tasks := asyncio.all_tasks(self._loop)):
            task.cancel()
        if tasks:
            self._wait(asyncio.wait(tasks, timeout=1))
        self._loop.close()

    def _wait(self, work: Awaitable[T]) -> T:
        task = asyncio.ensure_future(work, loop=self._loop)
        task.set_name("scalesling")
        return self._loop.run_until_complete(task)

    async def _open(self, url: str, run: Mapping[str, Any]) -> None:
        window = run.get("window", _WINDOW)
        self._context = await self._browser.new_context(
            viewport={"width": round(window[0]), "height": round(window[1])},
            service_workers="block",
            accept_downloads=False,
        )
        await self._context.route("**/*", self._serve)
        await self._context.add_init_script(_agent_script(paints=bool(run.get("paints"))))
        self._page = await self._context.new_page()
        await self._page.goto(url, wait_until="commit")

    async def _ask(self, command: Message) -> str:
        from playwright.async_api import Error

        assert self._page
        while True:
            try:
                answer = await self._page.evaluate("(text) => window.scalesling?.(text)", json.dumps(command))
                if not isinstance(answer, str):
                    raise StoppedError(ErrorKind.EXIT, "the game left its page for one that is not in its folder")
                return answer
            except Error as error:
                if "context was destroyed" not in error.message:
                    raise StoppedError(ErrorKind.EXIT, f"the page failed: {error.message.splitlines()[0]}") from None
            # The game has gone to another of its pages. Only a step is worth asking for again there.
            command = command if command["do"] == "step" else {"do": "step", "frames": 0}

    async def _serve(self, route: "Route") -> None:
        url, kind = route.request.url, route.request.resource_type
        path, content, library = own_file(url, self._folder, self._page_file), None, library_at(url)
        try:
            if library:
                path, content = content_of(library, self._folder, self._served)
        except MissingLibraryError as missing:
            self._missing_packages.update([missing.args] if kind == "script" else ())
        if path and path.suffix in _NEEDS_BUILDING:
            self._note(ErrorKind.SCRIPT, f"{path.name} must be built first: give the command as `build` under `run`")
        if path:
            self._served[path] = None
            media = "text/javascript" if path.suffix in (".js", ".mjs") else mimetypes.guess_type(path.name)[0]
            body = content or self._own_content(path, media)
            await route.fulfill(body=body, content_type=media, headers={"Access-Control-Allow-Origin": "*"})
        elif url.startswith(f"{ORIGIN}/"):
            name = url.removeprefix(f"{ORIGIN}/")
            if kind == "script":
                self._note(ErrorKind.SCRIPT, f"the page's script {name} did not load: the project has no such file")
            elif kind in ("fetch", "xhr", "media"):
                self._note(ErrorKind.REQUEST, name)
            await route.fulfill(status=404)
        else:
            if kind in ("script", "fetch", "xhr") and not library:
                self._note(ErrorKind.REQUEST, url)
            await route.abort()

    def _own_content(self, path: Path, media: str | None) -> bytes:
        content = self._edits.get(Path(os.path.relpath(path, self._folder))) or path.read_bytes()
        # The package in node_modules is seldom the CDN's, byte for byte.
        content = _INTEGRITY.sub(b"", content) if media == "text/html" else content
        if self._pin and media in ("text/html", "text/javascript") and not _LIBRARY.search(path.as_posix()):
            before, content = content, pinned_script(content, self._pin)
            self._has_pinned |= content != before or (
                self._pin.kind == "variable" and self._pin.name.encode() in content
            )
        return content

    def _note(self, kind: ErrorKind, message: str) -> None:
        self._errors.append({"kind": kind, "message": message})

    def _calls_in(self, stack: str) -> Iterator[Message]:
        for function, url, line, column in _CALL.findall(stack):
            path = own_file(url, self._folder, self._page_file)
            place = (path, int(line), int(column)) if path else None
            try:
                place = place and original(place, self._folder)
            except UnusableMapError as failure:
                self._note(ErrorKind.EXCEPTION, f"{failure}, so findings point into the built script")
            if place and not _LIBRARY.search(name := Path(os.path.relpath(place[0], self._folder)).as_posix()):
                # A minifier's names say nothing.
                named = function if len(function.rpartition(".")[2]) > 2 and "<" not in function else None
                yield {"file": name, "line": place[1], "column": place[2], "in": named}

"""The libraries that a page takes from a CDN, served from node_modules in the version and form that it asks for."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from scalesling_tools.files.disk import bytes_of
from scalesling_tools.files.folders import folders_above
from scalesling_tools.game.builds import manifest_of

_PACKAGE = re.compile(
    r"(?:cdnjs\.cloudflare\.com/ajax/libs/(?P<a>[^/]+)/(?P<va>[^/]+)"
    r"|(?:cdn\.jsdelivr\.net/(?:npm|gh/[^/]+)|unpkg\.com|esm\.sh|esm\.run|cdn\.skypack\.dev)/"
    r"(?P<b>(?:@[^/]+/)?[^/@]+)(?:@(?P<vb>[^/]+))?"
    r"|code\.jquery\.com/(?P<c>jquery)(?=-(?P<vc>[\d.]+\d)))(?P<file>.*)"
)
_AS_MODULE = re.compile(r"//(?:esm\.sh|esm\.run|cdn\.skypack\.dev)/|/\+esm$|\?module")
_NPM_NAMES = {"p5.js": "p5", "matter.js": "matter-js"}
_MOST_BYTES = 50_000_000
# What the text of an engine that is not recorded has in it.
_UNSUPPORTED = {
    "Rapier": rb"RawRigidBodySet",
    "Box2D for WebAssembly, or LiquidFun": rb"_emscripten_bind_b2World|b2ParticleSystem",
    "p2.js": rb"GSSolver\.prototype",
    "Chipmunk for JavaScript": rb"cp\.Space\b",
    "cannon.js, which is 3D": rb"NaiveBroadphase.{0,200000}?Trimesh",
    "PhysicsJS": rb"Physics\.behavior\(",
}


class Library(NamedTuple):
    name: str
    version: str
    file: str
    is_module: bool


class MissingLibraryError(Exception):
    """A library is not in node_modules.

    Its arguments are the package to install, and what is installed in its place, if anything is.
    """


def library_at(url: str) -> Library | None:
    if not (found := _PACKAGE.fullmatch("".join(urlsplit(url)[1:3]))):
        return None
    name, version = found["a"] or found["b"] or found["c"], found["va"] or found["vb"] or found["vc"] or "latest"
    # Planck changed its name at version 1.
    name = "planck" if name == "planck-js" and version[0] in "123456789" else _NPM_NAMES.get(name, name)
    return Library(name, version.lstrip("v"), found["file"].rpartition("/")[2], bool(_AS_MODULE.search(url)))


def content_of(library: Library, folder: Path, importers: Iterable[Path]) -> tuple[Path, bytes]:
    """The file and what to serve. `importers` are the files that the page has loaded. Raises MissingLibraryError."""
    wanted = f"{library.name}@{library.version}"
    homes = (above / "node_modules" / library.name for above in folders_above(folder))
    if not (home := next(filter(Path.is_dir, homes), None)):
        raise MissingLibraryError(wanted, "")
    manifest = manifest_of(home)
    if not _satisfies(version := str(manifest.get("version", "")), library.version):
        raise MissingLibraryError(wanted, f"{library.name} {version}")
    entry = home / str(manifest.get("module", ""))
    if library.is_module and entry.is_file():
        return entry, bytes_of(entry, _MOST_BYTES)
    if not (path := _file_called(library, home)):
        raise MissingLibraryError(wanted, f"one with no {library.file}")
    content = bytes_of(path, _MOST_BYTES)
    return path, _as_module(content, importers) if library.is_module else content


def unsupported_engines(scripts: Iterable[Path]) -> list[str]:
    texts = [bytes_of(path, _MOST_BYTES) for path in scripts if path.suffix in (".js", ".mjs", ".html")]
    return [name for name, mark in _UNSUPPORTED.items() if any(re.search(mark, text, re.DOTALL) for text in texts)]


def _satisfies(installed: str, asked: str) -> bool:
    """True if the installed version is the one asked for.

    A CDN takes `3`, `3.90`, `^3.60` and `latest` as well as a whole version.
    """
    steps = [step for step in asked.lstrip("^~").split(".") if step[:1].isdigit()]
    fixed = {"^": 2 if steps[:1] == ["0"] else 1, "~": 2}.get(asked[0], len(steps))
    return installed.split(".")[: min(fixed, len(steps))] == steps[:fixed]


def _file_called(library: Library, home: Path) -> Path | None:
    """The file of a package that a CDN address means.

    A CDN lays a package out in its own way, so the file is found by its name.
    """
    file = library.file if "." in library.file else f"{library.name.removesuffix('-js')}.js"
    plain = re.sub(r"-[\d.]+\d|^-", "", file).replace(".min.", ".")
    plain = library.name + plain if plain.startswith(".") else plain
    wanted = (library.file, plain, plain.replace(".js", ".min.js"))
    found = [path for path in home.rglob("*.*") if path.name in wanted]
    return min(
        found, key=lambda path: ("src" in path.parts, wanted.index(path.name), len(path.parts), path), default=None
    )


def _as_module(script: bytes, importers: Iterable[Path]) -> bytes:
    """Wrap a classic script as an ES module, exporting each capitalised name that its importers use."""
    own = (path for path in importers if path.suffix in (".js", ".mjs", ".html") and "node_modules" not in path.parts)
    names = sorted({word for path in own for word in re.findall(rb"\b[A-Z]\w*", bytes_of(path))})
    exports = b"".join(b"const _%s = made.%s; export {_%s as %s};" % (name, name, name, name) for name in names)
    head = b"const made = (function (module) { const exports = module.exports; "
    return (
        head + script + b"\nreturn module.exports; }).call(globalThis, {exports: {}}); export default made;" + exports
    )

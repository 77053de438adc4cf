"""What a game's page may load: its own files, and the packages that it would take from a CDN."""

import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

from scalesling_tools.files.folders import folders_above, is_within

# No request leaves the browser, so nothing need listen here. It counts as a secure origin, which games may ask for.
ORIGIN = "http://game.localhost"
_PACKAGE = re.compile(
    r"(?:cdnjs\.cloudflare\.com/ajax/libs/(?P<a>[^/]+)/(?P<va>[^/]+)"
    r"|(?:cdn\.jsdelivr\.net/(?:npm|gh/[^/]+)|unpkg\.com|esm\.sh|esm\.run|cdn\.skypack\.dev)/(?P<b>(?:@[^/]+/)?[^/@]+)(?:@(?P<vb>[^/]+))?"
    r"|code\.jquery\.com/(?P<c>jquery)(?=-))(?P<file>.*)"
)
_NPM_NAMES = {"p5.js": "p5", "planck-js": "planck", "matter.js": "matter-js"}


def own_file(url: str, folder: Path, page: Path) -> Path | None:
    """A bundler's page takes its own folder for the root."""
    name = unquote(urlsplit(url).path).lstrip("/")
    paths = (home / name for home in (folder, page.parent)) if url.startswith(f"{ORIGIN}/") else ()
    return next(
        (
            path
            for path in paths
            if ".." not in Path(name).parts
            and "\0" not in name
            and path.is_file()
            and (is_within(folder, path) or "node_modules" in path.parts)
        ),
        None,
    )


def package_in(url: str) -> tuple[str, str, str] | None:
    """Its name, its version and the file."""
    if not (found := _PACKAGE.fullmatch("".join(urlsplit(url)[1:3]))):
        return None
    name = found["a"] or found["b"] or found["c"]
    return _NPM_NAMES.get(name, name), found["va"] or found["vb"] or "latest", found["file"].rpartition("/")[2]


def package_file(name: str, file: str, folder: Path) -> Path | None:
    """A CDN lays a package out in its own way, so the file is found by its name."""
    home = next((each for above in folders_above(folder) if (each := above / "node_modules" / name).is_dir()), None)
    plain = re.sub(r"-[\d.]+\d|^-", "", file if "." in file else f"{name.removesuffix('-js')}.js").replace(".min.", ".")
    plain = name + plain if plain.startswith(".") else plain
    wanted = (file, plain, plain.replace(".js", ".min.js"))
    found = [path for path in home.rglob("*.*") if path.name in wanted] if home else []
    return min(
        found, key=lambda path: ("src" in path.parts, wanted.index(path.name), len(path.parts), path), default=None
    )

"""Maps a page's requests to the project's files."""

from pathlib import Path
from urllib.parse import unquote, urlsplit

from scalesling_tools.files.folders import is_within

# No request leaves the browser, so nothing need listen here. It counts as a secure origin, which games may ask for.
ORIGIN = "http://game.localhost"
_MOST_BASE_STEPS = 3


def own_file(url: str, folder: Path, page: Path) -> Path | None:
    """The project's file for a URL, if it has one.

    A built page takes its own folder for the root, or for a `base` such as /my-game/.
    """
    steps = Path(unquote(urlsplit(url).path).lstrip("/")).parts
    if not url.startswith(f"{ORIGIN}/") or ".." in steps or "\0" in "".join(steps):
        return None
    below_base = (page.parent.joinpath(*steps[count:]) for count in range(min(len(steps), _MOST_BASE_STEPS + 1)))
    unbuilt = folder.joinpath(*steps[len(page.parent.relative_to(folder).parts) :])
    paths = (folder.joinpath(*steps), *below_base, unbuilt)
    return next(
        (path for path in paths if path.is_file() and (is_within(folder, path) or "node_modules" in path.parts)), None
    )

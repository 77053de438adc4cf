"""The folder for cached results and imports."""

import os
from pathlib import Path


def cache_folder() -> Path:
    """Return the user's cache folder. For a user with no home it cannot be written, so nothing is cached."""
    try:
        return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "scalesling"
    except RuntimeError:
        return Path(os.devnull) / "scalesling"

"""Which of a game's scripts hold levels."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from scalesling_tools.config.config import Config
from scalesling_tools.files.disk import read_source
from scalesling_tools.files.sources import Files
from scalesling_tools.model.errors import LevelError
from scalesling_tools.readers.format import LevelFile
from scalesling_tools.syntax.documents import SCRIPT_SUFFIXES
from scalesling_tools.syntax.nodes import Node, ReadError


def is_script(path: Path) -> bool:
    return path.suffix.lower() in SCRIPT_SUFFIXES


def _only_imports_them(root: Node, level_paths: Sequence[str]) -> bool:
    from scalesling_tools.syntax.code import Block

    if not isinstance(root, Block):
        return False
    names = {path.partition(".")[0] for path in level_paths}
    here = {name for name in root.entries if any(fnmatchcase(name, pattern) for pattern in names)}
    return bool(here) and all(name in root.imported and name not in root.exported for name in here)


def may_hold_levels(path: Path, config: Config) -> bool:
    """True if a script that a search found may hold levels. An unreadable one may, so it is reported."""
    if not (config.mapping and is_script(path) and path.is_file()):
        return True
    if "node_modules" in path.parts or not path.stat().st_size:
        return False
    from scalesling_tools.readers.mapping.roots import NoLevelError, has_records  # Slow to import.

    try:
        file = LevelFile(read_source(path, LevelError), config, None, Files())
        if _only_imports_them(file.document.root, config.mapping.level_paths):
            return False
        return bool(config.mapping.level_paths and file.roots) or has_records(file.roots[0].found, config.mapping)
    except NoLevelError:
        return False
    except (LevelError, ReadError):
        return True

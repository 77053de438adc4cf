"""The cache of results between runs. A result is reused only if every file that it read is unchanged."""

import hashlib
import io
import os
import pickle
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

from scalesling_tools.files.cache_folder import cache_folder
from scalesling_tools.files.folders import walk
from scalesling_tools.files.reads import Reads, recording

T = TypeVar("T")
_PACKAGE = Path(__file__).parent.parent
_SOLVERS = ("pymunk", "highspy", "numpy", "shapely", "yaml", "tree_sitter", "Box2D")
_PLAIN_TYPES = {"builtins.frozenset", "fractions.Fraction", "re._compile", f"{Reads.__module__}.Reads"}
# A build of scalesling that has kept nothing for this long loses its results, and so does any result of that age.
_KEPT_SECONDS = 14 * 24 * 3600


class _DataOnly(pickle.Unpickler):
    """An unpickler that loads only plain data.

    A CI job may keep its cache in the checkout, where anyone can edit it.
    """

    def find_class(self, module: str, name: str) -> Any:
        if f"{module}.{name}" in _PLAIN_TYPES:
            return super().find_class(module, name)
        if "." not in name and module.startswith(("scalesling_tools.model.", "pathlib")):
            found = super().find_class(module, name)
            if isinstance(found, type) and found.__module__ == module:
                return found
        raise pickle.UnpicklingError(name)


def recall(key: object) -> tuple[Any, Reads] | None:
    """The result that was kept under a key, and what it read. A damaged one is as good as none."""
    with suppress(Exception):
        result, reads = _DataOnly(io.BytesIO(_file_for(key).read_bytes())).load()
        if all(module.startswith("scalesling_tools.") for module, _, _ in reads.answers) and reads.still_hold():
            return result, reads
    return None


def compute(work: Callable[[], T], key: object | None) -> tuple[T, Reads]:
    """Do some work, and keep its result if there is a key. A cache that cannot be written only costs time."""
    with recording() as reads:
        result = work()
    if key is not None:
        with suppress(OSError):
            _save(_file_for(key), pickle.dumps((result, reads)))
    return result, reads


def _file_for(key: object) -> Path:
    name = hashlib.sha256(ascii((os.getcwd(), key)).encode()).hexdigest()[:32]  # noqa: PTH109
    return cache_folder() / "results" / _code_version() / name


@cache
def _code_version() -> str:
    """A digest that changes with our code, the solvers and Python."""
    own = [folder / name for folder, names in walk(_PACKAGE) for name in names]
    solvers = [Path(spec.origin) for name in _SOLVERS if (spec := find_spec(name)) and spec.origin]
    stamps = [(str(path), (found := path.stat()).st_size, found.st_mtime_ns) for path in (*own, *solvers)]
    return hashlib.sha256(ascii((sys.version, stamps)).encode()).hexdigest()[:16]


def _save(file: Path, content: bytes) -> None:
    # Old results are cleared when a new build first keeps one, and by one key in 256.
    if not file.parent.is_dir() or file.name.startswith("00"):
        file.parent.mkdir(parents=True, exist_ok=True)
        _clear_old(file.parent)
    handle, draft = tempfile.mkstemp(dir=file.parent)
    with os.fdopen(handle, "wb") as opened:
        opened.write(content)
    Path(draft).replace(file)


def _clear_old(build: Path) -> None:
    for path in (*build.parent.iterdir(), *build.iterdir()):
        with suppress(OSError):
            if path.stat().st_mtime < time.time() - _KEPT_SECONDS:
                shutil.rmtree(path) if path.is_dir() else path.unlink()

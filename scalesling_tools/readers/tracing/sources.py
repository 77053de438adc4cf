"""Reads the records out of all of a game's own code and data."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from scalesling_tools.files.disk import bytes_of
from scalesling_tools.files.folders import files_of_kind
from scalesling_tools.files.sources import Files
from scalesling_tools.model.errors import LevelError
from scalesling_tools.model.source import Source, Span
from scalesling_tools.readers.imports import Imports
from scalesling_tools.readers.tracing.records import Records
from scalesling_tools.syntax.documents import KNOWN_SUFFIXES, SCRIPT_SUFFIXES, Expectation, parse_document
from scalesling_tools.syntax.format_notes import FormatNotes
from scalesling_tools.syntax.javascript.literals import literals_in
from scalesling_tools.syntax.literals import GRAMMARS, Literals
from scalesling_tools.syntax.nodes import Node, ReadError
from scalesling_tools.syntax.table import delimiter_of

_NOT_THE_GAMES = re.compile(
    r"(?:^|/)(?:dist|build|out|libs?|vendor|venv|site-packages|tests?|__tests__|e2e)/|\.(?:min|test|spec|d)\.[jt]s$|"
    r"(?:^|/)(?:(?:p5|matter|planck|phaser|box2d|jquery)[^/]*\.js|package(?:-lock)?\.json|pnpm-lock\.yaml)$",
    re.IGNORECASE,
)
MOST_FILES, MOST_BYTES = 2000, 1_000_000
# A bundle or a minified library has lines longer than this.
_LONGEST_LINE = re.compile(r"[^\n]{5000}")


def own_files(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    """List a game's own files, leaving out libraries, builds and tests."""
    paths = files_of_kind(folder, suffixes, False)
    return [path for path in paths if not _NOT_THE_GAMES.search(path.relative_to(folder).as_posix())][:MOST_FILES]


def records_in(folder: Path, files: Files, roles: Mapping[Span, str]) -> Records:
    """Collect the records in a game's files. An unreadable file gives none, so its bodies keep their line of code."""
    sources = []
    for path in own_files(folder, (*KNOWN_SUFFIXES, *GRAMMARS, ".html")):
        with suppress(LevelError):
            sources += [files.source(path)] if len(bytes_of(path, MOST_BYTES + 1)) <= MOST_BYTES else []
    constants: dict[str, float] = {}
    for source in (source for source in sources if source.path.endswith(tuple(GRAMMARS))):
        constants |= Literals(source, constants).constants
    records = Records(roles)
    for source in sources:
        with suppress(ReadError, LevelError):
            if root := _root_of(source, Imports(files, folder, source), constants):
                records.add(source, root)
    return records


def _root_of(source: Source, imports: Imports, constants: Mapping[str, float]) -> Node | None:
    suffix = Path(source.path).suffix.lower()
    if suffix in GRAMMARS:
        return Literals(source, constants).root()
    if suffix in (*SCRIPT_SUFFIXES, ".html"):
        return None if _LONGEST_LINE.search(source.text) else literals_in(source, imports.resolve)
    return parse_document(source, FormatNotes(), Expectation(delimiter=delimiter_of(source.text))).root

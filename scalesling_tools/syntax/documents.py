"""Detects a file's syntax, and parses it into nodes."""

from collections.abc import Callable, Collection, Mapping
from pathlib import PurePath
from typing import NamedTuple

from scalesling_tools.model.source import FILE_START, Source
from scalesling_tools.syntax.editor import Editor
from scalesling_tools.syntax.format_notes import FormatNotes
from scalesling_tools.syntax.json import parse_json
from scalesling_tools.syntax.nodes import Node, ReadError
from scalesling_tools.syntax.table import TableEditor, parse_table
from scalesling_tools.syntax.xml import XmlEditor, parse_xml
from scalesling_tools.syntax.yaml import parse_yaml
from scalesling_tools.syntax.yaml_editor import YamlEditor


class Expectation(NamedTuple):
    """What a mapping says about its files."""

    syntax: str | None = None
    delimiter: str | None = None
    columns: Collection[str] = ()
    """That a table's header must have."""
    imports: Callable[[Source, str], Source | str] | None = None
    """From a script and a specifier to the file that it imports, or else to why that is not read."""
    constants: Mapping[str, float] = {}
    """The names that a script takes from its surroundings."""


class FileSyntax(NamedTuple):
    """A syntax: its file suffixes and its parser."""

    suffixes: tuple[str, ...]
    parse: Callable[[Source, FormatNotes, Expectation], Editor]


class Document(NamedTuple):
    """A parsed file, with the editor that can change it."""

    syntax: str
    editor: Editor

    @property
    def root(self) -> Node:
        return self.editor.root


def _table(source: Source, format_notes: FormatNotes, expected: Expectation) -> Editor:
    usual = expected.delimiter or ("tab" if source.path.lower().endswith(".tsv") else "comma")
    return TableEditor(source, parse_table(source.text, format_notes, usual, expected.columns))


def _script(source: Source, format_notes: FormatNotes, expected: Expectation) -> Editor:
    from scalesling_tools.syntax.javascript.editor import CodeEditor  # Slow to import.

    return CodeEditor(source, expected.imports, expected.constants)


JAVASCRIPT = "javascript"
SCRIPT_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts")
SYNTAXES = {
    JAVASCRIPT: FileSyntax(SCRIPT_SUFFIXES, _script),
    "json": FileSyntax(
        (".json",), lambda source, format_notes, _: Editor(source, parse_json(source.text, format_notes.found))
    ),
    "yaml": FileSyntax((".yaml", ".yml"), lambda source, *_: YamlEditor(source, parse_yaml(source.text))),
    "xml": FileSyntax((".xml",), lambda source, *_: XmlEditor(source, parse_xml(source.text))),
    "table": FileSyntax((".csv", ".tsv", ".txt", ".lvl"), _table),
}
TILED = "tiled"
SUFFIXES = {name: syntax.suffixes for name, syntax in SYNTAXES.items()} | {TILED: (".tmx", ".tmj", ".json")}
KNOWN_SUFFIXES = frozenset(suffix for suffixes in SUFFIXES.values() for suffix in suffixes)
# Tiled gives its JSON files suffixes of its own.
_ALSO_JSON = (".tmj", ".tsj", ".tj")


def parse_document(source: Source, format_notes: FormatNotes, expected: Expectation = Expectation()) -> Document:  # noqa: B008
    failures = []
    for name in _candidates(source, expected.syntax):
        try:
            return Document(name, SYNTAXES[name].parse(source, format_notes, expected))
        except ReadError as failure:
            failures.append(failure)
    raise failures[0]


def _candidates(source: Source, expected: str | None) -> tuple[str, ...]:
    suffix, start = PurePath(source.path).suffix.lower(), source.text.lstrip()[:1]
    if not start:
        raise ReadError("the file is empty", FILE_START)
    name = (
        "json"
        if suffix in _ALSO_JSON
        else next((name for name, syntax in SYNTAXES.items() if suffix in syntax.suffixes), None)
    )
    if name == JAVASCRIPT and (expected not in (None, name) or start in "{["):
        name = None
    if expected and (name is None or "table" in (name, expected)):
        name = expected
    if start == "<":
        return ("xml",)
    # With no suffix to go by, brackets are JSON unless only YAML can read them.
    return (name,) if name else ("json", "yaml") if start in "{[/" else ("yaml",)

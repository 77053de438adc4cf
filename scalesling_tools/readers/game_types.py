"""`types_from`: what each type scores and weighs, read from the game's own table."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from scalesling_tools.config.config import TYPE_VALUES, Config
from scalesling_tools.config.fields.fields import Context
from scalesling_tools.files.sources import Files
from scalesling_tools.model.errors import ConfigError, LevelError
from scalesling_tools.model.source import Source
from scalesling_tools.readers.imports import Imports
from scalesling_tools.syntax.code import Block, Object, Unknown, member_of, require_constant
from scalesling_tools.syntax.documents import Expectation, parse_document
from scalesling_tools.syntax.format_notes import FormatNotes
from scalesling_tools.syntax.nodes import Entry, Items, Node, Scalar, Table, errors_in

_NAME_KEYS = ("type", "kind", "name", "id")


def with_game_types(config: Config, files: Files) -> Config:
    """The config, with the types from the game's table added.

    What the config itself says of a type comes first. Raises ConfigError.
    """
    given, node = config.values["types_from"]
    try:
        source = files.source(config.folder / given["file"])
    except LevelError as failure:
        raise ConfigError(
            config.source, f"`types_from` cannot read {given['file']}: {failure.cause}", node.span
        ) from None
    paths = {key: path for key, path in given.items() if key not in ("file", "table")}
    with errors_in(source, ConfigError, files.sources):
        table = _at(root_of(source, files, config.folder), given.get("table", ""))
        found = {name: _values(entry, paths) for name, entry in entries_of(table)} if table else {}
    if not any(found.values()):
        where = f"`{given['table']}` in {given['file']}" if "table" in given else given["file"]
        raise ConfigError(config.source, f"{where} is no table of types that has these values", node.span)
    types = {name: (values, node) for name, values in found.items()}
    for name, (values, own) in config.values.get("types", {}).items():
        types[name] = found.get(name, {}) | values, own
    return replace(config, values={**config.values, "types": types})


def root_of(source: Source, files: Files, folder: Path) -> Node:
    """A file of data, or the names that a file of code declares. Raises ReadError."""
    if source.path.lower().endswith((".py", ".lua")):
        from scalesling_tools.syntax.literals import Literals  # Slow to import.

        return Literals(source, {}).names()
    return parse_document(source, FormatNotes(), Expectation(imports=Imports(files, folder, source).resolve)).root


def entries_of(table: Node) -> Iterator[tuple[str, Node]]:
    """Each type's name and entry, from an object or from a list of records that have names. Raises ReadError."""
    if isinstance(table, Unknown) or (isinstance(table, Object) and table.rest):
        require_constant(table)
    if isinstance(table, Table) and not isinstance(table, Block):
        yield from ((name, entry.value) for name, entry in table.entries.items())
    for item in table.items if isinstance(table, Items) else ():
        if isinstance(item, Table) and (name := next(filter(None, map(item.text_at, _NAME_KEYS)), None)):
            yield name, item


def _values(entry: Node, paths: Mapping[str, str]) -> dict[str, Any]:
    table = Table(entry.span, {})
    for key, path in paths.items():
        if value := _at(entry, path.removeprefix("$")):
            require_constant(value)
            table.entries[key] = Entry(Scalar(value.span, key), value)
    return TYPE_VALUES.read(table, "types_from", Context())


def _at(node: Node, path: str) -> Node | None:
    found: Node | None = node
    for step in filter(None, path.split(".")):
        is_absent = isinstance(found, Block) and step not in found.entries
        found = member_of(found, step) if found and not is_absent else None
    return found

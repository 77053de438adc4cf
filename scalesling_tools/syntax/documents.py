"""Which syntax a file is in, and its nodes."""

from dataclasses import dataclass
from pathlib import PurePath

from scalesling_tools.model.level import Syntax
from scalesling_tools.model.source import FILE_START, Source
from scalesling_tools.readers.fields import Quirks
from scalesling_tools.readers.mapping.language import SUFFIXES, FormatMapping
from scalesling_tools.syntax.json import parse_json
from scalesling_tools.syntax.nodes import Element, Node, ReadError, Table
from scalesling_tools.syntax.table import parse_table
from scalesling_tools.syntax.xml import parse_xml
from scalesling_tools.syntax.yaml import parse_yaml


@dataclass(frozen=True, slots=True)
class Document:
    root: Node
    syntax: Syntax
    decimal_mark: str = "."

    @property
    def is_tiled(self) -> bool:
        if isinstance(self.root, Element):
            return self.root.name == "map"
        if not isinstance(self.root, Table) or "layers" not in self.root.entries:
            return False
        keys = self.root.entries
        return "tilewidth" in keys or "tiledversion" in keys or self.root.text_at("type") == "map"


def parse_document(source: Source, quirks: Quirks, mapping: FormatMapping | None = None) -> Document:
    text, suffix = source.text, PurePath(source.path).suffix.lower()
    start = text.lstrip()[:1]
    if not start:
        raise ReadError("the file is empty", FILE_START)
    form = next((form for form, suffixes in SUFFIXES.items() if suffix in suffixes), None)
    if mapping and mapping.format and (form is None or "table" in (form, mapping.format)):
        form = mapping.format
    if start == "<" or form == "xml":
        return Document(parse_xml(text), Syntax.XML)
    if form == "table":
        usual = (mapping and mapping.delimiter) or ("tab" if suffix == ".tsv" else "comma")
        rows, decimal_mark = parse_table(text, quirks, usual, mapping.named_columns if mapping else ())
        return Document(rows, Syntax.TABLE, decimal_mark)
    if form in ("json", "tiled"):
        return Document(parse_json(text, quirks.found), Syntax.JSON)
    if form == "yaml" or start not in "{[/":
        return Document(parse_yaml(text), Syntax.YAML)
    # With no suffix to go by, brackets are JSON unless only YAML can read them.
    try:
        return Document(parse_json(text, quirks.found), Syntax.JSON)
    except ReadError as not_json:
        try:
            return Document(parse_yaml(text), Syntax.YAML)
        except ReadError:
            raise not_json from None

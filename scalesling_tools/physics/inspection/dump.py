"""Reads a dump: the bodies of one level, as measured in the running game."""

from pathlib import Path
from typing import Any, NamedTuple

from scalesling_tools.config.fields import fields
from scalesling_tools.config.fields.body import BODY_FIELDS, VERSION_2_FIELDS, shape_from
from scalesling_tools.config.fields.fields import FLAG, NUMBER, TEXT, Context, Field
from scalesling_tools.config.fields.keys import require
from scalesling_tools.files.disk import read_source
from scalesling_tools.model.errors import ConfigError
from scalesling_tools.model.shapes import Shape
from scalesling_tools.model.source import Source
from scalesling_tools.syntax.json import parse_json
from scalesling_tools.syntax.nodes import Items, Node, ReadError, Table, errors_in

DUMP_FIELDS: dict[str, Field[Any]] = {
    "id": fields.nullable(TEXT).about("The object's id in the level."),
    "x": NUMBER,
    "y": NUMBER,
    "angle": NUMBER.about("Degrees, clockwise on screen."),
    **{key: BODY_FIELDS[key] for key in ("w", "h", "r", "vertices")},
    **{key: VERSION_2_FIELDS[key] for key in ("parts", "edges", "shape")},
    "static": fields.nullable(FLAG),
}


class DumpedBody(NamedTuple):
    id: str | None
    x: float
    y: float
    angle: float | None
    shape: Shape
    static: bool | None


class Dump(NamedTuple):
    source: Source
    bodies: tuple[DumpedBody, ...]


def load_dump(path: Path) -> Dump:
    source = read_source(path, ConfigError)
    with errors_in(source, ConfigError):
        root = parse_json(source.text, [])
        bodies = root.get("bodies") if isinstance(root, Table) else None
        if not isinstance(bodies, Items):
            raise ReadError('a dump is {"bodies": [...]}, and this file is not', (bodies or root).span)
        return Dump(source, tuple(map(_body, bodies.items)))


def _body(node: Node) -> DumpedBody:
    table = fields.as_table(node, "a body")
    require(table, ("x", "y"), "the body", DUMP_FIELDS)
    values = fields.read_known(table, DUMP_FIELDS, Context())
    # Engines often give a bounding size beside the true outline.
    outline = values.get("parts") or values.get("vertices") or values.get("edges")
    shape = outline or shape_from({"r": values["r"]} if "r" in values else values, table, None)
    if shape is None:
        raise ReadError("the body has no shape: give `w` and `h`, or `r`, or `vertices`", table.span)
    return DumpedBody(values.get("id"), values["x"], values["y"], values.get("angle"), shape, values.get("static"))

"""Reads the parts of a Tiled file into one form, whether it is TMX, JSON or old JSON."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from scalesling_tools.config.fields import fields
from scalesling_tools.config.fields.fields import Context
from scalesling_tools.model.shapes import Vec
from scalesling_tools.model.source import Span
from scalesling_tools.syntax.nodes import Element, Entry, Items, Node, Scalar, Table, one_or_many, text_of

SHAPES = ("ellipse", "capsule", "polygon", "polyline", "point", "text")


def children(node: Table, elements: str, key: str) -> list[Table]:
    """In TMX, the child elements with one of these names; in JSON, what is under this key."""
    if isinstance(node, Element):
        return [member for member in node.members if isinstance(member, Element) and member.name in elements.split()]
    inner = node.get(key)
    return [member for member in one_or_many(inner) if isinstance(member, Table)] if inner else []


def properties_of(node: Table) -> dict[str, Node]:
    """Return an element's custom properties. A class property is a mapping of its members."""
    if isinstance(old := node.get("properties"), Table):
        return {name: entry.value for name, entry in old.entries.items()}
    holders = children(node, "properties", "") if isinstance(node, Element) else [node]
    found: dict[str, Node] = {}
    for table in (child for holder in holders for child in children(holder, "property", "properties")):
        value = table.get("value") or getattr(table, "text", None) or table_of(properties_of(table), table.span)
        found[table.text_at("name")] = value
    return found


def own_values(node: Table) -> dict[str, Node]:
    """Return an element's own values, leaving out those that are empty or false."""
    values = {key: entry.value for key, entry in node.entries.items() if key != "properties"}
    for child in children(node, " ".join(SHAPES), "") if isinstance(node, Element) else ():
        values[getattr(child, "name", "")] = child.get("points") or child
    absent = [
        key
        for key in ("type", "class", *SHAPES)
        if isinstance(value := values.get(key), Scalar) and value.text in ("", "false")
    ]
    values = {key: value for key, value in values.items() if key not in absent}
    return {"type": values["class"]} | values if "class" in values else values


def is_on(node: Node | None) -> bool:
    return text_of(node).lower() in ("true", "1")


def inherited(values: Mapping[str, Node], span: Span) -> dict[str, Node]:
    """Values from another file or element. They point at the object that uses them, and are never rewritten."""

    def moved(node: Node) -> Node:
        if isinstance(node, Items):
            return Items(span, [moved(member) for member in node.items])
        if isinstance(node, Table):
            return table_of({key: moved(entry.value) for key, entry in node.entries.items()}, span)
        return Scalar(span, node.text)

    return {key: moved(value) for key, value in values.items() if key != "id"}


def table_of(values: Mapping[str, Node], span: Span) -> Table:
    return Table(span, {key: Entry(Scalar(value.span, key), value) for key, value in values.items()})


class Layer(NamedTuple):
    """A layer, with what its groups hand down to it."""

    node: Table
    offset: Vec = (0, 0)
    properties: Mapping[str, Node] = {}
    visible: bool = True

    @property
    def name(self) -> str:
        return self.node.text_at("name")


def layers_in(parent: Layer, context: Context) -> Iterator[Layer]:
    """Yield the layers under a map or group, except those with parallax, which are only pictures."""
    for node in children(parent.node, "objectgroup group layer", "layers"):
        if all(fields.number_at(node, key, context, 1) == 1 for key in ("parallaxx", "parallaxy")):
            dx, dy = (fields.number_at(node, key, context) for key in ("offsetx", "offsety"))
            shown = parent.visible and node.text_at("visible") not in ("0", "false")
            properties = {**parent.properties, **properties_of(node)}
            layer = Layer(node, (parent.offset[0] + dx, parent.offset[1] + dy), properties, shown)
            yield from layers_in(layer, context)
            yield layer

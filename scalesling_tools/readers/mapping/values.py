"""Reads the values that a mapping names out of a file."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

from scalesling_tools.config.fields.fields import NUMBER, Context, Field, exact
from scalesling_tools.config.mapping import ValueSource
from scalesling_tools.model.properties import PROPERTIES, Kind
from scalesling_tools.readers.mapping.paths import NamedNode, meets, misspelt_key, records_at, value_at
from scalesling_tools.syntax.code import require_constant
from scalesling_tools.syntax.nodes import Items, Node, ReadError, Scalar, Table, text_of
from scalesling_tools.syntax.spelling import suggestion

_TEXT_KEYS = ("id", "type", "material", "name", "a", "b")
_OUTLINE_KEYS = ("vertices", "edges")
_FLAG_KEYS = [name for name, declaration in PROPERTIES.items() if declaration.kind is Kind.FLAG]


class ReadValue(NamedTuple):
    """A value, and the node that it came from if it may be written back."""

    value: Any
    node: Node | None = None
    """Where the value stands in the file, but for any factor, so that it can be rewritten."""


@dataclass(frozen=True)
class ValueReader:
    """Reads the values that a mapping points at, applying its scale and number format."""

    context: Context
    decimal_mark: str
    quoted_numbers: bool

    def read(self, spec: ValueSource, start: NamedNode, key: str, kind: Field[Any]) -> ReadValue:
        spec = self.with_factor(spec, start, key)
        node = self.locate(spec, start, key)
        if node is None:
            return ReadValue(spec.default)
        return self.interpret(spec, node, key, kind)

    def point(self, spec: ValueSource | tuple[ValueSource, ...], found: NamedNode, key: str) -> list[ReadValue]:
        """Read a point. Its x and y, or nothing. A number that has a factor is never written."""
        if isinstance(spec, ValueSource):
            node = self.locate(spec, found, key)
            if node is None:
                return [ReadValue(node) for node in spec.default or ()]
            steps = "xy" if isinstance(node, Table) else "01"
            spec = tuple(replace(spec, path=f"{spec.path}.{step}", optional=False) for step in steps)
        if len(spec) != 2:
            raise ReadError(f"the mapping must give `{key}` as a path, or as [x, y]", found.node.span)
        readings = [self.read(value, found, key, NUMBER) for value in spec]
        plain = all(value.times == 1 and value.factor is None for value in spec)
        if any(reading.value is None for reading in readings):
            return []
        return [reading if plain else ReadValue(reading.value) for reading in readings]

    def with_factor(self, spec: ValueSource, start: NamedNode, key: str) -> ValueSource:
        """The value's source, scaled by this record's own factor. With none, the factor is 1."""
        if spec.factor is None:
            return spec
        factor = self.read(ValueSource(spec.factor, 1.0, optional=True), start, key, NUMBER).value
        default = spec.default * factor if isinstance(spec.default, float) else spec.default
        return replace(spec, times=spec.times * factor, default=default, factor=None)

    def interpret(self, spec: ValueSource, node: Node, key: str, kind: Field[Any]) -> ReadValue:
        require_constant(node)
        typed = None if spec.table is not None or not spec.times else node
        if spec.table is not None:
            word = text_of(node).strip().casefold()
            if word not in spec.table and not spec.optional:
                raise ReadError(f"the mapping has no `{key}` for `{word}`; {suggestion(word, spec.table)}", node.span)
            value = spec.table.get(word)
            if value is None or spec.times == 1 or not isinstance(value, float | Fraction):
                return ReadValue(spec.table.get(word, spec.default))
            node = Scalar(node.span, repr(float(value)))
        if spec.times == 1:
            return ReadValue(self.convert(node, key, kind), node)
        scaled = self._scaled(_as_pairs(node) if key in _OUTLINE_KEYS else node, key, spec)
        return ReadValue(kind.read(scaled, key, self.context), typed)

    def _scaled(self, node: Node, key: str, spec: ValueSource) -> Node:
        if isinstance(node, Items) and key in _OUTLINE_KEYS:
            return Items(node.span, [self._scaled(member, key, spec) for member in node.items])
        scaled = exact().read(self._plain(node, key), key, self.context) * Fraction(str(spec.times))
        return Scalar(node.span, repr(float(scaled)))

    def locate(self, spec: ValueSource, start: NamedNode, key: str) -> Node | None:
        if spec.path is None:
            return None
        starts = (
            [start] if spec.where is None else [row for row in records_at(start.node, "") if meets(row, spec.where)]
        )
        if len(starts) > 1:
            raise ReadError(f"`{key}` is given twice; keep the one that is meant", starts[1].node.span)
        node = value_at(starts[0], spec.path) if starts else None
        if node is not None:
            return node
        typed = misspelt_key(start, spec.path)
        if not spec.optional:
            purpose = "" if spec.path == key else f" to give `{key}`"
            hint = f"; is `{typed.text}` meant to be that?" if typed else ""
            raise ReadError(f"there is no `{spec.path}` here{purpose}{hint}", (typed or start.node).span)
        if typed:
            message = f"`{typed.text}` is ignored; is it meant to be `{spec.path}`?"
            self.context.note(f"key {typed.text}", message, "correct it, unless it is the game's own key", typed.span)
        return None

    def convert(self, node: Node, key: str, kind: Field[Any]) -> Any:
        if key in _OUTLINE_KEYS:
            node = _as_pairs(node)
        return kind.read(node if key in _TEXT_KEYS else self._plain(node, key), key, self.context)

    def _plain(self, node: Node, key: str) -> Node:
        """A number or flag in the game's own spelling, as the native readers expect it."""
        if isinstance(node, Items):
            return Items(node.span, [self._plain(member, key) for member in node.items])
        if not isinstance(node, Scalar):
            return node
        text = node.text.replace(self.decimal_mark, ".")
        if key in _FLAG_KEYS:
            text = {"1": "true", "0": "false"}.get(text, text)
        return replace(node, text=text, quoted=node.quoted and not self.quoted_numbers)


def _as_pairs(node: Node) -> Node:
    """Corners as pairs, from pairs, {x, y} records, one flat list, or text such as "0,0 10,0 5,8"."""
    if isinstance(node, Scalar):
        node = Items(node.span, [Scalar(node.span, word) for word in node.text.replace(",", " ").split()])
    if not isinstance(node, Items):
        return node
    members = node.items
    if all(isinstance(member, Scalar) for member in members):
        return Items(node.span, [Items(members[at].span, members[at : at + 2]) for at in range(0, len(members), 2)])
    pairs = [
        Items(member.span, [member.entries[axis].value for axis in "xy" if axis in member.entries])
        if isinstance(member, Table)
        else member
        for member in members
    ]
    return Items(node.span, list(pairs))

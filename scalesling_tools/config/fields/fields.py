"""Fields. Each reads one kind of value and describes itself as JSON Schema, so the two cannot drift apart."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Generic, TypeVar

from scalesling_tools.syntax.format_notes import FormatNotes
from scalesling_tools.syntax.nodes import Items, Node, ReadError, Scalar, Table, is_null
from scalesling_tools.syntax.spelling import same_but_for_case, suggestion

T = TypeVar("T")
U = TypeVar("U")
T_co = TypeVar("T_co", covariant=True)
Schema = dict[str, Any]

# Beyond these, doubles can no longer tell a resting contact from a gap.
LARGEST_NUMBER = 1e9
SMALLEST_SIZE = 1e-6
LONGEST_TEXT = 2000

_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,400}\.?[0-9]{0,400}|\.[0-9]{1,400})(?:[eE][-+]?[0-9]{1,3})?")
_PLAIN_NUMBER = re.compile(r"-?[1-9][0-9]{0,9}")
_LEADING_ZERO = re.compile(r"[-+]?0[0-9]+")
_DECIMAL_COMMA = re.compile(r"[-+]?[0-9]+,[0-9]+(?:[eE][-+]?[0-9]+)?")
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass
class Context(FormatNotes):
    """What fields share while one level or config is read."""

    rules: Mapping[str, bool] = field(default_factory=dict)
    """The name of every rule, and whether it can be waived. The rules are a layer above the readers."""


@dataclass(frozen=True)
class Field(Generic[T_co]):
    """A reader for one kind of config value, with its JSON schema."""

    read: Callable[[Node, str, Context], T_co]
    """Takes the node, and its key for messages."""
    schema: Schema

    def about(self, description: str) -> "Field[T_co]":
        return replace(self, schema={"description": description, **self.schema})

    def then(self, convert: Callable[[T_co], U]) -> "Field[U]":
        return Field(lambda node, key, context: convert(self.read(node, key, context)), self.schema)


def mismatch(node: Node, key: str, wanted: str) -> ReadError:
    if isinstance(node, Scalar):
        shown = node.text if len(node.text) <= 40 else node.text[:37] + "..."
        found = f"`{shown}`" if shown else "empty"
    else:
        found = "a list" if isinstance(node, Items) else "a mapping"
    return ReadError(f"`{key}` must be {wanted}, but is {found}", node.span)


def _numeral(node: Node, key: str, context: Context, least: float, most: float) -> str:
    if not isinstance(node, Scalar):
        raise mismatch(node, key, "a number")
    text = node.text.strip()
    if not _PLAIN_NUMBER.fullmatch(text):
        _refuse_ambiguous_number(node, key, text)
    value = float(text)
    if value < least:
        raise mismatch(node, key, "above 0" if value <= 0 < least else f"at least {least:g}")
    if value > most:
        raise mismatch(node, key, f"at most {most:g}")
    if node.quoted:
        message = f"`{key}` is a number in quotes, which the game's loader may take for text"
        context.note("quoted number", message, "remove the quotes, here and from any other number", node.span)
    return text


def _refuse_ambiguous_number(node: Scalar, key: str, text: str) -> None:
    if _DECIMAL_COMMA.fullmatch(text):
        cause = f"`{key}` is `{text}`, and loaders disagree about a comma: use a decimal point, and no separator"
        raise ReadError(cause, node.span)
    if not _NUMBER.fullmatch(text):
        raise mismatch(node, key, "a number")
    if _LEADING_ZERO.fullmatch(text):
        raise ReadError(f"`{key}` is `{text}`, which is octal to some loaders: drop the leading zero", node.span)


def exact(least: float = -LARGEST_NUMBER, most: float = LARGEST_NUMBER) -> Field[Fraction]:
    """A number as typed: 0.95 is nineteen twentieths, not the float nearest to that."""
    return _numerals(least, most).then(Fraction)


def number(least: float = -LARGEST_NUMBER, most: float = LARGEST_NUMBER) -> Field[float]:
    # Not `then(float)`: this is the commonest read of all, and is spared a call.
    return Field(
        lambda node, key, context: float(_numeral(node, key, context, least, most)), _numerals(least, most).schema
    )


def whole(least: float = -LARGEST_NUMBER, most: float = LARGEST_NUMBER) -> Field[int]:
    def read(node: Node, key: str, context: Context) -> int:
        if (value := float(_numeral(node, key, context, least, most))) % 1:
            raise mismatch(node, key, "a whole number")
        return int(value)

    return Field(read, {"type": "integer", "minimum": least, "maximum": most})


def with_node(kind: Field[T]) -> Field[tuple[T, Node]]:
    """A field that also returns its node, so that a later error can point at it."""
    return Field(lambda node, key, context: (kind.read(node, key, context), node), kind.schema)


def _numerals(least: float, most: float) -> Field[str]:
    return Field(
        lambda node, key, context: _numeral(node, key, context, least, most),
        {"type": "number", "minimum": least, "maximum": most},
    )


def _text(node: Node, key: str, context: Context) -> str:
    if not isinstance(node, Scalar) or is_null(node) or not node.text:
        raise mismatch(node, key, "text")
    if len(node.text) > LONGEST_TEXT:
        raise mismatch(node, key, f"at most {LONGEST_TEXT} characters long")
    return node.text


def _flag(node: Node, key: str, context: Context) -> bool:
    if not isinstance(node, Scalar) or node.text.lower() not in _FLAGS:
        raise mismatch(node, key, "true or false")
    if node.quoted:
        message = f"`{key}` is in quotes, and the game's loader may take any text for true"
        context.note("quoted flag", message, "remove the quotes", node.span)
    return _FLAGS[node.text.lower()]


NUMBER = number()
POSITIVE = number(SMALLEST_SIZE)
NOT_NEGATIVE = number(0)
TEXT = Field(_text, {"type": ["string", "number"]})
FLAG = Field(_flag, {"type": "boolean"})


def number_at(table: Table, key: str, context: Context, default: float = 0) -> float:
    node = table.get(key)
    return default if node is None else NUMBER.read(node, key, context)


def choice(what: str, words: Collection[str]) -> Field[str]:
    def read(node: Node, key: str, context: Context) -> str:
        typed = _text(node, key, context)
        if word := same_but_for_case(typed, words):
            return word
        raise ReadError(f"unknown {what} `{typed}`; {suggestion(typed, words)}", node.span)

    return Field(read, {"enum": list(words)})


def nullable(kind: Field[T]) -> Field[T | None]:
    return Field(
        lambda node, key, context: None if is_null(node) else kind.read(node, key, context),
        {"anyOf": [kind.schema, {"type": "null"}]},
    )


def or_ignored(kind: Field[T]) -> Field[T | None]:
    """A field that ignores a value of the wrong kind, with a warning. The game may use the key for its own ends."""

    def read(node: Node, key: str, context: Context) -> T | None:
        try:
            return kind.read(node, key, context)
        except ReadError as failure:
            cure = "correct it, unless it is the game's own key"
            context.note(f"own {key}", f"{failure.cause}, so it is ignored", cure, node.span)
            return None

    return Field(read, kind.schema)


def list_of(kind: Field[T]) -> Field[tuple[T, ...]]:
    def read(node: Node, key: str, context: Context) -> tuple[T, ...]:
        if not isinstance(node, Items):
            raise mismatch(node, key, "a list")
        return tuple(kind.read(item, f"{key}[{index}]", context) for index, item in enumerate(node.items))

    return Field(read, {"type": "array", "items": kind.schema})


def table_of(kind: Field[T], keys: Field[str] = TEXT) -> Field[dict[str, T]]:
    def read(node: Node, key: str, context: Context) -> dict[str, T]:
        return {
            keys.read(entry.key, key, context): kind.read(entry.value, name, context)
            for name, entry in as_table(node, key).entries.items()
        }

    names = {} if keys is TEXT else {"propertyNames": keys.schema}
    return Field(read, {"type": "object", "additionalProperties": kind.schema, **names})


def record(fields: Mapping[str, Field[Any]]) -> Field[dict[str, Any]]:
    """A mapping in which every key is optional, and an unknown key is an error."""

    def read(node: Node, key: str, context: Context) -> dict[str, Any]:
        table = as_table(node, key)
        for name, entry in table.entries.items():
            if name not in fields:
                raise ReadError(f"unknown key `{name}` in `{key}`; {suggestion(name, fields)}", entry.key.span)
        return read_known(table, fields, context)

    return Field(read, {**record_schema(fields), "additionalProperties": False})


def requiring(values: Field[dict[str, Any]], *keys: str) -> Field[dict[str, Any]]:
    """A record that must have one key, or two."""

    def read(node: Node, key: str, context: Context) -> dict[str, Any]:
        given = values.read(node, key, context)
        if not given.keys() >= set(keys):
            needed = f"both `{keys[0]}` and `{keys[1]}`" if len(keys) > 1 else f"`{keys[0]}`"
            raise ReadError(f"`{key}` needs {needed}", node.span)
        return given

    return Field(read, values.schema | {"required": list(keys)})


def record_schema(fields: Mapping[str, Field[Any]]) -> Schema:
    return {"type": "object", "properties": {name: kind.schema for name, kind in fields.items()}}


def read_known(table: Table, fields: Mapping[str, Field[Any]], context: Context) -> dict[str, Any]:
    """The values of the keys that `fields` names. Other keys are left alone."""
    return {
        name: fields[name].read(entry.value, name, context) for name, entry in table.entries.items() if name in fields
    }


def as_table(node: Node, key: str) -> Table:
    """A key with nothing under it, as when its lines are commented out, is an empty mapping."""
    if is_null(node):
        return Table(node.span, {})
    if not isinstance(node, Table):
        raise mismatch(node, key, "a mapping of keys to values")
    return node

"""Collects the calls, lists and tables in a Python or Lua file, with every number that is constant."""

import operator
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import PurePath

from tree_sitter import Language, Parser
from tree_sitter import Node as Syntax

from scalesling_tools.model.source import Source, Span
from scalesling_tools.syntax.code import Block, Call, Constant, Object, Term, Unknown
from scalesling_tools.syntax.nodes import MAX_DEPTH, Entry, Items, Node, ReadError, Scalar, Table
from scalesling_tools.syntax.size_limits import MAX_SCRIPT_CHARACTERS

GRAMMARS = {".py": "tree_sitter_python", ".lua": "tree_sitter_lua"}
_CALLS = ("call", "function_call")
_COLLECTIONS = ("list", "tuple", "dictionary", "table_constructor", "expression_list")
_FUNCTIONS = ("function_definition", "function_declaration", "if_statement", "elif_clause", "elseif_statement")
_ASSIGNMENTS = ("assignment", "augmented_assignment", "assignment_statement")
_ARITHMETIC: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
}
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


@cache
def _parser(suffix: str) -> Parser:
    return Parser(Language(import_module(GRAMMARS[suffix]).language()))


class Literals:
    """`constants` are the numbers that other files give a name."""

    def __init__(self, source: Source, constants: Mapping[str, float]) -> None:
        if len(source.text) > MAX_SCRIPT_CHARACTERS:
            raise ReadError(f"a script may be at most {MAX_SCRIPT_CHARACTERS // 1_000_000} MB", Span(0, 0))
        # One byte for each character, so that the tree's offsets are the text's.
        self._tree = _parser(PurePath(source.path).suffix.lower()).parse(_NOT_ASCII.sub("_", source.text).encode())
        self._text, self._known = source.text, dict(constants)
        self.constants = self._own_constants()

    def root(self) -> Items:
        return self._block(self._tree.root_node, 0)

    def names(self) -> Table:
        """What each name is last given at the top of the file."""
        statements = (inner for node in _parts(self._tree.root_node) for inner in (node, *_parts(node)))
        given = (pair for statement in statements for pair in self._assigned(statement))
        entries = {name: Entry(Scalar(_span(node), name), self._value(node, 0)) for name, node in given}
        return Block(_span(self._tree.root_node), entries)

    def _own_constants(self) -> dict[str, float]:
        """The names that are given a number once, and never anything else."""
        assigned = [pair for node in _descendants(self._tree.root_node) for pair in self._assigned(node)]
        counts, found = Counter(name for name, _ in assigned), {}
        for name, given in assigned:
            value = self._value(given, 0) if counts[name] == 1 else None
            if isinstance(value, Constant) and isinstance(value.value, float):
                found[name] = self._known[name] = value.value
            else:
                self._known.pop(name, None)
        return found

    def _assigned(self, node: Syntax) -> Iterator[tuple[str, Syntax]]:
        if node.type in _ASSIGNMENTS and len(sides := _parts(node)) > 1:
            names, values = (
                _parts(side) if sides[0].type.endswith("_list") else [side] for side in (sides[0], sides[-1])
            )
            yield from ((self._last_name(name), value) for name, value in zip(names, values, strict=False))

    def _last_name(self, node: Syntax) -> str:
        return re.split(r"[.:]", self._text[node.start_byte : node.end_byte])[-1].strip()

    def _block(self, node: Syntax, depth: int) -> Items:
        """Everything that a file, a function or a branch makes."""
        found: list[Node] = []
        waiting = _parts(node)[::-1] if depth < MAX_DEPTH else []
        while waiting:
            inner = waiting.pop()
            if inner.type in _FUNCTIONS:
                found.append(self._block(inner, depth + 1))
            elif inner.type in (*_CALLS, *_COLLECTIONS):
                found.append(self._value(inner, depth + 1))
            else:
                waiting += _parts(inner)[::-1]
        return Items(_span(node), found)

    def _value(self, node: Syntax, depth: int) -> Node:
        span, text, inner = _span(node), self._text[node.start_byte : node.end_byte], _parts(node)
        if depth > MAX_DEPTH:
            return Unknown(span, "")
        with suppress(ValueError, KeyError, ZeroDivisionError):
            match node.type:
                case "integer" | "float" | "number":
                    return _number(span, float(text), Term(span, float(text)))
                case "string":
                    return Constant(span, text.strip("\"'"), quoted=True, value=text.strip("\"'"))
                case "identifier" | "attribute" | "dot_index_expression":
                    return _number(span, self._known[self._last_name(node)], None)
                case "parenthesized_expression" if len(inner) == 1:
                    return self._value(inner[0], depth + 1)
                case "unary_operator" | "unary_expression":
                    return _number(span, float(text), Term(span, float(text)))
                case "binary_operator" | "binary_expression":
                    return self._calculated(node, depth)
        if node.type in _CALLS:
            members, entries = self._members(_parts(inner[-1]), depth)
            return Call(span, entries, self._last_name(inner[0]), members)
        if node.type in _COLLECTIONS:
            members, entries = self._members(inner, depth)
            return Object(span, entries) if entries else Items(span, members)
        return self._block(node, depth + 1) if node.type in _FUNCTIONS else Unknown(span, text[:60])

    def _members(self, nodes: list[Syntax], depth: int) -> tuple[list[Node], dict[str, Entry]]:
        members, entries = [], {}
        for node in nodes:
            sides = _parts(node) if node.type in ("field", "pair", "keyword_argument") else [node]
            value = self._value(sides[-1], depth + 1)
            if len(sides) == 2:
                key = self._text[sides[0].start_byte : sides[0].end_byte].strip("\"'")
                entries[key] = Entry(Scalar(_span(sides[0]), key), value)
            else:
                members.append(value)
        return members, entries

    def _calculated(self, node: Syntax, depth: int) -> Node:
        left, right = (self._value(side, depth + 1) for side in _parts(node))
        sign = next(child for child in node.children if not child.is_named)
        if not (isinstance(left, Constant) and isinstance(right, Constant)):
            return Unknown(_span(node), "")
        result, term = _ARITHMETIC[sign.type](float(left.text), float(right.text)), None
        if sign.type in ("+", "-"):
            term = left.term
            if right.term and right.term.span == right.span:
                term = right.term._replace(sense=-1 if sign.type == "-" else 1, operator=_span(sign))
        return _number(_span(node), result, term)


def _number(span: Span, value: float, term: Term | None) -> Constant:
    return Constant(span, repr(value).removesuffix(".0"), value=value, term=term)


def _span(node: Syntax) -> Span:
    return Span(node.start_byte, node.end_byte)


def _parts(node: Syntax) -> list[Syntax]:
    return [child for child in node.named_children if child.type != "comment"]


def _descendants(root: Syntax) -> Iterator[Syntax]:
    waiting = [root]
    while waiting:
        yield (node := waiting.pop())
        waiting += node.named_children[::-1]

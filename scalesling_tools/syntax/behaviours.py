"""Parses a GDScript or C# script into assignments and calls, with their operands as text. Nothing is run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

_FUNCTIONS = ("function_definition", "constructor_definition", "method_declaration")
_ASSIGNMENTS = ("assignment", "augmented_assignment", "assignment_expression")
_DECLARATIONS = ("variable_statement", "const_statement", "variable_declarator", "property_declaration")
_CALLS = ("call", "base_call", "attribute_call", "invocation_expression")
_STRINGS = ("string", "string_literal", "verbatim_string_literal", "interpolated_string_expression")
_BRANCHES = re.compile(
    r"(?:if|for|foreach|while|do|match|switch)_statement|lambda\w*|conditional_expression|catch_clause"
)
_WAITS = ("await_expression", "yield_statement")
_NULL_GUARD = re.compile(r"\(?(?:\w+!=null|TryGetComponent[(<][^&|]*)\)?")
_NOISE = re.compile(r"""("(?:[^"\\]|\\.)*")|\s+as\s+\w+|\s+|\b(?:self|this)\.""")
_QUOTED = re.compile(r"""[@$&^r]*["'](.*)["']""", re.DOTALL)


class Statement(NamedTuple):
    """One assignment or call. `is_sure` is false under a condition or in a loop."""

    target: str
    """What is assigned to, or called."""
    values: tuple[str, ...]
    """The value, or the arguments."""
    is_call: bool
    is_sure: bool
    """Whether it happens every time that its function runs, and at once."""


@dataclass
class Behaviour:
    """A parsed script: its class, its functions as statements, and the names and strings in it."""

    name: str = ""
    base: str = ""
    """The path or the name of what it extends."""
    functions: dict[str, list[Statement]] = field(default_factory=dict)
    bindings: dict[str, list[str]] = field(default_factory=dict)
    """Every value that each plain name is ever given."""
    strings: list[str] = field(default_factory=list)
    words: frozenset[str] = frozenset()
    text: str = field(default="", repr=False)


@cache
def parser_for(is_c_sharp: bool) -> "Parser":
    from tree_sitter import Language, Parser  # Slow to import.

    return Parser(Language(import_module("tree_sitter_c_sharp" if is_c_sharp else "tree_sitter_gdscript").language()))


@lru_cache(maxsize=1024)
def parse_behaviour(text: str, is_c_sharp: bool, name: str = "") -> Behaviour:
    """Parse a script. Of several classes in a C# file, the one with this name is read."""
    root = parser_for(is_c_sharp).parse(text.encode()).root_node
    found = Behaviour(name, words=frozenset(re.findall(r"\w+", text)), text=text)
    classes = [node for node, _ in walk(root) if node.type == "class_declaration"]
    own = [kind for kind in classes if field_text(kind, "name") == name] or classes[:1] or [root]
    for node, _ in (pair for kind in own for pair in walk(kind)):
        if node.type in ("extends_statement", "base_list") and not found.base and node.named_children:
            found.base = _unquoted(plain_text(node.named_children[0]))
        elif node.type in _FUNCTIONS:
            found.functions.setdefault(field_text(node, "name") or "_init", list(_steps(node)))
        elif node.type in _STRINGS:
            found.strings.append(_unquoted(plain_text(node)))
        elif node.type in _ASSIGNMENTS:
            found.bindings.setdefault(field_text(node, "left"), []).append(field_text(node, "right"))
        elif node.type.endswith(_DECLARATIONS) and (value := _initial_value(node)):
            found.bindings.setdefault(field_text(node, "name"), []).append(value)
    return found


def walk(root: "Node") -> Iterator[tuple["Node", bool]]:
    """Each node in order, and whether it is under a condition or in a loop."""
    waiting = [(root, False)]
    while waiting:
        yield (pair := waiting.pop())
        node, branched = pair
        is_branch = bool(_BRANCHES.fullmatch(node.type))
        if node.type == "if_statement" and not node.child_by_field_name("alternative"):
            is_branch = not _NULL_GUARD.fullmatch(field_text(node, "condition"))
        waiting += ((child, branched or is_branch) for child in reversed(node.named_children))


def _steps(function: "Node") -> Iterator[Statement]:
    may_have_left = False
    for node, branched in walk(function):
        is_sure = not (branched or may_have_left)
        if node.type in _ASSIGNMENTS:
            yield Statement(field_text(node, "left"), (field_text(node, "right"),), False, is_sure)
        elif node.type in _CALLS and (arguments := node.child_by_field_name("arguments")):
            whole = node.parent if node.type == "attribute_call" and node.parent else node
            callee = _tidy((whole.text or b"")[: arguments.start_byte - whole.start_byte])
            yield Statement(callee, tuple(map(plain_text, arguments.named_children)), True, is_sure)
            may_have_left |= callee == "yield"
        may_have_left |= node.type in _WAITS or node.type == "return_statement"


def _initial_value(declaration: "Node") -> str:
    if declaration.type == "variable_declarator":
        return plain_text(declaration.named_children[-1]) if declaration.named_child_count > 1 else ""
    return field_text(declaration, "value").removeprefix("=>")


def field_text(node: "Node", name: str) -> str:
    child = node.child_by_field_name(name)
    return plain_text(child) if child else ""


def plain_text(node: "Node") -> str:
    return _tidy(node.text or b"")


def _tidy(text: bytes) -> str:
    """An expression without spaces, casts and `self`."""
    return _NOISE.sub(lambda found: found[1] or "", text.decode(errors="replace"))


def _unquoted(text: str) -> str:
    return found[1] if (found := _QUOTED.fullmatch(text)) else text

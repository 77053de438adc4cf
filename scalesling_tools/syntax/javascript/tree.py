"""One file's syntax tree, with offsets in characters."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import PurePath
from typing import Any

from tree_sitter import Language, Node, Parser

from scalesling_tools.model.source import Source, Span
from scalesling_tools.syntax.code import Unknown
from scalesling_tools.syntax.nodes import ReadError
from scalesling_tools.syntax.size_limits import MAX_SCRIPT_CHARACTERS

Syntax = Node
FUNCTIONS = frozenset(
    {"arrow_function", "function_expression", "function_declaration", "method_definition"}
    | {"generator_function", "generator_function_declaration"}
)
CLASSES = frozenset({"class", "class_declaration", "abstract_class_declaration"})
CALLS = frozenset({"call_expression", "new_expression"})
_WRAPPERS = frozenset({"parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"})
_UNUSUAL = re.compile(r"[^\x00-\x7f]|\r(?!\n)")
_LONGEST_QUOTED = 60


class ParsedScript:
    """One JavaScript or TypeScript file, parsed."""

    def __init__(self, source: Source, file: str) -> None:
        """`file` is what its spans carry: empty for the level's own."""
        self.source, self.file, self._text = source, file, source.text
        if len(source.text) > MAX_SCRIPT_CHARACTERS:
            raise ReadError(f"a script may be at most {MAX_SCRIPT_CHARACTERS // 1_000_000} MB", Span(0, 0, file))
        suffix = PurePath(source.path).suffix.lower()
        grammar = "javascript" if suffix in (".js", ".mjs", ".cjs", ".jsx", ".json") else "typescript"
        parser = Parser(_language(grammar, jsx=suffix == ".tsx"))
        self._tree = parser.parse(_UNUSUAL.sub(_one_byte, source.text).encode())
        self.root = self._tree.root_node
        if self.root.has_error:
            raise self._syntax_error("JavaScript" if grammar == "javascript" else "TypeScript")

    def text(self, node: Syntax) -> str:
        return self._text[node.start_byte : node.end_byte]

    def span(self, node: Syntax) -> Span:
        return Span(node.start_byte, node.end_byte, self.file)

    def quoted(self, node: Syntax) -> str:
        """A node's text on one line, and short enough for a message."""
        text = " ".join(self._text[node.start_byte : min(node.end_byte, node.start_byte + 400)].split())
        return text if len(text) <= _LONGEST_QUOTED else text[: _LONGEST_QUOTED - 3] + "..."

    def unknown(self, node: Syntax, **details: Any) -> Unknown:
        return Unknown(self.span(node), self.quoted(node), **details)

    def holds(self, node: Syntax, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(self._text, node.start_byte, node.end_byte))

    def _syntax_error(self, language: str) -> ReadError:
        node = self.root
        while inner := next((child for child in node.children if child.has_error or child.is_missing), None):
            node = inner
        start, end = node.start_byte, node.end_byte
        if node.is_missing:
            cause = f"expected {'a value' if node.is_named else f'`{node.type}`'} here"
        elif "\n" in self.text(node) and not self._text[end:].strip():
            start, cause = len(self._text.rstrip()) - 1, "a bracket or a quote is still open at the end of the file"
        else:
            cause = f"`{self.quoted(node)}` does not belong here, or something is missing beside it"
        return ReadError(f"not valid {language}: {cause}", Span(start, max(end, start + 1), self.file))


@cache
def _language(grammar: str, jsx: bool) -> Language:
    package = import_module(f"tree_sitter_{grammar}")
    if grammar == "javascript":
        return Language(package.language())
    return Language(package.language_tsx() if jsx else package.language_typescript())


def _one_byte(match: re.Match[str]) -> str:
    """The parser counts bytes, so each wider character gives way to one of its kind."""
    if match[0] in "\r\u2028\u2029":
        return "\n" if match[0] == "\r" else " "
    return " " if match[0].isspace() or match[0] == "\ufeff" else "Z" if f"a{match[0]}".isidentifier() else "\x01"


def parts(node: Syntax | None) -> list[Syntax]:
    return [child for child in node.named_children if not child.is_extra] if node else []


def part(node: Syntax, name: str) -> Syntax:
    """A field that the grammar requires."""
    found = node.child_by_field_name(name)
    assert found is not None
    return found


def ancestors(node: Syntax) -> Iterator[Syntax]:
    while node.parent:
        yield (node := node.parent)


def bare(node: Syntax) -> Syntax:
    """An expression without the brackets and types around it."""
    while node.type in _WRAPPERS or node.type == "type_assertion":
        node = parts(node)[-1 if node.type == "type_assertion" else 0]
    return node


def callee_of(call: Syntax) -> Syntax:
    return bare(call.child_by_field_name("function") or part(call, "constructor"))


def arguments_of(call: Syntax) -> list[Syntax]:
    found = call.child_by_field_name("arguments")
    return parts(found) if found and found.type == "arguments" else [found] if found else []

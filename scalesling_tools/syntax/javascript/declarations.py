"""Finds the names that a piece of code declares."""

from collections.abc import Iterator
from typing import NamedTuple

from scalesling_tools.syntax.javascript.tree import CLASSES, FUNCTIONS, ParsedScript, Syntax, part, parts

SCOPES = FUNCTIONS | {"program", "statement_block", "switch_body", "for_statement", "for_in_statement", "catch_clause"}
_NAMED = FUNCTIONS | CLASSES | {"enum_declaration", "internal_module"}


class Declaration(NamedTuple):
    name: Syntax
    site: Syntax
    """The declarator, function, class, import, parameter or loop that gives it its value."""
    exported: bool = False


def declarations(node: Syntax) -> Iterator[Declaration]:
    """The declarations of a node that is one of SCOPES."""
    if node.type in FUNCTIONS:
        yield from (Declaration(name, parameter) for parameter in parameters_of(node) for name in names_in(parameter))
    elif node.type in ("for_in_statement", "catch_clause"):
        pattern = node.child_by_field_name("left" if node.child_by_field_name("kind") else "parameter")
        yield from (Declaration(name, node) for name in (names_in(pattern) if pattern else ()))
    else:
        statements = [inner for case in parts(node) for inner in parts(case)] if node.type == "switch_body" else None
        for statement in statements or parts(node):
            yield from _declared_by(statement, exported=False)


def by_name(node: Syntax, script: ParsedScript) -> dict[str, Declaration]:
    return {script.text(declaration.name): declaration for declaration in declarations(node)}


def is_var(declarator: Syntax) -> bool:
    return bool(declarator.parent and declarator.parent.type == "variable_declaration")


def parameters_of(function: Syntax) -> list[Syntax]:
    if single := function.child_by_field_name("parameter"):
        return [single]
    listed = parts(function.child_by_field_name("parameters"))
    return [node for node in listed if (node.child_by_field_name("pattern") or node).type != "this"]


def pattern_and_default(node: Syntax) -> tuple[Syntax, Syntax | None]:
    if node.type in ("assignment_pattern", "object_assignment_pattern"):
        return part(node, "left"), part(node, "right")
    if node.type in ("required_parameter", "optional_parameter"):
        return node.child_by_field_name("pattern") or node.children[0], node.child_by_field_name("value")
    return node, None


def names_in(pattern: Syntax) -> Iterator[Syntax]:
    waiting = [pattern]
    while waiting:
        node, _ = pattern_and_default(waiting.pop())
        if node.type in ("identifier", "shorthand_property_identifier_pattern"):
            yield node
        elif node.type == "pair_pattern":
            waiting.append(part(node, "value"))
        elif node.type.endswith("_pattern"):
            waiting += reversed(parts(node))


def _declared_by(statement: Syntax, exported: bool) -> Iterator[Declaration]:
    kind = statement.type
    if kind == "export_statement" and (inner := statement.child_by_field_name("declaration")):
        yield from _declared_by(inner, exported=True)
    elif kind == "expression_statement" and parts(statement)[0].type == "internal_module":
        yield from _declared_by(parts(statement)[0], exported)
    elif kind in ("lexical_declaration", "variable_declaration"):
        for declarator in parts(statement):
            yield from (Declaration(name, declarator, exported) for name in names_in(part(declarator, "name")))
    elif kind in _NAMED and (name := statement.child_by_field_name("name")):
        yield Declaration(name, statement, exported)
    elif kind == "import_statement":
        for clause in (member for member in parts(statement) if member.type == "import_clause"):
            for node in parts(clause):
                specifiers = parts(node) if node.type == "named_imports" else [node]
                yield from (Declaration((parts(one) or [one])[-1], statement) for one in specifiers)

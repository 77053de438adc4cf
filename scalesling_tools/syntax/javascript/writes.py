"""Finds where a file writes to a variable, a key or a list, and where it mentions a name."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from scalesling_tools.syntax.code import Unknown
from scalesling_tools.syntax.javascript.declarations import SCOPES, Declaration, declarations, is_var, names_in
from scalesling_tools.syntax.javascript.invalidation import ANY, GROWTH, ITEMS
from scalesling_tools.syntax.javascript.tree import (
    FUNCTIONS,
    ParsedScript,
    Syntax,
    ancestors,
    arguments_of,
    bare,
    part,
    parts,
)

MEMBERS = ("member_expression", "subscript_expression")
NAMES = ("identifier", "shorthand_property_identifier")
_LIST_METHODS = {"push": GROWTH} | dict.fromkeys(
    ("unshift", "splice", "pop", "shift", "sort", "reverse", "fill", "copyWithin"), ITEMS
)
_SETTERS = re.compile(r"Object\.(?:assign|definePropert\w+|setPrototypeOf)|Reflect\.(?:set\w*|de\w+Property)")
_MAY_WRITE = re.compile(rf"=(?!>)|\+\+|--|\b(?:delete|var|for|Object|Reflect|{'|'.join(_LIST_METHODS)})\b")
_NEW_VALUES = ("object", "array", "new_expression", "null", "undefined", "number", "false")

Variable = tuple[int, str]
"""The id of the scope that declares it, or 0 for a global, and its name."""


class Write(NamedTuple):
    """One write to a variable, a key or a list."""

    holder: Syntax
    """The expression that gives the object or list."""
    key: str
    cause: Unknown


class Writes:
    """An index of the writes and mentions in one file."""

    def __init__(self, script: ParsedScript) -> None:
        self.script = script
        self.by_holder: dict[int, list[Write]] = {}
        self.reassigned: dict[Variable, Unknown] = {}
        self.mentions, self._declared = cache(self._mentions), cache(self._declared_in)
        self._vars: dict[Variable, Declaration] = {}
        targets, waiting = [], [script.root]
        while waiting:
            node = waiting.pop()
            waiting += (child for child in reversed(node.named_children) if script.holds(child, _MAY_WRITE))
            if node.type == "variable_declaration":
                self._hoist(node)
            elif target := self._target_of(node):
                targets.append((target, node))
            elif node.type == "member_expression":
                self._add_method(node)
        for target, site in targets:
            self._add_target(target, site)

    def variable(self, name: Syntax) -> Variable:
        text = self.script.text(name)
        homes = (
            ancestor.id
            for ancestor in ancestors(name)
            if text in self._declared(ancestor) or (ancestor.id, text) in self._vars
        )
        return next(homes, 0), text

    def declaration(self, name: Syntax) -> Declaration | None:
        home, text = variable = self.variable(name)
        return self._vars.get(variable) or next(
            (self._declared(ancestor)[text] for ancestor in ancestors(name) if ancestor.id == home), None
        )

    def key_of(self, node: Syntax) -> str:
        """The key that a member, a pair or a pattern names, or ANY if only running would tell."""
        key = next(filter(None, map(node.child_by_field_name, ("property", "index", "key", "name", "left"))), node)
        is_known = key.type in ("number", "string") or "property_identifier" in key.type
        return self.script.text(key).strip("'\"") if is_known else ANY

    def holds_only_new_values(self, place: Syntax) -> bool:
        """Whether all that the file puts in this variable, or under this key, is made on the spot."""
        is_key = place.type in MEMBERS
        variable = None if is_key else self.variable(place)
        for mention in self.mentions(self.key_of(place) if is_key else self.script.text(place)):
            site = mention.parent
            if (
                is_key == (mention.type == "identifier")
                or not site
                or (variable and self.variable(mention) != variable)
            ):
                continue
            if site.type == "member_expression" and is_key:
                mention, site = site, site.parent or site
            given = site.child_by_field_name("value") or site.child_by_field_name("right")
            if site.type.endswith(("pattern", "parameters", "parameter")) or mention.type.startswith("shorthand"):
                if mention.type != ("shorthand_property_identifier_pattern" if is_key else NAMES[1]):
                    return False
            elif site.type in FUNCTIONS | {"for_in_statement"}:
                if mention in map(site.child_by_field_name, ("parameter", "left")):
                    return False
            elif (
                site.type != "binary_expression" and given and given != mention and bare(given).type not in _NEW_VALUES
            ):
                return False
        return True

    def _mentions(self, word: str) -> list[Syntax]:
        words = re.finditer(rf"(?<![\w$]){re.escape(word)}(?![\w$])", self.script.source.text)
        nodes = (self.script.root.descendant_for_byte_range(*match.span()) for match in words)
        return [node for node in nodes if node and "identifier" in node.type]

    def _declared_in(self, node: Syntax) -> dict[str, Declaration]:
        """The names that a block declares, without its `var`s, which belong to the function."""
        found = [other for other in declarations(node) if not is_var(other.site)] if node.type in SCOPES else []
        counts = Counter(self.script.text(other.name) for other in found)
        for declaration in found:
            if counts[name := self.script.text(declaration.name)] > 1:
                self.reassigned[node.id, name] = self._cause(declaration.site)
        return {self.script.text(other.name): other for other in found}

    def _hoist(self, statement: Syntax) -> None:
        home = next((ancestor for ancestor in ancestors(statement) if ancestor.type in FUNCTIONS), self.script.root)
        for declarator in parts(statement):
            for name in names_in(part(declarator, "name")):
                if (variable := (home.id, self.script.text(name))) in self._vars:
                    self.reassigned[variable] = self._cause(declarator)
                self._vars[variable] = Declaration(name, declarator)

    def _target_of(self, node: Syntax) -> Syntax | None:
        if node.type.endswith("assignment_expression") or node.type == "for_in_statement":
            return None if node.child_by_field_name("kind") else part(node, "left")
        deletes = node.type == "unary_expression" and part(node, "operator").type == "delete"
        return part(node, "argument") if deletes or node.type == "update_expression" else None

    def _add_target(self, target: Syntax, site: Syntax) -> None:
        waiting = [target]
        while waiting:
            if (node := bare(waiting.pop())).type in MEMBERS:
                self._add(part(node, "object"), self.key_of(node), site)
            elif node.type in ("identifier", "shorthand_property_identifier_pattern"):
                self.reassigned.setdefault(self.variable(node), self._cause(site))
            elif node.type.endswith("_pattern"):
                waiting += parts(node)[:1] if node.type.endswith("assignment_pattern") else parts(node)

    def _add_method(self, member: Syntax) -> None:
        """Record a call to a method that mutates. One that is borrowed, as by `apply`, may be used on anything."""
        call = member.parent if member.parent and member.parent.child_by_field_name("function") == member else None
        given = arguments_of(call) if call else []
        if key := _LIST_METHODS.get(self.key_of(member)):
            self._add(part(member, "object") if call else self.script.root, key, call or member)
        elif _SETTERS.fullmatch(self.script.text(member)):
            for key in self._keys_in(given[1:]) if self.key_of(member) == "assign" and given else [ANY]:
                self._add(given[0] if given else self.script.root, key, call or member)

    def _keys_in(self, sources: list[Syntax]) -> Iterator[str]:
        for source in map(bare, sources):
            yield from map(self.key_of, parts(source)) if source.type == "object" else [ANY]

    def _add(self, holder: Syntax, key: str, site: Syntax) -> None:
        self.by_holder.setdefault(holder.id, []).append(Write(holder, key, self._cause(site)))

    def _cause(self, site: Syntax) -> Unknown:
        return self.script.unknown(site, reason="changes it while the game runs")

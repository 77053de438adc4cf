"""Resolves a file's top-level names, and those that it imports from the project's other files."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from scalesling_tools.model.source import Source, Span
from scalesling_tools.syntax.code import Block, Constant, Object, Unknown, as_unknown, member_of
from scalesling_tools.syntax.javascript.aliases import Aliases
from scalesling_tools.syntax.javascript.declarations import Declaration, by_name
from scalesling_tools.syntax.javascript.evaluator import Evaluator, lazily
from scalesling_tools.syntax.javascript.scopes import Function, Scope
from scalesling_tools.syntax.javascript.tree import FUNCTIONS, ParsedScript, Syntax, bare, callee_of, part, parts
from scalesling_tools.syntax.nodes import Node, ReadError, Scalar
from scalesling_tools.syntax.size_limits import MAX_EXPRESSION_DEPTH, MAX_SCRIPTS

Resolver = Callable[[Source, str], Source | str]
"""From the importing file and a specifier to the imported file, or else to why that is not read."""

_DEFAULT = "default"
# Compilers declare their exports first, as in `exports.a = exports.b = void 0`.
_NO_VALUE = ("= null", "= undefined", "= void 0")
_PUBLISHERS = ("module.exports", "exports", "window", "globalThis", "self")


class _Export(NamedTuple):
    key: Syntax
    value: Callable[[], Node]


class Module:
    """One script, with its top-level names and its exports."""

    def __init__(self, script: ParsedScript, modules: "Modules") -> None:
        self.script, self._modules = script, modules
        self.scope, self._publishers = (
            Scope(script, Aliases(script, self._imported_function), script.root),
            set(_PUBLISHERS),
        )
        if wrapper := _wrapper(script.root):
            self._publishers.update(by_name(wrapper, script))
            self.scope = self.scope.inner(wrapper).inner(part(wrapper, "body"))
        self.exports = {
            name: _Export(declaration.name, partial(modules.variable, name, self.scope))
            for name, declaration in self.scope.declared.items()
            if declaration.exported
        }
        self.is_commonjs = script.source.path.lower().endswith(".json")
        self._passed_on: list[Syntax] = []
        self._asked: set[str] = set()
        for statement in parts(self.scope.node):
            if statement.type == "export_statement":
                self._add_export(statement)
            elif statement.type == "expression_statement":
                self._add_assignment(parts(statement)[0])

    def export(self, name: str, site: Unknown) -> Node | None:
        """Return one export. `site` is where it is asked for."""
        if name in self._asked or self._modules.depth > MAX_EXPRESSION_DEPTH:
            return replace(site, reason="is imported in a cycle", fatal=True)
        self._asked.add(name)
        self._modules.depth += 1
        try:
            if name in self.exports:
                return self.exports[name].value()
            if self.is_commonjs and _DEFAULT in self.exports:
                return member_of(self.exports[_DEFAULT].value(), name)
            others = (self._modules.opened(source, self.scope) for source in self._passed_on)
            found = [module.export(name, site) if isinstance(module, Module) else module for module in others]
            return min(filter(None, found), key=lambda found_value: isinstance(found_value, Unknown), default=None)
        finally:
            self._asked.remove(name)
            self._modules.depth -= 1

    def namespace(self, site: Unknown) -> Node:
        if self.is_commonjs and _DEFAULT in self.exports:
            return self.exports[_DEFAULT].value()
        keys = self._keys()
        return Block(site.span, lazily(keys, lambda name: self.export(name, site) or site), site.text)

    def root(self) -> Block:
        """Every top-level name, exported or not."""
        declared, block = self.scope.declared, self._modules.block(self.script.root, self.scope)
        own = {name: Scalar(self.script.span(declaration.name), name) for name, declaration in declared.items()}
        keys = own | {name: Scalar(self.script.span(export.key), name) for name, export in self.exports.items()}
        whole = self.exports[_DEFAULT].value() if self.is_commonjs and _DEFAULT in self.exports else None
        published = whole.entries if isinstance(whole, Object) else {}
        keys = {name: entry.key for name, entry in published.items()} | keys

        def value_of(name: str) -> Node:
            if name in declared:
                return self._modules.variable(name, self.scope)
            return self.exports[name].value() if name in self.exports else published[name].value

        imported = {name for name, declaration in declared.items() if declaration.site.type == "import_statement"}
        return replace(block, entries=lazily(keys, value_of), imported=imported, exported={*self.exports, *published})

    def _keys(self) -> dict[str, Scalar]:
        """The names that it exports, with those that it passes on."""
        keys: dict[str, Scalar] = {}
        modules = [self]
        for module in modules:
            keys |= {name: Scalar(module.script.span(export.key), name) for name, export in module.exports.items()}
            others = (self._modules.opened(source, module.scope) for source in module._passed_on)
            modules += (other for other in others if isinstance(other, Module) and other not in modules)
        return keys

    def _imported_function(self, name: Syntax) -> tuple[Aliases, Syntax] | None:
        found = self._modules.named(name, self.scope)
        return (found.scope.aliases, found.node) if isinstance(found, Function) and found.scope and found.node else None

    def _offer(self, name: str, key: Syntax, value: Callable[[], Node]) -> None:
        self.exports[name] = _Export(key, cache(value))

    def _published(self, target: Syntax, given: Syntax) -> Node:
        """What `exports.name = …` gives, unless the file sets that key more than once."""
        writes, owner = self.scope.aliases.writes, part(target, "object")
        for holder, key, cause in (write for found in writes.by_holder.values() for write in found):
            is_rival = (
                key == writes.key_of(target) and holder != owner and self.script.text(holder) == self.script.text(owner)
            )
            if is_rival and not cause.text.endswith(_NO_VALUE):
                return cause
        found = self._modules.value(given, self.scope)
        self.scope.aliases.follow(target, found)
        return found

    def _add_export(self, statement: Syntax) -> None:
        modules, scope, text = self._modules, self.scope, self.script.text
        source, inner = statement.child_by_field_name("source"), parts(statement)
        if given := statement.child_by_field_name("value"):
            self._offer(_DEFAULT, statement.children[1], partial(modules.value, given, scope))
        elif any(child.type == _DEFAULT for child in statement.children):
            if name := part(statement, "declaration").child_by_field_name("name"):
                self._offer(_DEFAULT, name, partial(modules.named, name, scope))
        elif source and inner[0].type == "namespace_export":
            name = inner[0].children[-1]
            self._offer(text(name), name, partial(modules.taken, None, name, source, scope))
        elif source and inner[0] == source:
            self._passed_on.append(source)
        for specifier in parts(inner[0]) if inner and inner[0].type == "export_clause" else ():
            name = part(specifier, "name")
            alias = specifier.child_by_field_name("alias") or name
            value = partial(modules.taken, text(name), name, source) if source else partial(modules.named, name)
            self._offer(text(alias), alias, partial(value, scope))

    def _add_assignment(self, node: Syntax) -> None:
        if self.script.source.path.lower().endswith(".json"):
            self._offer(_DEFAULT, node, partial(self._modules.value, node, self.scope))
        elif node.type == "assignment_expression":
            target, given = part(node, "left"), part(node, "right")
            value = partial(self._published, target, given)
            owner, _, name = self.script.text(target).rpartition(".")
            if (owner, name) == ("module", "exports"):
                self.is_commonjs = True
                self._offer(_DEFAULT, target, value)
            elif owner in self._publishers:
                self._offer(name, target, value)


def _wrapper(program: Syntax) -> Syntax | None:
    """The function that a plain script puts around itself and calls at once: `(function (root) { … })(window)`."""
    statements = [part for part in parts(program) if part.type not in ("empty_statement", "hash_bang_line")]
    inner = [
        bare(parts(statement)[0]) if statement.type == "expression_statement" else statement for statement in statements
    ]
    if len(code := [node for node in inner if node.type != "string"]) != 1:
        return None
    call = bare(part(code[0], "argument")) if code[0].type == "unary_expression" else code[0]
    if call.type != "call_expression" or (function := callee_of(call)).type not in FUNCTIONS:
        return None
    return function if part(function, "body").type == "statement_block" else None


class Modules(Evaluator):
    """The files that one level file reaches, each parsed once."""

    def __init__(self, source: Source, resolve: Resolver | None, constants: Mapping[str, float]) -> None:
        super().__init__(constants)
        self._resolve = resolve
        self.first = Module(ParsedScript(source, ""), self)
        self._by_path = {os.path.realpath(source.path): self.first}

    def module_at(self, span: Span) -> Module:
        return next(module for module in self._by_path.values() if module.script.file == span.file)

    def opened(self, specifier: Syntax, scope: Scope) -> Module | Unknown:
        if not isinstance(name := self.value(specifier, scope), Constant):
            return as_unknown(name) or scope.script.unknown(specifier)
        found = self._resolve(scope.script.source, name.text) if self._resolve else "is not read"
        if isinstance(found, str):
            return scope.script.unknown(specifier, reason=found)
        if (path := os.path.realpath(found.path)) not in self._by_path:
            if len(self._by_path) >= MAX_SCRIPTS:
                raise ReadError(f"the level draws on more than {MAX_SCRIPTS:,} files", name.span)
            self._by_path[path] = Module(ParsedScript(found, found.path), self)
        return self._by_path[path]

    def taken(self, export: str | None, name: Syntax, specifier: Syntax, scope: Scope) -> Node:
        """One export of another file, or with None all of them."""
        site = scope.script.unknown(name)
        if self.depth >= MAX_EXPRESSION_DEPTH:
            return replace(site, reason="is passed on through too many files", fatal=True)
        self.depth += 2
        try:
            if isinstance(module := self.opened(specifier, scope), Unknown):
                return replace(site, reason=f"comes from {module.text}, which {module.reason}")
            if export is None:
                return module.namespace(site)
            return module.export(export, site) or replace(
                site, reason=f"is not exported by {scope.script.text(specifier)}"
            )
        finally:
            self.depth -= 2

    def imported(self, declared: Declaration, scope: Scope) -> Node:
        clause = declared.name.parent
        assert clause
        export = scope.script.text(part(clause, "name")) if clause.type == "import_specifier" else _DEFAULT
        whole = clause.type == "namespace_import"
        return self.taken(None if whole else export, declared.name, part(declared.site, "source"), scope)

    def required(self, specifier: Syntax, scope: Scope) -> Node:
        return self.taken(None, specifier, specifier, scope)

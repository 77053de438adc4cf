"""Evaluates names, helper functions and calls, without running any code."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import cast

from scalesling_tools.syntax.code import Block, Constant, LazyEntries, Object, Unknown, as_unknown, member_of
from scalesling_tools.syntax.javascript import primitives
from scalesling_tools.syntax.javascript.calls import call_record, calls_in, leaves_early
from scalesling_tools.syntax.javascript.declarations import (
    Declaration,
    is_var,
    parameters_of,
    pattern_and_default,
)
from scalesling_tools.syntax.javascript.expressions import Expressions, constant, undefined
from scalesling_tools.syntax.javascript.scopes import Function, Scope
from scalesling_tools.syntax.javascript.tree import (
    CALLS,
    CLASSES,
    FUNCTIONS,
    Syntax,
    arguments_of,
    bare,
    callee_of,
    part,
    parts,
)
from scalesling_tools.syntax.nodes import Entry, Items, Node, Scalar, one_or_many
from scalesling_tools.syntax.size_limits import MAX_EXPRESSION_DEPTH


def lazily(keys: Mapping[str, Scalar], value_of: Callable[[str], Node]) -> dict[str, Entry]:
    return cast(dict[str, Entry], LazyEntries(keys, cache(value_of)))


class Evaluator(Expressions, ABC):
    def __init__(self, constants: Mapping[str, float]) -> None:
        super().__init__()
        self._globals = {**primitives.GLOBALS, **constants}
        self._running: set[int] = set()
        self._least_steps: dict[int, int] = {}
        self.forms |= {
            "identifier": self.named,
            "shorthand_property_identifier": self.named,
            "enum_declaration": self._enum,
            "internal_module": lambda node, scope: self.block(node, scope.inner(part(node, "body"))),
            **dict.fromkeys(CALLS, self._call),
            **dict.fromkeys(FUNCTIONS, self._function),
            **dict.fromkeys(CLASSES, self._class),
        }

    @abstractmethod
    def imported(self, declared: Declaration, scope: Scope) -> Node: ...

    @abstractmethod
    def required(self, specifier: Syntax, scope: Scope) -> Node: ...

    def named(self, node: Syntax, scope: Scope) -> Node:
        name = scope.script.text(node)
        if home := scope.home_of(name):
            return self.used_at(self.variable(name, home), node, scope)
        if name in self._globals:
            return constant(scope.place(node), self._globals[name])
        return scope.script.unknown(node, reason="is not declared in this file, nor under `constants` in the config")

    def variable(self, name: str, scope: Scope) -> Node:
        if name not in scope.values:
            declared = scope.declared[name]
            # `var Game = Game || {}` takes up what another script has begun.
            fatal = not is_var(declared.site)
            scope.values[name] = scope.script.unknown(declared.name, reason="depends on itself", fatal=fatal)
            try:
                found = scope.aliases.reassignment(declared.name) or self._declared_value(declared, scope)
            finally:
                del scope.values[name]
            scope.values[name] = found
            scope.aliases.follow(declared.name, found)
        return scope.values[name]

    def block(self, node: Syntax, scope: Scope) -> Block:
        keys = {name: Scalar(scope.script.span(declaration.name), name) for name, declaration in scope.declared.items()}
        calls = cache(lambda: calls_in(scope.node, scope, self.value))
        entries = lazily(keys, lambda name: self.variable(name, scope))
        return Block(scope.script.span(node), entries, scope.script.quoted(node), calls)

    def _declared_value(self, declared: Declaration, scope: Scope) -> Node:
        site = declared.site
        if site.type == "import_statement":
            return self.imported(declared, scope)
        if site.type == "variable_declarator" and (given := site.child_by_field_name("value")):
            bound = self._bound(part(site, "name"), self.value(given, scope), scope, declared.name)
            return next(found for name, found in bound if name == declared.name)
        is_definition = site.type in self.forms and site.child_by_field_name("body")
        return self.value(site, scope) if is_definition else scope.script.unknown(declared.name)

    def _bound(
        self, pattern: Syntax, found: Node | None, scope: Scope, wanted: Syntax | None = None
    ) -> Iterator[tuple[Syntax, Node]]:
        """Each name of a pattern, with its share of a value. Only the defaults that `wanted` needs are worked out."""
        waiting = [(pattern, found)]
        while waiting:
            whole, found = waiting.pop()
            if wanted and not whole.start_byte <= wanted.start_byte < whole.end_byte:
                continue
            pattern, default = pattern_and_default(whole)
            if default and (found is None or (isinstance(found, Constant) and found.is_undefined)):
                found = self.value(default, scope)
            found = found or undefined(scope.place(pattern))
            if pattern.type == "object_pattern":
                waiting += reversed(list(self._by_key(pattern, found, scope)))
            elif pattern.type == "array_pattern":
                commas = [child.start_byte for child in pattern.children if child.type == ","]
                ranks = (sum(comma < part.start_byte for comma in commas) for part in parts(pattern))
                waiting += reversed([(part, _share(part, found, next(ranks))) for part in parts(pattern)])
            elif pattern.type == "rest_pattern":
                waiting.append((parts(pattern)[0], found))
            else:
                yield pattern, found

    def _by_key(self, pattern: Syntax, found: Node, scope: Scope) -> Iterator[tuple[Syntax, Node | None]]:
        taken = set()
        for member in parts(pattern):
            if member.type == "rest_pattern" and isinstance(found, Object):
                left = {key: entry for key, entry in found.entries.items() if key not in taken}
                yield member, self.measured(Object(found.span, left, found.rest, added_later=found.added_later))
            elif member.type == "rest_pattern":
                yield member, as_unknown(found) or scope.script.unknown(member)
            else:
                key = self.key_of(member.child_by_field_name("key") or pattern_and_default(member)[0], scope)
                taken.add(key if isinstance(key, str) else "")
                yield (
                    member.child_by_field_name("value") or member,
                    member_of(found, key) if isinstance(key, str) else key,
                )

    def _enum(self, node: Syntax, scope: Scope) -> Node:
        made, inner = Object(scope.place(node), {}), scope.inner(part(node, "name"))
        found: Node = constant(made.span, -1.0)
        for member in parts(part(node, "body")):
            if given := member.child_by_field_name("value"):
                found = self.value(given, inner)
            else:
                found = self.calculated(member, inner, lambda before: before + 1, [found])
            key = str(self.key_of(member.child_by_field_name("name") or member, scope))
            made.entries[key], inner.values[key] = Entry(Scalar(scope.place(member), key), found), found
        return made

    def _class(self, node: Syntax, scope: Scope) -> Node:
        members = {
            scope.script.text(name): (name, given)
            for child in sorted(
                parts(part(node, "body")), key=lambda member: any(a.type == "static" for a in member.children)
            )
            if (name := child.child_by_field_name("name") or child.child_by_field_name("property"))
            and (given := child if child.type in FUNCTIONS else child.child_by_field_name("value"))
        }
        assigned = set(re.findall(r"\.(\w+)\s*(?:[-+*/]?=(?!=)|\+\+|--|\.push\b)", scope.script.text(node)))

        def member(key: str) -> Node:
            name, given = members[key]
            if key in assigned:
                return scope.script.unknown(name, reason="is changed while the game runs")
            found = self.value(given, scope)
            scope.aliases.follow(name, found)
            return found

        keys = {key: Scalar(scope.script.span(name), key) for key, (name, _) in members.items()}
        return Block(scope.place(node), lazily(keys, member), scope.script.quoted(node))

    def _function(self, node: Syntax, scope: Scope) -> Node:
        """Opened as a level, it has no arguments that are known."""
        body = part(node, "body")
        inner = scope.inner(node).inner(body)
        opened = self.block(node, inner) if body.type == "statement_block" else None

        def result() -> Node | None:
            given: Syntax | None = body
            if opened:
                way_out = next((part for part in parts(body) if leaves_early(part, inner)), None)
                if way_out and way_out.type != "return_statement":
                    return scope.script.unknown(way_out)
                given = next(iter(parts(way_out)), None)
            if not given:
                return None
            found = self.value(given, inner)
            scope.aliases.follow_from(given, found)
            return found

        calls = cache(lambda: calls_in(body, inner, self.value))
        entries, code = opened.entries if opened else {}, scope.script.quoted(node)
        return Function(
            scope.script.span(node), entries, code, calls, cache(result), is_function=True, node=node, scope=scope
        )

    def _call(self, node: Syntax, scope: Scope) -> Node:
        if node.id not in scope.calls:
            scope.calls[node.id] = self._called(node, scope)
        return scope.calls[node.id]

    def _called(self, node: Syntax, scope: Scope) -> Node:
        callee, given = callee_of(node), arguments_of(node)
        if self.is_global(callee, "require", scope) and len(given) == 1:
            return self.required(given[0], scope)
        arguments, receiver = self.spread_out(given, scope), None
        if node.type == "call_expression" and callee.type == "member_expression":
            receiver = self.value(part(callee, "object"), scope)
            if built_in := self._built_in(node, scope, receiver, arguments):
                return built_in
        function = self.value(callee, scope) if node.type == "call_expression" else None
        if isinstance(function, Unknown) and function.fatal:
            return function
        if isinstance(function, Function) and (result := self._applied(function, node, scope, arguments)):
            return result
        return self.measured(call_record(node, scope, arguments, receiver))

    def _built_in(self, node: Syntax, scope: Scope, receiver: Node, arguments: list[Node]) -> Node | None:
        callee = callee_of(node)
        owner, method = part(callee, "object"), scope.script.text(part(callee, "property"))
        if self.is_global(owner, "Math", scope):
            function = primitives.MATH_FUNCTIONS.get(method)
            return self.calculated(node, scope, function, arguments) if function else scope.script.unknown(node)
        if self.is_global(owner, "Object", scope) and method == "freeze" and arguments:
            return arguments[0]
        if isinstance(receiver, Items) and (method == "concat" or (method == "flat" and not arguments)):
            kept, opened = (receiver.items, arguments) if method == "concat" else ([], receiver.items)
            items = kept + [inner for other in opened for inner in one_or_many(other)]
            self.count_copies(len(items), receiver.span)
            return self.measured(Items(scope.place(node), items))
        if isinstance(receiver, Items | Constant) or method in ("map", "flatMap", "forEach", "from"):
            return scope.script.unknown(node, makes_calls=any(isinstance(argument, Function) for argument in arguments))
        return None

    def _applied(self, function: Function, node: Syntax, scope: Scope, arguments: list[Node]) -> Node | None:
        """Evaluate a call to a helper, whose body is one expression. None for any other function."""
        assert function.node and function.scope
        parameters, whole = parameters_of(function.node), Items(scope.place(node), arguments)
        if not (body := _only_expression(function.node)):
            return None
        if function.node.id in self._running:
            return scope.script.unknown(node, reason="calls itself", fatal=True)
        if not self.in_helpers:
            self.require_steps(self._steps_in(body, function.scope.inner(function.node)), scope.place(node))
        inner = function.scope.inner(function.node, scope.place(node) if arguments else scope.site)
        self._running.add(function.node.id)
        self.in_helpers += 1
        try:
            for rank, parameter in enumerate(parameters):
                for name, found in self._bound(parameter, _share(parameter, whole, rank), inner):
                    inner.values[inner.script.text(name)] = inner.aliases.reassignment(name) or found
                    inner.aliases.follow(name, found, within=function.node)
            return self.value(body, inner)
        finally:
            self.in_helpers -= 1
            self._running.remove(function.node.id)

    def _steps_in(self, body: Syntax, scope: Scope, depth: int = 0) -> int:
        """The least that a helper takes, known without running it, so that a runaway one is refused at once."""
        if body.id not in self._least_steps and depth < MAX_EXPRESSION_DEPTH:
            self._least_steps[body.id], steps, waiting = 0, 0, [body]
            while waiting:
                node, steps = bare(waiting.pop()), steps + 1
                if node.type == "binary_expression" and part(node, "operator").type in primitives.ARITHMETIC:
                    waiting += parts(node)
                elif node.type in ("array", "object", "pair", "spread_element"):
                    waiting += parts(node)[node.type == "pair" :]
                    steps -= node.type in ("pair", "spread_element")
                elif node.type == "call_expression":
                    waiting += arguments_of(node)
                    home = scope.home_of(name := scope.script.text(callee_of(node)))
                    site = home.declared[name].site if home and name in home.declared else node
                    helper = bare(site.child_by_field_name("value") or site)
                    if home and helper.type in FUNCTIONS and (inner := _only_expression(helper)):
                        steps += self._steps_in(inner, home.inner(helper), depth + 1)
            self._least_steps[body.id] = steps
        return self._least_steps.get(body.id, 0)


def _share(pattern: Syntax, whole: Node, rank: int) -> Node | None:
    """What falls to one place of a list of patterns."""
    found = member_of(whole, str(rank))
    if pattern_and_default(pattern)[0].type == "rest_pattern" and isinstance(whole, Items):
        return found if isinstance(found, Unknown) and found.many else Items(whole.span, whole.items[rank:])
    return replace(found, many=False) if isinstance(found, Unknown) else found


def _only_expression(function: Syntax) -> Syntax | None:
    body = part(function, "body")
    if any(child.type in ("async", "*", "get") for child in function.children):
        return None
    if body.type != "statement_block":
        return body
    statements = parts(body)
    returned = parts(statements[0]) if len(statements) == 1 and statements[0].type == "return_statement" else []
    return bare(returned[0]) if returned else None

"""Follows a value through its file, to find the writes that may reach it.

This errs the safe way. A value that goes anywhere that is not followed has escaped, and every write in the file is
then taken to reach it, unless that write is plainly to something else.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property

from scalesling_tools.syntax.code import Block, Call, Object, Unknown, member_of, nodes_within
from scalesling_tools.syntax.javascript.declarations import parameters_of, pattern_and_default
from scalesling_tools.syntax.javascript.invalidation import ANY, ITEMS, invalidate
from scalesling_tools.syntax.javascript.tree import (
    CLASSES,
    FUNCTIONS,
    ParsedScript,
    Syntax,
    ancestors,
    arguments_of,
    bare,
    callee_of,
    part,
    parts,
)
from scalesling_tools.syntax.javascript.writes import MEMBERS, NAMES, Write, Writes
from scalesling_tools.syntax.nodes import Items, Node, Table

# Past these, a value counts as escaped.
_MOST_STEPS, _MOST_WRAPPERS = 5000, 6
_SHARED_HOLDERS = ("this", "window", "globalThis", "self", "module", "exports")
_ONLY_LOOKS = re.compile(r"JSON\.stringify|structuredClone|(?:console|Math)\.\w+|Object\.keys|Array\.isArray")
_LOOKING_PLACES = re.compile(
    r"(?!return|throw)\w+_statement|(?:unary|update|subscript)_expression|template_substitution|export_specifier|type_query"
    r"|\w+_pattern|formal_parameters|catch_clause|import_\w+|namespace_import"
)
_CHOOSES = re.compile(r"\|\||\?\?|&&")
_COLLECTIONS = re.compile(r"(?:Weak)?(?:Set|Map|Ref)|Proxy|Array|Object")
# Of a list's methods: which parameters of the callback are handed an item, and what the result holds.
_VISITS = dict.fromkeys(("forEach", "map", "filter", "some", "every", "find", "findIndex", "findLast"), 1) | {"sort": 2}
_COPIES = ("filter", "slice", "concat", "sort", "reverse", "toReversed", "splice", "values")
_PICKS = ("find", "findLast", "at", "pop", "shift")
_ASKS = ("includes", "indexOf", "join", "keys", "hasOwnProperty", "push", "unshift")

Held = frozenset[tuple[tuple[str, ...], int]]
"""What an expression may give: each node by its id, under the keys of any new objects and lists around it."""
Lookup = Callable[[Syntax], "tuple[Aliases, Syntax] | None"]
"""From an imported name to the function that it stands for, and the aliases of that function's file."""


class Aliases:
    """The alias analysis of one file."""

    def __init__(self, script: ParsedScript, imported_function: Lookup) -> None:
        self.writes, self._script, self._imported_function = Writes(script), script, imported_function
        self._escaped: dict[int, Node] = {}

    def reassignment(self, name: Syntax) -> Unknown | None:
        return self.writes.reassigned.get(self.writes.variable(name))

    def follow(self, target: Syntax, value: Node, within: Syntax | None = None) -> None:
        """Invalidate what the file may change of a value that is put in a variable or under a key.

        What the function `within` returns is left to whoever receives it.
        """
        if isinstance(value, Items | Table):
            walk = _Walk(self, within)
            walk.bind(target, walk.held([value]))
            walk.run()

    def follow_from(self, expression: Syntax, value: Node) -> None:
        """The same, from the expression that gives it."""
        walk = _Walk(self, None)
        walk.gives(expression, walk.held([value]))
        walk.run()

    def escape(self, value: Node) -> None:
        if id(value) in self._escaped or (isinstance(value, Call) and not value.entries):
            return
        inside = [node for node in nodes_within(value) if isinstance(node, Items | Table)]
        self._escaped |= {id(node): node for node in inside}
        own_keys = {key for node in inside if isinstance(node, Object) for key in node.entries}
        causes = {
            write.key: write.cause for write, unless in self._loose_writes if unless is None or unless in own_keys
        }
        for target_node in inside:
            for key in causes.keys() & {ANY, *target_node.entries} if isinstance(target_node, Table) else causes:
                if not isinstance(target_node, Call) or target_node.entries:
                    invalidate(target_node, key, causes[key])
            if isinstance(target_node, Object):
                target_node.added_later = {**target_node.added_later, **causes} if target_node.added_later else causes
            elif isinstance(target_node, Block) and not target_node.is_function:
                for entry in list(target_node.entries.values()):
                    self.escape(entry.value)

    @cached_property
    def _loose_writes(self) -> list[tuple[Write, str | None]]:
        """Those that may reach an escaped value: any, or only one that has the key which is given."""
        found: list[tuple[Write, str | None]] = []
        verdicts: dict[object, bool] = {}
        for write in (write for writes in reversed(self.writes.by_holder.values()) for write in writes):
            holder, cause = bare(write.holder), replace(write.cause, reason="may change it while the game runs")
            key = self.writes.key_of(holder) if holder.type in MEMBERS else None
            if holder.type == "identifier" or (holder.type == "member_expression" and key):
                if (place := key or self.writes.variable(holder)) not in verdicts:
                    verdicts[place] = self.writes.holds_only_new_values(holder)
                is_apart = verdicts[place]
            else:
                is_apart = holder.type in ("object", "array") or (holder.type == "this" and _is_instance(holder))
            if key or not is_apart:
                found.append((write._replace(cause=cause), key if is_apart else None))
        return found

    def functions_called(self, callee: Syntax) -> "list[tuple[Aliases, Syntax]]":
        if callee.type in FUNCTIONS:
            return [(self, callee)]
        if callee.type == "member_expression":
            sites = (mention.parent for mention in self.writes.mentions(self.writes.key_of(callee)))
            return [(self, site) for site in sites if site and site.type == "method_definition"]
        declared = self.writes.declaration(callee) if callee.type == "identifier" else None
        if not declared or self.reassignment(callee):
            return []
        if declared.site.type == "import_statement":
            return [found] if (found := self._imported_function(callee)) else []
        site = bare(declared.site.child_by_field_name("value") or declared.site)
        if site.type in CLASSES:
            return [(self, node) for node in parts(part(site, "body")) if self.writes.key_of(node) == "constructor"]
        return [(self, site)] if site.type in FUNCTIONS and declared.name.parent == declared.site else []


class _Walk:
    def __init__(self, aliases: Aliases, within: Syntax | None) -> None:
        self._aliases, self._writes, self._within = aliases, aliases.writes, within
        self._text = aliases.writes.script.text
        self._nodes: dict[int, Node] = {}
        self._seen: dict[int, Held] = {}
        self._waiting: list[tuple[Syntax, Held]] = []
        self.returned_values: Held = frozenset()

    def held(self, values: Iterable[Node | None], keys: tuple[str, ...] = ()) -> Held:
        """Numbers, text and functions are left out, since nothing can change them."""
        kept = {id(node): node for node in values if isinstance(node, Items | Table) and not _is_function(node)}
        self._nodes |= kept
        return frozenset((keys, node_id) for node_id in kept)

    def run(self) -> None:
        for _ in range(_MOST_STEPS):
            if not self._waiting:
                return
            self._step(*self._waiting.pop())
        for _, held in self._waiting:
            self._escape(held)

    def gives(self, expression: Syntax, held: Held) -> None:
        if any(len(keys) > _MOST_WRAPPERS for keys, _ in held):
            self._escape(held)
        elif new := held - (seen := self._seen.get(expression.id, frozenset())):
            self._seen[expression.id] = seen | new
            self._waiting.append((expression, new))

    def _escape(self, held: Held) -> None:
        for _, node_id in sorted(held, key=lambda pair: self._nodes[pair[1]].span):
            self._aliases.escape(self._nodes[node_id])

    def _entries(self, held: Held, key: str = ANY) -> Iterator[tuple[str, Held]]:
        """What lies under a key, with the key that each is under."""
        for keys, node_id in held:
            node = self._nodes[node_id]
            if keys:
                if ANY in (key, keys[0]) or key == keys[0] or (keys[0] == ITEMS and key.isdecimal()):
                    yield keys[0], frozenset([(keys[1:], node_id)])
            elif isinstance(node, Items):
                yield ITEMS, self.held(node.items if key == ANY else [member_of(node, key)])
            elif isinstance(node, Table):
                for name in node.entries if key == ANY else node.entries.keys() & {key}:
                    yield name, self.held([node.entries[name].value])

    def _under(self, held: Held, key: str = ANY) -> Held:
        return frozenset().union(*(inner for _, inner in self._entries(held, key)))

    def _copied(self, held: Held, but: Iterable[str] = ()) -> Held:
        left_out = set(but) - {ANY}
        return frozenset().union(*(_wrapped(key, inner) for key, inner in self._entries(held) if key not in left_out))

    def _step(self, node: Syntax, held: Held) -> None:
        """Apply the writes to what an expression gives, and pass that on to whatever uses the expression."""
        for write in self._writes.by_holder.get(node.id, ()):
            for node_id in (other for keys, other in held if not keys):
                invalidate(self._nodes[node_id], write.key, write.cause)
        if not (site := node.parent):
            return
        kind, field = site.type, site.child_by_field_name
        if kind in MEMBERS and field("object") == node:
            if site.parent and site.parent.child_by_field_name("function") == site:
                self._method(site.parent, self._writes.key_of(site), held)
            else:
                self.gives(site, self._under(held, self._writes.key_of(site)))
        elif kind in ("binary_expression", "augmented_assignment_expression") and not _CHOOSES.match(
            part(site, "operator").type
        ):
            pass
        elif kind == "binary_expression":
            self.gives(site, held)
        elif node in map(field, ("left", "name", "parameter", "pattern", "constructor", "condition")):
            pass
        elif bare(site) == bare(node) or kind in ("ternary_expression", "sequence_expression", "await_expression"):
            self.gives(site, held)
        elif kind == "for_in_statement":
            if part(site, "operator").type == "of":
                self.bind(part(site, "left"), self._under(held))
        elif kind == "variable_declarator" or "assignment" in kind or kind.endswith(("_definition", "_parameter")):
            self.bind(next(filter(None, map(field, ("left", "name", "property", "pattern")))), held)
            if kind.endswith("_expression"):
                self.gives(site, held)
        elif kind in ("array", "object"):
            self.gives(site, _wrapped(ITEMS if kind == "array" else self._text(node), held))
        elif kind == "pair" and site.parent:
            self.gives(site.parent, _wrapped(self._writes.key_of(site), held))
        elif kind == "spread_element" and site.parent and site.parent.type != "arguments":
            later = (self._writes.key_of(part) for part in parts(site.parent) if part.start_byte > site.start_byte)
            self.gives(site.parent, self._copied(held, later if site.parent.type == "object" else ()))
        elif kind == "arguments" and site.parent:
            self._handed(site.parent, parts(site).index(node), held)
        elif kind in ("return_statement", "arrow_function"):
            self._returned(next((ancestor for ancestor in ancestors(node) if ancestor.type in FUNCTIONS), site), held)
        elif not _LOOKING_PLACES.fullmatch(kind):
            self._escape(self._under(held) if kind == "spread_element" else held)

    def bind(self, pattern: Syntax, held: Held) -> None:
        pattern, key_of = bare(pattern_and_default(pattern)[0]), self._writes.key_of
        if not held:
            return
        if pattern.type in ("object_pattern", "array_pattern"):
            for node in parts(pattern):
                key = key_of(node) if pattern.type == "object_pattern" else ANY
                inner = self._copied(held) if node.type == "rest_pattern" else self._under(held, key)
                self.bind(node.child_by_field_name("value") or node, inner)
        elif pattern.type == "rest_pattern":
            self.bind(parts(pattern)[0], held)
        elif pattern.type in ("identifier", "shorthand_property_identifier_pattern"):
            self._in_variable(pattern, held)
        elif pattern.type not in MEMBERS:
            self._in_property(self._text(pattern), held)
        elif (holder := bare(part(pattern, "object"))).type == "identifier" and self._is_own_variable(holder):
            self._in_variable(holder, _wrapped(key_of(pattern), held))
        else:
            self._in_property(key_of(pattern), held)
            if self._text(holder) not in _SHARED_HOLDERS or key_of(pattern) == ANY:
                self._escape(held)

    def _is_own_variable(self, name: Syntax) -> bool:
        return bool(self._writes.variable(name)[0]) and self._writes.holds_only_new_values(name)

    def _in_variable(self, name: Syntax, held: Held) -> None:
        variable = self._writes.variable(name)
        for mention in self._writes.mentions(variable[1]):
            if mention.type in NAMES and self._writes.variable(mention) == variable:
                self.gives(mention, held)
            elif (member := mention.parent) and self._text(member).rpartition(".")[0] in _SHARED_HOLDERS[1:]:
                self.gives(member, held)

    def _in_property(self, key: str, held: Held) -> None:
        """Whatever has this key may be the holder, the global scope included."""
        for mention in self._writes.mentions(key):
            site = mention.parent
            if site and site.child_by_field_name("property") == mention and site.type in MEMBERS:
                self.gives(site, held)
            elif mention.type in NAMES and not self._writes.variable(mention)[0]:
                self.gives(mention, held)
            elif site and site.type.endswith("_pattern") and mention.type != "identifier":
                self.bind(site.child_by_field_name("value") or mention, held)

    def _method(self, call: Syntax, name: str, held: Held) -> None:
        items, arguments = self._under(held), arguments_of(call)
        if name in _VISITS and arguments:
            self._call(bare(arguments[0]), call, [items] * _VISITS[name] + [frozenset(), held])
        if name in _COPIES or name in _PICKS:
            self.gives(call, items if name in _PICKS else _wrapped(ITEMS, items))
        elif name not in _VISITS and name not in _ASKS:
            self._escape(held)

    def _handed(self, call: Syntax, rank: int, held: Held) -> None:
        name, before = self._text(callee := callee_of(call)), arguments_of(call)[:rank]
        if name == "Object.assign":
            self.gives(call, self._copied(held) if rank else held)
            self._escape(self._under(held) if rank and bare(before[0]).type != "object" else frozenset())
        elif name in ("Object.freeze", "Object.values"):
            self.gives(call, held if name == "Object.freeze" else _wrapped(ITEMS, self._under(held)))
        elif any(node.type == "spread_element" for node in before):
            self._escape(held)
        elif call.type == "new_expression" and self._is_foreign_class(callee):
            self.gives(call, _wrapped(ANY, held))
        elif not _ONLY_LOOKS.fullmatch(name):
            self._call(callee, call, [frozenset()] * rank + [held])

    def _is_foreign_class(self, callee: Syntax) -> bool:
        """All that this file can know of another's class is that an instance may keep what it is given."""
        is_global = callee.type == "identifier" and not self._writes.variable(callee)[0]
        return is_global and not (_COLLECTIONS.fullmatch(self._text(callee)) or self._aliases.reassignment(callee))

    def _call(self, callee: Syntax, call: Syntax, arguments: list[Held]) -> None:
        functions = self._aliases.functions_called(callee)
        if not functions or any("arguments" in aliases.writes.script.text(function) for aliases, function in functions):
            self._escape(arguments[0] or arguments[-1])
        for aliases, function in functions:
            walk = self if aliases is self._aliases else _Walk(aliases, function)
            walk._nodes = self._nodes
            for rank, parameter in enumerate(parameters_of(function)):
                is_rest = pattern_and_default(parameter)[0].type == "rest_pattern"
                for held in arguments[rank : None if is_rest else rank + 1]:
                    walk.bind(parameter, _wrapped(ITEMS, held) if is_rest else held)
            if walk is not self:
                walk.run()
                self.gives(call, walk.returned_values)

    def _returned(self, function: Syntax, held: Held) -> None:
        site, name = function.parent, function.child_by_field_name("name")
        name = name or (site.child_by_field_name("name") if site and site.type == "variable_declarator" else None)
        if function == self._within:
            self.returned_values |= held
            return
        uses = (
            [mention for mention in self._writes.mentions(self._text(name)) if mention != name] if name else [function]
        )
        for use in uses:
            use = use.parent if use.type == "property_identifier" and use.parent else use
            call = use.parent.parent if use.parent and use.parent.type == "arguments" else use.parent
            if call and call.child_by_field_name("function") == use:
                self.gives(call, held)
            elif (
                call and call.type == "call_expression" and (method := self._writes.key_of(callee_of(call))) in _VISITS
            ):
                self.gives(call, _wrapped(ITEMS, held) if method == "map" else frozenset())
            elif not (call and call.type.startswith("export")):
                self._escape(held)
        if any(child.type in ("get", "*", "async") for child in function.children):
            self._escape(held)


def _wrapped(key: str, held: Held) -> Held:
    return frozenset(((key, *keys), node_id) for keys, node_id in held)


def _is_function(node: Node) -> bool:
    return isinstance(node, Block) and node.is_function


def _is_instance(this: Syntax) -> bool:
    """Whether `this` is an object that a class makes, which no level's data is."""
    method = next((ancestor for ancestor in ancestors(this) if ancestor.type in FUNCTIONS - {"arrow_function"}), None)
    return bool(method and method.parent and method.parent.type == "class_body")

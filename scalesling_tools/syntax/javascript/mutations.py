"""Where a file changes a value after declaring it. What is changed is no longer known."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import takewhile

from scalesling_tools.syntax.code import Unknown
from scalesling_tools.syntax.javascript.declarations import SCOPES, Declaration, declarations, names_in, parameters_of
from scalesling_tools.syntax.javascript.spoiling import ANY, GROWTH, Mutation, Steps
from scalesling_tools.syntax.javascript.tree import (
    FUNCTIONS,
    Script,
    Syntax,
    arguments_of,
    bare,
    callee_of,
    part,
    parts,
)

_LIST_METHODS = {"push": GROWTH} | dict.fromkeys(("unshift", "splice", "pop", "shift", "sort", "reverse", "fill"), ANY)
_PICKS = ("find", "findLast", "at", "get")
# The list that these return still holds the same records.
_SHALLOW_COPIES = ("slice", "concat", "filter", "sort", "reverse", "toSorted", "toReversed", "splice", "values", "from")
_MAY_CHANGE = re.compile(r"=|\+\+|--|\(|\bdelete\b")
# How many functions deep an argument is followed. The other two stop a recursive one from multiplying its changes.
_CALLS_FOLLOWED, _LONGEST_PATH, _MOST_PATHS = 3, 6, 50
# Other names for the global scope, and the holder of `exports`.
_GLOBAL = ("window", "globalThis", "self", "module")
_NO_VALUE = re.compile(r"(?:[\w.]+ = )*(?:null|undefined|void 0)")
_ROOTS = ("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern", "this")
# Where a variable is declared, or None for a global; and the path from there.
_Place = tuple[int | None, Steps]


@dataclass
class _Frame:
    parent: "_Frame | None"
    node: Syntax
    names: dict[str, Declaration]
    items_of: Syntax | None = None
    """For a callback, the list whose items it is handed."""

    def chain(self) -> "Iterator[_Frame]":
        frame: _Frame | None = self
        while frame:
            yield frame
            frame = frame.parent

    def home_of(self, name: str) -> "_Frame | None":
        return next((each for each in self.chain() if name in each.names), None)


class Mutations:
    def __init__(self, script: Script) -> None:
        self._script = script
        self._members = cache(partial(_members_of, script))
        self._found: dict[int, dict[Steps, Unknown]] = {}
        waiting: list[tuple[Syntax, _Frame, Syntax | None]] = [(script.root, _Frame(None, script.root, {}), None)]
        self._assigned: dict[_Place, list[tuple[Syntax, _Frame]]] = {}
        changes, calls = [], []
        while waiting:
            node, frame, items_of = waiting.pop()
            if not script.holds(node, _MAY_CHANGE):
                continue
            if node.type in SCOPES:
                frame = self._entered(node, frame, items_of)
            changes += [(target, path, frame, self._cause(node)) for target, path in self._changed_by(node)]
            if node.type == "assignment_expression":
                self._add_assignment(node, frame)
            if node.type == "call_expression":
                calls.append((node, frame))
                items_of = callee_of(node).child_by_field_name("object")
            elif node.type != "arguments":
                items_of = None
            waiting += [(child, frame, items_of) for child in node.named_children]

        for change in changes:
            self._trace(*change)
        for _ in range(_CALLS_FOLLOWED):
            for call, frame in calls:
                self._hand_on(call, frame)

    def of(self, name: Syntax) -> list[Mutation]:
        """Of a declared name, or of the value that an assignment gives."""
        return [Mutation(*each) for each in self._found.get(name.start_byte, {}).items()]

    def _add_assignment(self, node: Syntax, frame: _Frame) -> None:
        target, value = bare(part(node, "left")), part(node, "right")
        path: Steps = ()
        while target.type in ("member_expression", "subscript_expression"):
            ((holder, path),) = self._holders(target, path)
            target = bare(holder)
        if target.type not in _ROOTS or _NO_VALUE.fullmatch(self._script.text(value)):
            return
        rivals = self._assigned.setdefault(self._place(target, path, frame), [])
        for one, other in ((value, rivals[0][0]), (rivals[0][0], value)) if rivals else ():
            self._note(one, (), self._cause(other.parent or other))
        rivals.append((value, frame))

    def _place(self, root: Syntax, path: Steps, frame: _Frame) -> _Place:
        name = self._script.text(root)
        if home := frame.home_of(name):
            return home.names[name].name.start_byte, path
        return None, path if name in _GLOBAL else (name, *path)

    def _hand_on(self, call: Syntax, frame: _Frame) -> None:
        """What a function does to a parameter, it does to the argument; and as a callback, to a list's items."""
        callee, arguments = callee_of(call), arguments_of(call)
        handed: list[tuple[Syntax, Steps, Syntax]] = [
            (each, (), given) for each, given in zip(self._parameters(callee, frame), arguments, strict=False)
        ]
        if arguments and (items := callee.child_by_field_name("object")):
            handed += [(each, (ANY,), items) for each in self._parameters(arguments[0], frame)[:1]]
        for parameter, steps, given in handed:
            for path, cause in [
                each for name in names_in(parameter) for each in self.of(name) if 0 < len(each.path) < _LONGEST_PATH
            ][:_MOST_PATHS]:
                self._trace(given, (*steps, *path), frame, cause)

    def _parameters(self, name: Syntax, frame: _Frame) -> list[Syntax]:
        text = self._script.text(name) if name.type == "identifier" else ""
        site = home.names[text].site if (home := frame.home_of(text)) else None
        function = site and bare(site.child_by_field_name("value") or site)
        return parameters_of(function) if function and function.type in FUNCTIONS else []

    def _entered(self, node: Syntax, outer: _Frame, items_of: Syntax | None) -> _Frame:
        frame = _Frame(outer, node, {}, items_of)
        for each in declarations(node):
            name = self._script.text(each.name)
            earlier = frame.names.get(name)
            if not earlier and each.site.type == "variable_declarator" and is_var(each.site):
                same_function = takewhile(lambda other: other.node.type not in FUNCTIONS, outer.chain())
                earlier = next((other.names[name] for other in same_function if name in other.names), None)
            if earlier:
                for twin in (earlier, each):
                    self._note(twin.name, (), self._cause(each.site))
            frame.names[name] = each
        return frame

    def _changed_by(self, node: Syntax) -> Iterator[tuple[Syntax, Steps]]:
        kind, text = node.type, self._script.text
        if kind in ("assignment_expression", "augmented_assignment_expression") or (
            kind == "for_in_statement" and not node.child_by_field_name("kind")
        ):
            yield part(node, "left"), ()
        elif kind == "update_expression" or (kind == "unary_expression" and text(part(node, "operator")) == "delete"):
            yield part(node, "argument"), ()
        elif kind == "call_expression" and (callee := callee_of(node)).type == "member_expression":
            if step := _LIST_METHODS.get(text(part(callee, "property"))):
                yield part(callee, "object"), (step,)
            elif text(callee) in ("Object.assign", "Object.defineProperty"):
                yield from ((target, (ANY,)) for target in arguments_of(node)[:1])

    def _trace(self, target: Syntax, path: Steps, frame: _Frame, cause: Unknown) -> None:
        """Back to the variables that hold the target, through any other names for it."""
        waiting, seen = [(target, path, frame)], set[int]()
        while waiting:
            node, path, frame = waiting.pop()
            node = bare(node)
            if node.type not in _ROOTS:
                waiting += [(inner, longer, frame) for inner, longer in self._holders(node, path)]
                continue
            root, whole = self._place(node, path, frame)
            for length in range(len(whole)):
                for value, where in self._assigned.get((root, whole[:length]), [])[:_MOST_PATHS]:
                    if value.start_byte not in seen and len(seen) < _MOST_PATHS:
                        seen.add(value.start_byte)
                        self._note(value, whole[length:], cause)
                        waiting.append((value, whole[length:], where))
            home = frame.home_of(name := self._script.text(node))
            if home and (declared := home.names[name]).name.start_byte not in seen:
                seen.add(declared.name.start_byte)
                self._note(declared.name, path, cause)
                waiting += _aliased(declared, path, home) if path else []

    def _holders(self, node: Syntax, path: Steps) -> list[tuple[Syntax, Steps]]:
        kind, text = node.type, self._script.text
        if kind == "member_expression":
            return [(part(node, "object"), (text(part(node, "property")), *path))]
        if kind == "subscript_expression":
            index = part(node, "index")
            key = text(index).strip("'\"") if index.type in ("number", "string") else ANY
            return [(part(node, "object"), (key, *path))]
        if kind.endswith("_pattern") or kind in ("ternary_expression", "binary_expression"):
            return [(inner, path) for inner in parts(node)]
        if kind == "array" and path[1:]:
            return [
                (parts(inner)[0], (ANY, *path[1:])) if inner.type == "spread_element" else (inner, path[1:])
                for inner in parts(node)
            ]
        if kind == "object" and path[1:]:
            values, spreads = self._members(node)
            return [(values[path[0]], path[1:])] if path[0] in values else [(each, path) for each in spreads]
        if kind == "call_expression" and path and (callee := callee_of(node)).type == "member_expression":
            if text(part(callee, "property")) in _PICKS:
                return [(part(callee, "object"), (ANY, *path))]
            if text(part(callee, "property")) in _SHALLOW_COPIES and path[1:]:
                return [(inner, (ANY, *path[1:])) for inner in (part(callee, "object"), *arguments_of(node))]
        return []

    def _cause(self, node: Syntax) -> Unknown:
        return self._script.unknown(node, reason="changes it while the game runs")

    def _note(self, holder: Syntax, path: Steps, cause: Unknown) -> None:
        self._found.setdefault(holder.start_byte, {}).setdefault(path, cause)


def is_var(declarator: Syntax) -> bool:
    return bool(declarator.parent and declarator.parent.type == "variable_declaration")


def _members_of(script: Script, literal: Syntax) -> tuple[dict[str, Syntax], list[Syntax]]:
    """An object's values by key, and what is spread into it."""
    inner = parts(literal)
    values = {
        script.text(each.child_by_field_name("key") or each).strip("'\""): each.child_by_field_name("value") or each
        for each in inner
    }
    return values, [parts(each)[0] for each in inner if each.type == "spread_element"]


def _aliased(declared: Declaration, path: Steps, frame: _Frame) -> list[tuple[Syntax, Steps, _Frame]]:
    site = declared.site
    if site.type == "variable_declarator" and (value := site.child_by_field_name("value")):
        if part(site, "name") == declared.name:
            return [(value, path, frame)]
        shorthand = declared.name.type != "identifier"
        return [(value, ((declared.name.text or b"").decode() if shorthand else ANY, *path), frame)]
    if site.type == "for_in_statement":
        return [(part(site, "right"), (ANY, *path), frame)]
    if frame.items_of and frame.parent and site in parameters_of(frame.node)[:1]:
        return [(frame.items_of, (ANY, *path), frame.parent)]
    return []

"""Where a file changes a value after declaring it. What is changed is no longer known."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import NamedTuple

from scalesling_tools.syntax.code import Call, Object, Unknown, inner_nodes, member_of
from scalesling_tools.syntax.javascript.declarations import SCOPES, Declaration, declarations, names_in, parameters_of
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
from scalesling_tools.syntax.nodes import Entry, Items, Node, Scalar

# Steps of a path that are not keys.
_ANY, _GROWTH = "\0any", "\0growth"
_LIST_METHODS = {"push": _GROWTH} | dict.fromkeys(
    ("unshift", "splice", "pop", "shift", "sort", "reverse", "fill"), _ANY
)
_PICKS = ("find", "findLast", "at", "get")
_MAY_CHANGE = re.compile(r"=|\+\+|--|\(|\bdelete\b")
_PHYSICAL = re.compile(
    r"[xy]|position|angle|rotation|width|height|body|parts|isStatic|isSensor|isSleeping|collisionFilter|friction|mass"
)
# How many functions deep an argument is followed. The other two stop a recursive one from multiplying its changes.
_CALLS_FOLLOWED, _LONGEST_PATH, _MOST_PATHS = 3, 6, 50
_Path = tuple[str, ...]


class Mutation(NamedTuple):
    path: _Path
    """From the variable to what changes; empty if it is assigned anew."""
    cause: Unknown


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


class Mutations:
    def __init__(self, script: Script) -> None:
        self._script = script
        self._found: dict[int, dict[_Path, Unknown]] = {}
        waiting: list[tuple[Syntax, _Frame, Syntax | None]] = [(script.root, _Frame(None, script.root, {}), None)]
        calls = []
        while waiting:
            node, frame, items_of = waiting.pop()
            if not script.holds(node, _MAY_CHANGE):
                continue
            if node.type in SCOPES:
                frame = self._entered(node, frame, items_of)
            for target, path in self._changed_by(node):
                self._trace(target, path, frame, self._cause(node))
            if node.type == "call_expression":
                calls.append((node, frame))
                items_of = callee_of(node).child_by_field_name("object")
            elif node.type != "arguments":
                items_of = None
            waiting += [(child, frame, items_of) for child in node.named_children]

        for _ in range(_CALLS_FOLLOWED):
            for call, frame in calls:
                self._hand_on(call, frame)

    def of(self, name: Syntax) -> list[Mutation]:
        return [Mutation(*each) for each in self._found.get(name.start_byte, {}).items()]

    def _hand_on(self, call: Syntax, frame: _Frame) -> None:
        """What a function does to a parameter, it does to the argument; and as a callback, to a list's items."""
        callee, arguments = callee_of(call), arguments_of(call)
        handed: list[tuple[Syntax, _Path, Syntax]] = [
            (each, (), given) for each, given in zip(self._parameters(callee, frame), arguments, strict=False)
        ]
        if arguments and (items := callee.child_by_field_name("object")):
            handed += [(each, (_ANY,), items) for each in self._parameters(arguments[0], frame)[:1]]
        for parameter, steps, given in handed:
            for path, cause in [
                each for name in names_in(parameter) for each in self.of(name) if 0 < len(each.path) < _LONGEST_PATH
            ][:_MOST_PATHS]:
                self._trace(given, (*steps, *path), frame, cause)

    def _parameters(self, name: Syntax, frame: _Frame) -> list[Syntax]:
        text = self._script.text(name) if name.type == "identifier" else ""
        site = next((each.names[text].site for each in frame.chain() if text in each.names), None)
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
                    self._note(twin, (), self._cause(each.site))
            frame.names[name] = each
        return frame

    def _changed_by(self, node: Syntax) -> Iterator[tuple[Syntax, _Path]]:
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
                yield from ((target, (_ANY,)) for target in arguments_of(node)[:1])

    def _trace(self, target: Syntax, path: _Path, frame: _Frame, cause: Unknown) -> None:
        """Back to the variables that hold the target, through any other names for it."""
        waiting, seen = [(target, path, frame)], set()
        while waiting:
            node, path, frame = waiting.pop()
            node = bare(node)
            if node.type not in ("identifier", "shorthand_property_identifier_pattern"):
                waiting += [(inner, longer, frame) for inner, longer in self._holders(node, path)]
                continue
            name = self._script.text(node)
            home = next((each for each in frame.chain() if name in each.names), None)
            if home and (declared := home.names[name]).name.start_byte not in seen:
                seen.add(declared.name.start_byte)
                self._note(declared, path, cause)
                waiting += _aliased(declared, path, home) if path else []

    def _holders(self, node: Syntax, path: _Path) -> list[tuple[Syntax, _Path]]:
        kind, text = node.type, self._script.text
        if kind == "member_expression":
            return [(part(node, "object"), (text(part(node, "property")), *path))]
        if kind == "subscript_expression":
            index = part(node, "index")
            key = text(index).strip("'\"") if index.type in ("number", "string") else _ANY
            return [(part(node, "object"), (key, *path))]
        if kind.endswith("_pattern") or kind in ("ternary_expression", "binary_expression"):
            return [(inner, path) for inner in parts(node)]
        if kind == "array" and path[1:]:
            return [
                (parts(inner)[0], (_ANY, *path[1:])) if inner.type == "spread_element" else (inner, path[1:])
                for inner in parts(node)
            ]
        if kind == "call_expression" and path and (callee := callee_of(node)).type == "member_expression":
            if text(part(callee, "property")) in _PICKS:
                return [(part(callee, "object"), (_ANY, *path))]
            # A copy of a list still holds the same records.
            return [(inner, (_ANY, *path[1:])) for inner in (part(callee, "object"), *arguments_of(node)) if path[1:]]
        return []

    def _cause(self, node: Syntax) -> Unknown:
        return self._script.unknown(node, reason="changes it while the game runs")

    def _note(self, declared: Declaration, path: _Path, cause: Unknown) -> None:
        self._found.setdefault(declared.name.start_byte, {}).setdefault(path, cause)


def is_var(declarator: Syntax) -> bool:
    return bool(declarator.parent and declarator.parent.type == "variable_declaration")


def _aliased(declared: Declaration, path: _Path, frame: _Frame) -> list[tuple[Syntax, _Path, _Frame]]:
    site = declared.site
    if site.type == "variable_declarator" and (value := site.child_by_field_name("value")):
        if part(site, "name") == declared.name:
            return [(value, path, frame)]
        shorthand = declared.name.type != "identifier"
        return [(value, ((declared.name.text or b"").decode() if shorthand else _ANY, *path), frame)]
    if site.type == "for_in_statement":
        return [(part(site, "right"), (_ANY, *path), frame)]
    if frame.items_of and frame.parent and site in parameters_of(frame.node)[:1]:
        return [(frame.items_of, (_ANY, *path), frame.parent)]
    return []


def spoil(value: Node, path: _Path, cause: Unknown) -> None:
    """In place, so that every other name for the value sees it too."""
    step, rest = path[0], path[1:]
    if isinstance(value, Call):
        value.doubt = cause if _PHYSICAL.fullmatch(step) else value.doubt
    elif rest:
        for inner in inner_nodes(value) if step == _ANY else filter(None, [member_of(value, step)]):
            spoil(inner, rest, cause)
    elif isinstance(value, Items):
        if step.isdecimal() and member_of(value, step):
            value.items[min(int(step), len(value.items) - 1)] = cause
        elif step in (_ANY, _GROWTH, "length") or step.isdecimal():
            value.items[len(value.items) if step == _GROWTH or step.isdecimal() else 0 :] = [replace(cause, many=True)]
    elif isinstance(value, Object) and step != _GROWTH:
        for key in list(value.entries) if step == _ANY else [step]:
            value.entries[key] = Entry(Scalar(cause.span, key), cause)
        value.rest = cause if step == _ANY else value.rest

"""Evaluates the expressions that are plainly constant. Names and calls are left to a subclass."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from scalesling_tools.model.source import Span
from scalesling_tools.syntax.code import (
    Constant,
    Object,
    Primitive,
    Term,
    Unknown,
    Written,
    as_unknown,
    inner_nodes,
    member_of,
)
from scalesling_tools.syntax.javascript import primitives
from scalesling_tools.syntax.javascript.scopes import Scope
from scalesling_tools.syntax.javascript.tree import Syntax, bare, part, parts
from scalesling_tools.syntax.nodes import Entry, Items, Node, ReadError, Scalar, check_depth
from scalesling_tools.syntax.size_limits import MAX_EXPRESSION_DEPTH, MAX_HELPER_STEPS, MAX_VALUES

_A_CALL = re.compile(r"[\w\]]\(|\bnew\b")
_KEYWORDS: dict[str, Primitive] = {"true": True, "false": False, "null": None}


def constant(span: Span, value: Primitive, term: Term | None = None, operands: Iterable[Constant] = ()) -> Constant:
    return Constant(span, primitives.as_text(value), isinstance(value, str), None, value, term, tuple(operands))


def undefined(span: Span) -> Constant:
    return replace(constant(span, None), is_undefined=True)


class Expressions:
    def __init__(self) -> None:
        self.depth = self.in_helpers = self._helper_steps = self._copied = 0
        self._extents: dict[int, tuple[int, int, Node]] = {}
        self.forms: dict[str, Callable[[Syntax, Scope], Node]] = {
            "number": self._number,
            "string": self._string,
            "template_string": self._string,
            "array": self._array,
            "object": self._object,
            "unary_expression": self._unary,
            "binary_expression": self._binary,
            "member_expression": self._member,
            "subscript_expression": self._member,
            "undefined": lambda node, scope: undefined(scope.place(node)),
            **dict.fromkeys(_KEYWORDS, lambda node, scope: constant(scope.place(node), _KEYWORDS[node.type])),
        }

    def value(self, node: Syntax, scope: Scope) -> Node:
        self._helper_steps += bool(self.in_helpers)
        if self._helper_steps > MAX_HELPER_STEPS:
            self.require_steps(0, scope.place(node))
        if self.depth >= MAX_EXPRESSION_DEPTH:
            return scope.script.unknown(node, reason=f"is nested more than {MAX_EXPRESSION_DEPTH} deep", fatal=True)
        self.depth += 1
        try:
            form = self.forms.get(node.type) or self.forms.get((node := bare(node)).type, self.unknown)
            return form(node, scope)
        finally:
            self.depth -= 1

    def require_steps(self, more: int, span: Span) -> None:
        if self._helper_steps + more > MAX_HELPER_STEPS:
            raise ReadError(f"the helpers take more than {MAX_HELPER_STEPS:,} steps to work out", span)

    def unknown(self, node: Syntax, scope: Scope) -> Unknown:
        return scope.script.unknown(node, makes_calls=scope.script.holds(node, _A_CALL))

    def used_at(self, found: Node | None, node: Syntax, scope: Scope) -> Node:
        """A constant stands where it is used. Only a helper's own argument may be changed through a name."""
        if found is None or (isinstance(found, Constant) and found.is_undefined):
            return undefined(scope.place(node))
        if not isinstance(found, Constant):
            return found
        own = found.term and scope.site and scope.site.holds(found.term.span)
        return constant(found.span if own else scope.place(node), found.value, found.term if own else None, [found])

    def spread_out(self, nodes: Sequence[Syntax], scope: Scope) -> list[Node]:
        items: list[Node] = []
        for node in nodes:
            if node.type != "spread_element":
                items.append(self.value(node, scope))
            elif isinstance(inner := self.value(parts(node)[0], scope), Items):
                self.count_copies(len(inner.items), inner.span)
                items += inner.items
            else:
                unknown = as_unknown(inner) or self.unknown(node, scope)
                items.append(replace(unknown, many=True, makes_calls=unknown.makes_calls or unknown is not inner))
        return items

    def count_copies(self, count: int, span: Span) -> None:
        self._copied += count
        if self._copied > MAX_VALUES:
            raise ReadError(f"the code expands to more than {MAX_VALUES:,} values", span)

    def measured(self, node: Node) -> Node:
        """Check a value against the size limit. One used twice counts twice, so a few lines cannot make billions."""
        extents = [self._extents.get(id(inner), (1, 0)) for inner in inner_nodes(node)]
        size, depth = sum(extent[0] for extent in extents), 1 + max((extent[1] for extent in extents), default=0)
        check_depth(depth, node.span)
        if size > MAX_VALUES:
            raise ReadError(f"the code expands to more than {MAX_VALUES:,} values", node.span)
        self._extents[id(node)] = size + 1, depth, node
        return node

    def calculated(
        self, node: Syntax, scope: Scope, function: Callable[..., float], operands: Sequence[Node]
    ) -> Constant | Unknown:
        known = [constant for constant in operands if isinstance(constant, Constant)]
        if len(known) < len(operands):
            return self._first_unknown(operands, node, scope)
        values = [
            math.nan if constant.is_undefined else 0.0 if constant.value is None else constant.value
            for constant in known
        ]
        result = primitives.computed(function, values)
        return scope.script.unknown(node) if result is None else constant(scope.place(node), result, None, known)

    def key_of(self, node: Syntax, scope: Scope) -> str | Unknown:
        if node.type.endswith(("identifier", "identifier_pattern")):
            return scope.script.text(node)
        return self._as_key(parts(node)[0] if node.type == "computed_property_name" else node, scope)

    def _as_key(self, node: Syntax, scope: Scope) -> str | Unknown:
        key = self.value(node, scope)
        return _as_text(key) if isinstance(key, Constant) else self._first_unknown([key], node, scope)

    def _first_unknown(self, operands: Sequence[Node], node: Syntax, scope: Scope) -> Unknown:
        unknowns = sorted(filter(None, map(as_unknown, operands)), key=lambda unknown: not unknown.fatal)
        return replace(unknowns[0], many=False, makes_calls=False) if unknowns else scope.script.unknown(node)

    def _number(self, node: Syntax, scope: Scope) -> Node:
        number, span = primitives.number_from(scope.script.text(node)), scope.place(node)
        return constant(span, number, None if scope.site else Term(span, number))

    def _string(self, node: Syntax, scope: Scope) -> Node:
        text, at, pieces, operands = scope.script.source.text, node.start_byte + 1, [], []
        for hole in (child for child in node.named_children if child.type == "template_substitution"):
            if not isinstance(inner := self.value(parts(hole)[0], scope), Constant):
                return self._first_unknown([inner], node, scope)
            pieces += [primitives.unescaped(text[at : hole.start_byte]), _as_text(inner)]
            at = hole.end_byte
            operands.append(inner)
        return self._joined(node, scope, [*pieces, primitives.unescaped(text[at : node.end_byte - 1])], operands)

    def _joined(self, node: Syntax, scope: Scope, pieces: Sequence[str], operands: Sequence[Constant]) -> Node:
        if operands:
            self.count_copies(sum(map(len, pieces)) // 10, scope.place(node))
        return constant(scope.place(node), "".join(pieces), None, operands)

    def _array(self, node: Syntax, scope: Scope) -> Node:
        marks = [child.type for child in node.children if not child.is_extra]
        if any(first in ("[", ",") and second == "," for first, second in pairwise(marks)):
            return scope.script.unknown(node, reason="has a hole: remove the extra comma", fatal=True)
        return self.measured(Items(scope.place(node), self.spread_out(parts(node), scope)))

    def _object(self, node: Syntax, scope: Scope) -> Node:
        members = parts(node)
        made = Object(
            scope.place(node), {}, last=scope.script.span(members[-1]) if members and not scope.site else None
        )
        typed: dict[str, Span] = {}
        made.written = Written(scope.script.span(node), typed) if scope.site else None
        for member in members:
            if member.type == "spread_element":
                self.merge(made, self.value(parts(member)[0], scope))
                continue
            name = member.child_by_field_name("key") or member.child_by_field_name("name") or member
            if isinstance(key := self.key_of(name, scope), Unknown):
                self.merge(made, key)
            else:
                found = self.value(member.child_by_field_name("value") or member, scope)
                made.entries[key] = Entry(Scalar(scope.place(name), key), found)
                typed[key] = scope.script.span(member)
        return self.measured(made)

    def merge(self, into: Object, other: Node) -> None:
        if rest := other.rest if isinstance(other, Object) else as_unknown(other):
            into.entries, into.rest = {name: Entry(key, rest) for name, (key, _) in into.entries.items()}, rest
        if isinstance(other, Object):
            self.count_copies(len(other.entries), other.span)
            into.entries.update(other.entries)
            for key in into.entries.keys() & other.added_later.keys() - other.entries.keys():
                into.entries[key] = into.entries[key]._replace(value=other.added_later[key])
            into.added_later = {**into.added_later, **other.added_later}

    def _unary(self, node: Syntax, scope: Scope) -> Node:
        sign, argument = part(node, "operator").type, part(node, "argument")
        operand = self.value(argument, scope)
        if sign == "!" and isinstance(operand, Constant):
            return constant(scope.place(node), not _is_truthy(operand), None, [operand])
        if sign not in primitives.SIGNS:
            return self.unknown(node, scope)
        result = self.calculated(node, scope, primitives.SIGNS[sign], [operand])
        if isinstance(result, Constant) and isinstance(operand, Constant) and operand.term and sign != "~":
            sense = -1 if sign == "-" else 1
            if argument.type == "number":
                result.term, result.operands = Term(result.span, sense * operand.term.number), ()
            else:
                result.term = operand.term._replace(sense=sense * operand.term.sense)
        return result

    def _binary(self, node: Syntax, scope: Scope) -> Node:
        sign, left = part(node, "operator"), self.value(part(node, "left"), scope)
        if sign.type in ("??", "||") and not as_unknown(left):
            absent = isinstance(left, Constant) and (left.value is None if sign.type == "??" else not _is_truthy(left))
            return self.value(part(node, "right"), scope) if absent else left
        if sign.type not in primitives.ARITHMETIC:
            return self.unknown(node, scope)
        right = self.value(part(node, "right"), scope)
        if not (isinstance(left, Constant) and isinstance(right, Constant)):
            return self._first_unknown([left, right], node, scope)
        if sign.type == "+" and (left.quoted or right.quoted):
            return self._joined(node, scope, [_as_text(left), _as_text(right)], [left, right])
        result = self.calculated(node, scope, primitives.ARITHMETIC[sign.type], [left, right])
        if isinstance(result, Constant) and sign.type in ("+", "-"):
            result.term = left.term
            if term := right.term:
                follows = term.span == scope.script.span(part(node, "right"))
                operator = scope.script.span(sign) if follows else term.operator
                result.term = term._replace(sense=term.sense * (-1 if sign.type == "-" else 1), operator=operator)
        return result

    def _member(self, node: Syntax, scope: Scope) -> Node:
        owner, index = part(node, "object"), node.child_by_field_name("index")
        key = self._as_key(index, scope) if index else scope.script.text(part(node, "property"))
        if isinstance(key, Unknown):
            return key
        if key in primitives.MATH_CONSTANTS and self.is_global(owner, "Math", scope):
            return constant(scope.place(node), primitives.MATH_CONSTANTS[key])
        holder = self.value(owner, scope)
        found = member_of(holder, key)
        if isinstance(holder, Items) and key == "length" and found is None:
            return constant(scope.place(node), float(len(holder.items)))
        if isinstance(found, Unknown) and found.span == holder.span and not found.fatal:
            return scope.script.unknown(node, reason=found.reason)
        if isinstance(holder, Constant) and holder.value is not None:
            return scope.script.unknown(node)
        return self.used_at(found, node, scope)

    def is_global(self, node: Syntax, name: str, scope: Scope) -> bool:
        return node.type == "identifier" and scope.script.text(node) == name and not scope.home_of(name)


def _is_truthy(found: Constant) -> bool:
    return bool(found.value) and found.value == found.value


def _as_text(found: Constant) -> str:
    return "undefined" if found.is_undefined else found.text

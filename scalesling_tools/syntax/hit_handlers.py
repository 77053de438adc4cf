"""Works out what a C# script's `OnCollisionEnter2D` does at a given speed of impact, by following its arithmetic.

Nothing is run. A value that cannot be worked out is None, and a branch that depends on one is never taken.
"""

import operator
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from scalesling_tools.model.roles import looks_thrown
from scalesling_tools.syntax.behaviours import field_text, parser_for, plain_text, walk

if TYPE_CHECKING:
    from tree_sitter import Node

Value = float | None
_HANDLER = "OnCollisionEnter2D"
_OPERATORS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
}
_FUNCTIONS: dict[str, Callable[..., float]] = {
    **dict.fromkeys(("Mathf.RoundToInt", "Mathf.Round"), round),
    **dict.fromkeys(("Mathf.FloorToInt", "Mathf.Floor"), int),
    "Mathf.Abs": abs,
    "Mathf.Max": max,
    "Mathf.Min": min,
    "Mathf.Clamp": lambda value, least, most: min(max(value, least), most),
}
_REMOVES_ITSELF = re.compile(r"(?:\w+\.)?Destroy\(gameObject[,)].*|gameObject\.SetActive\(false\)")
_DYING = re.compile(r"(?:on)?(?:die|dead|death|kill)", re.IGNORECASE)
_HURT_FLAG = re.compile(r"hurt|damaged|injured|cracked", re.IGNORECASE)
_MOST_STEPS, _DEEPEST = 5000, 60
# A body is hurt once a number of its own drops by one point, or by this share.
_HURT_SHARE = 0.05


class HitResult(NamedTuple):
    is_destroyed: bool
    is_hurt: bool


class _ReturnError(Exception):
    """A method returns, or may."""


class HitHandler:
    """`saved` gives the number that the scene saves for a field, if it has one."""

    def __init__(self, text: str, saved: Callable[[str], Value]) -> None:
        nodes = [node for node, _ in walk(parser_for(True).parse(text.encode()).root_node)]
        self._methods = {field_text(node, "name"): node for node in nodes if node.type == "method_declaration"}
        self._saved = saved
        self._fields = [
            declarator
            for node in nodes
            if node.type == "field_declaration"
            for declarator, _ in walk(node)
            if declarator.type == "variable_declarator"
        ]
        handler = self._methods.get(_HANDLER)
        uses = (node for node, _ in (walk(handler) if handler else ()) if plain_text(node) == "relativeVelocity")
        self.line = next((node.start_point.row + 1 for node in uses), None)
        """Where the handler reads the speed of the impact, if it does."""

    def result_at(self, speed: float) -> HitResult:
        """Return what a hit at this speed does, when it is not by the player's projectile."""
        state = _State(self._methods, speed)
        for declarator in self._fields:
            name, has_value = field_text(declarator, "name"), declarator.named_child_count > 1
            if (value := self._saved(name)) is None:
                is_plain = declarator.parent and field_text(declarator.parent, "type") in ("int", "float", "bool")
                value = state.value_of(declarator.named_children[-1]) if has_value else 0 if is_plain else None
            state.values[name] = value
        for name in ("Awake", "OnEnable", "Start"):
            state.call(name, [])
        before, state.is_destroyed = dict(state.values), False
        state.call(_HANDLER, [None])
        return HitResult(
            state.is_destroyed, any(_is_hurt(name, old, state.values[name]) for name, old in before.items())
        )


def _is_hurt(name: str, old: Value, new: Value) -> bool:
    if old is None or new is None:
        return False
    return new > old if _HURT_FLAG.search(name) else old > 1 and old - new >= min(1, _HURT_SHARE * old)


class _State:
    def __init__(self, methods: Mapping[str, "Node"], speed: float) -> None:
        self._methods, self._speed, self._steps, self._depth = methods, speed, 0, 0
        self.values: dict[str, Value] = {}
        self.is_destroyed = False

    def call(self, name: str, arguments: list[Value]) -> None:
        self.is_destroyed |= bool(_DYING.fullmatch(name))
        method = self._methods.get(name)
        if not (method and (body := method.child_by_field_name("body"))):
            return
        parameters = method.child_by_field_name("parameters")
        names = [field_text(parameter, "name") for parameter in parameters.named_children] if parameters else []
        self.values.update(zip(names, arguments, strict=False))
        with suppress(_ReturnError):
            self.value_of(body)

    def value_of(self, node: "Node | None") -> Value:
        """Carries out a statement, or works out an expression. True is 1."""
        self._steps += 1
        if node is None or self._steps > _MOST_STEPS or self._depth > _DEEPEST:
            return None
        self._depth += 1
        try:
            return self._evaluate(node)
        finally:
            self._depth -= 1

    def _evaluate(self, node: "Node") -> Value:
        child, text = node.child_by_field_name, plain_text(node)
        match node.type:
            case "integer_literal" | "real_literal":
                return float(number) if re.fullmatch(r"\d*\.?\d+", number := text.rstrip("fFdD")) else None
            case "boolean_literal":
                return float(text == "true")
            case "identifier" | "member_access_expression":
                powers = {"relativeVelocity.magnitude": 1, "relativeVelocity.sqrMagnitude": 2}
                power = next((power for ending, power in powers.items() if text.endswith(ending)), None)
                return self._speed**power if power else self.values.get(text)
            case "cast_expression":
                value = self.value_of(child("value"))
                return int(value) if value is not None and field_text(node, "type") == "int" else value
            case "prefix_unary_expression" | "postfix_unary_expression":
                return self._unary(node, text)
            case "binary_expression":
                return self._binary(node, text)
            case "assignment_expression":
                self._assign(field_text(node, "left"), field_text(node, "operator"), self.value_of(child("right")))
            case "variable_declarator" if node.named_child_count > 1:
                self.values[field_text(node, "name")] = self.value_of(node.named_children[-1])
            case "invocation_expression":
                return self._invoke(node, text)
            case "if_statement":
                self._branch(node)
            case "return_statement":
                raise _ReturnError
            case "parenthesized_expression" | "argument" if node.named_children:
                return self.value_of(node.named_children[-1])
            case "block" | "expression_statement" | "local_declaration_statement" | "variable_declaration":
                for statement in node.named_children:
                    self.value_of(statement)
        return None

    def _assign(self, name: str, sign: str, value: Value) -> None:
        self.values[name] = value if sign == "=" else _apply(sign.removesuffix("="), self.values.get(name), value)

    def _unary(self, node: "Node", text: str) -> Value:
        operand = node.named_children[0]
        if text.startswith("--") or text.endswith("--"):
            self._assign(plain_text(operand), "-=", 1)
        elif (value := self.value_of(operand)) is not None and text[0] in "!-":
            return float(not value) if text[0] == "!" else -value
        return None

    def _binary(self, node: "Node", text: str) -> Value:
        sign = field_text(node, "operator")
        left, right = (self.value_of(node.child_by_field_name(side)) for side in ("left", "right"))
        if sign in ("&&", "||"):
            deciding = sign == "||"
            if any(side is not None and bool(side) == deciding for side in (left, right)):
                return float(deciding)
            return None if None in (left, right) else float(not deciding)
        if sign in ("==", "!=") and None in (left, right) and looks_thrown(text):
            # `tag == "Bird"` is false, and `bird == null` is true.
            return float((sign == "==") == text.endswith("null"))
        return _apply(sign, left, right)

    def _invoke(self, node: "Node", text: str) -> Value:
        name, listed = field_text(node, "function"), node.child_by_field_name("arguments")
        arguments = [self.value_of(argument) for argument in listed.named_children] if listed else []
        if _REMOVES_ITSELF.fullmatch(text):
            self.is_destroyed = True
        elif name in _FUNCTIONS and None not in arguments:
            with suppress(TypeError):
                return _FUNCTIONS[name](*arguments)
        elif re.search("CompareTag|Equals|GetComponent", name) and looks_thrown(text):
            return 0
        elif name.isidentifier():
            self.call(name, arguments)
        return None

    def _branch(self, node: "Node") -> None:
        condition = self.value_of(node.child_by_field_name("condition"))
        if condition is not None:
            self.value_of(node.child_by_field_name("consequence" if condition else "alternative"))
        elif any(inner.type == "return_statement" for inner, _ in walk(node)):
            raise _ReturnError


def _apply(sign: str, left: Value, right: Value) -> Value:
    if left is None or right is None or sign not in _OPERATORS or (sign == "/" and not right):
        return None
    result = float(_OPERATORS[sign](left, right))
    return result if abs(result) < 1e30 else None

"""Turns calls into records, and lists the calls that a function makes."""

import re
from collections.abc import Callable, Iterator

from scalesling_tools.model.source import Span
from scalesling_tools.syntax.code import Call, Constant, Object, Unknown, inner_nodes, nodes_within
from scalesling_tools.syntax.javascript.declarations import SCOPES
from scalesling_tools.syntax.javascript.scopes import Scope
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
from scalesling_tools.syntax.nodes import Entry, Node, Scalar

# Whatever these are handed, they make no body as the level opens.
_QUIET = re.compile(
    r"(?:console|document|JSON|Object|Date|Engine|Render|Runner|Events|Mouse|MouseConstraint|Common"
    r"|input|load|sound|cameras|tweens|time|anims)\..+|Body\.next(?:Group|Category)|Error|Date"
    r"|super|require|setTimeout|setInterval|requestAnimationFrame|addEventListener|on|once|Set|Map|String|Number"
    r"|createCanvas|load(?:Image|Sound|Font)"
    r"|set(?:Tint|Depth|Name|Texture|Data|UserData|Visible|Alpha|Interactive|ScrollFactor|OnCollide)"
)
# These only pass on what was made elsewhere, unless they are given numbers.
_COLLECTORS = re.compile(r".+\.(?:add|addBody|addChild|addComposite|push|clear)|(?:Composite|World)\.create")
_POINTS = re.compile(r"(?:b2)?[vV]ec2|Vector2?|Vector\.create|Point|cp\.v")
_BRANCHES = frozenset(
    {"if_statement", "switch_statement", "ternary_expression", "catch_clause"}
    | {"for_statement", "for_in_statement", "while_statement", "do_statement"}
)
_RETURN = re.compile(r"\b(?:return|throw)\b")
_A_BRACKET = re.compile(r"\(|\bnew\b")


def callee_name(callee: Syntax, scope: Scope) -> str:
    """Its names from the last call on: `a.b().c.d` is `c.d`."""
    steps = []
    while callee.type == "member_expression":
        steps.append(scope.script.text(part(callee, "property")))
        callee = bare(part(callee, "object"))
    if callee.type in ("identifier", "this", "super") or not steps:
        steps.append(scope.script.quoted(callee))
    return ".".join(reversed(steps))


def call_record(node: Syntax, scope: Scope, arguments: list[Node], receiver: Node | None) -> Call:
    call = Call(scope.place(node), {}, callee_name(callee_of(node), scope), arguments, code=scope.script.quoted(node))
    handed = [
        *arguments,
        *(inner for argument in arguments if not isinstance(argument, Call) for inner in inner_nodes(argument)),
    ]
    if len(arguments) == 2 and any(map(_POINTS.fullmatch, call.names)):
        call.entries = {
            axis: Entry(Scalar(call.span, axis), argument) for axis, argument in zip("xy", arguments, strict=True)
        }
    has_numbers = any(isinstance(constant, Constant) and isinstance(constant.value, float) for constant in handed)
    collects = _COLLECTORS.fullmatch(call.name) and not has_numbers
    call.plumbing = bool(call.entries or collects) or _is_quiet(call)
    held = [inner for argument in handed if not isinstance(argument, Call | Object) for inner in inner_nodes(argument)]
    call.subjects = [call for call in (receiver, *handed, *held) if isinstance(call, Call) and not call.plumbing]
    return call


def _is_quiet(call: Call) -> bool:
    return any(map(_QUIET.fullmatch, call.names))


def calls_in(body: Syntax, scope: Scope, value: Callable[[Syntax, Scope], Node]) -> list[Node]:
    """Each call that running this code could make, or else the expression that hides it."""
    found: dict[int, Node] = {}
    walked: set[Span] = set()
    waiting: list[tuple[Syntax, Scope, Unknown | None]] = [(body, scope, None)]
    while waiting:
        node, scope, condition = waiting.pop()
        kind, script = node.type, scope.script
        if kind in FUNCTIONS | CLASSES or not script.holds(node, _A_BRACKET):
            continue
        scope = scope.inner(node) if kind in SCOPES and node != scope.node else scope
        if kind in _BRANCHES or (kind == "binary_expression" and part(node, "operator").type in ("&&", "||", "??")):
            condition = condition or script.unknown(
                node, reason="decides what is made, and only does so when the game runs"
            )
            walked.add(script.span(node))
        if kind in CALLS:
            made, callee = value(node, scope), callee_of(node)
            if isinstance(made, Call) and _is_quiet(made):
                waiting.append((callee, scope, condition))
                continue
            scope.aliases.follow_from(node, made)
            for function in (child for child in (callee, *map(bare, arguments_of(node))) if child.type in FUNCTIONS):
                walked.add(script.span(node))
                repeated = condition or (None if function == callee else script.unknown(node))
                waiting.append((part(function, "body"), scope.inner(function), repeated))
            for other in nodes_within(made) if callee.type not in FUNCTIONS else ():
                if isinstance(other, Call) and id(other) not in found:
                    other.condition = other.condition or (condition if script.span(node).holds(other.span) else None)
                if isinstance(other, Call) or (isinstance(other, Unknown) and other.makes_calls):
                    found[id(other)] = other
        elif kind in ("variable_declarator", "assignment_expression"):
            _label(node, scope, value)
        waiting += reversed(list(_with_conditions(node, scope, condition)))
    calls = [node for node in found.values() if isinstance(node, Call) or node.span not in walked]
    for other in calls:
        if isinstance(other, Call):
            other.siblings = calls
    return calls


def _with_conditions(
    node: Syntax, scope: Scope, condition: Unknown | None
) -> Iterator[tuple[Syntax, Scope, Unknown | None]]:
    """What follows a way out of the function may never run."""
    for child in parts(node):
        yield child, scope, condition
        if child.type == "return_statement":
            return
        if not condition and child.type in _BRANCHES and leaves_early(child, scope):
            condition = scope.script.unknown(child, reason="decides what is made, and only does so when the game runs")


def leaves_early(statement: Syntax, scope: Scope) -> bool:
    waiting = [statement]
    while waiting:
        if (node := waiting.pop()).type == "return_statement":
            return True
        if node.type not in FUNCTIONS and scope.script.holds(node, _RETURN):
            waiting += node.named_children
    return False


def _label(node: Syntax, scope: Scope, value: Callable[[Syntax, Scope], Node]) -> None:
    name, given = parts(node)[0], bare(parts(node)[-1])
    name = name.child_by_field_name("property") or name
    if given.type in CALLS and name.type.endswith("identifier") and isinstance(made := value(given, scope), Call):
        made.label = made.label or scope.script.text(name)

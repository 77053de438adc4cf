"""The parsed nodes that only source code has: computed values, calls, functions, and unknown expressions."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from scalesling_tools.model.source import Span
from scalesling_tools.syntax.nodes import Element, Entry, Items, Node, ReadError, Scalar, Table

Primitive = float | str | bool | None


class Term(NamedTuple):
    """A literal that a value follows one for one, as `FLOOR - 85` follows 85."""

    span: Span
    number: float
    sense: int = 1
    operator: Span | None = None
    """The plus or minus straight before it."""


@dataclass(slots=True)
class Constant(Scalar):
    """A value that was worked out from a constant expression."""

    value: Primitive = None
    term: Term | None = None
    operands: "tuple[Constant, ...]" = ()
    is_undefined: bool = False
    """Its value is None, as that of `null` is, but only this takes a default."""


@dataclass(slots=True)
class Unknown(Scalar):
    """An expression that only running the game would settle. Its text is the expression."""

    reason: str = "is only known when the game runs"
    fatal: bool = False
    """Whether the code is at fault, as in a cycle."""
    many: bool = False
    """Whether it stands for any number of a list's items."""
    makes_calls: bool = False


class Written(NamedTuple):
    """Where an object is typed, and each of its members."""

    span: Span
    members: Mapping[str, Span]


@dataclass(slots=True)
class Object(Table):
    """An object literal."""

    rest: Unknown | None = None
    """What may supply the keys that it lacks."""
    last: Span | None = None
    """Its last member, if it is typed out where it stands."""
    added_later: Mapping[str, Unknown] = field(default_factory=dict, repr=False)
    """The keys that it lacks, and that the game may give it."""
    written: Written | None = None
    """Inside the helper that makes it, if one does. Its own span is then that helper's call."""


@dataclass(slots=True)
class Call(Element):
    """A record named after its callee, whose members are the arguments."""

    code: str = ""
    label: str | None = None
    """The variable that it is assigned to."""
    condition: Unknown | None = None
    """What decides whether it is made, or changes it afterwards."""
    plumbing: bool = False
    """Whether it is known to make no body."""
    subjects: "list[Call]" = field(default_factory=list)
    """The calls whose results it is handed."""
    siblings: list[Node] = field(default_factory=list, repr=False, compare=False)
    """Everything that its function makes."""

    @property
    def is_matter_body(self) -> bool:
        """Matter.js has a place first, and takes angles in radians."""
        return self.name.rpartition(".")[0].endswith(("Bodies", "matter.add", "matter.bodies"))

    @property
    def names(self) -> list[str]:
        """List the names that a call goes by: `Matter.Bodies.circle`, `Bodies.circle` and `circle`."""
        steps = self.name.split(".")
        return [".".join(steps[start:]) for start in range(len(steps))]


class LazyEntries(Mapping[str, Entry]):
    """A name is worked out when it is asked for, so that only the imports that a level needs are read."""

    def __init__(self, keys: Mapping[str, Scalar], value_of: Callable[[str], Node]) -> None:
        self.keys_by_name, self._value_of = dict(keys), value_of
        self._replaced: dict[str, Entry] = {}

    def __getitem__(self, name: str) -> Entry:
        return self._replaced.get(name) or Entry(self.keys_by_name[name], self._value_of(name))

    def __setitem__(self, name: str, entry: Entry) -> None:
        self.keys_by_name[name], self._replaced[name] = entry.key, entry

    def __contains__(self, name: object) -> bool:
        return name in self.keys_by_name

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys_by_name)

    def __len__(self) -> int:
        return len(self.keys_by_name)


@dataclass(slots=True)
class Block(Table):
    """A file, a function or a class. Its entries are the names that it declares."""

    code: str = ""
    calls: Callable[[], list[Node]] = list
    result: Callable[[], Node | None] = lambda: None
    imported: Collection[str] = ()
    exported: Collection[str] = ()
    is_function: bool = False


class NotConstantError(ReadError):
    """A value is needed that only running the game would give."""

    def __init__(self, unknown: Unknown) -> None:
        super().__init__(f"`{unknown.text}` {unknown.reason}", unknown.span)
        self.unknown = unknown


def as_unknown(node: Node) -> Unknown | None:
    """Return a node as an Unknown if it has no plain value.

    What a node is worth where a plain value is needed, if that is not known.
    """
    if isinstance(node, Call | Block):
        return Unknown(node.span, node.code)
    return node if isinstance(node, Unknown) else None


def refusal_of(unknown: Unknown) -> ReadError:
    failure = NotConstantError(unknown)
    return ReadError(failure.cause, failure.span) if unknown.fatal else failure


def inner_nodes(node: Node) -> list[Node]:
    if isinstance(node, Call):
        return node.members
    if isinstance(node, Table) and not isinstance(node, Block):
        return [entry.value for entry in node.entries.values()]
    return node.items if isinstance(node, Items) else []


def nodes_within(node: Node) -> Iterator[Node]:
    """The node and all that it holds, in order, each once."""
    waiting, seen = [node], set()
    while waiting:
        if id(node := waiting.pop()) not in seen:
            seen.add(id(node))
            yield node
            waiting += reversed(inner_nodes(node))


def require_constant(node: Node) -> None:
    for inner in nodes_within(node):
        is_point = isinstance(inner, Call) and inner.entries
        if not is_point and (unknown := inner.rest if isinstance(inner, Object) else as_unknown(inner)):
            raise refusal_of(unknown)


def member_of(node: Node, key: str) -> Node | None:
    """Look up a member as the code itself would. None if there is certainly no such member."""
    if isinstance(node, Items):
        count = int(key) + 1 if key.isdecimal() and len(key) < 10 else len(node.items)
        if spread := next(
            (unknown for unknown in node.items[:count] if isinstance(unknown, Unknown) and unknown.many), None
        ):
            return spread
        return node.items[count - 1] if key == str(count - 1) and 0 < count <= len(node.items) else None
    if isinstance(node, Table) and key in node.entries:
        return node.entries[key].value
    return node.added_later.get(key, node.rest) if isinstance(node, Object) else as_unknown(node)

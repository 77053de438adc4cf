"""What the names mean at one place in a file."""

from dataclasses import dataclass, field
from functools import cached_property

from scalesling_tools.model.source import Span
from scalesling_tools.syntax.code import Block
from scalesling_tools.syntax.javascript.aliases import Aliases
from scalesling_tools.syntax.javascript.declarations import Declaration, by_name
from scalesling_tools.syntax.javascript.tree import ParsedScript, Syntax
from scalesling_tools.syntax.nodes import Node


@dataclass(eq=False)
class Scope:
    """The names that are visible in one block or function."""

    script: ParsedScript
    aliases: Aliases
    node: Syntax
    parent: "Scope | None" = None
    site: Span | None = None
    """Inside a helper, the call that is being worked out. Whatever the helper makes stands there."""
    values: dict[str, Node] = field(default_factory=dict)
    calls: dict[int, Node] = field(default_factory=dict)
    """Each call is one thing, however often it is looked at."""

    @cached_property
    def declared(self) -> dict[str, Declaration]:
        return by_name(self.node, self.script)

    def inner(self, node: Syntax, site: Span | None = None) -> "Scope":
        return Scope(self.script, self.aliases, node, self, site or self.site)

    def home_of(self, name: str) -> "Scope | None":
        scope: Scope | None = self
        while scope and name not in scope.values and name not in scope.declared:
            scope = scope.parent
        return scope

    def place(self, node: Syntax) -> Span:
        return self.site or self.script.span(node)


@dataclass(slots=True)
class Function(Block):
    node: Syntax | None = None
    scope: Scope | None = field(default=None, repr=False)

"""Edits numbers in source code. Only a literal that nothing else depends on is changed."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from scalesling_tools.model.numbers import in_full
from scalesling_tools.model.source import Edit, Source, Span, Typed
from scalesling_tools.syntax.code import Call, Constant, Object, inner_nodes, member_of
from scalesling_tools.syntax.editor import ABSENT, Editor, NumberChange, numeral, term_edits
from scalesling_tools.syntax.javascript.modules import Modules, Resolver
from scalesling_tools.syntax.javascript.writes import NAMES
from scalesling_tools.syntax.nodes import Items, Node


class _Uses(NamedTuple):
    counts: Counter[Span]
    """How many of the levels' values depend on each literal or typed-out object; 2 stands for more."""
    constants: dict[Span, Constant]


class CodeEditor(Editor):
    """Edits the number literals of one source file."""

    def __init__(self, source: Source, resolve: Resolver | None, constants: Mapping[str, float]) -> None:
        self._modules = Modules(source, resolve, constants)
        super().__init__(source, self._modules.first.root())

    def set_numbers(self, changes: Sequence[NumberChange]) -> tuple[list[Edit], Mapping[int, str]]:
        edits: list[Edit] = []
        refusals = {}
        for rank, change in enumerate(changes):
            made = self._changed(change, change.typed) if change.typed else self._added(change)
            if isinstance(made, str):
                refusals[rank] = made
            else:
                edits += made
        return edits, refusals

    def owns(self, span: Span) -> bool:
        """Whether no other level, and no other file, can be using what is typed here."""
        homes = [level.span for level in self.levels if level.span.file == span.file]
        if not homes or self._uses.counts[span] > 1:
            return False
        if any(home.holds(span) for home in homes):
            return True
        module = self._modules.module_at(span)
        return any(
            module.script.span(declaration.site).holds(span)
            and not declaration.exported
            and self._mentions(name, span) == 2
            for name, declaration in module.scope.declared.items()
        )

    def _mentions(self, name: str, span: Span) -> int:
        return sum(node.type in NAMES for node in self._modules.module_at(span).scope.aliases.writes.mentions(name))

    def _changed(self, change: NumberChange, typed: Typed) -> list[Edit] | str:
        holder = change.holder
        found = self._uses.constants.get(typed.span) if holder is None else _member(holder, change.step)
        term = found.term if isinstance(found, Constant) and found.text == typed.text else None
        if term and (holder is None or holder.span.holds(term.span)) and self.owns(term.span):
            text = self._modules.module_at(term.span).script.source.text
            return term_edits(text, term, term.number + term.sense * (change.number - float(typed.text)))
        script = self._modules.module_at(typed.span).script
        code = " ".join(script.source.text[typed.span.start : typed.span.end].split())[:60]
        line = script.source.position(typed.span.start)[0]
        place = f"line {line}" + (f" of {typed.span.file}" if typed.span.file else "")
        why = "which others may share" if term else "which has no number of its own to change"
        return f"is `{code}` on {place}, {why}: make it {in_full(change.number)}, not {in_full(float(typed.text))}"

    def _added(self, change: NumberChange) -> list[Edit] | str:
        holder = change.holder
        if not (isinstance(holder, Object) and holder.last and change.step.isidentifier() and self.owns(holder.span)):
            return f"{ABSENT}: make it {in_full(change.number)}"
        source = self._modules.module_at(holder.span).script.source
        span, text = Editor(source, holder).after(holder.last, f"{change.step}: {numeral(change.number)}")
        return [Edit(span._replace(file=holder.span.file), text)]

    @cached_property
    def _uses(self) -> _Uses:
        uses, visits, waiting = _Uses(Counter(), {}), Counter[int](), list(self.values_read())
        while waiting:
            node = waiting.pop()
            visits[id(node)] += 1
            # A call makes one thing, however many others are handed it.
            if visits[id(node)] > (1 if isinstance(node, Call) else 2):
                continue
            if isinstance(node, Constant):
                uses.constants[node.span] = node
                uses.counts[node.span] += bool(node.term and not node.operands)
                waiting += node.operands
            else:
                uses.counts[node.span] += 1
                waiting += inner_nodes(node)
        return uses


def _member(holder: Node, step: str) -> Node | None:
    if isinstance(holder, Call) and step not in holder.entries:
        holder = Items(holder.span, holder.members)
    return member_of(holder, str(int(step) % len(holder.items)) if isinstance(holder, Items) else step)

"""Collects the format notes of one file: the places where it was read although it is not standard."""

from collections.abc import Collection
from dataclasses import dataclass, field

from scalesling_tools.model.level import FormatNote
from scalesling_tools.model.source import Span
from scalesling_tools.syntax.nodes import Scalar
from scalesling_tools.syntax.spelling import same_but_for_case


@dataclass
class FormatNotes:
    """The format notes of one file. Each kind is noted at its first place only."""

    found: list[FormatNote] = field(default_factory=list)
    _seen: set[str] = field(default_factory=set)

    def note(self, kind: str, message: str, cure: str, span: Span) -> None:
        if kind not in self._seen:
            self._seen.add(kind)
            self.found.append(FormatNote(message, cure, span))

    def spelling_of(self, node: Scalar, known: Collection[str]) -> str | None:
        """The known word that a node holds, if need be in another case."""
        if node.text in known:
            return node.text
        if word := same_but_for_case(node.text, known):
            message = f"`{node.text}` was read as `{word}`, but the game's loader may tell them apart"
            self.note(node.text, message, f"write `{word}` throughout", node.span)
        return word

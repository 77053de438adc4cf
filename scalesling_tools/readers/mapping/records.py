"""Pairs each record of a level with the rule that reads it, and notes code that no rule reads."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from scalesling_tools.config.mapping import FormatMapping, RecordRule
from scalesling_tools.model.level import GROUND_NAME, UnreadNote
from scalesling_tools.model.source import FILE_START, Source, Span
from scalesling_tools.readers.mapping.paths import NamedNode, meets, misspelt_key, records_at, select
from scalesling_tools.readers.mapping.writer import MappedRecord
from scalesling_tools.syntax.code import Call, NotConstantError, Unknown, nodes_within, refusal_of
from scalesling_tools.syntax.nodes import Element, Node, ReadError
from scalesling_tools.syntax.table import is_heading

_RECIPE = "use `scalesling check --run`, which judges what the game builds"


def note_unknown(unread: list[UnreadNote], unknown: Unknown, record: Span | None = None, **where: Any) -> None:
    if unknown.fatal:
        raise refusal_of(unknown)
    cure = f"write it as a constant; or {_RECIPE}"
    piece = UnreadNote(f"`{unknown.text}` {unknown.reason}", cure, record or unknown.span, **where)
    if piece not in unread:
        unread.append(piece)


def whole_of(mapping: FormatMapping) -> str:
    return "level" if mapping.level_paths else "file"


def start_of(root: NamedNode, mapping: FormatMapping) -> Span:
    return root.node.span if mapping.level_paths else FILE_START


@dataclass
class LevelRecords:
    """The records of one level, each with the rule that reads it."""

    root: NamedNode
    mapping: FormatMapping
    source: Source
    unread: list[UnreadNote]

    def all(self) -> list[MappedRecord]:
        paths = list(dict.fromkeys(rule.list_path for rule in self.mapping.rules))
        self._require(paths)
        records: list[MappedRecord] = []
        # Every call in sight, and those that are accounted for.
        calls: dict[int, Node] = {}
        settled: set[int] = set()
        for path in paths:
            rules = [rule for rule in self.mapping.rules if rule.list_path == path]
            counts: Counter[str] = Counter()
            for found in records_at(self.root.node, path):
                node, place = found.node, self._place_of(found, counts[found.name])
                counts[found.name] += 1
                if isinstance(node, Call) and id(node) not in calls:
                    calls |= {id(sibling): sibling for sibling in node.siblings or [node]}
                rule = None if id(node) in settled else self._rule_for(found, rules)
                if rule and isinstance(node, Call):
                    settled.update(map(id, _read_with(node, rule)))
                if rule and not rule.skip and not self._is_conditional(node):
                    records.append(
                        MappedRecord(found, rule, place=place, label=node.label if isinstance(node, Call) else None)
                    )
        for call in calls.values():
            if id(call) not in settled:
                self._note_unread(call)
        return _with_own_labels(records)

    def _require(self, paths: Sequence[str]) -> None:
        for path in paths:
            if not select(self.root, path) and (key := misspelt_key(self.root, path)) and key.text not in paths:
                raise ReadError(f"there is no `{path}`; is `{key.text}` meant to be that?", key.span)
        if not any(select(self.root, path) for path in paths):
            cause = (
                f"the mapping looks for objects in `{'`, `'.join(paths)}`, and the {whole_of(self.mapping)} has none"
            )
            raise ReadError(cause, start_of(self.root, self.mapping))

    def _rule_for(self, found: NamedNode, rules: Sequence[RecordRule]) -> RecordRule | None:
        node = found.node
        if is_heading(node):
            return None
        try:
            rule = next((rule for rule in rules if meets(found, rule.where)), None)
        except NotConstantError as failure:
            note_unknown(self.unread, failure.unknown, node.span)
            return _SKIPPED
        if isinstance(node, Unknown) and not (rule and rule.skip):
            note_unknown(self.unread, node)
            return None
        if isinstance(node, Call):
            # A rule for any record is not one for `Composite.add`.
            return None if node.plumbing and rule and not rule.where and rule.list_path not in node.names else rule
        if rule is None:
            cause = "no rule of the mapping fits this record; add one, with `skip: true` if it makes no body"
            raise ReadError(cause, node.span)
        return rule

    def _is_conditional(self, node: Node) -> bool:
        if isinstance(node, Call) and node.condition:
            note_unknown(self.unread, node.condition)
        return isinstance(node, Call) and bool(node.condition)

    def _note_unread(self, node: Node) -> None:
        if isinstance(node, Unknown):
            note_unknown(self.unread, node)
        elif isinstance(node, Call) and not (node.plumbing and node.siblings) and not self._is_joint(node):
            spans = [call.span for call in node.subjects]
            changed = min(spans)._replace(end=max(span.end for span in spans)) if spans else None
            where = f'`where: {{"@name": {node.name}}}`'
            cure = f"give it a rule with {where}, and `skip: true` if it makes no body; or {_RECIPE}"
            message = f"`{node.code}` may make or change a body, and no rule of the mapping reads it"
            self.unread.append(UnreadNote(message, cure, node.span, objects_at=changed))

    def _is_joint(self, call: Call) -> bool:
        return any(rule.list_path in call.names for rule in self.mapping.level.get("joints", ()))

    def _place_of(self, found: NamedNode, rank: int) -> str:
        if isinstance(found.node, Element) and not found.node.name:
            return f"row {self.source.position(found.node.span.start)[0]}"
        return f"{found.name}[{rank}]"


_SKIPPED = RecordRule(skip=True)


def _read_with(call: Call, rule: RecordRule) -> list[Node]:
    """The nodes that a rule accounts for when it reads a call, such as calls among its arguments."""
    return [node for node in ([call] if rule.skip else nodes_within(call)) if call.span.holds(node.span)]


def _with_own_labels(records: list[MappedRecord]) -> list[MappedRecord]:
    counts = Counter([GROUND_NAME, *(record.label for record in records)])
    return [record._replace(label=None) if record.label and counts[record.label] > 1 else record for record in records]

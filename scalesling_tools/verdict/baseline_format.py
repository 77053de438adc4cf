"""Reads and writes the baseline file, which lists the findings that a game has accepted."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from scalesling_tools.config.fields import fields
from scalesling_tools.config.fields.fields import TEXT, Context, Field
from scalesling_tools.config.fields.shared import ANY_RULE, VERSION
from scalesling_tools.files.disk import read_source
from scalesling_tools.model.errors import ConfigError
from scalesling_tools.model.finding import Severity
from scalesling_tools.model.report import Outcome
from scalesling_tools.rules import engine_stand_in, invalid_level, nonstandard_file, partly_read
from scalesling_tools.syntax.json import parse_json
from scalesling_tools.syntax.nodes import Node, ReadError, Table, errors_in

_KEYED_BY_MESSAGE = {rule.RULE.name for rule in (engine_stand_in, invalid_level, nonstandard_file, partly_read)}
_UNREAD_PIECE = re.compile(r"(?!the scene )(.+?) is not fully read: ")


class KnownFinding(NamedTuple):
    """One entry of a baseline."""

    rule: str
    severity: Severity
    objects: tuple[str, ...]
    measure: float | None
    outcome: Outcome | None = None
    """The level's, if it was simulated."""
    chaotic: bool | None = None
    """Whether several things tumbled, if that is known."""
    measured_at_end: bool = False
    """Whether a drift's measure and objects are where things ended, and not how far they got."""
    covers_effects: bool = False
    """Whether it also excuses the swaying that its fault sets off, and what an overlap hides."""


_RECORD = fields.record(
    {
        "rule": ANY_RULE,
        "severity": fields.choice("severity", [*Severity]).then(Severity),
        "objects": fields.list_of(TEXT).about("Ids, or else type, shape and position."),
        "measure": fields.nullable(fields.number(0, 1e300)).about("A finding with a larger one is worse."),
        "outcome": fields.nullable(fields.choice("outcome", [*Outcome]).then(Outcome)).about("The level's."),
        "chaotic": fields.nullable(fields.FLAG).about(
            "Whether several things tumbled, to end wherever chance put them."
        ),
    }
)


def _entry(node: Node, key: str, context: Context) -> KnownFinding:
    values = _RECORD.read(node, key, context)
    if "rule" not in values:
        raise ReadError("this entry has no `rule`", node.span)
    return KnownFinding(
        values["rule"],
        values.get("severity", Severity.ERROR),
        values.get("objects", ()),
        values.get("measure"),
        values.get("outcome"),
        values.get("chaotic"),
    )


BASELINE = fields.record(
    {
        "scalesling": VERSION,
        "baseline": fields.table_of(fields.list_of(Field(_entry, _RECORD.schema))).about(
            "Each level's findings, by its path from the baseline's folder."
        ),
    }
)


def load_baseline(path: Path, rule_names: Mapping[str, bool]) -> dict[str, tuple[KnownFinding, ...]]:
    source = read_source(path, ConfigError)
    with errors_in(source, ConfigError):
        root = parse_json(source.text, [])
        values = BASELINE.read(root, path.name, Context(rules=rule_names)) if isinstance(root, Table) else {}
        if "baseline" not in values:
            raise ReadError("this is not a baseline; make one with --write-baseline", root.span)
    entries: dict[str, tuple[KnownFinding, ...]] = values["baseline"]
    if values.get("scalesling", 1) == 1:
        return {path: tuple(map(_from_version_1, known)) for path, known in entries.items()}
    return entries


def _from_version_1(entry: KnownFinding) -> KnownFinding:
    """The first release wrote no `chaotic`, and saw less. All of version 1 kept a remark's message as its object."""
    if entry.chaotic is None:
        entry = entry._replace(measured_at_end=True, covers_effects=True)
    if entry.rule not in _KEYED_BY_MESSAGE:
        return entry
    named = (_UNREAD_PIECE.match(message) for message in entry.objects)
    return entry._replace(objects=tuple(found[1] for found in named if found))


def baseline_document(entries: Mapping[str, Sequence[KnownFinding]]) -> dict[str, object]:
    levels = {
        path: [{key: getattr(entry, key) for key in _RECORD.schema["properties"]} for entry in entries[path]]
        for path in sorted(entries)
        if entries[path]
    }
    return {"scalesling": 2, "baseline": levels}

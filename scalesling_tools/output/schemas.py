"""JSON Schemas. Each comes from the fields that read the file, or from the types that write it."""

import json
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from scalesling_tools.config.config import CONFIG
from scalesling_tools.config.fields.fields import Schema, record_schema
from scalesling_tools.config.fields.shared import RuleNames
from scalesling_tools.config.mapping import MAPPING
from scalesling_tools.physics.inspection.dump import DUMP_FIELDS
from scalesling_tools.readers.native.joints import JOINT_FIELDS, REQUIRED_JOINT_KEYS
from scalesling_tools.readers.native.reader import (
    LEVEL_FIELDS,
    OBJECT_FIELDS,
    REQUIRED_OBJECT_KEYS,
    VERSION_2_LEVEL_FIELDS,
    VERSION_2_OBJECT_FIELDS,
)
from scalesling_tools.readers.recording.format import RECORDING
from scalesling_tools.rules.registry import RULE_NAMES
from scalesling_tools.verdict.baseline_format import BASELINE

_SMALLEST_DEFINITION = 60
_HOLDS_A_SCHEMA = ("items", "additionalProperties", "propertyNames")


def render_schema(name: str) -> str:
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": f"scalesling {name}"}
    return json.dumps(head | SCHEMAS[name](), indent=2, default=_rule_names) + "\n"


def _level() -> Schema:
    one_shape = {
        "not": {
            "anyOf": [
                {"required": [a, b]}
                for a, b in (("w", "r"), ("h", "r"), ("w", "vertices"), ("h", "vertices"), ("r", "vertices"))
            ]
        }
    }
    level = record_schema(LEVEL_FIELDS)
    level["properties"]["objects"] = _list(
        record_schema(OBJECT_FIELDS) | {"required": REQUIRED_OBJECT_KEYS} | one_shape
    )
    level["properties"]["joints"] = _nullable(_list(record_schema(JOINT_FIELDS) | {"required": REQUIRED_JOINT_KEYS}))
    newer = record_schema(VERSION_2_LEVEL_FIELDS)
    newer["properties"]["objects"] = _list(record_schema(VERSION_2_OBJECT_FIELDS))
    version_2 = {"properties": {"scalesling": {"const": 2}}, "required": ["scalesling"]}
    return level | {"required": ["objects"], "if": version_2, "then": newer}


def _config() -> Schema:
    keys = CONFIG.schema["properties"]
    return _with_definitions(CONFIG.schema | {"properties": keys | {"mapping": keys["mapping"] | MAPPING.schema}})


def _with_definitions(schema: Schema) -> Schema:
    """Move each large schema that is used twice into `$defs`."""
    uses: Counter[str] = Counter()
    names: dict[str, str] = {}
    definitions: Schema = {}

    def count(inner: Schema, key: str) -> Schema:
        uses[repr(inner)] += 1
        return inner if uses[repr(inner)] > 1 else _with_inner(inner, key, count)

    def shared(inner: Schema, key: str) -> Schema:
        if uses[text := repr(inner)] < 2 or len(text) < _SMALLEST_DEFINITION:
            return _with_inner(inner, key, shared)
        if text not in names:
            names[text] = next(
                name for name in (key, *(f"{key}-{n}" for n in range(2, 99))) if name not in names.values()
            )
            definitions[names[text]] = _with_inner(inner, key, shared)
        return {"$ref": f"#/$defs/{names[text]}"}

    count(schema, "")
    return shared(schema, "") | {"$defs": definitions}


def _with_inner(schema: Schema, key: str, change: Callable[[Schema, str], Schema]) -> Schema:
    """A copy in which each schema that is directly inside has been changed."""
    changed: dict[str, Any] = {}
    for word, value in schema.items():
        if word == "properties":
            changed[word] = {name: change(inner, name) for name, inner in value.items()}
        elif word == "anyOf":
            changed[word] = [change(inner, key) for inner in value]
        else:
            changed[word] = change(value, key) if word in _HOLDS_A_SCHEMA and isinstance(value, dict) else value
    return changed


def _dump() -> Schema:
    bodies = _list(record_schema(DUMP_FIELDS) | {"required": ["x", "y"]})
    return {"type": "object", "properties": {"bodies": bodies}, "required": ["bodies"]}


def _report() -> Schema:
    """Load the JSON report's schema, which is generated from its types and shipped as a file."""
    path = next(path for home in Path(__file__).parents[1:3] if (path := home / "schemas/report.schema.json").exists())
    return dict(json.loads(path.read_text(encoding="utf-8")))


def _rule_names(wanted: RuleNames) -> list[str]:
    return [name for name, waivable in RULE_NAMES.items() if waivable or wanted is RuleNames.ALL]


def _list(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def _nullable(schema: Schema) -> Schema:
    return schema | {"type": [schema["type"], "null"]}


SCHEMAS: dict[str, Callable[[], Schema]] = {
    "level": _level,
    "config": _config,
    "report": _report,
    "baseline": lambda: BASELINE.schema,
    "dump": _dump,
    "recording": lambda: _with_definitions(RECORDING.schema),
}

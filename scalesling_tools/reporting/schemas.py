"""JSON Schemas. Each comes from the fields that read the file, or from the types that write it."""

import json
from collections.abc import Callable

from scalesling_tools.config.config import CONFIG
from scalesling_tools.config.mapping import MAPPING
from scalesling_tools.fields.fields import Schema, record_schema
from scalesling_tools.fields.shared import RuleNames
from scalesling_tools.inspection.dump import DUMP_FIELDS
from scalesling_tools.readers.native.joints import JOINT_FIELDS, REQUIRED_JOINT_KEYS
from scalesling_tools.readers.native.reader import (
    LEVEL_FIELDS,
    OBJECT_FIELDS,
    REQUIRED_OBJECT_KEYS,
    VERSION_2_LEVEL_FIELDS,
    VERSION_2_OBJECT_FIELDS,
)
from scalesling_tools.reporting.json_types import ReportJson
from scalesling_tools.rules.registry import RULE_NAMES
from scalesling_tools.verdict.baseline_format import BASELINE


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
    return CONFIG.schema | {"properties": keys | {"mapping": keys["mapping"] | MAPPING.schema}}


def _dump() -> Schema:
    bodies = _list(record_schema(DUMP_FIELDS) | {"required": ["x", "y"]})
    return {"type": "object", "properties": {"bodies": bodies}, "required": ["bodies"]}


def _report() -> Schema:
    from pydantic import TypeAdapter  # Slow to import.

    return TypeAdapter(ReportJson).json_schema() | {"title": "scalesling report"}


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
}

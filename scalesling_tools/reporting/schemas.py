"""JSON Schemas. The level's and the config's come from the fields that read them."""

import json
from collections.abc import Callable

from scalesling_tools.model.finding import Severity
from scalesling_tools.readers.baseline import BASELINE
from scalesling_tools.readers.config import CONFIG
from scalesling_tools.readers.dump import DUMP_FIELDS
from scalesling_tools.readers.fields import Schema, record_schema
from scalesling_tools.readers.native.joints import JOINT_FIELDS, REQUIRED_JOINT_KEYS
from scalesling_tools.readers.native.reader import LEVEL_FIELDS, OBJECT_FIELDS, REQUIRED_OBJECT_KEYS
from scalesling_tools.readers.shared_fields import POINT
from scalesling_tools.reporting.json_report import REPORT_VERSION

_NUMBER: Schema = {"type": "number"}
_TEXT: Schema = {"type": "string"}
_FLAG: Schema = {"type": "boolean"}
_PLACE: Schema = {"type": "integer", "minimum": 1}


def render_schema(name: str) -> str:
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": f"scalesling {name}"}
    return json.dumps(head | SCHEMAS[name](), indent=2) + "\n"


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
    return level | {"required": ["objects"]}


def _dump() -> Schema:
    return _object(bodies=_list(record_schema(DUMP_FIELDS) | {"required": ["x", "y"]}))


def _report() -> Schema:
    data = {
        "depth": _NUMBER,
        "overhang": _NUMBER,
        "gap": _nullable(_NUMBER),
        "drift": _NUMBER,
        "peak_drift": _NUMBER,
        "speed": _NUMBER,
        "tilt_margin": _NUMBER,
        "ratio": _NUMBER,
        "thickness": _NUMBER,
        "force": _NUMBER,
        "expected": {"type": ["array", "object", "null"]},
        "actual": {"type": ["object", "null"]},
    }
    finding = _object(
        rule=_TEXT,
        severity={"enum": [*Severity]},
        message=_TEXT,
        line=_PLACE,
        column=_PLACE,
        objects=_list(_TEXT),
        data=_object(data),
        optional={"cure": _nullable(_TEXT), "fixable": _FLAG, "not_fixed": _nullable(_TEXT)},
    )
    body = _object(
        id=_TEXT,
        type=_TEXT,
        x=_NUMBER,
        y=_NUMBER,
        angle=_NUMBER,
        static=_FLAG,
        mass=_nullable(_NUMBER),
        optional={"sensor": _FLAG, "w": _NUMBER, "h": _NUMBER, "r": _NUMBER, "vertices": _list(POINT.schema)},
    )
    level = _object(
        path=_TEXT,
        name=_nullable(_TEXT),
        max_drift=_nullable(_NUMBER),
        drift=_nullable({"type": "object", "additionalProperties": _NUMBER}),
        total_points=_nullable(_NUMBER),
        tilt_margin=_nullable(_NUMBER),
        findings=_list(finding),
        optional={
            "unit": _nullable(_TEXT),
            "peak_drift": _nullable(_NUMBER),
            "simulated_seconds": _nullable(_NUMBER),
            "quick": _FLAG,
            "tilt_object": _nullable(_TEXT),
            "hint": _nullable(_TEXT),
            "baselined": {"type": "integer"},
            "motion": _nullable({"type": "object", "additionalProperties": _TEXT}),
            "overlaps": _list(_object(first=_TEXT, second=_TEXT, depth=_NUMBER, verdict=_TEXT)),
            "supports": _list(
                _object(object=_TEXT, type=_TEXT, rests_on=_list(_TEXT), drop=_nullable(_NUMBER), verdict=_TEXT)
            ),
            "stars": _list(_object(star=_PLACE, threshold=_nullable(_NUMBER), expected=_nullable(_NUMBER))),
            "fixes": _object(
                changes=_list(_object(kind=_TEXT, line=_PLACE, message=_TEXT, objects=_list(_TEXT), data=_object())),
                drift_before=_nullable(_NUMBER),
                drift_after=_nullable(_NUMBER),
                written=_FLAG,
                diff=_nullable(_TEXT),
            ),
            "ground": _nullable(_NUMBER),
            "bodies": _nullable(_list(body)),
        },
    )
    return _object(version={"const": REPORT_VERSION}, levels=_list(level))


def _object(optional: Schema | None = None, **required: Schema) -> Schema:
    return {"type": "object", "properties": required | (optional or {}), "required": list(required)}


def _list(items: Schema) -> Schema:
    return {"type": "array", "items": items}


def _nullable(schema: Schema) -> Schema:
    return schema | {"type": [schema["type"], "null"]}


SCHEMAS: dict[str, Callable[[], Schema]] = {
    "level": _level,
    "config": lambda: CONFIG.schema,
    "report": _report,
    "baseline": lambda: BASELINE.schema,
    "dump": _dump,
}

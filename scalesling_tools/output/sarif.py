"""SARIF 2.1.0, with everything that GitHub code scanning requires on top of the schema."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from scalesling_tools.model.finding import Finding
from scalesling_tools.model.report import Report
from scalesling_tools.output.escaping import as_json
from scalesling_tools.output.ordering import all_findings, end_column, full_message
from scalesling_tools.rules.registry import RULES
from scalesling_tools.rules.rule import Rule

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LONGEST_DESCRIPTION = 1024


def render_sarif(reports: Sequence[Report], version: str) -> str:
    run = {
        "tool": {
            "driver": {"name": "scalesling", "version": version, "rules": [_rule(rule) for rule in RULES.values()]}
        },
        "columnKind": "unicodeCodePoints",
        "results": [_result(report, finding) for report, finding in all_findings(reports)],
    }
    return as_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _rule(rule: Rule) -> dict[str, Any]:
    measures = " ".join(rule.manual.split("\n## ")[1].splitlines()[1:])
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": measures[:_LONGEST_DESCRIPTION]},
        "help": {"text": rule.manual, "markdown": rule.manual},
        "defaultConfiguration": {"level": rule.severity},
    }


def _result(report: Report, finding: Finding) -> dict[str, Any]:
    path = finding.path
    region = {
        "startLine": finding.line,
        "startColumn": finding.column,
        "endLine": finding.line,
        "endColumn": end_column(finding),
    }
    uri = Path(path).as_uri() if Path(path).is_absolute() else quote(os.fsencode(path))
    return {
        "ruleId": finding.rule,
        "ruleIndex": list(RULES).index(finding.rule),
        "level": finding.severity,
        # In a SARIF message, `[text](target)` is a link.
        "message": {"text": full_message(report, finding).replace("](", "] (")},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
        "properties": {"outcome": report.outcome},
    }

"""The JSON report. Its keys are a promise: add to them, and never change one."""

from collections.abc import Sequence
from typing import Any

from scalesling_tools.model.finding import Finding
from scalesling_tools.model.report import BodyRow, Report
from scalesling_tools.model.shapes import shape_keys
from scalesling_tools.reporting.escaping import as_json

REPORT_VERSION = 1


def render_json(reports: Sequence[Report], with_bodies: bool = False) -> str:
    levels = [_level(report, with_bodies) for report in reports]
    return as_json({"version": REPORT_VERSION, "levels": levels})


def _level(report: Report, with_bodies: bool) -> dict[str, Any]:
    level: dict[str, Any] = {
        "path": report.path,
        "name": report.name,
        "unit": report.unit,
        "max_drift": report.max_drift,
        "peak_drift": report.peak_drift,
        "simulated_seconds": report.simulated_seconds,
        "quick": report.cut_short,
        "drift": report.drift,
        "motion": report.motion,
        "total_points": report.total_points,
        "tilt_margin": report.tilt_margin,
        "tilt_object": report.tilt_object,
        "hint": report.hint,
        "baselined": report.baselined,
        "findings": [_finding(finding) for finding in report.findings],
    }
    tables = report.tables
    for key, rows in (("overlaps", tables.overlaps), ("supports", tables.supports), ("stars", tables.stars)):
        if rows is not None:
            level[key] = [row._asdict() for row in rows]
    if fixes := report.fixes:
        level["fixes"] = {
            "changes": [change._asdict() for change in fixes.changes],
            "drift_before": fixes.drift_before,
            "drift_after": fixes.drift_after,
            "written": fixes.written,
            "diff": fixes.diff,
        }
    if with_bodies:
        level["ground"] = report.ground
        level["bodies"] = None if tables.bodies is None else [_body(row) for row in tables.bodies]
    return level


def _finding(finding: Finding) -> dict[str, Any]:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "message": finding.message,
        "cure": finding.cure or None,
        "line": finding.line,
        "column": finding.column,
        "objects": finding.objects,
        "data": finding.data,
        "fixable": finding.fixable,
        "not_fixed": finding.not_fixed,
    }


def _body(row: BodyRow) -> dict[str, Any]:
    return {
        "id": row.id,
        "type": row.type,
        "x": _clean(row.x),
        "y": _clean(row.y),
        "angle": _clean(row.angle),
        **shape_keys(row.shape, _clean),
        "static": row.static,
        "sensor": row.sensor,
        "mass": row.mass and float(f"{row.mass:.12g}"),
    }


def _clean(value: float) -> float:
    return round(value, 7) + 0.0

"""The JSON report. Its keys are a promise: add to them, and never change one."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, cast

from scalesling_tools.model.finding import Finding
from scalesling_tools.model.report import BodyRow, Change, Report
from scalesling_tools.model.shapes import shape_keys
from scalesling_tools.output.escaping import as_json
from scalesling_tools.output.json_types import (
    BodyJson,
    ChangeJson,
    DataJson,
    DifferenceJson,
    FindingJson,
    LevelJson,
    PassedOverJson,
    ReportJson,
)

if TYPE_CHECKING:
    from scalesling_tools.compare.levels import LevelDiff
    from scalesling_tools.compare.snapshots import Snapshot


def render_json(reports: Sequence[Report], with_bodies: bool = False, passed_over: Sequence[Report] = ()) -> str:
    others = [PassedOverJson(path=report.path, reason=report.passed_over or "") for report in passed_over]
    return as_json(
        ReportJson(version=1, levels=[_level(report, with_bodies) for report in reports], passed_over=others)
    )


def render_diff_json(diffs: "Sequence[LevelDiff]") -> str:
    return as_json(ReportJson(version=1, levels=[_level_diff(diff) for diff in diffs], passed_over=[]))


def _level_diff(diff: "LevelDiff") -> LevelJson:
    if diff.after:
        level = _snapshot(diff.after)
    else:
        level = _level(Report(diff.latest.report.path, diff.latest.report.name, ()), with_bodies=False)
        level["removed"] = True
    level["changes"] = [
        DifferenceJson(kind=change.kind.value, object=change.name, detail=change.detail) for change in diff.changes
    ]
    level["before"] = _snapshot(diff.before) if diff.before else None
    return level


def _snapshot(snapshot: "Snapshot") -> LevelJson:
    level = _level(snapshot.report, with_bodies=False)
    level["saved_win"] = _rows([snapshot.win])[0] if snapshot.win else None
    return level


def _level(report: Report, with_bodies: bool) -> LevelJson:
    level: LevelJson = {
        "path": report.path,
        "name": report.name,
        "unit": report.unit,
        "outcome": report.outcome,
        "max_drift": report.max_drift,
        "peak_drift": report.peak_drift,
        "simulated_seconds": report.simulated_seconds,
        "quick": report.cut_short,
        "drift": report.drift,
        "motion": report.motion,
        "engine": _rows([report.engine])[0] if report.engine else None,
        "total_points": report.total_points,
        "tilt_margin": report.tilt_margin,
        "tilt_object": report.tilt_object,
        "hint": report.hint,
        "baselined": report.baselined,
        "held": list(report.held),
        "findings": [_finding(finding, report.path) for finding in report.findings],
    }
    if report.confirmed_in:
        level["confirmed_in"] = report.confirmed_in
    if report.from_game:
        level["only_opening"] = report.only_opening
    tables = report.tables
    if tables.overlaps is not None:
        level["overlaps"] = _rows(tables.overlaps)
    if tables.supports is not None:
        level["supports"] = _rows(tables.supports)
    if tables.stars is not None:
        level["stars"] = _rows(tables.stars)
    if fixes := report.fixes:
        level["fixes"] = {
            "changes": [_change(change) for change in fixes.changes],
            "drift_before": fixes.drift_before,
            "drift_after": fixes.drift_after,
            "written": fixes.written,
            "diff": fixes.diff,
        }
    if found := report.solution:
        level["solution"] = {
            "won": found.won,
            "shots": _rows(found.shots),
            "score": found.score,
            "stars": found.stars,
            "robustness": found.robustness,
            "simulations": found.simulations,
            "fewest_shots": found.fewest_shots,
            "targets_left": found.targets_left,
            "untouched": found.untouched,
            "played_in": "game" if found.controls else "model",
        }
        if found.drags:
            level["solution"]["drags"] = [{"from": list(start), "to": list(end)} for start, end in found.drags]
        if found.difficulty and found.difficulty.attempts:
            (wins, attempts), (low, high) = found.difficulty, found.difficulty.interval
            level["solution"]["difficulty"] = {
                "wins": wins,
                "attempts": attempts,
                "low": round(low, 3),
                "high": round(high, 3),
            }
    if with_bodies:
        level["ground"] = report.ground
        level["bodies"] = None if tables.bodies is None else [_body(row) for row in tables.bodies]
    return level


def _rows(rows: Sequence[Any]) -> list[Any]:
    return [row._asdict() for row in rows]


def _change(change: Change) -> ChangeJson:
    return cast(ChangeJson, {key: value for key, value in change._asdict().items() if key != "path" or value})


def _finding(finding: Finding, level_path: str) -> FindingJson:
    found: FindingJson = {
        "rule": finding.rule,
        "severity": finding.severity,
        "message": finding.message,
        "cure": finding.cure or None,
        "line": finding.line,
        "column": finding.column,
        "objects": finding.objects,
        "data": cast(DataJson, finding.data),
        "fixable": finding.fixable,
        "not_fixed": finding.not_fixed,
    }
    if finding.path != level_path:
        found["path"] = finding.path
    return found


def _body(row: BodyRow) -> BodyJson:
    body = {
        "id": row.id,
        "type": row.type,
        "x": _clean(row.x),
        "y": _clean(row.y),
        "angle": _clean(row.angle),
        **shape_keys(row.shape, _clean),
        "bbox": [_clean(side) for side in row.bounds],
        "static": row.static,
        "sensor": row.sensor,
        "held": row.held,
        "mass": row.mass and float(f"{row.mass:.12g}"),
    }
    return cast(BodyJson, body)


def _clean(value: float) -> float:
    return round(value, 7) + 0.0

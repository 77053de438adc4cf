"""Runs a family of rules over one level, and builds its report."""

from contextlib import suppress
from dataclasses import replace

from scalesling_tools.model.errors import LevelError, NotALevelError, NotRunError, UndecidedError
from scalesling_tools.model.evidence import Remark
from scalesling_tools.model.finding import Finding
from scalesling_tools.model.level import Level
from scalesling_tools.model.numbers import plain, rounded
from scalesling_tools.model.report import Report
from scalesling_tools.model.source import FILE_START, Source
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.rules import invalid_level, not_checked
from scalesling_tools.rules.rule import Family, Fault
from scalesling_tools.verdict.policy import decide
from scalesling_tools.verdict.rule_faults import not_checked_fault
from scalesling_tools.verdict.tables import drift_rows, tables_for


def run_rules(inspection: Inspection, family: Family = Family.ALL) -> Report:
    level, (findings, outcome, hint, passes_with) = inspection.level, decide(inspection, family)
    report = Report(
        level.path,
        level.name,
        tuple(findings),
        level.settings.unit,
        level.ground.y if level.ground else None,
        outcome,
        hint=hint,
        read_whole=not level.unread,
        passes_with=passes_with,
        held={item.name: item.held for item in level.objects if item.held},
        file_names={item.name: item.file_name for item in level.objects if item.origin.place and item.id is None},
        from_game=bool(level.recorded),
        from_editor=level.notation.from_editor,
        only_opening=bool(level.recorded and level.recorded.is_opening),
        fragment=level.fragment,
    )
    if family in (Family.ALL, Family.STARS, Family.SOLVE):
        report = replace(report, total_points=plain(level.total_points))
    # Each rule that needed a missing measurement has said so already.
    with suppress(UndecidedError):
        report = replace(report, tables=tables_for(family, inspection))
        if family in (Family.ALL, Family.SUPPORTS) and inspection.support_if_known and (least := inspection.least_tilt):
            report = replace(
                report, tilt_margin=round(least.degrees, 2), tilt_object=inspection.layout.bodies[least.body].name
            )
        if family is Family.SETTLE or (family is Family.ALL and inspection.simulated):
            rows, run = report.tables.settling or drift_rows(inspection), inspection.settling.run
            report = replace(
                report,
                max_drift=max((row.drift for row in rows), default=0.0),
                peak_drift=rounded(run.peak_drift),
                simulated_seconds=run.seconds,
                cut_short=bool(run.cut_short),
                drift={row.object: row.drift for row in rows},
                motion={row.object: row.motion for row in rows},
                confirmed_in=next(
                    ("box2d" if found.in_box2d else "model" for found in inspection.second_opinions), None
                ),
            )
    if family in (Family.ALL, Family.SETTLE) and (in_engine := inspection.engine_run):
        with suppress(UndecidedError):
            report = replace(report, engine=in_engine.result)
    if level.recorded and inspection.simulated:
        from scalesling_tools.physics.inspection.engine_run import result_of  # Most runs have no engine.

        report = replace(report, engine=result_of(*level.recorded[:2], inspection.layout, inspection.settling.run))
    return report


def unreadable(failure: LevelError, path: str | None = None) -> Report:
    """Build the report of a level that could not be read. The failure may be in a file that the level uses."""
    if isinstance(failure, NotALevelError):
        return Report(path or failure.path, None, (), passed_over=failure.cause)
    fault = Fault(failure.span, failure.cause, "", evidence=Remark())
    finding = (not_checked if isinstance(failure, NotRunError) else invalid_level).RULE.finding(fault, failure.source)
    return Report(
        path or failure.path,
        failure.fragment,
        (finding,),
        fragment=failure.fragment,
        of_project=failure.of_project,
        from_game=isinstance(failure, NotRunError),
    )


def abandoned(path: str, reason: str) -> Report:
    return Report(path, None, (not_checked.RULE.finding(Fault(FILE_START, reason, ""), Source(path, "")),))


def not_checked_finding(level: Level, reason: str) -> Finding:
    return not_checked.RULE.finding(not_checked_fault(reason).fault, level.source)

"""Checks levels. Every command and the Python API get their reports from here."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from scalesling_tools.files import kept
from scalesling_tools.files.reads import Reads
from scalesling_tools.model.errors import LevelError
from scalesling_tools.model.level import Level
from scalesling_tools.model.report import Report
from scalesling_tools.physics.inspection.dump import Dump
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.project.saved_wins import SavedWins
from scalesling_tools.project.target import Target
from scalesling_tools.project.workers import results_for
from scalesling_tools.rules.registry import RULES
from scalesling_tools.rules.rule import Concern, Family
from scalesling_tools.solve.reports import with_solution
from scalesling_tools.solve.solving import SolveRequest
from scalesling_tools.verdict.reports import abandoned, run_rules, unreadable


class CheckRequest(NamedTuple):
    """What to find out about each level."""

    family: Family = Family.ALL
    quick: bool = False
    dump: Dump | None = None
    solve: SolveRequest | None = None
    on_shot: Callable[[], object] | None = None


EVERY_RULE = CheckRequest()


class CheckedLevel(NamedTuple):
    """A level's report, with the measurements behind it."""

    report: Report
    inspection: Inspection | None
    """None for a file that could not be read as a level."""


class Result(NamedTuple):
    """One target's reports, and the files that were read for them."""

    reports: list[Report]
    reads: Reads


def check(level: Level, request: CheckRequest = EVERY_RULE, is_writable: bool = True) -> CheckedLevel:
    inspection = Inspection(level, request.quick, request.dump)
    report = run_rules(inspection, request.family)
    is_judged = all(RULES[finding.rule].concern is not Concern.CHECKING for finding in report.findings)
    if report.findings and is_writable and is_judged:
        from scalesling_tools.fixes.offers import with_fixes  # A clean run never needs the fixes.

        report = with_fixes(report, inspection)
    if request.solve:
        report = with_solution(report, inspection, request.solve, request.on_shot or (lambda: None))
    return CheckedLevel(report, inspection)


def check_levels(target: Target, request: CheckRequest = EVERY_RULE) -> Iterator[CheckedLevel]:
    for level in target.levels(any_scene=request.family is Family.BODIES):
        if isinstance(level, LevelError):
            yield CheckedLevel(unreadable(level, target.path), None)
        else:
            report, inspection = check(level, request_for(request, target, level), target.is_writable)
            yield CheckedLevel(replace(report, way_in=target.capture.found) if target.capture else report, inspection)


def request_for(request: CheckRequest, target: Target, level: Level) -> CheckRequest:
    """The request, with this level's saved or played win added. Raises ConfigError."""
    if not request.solve:
        return request
    saved = SavedWins(target.loader.config).of(level.path, level.fragment, "game" if target.capture else "model")
    return request._replace(solve=request.solve._replace(saved=saved, played=target.played))


def check_targets(targets: Sequence[Target], request: CheckRequest, jobs: int | None) -> Iterator[Result]:
    """One result a target, in order. Only those that were not kept from an earlier run are worked out."""
    known = [kept.recall(key) if (key := _key(target, request)) else None for target in targets]
    todo = [target for target, found in zip(targets, known, strict=True) if not found]
    fresh = results_for(todo, partial(_result_of, request=request), killed, jobs, slow=bool(request.solve))
    return (Result(*found) if found else next(fresh) for found in known)


def killed(target: Target) -> Result:
    return Result([abandoned(target.path, "the process that was checking this level died")], Reads())


def _result_of(target: Target, request: CheckRequest) -> Result:
    return Result(
        *kept.compute(lambda: [found.report for found in check_levels(target, request)], _key(target, request))
    )


def _key(target: Target, request: CheckRequest) -> object:
    """The cache key of a target's result. None if it depends on more than files, such as an engine or a search."""
    if not target.key or request.dump or request.solve or target.loader.config.engine(target.loader.engine):
        return None
    return target.key, request.family, request.quick

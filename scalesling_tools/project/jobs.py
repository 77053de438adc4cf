"""What is done to one target, in whichever process it falls to."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from scalesling_tools.check.runner import abandoned, run_rules, unreadable
from scalesling_tools.check.solved import with_solution
from scalesling_tools.inspection.inspection import Inspection
from scalesling_tools.model.errors import LevelError
from scalesling_tools.model.report import Report
from scalesling_tools.model.source import Source
from scalesling_tools.project.target import Target
from scalesling_tools.readers.dump import Dump
from scalesling_tools.readers.files import Files
from scalesling_tools.rules.rule import Family
from scalesling_tools.shots.solving import Order

# Start-up is paid on every commit, and a clean run never needs the fixes.
if TYPE_CHECKING:
    from scalesling_tools.fixes.scope import Scope


@dataclass(frozen=True, slots=True)
class Repairs:
    """What `fix` would make of one file's levels. Nothing has been saved."""

    reports: list[Report]
    unrepaired: list[Report]
    """What holds if the repaired text cannot be saved."""
    rewrites: list[tuple[Source, Source]]
    """Each file that changes, before and after."""


def check_target(
    target: Target,
    family: Family = Family.ALL,
    quick: bool = False,
    dump: Dump | None = None,
    files: Files | None = None,
) -> list[Report]:
    reports = []
    for level in target.levels(files):
        if isinstance(level, LevelError):
            reports.append(unreadable(level, target.path))
            continue
        inspection = Inspection(level, quick, dump)
        report = run_rules(inspection, family)
        if report.findings and target.content is None:
            from scalesling_tools.fixes.fixable import with_fixable_marked

            report = with_fixable_marked(report, inspection)
        reports.append(report)
    return reports


def solve_target(target: Target, order: Order, on_shot: Callable[[], object] = lambda: None) -> list[Report]:
    return [
        unreadable(level, target.path)
        if isinstance(level, LevelError)
        else with_solution(run_rules(inspection := Inspection(level), Family.SOLVE), inspection, order, on_shot)
        for level in target.levels()
    ]


def repair_target(target: Target, scope: "Scope", family: Family = Family.ALL) -> Repairs:
    """Each level of a file is repaired in the text that the one before it left."""
    from scalesling_tools.fixes.repair import repair

    done = Repairs([], [], [])
    originals: dict[str, Source] = {}
    latest: dict[str, Source] = {}
    for level in target.levels():
        if isinstance(level, LevelError):
            done.reports.append(unreadable(level, target.path))
            done.unrepaired.append(done.reports[-1])
            continue
        assert level.reopen
        originals = {**level.sources, **originals}
        result = repair(level.reopen({**level.sources, **latest}) if latest else level, scope, family)
        latest |= {
            path: source for path, source in result.after.sources.items() if source != originals.get(path, source)
        }
        done.reports.append(result.report)
        done.unrepaired.append(result.unrepaired)
    return replace(done, rewrites=[(originals[path], latest[path]) for path in sorted(latest)])


def killed(target: Target) -> list[Report]:
    return [abandoned(target.path, "the process that was checking this level died")]

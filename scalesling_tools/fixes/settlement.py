"""`fix --settle`: writing down where a level that only settles comes to rest."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from scalesling_tools.fixes.edits import written
from scalesling_tools.fixes.plan import Plan
from scalesling_tools.fixes.resting import resting_poses
from scalesling_tools.fixes.scope import Scope
from scalesling_tools.fixes.trial import Trial
from scalesling_tools.geometry.overlaps import is_pasted_twice
from scalesling_tools.inspection.inspection import Inspection
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.level import Level
from scalesling_tools.model.tolerances import REAL_MARGIN
from scalesling_tools.model.writer import Move, UnwritableError
from scalesling_tools.rules import engine_drift
from scalesling_tools.simulation.results import Run
from scalesling_tools.verdict.policy import findings_of
from scalesling_tools.verdict.waivers import is_meant_to_move

# A level that is still moving when the time is up is run on from there, up to this many runs in all.
_MOST_RUNS = 3


class Settlement(NamedTuple):
    plan: Plan
    level: Level
    """As read back from the edited text."""
    trial: Trial


def settlement(inspection: Inspection, scope: Scope) -> Settlement | str:
    """The level at rest, or else why it is left as it is."""
    plan, reason = Plan(inspection.level), ""
    before = Trial(inspection.level, simulate=True, inspection=inspection)
    for _ in range(_MOST_RUNS):
        if fallen := [item for item in map(inspection.scene.item, inspection.fallen) if not is_meant_to_move(item)]:
            return f"a collapse is never saved, and {fallen[0].label} falls"
        if any(is_pasted_twice(inspection.scene, overlap) for overlap in inspection.faulty_overlaps):
            return "two objects are identical and in one place: delete one first"
        if inspection.broken:
            return f"a collapse is never saved, and {inspection.scene.item(min(inspection.broken)).label} breaks"
        for candidate, by_engine in _candidates(plan, inspection):
            if excess := scope.excess(candidate):
                if by_engine:
                    continue
                return excess
            try:
                level = written(candidate)
            except UnwritableError as failure:
                reason = reason or str(failure)
                continue
            trial = Trial(level, simulate=True)
            problem = trial.first_fault or trial.knife_edge(trial.inspection.scene.loose, REAL_MARGIN)
            problem = problem or trial.engine_harm_since(before) or (_engine_drift(trial) if before.sound else None)
            if not problem:
                return Settlement(candidate, level, trial)
            reason = reason or f"where it comes to rest, {problem}"
        plan, inspection = candidate, Inspection(candidate.level)
    return reason


def _engine_drift(trial: Trial) -> str | None:
    """A sound level is rewritten only if that cures it."""
    return next((found.message for found in findings_of(trial.inspection, [engine_drift.RULE])), None)


def _candidates(start: Plan, inspection: Inspection) -> Iterator[tuple[Plan, bool]]:
    """Each with whether it is the pose that the game's engine gives. Those come first, unless it collapses there."""
    if opinion := inspection.second_opinion:
        with suppress(UndecidedError):
            if not opinion.aftermath.falls:
                yield from ((plan, True) for plan in _at_rest(start, inspection, opinion.settling.run))
    yield from ((plan, False) for plan in _at_rest(start, inspection, inspection.settling.run))


def _at_rest(start: Plan, inspection: Inspection, run: Run) -> Iterator[Plan]:
    scene = inspection.scene
    tracks = {
        index: track
        for index, track in run.tracks.items()
        if not is_meant_to_move(scene.item(index))
        and (scene.bodies[index].loose or track.peak > scene.tolerances.touch)
    }
    tried = []
    for poses in resting_poses(scene, tracks):
        if poses not in tried:
            tried.append(poses)
            yield start.with_moves(
                {
                    scene.item(index).index: Move(*(new - old for new, old in zip(pose, typed, strict=True)))
                    for index, pose in poses.items()
                    if pose != (typed := scene.bodies[index].solid.pose)
                }
            )

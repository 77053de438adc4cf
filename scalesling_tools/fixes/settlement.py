"""`fix --settle`: writing down where a level that only settles comes to rest."""

from collections.abc import Iterator
from typing import NamedTuple

from scalesling_tools.fixes.edits import written
from scalesling_tools.fixes.plan import Plan
from scalesling_tools.fixes.resting import resting_poses
from scalesling_tools.fixes.scope import Scope
from scalesling_tools.fixes.trial import Trial
from scalesling_tools.inspection.inspection import Inspection
from scalesling_tools.model.level import Level
from scalesling_tools.model.tolerances import REAL_MARGIN
from scalesling_tools.model.writer import Move, UnwritableError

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
    for _ in range(_MOST_RUNS):
        if inspection.fallen:
            return f"a collapse is never saved, and {inspection.scene.item(inspection.fallen[0]).label} falls"
        if inspection.broken:
            return f"a collapse is never saved, and {inspection.scene.item(min(inspection.broken)).label} breaks"
        for candidate in _candidates(plan, inspection):
            if excess := scope.excess(candidate):
                return excess
            try:
                level = written(candidate)
            except UnwritableError as failure:
                reason = reason or str(failure)
                continue
            trial = Trial(level, simulate=True)
            problem = trial.first_fault or trial.knife_edge(trial.inspection.scene.loose, REAL_MARGIN)
            if not problem:
                return Settlement(candidate, level, trial)
            reason = reason or f"where it comes to rest, {problem}"
        plan, inspection = candidate, Inspection(candidate.level)
    return reason


def _candidates(start: Plan, inspection: Inspection) -> Iterator[Plan]:
    scene = inspection.scene
    tracks = {
        index: track
        for index, track in inspection.settling.run.tracks.items()
        if not inspection.may_move(index) and (scene.bodies[index].loose or track.peak > scene.tolerances.touch)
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

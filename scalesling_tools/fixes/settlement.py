"""`fix --settle`: writing down where each structure that only settles comes to rest."""

import math
from collections.abc import Iterator
from contextlib import suppress

from scalesling_tools.fixes.edits import require_writable
from scalesling_tools.fixes.plan import Plan
from scalesling_tools.fixes.resting import resting_poses
from scalesling_tools.fixes.scope import RepairScope
from scalesling_tools.fixes.trial import Trial
from scalesling_tools.geometry.overlaps import is_pasted_twice
from scalesling_tools.model import wording
from scalesling_tools.model.errors import UndecidedError
from scalesling_tools.model.moves import Move, UnwritableError
from scalesling_tools.model.settings import USUAL_FALL
from scalesling_tools.model.tolerances import REAL_MARGIN
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.inspection.islands import Island
from scalesling_tools.physics.simulation.results import Run
from scalesling_tools.rules import engine_drift
from scalesling_tools.verdict.policy import findings_of

# A structure that is still moving when the time is up is run on from there, up to this many runs in all.
_MOST_RUNS = 3


def settlement(start: Plan, whole: Inspection, island: Island, scope: RepairScope, simulate: bool = True) -> Plan | str:
    """The plan with one structure at rest, or else why that is left as it is."""
    members = [whole.layout.item(index).index for index in island]
    if refusal := _refusal(whole, island):
        return refusal
    # The game's engine is touchy about what else is in the level, so there the structure is first run alone.
    inspection = Inspection(start.excerpt(members)) if whole.engine_run and simulate else whole
    before, plan, reason = Trial(inspection.level, simulate, inspection), start, ""
    for _ in range(_MOST_RUNS if simulate else 1):
        for candidate, by_engine in _candidates(plan, inspection, members, simulate):
            if excess := scope.excess(candidate) or _too_far(candidate, members, whole, scope):
                if by_engine:
                    continue
                return excess
            try:
                require_writable(candidate)
            except UnwritableError as failure:
                reason = reason or str(failure)
                continue
            trial = Trial(candidate.excerpt(members), simulate)
            problem = (
                trial.first_fault or trial.late_fall or trial.knife_edge(trial.inspection.layout.loose, REAL_MARGIN)
            )
            if not problem and simulate and whole.engine_run:
                problem = trial.engine_harm_since(before) or (_engine_drift(trial) if before.sound else None)
            if not problem:
                return candidate
            reason = reason or f"where it comes to rest, {problem}"
        plan, inspection = candidate, Inspection(candidate.excerpt(members))
        if simulate and _refusal(inspection, frozenset(inspection.layout.movable)):
            break
    return reason


def _refusal(inspection: Inspection, island: Island) -> str | None:
    layout = inspection.layout
    for index in inspection.fallen:
        if index in island and not inspection.is_meant_to_move(layout.item(index)):
            return f"a collapse is never saved, and {layout.item(index).label} falls"
    for index, impact in inspection.broken.items():
        if index in island or impact.other in island:
            return f"a collapse is never saved, and {layout.item(index).label} breaks"
    if any(is_pasted_twice(layout, overlap) for overlap in inspection.faulty_overlaps if overlap.mover in island):
        return "two objects are identical and in one place: delete one first"
    return None


def _too_far(plan: Plan, members: list[int], inspection: Inspection, scope: RepairScope) -> str | None:
    """Why resting would carry a body too far, if it would. A ball at the top of a chute is meant to be there."""
    size = inspection.layout.tolerances.block_size
    for index in members if scope.max_move is None else ():
        dx, dy, _ = plan.moves.get(index, Move())
        if abs(dx) > size or math.hypot(dx, dy) > USUAL_FALL * size:
            label, shift = plan.original.objects[index].label, wording.shift(plan.original, (dx, dy))
            return f"{label} ends {shift}, which is too far to carry it unless `--max-move` allows that"
    return None


def _engine_drift(trial: Trial) -> str | None:
    """The `engine-drift` message of a trial, if it has one."""
    return next((found.message for found in findings_of(trial.inspection, [engine_drift.RULE])), None)


def _candidates(start: Plan, inspection: Inspection, members: list[int], simulate: bool) -> Iterator[tuple[Plan, bool]]:
    """Yield plans that put the structure at rest, each with whether its poses come from the game's engine."""
    if simulate and (in_engine := inspection.engine_run):
        with suppress(UndecidedError):
            if all(fall.seconds for fall in in_engine.aftermath.falls.values()):
                yield from ((plan, True) for plan in _at_rest(start, inspection, in_engine.settling.run, members))
    yield from ((plan, False) for plan in _at_rest(start, inspection, inspection.settling.run, members))


def _at_rest(start: Plan, inspection: Inspection, run: Run, members: list[int]) -> Iterator[Plan]:
    layout = inspection.layout
    tracks = {
        index: track
        for index, track in run.tracks.items()
        if (item := layout.item(index)).index in members
        and not inspection.is_meant_to_move(item)
        and (layout.bodies[index].loose or track.peak > layout.tolerances.touch)
    }
    tried = []
    for poses in resting_poses(layout, tracks):
        if poses not in tried:
            tried.append(poses)
            yield start.with_moves(
                {
                    layout.item(index).index: Move(*(new - old for new, old in zip(pose, typed, strict=True)))
                    for index, pose in poses.items()
                    if pose != (typed := layout.bodies[index].solid.pose)
                }
            )

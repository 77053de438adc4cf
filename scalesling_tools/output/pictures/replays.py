"""The runs of a level that the report can play."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from scalesling_tools.geometry.poses import Pose
from scalesling_tools.model.play import BALL, Demolition, Solution
from scalesling_tools.model.report import Report
from scalesling_tools.output.pictures.view import View
from scalesling_tools.physics.inspection.inspection import Inspection
from scalesling_tools.physics.inspection.settling import Settling
from scalesling_tools.physics.simulation.results import FRAMES_PER_SECOND, Run

# In the picture's pixels: a body that moves less is not worth its frames.
_VISIBLE = 0.3

Frames = Sequence[tuple[float, float, float] | None]
"""None once the body is gone."""


class Replay(NamedTuple):
    name: str
    frames: str
    """JSON: the length of the run, and each moving body's x, y and angle in each frame."""


def demolition_of(inspection: Inspection, found: Solution) -> Demolition:
    """The replay of a solution: as the game recorded it, or else played again in our model."""
    if found.replay:
        return found.replay
    from scalesling_tools.solve.game import Game

    game = Game(inspection)
    turns, ball = game.played(found.shots, record=True), game.simulator.ball
    every = [frame for turn in turns for frame in turn.frames]
    places = {index: game.layout.item(index).index for index in game.from_inspection.values()} | {ball: BALL}
    return Demolition(
        {place: [frame.get(index) for frame in every] for index, place in places.items()},
        [[frame[ball][:2] for frame in turn.frames if ball in frame] for turn in turns],
        sorted(places[index] for index in game.after(turns).gone),
        game.projectile.r,
    )


def settlings_of(inspection: Inspection, report: Report) -> dict[str, Settling]:
    """Each run of the level, by where it was made ("" for our simulation). The one at fault comes first."""
    runs = {"the game" if report.from_game else "": inspection.settling} if inspection.simulated else {}
    if report.engine and (in_engine := inspection.engine_run):
        theirs = {report.engine.name: in_engine.settling}
        return theirs | runs if report.failing_engine else runs | theirs
    return runs


def replays_of(inspection: Inspection, report: Report, view: View, demolition: Demolition | None) -> Iterator[Replay]:
    if demolition and demolition.flights and report.solution:
        seconds = len(demolition.frames[BALL]) / FRAMES_PER_SECOND
        yield Replay("The win" if report.solution.won else "The best try", _as_json(demolition.frames, seconds, view))
    seconds, recorded = inspection.level.settings.limits.seconds, inspection.level.recorded
    for where, settling in settlings_of(inspection, report).items() or [("", Settling(Run({}, 0), {}))]:
        name, run = f"Settling{where and ' in '}{where}", settling.run
        frames: dict[int, Frames] = {}
        for index, track in run.tracks.items():
            item, poses = inspection.layout.item(index), [Pose(*pose) for pose in track.frames.tolist()]
            gone_at = recorded.destroyed_at(item.name) if recorded else None
            if gone_at is not None and gone_at <= seconds:
                frames[item.index] = [*poses[: max(1, round(gone_at * FRAMES_PER_SECOND))], None]
            elif track.peak * view.scale > _VISIBLE:
                frames[item.index] = poses
        yield Replay(name, _as_json(frames, seconds, view))


def _as_json(frames: Mapping[int, Frames], seconds: float, view: View) -> str:
    bodies = {}
    for index, poses in frames.items():
        shown = [pose and [round(value, 1) for value in (*view.point(pose[:2]), pose[2])] for pose in poses]
        while len(shown) > 2 and shown[-1] == shown[-2]:
            shown.pop()
        bodies[index] = shown
    return json.dumps(
        {"seconds": round(seconds, 2), "rate": FRAMES_PER_SECOND, "bodies": bodies}, separators=(",", ":")
    )

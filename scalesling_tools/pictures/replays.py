"""The runs of a level that the report can play."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from scalesling_tools.inspection.inspection import Inspection
from scalesling_tools.model.report import Report
from scalesling_tools.pictures.view import View
from scalesling_tools.simulation.results import FRAMES_PER_SECOND, Run

# In the picture's pixels: a body that moves less is not worth its frames.
_VISIBLE = 0.3


class Replay(NamedTuple):
    name: str
    frames: str
    """JSON: the length of the run, and each moving body's x, y and angle in each frame."""


def replays_of(inspection: Inspection, report: Report, view: View) -> Iterator[Replay]:
    run = inspection.settling.run if inspection.simulated else Run({}, 0)
    yield Replay("Settling", _frames(inspection, run, view))
    if report.engine and (opinion := inspection.second_opinion):
        yield Replay(f"Settling in {report.engine.name}", _frames(inspection, opinion.settling.run, view))


def _frames(inspection: Inspection, run: Run, view: View) -> str:
    bodies = {}
    for index, track in run.tracks.items():
        if track.peak * view.scale > _VISIBLE:
            frames = [(*view.point((x, y)), round(angle, 1)) for x, y, angle in track.frames.tolist()]
            while len(frames) > 2 and frames[-1] == frames[-2]:
                frames.pop()
            bodies[inspection.scene.item(index).index] = frames
    seconds = inspection.level.settings.limits.seconds
    return json.dumps({"seconds": seconds, "rate": FRAMES_PER_SECOND, "bodies": bodies}, separators=(",", ":"))

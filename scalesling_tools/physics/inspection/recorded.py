"""Converts the game's own recording of a level into a run like ours."""

import numpy as np

from scalesling_tools.geometry.layout import Layout
from scalesling_tools.model.recording import Recorded
from scalesling_tools.physics.inspection.settling import Settling
from scalesling_tools.physics.simulation.motion import motions_of
from scalesling_tools.physics.simulation.results import Run, frame_count
from scalesling_tools.physics.simulation.tracks import tracks_of


def as_settling(layout: Layout, recorded: Recorded) -> Settling:
    """The recording as a run.

    For the layout's time. A body that is destroyed, or whose recording ends, stays where it was last seen.
    """
    seconds, columns = layout.limits.seconds, []
    times = np.linspace(0, seconds, frame_count(seconds) + 1)[1:]
    for index in layout.movable:
        x, y, angle = np.array(recorded.poses[layout.item(index).name]).T
        columns.append(
            [np.interp(times, recorded.times[: len(x)], column) for column in (x, y, np.unwrap(angle, period=360))]
        )
    run = Run(tracks_of(layout, layout.movable, np.array(columns).transpose(2, 0, 1), seconds), seconds)
    return Settling(run, motions_of(layout, run))

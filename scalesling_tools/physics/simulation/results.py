"""What the simulation finds. Bodies are named by their index in the layout."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from scalesling_tools.geometry.poses import Bounds, Pose
from scalesling_tools.model.objects import JointLoad
from scalesling_tools.model.play import REPLAY_RATE
from scalesling_tools.model.shapes import Vec
from scalesling_tools.physics.simulation.reference.request import Impact

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

FRAMES_PER_SECOND = REPLAY_RATE
# Speeds, and the way that a body sets off, are judged over a tenth of a second, which evens out the solver's jitter.
FRAMES_PER_LOOK = 3


class Motion(StrEnum):
    """How a body moved, in the word that the report uses."""

    SETTLED = "settled"
    LIFTED = "lifted by the contact skin"
    PUSHED = "pushed out of an overlap"
    SLID = "slid"
    ROLLED = "rolled"
    ROCKED = "rocked"
    SWUNG = "swung"
    TOPPLED = "toppled"
    FELL = "fell"
    LEFT = "left the world"


class Track(NamedTuple):
    """The path of one loose body through a run, with its measurements."""

    end: Pose
    drift: float
    peak: float
    """The furthest that it got on the way."""
    peak_shift: float
    """The same for its centre of mass alone, then how far this dropped and rose, and the most degrees it turned."""
    peak_drop: float
    peak_rise: float
    peak_turn: float
    speed: float
    """When the time was up."""
    late_gain: float
    """How much of its peak it gained in the last quarter of the time. A swing or a shiver gains none."""
    departure: Pose
    """Where it was when first seen past the drift limit, or else `end`."""
    returned: bool
    """Whether it went past the limit and came back within it."""
    swept: Bounds
    """All the space that it may have passed through."""
    frames: "NDArray[np.float64]"
    """Its x, y and angle at even intervals, from the start to the end."""


@dataclass(frozen=True, slots=True)
class Run:
    """The result of one simulation."""

    tracks: Mapping[int, Track]
    seconds: float
    """The shortest time for which any of its bodies was run."""
    joint_loads: Mapping[int, JointLoad] = field(default_factory=dict)
    """By the joint's index in the layout: its mean load towards the end, long after the first steps' jolt."""

    cut_short: frozenset[int] = frozenset()
    """The bodies that were not run for the whole time, so that their speed at its end is unknown."""
    impacts: Mapping[int, Impact] = field(default_factory=dict)
    """The hardest for each breakable body, if anything went fast enough to matter."""
    velocities: Mapping[int, tuple[Vec, float]] = field(default_factory=dict)
    """Each body's velocity at the end, with its spin in radians a second."""
    broken_joints: frozenset[int] = frozenset()
    """By their index in the layout. Our own engine breaks none."""

    @property
    def max_drift(self) -> float:
        return max((track.drift for track in self.tracks.values()), default=0.0)

    @property
    def peak_drift(self) -> float:
        return max((track.peak for track in self.tracks.values()), default=0.0)


def frame_count(seconds: float) -> int:
    return FRAMES_PER_LOOK * math.ceil(round(seconds * FRAMES_PER_SECOND / FRAMES_PER_LOOK, 6))

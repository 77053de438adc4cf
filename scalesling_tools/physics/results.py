"""What the simulation finds. Parts are named by their index in the scene."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from scalesling_tools.geometry.solids import Bounds, Pose

FRAMES_PER_SECOND = 30


class Motion(StrEnum):
    SETTLED = "settled"
    LIFTED = "lifted by the contact skin"
    PUSHED = "pushed out of an overlap"
    SLID = "slid"
    ROLLED = "rolled"
    TOPPLED = "toppled"
    FELL = "fell"
    LEFT = "left the world"


class Track(NamedTuple):
    """One loose part's way through a run."""

    end: Pose
    drift: float
    speed: float
    """When the time was up."""
    departure: Pose
    """Where it was when first seen past the drift limit, or else `end`."""
    swept: Bounds
    """All the space that it may have passed through."""
    frames: tuple[Pose, ...] = ()
    """If asked for: its pose at even intervals, until the run stopped."""


@dataclass(frozen=True, slots=True)
class Run:
    tracks: Mapping[int, Track]
    seconds: float
    """Simulated before it stopped."""
    joint_forces: Mapping[int, float] = field(default_factory=dict)
    """By the joint's index in the scene: its mean force towards the end, long after the first steps' jolt."""

    @property
    def max_drift(self) -> float:
        return max((track.drift for track in self.tracks.values()), default=0.0)

"""The input and output of one run of our simulation."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from scalesling_tools.geometry.poses import Pose
from scalesling_tools.model.objects import JointLoad
from scalesling_tools.model.shapes import Vec

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Priming(NamedTuple):
    """How hard the solver looks for the forces at rest, before the clock starts."""

    rounds: int
    iterations: int
    momentum: float
    """The share of each round's correction that is carried into the next."""
    residue: float = 0
    """It stops early once no body gains more than this share of a step's free fall."""


class Aids(NamedTuple):
    """What keeps the solver's own error out of a measurement. A game's engine has none of them."""

    first_iterations: int
    priming: Priming | None
    """If given, it replaces the first step with `first_iterations`."""
    slop_share: float


class BodyState(NamedTuple):
    pose: Pose
    velocity: Vec = (0, 0)
    spin: float = 0
    """Radians a second."""


class RunRequest(NamedTuple):
    """Which bodies to run, for how long and how finely."""

    members: Sequence[int]
    """The loose bodies to run among the fixed ones, in order."""
    frames: int
    steps_per_frame: int
    step: float
    iterations: int
    aids: Aids
    wants_impacts: bool = False
    start: Mapping[int, BodyState] = {}
    """The state of each body that does not start as it is typed."""


class Impact(NamedTuple):
    speed: float
    other: int


class RunOutput(NamedTuple):
    """The poses, joint loads and impacts of a run."""

    poses: "NDArray[np.float64]"
    """x, y and degrees, for each frame and each member."""
    joint_loads: Mapping[int, Sequence[JointLoad]]
    """The load on each joint at each frame, by the joint's index in the layout."""
    impacts: Mapping[int, Impact]
    """The hardest for each breakable body."""
    velocities: Mapping[int, tuple[Vec, float]]
    """Each body's velocity and spin at the end."""

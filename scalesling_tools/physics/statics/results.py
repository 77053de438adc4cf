"""What statics finds. Bodies are named by their index in the layout."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from scalesling_tools.model.shapes import Vec
from scalesling_tools.physics.statics.structure import Structure

# Degrees. A support that is any steeper cannot level out within the drift limit, unless it is under two blocks long.
_GENTLE_SLOPE = 8


class Standing(NamedTuple):
    """A structure that has no fault, in the pose in which it rests."""

    structure: Structure
    balanced: bool
    """Whether it is in equilibrium as it lands, without rocking."""
    inert: bool
    """Whether it is also certain not to stir: no gap to close, nothing pressed, and no need of a squeeze to stand."""


class Below(NamedTuple):
    """What an object would land on, and how far it would drop."""

    gap: float
    body: int


@dataclass(frozen=True, slots=True)
class Floating:
    """A body that hangs in the air, and what is below it."""

    body: int
    below: Below | None


class Failure(Enum):
    """How an unsupported body starts to move."""

    TIPS = auto()
    """Its centre of mass, with its load, lies beyond its support."""
    SLIDES = auto()
    ROLLS = auto()
    SWINGS = auto()
    """It has joints, and they do not hold it where it is."""
    PUSHED = auto()
    """It is balanced by itself, and what leans on it brings it down."""


@dataclass(frozen=True, slots=True)
class Unsupported:
    """A body that cannot stay where it is, and why."""

    body: int
    failure: Failure
    overhang: float
    centre: Vec
    """The centre of mass of the body and of what it alone carries."""
    base: tuple[float, float, float]
    """The left, right and y of what it bears on."""
    towards_right: bool
    supports: tuple[int, ...]
    load: tuple[int, ...]
    """For TIPS, what it alone carries; otherwise everything loose that touches it from above or the side."""
    slope: float
    """The slope of its gentlest support, in degrees."""
    friction: float
    """Against that support."""
    too_low: Below | None
    """An object under its free end that does not reach it."""

    @property
    def creeps(self) -> bool:
        """Whether it is blamed for a slope so gentle that its support may level out, or that it may hardly move."""
        grip = 0 if self.failure is Failure.ROLLS else math.degrees(math.atan(self.friction))
        return self.failure in (Failure.ROLLS, Failure.SLIDES) and self.slope - grip < _GENTLE_SLOPE


@dataclass(frozen=True, slots=True)
class Support:
    """The verdict of statics on a whole layout."""

    floating: tuple[Floating, ...]
    perhaps_floating: tuple[Floating, ...]
    """Those that hang as typed, and might not once the overlaps of their structure were parted."""
    unsupported: tuple[Unsupported, ...]
    structures: tuple[Structure, ...]
    """Every structure, as it lands."""
    standing_structures: tuple[Standing, ...]
    """The structures that have no fault."""
    standing: frozenset[int]
    """The loose bodies of those structures."""
    disturbed: frozenset[int]
    """The loose bodies of the structures that have an overlap."""
    unjudged: frozenset[int]
    """Of those, the ones whose structure could only stand on the overlap, which has no meaningful contacts."""
    rocking: frozenset[int]
    """Standing bodies that must tilt or shift a little before their structure is in equilibrium."""
    drops: Mapping[int, float]
    """How far each loose body drops as the gaps under it close."""
    rests_on: Mapping[int, tuple[int, ...]]
    """What each judged body rests on once it has landed."""

"""Every tolerance, with its reason. Lengths follow the size of the level's blocks, so no unit is assumed."""

import math
from dataclasses import dataclass

# The size of a typical block in pixels, for which the default limits are meant.
USUAL_BLOCK = 40
# A median block smaller than this is not measured in pixels.
SMALLEST_BLOCK_IN_PIXELS = 8

# Relative error of a coordinate after a few operations. Below it, two lengths are the same length.
ROUNDING = 1e-9

# Share of an object's weight that may stay unbalanced: a lean of 0.006 degrees, or a rounded angle.
UNBALANCED_SHARE = 1e-4

# A surface whose normal rises less than this (about 1 degree) is a wall: nothing lands on it.
WALL_SLOPE = 0.02

# Degrees from a quarter turn within which an object counts as unrotated: editors save 90.00001.
QUARTER_TURN_SLACK = 0.5

# Tilt margins, in degrees. Under the first, a structure is on a knife edge, and its equilibrium proves nothing.
# From the second on, the margin is real: no engine's rounding uses it up.
KNIFE_EDGE = 0.05
REAL_MARGIN = 0.5

# A written angle has this many decimals: a hundredth of a degree moves the end of a 200 px plank by under 0.02 px.
DEGREE_DECIMALS = 2

# A turn smaller than this, in radians, is not what moved an object.
NOTICEABLE_TURN = math.radians(1)

# Sideways travel, as a share of the drop, up to which an object went straight down.
STRAIGHT_FALL = 0.15

# What is still going when the time is up is followed for this many times as long, and at most this many seconds more.
# At the slowest speed that shows, that takes it past the drift limit.
FOLLOW_UP_FACTOR, LONGEST_FOLLOW_UP = 5, 60

# A fall that comes after this many times the measured time, and that statics does not foresee, is a matter of chance.
SOON_FACTOR = 2

# In blocks: how far an unread piece is taken to reach, if only its place is known. That is more than a screen.
UNKNOWN_REACH = 50

# Share of its enclosing circle that an outline fills if it rolls rather than topples. An octagon fills 0.9.
ROUND_FILL = 0.7


def follow_up_horizon(seconds: float) -> float:
    """How long something that is still going after `seconds` is followed, from the start."""
    return min(FOLLOW_UP_FACTOR * seconds, seconds + LONGEST_FOLLOW_UP)


@dataclass(frozen=True, slots=True)
class Tolerances:
    """The tolerances of one level."""

    block_size: float
    """The side of a square as large as the level's median loose object: about 40 px in a native fort."""

    resting_gap: float
    """How far apart the game's engine keeps surfaces that rest on each other."""

    @property
    def touch(self) -> float:
        """How far beyond the resting gap two surfaces still touch: 0.1 px for 40 px blocks.

        Box2D rests bodies three of its slops apart and makes contact at four.
        """
        return max(self.block_size / 400, self.resting_gap / 3)

    @property
    def decimals(self) -> int:
        """How many decimals a written length needs to be well within touching: 2 for 40 px blocks."""
        return max(0, math.ceil(round(-math.log10(self.touch / 5), 6)))

    @property
    def visible_speed(self) -> float:
        """Length a second above which something is still moving: 1 px/s for 40 px blocks."""
        return self.block_size / 40

    @property
    def visible_move(self) -> float:
        """The least move that a player could notice: 1 px for 40 px blocks."""
        return self.block_size / 40

    @property
    def free_fall_per_step(self) -> float:
        """The most that gravity × step² may be. Stacks sag and sway by a multiple of it."""
        return self.block_size / 1000

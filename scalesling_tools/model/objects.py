"""The objects and joints of a level."""

import math
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from scalesling_tools.model.numbers import in_full
from scalesling_tools.model.properties import BodyProperties
from scalesling_tools.model.settings import FrictionMix
from scalesling_tools.model.shapes import Box, Circle, Polygon, Shape, Vec, described
from scalesling_tools.model.source import Origin, Span
from scalesling_tools.model.tolerances import ROUNDING


@dataclass(frozen=True, slots=True)
class LevelObject(BodyProperties):
    """One object, with everything that its type and material give it filled in."""

    index: int
    id: str | None
    type: str
    material: str | None
    x: float
    y: float
    angle: float
    shape: Shape
    allow: frozenset[str]
    origin: Origin
    friction_mix: FrictionMix | None = None
    rough: bool = False
    ghost: bool = False
    """Whether it is free to move, but weighs nothing and meets nothing. It is listed, and never judged."""
    held: str | None = None
    """Why it stays where it is although it is not static: what the game's scripts do to it."""
    passes: frozenset[str] = frozenset()
    """The names of objects that it goes through, whatever their filters."""

    @property
    def name(self) -> str:
        """The name that programs see: the id, or else the place among the file's objects."""
        return self.id if self.id is not None else f"objects[{self.index + self.origin.skipped_before}]"

    @property
    def file_name(self) -> str:
        """What its own file calls it."""
        return self.name if self.id is not None else self.origin.place or self.name

    @property
    def label(self) -> str:
        """The name that people see, which adds the type where the name alone says nothing."""
        return self.id if self.id and not self.id.isdigit() else f"{self.type} {self.file_name}"

    @property
    def identity(self) -> str:
        """A name that does not depend on the place in the file: the id, or else the type, shape and position."""
        if self.id is not None:
            return self.id
        match self.shape:
            case Box(w, h):
                shape = f"{in_full(w)}x{in_full(h)}"
            case Circle(r):
                shape = f"r{in_full(r)}"
            case Polygon(vertices):
                shape = f"{len(vertices)}-gon"
            case _:
                shape = described(self.shape, in_full)
        return f"{self.type} {shape} at {in_full(self.x)},{in_full(self.y)}"

    @property
    def loose(self) -> bool:
        return not (self.static or self.sensor or self.ghost or self.held)


class JointType(StrEnum):
    ROPE = "rope"
    ROD = "rod"
    HINGE = "hinge"
    WELD = "weld"
    SPRING = "spring"
    SLIDER = "slider"

    @property
    def is_pin(self) -> bool:
        """Whether it joins its two objects at one point."""
        return self in (JointType.HINGE, JointType.WELD)


TYPED_JOINTS = (JointType.ROPE, JointType.ROD, JointType.HINGE, JointType.WELD)
"""Those that a level file can name. Only an editor's scene has the others."""


class Spring(NamedTuple):
    stiffness: float
    damping: float


class Groove(NamedTuple):
    """The line along which a slider's point runs."""

    first: Vec
    last: Vec
    locks_turn: bool = False

    @property
    def is_vertical(self) -> bool:
        return abs(self.last[0] - self.first[0]) < ROUNDING * math.dist(self.first, self.last)


class Motor(NamedTuple):
    """Turns a hinge at a steady speed. At speed 0 it is a brake, which is the only kind that a slider has."""

    speed: float
    """Degrees a second that `a` turns clockwise, relative to `b`."""
    strength: float
    """The most torque that it gives, or on a slider the most force."""


class Advice(NamedTuple):
    """A cause in the editor's own words, with its cure and its line."""

    cause: str
    cure: str
    span: Span


class JointLoad(NamedTuple):
    force: float = 0
    torque: float = 0


@dataclass(frozen=True, slots=True)
class Joint:
    """Joins object `a` at `start` to object `b`, or the world, at `end`. A hinge's or weld's points are one."""

    index: int
    type: JointType
    a: int
    b: int | None
    start: Vec
    end: Vec
    slack: float
    strength: float | None
    allow: frozenset[str]
    origin: Origin
    collide: bool | None = None
    """Whether its two objects collide. None leaves that to how they are typed."""
    spring: Spring | None = None
    """A spring is at rest at its `length`."""
    groove: Groove | None = None
    """It is fixed in `b`, or in the world."""
    break_torque: float | None = None
    """The torque that breaks it, as `strength` is the force that does."""
    motor: Motor | None = None
    turn_limits: tuple[float, float] | None = None
    """The least and most degrees that a hinge lets `a` turn clockwise, relative to `b`, from where it is typed."""
    is_axis_lock: bool = False
    """True if it stands for a body's frozen position, and is no joint in the editor."""
    why_free: Advice | None = None
    """The setting that leaves a hinge free to turn."""

    @property
    def is_driven(self) -> bool:
        return bool(self.motor and self.motor.speed and self.motor.strength)

    @property
    def is_breakable(self) -> bool:
        return bool(self.strength or self.break_torque)

    @property
    def locks_turn(self) -> bool:
        return self.type is JointType.WELD or bool(self.groove and self.groove.locks_turn)

    @property
    def lets_fall(self) -> bool:
        """True for a lock of x alone, which takes no weight."""
        return bool(self.is_axis_lock and self.groove and self.groove.is_vertical)

    @property
    def is_pin(self) -> bool:
        return self.type.is_pin

    @property
    def length(self) -> float:
        return math.dist(self.start, self.end) + self.slack

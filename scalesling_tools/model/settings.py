"""What a game is like: its physics, its limits and its kinds of object."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction
from typing import Any, NamedTuple

from scalesling_tools.model.engines import GameEngine
from scalesling_tools.model.finding import Severity
from scalesling_tools.model.shapes import Box, Circle, Shape


class FrictionMix(StrEnum):
    """How an engine makes a pair's friction from its two surfaces. Where two bodies disagree, the later one holds."""

    AVERAGE = "average"
    SQRT = "sqrt"
    PRODUCT = "product"
    MIN = "min"
    MAX = "max"

    def of(self, first: float, second: float) -> float:
        match self:
            case FrictionMix.PRODUCT:
                return first * second
            case FrictionMix.SQRT:
                return math.sqrt(first * second)
            case FrictionMix.AVERAGE:
                return (first + second) / 2
        return min(first, second) if self is FrictionMix.MIN else max(first, second)


class Surface(NamedTuple):
    """A surface's friction, and the rule for mixing it with another's."""

    friction: float
    mix: FrictionMix
    rough: bool = False
    """Whether its own friction holds, whatever the other's."""

    def against(self, other: "Surface") -> float:
        if self.rough or other.rough:
            return max(surface.friction for surface in (self, other) if surface.rough)
        mix = self.mix if self.mix is other.mix else max(self.mix, other.mix, key=[*FrictionMix].index)
        return mix.of(self.friction, other.friction)


class Profile(StrEnum):
    """What fails a level: any fault in where things are, or only a collapse."""

    EXACT = "exact"
    PLAYABLE = "playable"


class DriftOf(StrEnum):
    """Which points of an object count when it moves."""

    CORNERS = "corners"
    CENTRES = "centres"


@dataclass(frozen=True, slots=True)
class Physics:
    """The physics settings of a game's world."""

    gravity: float = 1000
    friction_mix: FrictionMix = FrictionMix.PRODUCT
    ground_friction: float = 1
    resting_gap: float = 0
    game_step: float | None = None
    continuous_collision: bool = False
    bounces_add: bool = False
    """Whether a pair's restitution is the sum of its two, and not the larger."""
    least_bounce_speed: float = 0
    sleeps_below: tuple[float, float] = (0, 0)
    """The speed, and the degrees a second, under which the engine brings a body to a stop."""
    built_on: GameEngine | None = None
    """The open engine that an editor's own physics is made from, as the project steps it."""


@dataclass(frozen=True, slots=True)
class Projectile:
    r: float
    speed: float
    density: float = 1
    gravity_scale: float = 1


class WorldBounds(NamedTuple):
    """What leaves these bounds is destroyed."""

    left: float = -math.inf
    top: float = -math.inf
    right: float = math.inf
    bottom: float = math.inf
    implied: bool = False
    """Whether they are only a map's size, and nobody has said that the game enforces them."""


USUAL_FALL = 3


@dataclass(frozen=True, slots=True)
class Limits:
    """The thresholds beyond which a measurement is a fault."""

    overlap: float = 0.5
    drift: float = 12
    drift_of: DriftOf = DriftOf.CORNERS
    seconds: float = 4
    tilt: float = 3
    mass_ratio: float = 50
    turn: float = 15
    fall: float | None = USUAL_FALL
    """In the median blocks of a structure. None lets things drop from any height."""
    given: frozenset[str] = frozenset()
    """The names of the limits that a config, a level or an option has set."""
    drift_raised: bool = False
    """Whether the author has allowed more drift than the format does."""

    def with_given(self, values: Mapping[str, Any]) -> "Limits":
        raised = self.drift_raised or values.get("drift", 0) > self.drift
        return replace(self, **values, given=self.given.union(values), drift_raised=raised)

    def per_pixel(self, length: float) -> "Limits":
        """These limits, scaled for a game in which a pixel is this long. Limits that were set explicitly stay."""
        overlap, drift = (
            value if key in self.given else float(f"{value * length:.3g}")
            for key, value in (("overlap", self.overlap), ("drift", self.drift))
        )
        return replace(self, overlap=overlap, drift=drift)


@dataclass(frozen=True, slots=True)
class ObjectType:
    """What objects of one type share."""

    shape: Shape | None = None
    given: Mapping[str, Any] = field(default_factory=dict)
    """The body properties that it sets. Its `mass` may be one for each material."""


def layered(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """A body's values, with each layer over those before it. A density also replaces an earlier mass."""
    values: dict[str, Any] = {}
    for layer in layers:
        values |= {"mass": None, **layer} if "density" in layer else layer
    return values


def type_over(*types: ObjectType) -> ObjectType:
    """One type from several, each over those before it. A null takes an earlier value away."""
    shapes = [object_type.shape for object_type in types if object_type.shape]
    given = layered(*(object_type.given for object_type in types))
    return ObjectType(shapes[-1] if shapes else None, {key: value for key, value in given.items() if value is not None})


NATIVE_TYPES = {
    "wood": ObjectType(None, {"density": 1, "friction": 0.6, "points": Fraction(100)}),
    "stone": ObjectType(None, {"density": 3, "friction": 0.8, "points": Fraction(200)}),
    "ice": ObjectType(None, {"density": 0.9, "friction": 0.3, "points": Fraction(50)}),
    "troll": ObjectType(Circle(27), {"density": 1, "friction": 0.6, "points": Fraction(500), "target": True}),
    "airship": ObjectType(Box(120, 50), {"friction": 0.6, "points": Fraction(900), "static": True}),
    "platform": ObjectType(None, {"friction": 1, "static": True}),
    "water": ObjectType(None, {"sensor": True}),
}


@dataclass(frozen=True, slots=True)
class Settings:
    """The physics, limits and types that apply to a level.

    The defaults describe the native format; a preset and then a config are laid over them.
    """

    unit: str = "px"
    profile: Profile = Profile.EXACT
    pixels_per_unit: float | None = None
    physics: Physics = field(default_factory=Physics)
    limits: Limits = field(default_factory=Limits)
    stars: tuple[Fraction, ...] | None = (Fraction("0.5"), Fraction("0.75"), Fraction("0.95"))
    types: Mapping[str, ObjectType] = field(default_factory=NATIVE_TYPES.copy)
    materials: Mapping[str, ObjectType] = field(default_factory=dict)
    projectile: Projectile | None = None
    engine: GameEngine | None = None
    rules: Mapping[str, Severity | None] = field(default_factory=dict)
    """Severities that differ from the default; None is off."""

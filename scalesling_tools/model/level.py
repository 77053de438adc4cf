"""A level in the native frame: x right, y down, centre anchors, degrees clockwise."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from scalesling_tools.model.numbers import in_full
from scalesling_tools.model.settings import FrictionMix, Settings, WorldBounds
from scalesling_tools.model.shapes import Box, Circle, Polygon, Shape, Vec, described
from scalesling_tools.model.source import FILE_START, Origin, Source, Span
from scalesling_tools.model.writer import Writer

FORMAT_VERSION = 2
GROUND_NAME = "ground"


class Filter(NamedTuple):
    """What collides with what, as in Box2D and Matter.js."""

    category: int = 1
    mask: int = 0xFFFFFFFF
    group: int = 0

    def meets(self, other: "Filter") -> bool:
        if self.group and self.group == other.group:
            return self.group > 0
        return bool(self.category & other.mask and other.category & self.mask)


@dataclass(frozen=True, slots=True)
class LevelObject:
    """One object, with everything that its type and material give it filled in."""

    index: int
    id: str | None
    type: str
    material: str | None
    x: float
    y: float
    angle: float
    shape: Shape
    mass: float
    friction: float
    points: Fraction
    static: bool
    sensor: bool
    gravity_scale: float
    linear_drag: float
    angular_drag: float
    allow: frozenset[str]
    origin: Origin
    filter: Filter = Filter()  # noqa: RUF009 (it is immutable)
    asleep: bool = False
    fixed_rotation: bool = False
    bounce: float = 0
    breaks_at: float | None = None
    target: bool = False
    friction_mix: FrictionMix | None = None
    rough: bool = False
    ghost: bool = False
    """Whether it is free to move, but weighs nothing and meets nothing. It is listed, and never judged."""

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
        return not (self.static or self.sensor or self.ghost)


class JointType(StrEnum):
    ROPE = "rope"
    ROD = "rod"
    HINGE = "hinge"
    WELD = "weld"

    @property
    def is_pin(self) -> bool:
        """Whether it joins its two objects at one point."""
        return self in (JointType.HINGE, JointType.WELD)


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

    @property
    def is_pin(self) -> bool:
        return self.type.is_pin

    @property
    def length(self) -> float:
        return math.dist(self.start, self.end) + self.slack


@dataclass(frozen=True, slots=True)
class Ground:
    """A flat floor with its top at `y`."""

    y: float
    left: float = -math.inf
    right: float = math.inf
    span: Span = FILE_START
    implied: bool = False
    """Whether it is only the bottom edge of a map."""


class Launcher(NamedTuple):
    point: Vec
    span: Span = FILE_START
    implied: bool = False
    """Whether the format always has one, so that it asks for no check."""


@dataclass(frozen=True, slots=True)
class Stars:
    thresholds: tuple[Fraction, ...]
    span: Span
    """The key and the list."""
    origin: Origin
    """The list alone. A threshold that the file does not hold as a number is missing from its values."""
    factors: tuple[Fraction, ...] = ()
    """What each number in the file is multiplied by, if it is."""


@dataclass(frozen=True, slots=True)
class Quirk:
    """Something that was read here but that a stricter loader may refuse or misread."""

    message: str
    cure: str
    span: Span


Region = tuple[float, float, float, float]
"""Left, top, right and bottom."""
ANYWHERE: Region = (-math.inf, -math.inf, math.inf, math.inf)


@dataclass(frozen=True, slots=True)
class Unread:
    """Something that could be solid, and that was not read or not understood."""

    message: str
    cure: str
    span: Span
    name: str | None = None
    objects: frozenset[str] = frozenset()
    """The names of the objects that were read, and that it changes or is joined to."""
    objects_at: Span | None = None
    """The same, by where they are typed."""
    region: Region | None = ANYWHERE
    """Where any solid or force that it adds may be. None if it adds neither."""
    size_unknown: bool = False
    """Whether `region` is only where it is placed."""

    def changes(self, item: LevelObject) -> bool:
        return item.name in self.objects or bool(self.objects_at and self.objects_at.holds(item.origin.span))


@dataclass(frozen=True, slots=True)
class Notation:
    """How the file writes places, for what people are shown."""

    y_up: bool = False
    misreadings: tuple[str, ...] = ("halved", "doubled", "top-left", "bottom-left")
    """The ways in which this format's numbers are commonly misunderstood."""


@dataclass(frozen=True)
class Level:
    """A level as read from its file, with the settings that apply to it."""

    source: Source
    settings: Settings
    name: str | None
    ground: Ground | None
    objects: tuple[LevelObject, ...]
    stars: Stars | None = None
    joints: tuple[Joint, ...] = ()
    allow: frozenset[str] = frozenset()
    quirks: tuple[Quirk, ...] = ()
    unread: tuple[Unread, ...] = ()
    world: WorldBounds | None = None
    notation: Notation = field(default_factory=Notation)
    writer: Writer = field(default_factory=Writer, compare=False, repr=False)
    sources: Mapping[str, Source] = field(default_factory=dict, compare=False, repr=False)
    """Every file that it was read from, by path."""
    reopen: "Callable[[Mapping[str, Source]], Level] | None" = field(default=None, compare=False, repr=False)
    """Reads it again from other texts of those files."""
    launcher: Launcher | None = None
    shots: int | None = None
    shot_bonus: Fraction = Fraction(0)
    """The points for each shot that a win leaves unused."""
    open_question: str | None = None
    """What the author must answer before anything in it can be moved with confidence."""
    part: str | None = None
    """What tells it from the other levels of its file, if that can hold several."""

    @property
    def path(self) -> str:
        return self.source.path

    @cached_property
    def by_name(self) -> dict[str, LevelObject]:
        return {item.name: item for item in self.objects}

    def waives(self, rule: str, about: Iterable[LevelObject | Joint | None] = ()) -> bool:
        """Whether the config turns a rule off, or the level or one of these objects or joints allows it."""
        switched_off = self.settings.rules.get(rule, "on") is None
        return switched_off or rule in self.allow or any(each and rule in each.allow for each in about)

    def source_of(self, span: Span) -> Source:
        return self.sources[span.file] if span.file else self.source

    def line_of(self, span: Span) -> int:
        return self.source_of(span).position(span.start)[0]

    def key_values_at(self, span: Span) -> list[Span]:
        """Where the object that is typed at a span has what says which it is, where and how large."""
        values = self._origins[span].values if span in self._origins else {}
        spans = (values[key].span for key in ("id", "type", "x", "y", "angle", "w", "h", "r") if key in values)
        return [each for each in spans if each.file == span.file and each.start >= span.start]

    @cached_property
    def _origins(self) -> dict[Span, Origin]:
        return {item.origin.span: item.origin for item in self.objects}

    @cached_property
    def total_points(self) -> Fraction:
        return sum((item.points for item in self.objects), Fraction(0))

    @property
    def bonus_points(self) -> Fraction:
        """For the shots left over if the first one clears the board."""
        return self.shot_bonus * max((self.shots or 0) - 1, 0)

    @property
    def best_score(self) -> Fraction:
        return self.total_points + self.bonus_points

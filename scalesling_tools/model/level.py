"""A level in the native frame: x right, y down, centre anchors, degrees clockwise."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from scalesling_tools.model.moves import Move, UnwritableError
from scalesling_tools.model.objects import Joint, LevelObject
from scalesling_tools.model.recording import Recorded
from scalesling_tools.model.settings import Settings, WorldBounds
from scalesling_tools.model.shapes import Box, Vec
from scalesling_tools.model.source import FILE_START, Edit, Origin, Source, Span

FORMAT_VERSION = 2
GROUND_NAME = "ground"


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
    """The point that shots are fired from."""

    point: Vec
    span: Span = FILE_START
    implied: bool = False
    """Whether the format always has one, so that it asks for no check."""


@dataclass(frozen=True, slots=True)
class Stars:
    """A level's score thresholds, one for each star."""

    thresholds: tuple[Fraction, ...]
    span: Span
    """The key and the list."""
    origin: Origin
    """The list alone. A threshold that the file does not hold as a number is missing from its values."""
    factors: tuple[Fraction, ...] = ()
    """What each number in the file is multiplied by, if it is."""


@dataclass(frozen=True, slots=True)
class FormatNote:
    """A reader's note of something that it accepted, but that the game's loader may refuse or misread."""

    message: str
    cure: str
    span: Span
    about: str | None = None
    """The name of the one object that it is about."""


Region = tuple[float, float, float, float]
"""Left, top, right and bottom."""
ANYWHERE: Region = (-math.inf, -math.inf, math.inf, math.inf)


@dataclass(frozen=True, slots=True)
class UnreadNote:
    """A reader's note of something that could be solid, and that it could not read."""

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
    why: str = ""
    """The part of its message that others may share."""
    is_lost: bool = False
    """Whether the game is sure to lack a piece because of it."""
    skip_if: str = ""
    """When it would be right to `skip` it, as in "it holds nothing up". Empty if that never is."""

    def changes(self, item: LevelObject) -> bool:
        return item.name in self.objects or bool(self.objects_at and self.objects_at.holds(item.origin.span))


class SetupKind(Enum):
    """The kinds of setup mistake that a scene reader can note."""

    NO_COLLIDER = auto()
    MISMATCH = auto()
    IDLE_JOINT = auto()
    SILENT_HIT = auto()
    FLOOR = auto()
    """A floor that is loose or out of place. It is only ever named as the cause of a fall."""


@dataclass(frozen=True, slots=True)
class SetupNote(UnreadNote):
    """A reader's note of something that is set up wrongly in an editor. It may explain a fault nearby."""

    kind: SetupKind = SetupKind.NO_COLLIDER
    only_as_cause: bool = False
    """Whether it is often meant, and so worth saying only where something falls for it."""


@dataclass(frozen=True, slots=True)
class Notation:
    """How the file writes places, for what people are shown."""

    y_up: bool = False
    misreadings: tuple[str, ...] = ("halved", "doubled", "top-left", "bottom-left")
    """The ways in which this format's numbers are commonly misunderstood."""
    from_editor: bool = False
    """Whether an editor wrote the file, so that an object's values may be far apart in it."""
    dragged: bool | None = None
    """Whether this format's levels are placed with a mouse. None if they may be either dragged or typed."""


class Host(NamedTuple):
    """The scene that gives a level its floor."""

    path: str
    at: Vec | None = None
    """Where the level's root is put, in the editor's own axes. None leaves it where it is."""
    is_placed: bool = True
    """False if a script puts the level somewhere that was not read."""


class Damage(NamedTuple):
    """The speeds of impact at which a script destroys its body, and hurts it."""

    breaks_at: float | None
    hurt_at: float | None
    place: str
    """`FILE:LINE` of the script."""


class Writer:
    """Turns changes to a level into edits of its text, as the inverse of its reader. This one can make none."""

    adds_records = False

    def edits(
        self, level: "Level", moves: Mapping[int, Move], shifts: Mapping[int, tuple[Vec, Vec]], decimals: int
    ) -> list[Edit]:
        """The edits that move objects and their joints at once."""
        return self.move(level, moves, decimals) + self.move_joints(level, shifts, decimals)

    def move(self, level: "Level", moves: Mapping[int, Move], decimals: int) -> list[Edit]:
        """The edits that move objects.

        `moves` go by the objects' indices. A length is written to this many decimals.
        """
        raise UnwritableError("positions are never written in this format")

    def move_joints(self, level: "Level", shifts: Mapping[int, tuple[Vec, Vec]], decimals: int) -> list[Edit]:
        """The edits that shift both ends of each joint. None are needed where anchors are relative to their bodies."""
        return []

    def set_stars(self, level: "Level", thresholds: Sequence[int]) -> list[Edit]:
        raise UnwritableError("stars are never written in this format")

    def copy(self, level: "Level", item: LevelObject, new_id: str | None) -> list[Edit]:
        """The edits that add a copy of an object's record straight after it, without its ids."""
        raise UnwritableError("records are never added to a game's own format, only numbers changed")

    def add_like(self, level: "Level", item: LevelObject, move: Move, shape: Box, decimals: int) -> list[Edit]:
        """The edits that add a copy of a record, already moved and resized. It is for levels that cannot be re-read."""
        raise UnwritableError("records are never added to a game's own format, only numbers changed")

    def resize(self, level: "Level", item: LevelObject, key: str, length: float) -> list[Edit]:
        raise UnwritableError("sizes are never written in this format")

    def identities(self, item: LevelObject) -> list[str]:
        """The keys that a copy of an object leaves out."""
        return []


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
    format_notes: tuple[FormatNote, ...] = ()
    unread: tuple[UnreadNote, ...] = ()
    mistakes: tuple[SetupNote, ...] = ()
    world: WorldBounds | None = None
    notation: Notation = field(default_factory=Notation)
    writer: Writer = field(default_factory=Writer, compare=False, repr=False)
    sources: Mapping[str, Source] = field(default_factory=dict, compare=False, repr=False)
    """Every file that it was read from, by path."""
    reopen: "Callable[[Mapping[str, Source]], Level] | None" = field(default=None, compare=False, repr=False)
    """Reads it again from other texts of those files."""
    launcher: Launcher | None = None
    landmarks: Mapping[str, Vec] = field(default_factory=dict)
    """The places in it that are named as a sling is. They only suggest where shots start."""
    damage_of: Callable[[LevelObject], Damage | None] = field(default=lambda item: None, compare=False, repr=False)
    """Reads an object's script. That only ever proposes config."""
    shots: int | None = None
    shot_bonus: Fraction = Fraction(0)
    """The points for each shot that a win leaves unused."""
    open_question: str | None = None
    """What the author must answer before anything in it can be moved with confidence."""
    host: Host | None = None
    """The scene that it is put into, if it has no floor of its own."""
    is_interface: bool = False
    """Whether its scene is made as a menu is."""
    recorded: Recorded | None = field(default=None, repr=False)
    """If it was taken from the running game."""
    retries: Sequence[tuple[str, "Level"]] = field(default=(), repr=False)
    """The same level on the game's other openings, each with what was different, such as "after a restart"."""
    fragment: str | None = None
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
        return switched_off or rule in self.allow or any(holder and rule in holder.allow for holder in about)

    def source_of(self, span: Span) -> Source:
        return self.sources[span.file] if span.file else self.source

    def line_of(self, span: Span) -> int:
        return self.source_of(span).position(span.start)[0]

    def key_values_at(self, span: Span) -> list[Span]:
        """The spans of the id, type, position and size of the object that is typed at a span."""
        values = self._origins[span].values if span in self._origins else {}
        spans = (values[key].span for key in ("id", "type", "x", "y", "angle", "w", "h", "r") if key in values)
        return [
            other
            for other in spans
            if other.file == span.file and (other.start >= span.start or self.notation.from_editor)
        ]

    def is_shared_at(self, span: Span) -> bool:
        return span in self._origins and self._origins[span].is_shared

    def stars_for(self, score: Fraction | float) -> int:
        """How many stars a score earns."""
        return sum(score >= threshold for threshold in self.stars.thresholds) if self.stars else 0

    def x_span_at(self, span: Span) -> Span:
        """Where the object that is typed at a span has its x."""
        return (span in self._origins and self._origins[span].x_span) or span

    @cached_property
    def _origins(self) -> dict[Span, Origin]:
        return {item.origin.span: item.origin for item in self.objects}

    @cached_property
    def total_points(self) -> Fraction:
        return sum((item.points for item in self.objects), Fraction(0))

    @property
    def bonus_points(self) -> Fraction:
        """The points for the shots that are left if the first one clears the board."""
        return self.shot_bonus * max((self.shots or 0) - 1, 0)

    @property
    def best_score(self) -> Fraction:
        return self.total_points + self.bonus_points

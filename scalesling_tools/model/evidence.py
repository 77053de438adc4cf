"""The typed data that a rule attaches to a finding, for pictures, baselines and fixes."""

from collections.abc import Mapping
from dataclasses import dataclass

from scalesling_tools.model.shapes import Vec


@dataclass(frozen=True, slots=True)
class Remark:
    """A finding about the file, and not about an object."""

    subject: str | None = None
    """The name of the piece that it is about, if it has one."""
    unread: int | None = None
    """Its place in the level's list of what was not read, if it is one of those."""
    project_cause: str = ""
    """A cause that is the same in every level that has it, such as a file that the project lacks."""


@dataclass(frozen=True, slots=True)
class Intersection:
    """The finding's two objects lie in each other."""

    depth: float
    is_duplicate: bool = False
    """Whether they are identical, and in one place."""


@dataclass(frozen=True, slots=True)
class Hover:
    """The object hangs in the air."""

    gap: float | None
    """None where nothing lies below."""
    behind_overlap: bool = False
    """Whether its structure has an overlap too."""


@dataclass(frozen=True, slots=True)
class Overhang:
    """The object's centre of mass lies beyond its support."""

    length: float
    centre: Vec
    """The centre of mass of the object and of what it alone carries."""
    base: tuple[float, float, float]
    """The left, right and y of what it bears on."""
    towards_right: bool
    behind_overlap: bool = False


@dataclass(frozen=True, slots=True)
class Movement:
    """What the simulation showed. Objects go by their identities."""

    chaotic: bool
    """Whether several things tumbled, so that the measure and the objects change with any small difference."""
    tumbled: frozenset[str]
    ended_away: Mapping[str, float]
    """The finding's objects that ended past the limit, with their drifts."""
    harmless_drop: float
    """The furthest that landing across small gaps could take anything."""
    peak: float | None = None
    """How far the worst object got, if the finding is about distance."""
    lists_all: bool = True
    """Whether the finding names every object that moved, and not just the worst."""
    is_slight: bool = False
    """Whether the level only settles, and nothing moves as far as half a block."""


@dataclass(frozen=True, slots=True)
class EngineMovement:
    """A sound level moved in the game's engine."""

    substeps: int | None
    """The fewest under which it stands, if any that were tried do."""


Evidence = Remark | Intersection | Hover | Overhang | Movement | EngineMovement

"""A finding: one reported problem, with its place and its cure."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from scalesling_tools.model.evidence import Evidence
from scalesling_tools.model.moves import Move
from scalesling_tools.model.source import Excerpt, Span

Datum = float | str | list[int] | Mapping[str, object] | None

# The rules whose waivers a measurement knows. Statics holds two objects in place if they may overlap, and an object
# that may drift is meant to move.
OVERLAP, DRIFT = "overlap", "drift"


class Severity(StrEnum):
    """An error fails the run; a warning fails it only under `--strict`."""

    ERROR = "error"
    WARNING = "warning"


class Offer(StrEnum):
    """An option of `fix` that a cure may name, in the words that it uses."""

    SETTLE = "`scalesling fix --settle` puts it at rest"
    LOWER = "`scalesling fix --lower` closes the gaps"


@dataclass(frozen=True, slots=True)
class SharedCause:
    """One message for several findings, for output that people read."""

    message: str
    cure: str
    at: Span | None = None
    """The line that it is about, if that need not be the first finding's."""
    spans_levels: bool = False
    """Whether it is in the game's code, and so the same in every level that has it."""


@dataclass(frozen=True, slots=True)
class Fix:
    """A repair that was planned for a finding's level, and that cures the finding."""

    option: Offer | None
    """What `fix` needs for it. None if plain `fix` makes it."""
    moves: Mapping[str, Move]
    """By the objects' names."""
    cure_by_hand: str


class Place(NamedTuple):
    """A line and column of a file, with the text to show there."""

    path: str
    line: int
    column: int
    excerpt: Excerpt


@dataclass(frozen=True, slots=True)
class Finding:
    """One fault, where it is typed, and what to do about it. Lines and columns count from 1."""

    rule: str
    severity: Severity
    message: str
    cure: str
    line: int
    column: int
    objects: tuple[str, ...]
    data: Mapping[str, Datum]
    path: str
    """The file that it is in, which may be one that the level draws on."""
    end_line: int
    end_column: int
    """The column just after the last one."""
    excerpt: Excerpt = field(repr=False)
    shared_cause: SharedCause | None = field(default=None, repr=False)
    shared_place: "Place | None" = field(default=None, repr=False)
    """Where the shared cause is shown."""
    home: "Place | None" = field(default=None, repr=False)
    """Its first object's line in a prefab or sub-scene, if that places all of its objects."""
    identities: tuple[str, ...] = field(default=(), repr=False)
    """For each object, a name that survives lines moving and other objects being inserted."""
    measure: float | None = field(default=None, repr=False)
    """How bad it is: larger is worse."""
    evidence: Evidence | None = field(default=None, repr=False)
    offer: Offer | None = field(default=None, repr=False)
    """The option of `fix` that its rule expects to cure it. It is named only once that has been tried."""
    fix: Fix | None = field(default=None, repr=False)
    is_shared: bool = field(default=False, repr=False)
    """Whether other levels that have this rule's finding at this place have it for the same reason."""
    is_echo: bool = field(default=False, repr=False)
    """Whether it tells people nothing that another finding does not."""
    tells_outcome: bool = field(default=False, repr=False)
    """Whether its message says that the level settles or collapses."""
    not_fixed: str | None = None
    """Why `fix` left it alone."""

    @property
    def fixable(self) -> bool:
        """Whether plain `fix` has a repair for it."""
        return bool(self.fix and not self.fix.option)

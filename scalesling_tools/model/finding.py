"""What a check has to say about a level."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from scalesling_tools.model.source import Excerpt

Datum = float | list[int] | Mapping[str, object] | None

# Every name that `allow` and `rules` accept, with causes before their effects: findings sort by it.
RULE_NAMES = (
    "invalid-level",
    "not-checked",
    "nonstandard-file",
    "body-mismatch",
    "overlap",
    "floating",
    "unsupported",
    "joint-overload",
    "drift",
    "not-at-rest",
    "fragile",
    "mass-ratio",
    "tunnelling",
    "stars-unreachable",
    "stars-stale",
)
STAR_RULES = ("stars-unreachable", "stars-stale")
# These give one finding a level, which lists whatever moved.
LEVEL_WIDE_RULES = ("drift", "not-at-rest")
# Waiving these would turn a level that was never checked into a pass.
UNWAIVABLE = ("invalid-level", "not-checked")


class Severity(StrEnum):
    """An error fails the run; a warning fails it only under `--strict`."""

    ERROR = "error"
    WARNING = "warning"


@dataclass(frozen=True, slots=True)
class SharedCause:
    """One message for several findings, for output that people read."""

    message: str
    cure: str


@dataclass(frozen=True, slots=True)
class Movement:
    """What the simulation showed, for a finding that comes from it. Objects go by their identities."""

    collapsed: bool
    """Whether several things tumbled, so that the measure and the objects change with any small difference."""
    tumbled: frozenset[str]
    ended_away: Mapping[str, float]
    """The finding's objects that ended past the limit, with their drifts."""
    harmless_drop: float
    """The furthest that landing across small gaps could take anything."""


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
    excerpt: Excerpt = field(repr=False)
    shared_cause: SharedCause | None = field(default=None, repr=False)
    identities: tuple[str, ...] = field(default=(), repr=False)
    """For each object, a name that survives lines moving and other objects being inserted."""
    measure: float | None = field(default=None, repr=False)
    """How bad it is: larger is worse."""
    movement: Movement | None = field(default=None, repr=False)
    fixable: bool = False
    """Whether `fix` has a repair for it."""
    not_fixed: str | None = None
    """Why `fix` left it alone."""

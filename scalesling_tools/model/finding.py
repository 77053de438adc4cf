"""What a check has to say about a level."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from scalesling_tools.model.source import Excerpt

Datum = float | list[int] | None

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

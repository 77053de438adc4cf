"""Defines a rule, and the faults that a rule reports."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum, auto
from typing import TypeVar

from scalesling_tools.model.evidence import Evidence, Overhang
from scalesling_tools.model.finding import Datum, Finding, Offer, Place, Severity, SharedCause
from scalesling_tools.model.level import Level, SetupKind
from scalesling_tools.model.objects import Joint, LevelObject
from scalesling_tools.model.source import Source, Span
from scalesling_tools.physics.inspection.inspection import Inspection

T = TypeVar("T")
K = TypeVar("K")


class Family(StrEnum):
    """The rules that a command runs."""

    ALL = "check"
    OVERLAPS = "overlaps"
    SUPPORTS = "supports"
    SETTLE = "settle"
    STARS = "stars"
    BODIES = "bodies"
    SOLVE = "solve"


class Concern(Enum):
    """What a rule is about."""

    CHECKING = auto()
    """The level was not checked. That cannot be waived, or it would look like a pass."""
    FILE = auto()
    PLACEMENT = auto()
    """Where things are typed, as geometry judges it."""
    SUPPORT = auto()
    """What holds them up, as statics judges it."""
    MOVEMENT = auto()
    """What the simulation shows. Such a rule gives one finding a level, which lists whatever moved."""
    DAMAGE = auto()
    """What the simulation shows too, with a finding for each object."""
    ENGINE = auto()
    """What the game's own engine shows, in one finding a level."""
    MARGIN = auto()
    GAME = auto()


class Remedy(Enum):
    """Which of the repairs of `fix` cures a rule's findings."""

    PARTING = auto()
    POST = auto()
    LOWERING = auto()
    STARS = auto()


@dataclass(frozen=True, slots=True)
class Fault:
    """What a rule's check returns. It becomes a Finding once it has a rule name and a severity."""

    span: Span
    message: str = ""
    cure: str = ""
    objects: tuple[str, ...] = ()
    data: Mapping[str, Datum] = field(default_factory=dict)
    shared_cause: SharedCause | None = None
    measure: float | None = None
    evidence: Evidence | None = None
    harmless: bool = False
    """At most a warning, whatever the rule's severity."""
    loses_a_piece: bool = False
    """An error, unless the config gives the rule a severity."""
    offer: Offer | None = None
    tells_outcome: bool = False
    also_about: tuple[LevelObject | Joint, ...] = ()
    """What may waive it, besides its objects."""


def fault_of(item: LevelObject) -> Fault:
    return Fault(item.origin.span, objects=(item.name,))


def bodies_in(inspection: Inspection, faults: Iterable[Fault]) -> list[int]:
    """Return the body of each fault's first object."""
    return [inspection.layout.index_of[fault.objects[0]] for fault in faults]


def grouped(things: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups: dict[K, list[T]] = {}
    for thing in things:
        groups.setdefault(key(thing), []).append(thing)
    return groups


Check = Callable[[Inspection], Iterable[Fault]]


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    """A named check, with its default severity, its manual entry and the commands that run it."""

    name: str
    severity: Severity
    manual: str
    """Markdown: a one-line summary, then the sections that `explain` prints."""
    concern: Concern
    check: Check = lambda inspection: ()
    families: tuple[Family, ...] = ()
    """The commands that run it, besides `check`."""
    partial_checks: Mapping[Family, Check] = field(default_factory=dict)
    """For a command that reports only some of its findings."""
    combine: Callable[[Inspection, Sequence[Fault]], Iterable[Fault]] = lambda inspection, faults: faults
    """Words the faults that the verdict has kept: as one finding, or as several that share a message."""
    remedy: Remedy | None = None
    implies_motion: bool = False
    """Whether its findings mean that something moves as the level opens."""
    settling_cures: bool = False
    """Whether its one finding is where `fix --settle` says why it left a structure as it was."""
    mistake: SetupKind | None = None
    """The kind of mistake in an editor that it reports."""
    recordable: bool = True
    """Whether a baseline may excuse its findings."""
    improves_on: "Rule | None" = None
    """A rule whose entry in a baseline excuses this one too."""

    @property
    def summary(self) -> str:
        return self.manual.partition("\n")[0]

    @property
    def level_wide(self) -> bool:
        return self.concern in (Concern.MOVEMENT, Concern.ENGINE)

    def runs_in(self, family: Family) -> bool:
        return family is Family.ALL or family in self.families or family in self.partial_checks

    def finding_in(self, level: Level, fault: Fault) -> Finding:
        source, shared, values = level.source_of(fault.span), fault.shared_cause, level.key_values_at(fault.span)
        if isinstance(fault.evidence, Overhang):
            fault = replace(fault, span=level.x_span_at(fault.span))
        found = self.finding(fault, source, level.settings.rules.get(self.name), values)
        found = replace(found, is_shared=level.is_shared_at(fault.span) or bool(shared and shared.spans_levels))
        homes = [level.by_name[name].origin.home for name in fault.objects if name in level.by_name]
        if homes and (home := homes[0]) and all(other and other.file == home.file for other in homes):
            found = replace(found, home=_place_in(level, home))
        return replace(found, shared_place=_place_in(level, shared.at)) if shared and shared.at else found

    def finding(
        self, fault: Fault, source: Source, severity: Severity | None = None, values: Sequence[Span] = ()
    ) -> Finding:
        (line, column), (end_line, end_column) = source.position(fault.span.start), source.position(fault.span.end)
        usual = Severity.ERROR if fault.loses_a_piece else self.severity
        return Finding(
            rule=self.name,
            severity=Severity.WARNING if fault.harmless else severity or usual,
            message=fault.message,
            cure=fault.cure,
            offer=fault.offer,
            tells_outcome=fault.tells_outcome,
            line=line,
            column=column,
            objects=fault.objects,
            data=fault.data,
            path=source.path,
            end_line=end_line,
            end_column=end_column,
            excerpt=source.excerpt(fault.span, values),
            shared_cause=fault.shared_cause,
            measure=fault.measure,
            evidence=fault.evidence,
        )


def _place_in(level: Level, span: Span) -> Place:
    source = level.source_of(span)
    return Place(source.path, *source.position(span.start), source.excerpt(span, level.key_values_at(span)))

"""The result of checking one level. It holds no level, so it is cheap to keep and to send between processes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Flag, StrEnum, auto
from typing import NamedTuple

from scalesling_tools.model.evidence import EngineMovement
from scalesling_tools.model.finding import Datum, Finding, Severity
from scalesling_tools.model.play import Solution
from scalesling_tools.model.shapes import Shape


class Outcome(StrEnum):
    """What happens to a level as it opens, from the best to the worst."""

    STANDS = "stands"
    SETTLES = "settles"
    COLLAPSES = "collapses"


class Leniency(Flag):
    """The ways in which a level that fails could pass without any edit by hand."""

    FIX_SETTLE = auto()
    PLAYABLE = auto()
    """It was dragged in an editor, and only settles."""
    ANY_DROP = auto()


NO_LENIENCY = Leniency(0)
SECOND_COPY = "is a second copy of the project, inside the first, so all of it is left out"


class OverlapRow(NamedTuple):
    first: str
    second: str
    depth: float
    verdict: str


class SupportRow(NamedTuple):
    object: str
    type: str
    rests_on: tuple[str, ...]
    drop: float | None
    verdict: str


class DriftRow(NamedTuple):
    object: str
    type: str
    drift: float
    turn: float
    motion: str
    peak: float | None
    """How far it got, if it came back."""


class PointsRow(NamedTuple):
    type: str
    objects: int
    points: float


class StarRow(NamedTuple):
    star: int
    threshold: float | None
    expected: int | None


class BodyRow(NamedTuple):
    """An object as the physics space holds it."""

    id: str
    type: str
    x: float
    y: float
    angle: float
    shape: Shape
    static: bool
    sensor: bool
    mass: float | None
    bounds: tuple[float, float, float, float]
    held: bool = False


@dataclass(frozen=True, slots=True)
class Tables:
    """Measurements in full, for the command that asks for them."""

    overlaps: tuple[OverlapRow, ...] | None = None
    supports: tuple[SupportRow, ...] | None = None
    settling: tuple[DriftRow, ...] | None = None
    points: tuple[PointsRow, ...] | None = None
    stars: tuple[StarRow, ...] | None = None
    bodies: tuple[BodyRow, ...] | None = None


class EngineResult(NamedTuple):
    """What the game's own engine made of a level."""

    name: str
    version: str
    max_drift: float
    peak_drift: float
    drift: Mapping[str, float]


class Change(NamedTuple):
    """One thing that `fix` did."""

    kind: str
    line: int
    message: str
    objects: tuple[str, ...]
    data: Mapping[str, Datum]
    path: str = ""
    """The file that was changed, if that is not the level's own."""


@dataclass(frozen=True, slots=True)
class Fixes:
    """What `fix` changed in one level, and what it declined to change."""

    changes: tuple[Change, ...] = ()
    drift_before: float | None = None
    drift_after: float | None = None
    written: bool = False
    diff: str | None = None
    declined: tuple[Change, ...] = ()
    """What `fix --settle` left as it was, where no finding says why."""


@dataclass(frozen=True, slots=True)
class Report:
    """One level's findings, causes first, and its measurements. A measure that was not taken is None."""

    path: str
    name: str | None
    findings: tuple[Finding, ...]
    unit: str | None = None
    ground: float | None = None
    outcome: Outcome | None = None
    max_drift: float | None = None
    peak_drift: float | None = None
    simulated_seconds: float | None = None
    cut_short: bool = False
    """Whether a quick run stopped early for some object."""
    drift: Mapping[str, float] | None = None
    motion: Mapping[str, str] | None = None
    engine: EngineResult | None = None
    total_points: float | None = None
    tilt_margin: float | None = None
    tilt_object: str | None = None
    confirmed_in: str | None = None
    """`box2d` or `model`, if a marginal collapse was run again."""
    hint: str | None = None
    """A wrong setting that would explain most of the findings."""
    read_whole: bool = True
    passes_with: Leniency = NO_LENIENCY
    held: Mapping[str, str] = field(default_factory=dict)
    """The bodies that were held still, each with the reason."""
    passed_over: str | None = field(default=None, repr=False)
    """Why its file was not taken as a level. It then has nothing else to say."""
    of_project: bool = field(default=False, repr=False)
    """Whether its one finding is a fault of the whole project."""
    from_game: bool = field(default=False, repr=False)
    """Whether it comes of running the game, where one line may make the bodies of many levels."""
    from_editor: bool = field(default=False, repr=False)
    """Whether it is a scene, which an author often makes by copying another."""
    way_in: Mapping[str, object] | None = field(default=None, repr=False)
    """The keys of `run` that were found by trying the game."""
    only_opening: bool = False
    """Whether it is whatever level the game opens with, and no other was entered."""
    baselined: int = 0
    """How many findings a baseline took away."""
    fixes: Fixes | None = None
    solution: Solution | None = None
    file_names: Mapping[str, str] = field(default_factory=dict, repr=False)
    """What the file calls each object that programs know by another name."""
    tables: Tables = field(default_factory=Tables, repr=False)
    fragment: str | None = field(default=None, repr=False)
    """What tells it from the other levels of its file, if that can hold several."""

    @property
    def address(self) -> str:
        return self.path if self.fragment is None else f"{self.path}#{self.fragment}"

    def called(self, name: str | None) -> str:
        return self.file_names.get(name or "", name or "")

    @property
    def failing_engine(self) -> EngineResult | None:
        """The engine's run, if a finding is about that. It is then the one to show first."""
        return self.engine if any(isinstance(finding.evidence, EngineMovement) for finding in self.findings) else None

    @property
    def offers_a_fix(self) -> bool:
        return Leniency.FIX_SETTLE in self.passes_with or any(finding.fix for finding in self.findings)

    @property
    def has_no_problems(self) -> bool:
        """Whether it was judged whole and nothing is wrong, which is more than having no findings."""
        return self.read_whole and not (self.findings or self.baselined or self.outcome is Outcome.COLLAPSES)

    @property
    def ok(self) -> bool:
        """True if no finding is an error."""
        return all(finding.severity is not Severity.ERROR for finding in self.findings)

"""The shape of the JSON report, from which its schema is made. A key that version 1 did not require is optional."""

from collections.abc import Mapping, Sequence
from typing import Literal, NotRequired

from typing_extensions import TypedDict  # pydantic refuses the standard one before Python 3.12.

from scalesling_tools.model.finding import Severity
from scalesling_tools.model.report import Outcome


class DataJson(TypedDict, total=False):
    depth: float
    overhang: float
    gap: float | None
    drift: float
    peak_drift: float
    speed: float
    tilt_margin: float
    ratio: float
    thickness: float
    force: float
    torque: float
    runs: int
    falls: int
    distance: float
    shortfall: float
    substeps: int | None
    orders_tried: int
    orders_standing: int
    expected: Sequence[float] | Mapping[str, object] | None
    actual: Mapping[str, object] | None


class FindingJson(TypedDict):
    rule: str
    severity: Severity
    message: str
    line: int
    column: int
    objects: Sequence[str]
    data: DataJson
    cure: NotRequired[str | None]
    fixable: NotRequired[bool]
    not_fixed: NotRequired[str | None]
    path: NotRequired[str]


class ShapeJson(TypedDict, total=False):
    w: float
    h: float
    r: float
    vertices: Sequence[tuple[float, float]]
    shape: str
    edges: Sequence[tuple[float, float]]
    parts: Sequence[Mapping[str, object]]


class BodyJson(ShapeJson):
    id: str
    type: str
    x: float
    y: float
    angle: float
    static: bool
    mass: float | None
    sensor: NotRequired[bool]
    held: NotRequired[bool]
    bbox: NotRequired[tuple[float, float, float, float]]


class OverlapJson(TypedDict):
    first: str
    second: str
    depth: float
    verdict: str


class SupportJson(TypedDict):
    object: str
    type: str
    rests_on: Sequence[str]
    drop: float | None
    verdict: str


class StarJson(TypedDict):
    star: int
    threshold: float | None
    expected: float | None


class ChangeJson(TypedDict):
    kind: str
    line: int
    message: str
    objects: Sequence[str]
    data: Mapping[str, object]
    path: NotRequired[str]


class FixesJson(TypedDict):
    changes: Sequence[ChangeJson]
    drift_before: float | None
    drift_after: float | None
    written: bool
    diff: str | None


class EngineJson(TypedDict):
    name: str
    version: str
    max_drift: float
    peak_drift: float
    drift: Mapping[str, float]


class ShotJson(TypedDict):
    angle: float
    speed: float


DragJson = TypedDict("DragJson", {"from": Sequence[float], "to": Sequence[float]})


class DifficultyJson(TypedDict):
    wins: int
    attempts: int
    low: float
    high: float


class SolutionJson(TypedDict):
    won: bool
    shots: Sequence[ShotJson]
    score: float
    stars: int
    robustness: float | None
    simulations: int
    fewest_shots: int | None
    targets_left: Sequence[str]
    untouched: Sequence[str]
    played_in: Literal["game", "model"]
    drags: NotRequired[Sequence[DragJson]]
    difficulty: NotRequired[DifficultyJson]


class DifferenceJson(TypedDict):
    kind: Literal["added", "removed", "moved", "changed"]
    object: str
    detail: str


class SavedWinJson(TypedDict):
    won: bool
    stars: int
    score: float


class LevelJson(TypedDict):
    path: str
    name: str | None
    max_drift: float | None
    drift: Mapping[str, float] | None
    total_points: float | None
    tilt_margin: float | None
    findings: Sequence[FindingJson]
    unit: NotRequired[str | None]
    outcome: NotRequired[Outcome | None]
    peak_drift: NotRequired[float | None]
    simulated_seconds: NotRequired[float | None]
    quick: NotRequired[bool]
    only_opening: NotRequired[bool]
    confirmed_in: NotRequired[str]
    engine: NotRequired[EngineJson | None]
    tilt_object: NotRequired[str | None]
    hint: NotRequired[str | None]
    baselined: NotRequired[int]
    held: NotRequired[Sequence[str]]
    motion: NotRequired[Mapping[str, str] | None]
    overlaps: NotRequired[Sequence[OverlapJson]]
    supports: NotRequired[Sequence[SupportJson]]
    stars: NotRequired[Sequence[StarJson]]
    fixes: NotRequired[FixesJson]
    solution: NotRequired[SolutionJson]
    ground: NotRequired[float | None]
    bodies: NotRequired[Sequence[BodyJson] | None]
    changes: NotRequired[Sequence[DifferenceJson]]
    before: NotRequired["LevelJson | None"]
    removed: NotRequired[bool]
    saved_win: NotRequired[SavedWinJson | None]


class PassedOverJson(TypedDict):
    path: str
    reason: str


class ReportJson(TypedDict):
    version: Literal[1]
    levels: Sequence[LevelJson]
    passed_over: NotRequired[Sequence[PassedOverJson]]

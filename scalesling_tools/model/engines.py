"""The game engines in which a level can be settled too: what each is like, and how a game steps it."""

from dataclasses import dataclass
from typing import NamedTuple

MOST_SUBSTEPS = 64


@dataclass(frozen=True, slots=True)
class EngineKind:
    """What one game engine is called on npm, the units that it uses, and the features that it lacks."""

    adapter: str
    """Its module in `simulation/engines/`. One that ends in `.mjs` runs under Node."""
    npm_names: tuple[str, ...] = ()
    in_metres: bool = False
    """False if it works in pixels."""
    most_corners: int | None = None
    """The most that one of its polygons may have."""
    lacks: tuple[str, ...] = ()
    """What its adapter has only a stand-in for. The rule `engine-stand-in` has the words for each."""


_PLANCK_LACKS = ("spring", "slider", "motor", "turn limits")
_MATTER_LACKS = (*_PLANCK_LACKS, "rope", "weld", "edges", "part friction", "angular drag")
ENGINES = {
    "matter": EngineKind("matter.mjs", ("matter-js",), lacks=_MATTER_LACKS),
    "phaser": EngineKind("phaser.mjs", ("phaser",), lacks=_MATTER_LACKS),
    "planck": EngineKind("planck.mjs", ("planck", "planck-js"), in_metres=True, most_corners=8, lacks=_PLANCK_LACKS),
    "chipmunk": EngineKind("chipmunk"),
    "box2d": EngineKind("box2d", in_metres=True, most_corners=8),
}


class Iterations(NamedTuple):
    velocity: int | None = None
    position: int | None = None
    constraint: int | None = None


@dataclass(frozen=True, slots=True)
class GameEngine:
    """The engine that the game runs on. None leaves a value to the engine's default."""

    name: str
    folder: str = "."
    """Where Node starts to look for its package."""
    step: float = 1 / 60
    substeps: int = 1
    iterations: Iterations = Iterations()  # noqa: RUF009 (it is immutable)
    sleeping: bool | None = None
    scale: float | None = None
    """How many lengths make a metre, for an engine that works in metres."""
    air_friction: float | None = None
    is_trusted: bool = False
    """Whether the caller asked for it. The code of one that only a config names is run confined."""

    @property
    def kind(self) -> EngineKind:
        return ENGINES[self.name]

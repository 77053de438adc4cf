"""The bodies and joints of a scene, in the form that the Godot and Unity readers both produce."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any, NamedTuple

from scalesling_tools.geometry.poses import Bounds, Pose
from scalesling_tools.model.level import ANYWHERE, Damage, Region, SetupKind, SetupNote, Stars, UnreadNote
from scalesling_tools.model.objects import Advice, Groove, JointType, Motor, Spring
from scalesling_tools.model.settings import Settings
from scalesling_tools.model.shapes import Shape, Vec
from scalesling_tools.model.source import Span, Typed
from scalesling_tools.readers.scenes.projects import AbsentError

NodePath = tuple[str, ...]


class Hold(Enum):
    """What a script does to a body as the level opens, in the words of the report."""

    ABSENT = "a script takes it out of the simulation as the level opens"
    FROZEN = "a script freezes it as the level opens"
    WEIGHTLESS = "a script takes its gravity away as the level opens"
    SLING = "it hangs on the sling's spring"
    STILL = "the game kept it still"
    STEERED = "a script or the player moves it"
    PARKED = "it waits for a script to place it"


class SpriteExtent(NamedTuple):
    """What the player sees of a body, in the body's own frame."""

    bounds: Bounds
    is_exact: bool
    """False for a picture, which may have a transparent margin."""


@dataclass(eq=False)
class SceneBody:
    """One body of a scene: its shape, its pose, where it is defined, and what its scripts do to it."""

    node: Any
    """Whatever the format's writer needs."""
    path: NodePath
    kinds: tuple[str, ...]
    """The names of its prefabs, its own first, and then of its groups or tag."""
    prefab: str | None
    span: Span
    pose: Pose
    shape: Shape
    values: dict[str, Any]
    """Its properties, by their keys in a native level."""
    layers: Hashable
    typed: Mapping[str, Typed] = field(default_factory=dict)
    """Its name and position as the editor's inspector shows them."""
    x_span: Span | None = None
    carrier: "SceneBody | None" = None
    """The nearest loose body among its ancestors."""
    shape_at_load: Shape | None = None
    shape_span: Span | None = None
    """The line that gives it its shape."""
    shape_id: Hashable = None
    """The same for bodies that share one shape."""
    drawing: SpriteExtent | None = None
    one_way: bool = False
    """Whether it is solid only from above."""
    hollow: bool = False
    is_hidden: bool = False
    is_shared: bool = False
    hold: Hold | None = None
    scripts: tuple[str, ...] = ()
    """The names of its scripts' classes."""
    is_steered: bool = False
    """Whether a script may hold or move it, for all that could be read."""
    is_mentioned: bool = False
    """Whether a script that freezes something, and it is not plain what, has this body's name or group in it."""

    is_frozen: bool = False
    """Whether it is a rigid body that the scene freezes, or makes kinematic."""
    is_released: bool = False
    """Whether a script may unfreeze it later."""
    home: Span | None = None
    """The line of a prefab or sub-scene that places it, if the level leaves that as it is."""

    @property
    def loose(self) -> bool:
        return not self.values["static"]


class SceneJoint(NamedTuple):
    """One joint of a scene, with the bodies at its two ends."""

    node: Any
    path: NodePath
    span: Span
    ends: tuple[SceneBody, SceneBody | None]
    type: JointType | None
    """None for a kind that is not modelled."""
    points: tuple[Vec, Vec] = ((0, 0), (0, 0))
    slack: float = 0
    strength: float | None = None
    why_not: str = ""
    """What is not modelled of it, if anything. A joint that has a type holds all the same."""
    collide: bool = False
    spring: Spring | None = None
    groove: Groove | None = None
    break_torque: float | None = None
    motor: Motor | None = None
    turn_limits: tuple[float, float] | None = None
    is_axis_lock: bool = False
    why_free: Advice | None = None
    why_not_span: Span | None = None
    """The line of what is not modelled, which may be in a prefab."""

    def seen_from_other_end(self) -> "SceneJoint":
        """The same joint, with its points and its sense of turning reversed. Its `ends` are the caller's to swap."""
        motor = self.motor and self.motor._replace(speed=-self.motor.speed)
        limits = self.turn_limits and (-self.turn_limits[1], -self.turn_limits[0])
        return self._replace(points=self.points[::-1], motor=motor, turn_limits=limits)


class EditorWords(NamedTuple):
    """The cures for mistakes that every editor allows, in this editor's terms."""

    make_static: str
    fill_shape: str
    fit_shape: str
    centre_mass: str = ""


@dataclass
class SceneContents:
    """Everything that a reader collected from one scene, including what it could not read."""

    settings: Settings
    pushes: Callable[[Any, Any], bool]
    """Takes the layers of two bodies, and says whether the second can push the first."""
    words: EditorWords
    bodies: list[SceneBody] = field(default_factory=list)
    joints: list[SceneJoint] = field(default_factory=list)
    is_recorded: bool = False
    """Whether the game was seen running, so that what it holds is known and nothing need be guessed."""
    points_of: Callable[[Any, str], Sequence[str]] = lambda node, name: ()
    """The number in a body's script property of some name, if it has one."""
    shots_in: Callable[[str], Sequence[str]] = lambda name: ()
    stars_in: Callable[[str], Stars | None] = lambda name: None
    damage_of: Callable[[Any], Damage | None] = lambda node: None
    landmarks: dict[str, Vec] = field(default_factory=dict)
    root_offset: Vec | None = None
    """The position of the scene's one root, if that is not the origin."""
    has_scripts: bool = False
    scripts_may_hold: bool = False
    """Whether any of its scripts freezes or places something, or could not be read."""
    unread: list[tuple[NodePath, UnreadNote, Sequence[Any]]] = field(default_factory=list)
    """Each with the path by which it can be skipped, and the nodes of the bodies that it changes. Mistakes too."""
    doubts: list[tuple[NodePath, str, Span, Bounds]] = field(default_factory=list)
    not_solid: list[tuple[NodePath, SetupNote]] = field(default_factory=list)
    """Shapes that do not collide. That is a mistake only if something is meant to stand on one."""

    def note(
        self, path: NodePath, what: str, span: Span, *nodes: Any, at: Vec | Region | None = None, may_skip: bool = True
    ) -> None:
        """Record something that was not read. `at` is its region, or a point if its size is unknown, or None."""
        name = "/".join(path)
        region = None if nodes else ANYWHERE
        if at:
            region = (*at, *at) if len(at) == 2 else at
        unread = UnreadNote(
            f"{name or 'the scene'} is not fully read: {what}",
            "change that if it is not needed, or look at this part in the game" if path else "",
            span,
            name or None,
            region=region,
            size_unknown=len(at or ()) == 2,
            why=what if path else "",
            skip_if="it holds nothing up" if path and may_skip else "",
        )
        self.unread.append((path, unread, nodes))

    def note_absent(self, path: NodePath, failure: AbsentError, span: Span, at: Vec | Region | None) -> None:
        """Record an instance of a scene or prefab that is missing from the project."""
        self.note(path, str(failure), span, at=at)
        lost = replace(
            self.unread.pop()[1],
            message=f"{'/'.join(path)} is missing from the level: {failure}",
            cure=failure.cure,
            is_lost=True,
            skip_if=failure.skip_if,
        )
        self.unread.append((path, lost, ()))

    def note_if_near(self, path: NodePath, what: str, span: Span, region: Bounds) -> None:
        """Record a doubt about a region. It is reported only if a loose body starts in that region."""
        self.doubts.append((path, what, span, region))

    def note_one_way(self, path: NodePath, span: Span, node: Any) -> None:
        self.note(path, "it is solid from one side only, which is modelled only for a level platform", span, node)

    def note_mistake(
        self, kind: SetupKind, path: NodePath, what: str, cure: str, span: Span, *nodes: Any, **more: Any
    ) -> None:
        name, more = "/".join(path), {"region": None, "why": what, **more}
        self.unread.append((path, SetupNote(f"{name} {what}", cure, span, name, kind=kind, **more), nodes))

    def note_not_solid(self, path: NodePath, why: str, cure: str, span: Span, region: Bounds | None) -> None:
        name = "/".join(path)
        if region:
            self.not_solid.append(
                (path, SetupNote(f"{name} {why}", cure, span, name, region=region, only_as_cause=True))
            )

    def take_in(self, host: "SceneContents") -> None:
        self.bodies += host.bodies
        self.joints += host.joints
        self.landmarks |= host.landmarks
        self.unread += host.unread
        self.doubts += host.doubts
        self.has_scripts |= host.has_scripts
        self.scripts_may_hold |= host.scripts_may_hold


def not_modelled(keys: Collection[str]) -> str:
    return f"its {' and '.join(f'`{key}`' for key in sorted(keys))} {'is' if len(keys) == 1 else 'are'} not modelled"

"""Reads a Unity project's 2D physics settings: its gravity, its materials and which layers collide."""

import math
import re
import struct
from collections.abc import Sequence
from functools import reduce
from itertools import product
from operator import or_
from typing import Any, NamedTuple

from scalesling_tools.config.fields.fields import SMALLEST_SIZE
from scalesling_tools.files.disk import bytes_of
from scalesling_tools.files.folders import UNITY_SETTINGS
from scalesling_tools.model.engines import GameEngine, Iterations
from scalesling_tools.model.settings import FrictionMix, Physics
from scalesling_tools.readers.scenes.projects import MissingError
from scalesling_tools.readers.unity.assets import UnityObject, UnityProject
from scalesling_tools.readers.unity.hierarchy import GameObject
from scalesling_tools.syntax.nodes import text_of

_GRAVITY, _FRICTION, _CONTACT_OFFSET = 9.81, 0.4, 0.01
# Each collider has the offset as its skin, and the solver lets the two sink by half of one.
_GAP_IN_OFFSETS = 1.5
_STEP, _SHORTEST_STEP, _LONGEST_STEP, _MOST_ITERATIONS = 0.02, 0.001, 0.1, 100
_ALL_LAYERS = 2**32 - 1
_COMBINE = (FrictionMix.AVERAGE, None, FrictionMix.PRODUCT, FrictionMix.MIN, FrictionMix.MAX)


class Layers(NamedTuple):
    """A collider's layer, and the masks of the project's matrix and of its own overrides."""

    layer: int
    matrix: int
    include: int
    exclude: int
    priority: int

    def decides(self, other: "Layers") -> list[tuple[int, bool]]:
        bit = 1 << other.layer
        return [(self.priority, not self.exclude & bit)] if (self.include | self.exclude) & bit else []


def collide(first: frozenset[Layers], second: frozenset[Layers]) -> bool:
    """Whether two colliders collide.

    An override outranks the matrix. Of two, the higher priority decides, and a tie goes to the one that excludes.
    """
    for own, other in product(first, second):
        decisions = own.decides(other) + other.decides(own)
        if (
            max(decisions, key=lambda entry: (entry[0], not entry[1]))[1]
            if decisions
            else own.matrix >> other.layer & 1
        ):
            return True
    return False


def _fixed_step(project: UnityProject) -> float:
    """Return the physics time step in seconds. Newer versions save it as a count of ticks."""
    text = bytes_of(project.root / UNITY_SETTINGS / "TimeManager.asset")
    step = _STEP
    if found := re.search(rb"Fixed Timestep: (\d*\.\d+)", text):
        step = float(found[1])
    elif found := re.search(rb"m_Count: (\d{1,12})\s+m_Rate:\s+m_Denominator: 1\s+m_Numerator: ([1-9]\d{0,12})", text):
        step = int(found[1]) / int(found[2])
    return min(max(step, _SHORTEST_STEP), _LONGEST_STEP)


class ProjectPhysics:
    """The 2D physics settings of one project."""

    def __init__(self, project: UnityProject) -> None:
        self._project, self._settings, self.unread = project, None, ""
        try:
            self._settings = project.settings("Physics2DSettings")
        except MissingError as failure:
            self.unread = str(failure)
        number = self._settings.number if self._settings else lambda _, default: default
        down = -number("m_Gravity.y", -_GRAVITY)
        if number("m_Gravity.x", 0):
            self.unread = "the project's gravity does not point straight down"
        self.pull = 0 if abs(down) < SMALLEST_SIZE else math.copysign(1, down)
        counts = (number(f"m_{kind}Iterations", usual) for kind, usual in (("Velocity", 8), ("Position", 3)))
        iterations = Iterations(*(min(max(int(count), 1), _MOST_ITERATIONS) for count in counts))
        self.rules = Physics(
            abs(down) if self.pull else _GRAVITY,
            FrictionMix.SQRT,
            ground_friction=_FRICTION,
            resting_gap=_GAP_IN_OFFSETS * abs(number("m_DefaultContactOffset", _CONTACT_OFFSET)),
            least_bounce_speed=number("m_BounceThreshold", number("m_VelocityThreshold", 1)),
            sleeps_below=(number("m_LinearSleepTolerance", 0.01), number("m_AngularSleepTolerance", 2)),
            built_on=GameEngine("box2d", step=_fixed_step(project), iterations=iterations, scale=1),
        )
        digits = text_of(self._settings.node("m_LayerCollisionMatrix")) if self._settings else ""
        is_given = re.fullmatch("[0-9a-fA-F]{256}", digits)
        self._matrix = struct.unpack("<32I", bytes.fromhex(digits)) if is_given else (_ALL_LAYERS,) * 32

    def surface_of(self, collider: UnityObject, rigid: UnityObject | None) -> dict[str, Any]:
        owners = (collider, "m_Material"), (rigid, "m_Material"), (self._settings, "m_DefaultMaterial")
        found = (self._project.asset(owner.reference(key)[0]) for owner, key in owners if owner)
        material = next(filter(None, found), None)
        if material is None:
            return {"friction": _FRICTION, "bounce": 0}
        return {
            "friction": abs(material.number("friction", _FRICTION)),
            "bounce": abs(material.number("bounciness")),
            "friction_mix": _COMBINE[int(material.number("m_FrictionCombine", 1)) % len(_COMBINE)],
        }

    def layers_of(self, node: GameObject, owners: Sequence[UnityObject]) -> Layers:
        layer = node.thing.bits("m_Layer") % 32
        include, exclude = (
            reduce(or_, (thing.bits(f"m_{key}Layers.m_Bits") for thing in owners)) for key in ("Include", "Exclude")
        )
        return Layers(layer, self._matrix[layer], include, exclude, owners[0].bits("m_LayerOverridePriority"))

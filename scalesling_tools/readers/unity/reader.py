"""A Unity scene as a level. No script is ever run."""

import math
import re
import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, cast

from scalesling_tools.fields.fields import SMALLEST_SIZE
from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.geometry.solids import place
from scalesling_tools.geometry.transforms import Affine
from scalesling_tools.model.level import ANYWHERE, Level, Region
from scalesling_tools.model.objects import JointType
from scalesling_tools.model.settings import FrictionMix, Physics, Profile, Settings
from scalesling_tools.model.shapes import Vec
from scalesling_tools.model.source import FILE_START, Source
from scalesling_tools.readers.format import LevelFile
from scalesling_tools.readers.scenes.assembly import SceneBody, SceneContents, SceneJoint, assemble
from scalesling_tools.readers.scenes.outlines import region_of, shape_of
from scalesling_tools.readers.scenes.projects import UNITY_SETTINGS, MissingError
from scalesling_tools.readers.unity.assets import Thing, UnityProject, id_in
from scalesling_tools.readers.unity.colliders import parts_of_collider
from scalesling_tools.readers.unity.hierarchy import GameObject, game_objects
from scalesling_tools.readers.unity.joints import joint_of
from scalesling_tools.readers.unity.writer import UnityWriter
from scalesling_tools.syntax.nodes import ReadError, text_of
from scalesling_tools.syntax.unity import parse_unity

_GRAVITY, _FRICTION, _CONTACT_OFFSET = 9.81, 0.4, 0.01
# Each collider has the offset as its skin, and the solver lets the two sink by half of one.
_GAP_IN_OFFSETS = 1.5
_FROZEN_PLACE, _FROZEN_TURN = 3, 4
_STARTS_ASLEEP = 2
_ALL_LAYERS = 2**32 - 1
_COMBINE = (FrictionMix.AVERAGE, None, FrictionMix.PRODUCT, FrictionMix.MIN, FrictionMix.MAX)
_PUSHING = ("AreaEffector2D", "BuoyancyEffector2D", "PointEffector2D", "SurfaceEffector2D", "ConstantForce2D")


def read(file: LevelFile) -> Level:
    if not parse_unity(file.source):
        raise ReadError("the scene holds no object", FILE_START)
    project, context = UnityProject(file.source, file.files), file.context()
    if not project.found:
        message = f"there is no {UNITY_SETTINGS} above this scene, so the engine's default settings are taken"
        context.note("project", message, "check the scene in its project", FILE_START)
    assembled = assemble(file, _Scene(project, file.source).contents, context, y_up=True)
    return replace(assembled.level, writer=UnityWriter(assembled))


def _collide(first: frozenset[tuple[int, int]], second: frozenset[tuple[int, int]]) -> bool:
    return any(mask >> other & 1 and others >> layer & 1 for layer, mask in first for other, others in second)


def _is_one_way(node: GameObject, collider: Thing) -> bool:
    effector = node.component("PlatformEffector2D") if collider.number("m_UsedByEffector") else None
    return bool(effector and effector.number("m_Enabled", 1) and effector.number("m_UseOneWay", 1))


def _place_of(node: GameObject) -> Vec | Region:
    """As much as is known of where an unread object acts."""
    with suppress(MissingError):
        colliders = (each for each in node.components if each.kind.endswith("Collider2D"))
        return (
            region_of([part for each in colliders for part in parts_of_collider(each, node.world)]) or node.world.origin
        )
    return ANYWHERE


class _Scene:
    def __init__(self, project: UnityProject, source: Source) -> None:
        self._project, self._source = project, source
        self.contents = SceneContents(Settings("units", Profile.PLAYABLE, stars=None, types={}), _collide)
        self._settings: Thing | None = None
        self._read_settings()
        self._objects = game_objects(project.things)
        self._bodies: dict[GameObject, SceneBody] = {}
        for why, name, (parent, scope), span, local in project.unexpanded:
            above = self._objects.get(scope[id_in(parent)]) if id_in(parent) in scope else None
            if not above or above.is_active:
                at = None
                with suppress(MissingError):
                    at = local and (above.world.point(local) if above else None if id_in(parent) else local)
                self.contents.note((*(above.path if above else ()), name), why, span, at=at)
        active = [each for each in self._objects.values() if each.is_active]
        roots = [each for each in active if not each.parent]
        if len(roots) == 1 and any(offset := roots[0].transform.pair(roots[0].position_key)):
            self.contents.root_offset = offset[0], -offset[1]
        placed = {component for each in self._objects.values() for component in each.components}
        for thing in project.things:
            if thing.kind.endswith("Collider2D") and not (thing.removed or thing in placed or project.unexpanded):
                self.contents.note((), f"a {thing.kind} belongs to no object that was read", thing.document.heading)

        colliders: dict[GameObject, list[tuple[GameObject, Thing]]] = {}
        for each in active:
            for collider in self._colliders_on(each):
                holder = next((node for node in (each, *each.ancestors()) if node.component("Rigidbody2D")), each)
                colliders.setdefault(holder, []).append((each, collider))
        # Parents first, since they carry their children.
        for holder in sorted(colliders, key=lambda each: (each.span_in(source), len(each.path))):
            self._guarded(holder, partial(self._body, holder, colliders[holder]))
        for body, holder in ((body, holder) for holder, body in self._bodies.items()):
            body.carrier = next(
                (outer for each in holder.ancestors() if (outer := self._bodies.get(each)) and outer.loose), None
            )
        for each in active:
            for component in each.components:
                if component.kind.endswith(("Joint2D", *_PUSHING)) and component.number("m_Enabled", 1):
                    self._guarded(each, partial(self._force, each, component))

    def _guarded(self, node: GameObject, read_it: Callable[[], None]) -> None:
        try:
            read_it()
        except MissingError as failure:
            self.contents.note(node.path, str(failure), node.span_in(self._source), node, at=_place_of(node))

    def _read_settings(self) -> None:
        try:
            self._settings = self._project.settings("Physics2DSettings")
        except MissingError as failure:
            self.contents.note((), str(failure), FILE_START)
        number = self._settings.number if self._settings else lambda _, default: default
        down = -number("m_Gravity.y", -_GRAVITY)
        if number("m_Gravity.x", 0):
            self.contents.note((), "the project's gravity does not point straight down", FILE_START)
        self._pull = 0 if abs(down) < SMALLEST_SIZE else math.copysign(1, down)
        physics = Physics(
            abs(down) if self._pull else _GRAVITY,
            FrictionMix.SQRT,
            ground_friction=_FRICTION,
            resting_gap=_GAP_IN_OFFSETS * abs(number("m_DefaultContactOffset", _CONTACT_OFFSET)),
            least_bounce_speed=number("m_BounceThreshold", number("m_VelocityThreshold", 1)),
            sleeps_below=(number("m_LinearSleepTolerance", 0.01), number("m_AngularSleepTolerance", 2)),
        )
        self.contents.settings = replace(self.contents.settings, physics=physics)
        digits = text_of(self._settings.node("m_LayerCollisionMatrix")) if self._settings else ""
        self._matrix = (
            struct.unpack("<32I", bytes.fromhex(digits))
            if re.fullmatch("[0-9a-fA-F]{256}", digits)
            else (_ALL_LAYERS,) * 32
        )

    def _colliders_on(self, node: GameObject) -> Iterator[Thing]:
        """A composite that has saved its outline stands for its members. A tile map's is saved nowhere else."""
        own = [each for each in node.components if each.kind.endswith("Collider2D") and each.number("m_Enabled", 1)]
        for collider in own:
            merged = collider.number("m_UsedByComposite") or collider.number("m_CompositeOperation")
            composites = (each.component("CompositeCollider2D") for each in (node, *node.ancestors()))
            composite = next(filter(None, composites), None) if merged else None
            saved = composite and any(composite.members("m_CompositePaths.m_Paths"))
            if not (saved or (composite or collider).number("m_IsTrigger")):
                yield collider

    def _body(self, holder: GameObject, colliders: Sequence[tuple[GameObject, Thing]]) -> None:
        rigid, span = holder.component("Rigidbody2D"), holder.span_in(self._source)
        if rigid and not rigid.number("m_Simulated", 1):
            return
        frozen = rigid.bits("m_Constraints") & 7 if rigid else 0
        static = not rigid or bool(rigid.number("m_BodyType", rigid.number("m_IsKinematic"))) or frozen == 7
        pose = holder.world.pose
        parts, surfaces, layers = [], [], set()
        for node, collider in colliders:
            try:
                own = parts_of_collider(collider, Affine.of(pose).inverse() @ node.world)
                surfaces.append(self._surface(collider, rigid))
            except MissingError as failure:
                self.contents.note(
                    node.path,
                    str(failure),
                    span,
                    holder,
                    at=ANYWHERE if collider.kind.startswith("Tilemap") else pose[:2],
                )
                continue
            if _is_one_way(node, collider):
                self.contents.note_one_way(node.path, span, holder)
            density = collider.number("m_Density", 1) if rigid and rigid.number("m_UseAutoMass") else 1
            friction = None if surfaces[-1]["friction"] == surfaces[0]["friction"] else surfaces[-1]["friction"]
            parts += [
                replace(part, density=None if density == 1 else max(density, SMALLEST_SIZE), friction=friction)
                for part in own
            ]
            layers.add(self._layers(node, [collider, *filter(None, [rigid])]))
        shape = shape_of(parts, not static)
        if shape is None:
            return
        values = surfaces[0] | {"static": static, "bounce": max(surface["bounce"] for surface in surfaces)}
        values |= self._motion(rigid, frozen) if rigid and not static else {}
        tag, prefabs = text_of(holder.thing.node("m_TagString")), holder.transform.prefabs
        body = self._bodies[holder] = SceneBody(
            node=holder,
            path=holder.path,
            kinds=(*prefabs, tag),
            prefab=prefabs[0] if prefabs and holder.transform.adopted_by else None,
            span=span,
            pose=pose,
            shape=shape,
            values=values,
            layers=frozenset(layers),
            scripted=holder.component("MonoBehaviour") is not None,
        )
        self.contents.bodies.append(body)
        if frozen & _FROZEN_PLACE == _FROZEN_PLACE and not static:
            centre = place(figure_of(shape), pose).centre
            self.contents.joints.append(
                SceneJoint(None, body.path, span, (body, None), JointType.HINGE, (centre, centre))
            )
        elif frozen & _FROZEN_PLACE and not static:
            self.contents.note(body.path, "a body that can move along only one axis is not modelled", span, holder)

    def _surface(self, collider: Thing, rigid: Thing | None) -> dict[str, Any]:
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

    def _layers(self, node: GameObject, owners: Sequence[Thing]) -> tuple[int, int]:
        layer = node.thing.bits("m_Layer") % 32
        mask = self._matrix[layer]
        for owner in owners:
            mask = (mask | owner.bits("m_IncludeLayers.m_Bits")) & ~owner.bits("m_ExcludeLayers.m_Bits")
        return layer, mask

    def _motion(self, rigid: Thing, frozen: int) -> dict[str, Any]:
        mass = {} if rigid.number("m_UseAutoMass") else {"mass": max(rigid.number("m_Mass", 1), SMALLEST_SIZE)}
        return mass | {
            "gravity_scale": self._pull * rigid.number("m_GravityScale", 1),
            "linear_drag": abs(rigid.number("m_LinearDamping", rigid.number("m_LinearDrag"))),
            "angular_drag": abs(rigid.number("m_AngularDamping", rigid.number("m_AngularDrag", 0.05))),
            "fixed_rotation": bool(frozen & _FROZEN_TURN or rigid.number("m_FixedAngle")),
            "asleep": rigid.number("m_SleepingMode") == _STARTS_ASLEEP,
        }

    def _force(self, node: GameObject, component: Thing) -> None:
        if component.kind in _PUSHING:
            raise MissingError(f"a {component.kind} is not modelled")
        rigid = component.linked("m_ConnectedRigidBody")
        other = next((each for each in self._objects.values() if rigid in each.components), None) if rigid else None
        own, far, span = self._bodies.get(node), self._bodies.get(other) if other else None, node.span_in(self._source)
        if (other and not other.is_active) or not (own or far) or own is far:
            return
        joint = joint_of(component, node, span, (own, far) if own else (cast(SceneBody, far), None), other)
        if not own:
            joint = joint._replace(points=joint.points[::-1])
        shapeless = [each.component("Rigidbody2D") for each in (node, other) if each and each not in self._bodies]
        if any(each and not each.number("m_BodyType") and each.bits("m_Constraints") & 3 != 3 for each in shapeless):
            joint = joint._replace(type=None, why_not="it joins a loose body that has no collider")
        self.contents.joints.append(joint)

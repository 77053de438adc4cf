"""A Unity scene as a level. No script is ever run."""

import math
import re
import struct
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce
from itertools import islice, product
from operator import or_
from pathlib import Path
from typing import Any, NamedTuple, cast

from scalesling_tools.fields.fields import SMALLEST_SIZE
from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.geometry.poses import Bounds
from scalesling_tools.geometry.solids import place
from scalesling_tools.geometry.transforms import Affine, transformed
from scalesling_tools.model.level import ANYWHERE, Level, MistakeKind, Region
from scalesling_tools.model.objects import JointType
from scalesling_tools.model.settings import FrictionMix, Physics, Profile, Settings
from scalesling_tools.model.shapes import Box, Edges, Part, Vec
from scalesling_tools.model.source import FILE_START, Source, Typed
from scalesling_tools.readers.format import LevelFile
from scalesling_tools.readers.scenes.assembly import assemble
from scalesling_tools.readers.scenes.contents import (
    Drawing,
    EditorWords,
    SceneBody,
    SceneContents,
    SceneJoint,
    not_modelled,
)
from scalesling_tools.readers.scenes.hosts import in_its_host
from scalesling_tools.readers.scenes.outlines import region_of, shape_of
from scalesling_tools.readers.scenes.projects import UNITY_SETTINGS, MissingError, as_fault_of_project
from scalesling_tools.readers.scenes.scripts import Script, effect_of
from scalesling_tools.readers.unity.assets import Thing, UnityProject, id_in
from scalesling_tools.readers.unity.colliders import parts_of_collider
from scalesling_tools.readers.unity.hierarchy import GameObject, game_objects
from scalesling_tools.readers.unity.joints import groove_through, joint_of
from scalesling_tools.readers.unity.properties import unread_keys
from scalesling_tools.readers.unity.scripts import SceneScripts
from scalesling_tools.readers.unity.survey import KIND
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


_WORDS = EditorWords(
    make_static="set the Body Type of its Rigidbody 2D to Static",
    fill_shape="give it a Box or Polygon Collider 2D in place of its Edge Collider 2D",
    fit_shape="resize the collider to fit, or tick its Auto Tiling",
)


class _Layers(NamedTuple):
    """A collider's layer, and the masks of the project's matrix and of its own overrides."""

    layer: int
    matrix: int
    include: int
    exclude: int
    priority: int

    def decides(self, other: "_Layers") -> list[tuple[int, bool]]:
        bit = 1 << other.layer
        return [(self.priority, not self.exclude & bit)] if (self.include | self.exclude) & bit else []


def read(file: LevelFile) -> Level:
    path, context = Path(file.source.path), file.context()
    if not parse_unity(file.source):
        raise ReadError("the scene holds no object", FILE_START)
    name = path.with_suffix("").as_posix().rpartition("Resources/")[2]
    survey = KIND.survey_around(path) if path.suffix.lower() == ".prefab" else None
    scene, host = in_its_host(
        file, survey, lambda source, at: _Scene(UnityProject(source, file.files), source, at), name
    )
    if not scene.project.found:
        message = f"there is no {UNITY_SETTINGS} above this scene, so the engine's default settings are taken"
        context.note("project", message, "check the scene in its project", FILE_START)
    assembled = assemble(file, scene.contents, context, True, host)
    return replace(assembled.level, writer=UnityWriter(assembled))


def _collide(first: frozenset[_Layers], second: frozenset[_Layers]) -> bool:
    """An override outranks the matrix. Of two, the higher priority decides, and a tie goes to the one that excludes."""
    for own, other in product(first, second):
        decisions = own.decides(other) + other.decides(own)
        if max(decisions, key=lambda each: (each[0], not each[1]))[1] if decisions else own.matrix >> other.layer & 1:
            return True
    return False


def _one_way_effector(node: GameObject, collider: Thing) -> Thing | None:
    effector = node.component("PlatformEffector2D") if collider.number("m_UsedByEffector") else None
    return effector if effector and effector.number("m_Enabled", 1) and effector.number("m_UseOneWay", 1) else None


def _region_of(node: GameObject, colliders: Iterable[Thing]) -> Bounds | None:
    sprite = node.component("SpriteRenderer")
    with suppress(MissingError):
        return region_of([part for each in colliders for part in parts_of_collider(each, node.world, sprite)])
    return None


def _place_of(node: GameObject) -> Vec | Region:
    """As much as is known of where an unread object acts."""
    with suppress(MissingError):
        return (
            _region_of(node, (each for each in node.components if each.kind.endswith("Collider2D")))
            or node.world.origin
        )
    return ANYWHERE


def _is_physical(component: Thing) -> bool:
    return component.kind.endswith(("2D", "Collider"))


def _drawing_of(node: GameObject) -> Drawing | None:
    """Only a sliced or tiled sprite has its size in the scene."""
    sprite = node.component("SpriteRenderer")
    if not (sprite and sprite.number("m_DrawMode") and sprite.number("m_Enabled", 1)):
        return None
    x, y = (abs(size) * scale / 2 for size, scale in zip(sprite.pair("m_Size"), node.world.scale, strict=True))
    return Drawing(Bounds(-x, -y, x, y), is_exact=True)


class _Scene:
    def __init__(self, project: UnityProject, source: Source, at: Vec | None) -> None:
        self.project, self._source = project, source
        self.contents = SceneContents(Settings("units", Profile.PLAYABLE, stars=None, types={}), _collide, _WORDS)
        self._settings: Thing | None = None
        with as_fault_of_project(project.disk):
            self._read_settings()
        self._objects = game_objects(project.things)
        # Most of a scene is its interface and its scenery.
        solid = [each for each in self._objects.values() if any(map(_is_physical, each.components))]
        active = [each for each in solid if each.is_active]
        if (
            len(roots := [*islice((each for each in self._objects.values() if not each.parent and each.is_active), 2)])
            == 1
        ):
            roots[0].placed_at, (x, y) = at, roots[0].transform.pair(roots[0].position_key)
            self.contents.root_offset = (x, -y) if x or y else None
        self._scripts = SceneScripts(list(self._objects.values()), project)
        self.placement, self.contents.has_scripts = self._scripts.placement, bool(self._scripts.on)
        self._bodies: dict[GameObject, SceneBody] = {}
        for why, name, (parent, scope), span, local in project.unexpanded:
            above = self._objects.get(scope[id_in(parent)]) if id_in(parent) in scope else None
            if not above or (
                above.is_active and not any(each.component("Canvas") for each in (above, *above.ancestors()))
            ):
                point = None
                with suppress(MissingError):
                    point = local and (above.world.point(local) if above else None if id_in(parent) else local)
                self.contents.note((*(above.path if above else ()), name), why, span, at=point)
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
        for each in solid:
            with suppress(MissingError):
                self._note_not_solid(each, each in colliders)

    def scripts(self) -> Iterator[tuple[Thing, Script]]:
        return ((thing, script) for thing, (_, script) in self._scripts.on.items())

    def _note_not_solid(self, node: GameObject, has_collider: bool) -> None:
        """What looks as if it should hold something up, or be held up, and cannot."""
        rigid, solid = (
            node.component("Rigidbody2D"),
            next((each for each in node.components if each.kind.endswith("Collider")), None),
        )
        flat = [each for each in node.components if each.kind.endswith("Collider2D")]
        if has_collider or not (rigid or solid or flat):
            return
        if (
            node.is_active
            and rigid
            and not flat
            and not rigid.number("m_BodyType")
            and rigid.number("m_GravityScale", 1) * self._pull
        ):
            words = {word for script in self._scripts.of(node) for each in script.classes for word in each.words}
            is_meant = rigid.bits("m_Constraints") & 2 or not rigid.number("m_Simulated", 1) or "AddComponent" in words
            if not (
                is_meant
                or effect_of(self._scripts.changes.get(node, ())).hold
                or any(each.kind.endswith("Joint2D") for each in node.components)
            ) and node.component("SpriteRenderer"):
                what, cure = "has a Rigidbody 2D and no 2D collider, so it falls for ever", "add a Collider 2D to it"
                self.contents.note_mistake(MistakeKind.NO_COLLIDER, node.path, what, cure, rigid.document.heading)
        elif solid and node.is_active:
            x, y = solid.pair("m_Center")
            size = solid.pair("m_Size", 2 * solid.number("m_Radius", 0.5))
            region = region_of([transformed(Part(Box(*map(abs, size)), x, -y), node.world)])
            cure = f"replace its {solid.kind} with a Collider 2D"
            self.contents.note_not_solid(
                node.path, "has a 3D collider, which 2D bodies ignore", cure, solid.document.heading, region
            )
        elif flat and not (rigid and not rigid.number("m_BodyType")):
            if not node.is_active:
                why, cure, span = "is inactive", "tick the box beside its name", node.thing.span_of("m_IsActive")
            elif flat[0].number("m_IsTrigger"):
                why, cure, span = (
                    "is a trigger, which holds nothing up",
                    "untick Is Trigger",
                    flat[0].span_of("m_IsTrigger"),
                )
            elif not flat[0].number("m_Enabled", 1):
                why, cure, span = (
                    "has its collider disabled",
                    "tick the box beside the collider",
                    flat[0].span_of("m_Enabled"),
                )
            else:
                return
            self.contents.note_not_solid(node.path, why, cure, span, _region_of(node, flat[:1]))

    def _guarded(self, node: GameObject, read_it: Callable[[], None]) -> None:
        try:
            read_it()
        except MissingError as failure:
            self.contents.note(node.path, str(failure), node.span_in(self._source), node, at=_place_of(node))

    def _read_settings(self) -> None:
        try:
            self._settings = self.project.settings("Physics2DSettings")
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
        effect = effect_of(self._scripts.changes.get(holder, ()))
        static = (
            not rigid
            or frozen == 7
            or (bool(rigid.number("m_BodyType", rigid.number("m_IsKinematic"))) and not effect.is_freed)
        )
        pose = holder.world.pose
        parts, surfaces, layers, one_way = [], [], set(), False
        keys = set(unread_keys(rigid)) if rigid else set()
        for node, collider in colliders:
            try:
                own = parts_of_collider(
                    collider, Affine.of(pose).inverse() @ node.world, node.component("SpriteRenderer")
                )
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
            keys.update(unread_keys(collider))
            if effector := _one_way_effector(node, collider):
                is_level = abs(node.world.down[0]) < SMALLEST_SIZE < node.world.down[1] and not any(
                    unread_keys(effector)
                )
                if not (one_way := static and is_level and len(colliders) == 1):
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
            typed={"id": Typed(name.span, text_of(name), name.span)} if (name := holder.thing.node("m_Name")) else {},
            x_span=holder.span_in(self._source, "xy"),
            shape_span=colliders[0][1].document.heading,
            drawing=_drawing_of(holder) if len(colliders) == 1 and not static else None,
            one_way=one_way,
            hollow=all(isinstance(part.shape, Edges) for part in parts),
            hold=None if static else effect.hold,
            scripts=tuple(each.name for script in self._scripts.of(holder) for each in script.classes),
            is_steered=effect.is_unsure or holder in self._scripts.steered,
        )
        self.contents.bodies.append(body)
        if keys:
            self.contents.note(body.path, not_modelled(keys), span, holder)
        if frozen & _FROZEN_PLACE and not static:
            centre = place(figure_of(shape), pose).centre
            groove = None if frozen & _FROZEN_PLACE == _FROZEN_PLACE else groove_through(centre, 90 * (frozen & 1))
            kind = JointType.SLIDER if groove else JointType.HINGE
            self.contents.joints.append(
                SceneJoint(None, body.path, span, (body, None), kind, (centre, centre), groove=groove)
            )

    def _surface(self, collider: Thing, rigid: Thing | None) -> dict[str, Any]:
        owners = (collider, "m_Material"), (rigid, "m_Material"), (self._settings, "m_DefaultMaterial")
        found = (self.project.asset(owner.reference(key)[0]) for owner, key in owners if owner)
        material = next(filter(None, found), None)
        if material is None:
            return {"friction": _FRICTION, "bounce": 0}
        return {
            "friction": abs(material.number("friction", _FRICTION)),
            "bounce": abs(material.number("bounciness")),
            "friction_mix": _COMBINE[int(material.number("m_FrictionCombine", 1)) % len(_COMBINE)],
        }

    def _layers(self, node: GameObject, owners: Sequence[Thing]) -> _Layers:
        layer = node.thing.bits("m_Layer") % 32
        include, exclude = (
            reduce(or_, (each.bits(f"m_{key}Layers.m_Bits") for each in owners)) for key in ("Include", "Exclude")
        )
        return _Layers(layer, self._matrix[layer], include, exclude, owners[0].bits("m_LayerOverridePriority"))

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
        if (other and not other.is_active) or not (own or far):
            return
        if own is far:
            what, cure = (
                "has a joint that holds nothing, since it is joined to itself",
                "set its Connected Rigid Body to another body, or to None",
            )
            self.contents.note_mistake(
                MistakeKind.IDLE_JOINT, node.path, what, cure, component.span_of("m_ConnectedRigidBody"), node
            )
            return
        joint = joint_of(component, node, span, (own, far) if own else (cast(SceneBody, far), None), other)
        if not own:
            joint = joint._replace(points=joint.points[::-1])
        shapeless = [each.component("Rigidbody2D") for each in (node, other) if each and each not in self._bodies]
        if any(each and not each.number("m_BodyType") and each.bits("m_Constraints") & 3 != 3 for each in shapeless):
            joint = joint._replace(type=None, why_not="it joins a loose body that has no collider")
        self.contents.joints.append(joint)

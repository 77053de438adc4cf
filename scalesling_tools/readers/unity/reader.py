"""Reads a Unity scene as a level. No script is ever run."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, cast

from scalesling_tools.config.fields.fields import SMALLEST_SIZE
from scalesling_tools.files.folders import UNITY_SETTINGS
from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.geometry.poses import Bounds, Pose
from scalesling_tools.geometry.solids import place
from scalesling_tools.geometry.transforms import Affine
from scalesling_tools.model.level import ANYWHERE, Level, Region, SetupKind
from scalesling_tools.model.objects import JointType
from scalesling_tools.model.roles import looks_like_sling
from scalesling_tools.model.settings import Profile, Settings
from scalesling_tools.model.shapes import Circle, Edges, Vec
from scalesling_tools.model.source import FILE_START, Source, Span, Typed
from scalesling_tools.readers.format import LevelFile
from scalesling_tools.readers.scenes.assembly import assemble
from scalesling_tools.readers.scenes.contents import (
    EditorWords,
    Hold,
    NodePath,
    SceneBody,
    SceneContents,
    SceneJoint,
    SpriteExtent,
    not_modelled,
)
from scalesling_tools.readers.scenes.hosts import in_its_host
from scalesling_tools.readers.scenes.outlines import SLIVER, SLIVER_CURE, placed_region, shape_of
from scalesling_tools.readers.scenes.projects import AbsentError, MissingError, as_fault_of_project
from scalesling_tools.readers.scenes.scripts import AttachedScript, effect_of
from scalesling_tools.readers.unity.assets import UnityObject, UnityProject, id_in
from scalesling_tools.readers.unity.colliders import has_sliver, parts_of_collider, region_of_colliders, uncut_region
from scalesling_tools.readers.unity.hierarchy import GameObject, game_objects
from scalesling_tools.readers.unity.joints import groove_through, joint_of
from scalesling_tools.readers.unity.mistakes import note_not_solid, note_silent_hit
from scalesling_tools.readers.unity.physics import ProjectPhysics, collide
from scalesling_tools.readers.unity.properties import unread_keys
from scalesling_tools.readers.unity.scripts import UnityScripts
from scalesling_tools.readers.unity.survey import KIND
from scalesling_tools.readers.unity.writer import UnityWriter
from scalesling_tools.syntax.nodes import ReadError, text_of
from scalesling_tools.syntax.unity import parse_unity

_FROZEN_PLACE, _FROZEN_TURN = 3, 4
_STARTS_ASLEEP = 2
# In units: a body this near a tile may come to rest on it.
_NEAR_A_TILE = 0.5
# Stands in for a jointed body that has no solid collider. It meets nothing.
_BARE_LINK = Circle(0.25)
_PUSHING = ("AreaEffector2D", "BuoyancyEffector2D", "PointEffector2D", "SurfaceEffector2D", "ConstantForce2D")


_WORDS = EditorWords(
    make_static="set the Body Type of its Rigidbody 2D to Static",
    fill_shape="give it a Box or Polygon Collider 2D in place of its Edge Collider 2D",
    fit_shape="resize the collider to fit, or tick its Auto Tiling",
)


def read(file: LevelFile) -> Level:
    path, context = Path(file.source.path), file.context()
    if not parse_unity(file.source):
        raise ReadError("the scene holds no object", FILE_START)
    name = path.with_suffix("").as_posix().rpartition("Resources/")[2]
    survey = KIND.survey_around(path)
    scene, host = in_its_host(
        file, survey, lambda source, at, released: _Scene(UnityProject(source, file.files), source, at, released), name
    )
    if not scene.project.found:
        message = f"there is no {UNITY_SETTINGS} above this scene, so the engine's default settings are taken"
        context.note("project", message, "check the scene in its project", FILE_START)
    assembled = assemble(file, scene.contents, context, True, host)
    return replace(assembled.level, writer=UnityWriter(assembled))


def _one_way_effector(node: GameObject, collider: UnityObject) -> UnityObject | None:
    effector = node.component("PlatformEffector2D") if collider.number("m_UsedByEffector") else None
    return effector if effector and effector.number("m_Enabled", 1) and effector.number("m_UseOneWay", 1) else None


def _place_of(node: GameObject) -> Vec | Region:
    """As much as is known of where an unread object acts."""
    with suppress(MissingError):
        return (
            region_of_colliders(node, (thing for thing in node.components if thing.kind.endswith("Collider2D")))
            or node.world.origin
        )
    return ANYWHERE


def _is_fixed(rigid: UnityObject) -> bool:
    return bool(rigid.number("m_BodyType", rigid.number("m_IsKinematic"))) or rigid.bits("m_Constraints") & 7 == 7


def _is_physical(component: UnityObject) -> bool:
    return component.kind.endswith(("2D", "Collider"))


def _drawing_of(node: GameObject) -> SpriteExtent | None:
    """Return the extent of an object's sprite. Only a sliced or tiled sprite has its size in the scene."""
    sprite = node.component("SpriteRenderer")
    if not (sprite and sprite.number("m_DrawMode") and sprite.number("m_Enabled", 1)):
        return None
    x, y = (abs(size) * scale / 2 for size, scale in zip(sprite.pair("m_Size"), node.world.scale, strict=True))
    return SpriteExtent(Bounds(-x, -y, x, y), is_exact=True)


class _Scene:
    def __init__(self, project: UnityProject, source: Source, at: Vec | None, released: Collection[NodePath]) -> None:
        self.project, self._source, self._released = project, source, released
        with as_fault_of_project(project.disk):
            self._physics = ProjectPhysics(project)
        settings = Settings("units", Profile.PLAYABLE, physics=self._physics.rules, stars=None, types={})
        self.contents = SceneContents(settings, collide, _WORDS)
        if self._physics.unread:
            self.contents.note((), self._physics.unread, FILE_START)
        self._objects = game_objects(project.things)
        # Most of a scene is its interface and its scenery.
        solid = [thing for thing in self._objects.values() if any(map(_is_physical, thing.components))]
        active = [thing for thing in solid if thing.is_active]
        roots = [*islice((thing for thing in self._objects.values() if not thing.parent and thing.is_active), 2)]
        if len(roots) == 1:
            roots[0].placed_at, (x, y) = at, roots[0].transform.pair(roots[0].position_key)
            self.contents.root_offset = (x, -y) if x or y else None
        self._scripts = UnityScripts(list(self._objects.values()), project)
        self.placement = self._scripts.placement
        self.contents.points_of, self.contents.stars_in = self._scripts.numbers_of, self._scripts.stars_in
        self.contents.shots_in, self.contents.damage_of = self._scripts.shots_in, self._scripts.damage_of
        self.contents.has_scripts = bool(self._scripts.on)
        self.contents.scripts_may_hold = any(script.may_hold for _, script in self._scripts.on.values())
        self._bodies: dict[GameObject, SceneBody] = {}
        for why, name, (parent, scope), span, local in project.unexpanded:
            above = self._objects.get(scope[id_in(parent)]) if id_in(parent) in scope else None
            if not above or (
                above.is_active and not any(holder.component("Canvas") for holder in (above, *above.ancestors()))
            ):
                point = None
                with suppress(MissingError):
                    point = local and (above.world.point(local) if above else None if id_in(parent) else local)
                path = (*(above.path if above else ()), name)
                if isinstance(why, AbsentError):
                    self.contents.note_absent(path, why, span, point)
                else:
                    self.contents.note(path, str(why), span, at=point)
        placed = {component for thing in self._objects.values() for component in thing.components}
        for thing in project.things:
            if thing.kind.endswith("Collider2D") and not (thing.removed or thing in placed or project.unexpanded):
                self.contents.note((), f"a {thing.kind} belongs to no object that was read", thing.document.heading)

        colliders: dict[GameObject, list[tuple[GameObject, UnityObject]]] = {}
        for game_object in active:
            for collider in self._colliders_on(game_object):
                holder = next(
                    (node for node in (game_object, *game_object.ancestors()) if node.component("Rigidbody2D")),
                    game_object,
                )
                rigid = holder.component("Rigidbody2D")
                if collider.kind == "TilemapCollider2D" and (not rigid or _is_fixed(rigid)):
                    self._tile_map(game_object, collider, rigid)
                else:
                    colliders.setdefault(holder, []).append((game_object, collider))
        for holder in self._joined_bodies(active):
            colliders.setdefault(holder, [])
        # Parents first, since they carry their children.
        for holder in sorted(colliders, key=lambda node: (self._place_in_file(node), len(node.path))):
            self._guarded(holder, partial(self._body, holder, colliders[holder]))
        for body, holder in ((body, holder) for holder, body in self._bodies.items()):
            body.carrier = next(
                (outer for ancestor in holder.ancestors() if (outer := self._bodies.get(ancestor)) and outer.loose),
                None,
            )
        for game_object in active:
            for component in game_object.components:
                if component.kind.endswith(("Joint2D", *_PUSHING)) and component.number("m_Enabled", 1):
                    self._guarded(game_object, partial(self._force, game_object, component), component.document.heading)
        for game_object in (
            node for node in self._objects.values() if node.is_active and looks_like_sling(node.path[-1])
        ):
            with suppress(MissingError):
                self.contents.landmarks[game_object.path[-1]] = game_object.world.origin
        for node in active:
            note_silent_hit(self.contents, node, self._scripts)
        for game_object in (node for node in solid if node not in colliders and node not in self._bodies):
            with suppress(MissingError):
                note_not_solid(self.contents, game_object, self._scripts, bool(self._physics.pull))

    def scripts(self) -> Iterator[tuple[UnityObject, AttachedScript]]:
        return ((thing, script) for thing, (_, script) in self._scripts.on.items())

    def _joined_bodies(self, active: Sequence[GameObject]) -> list[GameObject]:
        """The loose bodies at either end of a joint. One with no solid collider still has a weight to pass on."""
        joints = [
            (node, joint)
            for node in active
            for joint in node.components
            if joint.kind.endswith("Joint2D") and joint.number("m_Enabled", 1)
        ]
        ends = {node.component("Rigidbody2D") for node, _ in joints}
        ends.update(joint.linked("m_ConnectedRigidBody") for _, joint in joints)
        bodies = ((node, node.component("Rigidbody2D")) for node in active)
        return [node for node, rigid in bodies if rigid and rigid in ends and not _is_fixed(rigid)]

    def _place_in_file(self, node: GameObject) -> Span:
        """The objects of an instance share its heading, so that a new override does not change their order."""
        member, is_written_out = node.transform.member, node.transform.document.source.path == self._source.path
        return member.instance.heading if member and not is_written_out else node.span_in(self._source)

    def _guarded(self, node: GameObject, read_it: Callable[[], None], span: Span | None = None) -> None:
        try:
            read_it()
        except MissingError as failure:
            self.contents.note(node.path, str(failure), span or node.span_in(self._source), node, at=_place_of(node))

    def _colliders_on(self, node: GameObject) -> Iterator[UnityObject]:
        """Yield an object's colliders. A composite with a saved outline stands in for its members."""
        own = [thing for thing in node.components if thing.kind.endswith("Collider2D") and thing.number("m_Enabled", 1)]
        for collider in own:
            merged = collider.number("m_UsedByComposite") or collider.number("m_CompositeOperation")
            composites = (game_object.component("CompositeCollider2D") for game_object in (node, *node.ancestors()))
            composite = next(filter(None, composites), None) if merged else None
            saved = composite and any(composite.members("m_CompositePaths.m_Paths"))
            if not (saved or (composite or collider).number("m_IsTrigger")):
                yield collider

    def _tile_map(self, node: GameObject, collider: UnityObject, rigid: UnityObject | None) -> None:
        from scalesling_tools.readers.unity.tile_maps import shape_of_tile_map  # Few scenes have one.

        span = collider.document.heading
        try:
            terrain, rough = shape_of_tile_map(node, collider, self.project)
            values = self._physics.surface_of(collider, rigid) | {"static": True}
        except MissingError as failure:
            self.contents.note(node.path, str(failure), span, at=ANYWHERE)
            return
        if not terrain:
            return
        layers = frozenset([self._physics.layers_of(node, [collider, *filter(None, [rigid])])])
        body = SceneBody(node, node.path, (), None, node.span_in(self._source), Pose(0, 0, 0), terrain, values, layers)
        self._bodies[node] = body
        self.contents.bodies.append(body)
        if _one_way_effector(node, collider):
            self.contents.note_one_way(node.path, span, node)
        for region in rough:
            what = "the exact outline of some of its tiles is not known, so boxes stand in for them"
            self.contents.note_if_near(node.path, what, span, region.grown(_NEAR_A_TILE))

    def _body(self, holder: GameObject, colliders: Sequence[tuple[GameObject, UnityObject]]) -> None:
        rigid, span = holder.component("Rigidbody2D"), holder.span_in(self._source)
        if rigid and not rigid.number("m_Simulated", 1):
            return
        frozen = rigid.bits("m_Constraints") & 7 if rigid else 0
        effect = effect_of(self._scripts.changes.get(holder, ()))
        is_frozen = bool(rigid and (frozen == 7 or (_is_fixed(rigid) and not effect.is_freed)))
        if is_frozen and holder.path in self._released:
            is_frozen, frozen, effect = False, 0 if frozen == 7 else frozen, effect._replace(hold=Hold.FROZEN)
        static, pose = is_frozen or not rigid, holder.world.pose
        parts, surfaces, layers, one_way = [], [], set(), False
        keys = {key: rigid.span_of(key) for key in unread_keys(rigid)} if rigid else {}
        for node, collider in colliders:
            try:
                own = parts_of_collider(
                    collider, Affine.of(pose).inverse() @ node.world, node.component("SpriteRenderer")
                )
                surfaces.append(self._physics.surface_of(collider, rigid))
            except MissingError as failure:
                at = ANYWHERE if collider.kind.startswith("Tilemap") else placed_region(failure, Affine.of(pose))
                self.contents.note(node.path, str(failure), collider.document.heading, holder, at=at)
                continue
            keys |= {key: collider.span_of(key) for key in unread_keys(collider)}
            self._note_doubts(node, collider)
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
            layers.add(self._physics.layers_of(node, [collider, *filter(None, [rigid])]))
        shape = shape_of(parts, not static) if colliders else _BARE_LINK
        if shape is None:
            return
        values = surfaces[0] | {"bounce": max(surface["bounce"] for surface in surfaces)} if surfaces else {}
        values["static"] = static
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
            shape_span=colliders[0][1].document.heading if colliders else None,
            drawing=_drawing_of(holder) if len(colliders) == 1 and not static else None,
            one_way=one_way,
            hollow=bool(parts) and all(isinstance(part.shape, Edges) for part in parts),
            hold=None if static else effect.hold,
            scripts=tuple(behaviour.name for script in self._scripts.of(holder) for behaviour in script.classes),
            is_steered=effect.is_unsure or holder in self._scripts.steered,
            is_mentioned=not self._scripts.perhaps_frozen.isdisjoint((*holder.path, *prefabs, tag)),
            is_frozen=is_frozen,
            is_released=(is_frozen or effect.hold is Hold.FROZEN) and self._scripts.releases(holder),
            home=self._home_of(holder),
        )
        self.contents.bodies.append(body)
        if keys:
            self.contents.note(body.path, not_modelled(keys), keys[min(keys)], holder)
        if frozen & _FROZEN_PLACE and not static:
            centre = place(figure_of(shape), pose).centre
            groove = None if frozen & _FROZEN_PLACE == _FROZEN_PLACE else groove_through(centre, 90 * (frozen & 1))
            kind = JointType.SLIDER if groove else JointType.HINGE
            self.contents.joints.append(
                SceneJoint(
                    None, body.path, span, (body, None), kind, (centre, centre), groove=groove, is_axis_lock=True
                )
            )

    def _note_doubts(self, node: GameObject, collider: UnityObject) -> None:
        span = collider.document.heading
        if has_sliver(collider):
            self.contents.note_mistake(SetupKind.MISMATCH, node.path, SLIVER, SLIVER_CURE, span)
        if region := uncut_region(collider, node):
            what = "its Auto Tiling box is larger than its tile, and is taken to be cut to its sprite"
            self.contents.note_if_near(node.path, what, span, region)

    def _home_of(self, node: GameObject) -> Span | None:
        places = [node.transform.span_of(f"{node.position_key}.{axis}") for axis in "yx"]
        return None if any(place.file == self._source.path for place in places) else places[0]

    def _motion(self, rigid: UnityObject, frozen: int) -> dict[str, Any]:
        mass = {} if rigid.number("m_UseAutoMass") else {"mass": max(rigid.number("m_Mass", 1), SMALLEST_SIZE)}
        return mass | {
            "gravity_scale": self._physics.pull * rigid.number("m_GravityScale", 1),
            "linear_drag": abs(rigid.number("m_LinearDamping", rigid.number("m_LinearDrag"))),
            "angular_drag": abs(rigid.number("m_AngularDamping", rigid.number("m_AngularDrag", 0.05))),
            "fixed_rotation": bool(frozen & _FROZEN_TURN or rigid.number("m_FixedAngle")),
            "asleep": rigid.number("m_SleepingMode") == _STARTS_ASLEEP,
        }

    def _force(self, node: GameObject, component: UnityObject) -> None:
        if component.kind in _PUSHING:
            raise MissingError(f"a {component.kind} is not modelled")
        rigid = component.linked("m_ConnectedRigidBody")
        other = (
            next((game_object for game_object in self._objects.values() if rigid in game_object.components), None)
            if rigid
            else None
        )
        own, far, span = self._bodies.get(node), self._bodies.get(other) if other else None, node.span_in(self._source)
        if (other and not other.is_active) or not (own or far):
            return
        if not component.number("m_UseConnectedAnchor", 1) and not any(
            map(component.number, ("m_UseMotor", "m_UseLimits"))
        ):
            what, cure = "has a hinge that holds nothing, since it has no anchor", "tick its Use Connected Anchor"
            span = component.span_of("m_UseConnectedAnchor")
            self.contents.note_mistake(SetupKind.IDLE_JOINT, node.path, what, cure, span, node, only_as_cause=True)
            return
        if own is far:
            what, cure = (
                "has a joint that holds nothing, since it is joined to itself",
                "set its Connected Rigid Body to another body, or to None",
            )
            self.contents.note_mistake(
                SetupKind.IDLE_JOINT, node.path, what, cure, component.span_of("m_ConnectedRigidBody"), node
            )
            return
        joint = joint_of(component, node, span, (own, far) if own else (cast(SceneBody, far), None), other)
        if not own:
            joint = joint.seen_from_other_end()
        shapeless = [
            game_object.component("Rigidbody2D")
            for game_object in (node, other)
            if game_object and game_object not in self._bodies
        ]
        if any(
            thing and not thing.number("m_BodyType") and thing.bits("m_Constraints") & 3 != 3 for thing in shapeless
        ):
            joint = joint._replace(type=None, why_not="it joins a loose body whose collider was not read")
        self.contents.joints.append(joint)

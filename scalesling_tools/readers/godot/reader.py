"""Reads a Godot scene as a level. No script is run."""

import math
import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from scalesling_tools.config.fields.fields import SMALLEST_SIZE
from scalesling_tools.files.folders import GODOT_PROJECT
from scalesling_tools.geometry.poses import Bounds, Pose
from scalesling_tools.geometry.transforms import Affine, transformed, upside_down
from scalesling_tools.model.level import Level, SetupKind
from scalesling_tools.model.roles import looks_like_sling
from scalesling_tools.model.settings import FrictionMix, Physics, Profile, Settings
from scalesling_tools.model.shapes import Circle, Edges, Part, Shape, Vec
from scalesling_tools.model.source import FILE_START
from scalesling_tools.readers.format import LevelFile
from scalesling_tools.readers.godot.drawings import drawing_of
from scalesling_tools.readers.godot.joints import ENDS, joint_of, why_idle, why_it_cannot_hold
from scalesling_tools.readers.godot.mistakes import note_shapeless, note_silent_hit, note_stray_shape
from scalesling_tools.readers.godot.properties import BODIES, unread_keys
from scalesling_tools.readers.godot.resources import GodotProject, PropertySet
from scalesling_tools.readers.godot.scripts import GodotScripts
from scalesling_tools.readers.godot.shapes import (
    SHAPE_NODES,
    centre_of_mass,
    parts_of_node,
    region_of_shapes,
    surface_of,
)
from scalesling_tools.readers.godot.survey import KIND
from scalesling_tools.readers.godot.tiles import layers_of, tile_bodies
from scalesling_tools.readers.godot.tree import SceneNode, tree_of
from scalesling_tools.readers.godot.writer import GodotWriter, ancestors_followed
from scalesling_tools.readers.scenes.assembly import assemble
from scalesling_tools.readers.scenes.contents import EditorWords, Hold, NodePath, SceneBody, SceneContents, not_modelled
from scalesling_tools.readers.scenes.hosts import in_its_host
from scalesling_tools.readers.scenes.outlines import bounds_of, has_crossed_sliver, placed_region, shape_of
from scalesling_tools.readers.scenes.projects import AbsentError, MissingError, as_fault_of_project
from scalesling_tools.readers.scenes.scripts import AttachedScript, effect_of
from scalesling_tools.syntax.nodes import ReadError

_STATIC_MODES, _UPRIGHT_MODE = (1, 3), 2
_REMOVED, _MADE_STATIC = 0, 1
# Stands in for a jointed body that has no shape. It meets nothing.
_BARE_LINK = Circle(4)
_GRAVITY = {3: 98, 4: 980}
_AREA_OVERRIDES = (
    "space_override",
    "gravity_space_override",
    "linear_damp_space_override",
    "angular_damp_space_override",
)
_OF_A_CONTROL = ("anchor", "offset_", "margin_", "layout_mode", "rect_", "size_flags")
_MAKES_SHAPES = re.compile(r"Collision\w+2D(?:\.new|\()|shape_owner_add_shape|ShapeOwnerAddShape")
_RESHAPES = ("size", "extents", "radius", "height", "polygon", "shape", "scale", "disabled")
_WORDS = EditorWords(
    make_static="change its type to StaticBody2D",
    fill_shape="give it a solid shape, or set its Build Mode to Solids",
    fit_shape="resize the shape to fit",
)
_CENTRES = {
    3: "Godot 3 puts that at the body's origin; move the body to the middle of its shape, and the shape back",
    4: "Godot 4 puts that at its shape's origin; draw the shape about its own origin, or set Center of Mass",
}


def read(file: LevelFile) -> Level:
    path, context = Path(file.source.path), file.context()
    survey = KIND.survey_around(path)
    name = Path(os.path.relpath(path, survey.root)).as_posix()
    scene, host = in_its_host(
        file, survey, lambda source, at, released: _Scene(GodotProject(source, file.files), at, released), name
    )
    if not scene.project.found:
        message = f"there is no {GODOT_PROJECT} above this scene, so the engine's default settings are taken"
        context.note("project", message, "check the scene in its project", FILE_START)
    assembled = assemble(file, scene.contents, context, False, host)
    return replace(assembled.level, writer=GodotWriter(assembled, scene.project.scene), is_interface=scene.is_interface)


def _is_filled_with_sliver(polygon: SceneNode) -> bool:
    return not polygon.number("build_mode") and has_crossed_sliver([polygon.points("polygon")])


class _Scene:
    """Collects one scene's settings, bodies and joints."""

    def __init__(self, project: GodotProject, at: Vec | None, released: Collection[NodePath]) -> None:
        self._released = released
        root = tree_of(project.scene)
        if project.scene.head.text("format") not in ("2", "3", "4"):
            raise ReadError("only the scenes of Godot 3 and 4 are read", project.scene.head.heading)
        self.project, self._version, root.placed_at = project, project.version, at
        with as_fault_of_project(project.disk):
            self._read_settings(project.physics)
        self._scripts = GodotScripts(root, project)
        self.is_interface = root.kind == "Control" and any(node.kind.endswith("Button") for node in root.walk())
        self.placement = self._scripts.placement
        self.contents.points_of, self.contents.stars_in = self._scripts.numbers_of, self._scripts.stars_in
        self.contents.shots_in = self._scripts.shots_in
        self.contents.has_scripts = bool(self._scripts.on)
        self.contents.scripts_may_hold = any(script.may_hold for script in self._scripts.on.values())
        self.contents.root_offset = offset if any(offset := root.pair("position")) else None
        self._bodies: dict[SceneNode, SceneBody] = {}
        joints = (node for node in root.walk() if node.kind.endswith("Joint2D"))
        self._joined = {node.at(name) for node in joints for key in ENDS if (name := node.path_at(key))}
        for node in sorted(root.walk(), key=lambda node: node.kind.endswith("Joint2D")):
            with suppress(MissingError):
                self.contents.landmarks |= {node.name: node.world.origin} if looks_like_sling(node.name) else {}
            try:
                self._read(node)
            except MissingError as failure:
                if isinstance(node.missing, AbsentError):
                    self.contents.note_absent(node.path, node.missing, node.span, self._place_of(node))
                else:
                    self.contents.note(node.path, str(failure), node.home or node.span, at=self._place_of(node))

    def scripts(self) -> Iterator[tuple[SceneNode, AttachedScript]]:
        return iter(self._scripts.on.items())

    def _read_settings(self, physics: PropertySet) -> None:
        across, down = physics.pair("2d/default_gravity_vector", (0, 1))
        gravity = physics.number("2d/default_gravity", _GRAVITY[self._version]) * down
        # Where the project has none, its bodies are weightless.
        self._pull = 0 if abs(gravity) < SMALLEST_SIZE else math.copysign(1, gravity)
        speed = physics.number("2d/sleep_threshold_linear", 2)
        spin = math.degrees(physics.number("2d/sleep_threshold_angular", math.radians(8)))
        gravity = abs(gravity) if self._pull else _GRAVITY[self._version]
        rules = Physics(gravity, FrictionMix.MIN, bounces_add=True, sleeps_below=(speed, spin))
        settings = Settings(profile=Profile.PLAYABLE, physics=rules, stars=None, types={})
        self.contents = SceneContents(settings, self._pushes, _WORDS._replace(centre_mass=_CENTRES[self._version]))
        if across and physics.number("2d/default_gravity", 1):
            self.contents.note((), "the project's gravity does not point straight down", FILE_START)

    def _place_of(self, node: SceneNode) -> Vec | Bounds | None:
        """As much as is known of where an unread node acts."""
        with suppress(MissingError):
            if node.parent and not node.kind.startswith("TileMap"):
                return (
                    not node.missing and region_of_shapes(node.children.values(), self._version)
                ) or node.world.origin
        return None

    def _pushes(self, own: tuple[int, int, object], other: tuple[int, int, object]) -> bool:
        """True if the first body is pushed by the second. Each filter is a layer, a mask and a viewport."""
        return own[2] == other[2] and bool(own[1] & other[0] or (self._version == 3 and other[1] & own[0]))

    def _read(self, node: SceneNode) -> None:
        if node.missing:
            is_interface = any(ancestor.kind == "CanvasLayer" for ancestor in node.ancestors())
            if not (is_interface or any(key.startswith(_OF_A_CONTROL) for key in node.typed)):
                raise node.missing
        elif node.kind in BODIES:
            self._body(node)
        elif node.kind in ("TileMap", "TileMapLayer"):
            for terrain, layer, mask, surface, one_way in tile_bodies(node, self._version):
                self._add(node, Pose(0, 0, 0), terrain, surface | {"static": True}, (layer, mask))
                self._note_unread_keys(node, node)
                if one_way:
                    self.contents.note_one_way(node.path, node.span, node)
        elif node.kind in SHAPE_NODES and node.parent and node.parent.kind not in (*BODIES, "Area2D", ""):
            note_stray_shape(self.contents, node, self._bodies, self._version)
        elif node.kind.endswith("Joint2D"):
            self._joint(node)
        elif node.kind == "Area2D" and any(map(node.number, _AREA_OVERRIDES)):
            raise MissingError("it changes gravity or drag")
        elif node.kind == "Area2D" and not any(ancestor.kind in BODIES for ancestor in node.ancestors()):
            cure, region = "change its type to StaticBody2D", region_of_shapes(node.children.values(), self._version)
            self.contents.note_not_solid(node.path, "is an Area2D, which holds nothing up", cure, node.span, region)
        elif node.kind == "PhysicalBone2D":
            raise MissingError("a PhysicalBone2D is not modelled")

    def _note_unread_keys(self, node: SceneNode, body: SceneNode) -> None:
        if keys := sorted(unread_keys(node, self._scripts.words_of(node))):
            self.contents.note(node.path, not_modelled(keys), node.span_of(keys[0]), body)

    def _body(self, node: SceneNode) -> None:
        stopped = None if node.is_processed else node.number("disable_mode")
        if stopped == _REMOVED:
            why, region = (
                "is left out of the physics, since its Process Mode is Disabled",
                region_of_shapes(node.children.values(), self._version),
            )
            return self.contents.note_not_solid(
                node.path, why, "set that to Inherit", node.span_of("process_mode"), region
            )
        effect = effect_of(self._scripts.changes.get(node, ()))
        mode = node.number("mode") if self._version == 3 else 0
        frozen = mode in _STATIC_MODES if self._version == 3 else node.flag("freeze")
        is_rigid = node.kind == "RigidBody2D" and stopped != _MADE_STATIC
        is_frozen = is_rigid and frozen and not effect.is_freed
        if is_frozen and node.path in self._released:
            is_frozen, effect = False, effect._replace(hold=Hold.FROZEN)
        static, pose = is_frozen or not is_rigid, node.world.pose
        if is_rigid:
            note_silent_hit(self.contents, node, self._scripts, self._version)
        # A loose body loses its scale, its parents' too, and at its first step any mirroring.
        keeps_scale = static or self._is_rescaled_by_autoload(node)
        shapes = self._shapes(node, Affine.of(pose).inverse() @ node.world if keeps_scale else Affine())
        is_given = self._version == 3 or node.number("center_of_mass_mode")
        centre = None if static else node.pair("center_of_mass") if is_given else centre_of_mass(shapes)
        parts = [part for own in shapes.values() for part in own]
        shape = shape_of(parts, not static, centre)
        script = self._scripts.on.get(node)
        if script and any(_MAKES_SHAPES.search(f"{step.target}(") for step in script.steps()):
            self.contents.note(node.path, "its script makes shapes for it", node.span, node, at=pose[:2])
        elif not (shape or static or effect.hold) and node in self._joined:
            # With no shape it has no inertia, and so never turns.
            values = self._motion(node, mode) | {"static": False, "fixed_rotation": True}
            self._add(node, pose, _BARE_LINK, values, (0, 0))
        elif not (shape or static or effect.hold):
            note_shapeless(self.contents, node, node in self._scripts.on, bool(self._pull))
        if not shape:
            return None
        values = surface_of(node, "physics_material_override") | {"static": static}
        body = self._add(node, pose, shape, values if static else values | self._motion(node, mode), layers_of(node))
        self._note_unread_keys(node, node)
        body.is_frozen = is_frozen
        body.is_released = (is_frozen or effect.hold is Hold.FROZEN) and self._scripts.releases(node)
        first = next(iter(shapes))
        body.shape_span = first.span_of("shape" if first.kind == "CollisionShape2D" else "polygon")
        body.hollow = all(isinstance(part.shape, Edges) for part in parts)
        if one_way := [shape for shape in shapes if shape.flag("one_way_collision")]:
            is_level = all(abs(other.world.down[0]) < SMALLEST_SIZE < other.world.down[1] for other in one_way)
            body.one_way = static and is_level and len(one_way) == len(shapes) == 1
            if not body.one_way:
                self.contents.note_one_way(node.path, node.span, node)
        if not static:
            body.hold, body.is_steered = effect.hold, effect.is_unsure or node in self._scripts.steered
            body.is_mentioned = not self._scripts.perhaps_frozen.isdisjoint((*node.path, *body.kinds))
            # What a prefab hides is spare, such as a barrel's fragments. What a level hides may be all of its fort.
            body.is_hidden = any(
                not other.flag("visible", True) and other.typed["visible"][0] is not self.project.scene
                for other in (node, *ancestors_followed(node))
                if other.parent
            )
            if self._version == 3 and node.flag("sleeping") and not effect.hold:
                self.contents.note(node.path, "it starts asleep, which Godot 3 honours only at times", node.span, node)
            body.shape_at_load = upside_down(shape) if node.world.determinant < 0 else None
            body.shape_id = first.resource("shape") if len(shapes) == 1 else None
            is_redrawn = (script and script.has_function("_draw", "_Draw")) or any(
                other in self._scripts.changes for other in node.walk() if other is not node
            )
            body.drawing = None if is_redrawn else drawing_of(node, self.project.root)
        return None

    def _is_rescaled_by_autoload(self, node: SceneNode) -> bool:
        if all(math.isclose(side, 1, abs_tol=1e-3) for side in node.world.scale) or not self._scripts.rescaler:
            return False
        what = (
            f"the autoload {self._scripts.rescaler} sets scales, so it is taken to keep the size that the editor shows"
        )
        self.contents.note(node.path, what, node.span_of("scale"), node)
        return True

    def _shapes(self, body: SceneNode, stretch: Affine) -> dict[SceneNode, list[Part]]:
        """A body's solid shapes, each with its parts in the body's frame."""
        shapes = {}
        for child in (child for child in body.children.values() if child.kind in SHAPE_NODES):
            try:
                if any(
                    change.key in _RESHAPES or "shape." in change.owner.lower()
                    for change in self._scripts.changes.get(child, ())
                ):
                    raise MissingError("a script changes it as the level opens")
                if child.flag("disabled"):
                    span, region = child.span_of("disabled"), region_of_shapes([child], self._version)
                    self.contents.note_not_solid(child.path, "is disabled", "untick its Disabled", span, region)
                    continue
                frame = stretch @ child.local
                if parts := [transformed(part, frame) for part in parts_of_node(child, self._version)]:
                    shapes[child] = parts
                    self._note_unread_keys(child, body)
                    if child.kind == "CollisionPolygon2D" and _is_filled_with_sliver(child):
                        what = "its outline crosses itself, and Godot may then give it no shape at all"
                        self.contents.note(child.path, what, child.span_of("polygon"), body)
            except MissingError as failure:
                at = placed_region(failure, child.world) if failure.region else body.world.origin
                self.contents.note(child.path, str(failure), child.home or body.span, body, at=at)
        return shapes

    def _motion(self, node: SceneNode, mode: float) -> dict[str, Any]:
        if (mass := node.number("mass", 1)) < SMALLEST_SIZE:
            raise ReadError("`mass` must be above 0", node.typed["mass"][1])
        values = {
            "mass": mass,
            "gravity_scale": 0 if node.flag("custom_integrator") else self._pull * node.number("gravity_scale", 1),
            "fixed_rotation": mode == _UPRIGHT_MODE or (self._version == 4 and node.flag("lock_rotation")),
        }
        for kind, usual in (("linear", 0.1), ("angular", 1)):
            shared = self.project.physics.number(f"2d/default_{kind}_damp", usual)
            own = node.number(f"{kind}_damp", -1 if self._version == 3 else 0)
            replaces = own >= 0 if self._version == 3 else node.number(f"{kind}_damp_mode") == 1
            values[f"{kind}_drag"] = max(0, own if replaces else shared if self._version == 3 else shared + own)
        return values

    def _add(
        self, node: SceneNode, pose: Pose, shape: Shape, values: dict[str, Any], layers: tuple[int, int]
    ) -> SceneBody:
        carrier = next(
            (body for other in ancestors_followed(node) if (body := self._bodies.get(other)) and body.loose), None
        )
        # A body that is not its prefab's root still goes by the prefab.
        owner = node if node.scenes or not node.parent or not node.parent.parent else node.parent
        scenes, script = owner.scenes if node.parent else [], self._scripts.on.get(node)
        body = self._bodies[node] = SceneBody(
            node=node,
            path=node.path,
            kinds=(*scenes, *node.groups, *owner.groups),
            prefab=scenes[0] if scenes and owner is node else None,
            span=node.span,
            pose=pose,
            shape=shape,
            values=values,
            layers=(*layers, node.viewport and node.viewport.path),
            carrier=carrier,
            home=None if node.section else node.span_of("position"),
            scripts=tuple(behaviour.name for behaviour in script.classes) if script else (),
        )
        self.contents.bodies.append(body)
        return body

    def _joint(self, node: SceneNode) -> None:
        found = [node.at(name) if (name := node.path_at(key)) else None for key in ENDS]
        first, second = (self._bodies.get(other) if other else None for other in found)
        bodies, pin = list(filter(None, (first, second))), Bounds.around([node.world.origin])
        if idle := why_idle(node, found):
            near = [
                body.node
                for body in self.contents.bodies
                if body.loose and (body in bodies or bounds_of(body.shape, body.pose).near(pin, 0))
            ]
            is_set_later = any(
                not words or words & {*ENDS, "NodeA", "NodeB", "set_node_a", "set_node_b"}
                for words in map(self._scripts.words_of, self._scripts.on)
            )
            if node.path_at(idle[1]).startswith("/") or is_set_later:
                if near:
                    self.contents.note(
                        node.path, "one of its ends is outside the scene, or set by a script", node.span, *near
                    )
            else:
                cure = f"set its {ENDS[idle[1]]} to the body that it should hold"
                self.contents.note_mistake(
                    SetupKind.IDLE_JOINT,
                    node.path,
                    f"holds nothing, since {idle[0]}",
                    cure,
                    node.span_of(idle[1]),
                    *near,
                )
        elif bodies:
            keys = list(unread_keys(node, self._scripts.words_of(node)))
            joint = joint_of(node, first, second, not_modelled(keys) if keys else "", self.project.physics)
            if any(end and end.missing for end in found):
                joint = joint._replace(type=None, why_not="it joins a body that was not read")
            elif not joint.why_not and (weakness := why_it_cannot_hold(node)):
                (what, key), loose = weakness, (body.node for body in bodies if body.loose)
                cure = "put a stop under what it should hold, or add a second pin beside it"
                self.contents.note_mistake(
                    SetupKind.IDLE_JOINT, node.path, what, cure, node.span_of(key), *loose, only_as_cause=True
                )
            self.contents.joints.append(joint)

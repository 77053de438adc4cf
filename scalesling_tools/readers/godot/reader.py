"""A Godot scene as a level. No script is ever run."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from statistics import fmean
from typing import Any

from scalesling_tools.fields.fields import SMALLEST_SIZE
from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.geometry.poses import Bounds, Pose
from scalesling_tools.geometry.solids import place
from scalesling_tools.geometry.transforms import Affine, transformed, upside_down
from scalesling_tools.model.level import Level
from scalesling_tools.model.objects import JointType
from scalesling_tools.model.settings import FrictionMix, Physics, Profile, Settings
from scalesling_tools.model.shapes import Part, Polygon, Shape, Vec
from scalesling_tools.model.source import FILE_START
from scalesling_tools.readers.format import LevelFile
from scalesling_tools.readers.godot.resources import GodotProject, Values
from scalesling_tools.readers.godot.shapes import parts_of_node, surface_of
from scalesling_tools.readers.godot.tiles import layers_of, tile_bodies
from scalesling_tools.readers.godot.tree import SceneNode, tree_of
from scalesling_tools.readers.godot.writer import GodotWriter, ancestors_followed
from scalesling_tools.readers.scenes.assembly import SceneBody, SceneContents, SceneJoint, assemble
from scalesling_tools.readers.scenes.outlines import has_size, region_of, shape_of
from scalesling_tools.readers.scenes.projects import GODOT_PROJECT, MissingError
from scalesling_tools.syntax.godot import Call
from scalesling_tools.syntax.nodes import ReadError

_FIXED_BODIES = ("StaticBody2D", "KinematicBody2D", "CharacterBody2D", "AnimatableBody2D")
_SHAPE_NODES = ("CollisionShape2D", "CollisionPolygon2D")
_STATIC_MODES, _UPRIGHT_MODE = (1, 3), 2
# The keys that set a loose body going, and those by which a fixed one carries what touches it: straight, and turning.
_OWN_SPEEDS = (
    ("linear_velocity", "applied_force", "constant_force"),
    ("angular_velocity", "applied_torque", "constant_torque"),
)
_BELT_SPEEDS = ("constant_linear_velocity",), ("constant_angular_velocity",)
_GRAVITY = {3: 98, 4: 980}


def read(file: LevelFile) -> Level:
    project, context = GodotProject(file.source, file.files), file.context()
    root, form = tree_of(project.scene), project.scene.head.text("format")
    if form not in ("2", "3", "4"):
        raise ReadError("only the scenes of Godot 3 and 4 are read", project.scene.head.heading)
    if not project.found:
        message = f"there is no {GODOT_PROJECT} above this scene, so the engine's default settings are taken"
        context.note("project", message, "check the scene in its project", FILE_START)
    assembled = assemble(file, _Scene(root, project.physics, 3 if form == "2" else 4).contents, context, y_up=False)
    return replace(assembled.level, writer=GodotWriter(assembled, project.scene))


class _Scene:
    def __init__(self, root: SceneNode, physics: Values, version: int) -> None:
        self._physics, self._version = physics, version
        across, down = physics.pair("2d/default_gravity_vector", (0, 1))
        gravity = physics.number("2d/default_gravity", _GRAVITY[version]) * down
        # Where the project has none, its bodies are weightless.
        self._pull = 0 if abs(gravity) < SMALLEST_SIZE else math.copysign(1, gravity)
        rules = Physics(abs(gravity) if self._pull else _GRAVITY[version], FrictionMix.MIN, bounces_add=True)
        speed, spin = (
            physics.number("2d/sleep_threshold_linear", 2),
            physics.number("2d/sleep_threshold_angular", math.radians(8)),
        )
        rules = replace(rules, sleeps_below=(speed, math.degrees(spin)))
        self.contents = SceneContents(
            Settings(profile=Profile.PLAYABLE, physics=rules, stars=None, types={}), self._collide
        )
        if across and physics.number("2d/default_gravity", 1):
            self.contents.note((), "the project's gravity does not point straight down", FILE_START)
        self._bodies: dict[SceneNode, SceneBody] = {}
        self.contents.root_offset = offset if any(offset := root.pair("position")) else None
        nodes = list(root.walk())
        for node in sorted(nodes, key=lambda node: node.kind.endswith("Joint2D")):
            try:
                self._read(node)
            except MissingError as failure:
                self.contents.note(node.path, str(failure), node.span, at=self._place_of(node))

    def _place_of(self, node: SceneNode) -> Vec | Bounds | None:
        """As much as is known of where an unread node acts."""
        with suppress(MissingError):
            shapes = (child for child in node.children.values() if child.kind in _SHAPE_NODES)
            parts = [transformed(part, each.world) for each in shapes for part in parts_of_node(each, self._version)]
            if node.parent and not node.kind.startswith("TileMap"):
                return (not node.missing and region_of(parts)) or node.world.origin
        return None

    def _collide(self, first: tuple[int, int, bool], second: tuple[int, int, bool]) -> bool:
        """In Godot 4 only the mask of a body that can be pushed counts."""
        pairs = (first, second), (second, first)
        return any(mask & layer and (loose or self._version == 3) for (_, mask, loose), (layer, _, _) in pairs)

    def _read(self, node: SceneNode) -> None:
        if node.missing:
            raise MissingError(node.missing)
        if node.kind in ("RigidBody2D", *_FIXED_BODIES) and node.is_processed:
            self._body(node)
        elif node.kind in ("TileMap", "TileMapLayer") and node.is_processed:
            for terrain, layer, mask, surface, one_way in tile_bodies(node, self._version):
                self._add(node, Pose(0, 0, 0), terrain, surface | {"static": True}, (layer, mask))
                if one_way:
                    self.contents.note_one_way(node.path, node.span, node)
        elif node.kind.endswith("Joint2D"):
            self._joint(node)
        elif node.kind == "Area2D" and (node.number("space_override") or node.number("gravity_space_override")):
            raise MissingError("it changes gravity")
        elif node.kind == "PhysicalBone2D":
            raise MissingError("a PhysicalBone2D is not modelled")

    def _body(self, node: SceneNode) -> None:
        mode = node.number("mode") if self._version == 3 else 0
        static = node.kind in _FIXED_BODIES or mode in _STATIC_MODES or node.flag("freeze")
        pose = node.world.pose
        # A loose body loses its scale, its parents' too, and at its first step any mirroring.
        stretch = Affine.of(pose).inverse() @ node.world if static else Affine()
        shapes = []
        for child in node.children.values():
            if child.kind in _SHAPE_NODES and not child.flag("disabled"):
                if child.flag("one_way_collision"):
                    self.contents.note_one_way(child.path, node.span, node)
                try:
                    frame = stretch @ child.local
                    shapes.append((frame, [transformed(part, frame) for part in parts_of_node(child, self._version)]))
                except MissingError as failure:
                    self.contents.note(child.path, str(failure), node.span, node, at=pose[:2])
        centre = None if static else self._centre_of_mass(node, shapes)
        if shape := shape_of([part for _, parts in shapes for part in parts], not static, centre):
            pushes, spins = _BELT_SPEEDS if static else _OWN_SPEEDS
            if any(any(node.pair(key)) for key in pushes) or any(map(node.number, spins)):
                self.contents.note(node.path, "it starts with a speed or a force of its own", node.span, node)
            values = surface_of(node, "physics_material_override") | {"static": static}
            self._add(node, pose, shape, values if static else values | self._motion(node, mode), layers_of(node))
            if not static and node.world.determinant < 0:
                self._bodies[node].shape_at_load = upside_down(shape)

    def _centre_of_mass(self, node: SceneNode, shapes: Sequence[tuple[Affine, list[Part]]]) -> Vec:
        """In Godot 3 it is the node's origin. In 4 it is among the shapes' origins, weighted by their boxes."""
        if self._version == 3 or node.number("center_of_mass_mode"):
            return node.pair("center_of_mass")
        origins, areas = [], []
        for frame, parts in shapes:
            for part in filter(has_size, parts):
                whole = place(figure_of(part.shape), Pose(part.x, part.y, part.angle))
                for left, top, right, bottom in (
                    [each.bounds for each in whole.pieces] if isinstance(part.shape, Polygon) else [whole.bounds]
                ):
                    origins.append(frame.origin)
                    areas.append((right - left) * (bottom - top))
        x, y = (fmean([origin[axis] for origin in origins], areas) if sum(areas) else 0 for axis in (0, 1))
        return x, y

    def _motion(self, node: SceneNode, mode: float) -> dict[str, Any]:
        if (mass := node.number("mass", 1)) < SMALLEST_SIZE:
            raise ReadError("`mass` must be above 0", node.typed["mass"][1])
        values = {
            "mass": mass,
            "gravity_scale": 0 if node.flag("custom_integrator") else self._pull * node.number("gravity_scale", 1),
            "fixed_rotation": mode == _UPRIGHT_MODE or node.flag("lock_rotation"),
        }
        for kind, usual in (("linear", 0.1), ("angular", 1)):
            shared = self._physics.number(f"2d/default_{kind}_damp", usual)
            own = node.number(f"{kind}_damp", -1 if self._version == 3 else 0)
            replaces = own >= 0 if self._version == 3 else node.number(f"{kind}_damp_mode") == 1
            values[f"{kind}_drag"] = max(0, own if replaces else shared if self._version == 3 else shared + own)
        return values

    def _add(self, node: SceneNode, pose: Pose, shape: Shape, values: dict[str, Any], layers: tuple[int, int]) -> None:
        carrier = next(
            (body for each in ancestors_followed(node) if (body := self._bodies.get(each)) and body.loose), None
        )
        # A body that is not its prefab's root still goes by the prefab.
        owner = node if node.scenes or not node.parent or not node.parent.parent else node.parent
        scenes = owner.scenes if node.parent else []
        self._bodies[node] = SceneBody(
            node=node,
            path=node.path,
            kinds=(*scenes, *node.groups, *owner.groups),
            prefab=scenes[0] if scenes and owner is node else None,
            span=node.span,
            pose=pose,
            shape=shape,
            values=values,
            layers=(*layers, not values["static"]),
            scripted=node.get("script") is not None,
            carrier=carrier,
        )
        self.contents.bodies.append(self._bodies[node])

    def _joint(self, node: SceneNode) -> None:
        paths = (node.get(key) for key in ("node_a", "node_b"))
        names = [str(path.arguments[0]) if isinstance(path, Call) and path.arguments else "" for path in paths]
        found = [node.at(name) if name else None for name in names]
        bodies = [body for each in found if each and (body := self._bodies.get(each))]
        if not bodies or found[0] is found[1] or None in found:
            if bodies and any(name.startswith(("/", "%")) for name in names):
                self.contents.note(node.path, "one of its ends is outside the scene", node.span, bodies[0].node)
            return
        ends = bodies[0], bodies[1] if len(bodies) > 1 else None
        why_not = f"a {node.kind} is not modelled" if node.kind != "PinJoint2D" else ""
        if any(
            each
            and each.kind == "RigidBody2D"
            and each not in self._bodies
            and not each.number("mode")
            and not each.flag("freeze")
            for each in found
        ):
            why_not = "it joins a loose body that has no shape"
        pin = node.world.origin
        kind = None if why_not else JointType.HINGE
        if kind and (node.flag("motor_enabled") or node.flag("angular_limit_enabled")):
            why_not = "a pin's motor and limits are not modelled"
        self.contents.joints.append(SceneJoint(node, node.path, node.span, ends, kind, (pin, pin), why_not=why_not))

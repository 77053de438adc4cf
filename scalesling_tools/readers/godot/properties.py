"""Every property of Godot 3's and 4's physics classes, and whether it is modelled. A test holds this to the engines."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from typing import NamedTuple

from scalesling_tools.readers.godot.resources import PropertySet
from scalesling_tools.syntax.godot import Constructor


class ClassProperties(NamedTuple):
    """A class's own properties, sorted by how they are treated. Each list is separated by spaces."""

    base: str = ""
    modelled: str = ""
    no_effect: str = ""
    """On how a level settles."""
    unread: str = ""
    """These are all zero or false unless they are set."""


BODIES = ("RigidBody2D", "StaticBody2D", "KinematicBody2D", "CharacterBody2D", "AnimatableBody2D")
_SHAPE_NODE = "disabled one_way_collision"
CLASSES = {
    "Node": ClassProperties(
        modelled="name script unique_name_in_owner process_mode",
        no_effect="scene_file_path filename _import_path owner multiplayer custom_multiplayer editor_description "
        "pause_mode process_priority process_physics_priority process_thread_group process_thread_group_order "
        "process_thread_messages physics_interpolation_mode auto_translate_mode editor/display_folded __meta__",
    ),
    "CanvasItem": ClassProperties(
        "Node",
        "top_level",
        "visible modulate self_modulate show_behind_parent show_on_top clip_children light_mask visibility_layer "
        "z_index z_as_relative y_sort_enabled texture_filter texture_repeat material use_parent_material",
    ),
    "Node2D": ClassProperties(
        "CanvasItem",
        "position rotation rotation_degrees scale skew transform",
        unread="global_position global_rotation global_rotation_degrees global_scale global_skew global_transform",
    ),
    "CollisionObject2D": ClassProperties(
        "Node2D", "disable_mode collision_layer collision_mask", "collision_priority input_pickable", "layers"
    ),
    "RigidBody2D": ClassProperties(
        "CollisionObject2D",
        "mode mass friction bounce physics_material_override gravity_scale center_of_mass_mode center_of_mass "
        "lock_rotation freeze custom_integrator linear_damp_mode linear_damp angular_damp_mode angular_damp",
        "sleeping can_sleep freeze_mode continuous_cd contact_monitor contacts_reported max_contacts_reported inertia",
        "weight linear_velocity angular_velocity constant_force constant_torque applied_force applied_torque",
    ),
    "StaticBody2D": ClassProperties(
        "CollisionObject2D",
        "friction bounce physics_material_override",
        unread="constant_linear_velocity constant_angular_velocity",
    ),
    "AnimatableBody2D": ClassProperties("StaticBody2D", no_effect="sync_to_physics"),
    "KinematicBody2D": ClassProperties(
        "CollisionObject2D",
        no_effect="collision/safe_margin motion/sync_to_physics moving_platform_apply_velocity_on_leave",
    ),
    "CharacterBody2D": ClassProperties(
        "KinematicBody2D",
        no_effect="motion_mode up_direction velocity slide_on_ceiling max_slides wall_min_slide_angle safe_margin "
        "floor_stop_on_slope floor_constant_speed floor_block_on_wall floor_max_angle floor_snap_length "
        "platform_on_leave platform_floor_layers platform_wall_layers",
    ),
    "CollisionShape2D": ClassProperties("Node2D", f"shape {_SHAPE_NODE}", "one_way_collision_margin debug_color"),
    "CollisionPolygon2D": ClassProperties("Node2D", f"polygon build_mode {_SHAPE_NODE}", "one_way_collision_margin"),
    "Joint2D": ClassProperties("Node2D", "node_a node_b disable_collision", "bias"),
    "PinJoint2D": ClassProperties(
        "Joint2D",
        "angular_limit_enabled angular_limit_lower angular_limit_upper motor_enabled motor_target_velocity",
        unread="softness",
    ),
    "GrooveJoint2D": ClassProperties("Joint2D", "length initial_offset"),
    "DampedSpringJoint2D": ClassProperties("Joint2D", "length rest_length stiffness damping"),
    "TileMap": ClassProperties(
        "Node2D",
        "tile_set tile_data format mode cell_size cell_half_offset cell_tile_origin compatibility_mode "
        "centered_textures collision_friction collision_bounce collision_layer collision_mask",
        "rendering_quadrant_size cell_quadrant_size cell_custom_transform cell_y_sort cell_clip_uv occluder_light_mask "
        "collision_animatable collision_use_kinematic collision_visibility_mode navigation_visibility_mode "
        "show_collision bake_navigation navigation_layers",
        "collision_use_parent",
    ),
    "TileMapLayer": ClassProperties(
        "Node2D",
        "tile_map_data enabled tile_set collision_enabled",
        "occlusion_enabled y_sort_origin x_draw_order_reversed rendering_quadrant_size use_kinematic_bodies "
        "collision_visibility_mode physics_quadrant_size navigation_enabled navigation_visibility_mode",
    ),
    "Resource": ClassProperties(
        no_effect="resource_local_to_scene resource_path resource_name resource_scene_unique_id script"
    ),
    "PhysicsMaterial": ClassProperties("Resource", "friction rough bounce absorbent"),
    "Shape2D": ClassProperties("Resource", no_effect="custom_solver_bias"),
    "RectangleShape2D": ClassProperties("Shape2D", "size extents"),
    "CircleShape2D": ClassProperties("Shape2D", "radius"),
    "CapsuleShape2D": ClassProperties("Shape2D", "radius height", unread="mid_height"),
    "SegmentShape2D": ClassProperties("Shape2D", "a b"),
    "ConvexPolygonShape2D": ClassProperties("Shape2D", "points"),
    "ConcavePolygonShape2D": ClassProperties("Shape2D", "segments"),
    "WorldBoundaryShape2D": ClassProperties("Shape2D", "normal distance"),
    "LineShape2D": ClassProperties("Shape2D", "normal d"),
}
# These are no canvas items, so what hangs under one starts from the identity again.
NOT_ON_CANVAS = re.compile(
    r"Node|MissingNode|InstancePlaceholder|(?:Sub)?Viewport|Window|Popup\w*|\w+Dialog|CanvasLayer|ParallaxBackground|"
    r"Timer|Tween|HTTPRequest|ResourcePreloader|StatusIndicator|Animation[MPT]\w+|AudioStreamPlayer|WorldEnvironment|"
    r"ShaderGlobalsOverride|NavigationAgent2D|Multiplayer\w+|SkeletonIK|Spatial|\w+3D|GridMap|Decal|FogVolume|"
    r"\w+Probe|\w+GI|RootMotionView|OpenXR\w+"
)
_LISTS = re.compile(r"(?:metadata|instance_shader_parameters|layer_\d+)/|__meta__|_sections_unfolded|editor/")


@cache
def keys_of(kind: str, *groups: str) -> frozenset[str]:
    """A class's properties in these groups, with those that it inherits."""
    own = CLASSES[kind]
    keys = frozenset(key for group in groups for key in getattr(own, group).split())
    return keys | keys_of(own.base, *groups) if own.base else keys


def unread_keys(owner: PropertySet, script_words: Collection[str] | None = ()) -> Iterator[str]:
    """Yield the properties that are set and not accounted for. `script_words` is None if the script was not read."""
    if owner.kind not in CLASSES:
        return
    for key in owner.typed.keys() - keys_of(owner.kind, "modelled", "no_effect"):
        if key in keys_of(owner.kind, "unread"):
            value = owner.get(key)
            if any(value.arguments) if isinstance(value, Constructor) else value:
                yield key
        elif not (_LISTS.match(key) or script_words is None or key in script_words):
            yield key

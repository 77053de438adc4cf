"""Reads Godot's 2D joints."""

import math

from scalesling_tools.model.objects import Groove, JointType, Motor, Spring
from scalesling_tools.readers.godot.resources import PropertySet
from scalesling_tools.readers.godot.tree import SceneNode
from scalesling_tools.readers.scenes.contents import SceneBody, SceneJoint

ENDS = {"node_a": "Node A", "node_b": "Node B"}
_OWN_ENGINES = ("DEFAULT", "GodotPhysics2D", "GodotPhysics")


def why_idle(joint: SceneNode, ends: list[SceneNode | None]) -> tuple[str, str] | None:
    """What keeps a joint from being made, and the property at fault."""
    for (key, label), end in zip(ENDS.items(), ends, strict=True):
        if not joint.path_at(key):
            return f"its {label} is empty", key
        if end is None:
            return f"its {label}, {joint.path_at(key)}, is not in the scene", key
        if not (end.kind.endswith("Body2D") or end.missing):
            return f"its {label}, {end.name}, is a {end.kind} and not a body", key
    return ("both its ends are the same body", "node_b") if ends[0] is ends[1] else None


def joint_of(
    node: SceneNode, first: SceneBody | None, second: SceneBody | None, why_not: str, physics: PropertySet
) -> SceneJoint:
    """Read a joint node. An end that is None is fixed, and has no shape. `physics` has the project's settings."""
    body, start = first or second, node.world.origin
    assert body
    ends, collide = (body, second if first else None), not node.flag("disable_collision", True)
    joint = SceneJoint(
        node, node.path, node.span, ends, JointType.HINGE, (start, start), why_not=why_not, collide=collide
    )
    if node.kind == "PinJoint2D":
        pin = _pin(node, joint, physics)
        return pin.seen_from_other_end() if first else pin
    end = node.world.point((0, node.number("length", 50)))
    if node.kind == "DampedSpringJoint2D":
        return joint._replace(
            type=JointType.SPRING,
            points=(start, end) if first else (end, start),
            slack=rest - math.dist(start, end) if (rest := node.number("rest_length")) > 0 else 0,
            spring=Spring(abs(node.number("stiffness", 20)), abs(node.number("damping", 1))),
        )
    if node.kind == "GrooveJoint2D" and second and start != end:
        at = node.world.point((0, node.number("initial_offset", 25)))
        return joint._replace(ends=(second, first), type=JointType.SLIDER, points=(at, at), groove=Groove(start, end))
    return joint._replace(type=None, why_not=f"this {node.kind} is not modelled")


def _pin(node: SceneNode, joint: SceneJoint, physics: PropertySet) -> SceneJoint:
    """A PinJoint2D, as seen from Node B. In Godot's own physics its limit holds nothing, and its motor is weak."""
    has_limit, has_motor = node.flag("angular_limit_enabled"), node.flag("motor_enabled")
    if (has_limit or has_motor) and physics.get("2d/physics_engine", "DEFAULT") not in _OWN_ENGINES:
        return joint._replace(why_not="a pin's limit or motor is not modelled under another physics engine")
    if has_limit and not node.number("angular_limit_lower") <= 0 <= node.number("angular_limit_upper"):
        return joint._replace(why_not="it starts outside its angular limit, which makes Godot spin it")
    if not (has_motor and (speed := node.number("motor_target_velocity"))):
        return joint
    iterations = physics.number("2d/solver/solver_iterations", 16) * physics.number(
        "common/physics_ticks_per_second", 60
    )
    return joint._replace(motor=Motor(math.degrees(speed), abs(speed) * iterations))


def why_it_cannot_hold(node: SceneNode) -> tuple[str, str] | None:
    """A setting that should keep a pin from turning and does not, and its property."""
    if node.flag("angular_limit_enabled"):
        return "has an angular limit, which does not hold in Godot's physics", "angular_limit_enabled"
    if node.flag("motor_enabled") and not node.number("motor_target_velocity"):
        return "has a motor at speed 0, which does not hold in Godot's physics", "motor_enabled"
    return None

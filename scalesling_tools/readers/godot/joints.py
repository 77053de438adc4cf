"""Godot's 2D joints."""

import math

from scalesling_tools.model.objects import Groove, JointType, Spring
from scalesling_tools.readers.godot.tree import SceneNode
from scalesling_tools.readers.scenes.contents import SceneBody, SceneJoint

ENDS = {"node_a": "Node A", "node_b": "Node B"}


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


def joint_of(node: SceneNode, first: SceneBody | None, second: SceneBody | None, why_not: str) -> SceneJoint:
    """An end that is None is fixed, and has no shape."""
    body, start = first or second, node.world.origin
    assert body
    ends, collide = (body, second if first else None), not node.flag("disable_collision", True)
    joint = SceneJoint(
        node, node.path, node.span, ends, JointType.HINGE, (start, start), why_not=why_not, collide=collide
    )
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
    return (
        joint if node.kind == "PinJoint2D" else joint._replace(type=None, why_not=f"this {node.kind} is not modelled")
    )

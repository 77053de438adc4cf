"""Unity's 2D joints."""

import math

from scalesling_tools.model.objects import JointType
from scalesling_tools.model.source import Span
from scalesling_tools.readers.scenes.assembly import SceneBody, SceneJoint
from scalesling_tools.readers.unity.assets import Thing
from scalesling_tools.readers.unity.hierarchy import GameObject
from scalesling_tools.syntax.nodes import text_of

# In Unity's units: anchors further apart than this are snapped together as the level opens.
_SNUG = 0.02
# In hertz: a fixed joint with a lower frequency is a spring, but 0 stands for rigid.
_RIGID = 30


def joint_of(
    joint: Thing, owner: GameObject, span: Span, ends: tuple[SceneBody, SceneBody | None], other: GameObject | None
) -> SceneJoint:
    """`other` has the connected rigid body, which is not always a body with a shape."""
    x, y = joint.pair("m_Anchor")
    start = end = owner.world.point((x, -y))
    if joint.kind == "DistanceJoint2D" or not joint.number("m_AutoConfigureConnectedAnchor"):
        x, y = joint.pair("m_ConnectedAnchor")
        end = other.world.point((x, -y)) if other else (x, -y)
    apart, slack = math.dist(start, end), 0.0
    kind, why_not = None, ""
    match joint.kind:
        case "HingeJoint2D" | "FixedJoint2D" if apart > _SNUG:
            why_not = "its two anchors are apart, so it would jerk together"
        case "HingeJoint2D":
            kind, end = JointType.HINGE, start
            if joint.number("m_UseLimits") or joint.number("m_UseMotor"):
                why_not = "a hinge's motor and limits are not modelled"
        case "FixedJoint2D":
            kind, end = JointType.WELD, start
            if 0 < joint.number("m_Frequency") < _RIGID:
                why_not = "how far it gives, like a spring, is not modelled"
        case "DistanceJoint2D":
            slack = 0 if joint.number("m_AutoConfigureDistance") else joint.number("m_Distance") - apart
            if joint.number("m_MaxDistanceOnly") and slack >= -_SNUG:
                kind, slack = JointType.ROPE, max(slack, 0)
            elif abs(slack) <= _SNUG:
                kind, slack = JointType.ROD if apart > _SNUG else JointType.HINGE, 0
            else:
                why_not = "its anchors are not at its distance, so it would jerk"
        case _:
            why_not = f"a {joint.kind} is not modelled"
    strength = None if text_of(joint.node("m_BreakForce")) == "Infinity" else joint.number("m_BreakForce") or None
    return SceneJoint(None, owner.path, span, ends, kind, (start, end), slack, strength, why_not)

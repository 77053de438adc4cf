"""Unity's 2D joints."""

import math

from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.geometry.polygons import turn
from scalesling_tools.geometry.poses import Pose
from scalesling_tools.model.objects import Groove, JointType, Spring
from scalesling_tools.model.shapes import Vec
from scalesling_tools.model.source import Span
from scalesling_tools.readers.scenes.contents import SceneBody, SceneJoint, not_modelled
from scalesling_tools.readers.unity.assets import Thing
from scalesling_tools.readers.unity.hierarchy import GameObject
from scalesling_tools.readers.unity.properties import unread_keys
from scalesling_tools.syntax.nodes import text_of

# In Unity's units: anchors further apart than this are snapped together as the level opens.
_SNUG = 0.02
# In hertz: a fixed joint with a lower frequency is a spring, but 0 stands for rigid.
_RIGID = 30
# The first Break Action that lets go.
_DISABLES = 2
# How far a slider with no limits can run each way.
_GROOVE = 1000


def joint_of(
    joint: Thing, owner: GameObject, span: Span, ends: tuple[SceneBody, SceneBody | None], other: GameObject | None
) -> SceneJoint:
    """`other` has the connected rigid body, which is not always a body with a shape."""
    x, y = joint.pair("m_Anchor")
    start = end = owner.world.point((x, -y))
    if joint.kind in ("DistanceJoint2D", "SpringJoint2D") or not joint.number("m_AutoConfigureConnectedAnchor"):
        x, y = joint.pair("m_ConnectedAnchor")
        end = other.world.point((x, -y)) if other else (x, -y)
    apart, slack = math.dist(start, end), 0.0
    kind, spring, groove = None, None, None
    why_not = not_modelled(keys) if (keys := list(unread_keys(joint))) else ""
    match joint.kind:
        case "SpringJoint2D" if (hertz := joint.number("m_Frequency", 1)) > 0:
            kind, slack = (
                JointType.SPRING,
                0 if joint.number("m_AutoConfigureDistance") else joint.number("m_Distance") - apart,
            )
            mass, rate = 1 / (sum(1 / _mass_of(end) for end in ends if end and end.loose) or 1), 2 * math.pi * hertz
            spring = Spring(mass * rate**2, 2 * mass * abs(joint.number("m_DampingRatio")) * rate)
        case "SliderJoint2D":
            groove = groove_through(start, -joint.number("m_Angle"), locks_turn=True)
            if owner.world.pose.angle or abs(turn(groove.first, groove.last, end)) > _SNUG * math.dist(*groove[:2]):
                groove, why_not = None, "a slider that is turned, or off its line, is not modelled"
            else:
                kind, end = JointType.SLIDER, start
        case "HingeJoint2D" if not joint.number("m_UseConnectedAnchor", 1):
            why_not = "a motor or limit with no anchor is not modelled"
        case "HingeJoint2D" | "FixedJoint2D" if apart > _SNUG:
            why_not = "its two anchors are apart, so it would jerk together"
        case "HingeJoint2D":
            kind, end = JointType.HINGE, start
        case "FixedJoint2D":
            kind, end = JointType.WELD, start
            if 0 < joint.number("m_Frequency") < _RIGID:
                why_not = "how far it gives, like a spring, is not modelled"
        case "DistanceJoint2D" | "SpringJoint2D":
            slack = 0 if joint.number("m_AutoConfigureDistance") else joint.number("m_Distance") - apart
            if joint.number("m_MaxDistanceOnly") and slack >= -_SNUG:
                kind, slack = JointType.ROPE, max(slack, 0)
            elif abs(slack) <= _SNUG:
                kind, slack = JointType.ROD if apart > _SNUG else JointType.HINGE, 0
            else:
                why_not = "its anchors are not at its distance, so it would jerk"
        case _:
            why_not = f"a {joint.kind} is not modelled"
    breaks = joint.number("m_BreakAction", _DISABLES) >= _DISABLES
    strength, torque = (
        joint.number(key) or None if breaks and text_of(joint.node(key)) != "Infinity" else None
        for key in ("m_BreakForce", "m_BreakTorque")
    )
    if torque and kind in (JointType.WELD, JointType.SLIDER):
        why_not = not_modelled(["m_BreakTorque"])
    collide = bool(joint.number("m_EnableCollision", joint.number("m_CollideConnected")))
    return SceneJoint(
        None, owner.path, span, ends, kind, (start, end), slack, strength, why_not, collide, spring, groove
    )


def groove_through(point: Vec, degrees: float, locks_turn: bool = False) -> Groove:
    first, last = Pose(*point, degrees).to_level([(-_GROOVE, 0), (_GROOVE, 0)])
    return Groove(first, last, locks_turn)


def _mass_of(body: SceneBody) -> float:
    return float(body.values.get("mass") or figure_of(body.shape).area or 1)

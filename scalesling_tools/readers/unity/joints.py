"""Reads Unity's 2D joints."""

import math

from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.geometry.polygons import turn
from scalesling_tools.geometry.poses import Pose
from scalesling_tools.model.numbers import in_full
from scalesling_tools.model.objects import Advice, Groove, JointType, Motor, Spring
from scalesling_tools.model.shapes import Vec
from scalesling_tools.model.source import Span
from scalesling_tools.readers.scenes.contents import SceneBody, SceneJoint, not_modelled
from scalesling_tools.readers.unity.assets import UnityObject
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
_MOTOR_FORCE = 10_000


def joint_of(
    joint: UnityObject,
    owner: GameObject,
    span: Span,
    ends: tuple[SceneBody, SceneBody | None],
    other: GameObject | None,
) -> SceneJoint:
    """Read one joint. `other` has the connected rigid body, which is not always a body with a shape."""
    x, y = joint.pair("m_Anchor")
    start = end = owner.world.point((x, -y))
    if joint.kind in ("DistanceJoint2D", "SpringJoint2D") or not joint.number("m_AutoConfigureConnectedAnchor"):
        x, y = joint.pair("m_ConnectedAnchor")
        end = other.world.point((x, -y)) if other else (x, -y)
    strength, break_torque = (_break_limit(joint, key) for key in ("m_BreakForce", "m_BreakTorque"))
    found = SceneJoint(
        node=None,
        path=owner.path,
        span=span,
        ends=ends,
        type=None,
        points=(start, end),
        strength=strength,
        collide=bool(joint.number("m_EnableCollision", joint.number("m_CollideConnected"))),
        break_torque=break_torque,
        why_not_span=joint.document.heading,
    )
    match joint.kind:
        case "SpringJoint2D" if joint.number("m_Frequency", 1) > 0:
            found = _spring(joint, found)
        case "DistanceJoint2D" | "SpringJoint2D":
            found = _rod_or_rope(joint, found)
        case "SliderJoint2D":
            found = _slider(joint, found, owner)
        case "HingeJoint2D" if not joint.number("m_UseConnectedAnchor", 1):
            found = found._replace(why_not="a motor or limit with no anchor is not modelled")
        case "HingeJoint2D" | "FixedJoint2D" if math.dist(start, end) > _SNUG:
            found = found._replace(why_not="its two anchors are apart, so it would jerk together")
        case "HingeJoint2D":
            found = _hinge(joint, found)
        case "FixedJoint2D":
            found = found._replace(type=JointType.WELD, points=(start, start))
            if 0 < joint.number("m_Frequency") < _RIGID:
                found = found._replace(why_not="how far it gives, like a spring, is not modelled")
        case _:
            found = found._replace(why_not=f"a {joint.kind} is not modelled")
    keys = list(unread_keys(joint))
    return found._replace(why_not=not_modelled(keys)) if keys and not found.why_not else found


def _break_limit(joint: UnityObject, key: str) -> float | None:
    lets_go = joint.number("m_BreakAction", _DISABLES) >= _DISABLES
    return joint.number(key) or None if lets_go and text_of(joint.node(key)) != "Infinity" else None


def _slack_of(joint: UnityObject, found: SceneJoint) -> float:
    return 0 if joint.number("m_AutoConfigureDistance") else joint.number("m_Distance") - math.dist(*found.points)


def _spring(joint: UnityObject, found: SceneJoint) -> SceneJoint:
    mass = 1 / (sum(1 / _mass_of(end) for end in found.ends if end and end.loose) or 1)
    rate = math.tau * joint.number("m_Frequency", 1)
    spring = Spring(mass * rate**2, 2 * mass * abs(joint.number("m_DampingRatio")) * rate)
    return found._replace(type=JointType.SPRING, slack=_slack_of(joint, found), spring=spring)


def _rod_or_rope(joint: UnityObject, found: SceneJoint) -> SceneJoint:
    slack = _slack_of(joint, found)
    if joint.number("m_MaxDistanceOnly") and slack >= -_SNUG:
        return found._replace(type=JointType.ROPE, slack=max(slack, 0))
    if abs(slack) > _SNUG:
        return found._replace(why_not="its anchors are not at its distance, so it would jerk")
    return found._replace(type=JointType.ROD if math.dist(*found.points) > _SNUG else JointType.HINGE)


def _motor_of(joint: UnityObject) -> Motor | None:
    if not joint.number("m_UseMotor"):
        return None
    return Motor(joint.number("m_Motor.m_MotorSpeed"), abs(joint.number("m_Motor.m_MaximumMotorForce", _MOTOR_FORCE)))


def _hinge(joint: UnityObject, found: SceneJoint) -> SceneJoint:
    """Add a hinge's motor and limits. Unity counts a hinge's angle clockwise, from where the body is placed."""
    found = found._replace(type=JointType.HINGE, points=(found.points[0],) * 2, motor=_motor_of(joint))
    if joint.number("m_UseLimits"):
        least, most = sorted(joint.number(f"m_AngleLimits.m_{end}Angle") for end in ("Lower", "Upper"))
        cause = f"its hinge lets it turn from {in_full(least)}° to {in_full(most)}°"
        why_free = Advice(cause, "narrow its Angle Limits", joint.span_of("m_UseLimits"))
        return found._replace(turn_limits=(least, most), why_free=why_free)
    if found.motor:
        return found
    cure = "tick Use Motor with a Motor Speed of 0, or tick Use Limits"
    return found._replace(why_free=Advice("the motor of its hinge is off", cure, joint.span_of("m_UseMotor")))


def _slider(joint: UnityObject, found: SceneJoint, owner: GameObject) -> SceneJoint:
    """Read a slider. Unity's direction along its line was not confirmed, so only what is symmetric is modelled."""
    (start, end), degrees = found.points, -joint.number("m_Angle")
    line = groove_through(start, degrees, locks_turn=True)
    if owner.world.pose.angle or abs(turn(line.first, line.last, end)) > _SNUG * math.dist(line.first, line.last):
        return found._replace(why_not="a slider that is turned, or off its line, is not modelled")
    found = found._replace(type=JointType.SLIDER, points=(start, start), groove=line)
    if motor := _motor_of(joint):
        found = found._replace(motor=motor._replace(speed=0))
        if motor.speed:
            return found._replace(why_not="a slider's running motor is not modelled, so it is held still")
    if not joint.number("m_UseLimits"):
        return found
    least, most = (joint.number(f"m_TranslationLimits.m_{side}Translation") for side in ("Lower", "Upper"))
    if least != -most or math.dist(start, end) > _SNUG:
        return found._replace(why_not="a slider's limits are modelled only where they are the same both ways")
    return found._replace(groove=groove_through(start, degrees, True, max(abs(most), _SNUG / 100)))


def groove_through(point: Vec, degrees: float, locks_turn: bool = False, reach: float = _GROOVE) -> Groove:
    first, last = Pose(*point, degrees).to_level([(-reach, 0), (reach, 0)])
    return Groove(first, last, locks_turn)


def _mass_of(body: SceneBody) -> float:
    return float(body.values.get("mass") or figure_of(body.shape).area or 1)

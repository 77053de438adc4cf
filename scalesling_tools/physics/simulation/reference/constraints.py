"""Builds joints in pymunk."""

import math
from typing import NamedTuple

import pymunk

from scalesling_tools.model.objects import Joint, JointLoad, JointType
from scalesling_tools.model.shapes import Vec


class BuiltJoint(NamedTuple):
    """The constraints that one joint is made of."""

    forces: list[pymunk.Constraint]
    torques: list[pymunk.Constraint]

    def load(self, step: float) -> JointLoad:
        """The joint's force and torque in the last step, which was `step` seconds long."""
        force = math.hypot(*(constraint.impulse for constraint in self.forces))
        return JointLoad(force / step, sum(constraint.impulse for constraint in self.torques) / step)


def join(space: pymunk.Space, joint: Joint, first: pymunk.Body, second: pymunk.Body) -> BuiltJoint:
    """Add a joint to the space. Both bodies must be where they are typed."""
    anchors = first.world_to_local(joint.start), second.world_to_local(joint.end)
    built = BuiltJoint([_anchor_constraint(joint, first, second, anchors)], [])
    # pymunk measures the second body's angle from the first's.
    typed = second.angle - first.angle
    if joint.locks_turn:
        built.torques.append(pymunk.GearJoint(first, second, typed, 1))
    if joint.turn_limits:
        least, most = map(math.radians, joint.turn_limits)
        built.torques.append(pymunk.RotaryLimitJoint(first, second, typed - most, typed - least))
    if joint.motor and joint.groove:
        brake = pymunk.PivotJoint(first, second, *anchors)
        brake.max_bias, brake.max_force = 0, joint.motor.strength
        built.forces.append(brake)
    elif joint.motor:
        motor = pymunk.SimpleMotor(first, second, math.radians(joint.motor.speed))
        motor.max_force = joint.motor.strength
        built.torques.append(motor)
    space.add(*built.forces, *built.torques)
    return built


def _anchor_constraint(
    joint: Joint, first: pymunk.Body, second: pymunk.Body, anchors: tuple[Vec, Vec]
) -> pymunk.Constraint:
    match joint.type:
        case JointType.ROPE:
            return pymunk.SlideJoint(first, second, *anchors, 0, joint.length)
        case JointType.SPRING if joint.spring:
            return pymunk.DampedSpring(first, second, *anchors, joint.length, *joint.spring)
        case JointType.SLIDER if joint.groove:
            start, end = second.world_to_local(joint.groove.first), second.world_to_local(joint.groove.last)
            return pymunk.GrooveJoint(second, first, start, end, anchors[0])
        case JointType.ROD | JointType.SPRING:
            return pymunk.PinJoint(first, second, *anchors)
    return pymunk.PivotJoint(first, second, *anchors)


def let_pass(space: pymunk.Space, first: pymunk.Body, second: pymunk.Body) -> None:
    """Stop two bodies from colliding. pymunk does that only through a constraint, so one of no strength is added."""
    if pymunk.Body.DYNAMIC in (first.body_type, second.body_type):
        idle = pymunk.SimpleMotor(first, second, 0)
        idle.max_force, idle.collide_bodies = 0, False
        space.add(idle)

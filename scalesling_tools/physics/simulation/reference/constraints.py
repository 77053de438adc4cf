"""Joints in pymunk."""

import pymunk

from scalesling_tools.model.objects import Groove, JointType, Spring
from scalesling_tools.model.shapes import Vec


def join(
    space: pymunk.Space,
    kind: JointType,
    bodies: tuple[pymunk.Body, pymunk.Body],
    anchors: tuple[Vec, Vec],
    length: float,
    spring: Spring | None = None,
    groove: Groove | None = None,
) -> pymunk.Constraint:
    """Each anchor is in its body's frame, and a groove is in the second's."""
    joint: pymunk.Constraint
    match kind:
        case JointType.ROPE:
            joint = pymunk.SlideJoint(*bodies, *anchors, 0, length)
        case JointType.SPRING if spring:
            joint = pymunk.DampedSpring(*bodies, *anchors, length, *spring)
        case JointType.SLIDER if groove:
            joint = pymunk.GrooveJoint(bodies[1], bodies[0], groove.first, groove.last, anchors[0])
        case JointType.ROD | JointType.SPRING:
            joint = pymunk.PinJoint(*bodies, *anchors)
        case _:
            joint = pymunk.PivotJoint(*bodies, *anchors)
    space.add(joint)
    if kind is JointType.WELD or (groove and groove.locks_turn):
        space.add(pymunk.GearJoint(*bodies, bodies[1].angle - bodies[0].angle, 1))
    return joint


def let_pass(space: pymunk.Space, first: pymunk.Body, second: pymunk.Body) -> None:
    """pymunk keeps two bodies from colliding only through a constraint, so this one has no strength."""
    if pymunk.Body.DYNAMIC in (first.body_type, second.body_type):
        idle = pymunk.SimpleMotor(first, second, 0)
        idle.max_force, idle.collide_bodies = 0, False
        space.add(idle)

"""Builds a blueprint in pymunk, with pymunk's own defaults, and steps it."""

import math
from array import array

import pymunk

from scalesling_tools.geometry.figures import figure_of
from scalesling_tools.geometry.poses import Pose
from scalesling_tools.model.engines import GameEngine
from scalesling_tools.model.shapes import Box
from scalesling_tools.physics.simulation.engines.blueprint import Blueprint, BodyPlan, EngineOutput, Fixture
from scalesling_tools.physics.simulation.reference.collisions import shape_filters
from scalesling_tools.physics.simulation.reference.constraints import join, let_pass

# The seconds at rest before a body sleeps, as in Chipmunk's demos.
_SLEEP_AFTER = 0.5


def run(engine: GameEngine, blueprint: Blueprint) -> EngineOutput:
    space, plans = pymunk.Space(), blueprint.bodies
    space.gravity = 0, blueprint.gravity
    space.iterations = blueprint.iterations.velocity or space.iterations
    space.damping = math.exp(-(blueprint.air_friction or 0))
    sleeping = any(plan.properties.asleep for plan in plans) if blueprint.sleeping is None else blueprint.sleeping
    if sleeping:
        space.sleep_time_threshold = _SLEEP_AFTER
    filters = shape_filters([plan.properties.filter for plan in plans])
    bodies = [_body(space, plan, filters[plan.properties.filter]) for plan in plans]
    for joint in blueprint.joints:
        join(space, joint, bodies[joint.a], space.static_body if joint.b is None else bodies[joint.b])
    for a, b in blueprint.passing:
        let_pass(space, bodies[a], bodies[b])
    for body, plan in zip(bodies, plans, strict=True):
        if sleeping and plan.properties.asleep and not plan.properties.static and not body.constraints:
            body.sleep()

    poses, followed = array("d"), [bodies[index] for index in blueprint.followed]
    for steps in (0, *blueprint.frames):
        for _ in range(steps):
            space.step(blueprint.step)
        for body in followed:
            poses.extend((*body.position, body.angle))
    return EngineOutput(pymunk.version, poses.tobytes())


def _body(space: pymunk.Space, plan: BodyPlan, filter_: pymunk.ShapeFilter) -> pymunk.Body:
    own = plan.properties
    body = pymunk.Body(body_type=pymunk.Body.STATIC if own.static else pymunk.Body.DYNAMIC)
    body.angle, body.position = plan.angle, (plan.x, plan.y)
    shapes = [_shape(body, fixture) for fixture in plan.fixtures]
    for shape, fixture in zip(shapes, plan.fixtures, strict=True):
        shape.density, shape.friction, shape.elasticity = fixture.density, fixture.friction, own.bounce
        shape.filter = filter_
    space.add(body, *shapes)
    if own.static:
        return body
    if plan.centre:
        body.center_of_gravity = plan.centre
        body.position = plan.x, plan.y
    if own.fixed_rotation:
        body.moment = math.inf
    if (own.gravity_scale, own.linear_drag, own.angular_drag) != (1, 0, 0):

        def update_velocity(body: pymunk.Body, gravity: pymunk.Vec2d, damping: float, step: float) -> None:
            damping = math.exp(-own.linear_drag * step) if own.linear_drag else damping
            pymunk.Body.update_velocity(body, gravity * own.gravity_scale, damping, step)
            body.angular_velocity *= math.exp((own.linear_drag - own.angular_drag) * step)

        body.velocity_func = update_velocity
    return body


def _shape(body: pymunk.Body, fixture: Fixture) -> pymunk.Shape:
    numbers = fixture.numbers
    if fixture.kind == "box":
        x, y, w, h, angle = numbers
        return pymunk.Poly(body, Pose(x, y, math.degrees(angle)).to_level(figure_of(Box(w, h)).outline))
    if fixture.kind == "circle":
        return pymunk.Circle(body, numbers[2], (numbers[0], numbers[1]))
    points = list(zip(numbers[::2], numbers[1::2], strict=True))
    return pymunk.Poly(body, points) if fixture.kind == "polygon" else pymunk.Segment(body, points[0], points[1], 0)

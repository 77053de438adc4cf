"""Builds a blueprint in native Box2D 2.3, and steps it. Lengths are metres."""

import math
import warnings
from array import array
from importlib.metadata import version
from typing import Any

from scalesling_tools.model.engines import GameEngine
from scalesling_tools.model.errors import RunError, UndecidedError
from scalesling_tools.model.extras import install_command
from scalesling_tools.model.objects import Groove, Joint, JointType
from scalesling_tools.model.properties import Filter
from scalesling_tools.physics.simulation.engines.blueprint import Blueprint, BodyPlan, EngineOutput, Fixture
from scalesling_tools.physics.simulation.filters import filter_bits

try:
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        import Box2D
except ImportError:
    raise RunError(f"the engine `box2d` needs the package Box2D: run `{install_command('Box2D')}`") from None

# The counts that Box2D's manual suggests.
_VELOCITY_ITERATIONS, _POSITION_ITERATIONS = 8, 3
_FILTER_BITS = 16


def run(engine: GameEngine, blueprint: Blueprint) -> EngineOutput:
    world = Box2D.b2World((0, blueprint.gravity), doSleep=blueprint.sleeping is not False)
    velocity, position, _ = blueprint.iterations
    poses = array("d")
    try:
        filters = _filters(blueprint)
        bodies = [_body(world, plan, blueprint, filters[plan.properties.filter]) for plan in blueprint.bodies]
        fixed = world.CreateStaticBody() if blueprint.joints else None
        ends = ((joint, bodies[joint.a], fixed if joint.b is None else bodies[joint.b]) for joint in blueprint.joints)
        built = [(joint, _join(world, joint, first, second)) for joint, first, second in ends]
        breakable = {joint.index: (joint, made) for joint, made in built if joint.is_breakable}
        intact = dict(breakable)
        joined = {frozenset((joint.a, joint.b)) for joint in blueprint.joints if joint.collide is False}
        for a, b in (pair for pair in blueprint.passing if frozenset(pair) not in joined):
            # Box2D keeps two bodies from colliding through a joint, so this one has no strength.
            world.CreateFrictionJoint(bodyA=bodies[a], bodyB=bodies[b], collideConnected=False)
        for steps in (0, *blueprint.frames):
            for _ in range(steps):
                world.Step(blueprint.step, velocity or _VELOCITY_ITERATIONS, position or _POSITION_ITERATIONS)
                for index in [index for index, pair in intact.items() if _is_overloaded(*pair, blueprint.step)]:
                    world.DestroyJoint(intact.pop(index)[1])
            for index in blueprint.followed:
                poses.extend((*bodies[index].position, bodies[index].angle))
    except (AssertionError, ValueError) as failure:
        raise UndecidedError(f"{engine.name} refused the level: {failure}") from None
    return EngineOutput(version("Box2D"), poses.tobytes(), frozenset(breakable.keys() - intact.keys()))


def _filters(blueprint: Blueprint) -> dict[Filter, dict[str, int]]:
    found = filter_bits((plan.properties.filter for plan in blueprint.bodies), _FILTER_BITS)
    # Each negative group gets a small number, since Box2D has only 16 bits for it.
    groups = sorted({0, *(group for group, _, _ in found.values())})
    return {
        own: {"groupIndex": -groups.index(group), "categoryBits": category, "maskBits": mask}
        for own, (group, category, mask) in found.items()
    }


def _body(world: Any, plan: BodyPlan, blueprint: Blueprint, bits: dict[str, int]) -> Any:
    own = plan.properties
    body = world.CreateBody(
        type=Box2D.b2_staticBody if own.static else Box2D.b2_dynamicBody,
        position=(plan.x, plan.y),
        angle=plan.angle,
        awake=not own.asleep,
        fixedRotation=own.fixed_rotation,
        gravityScale=own.gravity_scale,
        linearDamping=own.linear_drag or blueprint.air_friction or 0,
        angularDamping=own.angular_drag,
    )
    for fixture in plan.fixtures:
        body.CreateFixture(
            shape=_shape(fixture), density=fixture.density, friction=fixture.friction, restitution=own.bounce, **bits
        )
    if plan.centre and not own.static:
        # Box2D takes the inertia about the origin, so it moves with the centre.
        shift = sum(length**2 for length in plan.centre) - body.localCenter.lengthSquared
        body.massData = Box2D.b2MassData(mass=body.mass, center=plan.centre, I=body.inertia + body.mass * shift)
    return body


def _shape(fixture: Fixture) -> Any:
    numbers = fixture.numbers
    if fixture.kind == "box":
        x, y, w, h, angle = numbers
        return Box2D.b2PolygonShape(box=(w / 2, h / 2, (x, y), angle))
    if fixture.kind == "circle":
        return Box2D.b2CircleShape(pos=numbers[:2], radius=numbers[2])
    points = list(zip(numbers[::2], numbers[1::2], strict=True))
    return (Box2D.b2PolygonShape if fixture.kind == "polygon" else Box2D.b2EdgeShape)(vertices=points)


def _is_overloaded(joint: Joint, built: Any, step: float) -> bool:
    if joint.strength and built.GetReactionForce(1 / step).length > joint.strength:
        return True
    return bool(joint.break_torque and abs(built.GetReactionTorque(1 / step)) > joint.break_torque)


def _join(world: Any, joint: Joint, first: Any, second: Any) -> Any:
    ends = {"bodyA": first, "bodyB": second, "collideConnected": joint.collide is not False}
    match joint.type:
        case JointType.HINGE:
            return world.CreateRevoluteJoint(anchor=joint.start, **ends, **_hinge_options(joint))
        case JointType.WELD:
            return world.CreateWeldJoint(anchor=joint.start, **ends)
        case JointType.SLIDER if joint.groove:
            return _slider(world, joint, joint.groove, ends | {"bodyA": second, "bodyB": first})
        case JointType.ROPE:
            anchors = {
                "localAnchorA": first.GetLocalPoint(joint.start),
                "localAnchorB": second.GetLocalPoint(joint.end),
            }
            return world.CreateRopeJoint(maxLength=joint.length, **anchors, **ends)
    built = world.CreateDistanceJoint(anchorA=joint.start, anchorB=joint.end, **ends)
    if joint.spring:
        mass = 1 / sum(1 / body.mass for body in (first, second) if body.mass)
        rate = math.sqrt(joint.spring.stiffness / mass)
        built.length, built.frequency = joint.length, rate / math.tau
        built.dampingRatio = joint.spring.damping / (2 * mass * rate) if rate else 0
    return built


def _hinge_options(joint: Joint) -> dict[str, float]:
    """The motor and limit options of a revolute joint. Box2D measures the second body's angle from the first's."""
    options: dict[str, float] = {}
    if joint.motor:
        speed = -math.radians(joint.motor.speed)
        options |= {"enableMotor": True, "motorSpeed": speed, "maxMotorTorque": joint.motor.strength}
    if joint.turn_limits:
        least, most = map(math.radians, joint.turn_limits)
        options |= {"enableLimit": True, "lowerAngle": -most, "upperAngle": -least}
    return options


def _slider(world: Any, joint: Joint, groove: Groove, ends: dict[str, Any]) -> Any:
    """Create a slider. One that lets its body turn is a wheel joint with no spring, which has no ends."""
    length, along = math.dist(groove.first, groove.last), math.dist(groove.first, joint.start)
    axis = [(last - first) / length for first, last in zip(groove.first, groove.last, strict=True)]
    if not groove.locks_turn:
        return world.CreateWheelJoint(anchor=joint.start, axis=axis, frequencyHz=0, **ends)
    limits = {"enableLimit": True, "lowerTranslation": -along, "upperTranslation": length - along}
    brake = {"enableMotor": True, "maxMotorForce": joint.motor.strength} if joint.motor else {}
    return world.CreatePrismaticJoint(anchor=joint.start, axis=axis, **limits, **brake, **ends)

// A blueprint as a Planck world. Lengths are metres.

// Those of Box2D's manual, and of Planck's own `step`.
const VELOCITY_ITERATIONS = 8;
const POSITION_ITERATIONS = 3;

export function build(planck, blueprint) {
  const vec = ([x, y]) => new planck.Vec2(x, y);
  const world = new planck.World({ gravity: vec([0, blueprint.gravity]), allowSleep: blueprint.sleeping ?? true });
  const bodies = blueprint.bodies.map((plan) => {
    const body = world.createBody({
      type: plan.static ? "static" : "dynamic",
      position: vec([plan.x, plan.y]),
      angle: plan.angle,
      awake: !plan.asleep,
      fixedRotation: plan.fixed_rotation,
      gravityScale: plan.gravity_scale,
      linearDamping: plan.linear_drag || (blueprint.air_friction ?? 0),
      angularDamping: plan.angular_drag,
    });
    const { category, mask, group } = plan;
    const filter = { filterCategoryBits: category, filterMaskBits: mask, filterGroupIndex: group };
    for (const { kind, numbers, density, friction } of plan.fixtures) {
      body.createFixture(shapeOf(planck, kind, numbers, vec), {
        density,
        friction,
        restitution: plan.bounce,
        ...filter,
      });
    }
    if (plan.centre && !plan.static) moveCentre(body, vec(plan.centre));
    return body;
  });

  const fixed = blueprint.joints.length ? world.createBody() : null;
  for (const joint of blueprint.joints)
    world.createJoint(jointOf(planck, joint, bodies[joint.a], bodies[joint.b] ?? fixed, vec));
  for (const pair of blueprint.passing) {
    // Box2D keeps two bodies from colliding through a joint, so this one has no strength.
    const [first, second] = pair.map((index) => bodies[index]);
    world.createJoint(new planck.FrictionJoint({ collideConnected: false }, first, second, first.getPosition()));
  }

  const { velocity, position } = blueprint.iterations;
  return {
    step: () => world.step(blueprint.step, velocity ?? VELOCITY_ITERATIONS, position ?? POSITION_ITERATIONS),
    poseOf: (index) => [bodies[index].getPosition().x, bodies[index].getPosition().y, bodies[index].getAngle()],
  };
}

function shapeOf(planck, kind, numbers, vec) {
  const [x, y, w, h, angle] = numbers;
  if (kind === "box")
    return x || y || angle ? new planck.Box(w / 2, h / 2, vec(numbers), angle) : new planck.Box(w / 2, h / 2);
  if (kind === "circle") return new planck.Circle(vec(numbers), w);
  const points = numbers.flatMap((value, rank) => (rank % 2 ? [] : [vec([value, numbers[rank + 1]])]));
  return kind === "edge" ? new planck.Edge(...points) : new planck.Polygon(points);
}

// Box2D takes the inertia about the origin, so it moves with the centre.
function moveCentre(body, center) {
  const [mass, old] = [body.getMass(), body.getLocalCenter()];
  const I = body.getInertia() + mass * (center.x ** 2 + center.y ** 2 - old.x ** 2 - old.y ** 2);
  body.setMassData({ mass, center, I });
}

function jointOf(planck, { kind, start, end, length }, bodyA, bodyB, vec) {
  const options = { collideConnected: true };
  if (kind === "hinge") return new planck.RevoluteJoint(options, bodyA, bodyB, vec(start));
  if (kind === "weld") return new planck.WeldJoint(options, bodyA, bodyB, vec(start));
  if (kind === "rod") return new planck.DistanceJoint(options, bodyA, bodyB, vec(start), vec(end));
  const anchors = { localAnchorA: bodyA.getLocalPoint(vec(start)), localAnchorB: bodyB.getLocalPoint(vec(end)) };
  return new planck.RopeJoint({ ...options, ...anchors, bodyA, bodyB, maxLength: length });
}

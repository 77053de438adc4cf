// A blueprint as a Matter.js world. Lengths are pixels, and Matter counts time in milliseconds.

const DEFAULT_DENSITY = 0.001;
const EDGE_THICKNESS = 1;

export function build(Matter, blueprint) {
  const { Common, Composite, Engine, Sleeping } = Matter;
  // Contacts are sorted by id, so a run must not depend on those before it.
  Common._nextId = Common._seed = 0;
  const engine = Engine.create({ enableSleeping: blueprint.sleeping ?? blueprint.bodies.some((plan) => plan.asleep) });
  for (const [solver, count] of Object.entries(blueprint.iterations))
    engine[`${solver}Iterations`] = count ?? engine[`${solver}Iterations`];
  const gravity = engine.gravity ?? engine.world.gravity;
  gravity.y = blueprint.gravity / 1000;

  const bodies = blueprint.bodies.map((plan) => bodyOf(Matter, plan, blueprint));
  Composite.add(engine.world, bodies);
  letPass(Matter, bodies, blueprint.passing);
  const ropes = blueprint.joints.flatMap((joint) => {
    const constraints = constraintsOf(Matter, joint, bodies);
    Composite.add(engine.world, constraints);
    return joint.kind === "rope" ? constraints : [];
  });
  const pulled = [];
  blueprint.bodies.forEach((plan, index) => {
    if (!plan.static && plan.gravity_scale !== 1) pulled.push([bodies[index], plan.gravity_scale - 1]);
    if (!plan.static && plan.asleep && engine.enableSleeping) Sleeping.set(bodies[index], true);
  });

  function step() {
    for (const [body, extra] of pulled)
      if (!body.isSleeping) body.force.y += body.mass * gravity.y * gravity.scale * extra;
    for (const rope of ropes) rope.stiffness = spanOf(rope) < rope.length - 1e-6 ? 0 : 1;
    Engine.update(engine, 1000 * blueprint.step);
  }
  return { step, poseOf: (index) => [bodies[index].position.x, bodies[index].position.y, bodies[index].angle] };
}

function bodyOf(Matter, plan, blueprint) {
  const { Body, Vector } = Matter;
  const at = (x, y) => Vector.add(plan, Vector.rotate({ x, y }, plan.angle));
  const parts = plan.fixtures.map((fixture) => partOf(Matter, fixture, plan, at));
  const body = parts.length > 1 ? Body.create({ parts }) : parts[0];
  if (plan.static) Body.setStatic(body, true);
  if (plan.fixed_rotation) Body.setInertia(body, Infinity);
  if (plan.centre && !plan.static) Body.setCentre(body, at(...plan.centre));
  // Matter gives a static body a friction of 1 as it is made, whatever the game asked for.
  if (!plan.static) body.friction = plan.fixtures[0].friction;
  body.restitution = plan.bounce;
  body.frictionAir = plan.linear_drag
    ? 1 - Math.exp(-plan.linear_drag / 60)
    : (blueprint.air_friction ?? body.frictionAir);
  body.collisionFilter = { category: plan.category, mask: plan.mask, group: plan.group };
  return body;
}

function partOf({ Bodies, Body, Vector, Vertices }, { kind, numbers, density }, plan, at) {
  const options = { density: density * DEFAULT_DENSITY };
  const { x, y } = at(...numbers);
  if (kind === "box")
    return Bodies.rectangle(x, y, numbers[2], numbers[3], { ...options, angle: plan.angle + numbers[4] });
  if (kind === "circle") return Bodies.circle(x, y, numbers[2], { ...options, angle: plan.angle });
  const points = numbers.flatMap((value, rank) => (rank % 2 ? [] : [at(value, numbers[rank + 1])]));
  if (kind === "polygon") return Body.create({ ...options, position: Vertices.centre(points), vertices: points });
  const middle = Vertices.mean(points);
  const length = Vector.magnitude(Vector.sub(...points));
  return Bodies.rectangle(middle.x, middle.y, length, EDGE_THICKNESS, { ...options, angle: Vector.angle(...points) });
}

// Matter lets jointed bodies collide, and a game gives each such pair a group. A body may be in several pairs.
function letPass({ Detector }, bodies, pairs) {
  for (const pair of pairs) {
    const [first, second] = pair.map((index) => bodies[index].collisionFilter);
    for (const filter of [first, second]) filter.passes ??= new Set();
    first.passes.add(second);
    second.passes.add(first);
  }
  if (!pairs.length || Detector.canCollide.knowsPairs) return;
  const usual = Detector.canCollide;
  Detector.canCollide = Object.assign((first, second) => !first.passes?.has(second) && usual(first, second), {
    knowsPairs: true,
  });
}

function constraintsOf({ Constraint, Vector }, { kind, a, b, start, end, length }, bodies) {
  const [bodyA, bodyB] = [bodies[a], bodies[b]];
  const about = (body, [x, y]) => (body ? Vector.sub({ x, y }, body.position) : { x, y });
  const between = (from, to) =>
    Constraint.create({ bodyA, bodyB, pointA: about(bodyA, from), pointB: about(bodyB, to), length, stiffness: 1 });
  if (kind !== "weld") return [between(start, end)];
  const { min, max } = bodyA.bounds;
  const arm = Math.hypot(max.x - min.x, max.y - min.y) / 4;
  return [-arm, arm].map((offset) => [start[0] + offset, start[1]]).map((pin) => between(pin, pin));
}

function spanOf({ bodyA, bodyB, pointA, pointB }) {
  const along = (axis) => bodyA.position[axis] + pointA[axis] - (bodyB?.position[axis] ?? 0) - pointB[axis];
  return Math.hypot(along("x"), along("y"));
}

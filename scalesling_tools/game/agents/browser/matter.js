// Finds Matter.js, also inside Phaser, and describes its bodies and joints.

const inFrame = (body, { x, y }) => {
  const [dx, dy, cos, sin] = [x - body.position.x, y - body.position.y, Math.cos(body.angle), Math.sin(body.angle)];
  return [dx * cos + dy * sin, dy * cos - dx * sin];
};
const within = (composite, key) => [...composite[key], ...composite.composites.flatMap((inner) => within(inner, key))];
const matter = {
  bodies: (engine) => within(engine.world, "bodies"),
  joints: (engine) =>
    within(engine.world, "constraints").filter((joint) => !/^(Mouse|Pointer) Constraint$/.test(joint.label)),
  stamp: (body) => `${body.isStatic} ${body.area} ${body.parts.length} ${body.isSensor}`,
  pose: (body) => [...xy(body.position), body.angle],
  launch(engine, { x, y, across, down, radius, density }) {
    const vertices = Array.from({ length: 24 }, (_, rank) => ({
      x: radius * Math.cos((rank * Math.PI) / 12),
      y: radius * Math.sin((rank * Math.PI) / 12),
    }));
    const ball = matter.Body.create({
      label: "ball",
      position: { x, y },
      vertices,
      circleRadius: radius,
      density: density / 1000,
      friction: 0.6,
      frictionAir: 0,
    });
    matter.Body.setVelocity(ball, { x: across / 60, y: down / 60 });
    engine.world.bodies.push(ball);
    engine.world.isModified = true;
    if (engine.world.cache) engine.world.cache.allBodies = null;
  },
  speed: (body) => 60 * (body.position.x - body.positionPrev.x),
  describe: (body) => ({
    name:
      (!/Body$/.test(body.label) && typeof body.label === "string" && body.label) ||
      body.gameObject?.name ||
      body.gameObject?.texture?.key ||
      null,
    resized: resizings.get(body),
    static: body.isStatic,
    asleep: body.isSleeping,
    centre: [0, 0],
    mass: body.isStatic ? null : body.mass,
    fixed_rotation: body.inertia === Infinity,
    gravity_scale: body.ignoreGravity ? 0 : 1,
    linear_drag: -60 * Math.log(1 - Math.min(Math.max(body.frictionAir, 0), 0.8)),
    shapes: body.parts.slice(body.parts.length > 1).map((part) => ({
      points: (part.circleRadius ? [part.position] : part.vertices).map((point) => inFrame(body, point)),
      radius: part.circleRadius || 0,
      friction: body.friction,
      bounce: body.restitution,
      sensor: !!(part.isSensor || body.isSensor),
      category: body.collisionFilter.category | 0,
      mask: body.collisionFilter.mask | 0,
      group: body.collisionFilter.group | 0,
    })),
  }),
  settings(engine, joints, idOf) {
    const { x, y, scale = 0.001 } = engine.world.gravity ?? engine.gravity;
    const anchor = (body, point) => [
      (body?.position.x ?? 0) + (point?.x ?? 0),
      (body?.position.y ?? 0) + (point?.y ?? 0),
    ];
    const described = joints.map((joint) => {
      const ends = [
        [joint.bodyA, joint.pointA],
        [joint.bodyB, joint.pointB],
      ].sort((a, b) => !!idOf(b[0]) - !!idOf(a[0]));
      const [a, b] = ends.map(([body]) => idOf(body));
      return {
        type: joint.stiffness < 0.7 ? "spring" : "rod",
        a,
        b,
        from: anchor(...ends[0]),
        to: anchor(...ends[1]),
        length: joint.length,
        collide: true,
      };
    });
    return {
      engine: "matter",
      version: window.Matter?.version,
      gravity: [x * scale * 1e6, y * scale * 1e6],
      friction_mix: "min",
      joints: described,
    };
  },
};
// Matter calls a game's handlers in the middle of a step, so what they set is seen only as they set it.
let stepping = null;
const notePush = (own, body) => {
  const seen = stepping?.bodies.get(body),
    [x, y] = xy(body.position),
    speed = seen && matter.speed(body),
    result = own();
  if (seen) seen.push = [body.position.x - x, body.position.y - y, speed, matter.speed(body)];
  return result;
};
onAssignment("setParts", (Body) => Body.create && Body.nextGroup && wrap(Body, "create", (own) => noteMaker(own())));
// Phaser scales a sprite's body with it. A body that is as large as the texture is the default, which is meant to follow.
const resizings = new WeakMap();
const noteScale = (Body) =>
  wrap(Body, "scale", (own, body, across, down) => {
    if (body.gameObject && !resizings.has(body) && (across !== 1 || down !== 1)) {
      const points = body.vertices.map((point) => inFrame(body, point)),
        { width, height } = body.gameObject;
      const [w, h] = [0, 1].map(
        (axis) =>
          2 * body.circleRadius ||
          Math.max(...points.map((at) => at[axis])) - Math.min(...points.map((at) => at[axis])),
      );
      const isPlain = body.parts.length === 1 && (body.circleRadius || points.length === 4);
      const isDefault = body.circleRadius
        ? [width, height].some((side) => Math.abs(side - w) <= 1)
        : Math.abs(w - width) + Math.abs(h - height) <= 1;
      resizings.set(
        body,
        isPlain && !isDefault ? { w, h, round: !!body.circleRadius, stack: new Error().stack } : null,
      );
    }
    return own();
  });
onAssignment("applyForce", (Body) => {
  if (!Body.nextGroup) return;
  matter.Body = Body;
  noteScale(Body);
  for (const name of ["setPosition", "setVelocity"]) if (Body[name]) wrap(Body, name, notePush);
});
onAssignment(
  "merge",
  (Engine) =>
    Engine.update &&
    Engine.create &&
    wrap(Engine, "update", (own, engine) => {
      const before = engine?.timing?.timestamp;
      if (before === undefined) return own();
      return stepped(
        matter,
        engine,
        () => (engine.timing.timestamp - before) / 1000,
        (known) => {
          stepping = known;
          try {
            return own();
          } finally {
            stepping = null;
          }
        },
      );
    }),
);

// Reports what changed in each physics world, just before it is stepped.

// What is known of each world and body. A tick tells what has changed, just before a world's first step in a frame.
const stacks = new WeakMap(),
  worlds = new Map();
let lastId = 0;
function observe(engine, world, known) {
  const tick = { world: known.id, time: known.time, bodies: {}, poses: {}, pushes: {}, gone: [] };
  const bodies = new Set(engine.bodies(world));
  for (const [body, { id }] of known.bodies)
    if (!bodies.has(body)) {
      tick.gone.push(id);
      known.bodies.delete(body);
    }
  for (const body of bodies) {
    if (!known.bodies.has(body)) known.bodies.set(body, { id: String(++lastId), pose: [] });
    const seen = known.bodies.get(body),
      stamp = engine.stamp(body),
      pose = engine.pose(body);
    if (stamp !== seen.stamp) tick.bodies[seen.id] = { ...engine.describe(body), stack: stacks.get(body) };
    if (pose.some((number, axis) => number !== seen.pose[axis])) tick.poses[seen.id] = pose;
    const [x, y, speed] = seen.stepped ?? [],
      speedNow = engine.speed(body);
    if (seen.stepped && (x !== pose[0] || y !== pose[1] || speed !== speedNow))
      seen.push = [pose[0] - x, pose[1] - y, speed, speedNow];
    if (seen.push) tick.pushes[seen.id] = seen.push;
    Object.assign(seen, { stamp, pose, push: null });
  }
  const joints = engine.joints(world);
  if (Object.keys(tick.bodies).length || joints.length !== known.joints) {
    tick.settings = engine.settings(world, joints, (body) => known.bodies.get(body)?.id ?? null);
  }
  known.joints = joints.length;
  if (paints && Object.keys(tick.bodies).length && paintedFrames++ < MOST_PAINTED_FRAMES) {
    painting = { world, known };
    const loose = [...bodies].filter((body) => !body.isStatic);
    if (game?.renderer && 2 * loose.filter((body) => body.gameObject).length > loose.length) paintSpritesNow();
  }
  ticks.push(tick);
}
function stepped(engine, world, seconds, step) {
  if (!worlds.has(world)) worlds.set(world, { id: `${page} ${++lastId}`, engine, time: 0, bodies: new Map() });
  const known = worlds.get(world);
  if (known.frame !== frames && known.time !== known.observed)
    observe(engine, world, Object.assign(known, { frame: frames, observed: known.time }));
  // After a step of no length there is no new tick, so a body that the game has moved since is noted for the next.
  for (const [body, seen] of known.frame !== frames ? known.bodies : []) {
    const [x, y] = engine.pose(body),
      [lastX, lastY, speed] = seen.stepped ?? [x, y];
    if (x !== lastX || y !== lastY) seen.push = [x - lastX, y - lastY, speed, speed];
  }
  const result = step(known);
  known.time += seconds();
  for (const [body, seen] of known.bodies) seen.stepped = [...engine.pose(body).slice(0, 2), engine.speed(body)];
  return result;
}

// A bundler hides an engine's globals and shortens its variables, but leaves the names of its properties.
const onAssignment = (name, action) =>
  Object.defineProperty(Object.prototype, name, {
    configurable: true,
    set(value) {
      Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
      action(this);
    },
  });
const noteMaker = (body) => {
  made++;
  stacks.set(body, new Error().stack);
  return body;
};
const xy = ({ x, y }) => [x, y];

// Opens each level without a screen, and says how far anything moves in the first four seconds.
import Matter from "matter-js";
import { LEVELS } from "./levels.js";
import { FLOOR, MATERIALS } from "./world.js";

const { Bodies, Composite, Engine, Vector } = Matter;

for (const { title, pieces } of LEVELS) {
  const engine = Engine.create();
  const bodies = pieces.map(({ kind, x, y, w, h, r }) =>
    r ? Bodies.circle(x, y, r, MATERIALS[kind]) : Bodies.rectangle(x, y, w, h, MATERIALS[kind]),
  );
  Composite.add(engine.world, [Bodies.rectangle(600, FLOOR + 100, 2400, 200, MATERIALS.ledge), ...bodies]);
  for (let frame = 0; frame < 240; frame++) Engine.update(engine, 1000 / 60);
  const moved = bodies.map((body, rank) => Vector.magnitude(Vector.sub(body.position, pieces[rank])));
  console.log(JSON.stringify({ title, drift: Math.max(...moved) }));
}

// Settles native forts in Matter.js and does nothing else. The tests take it as an independent answer too.
import { readFileSync } from "node:fs";
import Matter from "matter-js";

const { Bodies, Composite, Engine } = Matter;
const TYPES = { wood: [1, 0.6], stone: [3, 0.8], ice: [0.9, 0.3], troll: [1, 0.6], platform: [1, 1] };

for (const objects of Object.values(JSON.parse(readFileSync(process.argv[2], "utf8")))[0]) {
  const engine = Engine.create();
  const bodies = objects.map(({ type, x, y, w, h, r = 27, angle = 0 }) => {
    const [density, friction] = TYPES[type];
    const options = {
      density: density / 1000,
      friction,
      angle: (angle * Math.PI) / 180,
      isStatic: type === "platform",
    };
    return w ? Bodies.rectangle(x, y, w, h, options) : Bodies.circle(x, y, r, options);
  });
  Composite.add(engine.world, [Bodies.rectangle(500, 650, 8000, 100, { isStatic: true }), ...bodies]);
  for (let step = 0; step < 240; step++) Engine.update(engine, 1000 / 60);
  console.log(
    Math.max(
      ...bodies.map(({ position }, rank) => Math.hypot(position.x - objects[rank].x, position.y - objects[rank].y)),
    ),
  );
}

// Builds a level in a real engine, as a game would, and prints the dump. With "twice", trolls are scaled again.
import { readFileSync } from "node:fs";
import Matter from "matter-js";
import * as planck from "planck";
import { dumpMatter } from "./matter.mjs";
import { dumpPlanck } from "./planck.mjs";

const [engine, path, twice] = process.argv.slice(2);
const { objects } = JSON.parse(readFileSync(path, "utf8"));
const spriteScale = ({ type, id }) => (!twice ? [1, 1] : type === "troll" ? [0.74, 0.74] : id === "plank" ? [1, 131 / 88] : [1, 1]);
const radians = ({ angle = 0 }) => (angle * Math.PI) / 180;

function inMatter() {
  const bodies = objects.map((o) => {
    const options = { isStatic: o.type === "platform" };
    const corners = o.vertices?.map(([x, y]) => ({ x, y }));
    const centre = corners && Matter.Vertices.centre(corners);
    const body = corners
      ? Matter.Bodies.fromVertices(o.x + centre.x, o.y + centre.y, [corners], options)
      : o.w ? Matter.Bodies.rectangle(o.x, o.y, o.w, o.h, options) : Matter.Bodies.circle(o.x, o.y, 27, options);
    Matter.Body.scale(body, ...spriteScale(o));
    Matter.Body.setAngle(body, radians(o));
    return body;
  });
  return dumpMatter([...bodies, Matter.Bodies.rectangle(0, 620, 4000, 40, { isStatic: true })]);
}

function inPlanck() {
  const world = new planck.World();
  const metres = ([x, y]) => ({ x: x / 30, y: -y / 30 });
  world.createBody().createFixture(new planck.Edge(metres([-999, 600]), metres([999, 600])));
  for (const o of objects) {
    const type = o.type === "platform" ? "static" : "dynamic";
    const body = world.createBody({ type, position: metres([o.x, o.y]), angle: -radians(o), userData: o });
    const [across, down] = spriteScale(o);
    const shape = o.vertices
      ? new planck.Polygon(o.vertices.map(metres))
      : o.w ? new planck.Box((o.w * across) / 60, (o.h * down) / 60) : new planck.Circle((27 * across) / 30);
    body.createFixture(shape, 1);
  }
  return dumpPlanck(world, { scale: 30, yUp: true });
}

console.log(JSON.stringify(engine === "matter" ? inMatter() : inPlanck()));

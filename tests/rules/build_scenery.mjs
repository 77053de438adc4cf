// Builds, as games do, a concave cup, a table of two parts, a sensor and two walls on one static body.
import Matter from "matter-js";
import * as planck from "planck";
import { dumpMatter } from "./matter.mjs";
import { dumpPlanck } from "./planck.mjs";

const cup = [[-50, 0], [-50, -80], [-35, -80], [-35, -15], [35, -15], [35, -80], [50, -80], [50, 0]].map(([x, y]) => ({ x, y }));

function inMatter() {
  const { Bodies, Body, Common, Vertices } = Matter;
  Common.logLevel = 0;
  const centre = Vertices.centre(Vertices.hull(cup));
  const table = Body.create({ parts: [Bodies.rectangle(700, 560, 60, 80), Bodies.circle(700, 510, 10)] });
  const walls = [0, 900].map((x) => Bodies.rectangle(x, 400, 20, 400));
  return dumpMatter([
    Bodies.fromVertices(400 + centre.x, 600 + centre.y, [cup]),
    table,
    Bodies.circle(100, 100, 30, { isSensor: true }),
    Body.create({ parts: walls, isStatic: true }),
  ]);
}

function inPlanck() {
  const world = new planck.World();
  world.createDynamicBody({ x: 400, y: 600 }).createFixture(new planck.Polygon(cup), 1);
  const table = world.createDynamicBody({ x: 700, y: 560 });
  table.createFixture(new planck.Box(30, 40), 1);
  table.createFixture(new planck.Circle({ x: 0, y: -50 }, 10), 1);
  table.createFixture(new planck.Circle(90), { isSensor: true });
  const scenery = world.createBody();
  for (const x of [0, 900]) scenery.createFixture(new planck.Box(10, 200, { x, y: 400 }));
  return dumpPlanck(world);
}

console.log(JSON.stringify(process.argv[2] === "matter" ? inMatter() : inPlanck()));

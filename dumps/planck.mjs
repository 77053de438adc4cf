// Measures Planck bodies for `scalesling bodies --against`. Call it before the first step.
//
//   dumpPlanck(world, { scale: 30, yUp: false })
//
// `scale` is how many of the level's units make a metre. Sizes come from the fixtures, which are what collides.
export function dumpPlanck(world, { scale = 1, yUp = false, idOf = (body) => body.getUserData()?.id } = {}) {
  const down = yUp ? -1 : 1;
  const toLevel = ({ x, y }) => [x * scale, y * scale * down];
  const bodies = [];
  for (let body = world.getBodyList(); body; body = body.getNext()) {
    const shapes = [];
    for (let fixture = body.getFixtureList(); fixture; fixture = fixture.getNext()) {
      // Edges and chains are floors and walls, with no area to compare.
      if (["circle", "polygon"].includes(fixture.getType())) shapes.push(fixture.getShape());
    }
    if (!shapes.length) continue;
    const round = shapes.length === 1 && shapes[0].getType() === "circle";
    const [x, y] = toLevel(round ? body.getWorldPoint(shapes[0].getCenter()) : body.getPosition());
    const outline = round ? { r: shapes[0].getRadius() * scale } : polygon(shapes.flatMap(cornersOf).map(toLevel));
    const angle = (body.getAngle() * down * 180) / Math.PI;
    bodies.unshift({ id: idOf(body), x, y, angle, static: !body.isDynamic(), ...outline });
  }
  return { bodies };
}

function cornersOf(shape) {
  if (shape.getType() === "polygon") return shape.m_vertices.slice(0, shape.m_count);
  const [{ x, y }, r] = [shape.getCenter(), shape.getRadius()];
  return Array.from({ length: 16 }, (_, i) => ({ x: x + r * Math.cos((i * Math.PI) / 8), y: y + r * Math.sin((i * Math.PI) / 8) }));
}

// A box about the body's origin as w and h; anything else as its convex hull.
function polygon(corners) {
  const [w, h] = corners[0].map((half) => 2 * Math.abs(half));
  const isCorner = ([x, y]) => Math.abs(2 * Math.abs(x) - w) + Math.abs(2 * Math.abs(y) - h) < 1e-6 * (w + h);
  if (corners.length === 4 && corners.every(isCorner)) return { w, h };
  const sorted = corners.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  return { vertices: [...halfHull(sorted), ...halfHull(sorted.reverse())] };
}

function halfHull(points) {
  const kept = [];
  for (const [x, y] of points) {
    while (kept.length > 1) {
      const [[ax, ay], [bx, by]] = kept.slice(-2);
      if ((bx - ax) * (y - ay) - (by - ay) * (x - ax) > 0) break;
      kept.pop();
    }
    kept.push([x, y]);
  }
  return kept.slice(0, -1);
}

// Measures Planck bodies for `scalesling bodies --against`. Call it before the first step.
//
//   dumpPlanck(world, { scale: 30, yUp: false })
//
// `scale` is how many of the level's units make a metre. Sizes come from the fixtures, which are what collides.
export function dumpPlanck(world, { scale = 1, yUp = false, idOf = (owner) => owner.getUserData()?.id } = {}) {
  const down = yUp ? -1 : 1;
  const toLevel = ({ x, y }) => [x * scale, y * scale * down];
  const bodies = [];
  for (let body = world.getBodyList(); body; body = body.getNext()) {
    const fixtures = [];
    for (let fixture = body.getFixtureList(); fixture; fixture = fixture.getNext()) {
      if (!fixture.isSensor()) fixtures.unshift(fixture);
    }
    const [[x, y], radians] = [toLevel(body.getPosition()), body.getAngle() * down];
    const entry = (id, { x: dx = 0, y: dy = 0, ...shape }) => ({
      id,
      x: x + dx * Math.cos(radians) - dy * Math.sin(radians),
      y: y + dx * Math.sin(radians) + dy * Math.cos(radians),
      angle: (radians * 180) / Math.PI,
      static: !body.isDynamic(),
      ...shape,
    });
    const parts = fixtures.map((fixture) => measure(fixture.getShape(), toLevel, scale));
    // Games often hang all their scenery on one static body.
    const shared = body.isStatic() && (!idOf(body) || fixtures.some(idOf));
    const entries =
      shared || parts.length < 2
        ? parts.map((part, rank) => entry(idOf(fixtures[rank]) ?? (parts.length > 1 ? undefined : idOf(body)), part))
        : [entry(idOf(body), { parts })];
    bodies.unshift(...entries);
  }
  return { bodies };
}

// About the body's origin.
function measure(shape, toLevel, scale) {
  if (shape.getType() === "edge") return { edges: [shape.m_vertex1, shape.m_vertex2].map(toLevel) };
  if (shape.getType() === "circle") {
    const [x, y] = toLevel(shape.getCenter());
    return { x, y, r: shape.getRadius() * scale };
  }
  const corners = shape.m_vertices.slice(0, shape.m_count).map(toLevel);
  if (shape.getType() === "chain") return { edges: corners };
  const [w, h] = corners[0].map((half) => 2 * Math.abs(half));
  const isCorner = ([x, y]) => Math.abs(2 * Math.abs(x) - w) + Math.abs(2 * Math.abs(y) - h) < 1e-6 * (w + h);
  return corners.length === 4 && corners.every(isCorner) ? { w, h } : { vertices: corners };
}

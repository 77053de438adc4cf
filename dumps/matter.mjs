// Measures Matter.js bodies for `scalesling bodies --against`. Call it before the first step.
//
//   Matter.js:  dumpMatter(Matter.Composite.allBodies(engine.world))
//   Phaser:     dumpMatter(this.matter.world.getAllBodies())
//
// Sizes come from the vertices, which are what collides; the options a body was made with may be long out of date.
export function dumpMatter(bodies, idOf = (body) => body.gameObject?.name || body.plugin?.id) {
  return { bodies: bodies.map((body) => ({ id: idOf(body), static: body.isStatic, ...measure(body) })) };
}

function measure({ position, angle, vertices, circleRadius }) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const corners = vertices.map(({ x, y }) => {
    const [dx, dy] = [x - position.x, y - position.y];
    return [dx * cos + dy * sin, dy * cos - dx * sin];
  });
  const pose = { x: position.x, y: position.y, angle: (angle * 180) / Math.PI };
  const distances = corners.map(([x, y]) => Math.hypot(x, y));
  const r = Math.max(...distances);
  if (circleRadius && Math.min(...distances) > 0.99 * r) return { ...pose, r };

  const [w, h] = corners[0].map((half) => 2 * Math.abs(half));
  const isCorner = ([x, y]) => Math.abs(2 * Math.abs(x) - w) + Math.abs(2 * Math.abs(y) - h) < 1e-6 * r;
  return corners.length === 4 && corners.every(isCorner) ? { ...pose, w, h } : { ...pose, vertices: corners };
}

// Measures Matter.js bodies for `scalesling bodies --against`. Call it before the first step.
//
//   Matter.js:  dumpMatter(Matter.Composite.allBodies(engine.world))
//   Phaser:     dumpMatter(this.matter.world.getAllBodies())
//
// Sizes come from the vertices, which are what collides; the options a body was made with may be long out of date.
export function dumpMatter(bodies, idOf = (body) => body.gameObject?.name || body.plugin?.id) {
  return { bodies: bodies.flatMap((body) => entriesOf(body, idOf)) };
}

function entriesOf(body, idOf) {
  // The first of several parts is only their hull.
  const parts = (body.parts.length > 1 ? body.parts.slice(1) : [body]).filter(
    (part) => !part.isSensor && !body.isSensor,
  );
  const entry = (owner, shape) => ({ id: idOf(owner), static: body.isStatic, ...shape });
  if (parts.length < 2) return parts.map((part) => entry(body, measure(part)));
  if (body.isStatic && !idOf(body)) return parts.map((part) => entry(part, measure(part)));
  const { position, angle } = body;
  const about = parts.map(measure).map((part) => {
    const [x, y] = toLocal(part, position, angle);
    return { ...part, x, y, angle: part.angle - degrees(angle) };
  });
  return [entry(body, { x: position.x, y: position.y, angle: degrees(angle), parts: about })];
}

function measure({ position, angle, vertices, circleRadius }) {
  const corners = vertices.map((corner) => toLocal(corner, position, angle));
  const pose = { x: position.x, y: position.y, angle: degrees(angle) };
  const distances = corners.map(([x, y]) => Math.hypot(x, y));
  const r = Math.max(...distances);
  if (circleRadius && Math.min(...distances) > 0.99 * r) return { ...pose, r };

  const [w, h] = corners[0].map((half) => 2 * Math.abs(half));
  const isCorner = ([x, y]) => Math.abs(2 * Math.abs(x) - w) + Math.abs(2 * Math.abs(y) - h) < 1e-6 * r;
  return corners.length === 4 && corners.every(isCorner) ? { ...pose, w, h } : { ...pose, vertices: corners };
}

function toLocal({ x, y }, origin, angle) {
  const [dx, dy, cos, sin] = [x - origin.x, y - origin.y, Math.cos(angle), Math.sin(angle)];
  return [dx * cos + dy * sin, dy * cos - dx * sin];
}

function degrees(radians) {
  return (radians * 180) / Math.PI;
}

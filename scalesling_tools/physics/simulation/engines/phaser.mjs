// Phaser's own copy of Matter.js.
import { readFileSync } from "node:fs";
import { join } from "node:path";

export { build } from "./matter.mjs";

export function load(require, home) {
  const folder = join(home, "src/physics/matter-js");
  const Matter = require(join(folder, "CustomMain.js"));
  // Phaser's plugin, which needs a browser, sets the solver's thresholds as a game starts. Phaser 3's are not Matter's.
  const defaults = /Resolver\.(\w+) = GetValue\(this\.config, '\w+', (Math\.sqrt\()?([\d.]+)/g;
  for (const [, key, root, value] of readFileSync(join(folder, "MatterPhysics.js"), "utf8").matchAll(defaults)) {
    Matter.Resolver[key] = root ? Math.sqrt(value) : Number(value);
  }
  return Matter;
}

// Answers node.py: one line of JSON in for each run, and one out.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { createInterface } from "node:readline";

const loaded = new Map();

function find({ packages, folder }, load) {
  const require = createRequire(join(folder, "scalesling.js"));
  for (const name of packages) {
    const home = require.resolve
      .paths(name)
      .map((path) => join(path, name))
      .find((path) => existsSync(join(path, "package.json")));
    if (!home) continue;
    const library = load?.(require, home) ?? require(name);
    return { library, version: String(JSON.parse(readFileSync(join(home, "package.json"), "utf8")).version) };
  }
}

async function answer(request) {
  const { adapter, folder, blueprint } = request;
  const { build, load } = await import(`./${adapter}`);
  const key = `${adapter} ${folder}`;
  const found = loaded.get(key) ?? find(request, load);
  if (!found) return { missing: true };
  loaded.set(key, found);

  const { step, poseOf } = build(found.library, blueprint);
  const poses = new Float64Array(3 * blueprint.followed.length * (blueprint.frames.length + 1));
  let at = 0;
  for (const steps of [0, ...blueprint.frames]) {
    for (let done = 0; done < steps; done++) step();
    for (const index of blueprint.followed) poses.set(poseOf(index), 3 * at++);
  }
  return { version: found.version, poses: Buffer.from(poses.buffer).toString("base64") };
}

for await (const line of createInterface({ input: process.stdin })) {
  let reply;
  try {
    reply = await answer(JSON.parse(line));
  } catch (error) {
    reply = { error: String(error?.message ?? error).split("\n")[0] };
  }
  process.stdout.write(`\nscalesling:${JSON.stringify(reply)}\n`);
}
process.exit();

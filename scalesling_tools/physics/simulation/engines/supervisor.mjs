// Starts server.mjs, which loads the game's engine, and stops it if scalesling dies. Arguments: that process, and a mode.
import { spawn } from "node:child_process";
import { createSocket } from "node:dgram";
import { fileURLToPath } from "node:url";

const [owner, mode] = process.argv.slice(2);
const hasFlag = (flag) => process.allowedNodeEnvironmentFlags.has(flag);

function canOpenSocket() {
  const socket = createSocket("udp4");
  return new Promise((resolve) => {
    socket.once("error", () => resolve(false));
    socket.bind(0, "127.0.0.1", () => socket.close(() => resolve(true)));
  });
}

// Node's permissions refuse writes, programs, threads and add-ons. Only since Node 25 do they refuse the network.
async function confinement() {
  const permissions = ["--permission", "--experimental-permission"].find(hasFlag);
  const isOffline = hasFlag("--allow-net") || !(await canOpenSocket());
  return permissions && isOffline ? [permissions, "--allow-fs-read=*"] : null;
}

const isConfined = mode === "confined";
const flags = isConfined ? await confinement() : [];
if (!flags) {
  process.stdout.write(`scalesling:${JSON.stringify({ unconfined: process.version })}\n`, () => process.exit());
} else {
  const { HOME, NODE_PATH, SystemRoot } = process.env;
  const env = isConfined ? { HOME, NODE_PATH, SystemRoot } : process.env;
  const script = fileURLToPath(new URL("server.mjs", import.meta.url));
  const server = spawn(process.execPath, [...flags, script], { stdio: "inherit", env });
  server.on("exit", () => process.exit());

  // The server may hang in the engine, and must not outlive a parent that was killed outright.
  const parent = process.ppid;
  setInterval(() => {
    try {
      process.kill(Number(owner), 0);
      if (process.ppid === parent) return;
    } catch {}
    server.kill("SIGKILL");
  }, 200);
}

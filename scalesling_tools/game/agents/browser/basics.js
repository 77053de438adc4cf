// The agent for a game's page runs before the page's own scripts. game/browser.py joins these files into one function,
// whose parameter is `paints`. See "The running game" in docs/development.md.
//
// This file has the shared helpers, and collects the game's errors.

const FRAME = 1000 / 60,
  LONGEST_LOAD = 5000,
  MOST_ERRORS = 50;
const real = { setTimeout: setTimeout.bind(window), now: performance.now.bind(performance) };
const page = String(performance.timeOrigin);
let ticks = [],
  errors = [],
  made = 0,
  game;

const wrap = (owner, name, wrapper) => {
  const own = owner[name];
  owner[name] = function (...values) {
    return wrapper.call(this, () => own.apply(this, values), ...values);
  };
};
const threw = (error, place = "") => {
  // A browser refuses sound and full screen until someone clicks, and we refuse the network. Neither is a game's fault.
  const isRefusal = error instanceof DOMException || error instanceof Event || error?.message === "Failed to fetch";
  const kind = error instanceof SyntaxError && place ? "script" : "exception";
  if (!isRefusal && errors.length < MOST_ERRORS)
    errors.push({ kind, message: `the game threw: ${error}`, stack: `${error?.stack}\n${place}` });
};
addEventListener("error", (event) =>
  threw(event.error ?? event.message, `at ${event.filename}:${event.lineno}:${event.colno}`),
);
addEventListener("unhandledrejection", (event) => threw(event.reason));
Error.stackTraceLimit = 40;
window.alert = window.confirm = window.prompt = () => true;

// biome-ignore lint/security/noGlobalEval: running the config's code among the page's globals is the agent's job.
const evaluateGlobally = eval;

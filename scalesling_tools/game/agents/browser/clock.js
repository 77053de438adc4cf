// Gives the page seeded random numbers, and a clock that moves one frame at a time.

let state = 0;
Math.random = () => {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return Math.imul(state ^ (state >>> 16), 0x45d9f3b) / 2 ** 32 + 0.5;
};

// The clock. It stands still while anything is loading, so that two runs agree.
let now = 0,
  lost = 0,
  frames = 0,
  loading = 0,
  lastTimer = 0;
const timers = new Map(),
  start = Date.UTC(2030, 0);
const later = (action, delay, every, values) => {
  const run = typeof action === "function" ? action : () => evaluateGlobally(action);
  timers.set(++lastTimer, { at: now + Math.max(+delay || 0, 0), every, run, values });
  return lastTimer;
};
performance.now = () => now;
Date.now = () => start + Math.round(now);
window.Date = new Proxy(Date, {
  construct: (own, values, kind) => Reflect.construct(own, values.length ? values : [own.now()], kind),
});
window.setTimeout = (action, delay, ...values) => later(action, delay, 0, values);
window.setInterval = (action, delay, ...values) => later(action, delay, Math.max(+delay || 0, 1), values);
window.requestAnimationFrame = (action) => later(() => action(now), FRAME - 1e-6, 0, []);
window.clearTimeout = window.clearInterval = window.cancelAnimationFrame = (id) => timers.delete(id);
function awaited(owner, ...names) {
  for (const name of names) {
    wrap(owner, name, (own) => {
      loading++;
      return own().finally(() => loading--);
    });
  }
}
function awaitEvent(target, ...names) {
  let isLoading = true;
  const finish = () => {
    if (isLoading) loading--;
    isLoading = false;
  };
  loading++;
  for (const name of names) target.addEventListener(name, finish, { once: true });
}
awaited(window, "fetch", "createImageBitmap");
awaited(Response.prototype, "json", "text", "blob", "arrayBuffer");
awaited(BaseAudioContext.prototype, "decodeAudioData");
wrap(XMLHttpRequest.prototype, "send", function (own) {
  awaitEvent(this, "loadend");
  return own();
});
const source = Object.getOwnPropertyDescriptor(HTMLImageElement.prototype, "src");
Object.defineProperty(HTMLImageElement.prototype, "src", {
  ...source,
  set(value) {
    awaitEvent(this, "load", "error");
    source.set.call(this, value);
  },
});

const track = Object.getOwnPropertyDescriptor(HTMLMediaElement.prototype, "src");
const awaitSound = (sound) => {
  if (sound.preload === "auto") awaitEvent(sound, "canplaythrough", "error");
  return sound;
};
Object.defineProperty(HTMLMediaElement.prototype, "src", {
  ...track,
  set(value) {
    track.set.call(this, value);
    awaitSound(this);
  },
});
window.Audio = new Proxy(Audio, {
  construct: (own, values) => (values[0] ? awaitSound(new own(...values)) : new own()),
});

const nothing = () => {};
const channel = new MessageChannel();
const nextTask = () =>
  new Promise((resolve) => {
    channel.port1.onmessage = resolve;
    channel.port2.postMessage(0);
  });
const sleep = (milliseconds) => new Promise((resolve) => real.setTimeout(resolve, milliseconds));
async function frame(seconds) {
  // A game that has not begun to draw may be waiting for something that is not counted.
  await (timers.size || made ? nextTask() : sleep(3));
  const until = real.now() + LONGEST_LOAD;
  while (loading > 0 && real.now() < until) await sleep(1);
  if (real.now() >= until) loading = 0;
  const due = painting;
  [drawn, outline] = [[], []];
  preparePhaser();
  lost += seconds ? 1000 * seconds - FRAME : 0;
  now = ++frames * FRAME + lost;
  for (const [id, timer] of [...timers].filter(([, { at }]) => at <= now + 1e-3).sort((a, b) => a[1].at - b[1].at)) {
    if (!timers.has(id)) continue;
    if (timer.every) timer.at = Math.max(timer.at + timer.every, now - FRAME);
    else timers.delete(id);
    try {
      timer.run(...timer.values);
    } catch (error) {
      threw(error);
    }
  }
  if (due) {
    takeScreenshot(due);
    if (painting === due) painting = null;
  }
}

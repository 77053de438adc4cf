// Runs in a game's page before its own scripts: gives it a clock, finds its engine, and records one level.
(asked) => {
  const FRAME = 1000 / 60, FRAMES_TO_START = 30, LONGEST_LOAD = 5000;
  const real = { setTimeout: setTimeout.bind(window), now: performance.now.bind(performance) };
  const stacks = new WeakMap(), stale = new WeakSet();
  let entered = !(asked.enter || asked.ready), made = 0, level = null, finish;
  window.scaleslingRecording = new Promise((resolve) => { finish = (result) => { asked.isOver = true; resolve(JSON.stringify(result)); }; });
  const fail = (message, stack = "") => finish({ error: { message: message.slice(0, 400), stack } });
  const threw = (error, place = "") => {
    // A browser refuses sound and full screen until someone clicks, which stops no game.
    if (!(error instanceof DOMException || error instanceof Event)) fail(`the game threw: ${error}`, `${error?.stack}\n${place}`);
  };
  addEventListener("error", (event) => threw(event.error ?? event.message, `at ${event.filename}:${event.lineno}:${event.colno}`));
  addEventListener("unhandledrejection", (event) => threw(event.reason));
  Error.stackTraceLimit = 40;
  window.alert = window.confirm = window.prompt = () => true;

  // Nobody sees the page, and painting it would take most of the time.
  const skip = (kind, names) => names.split(" ").forEach((name) => {
    const own = kind.prototype[name];
    kind.prototype[name] = function (...values) { if (!this.canvas.isConnected) own.apply(this, values); };
  });
  skip(CanvasRenderingContext2D, "drawImage fill stroke fillRect strokeRect clearRect fillText strokeText");
  [WebGLRenderingContext, WebGL2RenderingContext].forEach((kind) => skip(kind, "clear drawArrays drawElements"));

  let state = 0;
  Math.random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.imul(state ^ (state >>> 16), 0x45d9f3b) / 2 ** 32 + 0.5;
  };

  // The clock. It stands still while anything is loading, so that two runs agree.
  let now = 0, frames = 0, loading = 0, lastId = 0;
  const timers = new Map(), start = Date.UTC(2030, 0), wrap = (owner, name, wrapper) => {
    const own = owner[name];
    owner[name] = function (...values) { return wrapper.call(this, () => own.apply(this, values), ...values); };
  };
  const later = (action, delay, every, values) => {
    timers.set(++lastId, { at: now + Math.max(+delay || 0, 0), every, action: typeof action === "function" ? action : () => (0, eval)(action), values });
    return lastId;
  };
  performance.now = () => now;
  Date.now = () => start + Math.round(now);
  window.Date = new Proxy(Date, { construct: (own, values, kind) => Reflect.construct(own, values.length ? values : [own.now()], kind) });
  window.setTimeout = (action, delay, ...values) => later(action, delay, 0, values);
  window.setInterval = (action, delay, ...values) => later(action, delay, Math.max(+delay || 0, 1), values);
  window.requestAnimationFrame = (action) => later(() => action(now), FRAME - 1e-6, 0, []);
  window.clearTimeout = window.clearInterval = window.cancelAnimationFrame = (id) => timers.delete(id);
  const awaited = (owner, ...names) => names.forEach((name) => wrap(owner, name, (own) => {
    const promise = own();
    loading++;
    promise.then(() => loading--, () => loading--);
    return promise;
  }));
  const awaitEvent = (target, ...names) => {
    let isLoading = ++loading;
    names.forEach((name) => target.addEventListener(name, () => { loading -= !!isLoading; isLoading = 0; }, { once: true }));
  };
  awaited(window, "fetch", "createImageBitmap");
  awaited(Response.prototype, "json", "text", "blob", "arrayBuffer");
  awaited(BaseAudioContext.prototype, "decodeAudioData");
  wrap(XMLHttpRequest.prototype, "send", function (own) { awaitEvent(this, "loadend"); return own(); });
  const source = Object.getOwnPropertyDescriptor(HTMLImageElement.prototype, "src");
  Object.defineProperty(HTMLImageElement.prototype, "src", { ...source, set(value) { awaitEvent(this, "load", "error"); source.set.call(this, value); } });

  function frame() {
    now = ++frames * FRAME;
    for (const [id, timer] of [...timers].filter(([, each]) => each.at <= now + 1e-3).sort((a, b) => a[1].at - b[1].at)) {
      if (!timers.has(id)) continue;
      if (timer.every) timer.at = Math.max(timer.at + timer.every, now - FRAME); else timers.delete(id);
      timer.action(...timer.values);
    }
    const isReady = () => { try { return (0, eval)(asked.ready); } catch (error) { if (error instanceof SyntaxError) throw error; } };
    if (!entered && (asked.ready ? isReady() : frames >= FRAMES_TO_START)) {
      [entered, state] = [true, 0];
      (0, eval)(asked.enter);
    }
    if (now / 1000 > asked.patience + (level ? 10 * asked.seconds : 0)) {
      fail(!entered ? "`ready` never came true"
        : level ? `the game stopped stepping its physics after ${level.time.toFixed(2)} s`
        : !made ? `the game made no body in Matter.js or Planck${asked.enter ? "" : "; if it opens on a menu, give `enter`"}`
        : asked.enter ? "after `enter`, no new loose body was stepped; does the game wait for a click?"
        : "the game never stepped a loose body; if it opens on a menu, give `enter`");
    }
  }
  addEventListener("load", async () => {
    const channel = new MessageChannel();
    const pause = () => new Promise((resolve) => { channel.port1.onmessage = resolve; channel.port2.postMessage(0); });
    while (!asked.isOver) {
      // A game that has not begun to draw may be waiting for something that is not counted.
      await (timers.size || level ? pause() : new Promise((resolve) => real.setTimeout(resolve, 3)));
      const until = real.now() + LONGEST_LOAD;
      while (loading > 0 && !level && real.now() < until) await new Promise((resolve) => real.setTimeout(resolve, 1));
      if (real.now() >= until) loading = 0;
      try { frame(); } catch (error) { threw(error); }
    }
  });

  function stepped(engine, world, seconds, step) {
    const isLoose = (body) => !engine.isStatic(body), bodies = engine.bodies(world);
    const fresh = bodies.filter((body) => isLoose(body) && !stale.has(body));
    if (entered || asked.enter) fresh.forEach((body) => stale.add(body));
    // The fort may come a moment after its bird.
    if (entered && fresh.length && (!level || (fresh.length > 1 && level.loose.filter(Boolean).length < 2 && level.time < 1))) {
      const recording = { ...engine.take(world, bodies), frames: [] };
      recording.bodies.forEach((each, rank) => { each.stack = stacks.get(bodies[rank]); });
      level = { world, time: 0, recording, loose: bodies.map((body) => isLoose(body) && body) };
    }
    const result = step();
    if (level?.world === world) {
      level.time += seconds();
      const { frames } = level.recording, isOver = level.time >= asked.seconds - 1e-6;
      if (isOver || level.time - (frames.at(-1)?.time ?? 0) > 0.033) {
        const present = new Set(engine.bodies(world)), poses = level.loose.map((body) => (present.has(body) ? engine.pose(body) : null));
        if (poses.flat().some((number) => !(Math.abs(number) < 1e9))) fail("the game's physics became unstable");
        frames.push({ time: level.time, poses });
      }
      if (isOver) finish(level.recording);
    }
    return result;
  }

  // A bundler hides an engine's globals and shortens its variables, but leaves the names of its properties.
  const onAssignment = (name, action) => Object.defineProperty(Object.prototype, name, {
    configurable: true,
    set(value) {
      Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
      action(this);
    },
  });
  const noteMaker = (body) => { made++; stacks.set(body, new Error().stack); return body; };
  const xy = ({ x, y }) => [x, y];
  const inFrame = (body, { x, y }) => {
    const [dx, dy, cos, sin] = [x - body.position.x, y - body.position.y, Math.cos(body.angle), Math.sin(body.angle)];
    return [dx * cos + dy * sin, dy * cos - dx * sin];
  };
  const within = (composite, key) => [...composite[key], ...composite.composites.flatMap((inner) => within(inner, key))];
  const matter = {
    bodies: (engine) => within(engine.world, "bodies"),
    isStatic: (body) => body.isStatic,
    pose: (body) => [...xy(body.position), body.angle],
    take(engine, bodies) {
      const { x, y, scale = 0.001 } = engine.world.gravity ?? engine.gravity;
      const anchor = (body, point) => [(body?.position.x ?? 0) + (point?.x ?? 0), (body?.position.y ?? 0) + (point?.y ?? 0)];
      const joints = within(engine.world, "constraints").filter((each) => each.label !== "Mouse Constraint").map((each) => {
        const ends = [[each.bodyA, each.pointA], [each.bodyB, each.pointB]].sort((a, b) => bodies.includes(b[0]) - bodies.includes(a[0]));
        const [a, b] = ends.map(([body]) => (bodies.includes(body) ? bodies.indexOf(body) : null));
        return { type: each.stiffness < 0.7 ? "spring" : "rod", a, b, from: anchor(...ends[0]), to: anchor(...ends[1]), length: each.length, collide: true };
      });
      return {
        engine: "matter", version: window.Matter?.version, gravity: [x * scale * 1e6, y * scale * 1e6], friction_mix: "min",
        joints: joints.filter((each) => each.a !== null),
        bodies: bodies.map((body) => ({
          name: (!/Body$/.test(body.label) && typeof body.label === "string" && body.label) || body.gameObject?.name || body.gameObject?.texture?.key || null,
          x: body.position.x, y: body.position.y, angle: body.angle, static: body.isStatic, centre: [0, 0],
          mass: body.isStatic ? null : body.mass, fixed_rotation: body.inertia === Infinity, gravity_scale: body.ignoreGravity ? 0 : 1,
          linear_drag: -60 * Math.log(1 - Math.min(Math.max(body.frictionAir, 0), 0.8)),
          shapes: body.parts.slice(body.parts.length > 1).map((part) => ({
            points: (part.circleRadius ? [part.position] : part.vertices).map((point) => inFrame(body, point)),
            radius: part.circleRadius || 0, friction: body.friction, bounce: body.restitution, sensor: !!(part.isSensor || body.isSensor),
            category: body.collisionFilter.category, mask: body.collisionFilter.mask, group: body.collisionFilter.group,
          })),
        })),
      };
    },
  };
  onAssignment("setParts", (Body) => Body.create && Body.nextGroup && wrap(Body, "create", (own) => noteMaker(own())));
  onAssignment("merge", (Engine) => Engine.update && Engine.create && wrap(Engine, "update", (own, engine) => {
    const before = engine?.timing?.timestamp;
    return before === undefined ? own() : stepped(matter, engine, () => (engine.timing.timestamp - before) / 1000, own);
  }));

  const chain = (first) => { const all = []; for (let each = first; each; each = each.getNext()) all.unshift(each); return all; };
  const outlines = (shape) => {
    const points = (shape.m_vertices ?? [shape.m_p ?? shape.m_vertex1, shape.m_vertex2].filter(Boolean)).slice(0, shape.m_count).map(xy);
    return shape.m_type === "chain" ? points.slice(1).map((point, rank) => [points[rank], point]) : [points];
  };
  const nameIn = (data) => [data, data?.name, data?.type, data?.label].find((each) => each && typeof each === "string");
  const JOINTS = { "revolute-joint": "hinge", "weld-joint": "weld", "rope-joint": "rope", "distance-joint": "rod" };
  const planck = {
    bodies: (world) => chain(world.getBodyList()).filter((body) => body.isActive()),
    isStatic: (body) => !body.isDynamic(),
    pose: (body) => [...xy(body.getPosition()), body.getAngle()],
    take: (world, bodies) => ({
      engine: "planck", gravity: xy(world.getGravity()), resting_gap: 0.015,
      bodies: bodies.map((body) => ({
        name: nameIn(body.getUserData()) ?? nameIn(body.getFixtureList()?.getUserData()),
        x: body.getPosition().x, y: body.getPosition().y, angle: body.getAngle(), static: !body.isDynamic(),
        mass: body.getMass(), centre: xy(body.getLocalCenter()), fixed_rotation: body.isFixedRotation(),
        gravity_scale: body.getGravityScale(), linear_drag: body.getLinearDamping(), angular_drag: body.getAngularDamping(),
        shapes: chain(body.getFixtureList()).flatMap((each) => outlines(each.getShape()).map((points) => ({
          points, radius: points.length === 1 ? each.getShape().m_radius : 0, sensor: each.isSensor(),
          friction: each.getFriction(), bounce: each.getRestitution(),
          category: each.m_filterCategoryBits, mask: each.m_filterMaskBits, group: each.m_filterGroupIndex,
        }))),
      })),
      joints: chain(world.getJointList()).map((each) => ({
        type: each.getType() === "distance-joint" && each.getFrequency() ? "spring" : JOINTS[each.getType()],
        a: bodies.indexOf(each.getBodyA()), b: bodies.indexOf(each.getBodyB()), from: xy(each.getAnchorA()), to: xy(each.getAnchorB()),
        length: each.getMaxLength?.(), collide: each.getCollideConnected(),
      })).filter((each) => each.type && each.a >= 0 && each.b >= 0),
    }),
  };
  onAssignment("m_sleepTime", noteMaker);
  onAssignment("m_warmStarting", (world) => world.step && wrap(world, "step", (own, seconds) => stepped(planck, world, () => seconds, own)));
}

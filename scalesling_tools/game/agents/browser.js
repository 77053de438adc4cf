// The agent for a game's page. It runs before the page's own scripts, gives them a clock, and finds their engine.
// It decides nothing: see "The running game" in docs/development.md.
(paints) => {
  const FRAME = 1000 / 60, LONGEST_LOAD = 5000, MOST_ERRORS = 50;
  const real = { setTimeout: setTimeout.bind(window), now: performance.now.bind(performance) };
  const page = String(performance.timeOrigin);
  let ticks = [], errors = [], made = 0, game;

  const wrap = (owner, name, wrapper) => {
    const own = owner[name];
    owner[name] = function (...values) { return wrapper.call(this, () => own.apply(this, values), ...values); };
  };
  const threw = (error, place = "") => {
    // A browser refuses sound and full screen until someone clicks, and we refuse the network. Neither is a game's fault.
    const isRefusal = error instanceof DOMException || error instanceof Event || error?.message === "Failed to fetch";
    const kind = error instanceof SyntaxError && place ? "script" : "exception";
    if (!isRefusal && errors.length < MOST_ERRORS) errors.push({ kind, message: `the game threw: ${error}`, stack: `${error?.stack}\n${place}` });
  };
  addEventListener("error", (event) => threw(event.error ?? event.message, `at ${event.filename}:${event.lineno}:${event.colno}`));
  addEventListener("unhandledrejection", (event) => threw(event.reason));
  Error.stackTraceLimit = 40;
  window.alert = window.confirm = window.prompt = () => true;

  // Painting would take most of the time. Where a picture is wanted, only the frames just after new bodies are painted.
  const MOST_PAINTED_FRAMES = 200, MOST_DRAWN = 400;
  let painting = null, paintedFrames = 0, screenshots = [], drawn = [], outline = [];
  const skip = (kind, names) => names.split(" ").forEach((name) => {
    const own = kind.prototype[name];
    kind.prototype[name] = function (...values) { if (painting || !this.canvas.isConnected) own.apply(this, values); };
  });
  skip(CanvasRenderingContext2D, "drawImage fill stroke fillRect strokeRect clearRect fillText strokeText");
  [WebGLRenderingContext, WebGL2RenderingContext].forEach((kind) => skip(kind, "clear drawArrays drawElements bufferSubData"));

  // The middle of each thing that is drawn tells where the game's world lies on its canvas.
  function endOutline() {
    const middle = (axis) => (Math.min(...outline.map((point) => point[axis])) + Math.max(...outline.map((point) => point[axis]))) / 2;
    if (outline.length && drawn.length < MOST_DRAWN) drawn.push([middle("x"), middle("y")]);
    outline = [];
  }
  const boxMiddle = (x, y, w, h) => [x + w / 2, y + h / 2];
  const imageMiddle = (image, ...box) => boxMiddle(...(box.length > 2 ? box.slice(-4) : [...box, image.width, image.height]));
  const point = (x, y) => [x, y];
  const POINTS_DRAWN = { moveTo: point, lineTo: point, arc: point, rect: boxMiddle, roundRect: boxMiddle, fillRect: boxMiddle, strokeRect: boxMiddle, drawImage: imageMiddle };
  for (const [name, pointOf] of paints ? Object.entries(POINTS_DRAWN) : []) {
    wrap(CanvasRenderingContext2D.prototype, name, function (own, ...values) {
      if (painting && this.canvas.isConnected) {
        const [x, y] = pointOf(...values);
        if (name !== "lineTo") endOutline();
        if (Number.isFinite(x + y)) outline.push(this.getTransform().transformPoint({ x, y }));
      }
      return own();
    });
  }
  // A camera that fades in would paint the level black.
  function preparePhaser() {
    if (!game?.isRunning || !game.renderer) return;
    for (const name of ["render", "preRender", "postRender"]) {
      if (painting) delete game.renderer[name];
      // Phaser's cameras are still readied for each frame, since its input needs them.
      else game.renderer[name] = nothing;
    }
    for (const camera of painting ? openScenes().flatMap((scene) => scene.cameras.cameras) : []) {
      for (const effect of [camera.fadeEffect, camera.flashEffect]) effect.postRenderWebGL = effect.postRenderCanvas = nothing;
    }
  }
  // Phaser's sprites sit on their bodies, so they can be painted before the first step has moved any.
  function paintSpritesNow() {
    preparePhaser();
    game.renderer.preRender();
    game.scene.render(game.renderer);
    game.renderer.postRender();
    takeScreenshot(painting);
    painting = null;
    preparePhaser();
  }
  function takeScreenshot({ world, known }) {
    const canvas = game?.canvas ?? canvasesBySize()[0];
    const camera = openScenes().find((scene) => scene.matter?.world?.engine === world)?.cameras.main;
    const corners = camera && [camera.getWorldPoint(0, 0), camera.getWorldPoint(canvas.width, canvas.height)].map(xy);
    endOutline();
    try {
      const image = canvas.toDataURL("image/webp", 0.7);
      screenshots.push({ world: known.id, time: known.observed, image, size: [canvas.width, canvas.height], corners, drawn });
    } catch {
      // A page with no canvas, or one that may not be read, has no picture.
    }
  }

  let state = 0;
  Math.random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.imul(state ^ (state >>> 16), 0x45d9f3b) / 2 ** 32 + 0.5;
  };

  // The clock. It stands still while anything is loading, so that two runs agree.
  let now = 0, lost = 0, frames = 0, loading = 0, lastTimer = 0;
  const timers = new Map(), start = Date.UTC(2030, 0);
  const later = (action, delay, every, values) => {
    const run = typeof action === "function" ? action : () => (0, eval)(action);
    timers.set(++lastTimer, { at: now + Math.max(+delay || 0, 0), every, run, values });
    return lastTimer;
  };
  performance.now = () => now;
  Date.now = () => start + Math.round(now);
  window.Date = new Proxy(Date, { construct: (own, values, kind) => Reflect.construct(own, values.length ? values : [own.now()], kind) });
  window.setTimeout = (action, delay, ...values) => later(action, delay, 0, values);
  window.setInterval = (action, delay, ...values) => later(action, delay, Math.max(+delay || 0, 1), values);
  window.requestAnimationFrame = (action) => later(() => action(now), FRAME - 1e-6, 0, []);
  window.clearTimeout = window.clearInterval = window.cancelAnimationFrame = (id) => timers.delete(id);
  const awaited = (owner, ...names) => names.forEach((name) => wrap(owner, name, (own) => {
    loading++;
    return own().finally(() => loading--);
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

  const track = Object.getOwnPropertyDescriptor(HTMLMediaElement.prototype, "src");
  const awaitSound = (sound) => { if (sound.preload === "auto") awaitEvent(sound, "canplaythrough", "error"); return sound; };
  Object.defineProperty(HTMLMediaElement.prototype, "src", { ...track, set(value) { track.set.call(this, value); awaitSound(this); } });
  window.Audio = new Proxy(Audio, { construct: (own, values) => (values[0] ? awaitSound(new own(...values)) : new own()) });

  const nothing = () => {};
  const channel = new MessageChannel();
  const nextTask = () => new Promise((resolve) => { channel.port1.onmessage = resolve; channel.port2.postMessage(0); });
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
      if (timer.every) timer.at = Math.max(timer.at + timer.every, now - FRAME); else timers.delete(id);
      try { timer.run(...timer.values); } catch (error) { threw(error); }
    }
    if (due) {
      takeScreenshot(due);
      if (painting === due) painting = null;
    }
  }

  // What is known of each world and body. A tick tells what has changed, just before a world's first step in a frame.
  const stacks = new WeakMap(), worlds = new Map();
  let lastId = 0;
  function observe(engine, world, known) {
    const tick = { world: known.id, time: known.time, bodies: {}, poses: {}, pushes: {}, gone: [] };
    const bodies = new Set(engine.bodies(world));
    for (const [body, { id }] of known.bodies) if (!bodies.has(body)) { tick.gone.push(id); known.bodies.delete(body); }
    for (const body of bodies) {
      if (!known.bodies.has(body)) known.bodies.set(body, { id: String(++lastId), pose: [] });
      const seen = known.bodies.get(body), stamp = engine.stamp(body), pose = engine.pose(body);
      if (stamp !== seen.stamp) tick.bodies[seen.id] = { ...engine.describe(body), stack: stacks.get(body) };
      if (pose.some((number, axis) => number !== seen.pose[axis])) tick.poses[seen.id] = pose;
      const [x, y, speed] = seen.stepped ?? [], speedNow = engine.speed(body);
      if (seen.stepped && (x !== pose[0] || y !== pose[1] || speed !== speedNow)) seen.push = [pose[0] - x, pose[1] - y, speed, speedNow];
      if (seen.push) tick.pushes[seen.id] = seen.push;
      Object.assign(seen, { stamp, pose, push: null });
    }
    const joints = engine.joints(world);
    if (Object.keys(tick.bodies).length || joints.length !== known.joints) {
      tick.settings = engine.settings(world, joints, (body) => known.bodies.get(body)?.id ?? null);
    }
    known.joints = joints.length;
    if (paints && Object.keys(tick.bodies).length && paintedFrames++ < MOST_PAINTED_FRAMES) {
      painting = { world, known };
      const loose = [...bodies].filter((body) => !body.isStatic);
      if (game?.renderer && 2 * loose.filter((body) => body.gameObject).length > loose.length) paintSpritesNow();
    }
    ticks.push(tick);
  }
  function stepped(engine, world, seconds, step) {
    if (!worlds.has(world)) worlds.set(world, { id: `${page} ${++lastId}`, engine, time: 0, bodies: new Map() });
    const known = worlds.get(world);
    if (known.frame !== frames && known.time !== known.observed) observe(engine, world, Object.assign(known, { frame: frames, observed: known.time }));
    // After a step of no length there is no new tick, so a body that the game has moved since is noted for the next.
    for (const [body, seen] of known.frame !== frames ? known.bodies : []) {
      const [x, y] = engine.pose(body), [lastX, lastY, speed] = seen.stepped ?? [x, y];
      if (x !== lastX || y !== lastY) seen.push = [x - lastX, y - lastY, speed, speed];
    }
    const result = step(known);
    known.time += seconds();
    for (const [body, seen] of known.bodies) seen.stepped = [...engine.pose(body).slice(0, 2), engine.speed(body)];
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
    joints: (engine) => within(engine.world, "constraints").filter((joint) => !/^(Mouse|Pointer) Constraint$/.test(joint.label)),
    stamp: (body) => `${body.isStatic} ${body.area} ${body.parts.length} ${body.isSensor}`,
    pose: (body) => [...xy(body.position), body.angle],
    launch(engine, { x, y, across, down, radius, density }) {
      const vertices = Array.from({ length: 24 }, (_, rank) => ({ x: radius * Math.cos(rank * Math.PI / 12), y: radius * Math.sin(rank * Math.PI / 12) }));
      const ball = matter.Body.create({ label: "ball", position: { x, y }, vertices, circleRadius: radius, density: density / 1000, friction: 0.6, frictionAir: 0 });
      matter.Body.setVelocity(ball, { x: across / 60, y: down / 60 });
      engine.world.bodies.push(ball);
      engine.world.isModified = true;
      if (engine.world.cache) engine.world.cache.allBodies = null;
    },
    speed: (body) => 60 * (body.position.x - body.positionPrev.x),
    describe: (body) => ({
      name: (!/Body$/.test(body.label) && typeof body.label === "string" && body.label) || body.gameObject?.name || body.gameObject?.texture?.key || null,
      resized: resizings.get(body),
      static: body.isStatic, asleep: body.isSleeping, centre: [0, 0],
      mass: body.isStatic ? null : body.mass, fixed_rotation: body.inertia === Infinity, gravity_scale: body.ignoreGravity ? 0 : 1,
      linear_drag: -60 * Math.log(1 - Math.min(Math.max(body.frictionAir, 0), 0.8)),
      shapes: body.parts.slice(body.parts.length > 1).map((part) => ({
        points: (part.circleRadius ? [part.position] : part.vertices).map((point) => inFrame(body, point)),
        radius: part.circleRadius || 0, friction: body.friction, bounce: body.restitution, sensor: !!(part.isSensor || body.isSensor),
        category: body.collisionFilter.category | 0, mask: body.collisionFilter.mask | 0, group: body.collisionFilter.group | 0,
      })),
    }),
    settings(engine, joints, idOf) {
      const { x, y, scale = 0.001 } = engine.world.gravity ?? engine.gravity;
      const anchor = (body, point) => [(body?.position.x ?? 0) + (point?.x ?? 0), (body?.position.y ?? 0) + (point?.y ?? 0)];
      const described = joints.map((joint) => {
        const ends = [[joint.bodyA, joint.pointA], [joint.bodyB, joint.pointB]].sort((a, b) => !!idOf(b[0]) - !!idOf(a[0]));
        const [a, b] = ends.map(([body]) => idOf(body));
        return { type: joint.stiffness < 0.7 ? "spring" : "rod", a, b, from: anchor(...ends[0]), to: anchor(...ends[1]), length: joint.length, collide: true };
      });
      return { engine: "matter", version: window.Matter?.version, gravity: [x * scale * 1e6, y * scale * 1e6], friction_mix: "min", joints: described };
    },
  };
  // Matter calls a game's handlers in the middle of a step, so what they set is seen only as they set it.
  let stepping = null;
  const notePush = (own, body) => {
    const seen = stepping?.bodies.get(body), [x, y] = xy(body.position), speed = seen && matter.speed(body), result = own();
    if (seen) seen.push = [body.position.x - x, body.position.y - y, speed, matter.speed(body)];
    return result;
  };
  onAssignment("setParts", (Body) => Body.create && Body.nextGroup && wrap(Body, "create", (own) => noteMaker(own())));
  // Phaser scales a sprite's body with it. A body that is as large as the texture is the default, which is meant to follow.
  const resizings = new WeakMap();
  const noteScale = (Body) => wrap(Body, "scale", (own, body, across, down) => {
    if (body.gameObject && !resizings.has(body) && (across !== 1 || down !== 1)) {
      const points = body.vertices.map((point) => inFrame(body, point)), { width, height } = body.gameObject;
      const [w, h] = [0, 1].map((axis) => 2 * body.circleRadius || Math.max(...points.map((at) => at[axis])) - Math.min(...points.map((at) => at[axis])));
      const isPlain = body.parts.length === 1 && (body.circleRadius || points.length === 4);
      const isDefault = body.circleRadius ? [width, height].some((side) => Math.abs(side - w) <= 1) : Math.abs(w - width) + Math.abs(h - height) <= 1;
      resizings.set(body, isPlain && !isDefault ? { w, h, round: !!body.circleRadius, stack: new Error().stack } : null);
    }
    return own();
  });
  onAssignment("applyForce", (Body) => {
    if (!Body.nextGroup) return;
    noteScale(matter.Body = Body);
    for (const name of ["setPosition", "setVelocity"]) if (Body[name]) wrap(Body, name, notePush);
  });
  onAssignment("merge", (Engine) => Engine.update && Engine.create && wrap(Engine, "update", (own, engine) => {
    const before = engine?.timing?.timestamp;
    if (before === undefined) return own();
    return stepped(matter, engine, () => (engine.timing.timestamp - before) / 1000, (known) => {
      stepping = known;
      try { return own(); } finally { stepping = null; }
    });
  }));

  const chain = (first) => { const all = []; for (let link = first; link; link = link.getNext()) all.unshift(link); return all; };
  const outlines = (shape) => {
    const points = (shape.m_vertices ?? [shape.m_p ?? shape.m_vertex1, shape.m_vertex2].filter(Boolean)).slice(0, shape.m_count).map(xy);
    return shape.m_type === "chain" ? points.slice(1).map((point, rank) => [points[rank], point]) : [points];
  };
  const nameIn = (data) => [data, data?.name, data?.type, data?.label].find((name) => name && typeof name === "string");
  const JOINTS = { "revolute-joint": "hinge", "weld-joint": "weld", "rope-joint": "rope", "distance-joint": "rod" };
  const planck = {
    bodies: (world) => chain(world.getBodyList()).filter((body) => body.isActive()),
    joints: (world) => chain(world.getJointList()).filter((joint) => JOINTS[joint.getType()]),
    stamp: (body) => `${body.isDynamic()} ${body.getMass()} ${chain(body.getFixtureList()).length}`,
    pose: (body) => [...xy(body.getPosition()), body.getAngle()],
    launch(world, { x, y, across, down, radius, density }) {
      const ball = world.createBody({ type: "dynamic", position: { x, y }, linearVelocity: { x: across, y: down }, bullet: true, userData: "ball" });
      if (window.planck) ball.createFixture(new window.planck.Circle(radius), { density, friction: 0.6 });
    },
    speed: (body) => body.getLinearVelocity().x,
    describe: (body) => ({
      name: nameIn(body.getUserData()) ?? nameIn(body.getFixtureList()?.getUserData()),
      static: !body.isDynamic(), asleep: !body.isAwake(),
      mass: body.getMass(), centre: xy(body.getLocalCenter()), fixed_rotation: body.isFixedRotation(),
      gravity_scale: body.getGravityScale(), linear_drag: body.getLinearDamping(), angular_drag: body.getAngularDamping(),
      shapes: chain(body.getFixtureList()).flatMap((fixture) => outlines(fixture.getShape()).map((points) => ({
        points, radius: points.length === 1 ? fixture.getShape().m_radius : 0, sensor: fixture.isSensor(),
        friction: fixture.getFriction(), bounce: fixture.getRestitution(),
        category: fixture.m_filterCategoryBits, mask: fixture.m_filterMaskBits, group: fixture.m_filterGroupIndex,
      }))),
    }),
    settings: (world, joints, idOf) => ({
      engine: "planck", gravity: xy(world.getGravity()), resting_gap: 0.015,
      joints: joints.map((joint) => ({
        type: joint.getType() === "distance-joint" && joint.getFrequency() ? "spring" : JOINTS[joint.getType()],
        a: idOf(joint.getBodyA()), b: idOf(joint.getBodyB()), from: xy(joint.getAnchorA()), to: xy(joint.getAnchorB()),
        length: joint.getMaxLength?.(), collide: joint.getCollideConnected(),
      })),
    }),
  };
  onAssignment("m_sleepTime", noteMaker);
  onAssignment("m_warmStarting", (world) => world.step && wrap(world, "step", (own, seconds) => stepped(planck, world, () => seconds, own)));

  const linked = (first) => { const all = []; for (let link = first; link; link = link.GetNext()) all.unshift(link); return all; };
  const BOX2D_JOINTS = { 1: "hinge", 3: "rod", 8: "weld" };
  const box2dWeb = {
    bodies: (world) => linked(world.GetBodyList()).filter((body) => body.IsActive()),
    joints: (world) => linked(world.GetJointList()).filter((joint) => BOX2D_JOINTS[joint.GetType()]),
    stamp: (body) => `${body.GetType()} ${body.GetMass()} ${body.m_fixtureCount}`,
    pose: (body) => [...xy(body.GetPosition()), body.GetAngle()],
    launch() {},
    speed: (body) => body.GetLinearVelocity().x,
    describe: (body) => ({
      name: nameIn(body.GetUserData()) ?? nameIn(body.GetFixtureList()?.GetUserData()),
      static: body.GetType() !== 2, asleep: !body.IsAwake(), mass: body.GetMass(), centre: xy(body.GetLocalCenter()),
      fixed_rotation: body.IsFixedRotation(), linear_drag: body.GetLinearDamping(), angular_drag: body.GetAngularDamping(),
      shapes: linked(body.GetFixtureList()).map((fixture) => {
        const shape = fixture.GetShape(), { categoryBits, maskBits, groupIndex } = fixture.GetFilterData();
        return {
          points: shape.m_p ? [xy(shape.m_p)] : shape.m_vertices.slice(0, shape.m_vertexCount).map(xy), radius: shape.m_p ? shape.m_radius : 0,
          sensor: fixture.IsSensor(), friction: fixture.GetFriction(), bounce: fixture.GetRestitution(),
          category: categoryBits, mask: maskBits, group: groupIndex,
        };
      }),
    }),
    settings: (world, joints, idOf) => ({
      engine: "box2dweb", gravity: xy(world.GetGravity()), resting_gap: 0.005,
      joints: joints.map((joint) => ({
        type: joint.m_frequencyHz ? "spring" : BOX2D_JOINTS[joint.GetType()], collide: !!joint.m_collideConnected,
        a: idOf(joint.GetBodyA()), b: idOf(joint.GetBodyB()), from: xy(joint.GetAnchorA()), to: xy(joint.GetAnchorB()),
      })),
    }),
  };
  onAssignment("ClearForces", (World) => {
    if (!World.Step || !World.CreateBody) return;
    wrap(World, "CreateBody", (own) => { const body = own(); return body && noteMaker(body); });
    wrap(World, "Step", function (own, seconds) { return stepped(box2dWeb, this, () => seconds, own); });
  });

  onAssignment("hasFocus", (owner) => { if (owner.scene && owner.loop) game = owner; });

  const openScenes = () => (game?.isBooted && !game.pendingDestroy ? game.scene.getScenes(true) : []);
  const ownNames = new Set(Object.keys(window));

  // Text that the game has drawn in its last frame, which is all that a canvas shows of its buttons.
  let texts = [], textFrame = 0;
  wrap(CanvasRenderingContext2D.prototype, "fillText", function (own, label, x, y) {
    if (this.canvas.isConnected) {
      if (textFrame !== frames) [texts, textFrame] = [[], frames];
      const inset = { left: 0.5, start: 0.5, right: -0.5, end: -0.5 }[this.textAlign] ?? 0;
      if (texts.length < 200) texts.push({ canvas: this.canvas, label: String(label), inset, font: this.font, at: this.getTransform().transformPoint({ x, y }) });
    }
    return own();
  });
  const onPage = (canvas, x, y, width = canvas.width, height = canvas.height) => {
    const box = canvas.getBoundingClientRect();
    return { x: box.left + x * box.width / width, y: box.top + y * box.height / height };
  };
  function* canvasButtons() {
    const ruler = document.createElement("canvas").getContext("2d");
    for (const { canvas, label, inset, font, at } of texts) {
      ruler.font = font;
      yield { label, ...onPage(canvas, at.x + inset * ruler.measureText(label).width, at.y - 3) };
    }
  }
  const inScene = (scene, { x, y }) => {
    const camera = scene.cameras.main, zoom = camera.zoom, [middleX, middleY] = [camera.width / 2, camera.height / 2];
    const [across, down] = [(x - camera.scrollX - middleX) * zoom + middleX, (y - camera.scrollY - middleY) * zoom + middleY];
    return onPage(game.canvas, camera.x + across, camera.y + down, game.scale.width, game.scale.height);
  };
  function* sceneButtons(scene) {
    const all = (list) => list.flatMap((object) => [object, ...all(object.list ?? [])]);
    const labels = all(scene.children.list).filter((object) => typeof object.text === "string" && object.getBounds);
    for (const object of scene.input?._list ?? []) {
      if (!object.input?.enabled || !object.getBounds || object.visible === false) continue;
      const box = object.getBounds(), { tx, ty } = object.getWorldTransformMatrix?.() ?? {};
      const label = labels.find((text) => { const own = text.getBounds(); return box.contains(own.centerX, own.centerY); });
      const at = box.width ? { x: box.centerX, y: box.centerY } : { x: tx, y: ty };
      yield { label: label?.text || object.name || object.texture?.key, ...inScene(scene, at) };
    }
  }
  function* sceneSpots(scene) {
    for (const object of scene.children.list.filter((own) => own.visible && own.x && typeof own.text !== "string").slice(0, 500)) {
      const owner = Object.keys(scene).find((key) => scene[key] === object);
      yield { label: `${owner} ${object.name} ${object.texture?.key}`, ...inScene(scene, object) };
    }
  }
  const canvasesBySize = () => [...document.querySelectorAll("canvas")].sort((a, b) => b.clientWidth - a.clientWidth);
  function largestCanvas() {
    const canvas = canvasesBySize()[0], box = canvas?.getBoundingClientRect();
    return box && [box.left, box.top, box.width / (canvas.width / devicePixelRatio), box.height];
  }
  function* pageButtons() {
    const elements = [...document.querySelectorAll("body *")];
    for (const [rank, element] of elements.entries()) {
      const box = element.getBoundingClientRect(), find = `document.querySelectorAll("body *")[${rank}]`;
      if (!box.width || !element.checkVisibility({ visibilityProperty: true }) || element.disabled) continue;
      const place = { x: box.left + box.width / 2, y: box.top + box.height / 2 };
      const isPointedAt = getComputedStyle(element).cursor === "pointer" && getComputedStyle(element.parentElement).cursor !== "pointer";
      if (element.options) {
        for (const [index, option] of [...element.options].entries()) {
          const statement = `${find}.selectedIndex = ${index}; ${find}.dispatchEvent(new Event("change", {bubbles: true}))`;
          yield { label: option.label, is_option: true, statement, ...place };
        }
      } else if (element.tagName !== "CANVAS" && (element.matches("button, a[href]:not([href^=http]), input[type=button], [role=button]") || element.onclick || clickable.has(element) || isPointedAt)) {
        const isOnTop = element.contains(document.elementFromPoint(place.x, place.y));
        yield { label: element.innerText || element.value || element.alt, id: element.id, statement: isOnTop ? null : `${find}.click()`, ...place };
      }
    }
  }
  const clickable = new WeakSet();
  wrap(EventTarget.prototype, "addEventListener", function (own, kind) {
    if (kind === "click" && this instanceof Element) clickable.add(this);
    return own();
  });
  function* functionsIn(names) {
    const takesOne = (value) => typeof value === "function" && value.length <= 1 && /^[^({]*\(\s*[\w$]|^[\w$]+\s*=>/.test(String(value)) && !/^class/.test(String(value));
    for (const name of names) {
      try {
        const value = (0, eval)(name), kind = value && Object.getPrototypeOf(value);
        if (takesOne(value)) yield name;
        if (!value || typeof value !== "object" || value instanceof EventTarget) continue;
        for (const owner of kind === Object.prototype ? [value] : [value, kind]) {
          for (const [key, { value: method }] of Object.entries(Object.getOwnPropertyDescriptors(owner)).slice(0, 300)) {
            if (takesOne(method)) yield `${name}.${key}`;
          }
        }
      } catch {}
    }
  }

  const globalNames = (declared) => [...new Set([...Object.keys(window).filter((name) => !ownNames.has(name)), ...declared])].filter((name) => /^[A-Za-z_$][\w$]*$/.test(name));
  const SCORE = /^(?!.*(?:high|best|max|target|^hi)).*score$/i, HEALTH = /^_?(?:current)?(?:health|hp|life|hitpoints)$/i;
  const numbersIn = (owner, pattern) => Object.entries(Object.getOwnPropertyDescriptors(Object(owner))).filter(([key, { value }]) => pattern.test(key) && typeof value === "number").map(([name, { value }]) => ({ name, value }));
  function* gaugesIn(names) {
    const globals = {};
    for (const name of names) try { globals[name] = (0, eval)(name); } catch {}
    const near = (owner) => [owner, ...Object.values(Object.getOwnPropertyDescriptors(owner)).map(({ value }) => value).filter((value) => value && typeof value === "object" && !(value instanceof EventTarget))];
    const owners = new Set([...[globals, ...openScenes()].flatMap(near), game?.registry.list, ...openScenes().map((scene) => scene.data?.list)]);
    const holders = new Map([...owners].flatMap((owner) => (Array.isArray(owner) ? owner.slice(0, 2000) : [owner])).map((owner) => [owner?.body, owner]));
    for (const owner of owners) if (!ArrayBuffer.isView(owner) && !Array.isArray(owner)) yield* numbersIn(owner, SCORE);
    for (const known of worlds.values()) {
      for (const [body, { id }] of known.frame === frames ? known.bodies : []) {
        const data = body.getUserData?.() ?? body.GetUserData?.();
        const own = [body, body.plugin, body.gameObject, body.gameObject?.data?.list, data, holders.get(body)];
        yield* own.flatMap((owner) => numbersIn(owner, HEALTH)).map((gauge) => ({ ...gauge, body: id }));
      }
    }
  }

  const asData = (value) => { try { return JSON.parse(JSON.stringify(value ?? null)); } catch { return true; } };
  let pressed = null;
  const COMMANDS = {
    async step(command) { for (let count = 0; count < command.frames; count++) await frame(count ? 0 : command.seconds); },
    gauges: ({ names }) => ({ gauges: [...gaugesIn(globalNames(names))] }),
    seed() { [state, paintedFrames] = [0, 0]; },
    launch(shot) {
      const [world, { engine }] = [...worlds].sort((a, b) => b[1].frame - a[1].frame)[0];
      engine.launch(world, shot);
    },
    survey: ({ names }) => ({
      window: [innerWidth, innerHeight],
      screen: `${location.pathname} ${openScenes().map((scene) => scene.sys.settings.key)}`,
      buttons: [...openScenes().flatMap((scene) => [...sceneButtons(scene)]), ...pageButtons(), ...(game ? [] : canvasButtons())],
      spots: openScenes().flatMap((scene) => [...sceneSpots(scene)]),
      canvas: largestCanvas(),
      scenes: (game?.scene.scenes ?? []).map((scene) => ({ key: scene.sys.settings.key, sources: [scene.init, scene.create].filter(Boolean).map(String) })),
      functions: [...functionsIn(globalNames(names))],
    }),
    evaluate({ code, statement }) {
      const before = openScenes();
      window.scaleslingScope = game ? { game, scene: before.findLast((scene) => scene.matter?.world) ?? before.at(-1) } : {};
      // A button in a menu would close that menu as it starts a level.
      if (game) {
        game.scene.start = function (...values) {
          delete this.start;
          before.filter((scene) => scene.input?._list.length || scene.matter?.world?.getAllBodies().length).forEach((scene) => this.stop(scene));
          return this.start(...values);
        };
      }
      try {
        const value = (0, eval)(`with (scaleslingScope) {${statement ? code : `(${code}\n)`}\n}`);
        return { value: statement ? null : asData(value) };
      } catch (error) {
        return { failure: { message: String(error), stack: error?.stack } };
      } finally {
        delete game?.scene.start;
      }
    },
    pointer({ action, x, y }) {
      const target = document.elementFromPoint(x, y) ?? document.body;
      const wasPressed = pressed;
      pressed = action === "down" ? target : action === "up" ? null : pressed;
      const shared = { bubbles: true, cancelable: true, composed: true, view: window, clientX: x, clientY: y, buttons: pressed ? 1 : 0 };
      const pointer = { ...shared, pointerId: 1, pointerType: "mouse", isPrimary: true, button: action === "move" ? -1 : 0 };
      target.dispatchEvent(new PointerEvent(`pointer${action}`, pointer));
      target.dispatchEvent(new MouseEvent(`mouse${action}`, shared));
      if (action === "up" && wasPressed === target) target.dispatchEvent(new MouseEvent("click", shared));
    },
    key({ action, name }) {
      const keyCode = { Enter: 13, Space: 32, Escape: 27 }[name] ?? name.toUpperCase().charCodeAt(0);
      const code = name.length > 1 ? name : `${/\d/.test(name) ? "Digit" : "Key"}${name.toUpperCase()}`;
      const values = { bubbles: true, cancelable: true, key: name === "Space" ? " " : name.length > 1 ? name : name.toLowerCase(), code, keyCode, which: keyCode };
      (document.activeElement ?? document.body).dispatchEvent(new KeyboardEvent(`key${action}`, values));
    },
  };
  const loaded = new Promise((resolve) => addEventListener("load", () => real.setTimeout(resolve)));
  window.scalesling = async (text) => {
    await loaded;
    const command = JSON.parse(text), result = await COMMANDS[command.do](command);
    const answer = JSON.stringify({ ...result, ticks, screenshots, errors, made, scenes_open: game && String(game.scene.scenes.map((scene) => scene.sys.settings.status)) });
    [ticks, screenshots, errors] = [[], [], []];
    return answer;
  };
}

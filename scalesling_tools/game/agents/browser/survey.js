// Lists what the page has to press and to call, and its scores and health.

onAssignment("hasFocus", (owner) => {
  if (owner.scene && owner.loop) game = owner;
});

const openScenes = () => (game?.isBooted && !game.pendingDestroy ? game.scene.getScenes(true) : []);
const ownNames = new Set(Object.keys(window));

// Text that the game has drawn in its last frame, which is all that a canvas shows of its buttons.
let texts = [],
  textFrame = 0;
wrap(CanvasRenderingContext2D.prototype, "fillText", function (own, label, x, y) {
  if (this.canvas.isConnected) {
    if (textFrame !== frames) [texts, textFrame] = [[], frames];
    const inset = { left: 0.5, start: 0.5, right: -0.5, end: -0.5 }[this.textAlign] ?? 0;
    if (texts.length < 200)
      texts.push({
        canvas: this.canvas,
        label: String(label),
        inset,
        font: this.font,
        at: this.getTransform().transformPoint({ x, y }),
      });
  }
  return own();
});
const onPage = (canvas, x, y, width = canvas.width, height = canvas.height) => {
  const box = canvas.getBoundingClientRect();
  return { x: box.left + (x * box.width) / width, y: box.top + (y * box.height) / height };
};
function* canvasButtons() {
  const ruler = document.createElement("canvas").getContext("2d");
  for (const { canvas, label, inset, font, at } of texts) {
    ruler.font = font;
    yield { label, ...onPage(canvas, at.x + inset * ruler.measureText(label).width, at.y - 3) };
  }
}
const inScene = (scene, { x, y }) => {
  const camera = scene.cameras.main,
    zoom = camera.zoom,
    [middleX, middleY] = [camera.width / 2, camera.height / 2];
  const [across, down] = [
    (x - camera.scrollX - middleX) * zoom + middleX,
    (y - camera.scrollY - middleY) * zoom + middleY,
  ];
  return onPage(game.canvas, camera.x + across, camera.y + down, game.scale.width, game.scale.height);
};
function* sceneButtons(scene) {
  const all = (list) => list.flatMap((object) => [object, ...all(object.list ?? [])]);
  const labels = all(scene.children.list).filter((object) => typeof object.text === "string" && object.getBounds);
  for (const object of scene.input?._list ?? []) {
    if (!object.input?.enabled || !object.getBounds || object.visible === false) continue;
    const box = object.getBounds(),
      { tx, ty } = object.getWorldTransformMatrix?.() ?? {};
    const label = labels.find((text) => {
      const own = text.getBounds();
      return box.contains(own.centerX, own.centerY);
    });
    const at = box.width ? { x: box.centerX, y: box.centerY } : { x: tx, y: ty };
    yield { label: label?.text || object.name || object.texture?.key, ...inScene(scene, at) };
  }
}
function* sceneSpots(scene) {
  for (const object of scene.children.list
    .filter((own) => own.visible && own.x && typeof own.text !== "string")
    .slice(0, 500)) {
    const owner = Object.keys(scene).find((key) => scene[key] === object);
    yield { label: `${owner} ${object.name} ${object.texture?.key}`, ...inScene(scene, object) };
  }
}
const canvasesBySize = () => [...document.querySelectorAll("canvas")].sort((a, b) => b.clientWidth - a.clientWidth);
function largestCanvas() {
  const canvas = canvasesBySize()[0],
    box = canvas?.getBoundingClientRect();
  return box && [box.left, box.top, box.width / (canvas.width / devicePixelRatio), box.height];
}
function* pageButtons() {
  const elements = [...document.querySelectorAll("body *")];
  for (const [rank, element] of elements.entries()) {
    const box = element.getBoundingClientRect(),
      find = `document.querySelectorAll("body *")[${rank}]`;
    if (!box.width || !element.checkVisibility({ visibilityProperty: true }) || element.disabled) continue;
    const place = { x: box.left + box.width / 2, y: box.top + box.height / 2 };
    const isPointedAt =
      getComputedStyle(element).cursor === "pointer" && getComputedStyle(element.parentElement).cursor !== "pointer";
    if (element.options) {
      for (const [index, option] of [...element.options].entries()) {
        const statement = `${find}.selectedIndex = ${index}; ${find}.dispatchEvent(new Event("change", {bubbles: true}))`;
        yield { label: option.label, is_option: true, statement, ...place };
      }
    } else if (
      element.tagName !== "CANVAS" &&
      (element.matches("button, a[href]:not([href^=http]), input[type=button], [role=button]") ||
        element.onclick ||
        clickable.has(element) ||
        isPointedAt)
    ) {
      const isOnTop = element.contains(document.elementFromPoint(place.x, place.y));
      yield {
        // biome-ignore lint/performance/useDomNodeTextContent: only the text that a player sees is a label.
        label: element.innerText || element.value || element.alt,
        id: element.id,
        statement: isOnTop ? null : `${find}.click()`,
        ...place,
      };
    }
  }
}
const clickable = new WeakSet();
wrap(EventTarget.prototype, "addEventListener", function (own, kind) {
  if (kind === "click" && this instanceof Element) clickable.add(this);
  return own();
});
function* functionsIn(names) {
  const takesOne = (value) =>
    typeof value === "function" &&
    value.length <= 1 &&
    /^[^({]*\(\s*[\w$]|^[\w$]+\s*=>/.test(String(value)) &&
    !/^class/.test(String(value));
  for (const name of names) {
    try {
      const value = evaluateGlobally(name),
        kind = value && Object.getPrototypeOf(value);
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

const globalNames = (declared) =>
  [...new Set([...Object.keys(window).filter((name) => !ownNames.has(name)), ...declared])].filter((name) =>
    /^[A-Za-z_$][\w$]*$/.test(name),
  );
const SCORE = /^(?!.*(?:high|best|max|target|^hi)).*score$/i,
  HEALTH = /^_?(?:current)?(?:health|hp|life|hitpoints)$/i;
const numbersIn = (owner, pattern) =>
  Object.entries(Object.getOwnPropertyDescriptors(Object(owner)))
    .filter(([key, { value }]) => pattern.test(key) && typeof value === "number")
    .map(([name, { value }]) => ({ name, value }));
function* gaugesIn(names) {
  const globals = {};
  for (const name of names)
    try {
      globals[name] = evaluateGlobally(name);
    } catch {}
  const near = (owner) => [
    owner,
    ...Object.values(Object.getOwnPropertyDescriptors(owner))
      .map(({ value }) => value)
      .filter((value) => value && typeof value === "object" && !(value instanceof EventTarget)),
  ];
  const owners = new Set([
    ...[globals, ...openScenes()].flatMap(near),
    game?.registry.list,
    ...openScenes().map((scene) => scene.data?.list),
  ]);
  const holders = new Map(
    [...owners]
      .flatMap((owner) => (Array.isArray(owner) ? owner.slice(0, 2000) : [owner]))
      .map((owner) => [owner?.body, owner]),
  );
  for (const owner of owners) if (!ArrayBuffer.isView(owner) && !Array.isArray(owner)) yield* numbersIn(owner, SCORE);
  for (const known of worlds.values()) {
    for (const [body, { id }] of known.frame === frames ? known.bodies : []) {
      const data = body.getUserData?.() ?? body.GetUserData?.();
      const own = [body, body.plugin, body.gameObject, body.gameObject?.data?.list, data, holders.get(body)];
      yield* own.flatMap((owner) => numbersIn(owner, HEALTH)).map((gauge) => ({ ...gauge, body: id }));
    }
  }
}

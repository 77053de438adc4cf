// Takes commands from scalesling, and answers them.

const asData = (value) => {
  try {
    return JSON.parse(JSON.stringify(value ?? null));
  } catch {
    return true;
  }
};
let pressed = null;
const COMMANDS = {
  async step(command) {
    for (let count = 0; count < command.frames; count++) await frame(count ? 0 : command.seconds);
  },
  gauges: ({ names }) => ({ gauges: [...gaugesIn(globalNames(names))] }),
  seed() {
    [state, paintedFrames] = [0, 0];
  },
  launch(shot) {
    const [world, { engine }] = [...worlds].sort((a, b) => b[1].frame - a[1].frame)[0];
    engine.launch(world, shot);
  },
  survey: ({ names }) => ({
    window: [innerWidth, innerHeight],
    screen: `${location.pathname} ${openScenes().map((scene) => scene.sys.settings.key)}`,
    buttons: [
      ...openScenes().flatMap((scene) => [...sceneButtons(scene)]),
      ...pageButtons(),
      ...(game ? [] : canvasButtons()),
    ],
    spots: openScenes().flatMap((scene) => [...sceneSpots(scene)]),
    canvas: largestCanvas(),
    scenes: (game?.scene.scenes ?? []).map((scene) => ({
      key: scene.sys.settings.key,
      sources: [scene.init, scene.create].filter(Boolean).map(String),
    })),
    functions: [...functionsIn(globalNames(names))],
  }),
  evaluate({ code, statement }) {
    const before = openScenes();
    window.scaleslingScope = game
      ? { game, scene: before.findLast((scene) => scene.matter?.world) ?? before.at(-1) }
      : {};
    // A button in a menu would close that menu as it starts a level.
    if (game) {
      game.scene.start = function (...values) {
        delete this.start;
        for (const scene of before) {
          if (scene.input?._list.length || scene.matter?.world?.getAllBodies().length) this.stop(scene);
        }
        return this.start(...values);
      };
    }
    try {
      const value = evaluateGlobally(`with (scaleslingScope) {${statement ? code : `(${code}\n)`}\n}`);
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
    const shared = {
      bubbles: true,
      cancelable: true,
      composed: true,
      view: window,
      clientX: x,
      clientY: y,
      buttons: pressed ? 1 : 0,
    };
    const pointer = {
      ...shared,
      pointerId: 1,
      pointerType: "mouse",
      isPrimary: true,
      button: action === "move" ? -1 : 0,
    };
    target.dispatchEvent(new PointerEvent(`pointer${action}`, pointer));
    target.dispatchEvent(new MouseEvent(`mouse${action}`, shared));
    if (action === "up" && wasPressed === target) target.dispatchEvent(new MouseEvent("click", shared));
  },
  key({ action, name }) {
    const keyCode = { Enter: 13, Space: 32, Escape: 27 }[name] ?? name.toUpperCase().charCodeAt(0);
    const code = name.length > 1 ? name : `${/\d/.test(name) ? "Digit" : "Key"}${name.toUpperCase()}`;
    const values = {
      bubbles: true,
      cancelable: true,
      key: name === "Space" ? " " : name.length > 1 ? name : name.toLowerCase(),
      code,
      keyCode,
      which: keyCode,
    };
    (document.activeElement ?? document.body).dispatchEvent(new KeyboardEvent(`key${action}`, values));
  },
};
const loaded = new Promise((resolve) => addEventListener("load", () => real.setTimeout(resolve)));
window.scalesling = async (text) => {
  await loaded;
  const command = JSON.parse(text),
    result = await COMMANDS[command.do](command);
  const answer = JSON.stringify({
    ...result,
    ticks,
    screenshots,
    errors,
    made,
    scenes_open: game && String(game.scene.scenes.map((scene) => scene.sys.settings.status)),
  });
  [ticks, screenshots, errors] = [[], [], []];
  return answer;
};

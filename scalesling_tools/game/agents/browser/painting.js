// Skips the page's painting, or takes a screenshot where a picture is wanted.

// Painting would take most of the time. Where a picture is wanted, only the frames just after new bodies are painted.
const MOST_PAINTED_FRAMES = 200,
  MOST_DRAWN = 400;
let painting = null,
  paintedFrames = 0,
  screenshots = [],
  drawn = [],
  outline = [];
const skip = (kind, names) =>
  names.split(" ").forEach((name) => {
    const own = kind.prototype[name];
    kind.prototype[name] = function (...values) {
      if (painting || !this.canvas.isConnected) own.apply(this, values);
    };
  });
skip(CanvasRenderingContext2D, "drawImage fill stroke fillRect strokeRect clearRect fillText strokeText");
for (const kind of [WebGLRenderingContext, WebGL2RenderingContext])
  skip(kind, "clear drawArrays drawElements bufferSubData");

// The middle of each thing that is drawn tells where the game's world lies on its canvas.
function endOutline() {
  const middle = (axis) =>
    (Math.min(...outline.map((point) => point[axis])) + Math.max(...outline.map((point) => point[axis]))) / 2;
  if (outline.length && drawn.length < MOST_DRAWN) drawn.push([middle("x"), middle("y")]);
  outline = [];
}
const boxMiddle = (x, y, w, h) => [x + w / 2, y + h / 2];
const imageMiddle = (image, ...box) =>
  boxMiddle(...(box.length > 2 ? box.slice(-4) : [...box, image.width, image.height]));
const point = (x, y) => [x, y];
const POINTS_DRAWN = {
  moveTo: point,
  lineTo: point,
  arc: point,
  rect: boxMiddle,
  roundRect: boxMiddle,
  fillRect: boxMiddle,
  strokeRect: boxMiddle,
  drawImage: imageMiddle,
};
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
    for (const effect of [camera.fadeEffect, camera.flashEffect])
      effect.postRenderWebGL = effect.postRenderCanvas = nothing;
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
    screenshots.push({
      world: known.id,
      time: known.observed,
      image,
      size: [canvas.width, canvas.height],
      corners,
      drawn,
    });
  } catch {
    // A page with no canvas, or one that may not be read, has no picture.
  }
}

"""One small game for each platform. In level 1 a crate stands; in level 2 it falls 300 px; in level 3 it is destroyed.

Each has a bird that waits on the floor, and makes its crate on the one line that has `HEIGHTS`.
"""

import sys

PYMUNK = """\
import random, pymunk
space = pymunk.Space(); space.gravity = 0, 1000
class Box:
    def __init__(self, x, y):
        self.body = pymunk.Body(2, 500); self.body.position = x, y
        space.add(self.body, pymunk.Poly.create_box(self.body, (40, 40)))
def load(level):
    global doomed
    space.add(pymunk.Segment(space.static_body, (0, 610), (900, 610), 10))
    bird = Box(50, 580)
    crate = Box(400 + random.random(), [0, 580, 280, 580][level])  # HEIGHTS
    for shape in space.shapes: shape.friction = 1
    doomed = [crate.body] if level == 3 else []
    open("save.txt", "w").write("played")
doomed = []
for frame in range(10_000):
    space.step(1 / 60)
    if frame == 90 and doomed:
        space.remove(*doomed, *doomed[0].shapes)
"""
BOX2D = """\
import Box2D
world = Box2D.b2World(gravity=(0, -10))
def make_box(x, y):
    body = world.CreateDynamicBody(position=(x, y))
    body.CreatePolygonFixture(box=(0.2, 0.2), density=12.5)
    return body
def load(level):
    world.CreateStaticBody(position=(0, -6.1), shapes=Box2D.b2PolygonShape(box=(9, 0.1)))
    bird = make_box(0.5, -5.785)
    crate = make_box(4, [0, -5.785, -2.785, -5.785][level])  # HEIGHTS
    return [crate] if level == 3 else []
def main():
    doomed = []
    for frame in range(10_000):
        world.Step(1 / 60, 8, 3)
        if frame == 90 and doomed:
            world.DestroyBody(doomed[0])
main()
"""
MATTER = """\
const engine = Matter.Engine.create();
class Box {
  constructor(x, y) { Matter.Composite.add(engine.world, this.body = Matter.Bodies.rectangle(x, y, 40, 40)); }
}
window.load = (level) => {
  Matter.Composite.add(engine.world, Matter.Bodies.rectangle(450, 610, 900, 20, {isStatic: true}));
  const bird = new Box(50, 580);
  const crate = new Box(400 + Math.random(), [0, 580, 280, 580][level]); // HEIGHTS
  if (level === 3) setTimeout(() => Matter.Composite.remove(engine.world, crate.body), 1000);
};
Matter.Runner.run(Matter.Runner.create(), engine);
"""
PLANCK = """\
const world = new planck.World({x: 0, y: -10});
function makeBox(x, y) { const body = world.createDynamicBody({x, y});
  body.createFixture(new planck.Box(0.2, 0.2), 12.5); return body; }
window.load = (level) => {
  world.createBody({x: 0, y: -6.1}).createFixture(new planck.Box(9, 0.1));
  const bird = makeBox(0.5, -5.785);
  const crate = makeBox(4, [0, -5.785, -2.785, -5.785][level]); // HEIGHTS
  if (level === 3) setTimeout(() => world.destroyBody(crate), 1000);
};
setInterval(() => world.step(1 / 60), 1000 / 60);
"""
PHASER = """\
new Phaser.Game({type: Phaser.CANVAS, physics: {default: "matter"}, scene: {create() {
  window.load = (level) => {
    this.matter.add.rectangle(450, 610, 900, 20, {isStatic: true});
    const bird = this.matter.add.rectangle(50, 580, 40, 40);
    const crate = this.matter.add.rectangle(400, [0, 580, 280, 580][level], 40, 40); // HEIGHTS
    if (level === 3) this.time.delayedCall(1000, () => this.matter.world.remove(crate));
  };
}}});
"""
LOVE = """\
local world, doomed, age = love.physics.newWorld(0, 1000), nil, 0
local function box(x, y, w, h, kind)
  local body = love.physics.newBody(world, x, y, kind)
  love.physics.newFixture(body, love.physics.newRectangleShape(w, h))
  return body
end
function load_level(level)
  box(450, 610, 900, 20, "static")
  local bird = box(50, 579.6, 40, 40, "dynamic")
  local crate = box(400, ({579.6, 279.6, 579.6})[level], 40, 40, "dynamic") -- HEIGHTS
  doomed = level == 3 and crate
end
function love.update(dt)
  world:update(dt)
  age = age + (doomed and dt or 0)
  if doomed and age > 1 then doomed:destroy() doomed = nil end
end
"""


def page(source, module=False):
    tag = ' type="module"' * module
    return f'<script src="{source}" integrity="sha512-x"></script>\n<script{tag} src="game.js"></script>'


def python(text, enter):
    return "main.py", text, {}, {"python": "main.py", "program": sys.executable, "enter": enter}


def browser(text, source, **more):
    return "game.js", text, {"index.html": page(source, **more)}, {"page": "index.html", "enter": "load($level)"}


GAMES = {
    "pymunk": python(PYMUNK, "load($level)"),
    "box2d": python(BOX2D, "doomed = load($level)"),
    "matter": browser(MATTER, "https://cdnjs.cloudflare.com/ajax/libs/matter-js/0.20.0/matter.min.js"),
    "planck": browser(PLANCK, "https://cdn.jsdelivr.net/npm/planck@1.4.2/dist/planck.min.js", module=True),
    "phaser": browser(PHASER, "node_modules/phaser/dist/phaser.min.js"),
    "love": ("main.lua", LOVE, {}, {"command": ["love", "."], "enter": "load_level($level)"}),
}

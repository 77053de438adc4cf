"""Under `--run`, the game's own picture lies under the outlines."""

import random

import pytest
from PIL import Image

from scalesling_tools.game.screenshots import fit_view

# Each game paints three red crates through a camera that is zoomed and shifted.
PHASER = """\
new Phaser.Game({type: Phaser.AUTO, physics: {default: "matter"}, scene: {create() {
  this.cameras.main.setZoom(1.5).setScroll(-60, 150).fadeIn(2000);
  window.load = () => {
    this.matter.add.rectangle(450, 610, 900, 20, {isStatic: true});
    for (const x of [300, 420, 600]) this.matter.add.gameObject(this.add.rectangle(x, 580, 40, 40, 0xff0000));
  };
}}});
"""
PLANCK = """\
const world = new planck.World({x: 0, y: -10}), crates = [];
const canvas = document.body.appendChild(Object.assign(document.createElement("canvas"), {width: 900, height: 500}));
window.load = () => {
  world.createBody({x: 0, y: -1}).createFixture(new planck.Box(9, 1));
  for (const x of [-3, 0, 4]) crates.push(world.createDynamicBody({x, y: 0.515}));
  for (const crate of crates) crate.createFixture(new planck.Box(0.5, 0.5), 1);
};
setInterval(() => {
  const pen = canvas.getContext("2d");
  world.step(1 / 60);
  pen.reset();
  pen.setTransform(45, 0, 0, -45, 400, 420);
  pen.fillStyle = "red";
  for (const crate of crates) pen.fillRect(crate.getPosition().x - 0.5, crate.getPosition().y - 0.5, 1, 1);
}, 1000 / 60);
"""
PYGAME = """\
import pygame, pymunk
screen, sprite = pygame.display.set_mode((900, 500)), pygame.Surface((80, 80))
sprite.fill("red")
space = pymunk.Space(); space.gravity = 0, -900
def load(level):
    space.add(pymunk.Segment(space.static_body, (0, -10), (900, -10), 10))
    for x in (100, 190, 330):
        body = pymunk.Body(1, 300); body.position = x, 20
        space.add(body, pymunk.Poly.create_box(body, (40, 40)))
while True:
    screen.fill("white")
    space.step(1 / 60)
    for body in space.bodies:
        screen.blit(sprite, (2 * body.position.x + 30, 400 - 2 * body.position.y))
    pygame.display.flip()
"""


@pytest.mark.parametrize(
    ("kind", "text"), [("phaser", PHASER), ("planck", PLANCK), ("pymunk", PYGAME)], ids=["phaser", "canvas", "pygame"]
)
def test_the_game_s_crates_fill_their_outlines(made, cli, browse, kind, text):
    made(kind, text, levels=1)
    assert cli("report", "--run", "-o", "a.html").code == 0
    page = browse("a.html")
    page.screenshot(path="page.png")
    with Image.open("page.png") as picture:

        def is_red(x, y):
            red, green, *_ = picture.getpixel((x, y))
            return red > 200 and green < 140

        boxes = [crate.bounding_box() for crate in page.locator("[data-body]").all()[1:]]
        assert len(boxes) == 3
        for box in boxes:
            left, top, size = box["x"], box["y"], box["width"]
            assert is_red(left + 0.15 * size, top + 0.15 * size) and is_red(left + 0.85 * size, top + 0.85 * size)
            assert not (is_red(left - 0.15 * size, top + size / 2) or is_red(left + size / 2, top - 0.15 * size))


def test_a_png_has_the_picture_too(made, cli):
    made("pymunk", PYGAME, levels=1)
    assert cli("render", "--run", "-o", "a.png").code == 0
    with Image.open("a.png") as picture:
        assert any(red > 200 and green < 140 for _, (red, green, _) in picture.convert("RGB").getcolors(10**6))


@pytest.mark.parametrize("seed", range(5))
def test_a_view_is_found_among_clutter_and_never_in_clutter_alone(seed):
    chance = random.Random(seed)
    middles = [(chance.uniform(0, 20), chance.uniform(0, 10)) for _ in range(8)]
    clutter = [(chance.uniform(0, 1200), chance.uniform(0, 700)) for _ in range(150)]
    scale, offset = fit_view(middles, clutter + [(30 * x + 75, 30 * y + 12) for x, y in middles])
    assert (scale, *offset) == pytest.approx((30, 75, 12), abs=0.3)
    assert fit_view(middles, clutter) is None

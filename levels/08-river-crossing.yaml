# The troll who falls in the river is beaten too.
name: River Crossing
ground: 600
objects:
  - {id: west-bank, type: platform, x: 520, y: 560, w: 200, h: 80}
  - {id: east-bank, type: platform, x: 1000, y: 560, w: 200, h: 80}
  - {id: river, type: water, x: 760, y: 575, w: 280, h: 50}
  - {id: pier, type: stone, x: 760, y: 560, w: 48, h: 80}
  - {id: deck-1, type: wood, x: 670, y: 512, w: 180, h: 16}
  - {id: deck-2, type: wood, x: 850, y: 512, w: 180, h: 16}
  # The toll booth
  - {id: booth-left, type: wood, x: 715, y: 469, w: 20, h: 70}
  - {id: booth-right, type: wood, x: 805, y: 469, w: 20, h: 70}
  - {id: toll-keeper, type: troll, x: 760, y: 477}
  - {id: booth-top, type: wood, x: 760, y: 426, w: 130, h: 16}
  - {id: booth-roof, type: ice, x: 760, y: 398, vertices: [[-65, 20], [65, 20], [0, -20]]}
  - {id: cargo-1, type: wood, x: 1010, y: 500, w: 40, h: 40}
  - {id: cargo-2, type: wood, x: 1050, y: 500, w: 40, h: 40}
  - {id: traveller, type: troll, x: 500, y: 493}
stars: [975, 1462, 1852]

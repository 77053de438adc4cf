# There is no ground: what falls is gone.
name: Islands
ground: null
objects:
  - {id: low-isle, type: platform, x: 520, y: 555, w: 200, h: 30}
  - {id: low-hut-left, type: wood, x: 475, y: 505, w: 20, h: 70}
  - {id: low-hut-right, type: wood, x: 565, y: 505, w: 20, h: 70}
  - {id: hermit, type: troll, x: 531, y: 513}
  - {id: low-hut-top, type: wood, x: 520, y: 462, w: 130, h: 16}
  - {id: low-roof, type: ice, x: 520, y: 432, vertices: [[-65, 22], [65, 22], [0, -22]]}
  - {id: high-isle, type: platform, x: 780, y: 415, w: 180, h: 30}
  - {id: cairn-1, type: stone, x: 736, y: 384, w: 44, h: 32}
  - {id: cairn-2, type: stone, x: 780, y: 384, w: 44, h: 32}
  - {id: cairn-3, type: stone, x: 824, y: 384, w: 44, h: 32}
  - {id: cairn-upper-1, type: wood, x: 758, y: 352, w: 44, h: 32}
  - {id: cairn-upper-2, type: wood, x: 802, y: 352, w: 44, h: 32}
  - {id: lookout, type: troll, x: 780, y: 309}
  - {id: far-isle, type: platform, x: 1030, y: 515, w: 180, h: 30}
  - {id: far-hut-left, type: ice, x: 985, y: 460, w: 20, h: 80}
  - {id: far-hut-right, type: ice, x: 1075, y: 460, w: 20, h: 80}
  - {id: castaway, type: troll, x: 1030, y: 476}
  - {id: far-hut-top, type: wood, x: 1030, y: 412, w: 130, h: 16}
  - {id: rescue, type: airship, x: 1030, y: 220}
stars: [1875, 2812, 3562]

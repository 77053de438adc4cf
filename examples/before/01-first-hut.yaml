# One room, one troll: any shot at a wall will do.
name: First Hut
ground: 600
objects:
  - {id: hut-left, type: wood, x: 650, y: 560, w: 20, h: 80}
  - {id: hut-right, type: wood, x: 750, y: 560, w: 20, h: 80}
  - {id: tenant, type: troll, x: 700, y: 576}
  - {id: hut-top, type: wood, x: 700, y: 512, w: 140, h: 16}
  - {id: roof, type: wood, x: 700, y: 479, vertices: [[-70, 25], [70, 25], [0, -25]]}
  # Firewood
  - {id: log-1, type: wood, x: 830, y: 590, w: 42, h: 20}
  - {id: log-2, type: wood, x: 861, y: 590, w: 42, h: 20}
  - {id: log-top, type: wood, x: 840, y: 570, w: 42, h: 20}
stars: [1050, 1575, 1995]

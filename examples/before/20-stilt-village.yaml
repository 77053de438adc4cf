# The huts stand in the lake on long legs.
name: Stilt Village
ground: 600
objects:
  - {id: lake, type: water, x: 780, y: 575, w: 620, h: 50}
  # The west hut
  - {id: west-stilt-left, type: wood, x: 540, y: 555, w: 22, h: 90}
  - {id: west-stilt-right, type: wood, x: 640, y: 555, w: 22, h: 90}
  - {id: west-stilt-top, type: wood, x: 590, y: 502, w: 142, h: 16}
  - {id: west-left, type: ice, x: 548, y: 463, w: 16, h: 62}
  - {id: west-right, type: ice, x: 632, y: 463, w: 16, h: 62}
  - {id: west-fisher, type: troll, x: 590, y: 467}
  - {id: west-top, type: wood, x: 590, y: 424, w: 120, h: 16}
  - {id: west-roof, type: wood, x: 590, y: 396, vertices: [[-60, 20], [60, 20], [0, -20]]}
  # The chief hut
  - {id: chief-stilt-left, type: wood, x: 730, y: 535, w: 22, h: 130}
  - {id: chief-stilt-right, type: wood, x: 830, y: 545, w: 22, h: 130}
  - {id: chief-stilt-top, type: wood, x: 780, y: 462, w: 142, h: 16}
  - {id: chief-left, type: wood, x: 738, y: 423, w: 16, h: 62}
  - {id: chief-right, type: wood, x: 822, y: 423, w: 16, h: 62}
  - {id: chief-fisher, type: troll, x: 780, y: 427}
  - {id: chief-top, type: wood, x: 780, y: 384, w: 120, h: 16}
  - {id: chief-roof, type: wood, x: 780, y: 356, vertices: [[-60, 20], [60, 20], [0, -20]]}
  # The east hut
  - {id: east-stilt-left, type: wood, x: 920, y: 555, w: 22, h: 90}
  - {id: east-stilt-right, type: wood, x: 1020, y: 555, w: 22, h: 90}
  - {id: east-stilt-top, type: wood, x: 970, y: 502, w: 142, h: 16}
  - {id: east-left, type: ice, x: 928, y: 463, w: 16, h: 62}
  - {id: east-right, type: ice, x: 1012, y: 463, w: 16, h: 62}
  - {id: east-fisher, type: troll, x: 970, y: 467}
  - {id: east-top, type: wood, x: 970, y: 424, w: 120, h: 16}
  - {id: east-roof, type: wood, x: 970, y: 396, vertices: [[-60, 20], [60, 20], [0, -20]]}
stars: [1700, 2550, 3230]

name: Faulty
objects:
  - {id: left, type: wood, x: 400, y: 592, w: 42, h: 16}
  - {id: right, type: Wood, x: 432, y: 592, w: 42, h: 16}
  - {id: crate, type: stone, x: 600, y: 550, w: 40, h: 40}
  - {type: troll, x: 700, y: 573}
stars: [100, 200, 9000]

# Everything here shatters, and everything slides.
name: Ice House
ground: 600
objects:
  - {id: wall-1, type: ice, x: 650, y: 555, w: 24, h: 90}
  - {id: wall-2, type: ice, x: 760, y: 555, w: 24, h: 90}
  - {id: wall-3, type: ice, x: 870, y: 555, w: 24, h: 90}
  - {id: skater, type: troll, x: 705, y: 573}
  - {id: curler, type: troll, x: 815, y: 573}
  - {id: ceiling-1, type: ice, x: 698, y: 501, w: 124, h: 18}
  - {id: ceiling-2, type: ice, x: 822, y: 501, w: 124, h: 18}
  - {id: block-1, type: ice, x: 694, y: 477, w: 44, h: 30}
  - {id: block-2, type: ice, x: 738, y: 477, w: 44, h: 30}
  - {id: block-3, type: ice, x: 774, y: 477, w: 44, h: 30}
  - {id: block-4, type: ice, x: 826, y: 477, w: 44, h: 30}
  - {id: upper-1, type: ice, x: 716, y: 447, w: 44, h: 30}
  - {id: upper-2, type: ice, x: 767, y: 447, w: 44, h: 30}
  - {id: upper-3, type: ice, x: 804, y: 447, w: 44, h: 30}
  - {id: cap, type: ice, x: 760, y: 410, vertices: [[-50, 22], [50, 22], [0, -22]]}
  # The fence
  - {id: fence-post, type: wood, x: 400, y: 576, w: 16, h: 48}
  - {id: fence-beam, type: wood, x: 447, y: 544, w: 130, h: 16}
stars: [925, 1387, 1757]

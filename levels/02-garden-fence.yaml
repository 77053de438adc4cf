# The fence takes the sting out of a flat shot.
name: Garden Fence
ground: 600
objects:
  # The fence
  - {id: fence-post, type: wood, x: 440, y: 576, w: 16, h: 48}
  - {id: fence-far-post, type: wood, x: 534, y: 576, w: 16, h: 48}
  - {id: fence-beam, type: wood, x: 487, y: 544, w: 130, h: 16}
  # The cottage
  - {id: cottage-left, type: wood, x: 680, y: 556, w: 20, h: 88}
  - {id: cottage-right, type: wood, x: 800, y: 556, w: 20, h: 88}
  - {id: gardener, type: troll, x: 740, y: 573}
  - {id: cottage-top, type: wood, x: 740, y: 504, w: 160, h: 16}
  - {id: roof, type: stone, x: 740, y: 466, vertices: [[-80, 30], [80, 30], [0, -30]]}
  - {id: bed-1, type: ice, x: 879, y: 588, w: 42, h: 24}
  - {id: bed-2, type: ice, x: 921, y: 588, w: 42, h: 24}
  - {id: visitor, type: troll, x: 1000, y: 573}
stars: [950, 1425, 1805]

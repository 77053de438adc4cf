# Each tent is two planks leaning on a pole.
name: Campsite
ground: 600
objects:
  # The big tent
  - {id: big-pole, type: stone, x: 640, y: 510, w: 40, h: 180}
  - {id: big-west, type: wood, x: 577, y: 514.93, w: 14, h: 180, angle: 24}
  - {id: big-east, type: wood, x: 703, y: 514.93, w: 14, h: 180, angle: -24}
  - {id: big-flag, type: ice, x: 640, y: 405, vertices: [[-20, 15], [20, 15], [0, -15]]}
  # The small tent
  - {id: small-pole, type: stone, x: 900, y: 525, w: 40, h: 150}
  - {id: small-west, type: wood, x: 843.1, y: 528.64, w: 14, h: 150, angle: 24}
  - {id: small-east, type: wood, x: 956.9, y: 528.64, w: 14, h: 150, angle: -24}
  - {id: small-flag, type: ice, x: 900, y: 435, vertices: [[-20, 15], [20, 15], [0, -15]]}
  # The campers
  - {id: camper, type: troll, x: 776, y: 573}
  - {id: scout, type: troll, x: 1060, y: 573}
  - {id: firewood-1, type: wood, x: 419, y: 592, w: 42, h: 16}
  - {id: firewood-2, type: wood, x: 461, y: 592, w: 42, h: 16}
  - {id: kindling, type: wood, x: 440, y: 576, w: 42, h: 16}
stars: [1100, 1650, 2090]

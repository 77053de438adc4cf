# Three trilithons, and a druid in each.
name: Stone Circle
ground: 600
shots: 12
objects:
  # The west stones
  - {id: west-left, type: stone, x: 510, y: 555, w: 32, h: 90}
  - {id: west-right, type: stone, x: 610, y: 555, w: 32, h: 90}
  - {id: west-druid, type: troll, x: 560, y: 573}
  - {id: west-top, type: stone, x: 560, y: 497, w: 152, h: 26}
  # The high stones
  - {id: high-left, type: stone, x: 710, y: 530, w: 32, h: 140}
  - {id: high-right, type: stone, x: 810, y: 530, w: 32, h: 140}
  - {id: high-druid, type: troll, x: 760, y: 573}
  - {id: high-top, type: stone, x: 760, y: 447, w: 152, h: 26}
  # The east stones
  - {id: east-left, type: stone, x: 910, y: 555, w: 32, h: 90}
  - {id: east-right, type: stone, x: 1010, y: 555, w: 32, h: 90}
  - {id: east-druid, type: troll, x: 960, y: 573}
  - {id: east-top, type: stone, x: 960, y: 497, w: 152, h: 26}
  - {id: offering-1, type: ice, x: 742, y: 419, w: 36, h: 30}
  - {id: offering-2, type: ice, x: 778, y: 419, w: 36, h: 30}
  # The fence
  - {id: fence-post, type: wood, x: 320, y: 576, w: 16, h: 48}
  - {id: fence-far-post, type: wood, x: 414, y: 576, w: 16, h: 48}
  - {id: fence-beam, type: wood, x: 367, y: 544, w: 130, h: 16}
stars: [1850, 2775, 3515]

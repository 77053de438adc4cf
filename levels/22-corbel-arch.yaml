# Each stone juts a little further, until the two sides meet.
name: Corbel Arch
ground: 600
shots: 12
objects:
  # The west side
  - {id: west-1, type: stone, x: 630, y: 584, w: 110, h: 32}
  - {id: west-2, type: stone, x: 644, y: 552, w: 110, h: 32}
  - {id: west-3, type: stone, x: 658, y: 520, w: 110, h: 32}
  - {id: west-4, type: wood, x: 672, y: 488, w: 110, h: 32}
  - {id: west-5, type: wood, x: 686, y: 456, w: 110, h: 32}
  # The east side
  - {id: east-1, type: stone, x: 890, y: 584, w: 110, h: 32}
  - {id: east-2, type: stone, x: 876, y: 552, w: 110, h: 32}
  - {id: east-3, type: stone, x: 862, y: 520, w: 110, h: 32}
  - {id: east-4, type: wood, x: 848, y: 488, w: 110, h: 32}
  - {id: east-5, type: wood, x: 834, y: 456, w: 110, h: 32}
  - {id: pilgrim, type: troll, x: 760, y: 573}
  - {id: capstone, type: stone, x: 760, y: 428, w: 220, h: 24}
  - {id: shrine-1, type: ice, x: 720, y: 401, w: 40, h: 30}
  - {id: shrine-2, type: ice, x: 760, y: 401, w: 40, h: 30}
  - {id: shrine-3, type: ice, x: 800, y: 401, w: 40, h: 30}
  - {id: oracle, type: troll, x: 760, y: 359}
  - {id: cloud-ship, type: airship, x: 1040, y: 260}
stars: [1925, 2887, 3657]

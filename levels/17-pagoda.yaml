# Wide eaves catch a high shot and bring the floors down.
name: Pagoda
ground: 600
shots: 9
objects:
  # Floor 1
  - {id: floor1-left, type: stone, x: 710, y: 562, w: 20, h: 76}
  - {id: floor1-right, type: stone, x: 850, y: 562, w: 20, h: 76}
  - {id: monk-1, type: troll, x: 780, y: 573}
  - {id: floor1-top, type: wood, x: 780, y: 517, w: 220, h: 14}
  # Floor 2
  - {id: floor2-left, type: wood, x: 722, y: 476, w: 20, h: 68}
  - {id: floor2-right, type: wood, x: 838, y: 476, w: 20, h: 68}
  - {id: monk-2, type: troll, x: 780, y: 483}
  - {id: floor2-top, type: wood, x: 780, y: 435, w: 196, h: 14}
  # Floor 3
  - {id: floor3-left, type: wood, x: 734, y: 396, w: 20, h: 64}
  - {id: floor3-right, type: wood, x: 826, y: 396, w: 20, h: 64}
  - {id: monk-3, type: troll, x: 780, y: 401}
  - {id: floor3-top, type: wood, x: 780, y: 357, w: 172, h: 14}
  # Floor 4
  - {id: floor4-left, type: wood, x: 746, y: 328, w: 20, h: 44}
  - {id: floor4-right, type: wood, x: 814, y: 328, w: 20, h: 44}
  - {id: floor4-top, type: wood, x: 780, y: 299, w: 148, h: 14}
  - {id: spire, type: ice, x: 780, y: 262, vertices: [[-40, 30], [40, 30], [0, -30]]}
  # Lanterns
  - {id: west-step, type: stone, x: 544, y: 590, w: 60, h: 20}
  - {id: west-lantern-1, type: wood, x: 580, y: 580, w: 12, h: 40}
  - {id: west-lantern-2, type: wood, x: 580, y: 554, w: 44, h: 12}
  - {id: west-lantern-3, type: ice, x: 580, y: 533, w: 30, h: 30}
  - {id: west-lantern-4, type: wood, x: 580, y: 512, w: 44, h: 12}
  - {id: east-step, type: stone, x: 1016, y: 590, w: 60, h: 20}
  - {id: east-lantern-1, type: wood, x: 980, y: 580, w: 12, h: 40}
  - {id: east-lantern-2, type: wood, x: 980, y: 554, w: 44, h: 12}
  - {id: east-lantern-3, type: ice, x: 980, y: 533, w: 30, h: 30}
  - {id: east-lantern-4, type: wood, x: 980, y: 512, w: 44, h: 12}
stars: [2025, 3037, 3847]

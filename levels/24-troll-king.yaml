# Everything so far, in one castle.
name: Troll King
ground: 600
shots: 12
objects:
  # The west tower
  - {id: west-base-left, type: stone, x: 498, y: 555, w: 24, h: 90}
  - {id: west-base-right, type: stone, x: 582, y: 555, w: 24, h: 90}
  - {id: west-guard, type: troll, x: 540, y: 573}
  - {id: west-base-top, type: stone, x: 540, y: 502, w: 128, h: 16}
  - {id: west-upper-left, type: wood, x: 498, y: 459, w: 20, h: 70}
  - {id: west-upper-right, type: wood, x: 582, y: 459, w: 20, h: 70}
  - {id: west-upper-top, type: wood, x: 540, y: 416, w: 124, h: 16}
  - {id: west-roof, type: ice, x: 540, y: 380, vertices: [[-62, 28], [62, 28], [0, -28]]}
  # The east tower
  - {id: east-base-left, type: stone, x: 978, y: 555, w: 24, h: 90}
  - {id: east-base-right, type: stone, x: 1062, y: 555, w: 24, h: 90}
  - {id: east-guard, type: troll, x: 1020, y: 573}
  - {id: east-base-top, type: stone, x: 1020, y: 502, w: 128, h: 16}
  - {id: east-upper-left, type: wood, x: 978, y: 459, w: 20, h: 70}
  - {id: east-upper-right, type: wood, x: 1062, y: 459, w: 20, h: 70}
  - {id: east-upper-top, type: wood, x: 1020, y: 416, w: 124, h: 16}
  - {id: east-roof, type: ice, x: 1020, y: 380, vertices: [[-62, 28], [62, 28], [0, -28]]}
  # The keep
  - {id: column-1, type: stone, x: 660, y: 550, w: 28, h: 100}
  - {id: column-2, type: stone, x: 780, y: 550, w: 28, h: 100}
  - {id: column-3, type: stone, x: 900, y: 550, w: 28, h: 100}
  - {id: jester, type: troll, x: 720, y: 573}
  - {id: chancellor, type: troll, x: 840, y: 573}
  - {id: floor-1, type: stone, x: 710, y: 490, w: 140, h: 20}
  - {id: floor-2, type: stone, x: 850, y: 490, w: 140, h: 20}
  - {id: hall-left, type: wood, x: 705, y: 438, w: 24, h: 84}
  - {id: hall-right, type: wood, x: 855, y: 438, w: 24, h: 84}
  - {id: queen, type: troll, x: 780, y: 453}
  - {id: hall-top, type: wood, x: 780, y: 388, w: 194, h: 16}
  - {id: throne-left, type: ice, x: 730, y: 345, w: 20, h: 70}
  - {id: throne-right, type: ice, x: 830, y: 345, w: 20, h: 70}
  - {id: king, type: troll, x: 780, y: 353}
  - {id: throne-top, type: wood, x: 780, y: 302, w: 140, h: 16}
  - {id: crown-1, type: stone, x: 730, y: 280, w: 24, h: 28}
  - {id: crown-2, type: stone, x: 780, y: 280, w: 24, h: 28}
  - {id: crown-3, type: stone, x: 830, y: 280, w: 24, h: 28}
  - {id: royal-yacht, type: airship, x: 1000, y: 180}
stars: [3950, 5925, 7505]

# Break the bridge and both guards lose their footing.
name: Twin Towers
ground: 600
objects:
  # The west tower
  - {id: west-base-left, type: stone, x: 575, y: 550, w: 20, h: 100}
  - {id: west-base-right, type: stone, x: 665, y: 550, w: 20, h: 100}
  - {id: west-guard, type: troll, x: 620, y: 573}
  - {id: west-base-top, type: stone, x: 620, y: 492, w: 130, h: 16}
  - {id: west-upper-left, type: wood, x: 575, y: 444, w: 20, h: 80}
  - {id: west-upper-right, type: wood, x: 665, y: 444, w: 20, h: 80}
  - {id: west-upper-top, type: wood, x: 620, y: 396, w: 130, h: 16}
  # The east tower
  - {id: east-base-left, type: stone, x: 855, y: 550, w: 20, h: 100}
  - {id: east-base-right, type: stone, x: 945, y: 550, w: 20, h: 100}
  - {id: east-guard, type: troll, x: 900, y: 573}
  - {id: east-base-top, type: stone, x: 900, y: 492, w: 130, h: 16}
  - {id: east-upper-left, type: wood, x: 855, y: 444, w: 20, h: 80}
  - {id: east-upper-right, type: wood, x: 945, y: 444, w: 20, h: 80}
  - {id: east-upper-top, type: wood, x: 900, y: 396, w: 130, h: 16}
  # The bridge
  - {id: bridge, type: wood, x: 760, y: 380, w: 220, h: 16}
  - {id: captain, type: troll, x: 760, y: 345}
  - {id: west-roof, type: ice, x: 598, y: 363, vertices: [[-40, 25], [40, 25], [0, -25]]}
  - {id: east-roof, type: ice, x: 922, y: 363, vertices: [[-40, 25], [40, 25], [0, -25]]}
stars: [1750, 2625, 3325]
